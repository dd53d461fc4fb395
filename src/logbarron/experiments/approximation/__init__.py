"""The error sweeps of the paper's construction: targets, networks and errors."""
