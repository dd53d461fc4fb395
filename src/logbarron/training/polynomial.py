"""Affine and quadratic least squares, the simplest baselines for a trained network."""

import math
from collections.abc import Callable

import numpy as np

from logbarron.core.types import Array

BLOCK_POINTS = 4096


def count_coefficients(dimension: int, degree: int) -> int:
    """Return the number of monomials of at most `degree` in `dimension` variables."""
    return math.comb(dimension + degree, degree)


def fit_polynomial(points: Array, values: Array, degree: int) -> Callable[[Array], Array]:
    """Return the least-squares polynomial of degree 1 or 2."""
    centre = points.mean(axis=0)

    def compute_features(x: Array) -> Array:
        linear = np.column_stack([np.ones(len(x)), x - centre])
        if degree == 1:
            return linear
        left, right = np.triu_indices(linear.shape[1])
        return linear[:, left] * linear[:, right]

    feature_count = count_coefficients(points.shape[1], degree)
    gram, moments = np.zeros((feature_count, feature_count)), np.zeros(feature_count)
    for start in range(0, len(points), BLOCK_POINTS):
        features = compute_features(points[start : start + BLOCK_POINTS])
        gram += features.T @ features
        moments += features.T @ values[start : start + BLOCK_POINTS]
    coefficients = np.linalg.lstsq(gram, moments)[0]
    return lambda x: compute_features(x) @ coefficients
