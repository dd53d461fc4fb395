"""Smooth functions of τ(t), the distance from t to the nearest integer, as compiled polynomials."""

from collections.abc import Callable

import numpy as np
from numpy.polynomial import Chebyshev, chebyshev

from logbarron.core.types import Array
from logbarron.kernels.compilation import compile_cached
from logbarron.kernels.tiling import normalize_layout

# This resolves one period of a sine on 0 ≤ τ ≤ 1/2 to about 1e-14 of its amplitude.
DEGREE = 20


class PeriodicInterpolant:
    """The function t ↦ `function`(τ(t)), for a `function` as smooth as sin 4πτ on [0, 1/2].

    It vectorises, so it is several times faster than NumPy's float64 sine.
    """

    def __init__(self, function: Callable[[Array], Array]) -> None:
        series = Chebyshev.interpolate(function, DEGREE, domain=[0, 0.5])
        coefficients = chebyshev.cheb2poly(series.coef)
        # The kernel unrolls a fixed number of coefficients.
        self._coefficients = np.pad(coefficients, (0, DEGREE + 1 - len(coefficients)))

    def __call__(self, turns: Array) -> Array:
        values = _evaluate_polynomial(normalize_layout(turns).ravel(), self._coefficients)
        return values.reshape(turns.shape)


@compile_cached(fastmath={"contract"})
def _evaluate_polynomial(turns: Array, coefficients: Array) -> Array:
    values = np.empty(len(turns))
    for index in range(len(turns)):
        argument, value = 4 * abs(turns[index] - np.rint(turns[index])) - 1, 0.0
        for step in range(DEGREE + 1):
            value = value * argument + coefficients[DEGREE - step]
        values[index] = value
    return values
