"""Lower and upper bounds on the Rademacher complexity of the log-Barron ball."""
