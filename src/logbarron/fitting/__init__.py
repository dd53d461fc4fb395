"""Fitting a cosine sum to samples, by least squares with the log-Barron norm as the penalty."""
