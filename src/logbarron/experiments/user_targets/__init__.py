"""The experiment on one of the user's own targets."""
