"""Compiled loops over the modes aₖ cos 2πξₖ·x + bₖ sin 2πξₖ·x.

`parameters` has a column for each mode. Its rows are a, b and the d coordinates of ξ.
"""

import math

import numba
import numpy as np

from logbarron.core.types import Array
from logbarron.kernels.compilation import compile_cached

# Taylor coefficients of sin 2πq, highest power first; exact to round-off for |q| ≤ 1/4.
_SINE = tuple(
    (-1) ** k * math.tau ** (2 * k + 1) / math.factorial(2 * k + 1) for k in range(9, -1, -1)
)


@numba.njit(inline="always", fastmath={"contract"})
def _compute_cosine(turns: float) -> float:
    """Return cos(2π · turns), in a form that vectorises."""
    quarter = 0.25 - abs(turns - np.rint(turns))
    square = quarter * quarter
    series = ((_SINE[0] * square + _SINE[1]) * square + _SINE[2]) * square + _SINE[3]
    series = ((series * square + _SINE[4]) * square + _SINE[5]) * square + _SINE[6]
    series = ((series * square + _SINE[7]) * square + _SINE[8]) * square + _SINE[9]
    return series * quarter


@compile_cached(nogil=True, fastmath={"contract"})
def evaluate_features(parameters: Array, points: Array) -> Array:
    """Return rows of the modes' cosines, their sines, the inputs and ones; a column a point."""
    mode_count, dimension = parameters.shape[1], points.shape[1]
    features = np.empty((2 * mode_count + dimension + 1, len(points)))
    for column in range(dimension):
        inputs = features[2 * mode_count + column]
        for row in range(len(points)):
            inputs[row] = points[row, column]
    features[-1].fill(1.0)
    if mode_count > 0:
        np.dot(parameters[2:].T, points.T, features[:mode_count])
    for mode in range(mode_count):
        cosines, sines = features[mode], features[mode_count + mode]
        for row in range(len(points)):
            turns = cosines[row]
            cosines[row], sines[row] = _compute_cosine(turns), _compute_cosine(turns - 0.25)
    return features


@compile_cached(nogil=True, fastmath={"contract"})
def compute_phase_derivatives(parameters: Array, features: Array, weights: Array) -> Array:
    """Return each mode's derivative by ξ·x at each point, times that point's weight."""
    mode_count = parameters.shape[1]
    derivatives = np.empty((mode_count, len(weights)))
    for mode in range(mode_count):
        on_sine, on_cosine = -math.tau * parameters[0, mode], math.tau * parameters[1, mode]
        cosines, sines, result = features[mode], features[mode_count + mode], derivatives[mode]
        for row in range(len(weights)):
            result[row] = weights[row] * (on_cosine * cosines[row] + on_sine * sines[row])
    return derivatives
