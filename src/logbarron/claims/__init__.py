"""Tables in, verdicts out: one module per part of the paper."""
