"""Comparisons of the paper's construction with earlier ones and with ours."""
