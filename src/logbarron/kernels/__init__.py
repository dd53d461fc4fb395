"""Compiled loops for sums of ridge functions, with their tiling and threads."""
