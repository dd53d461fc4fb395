import numpy as np
import pytest

from logbarron.kernels.periodic import PeriodicInterpolant


@pytest.mark.parametrize(
    "function", [lambda tau: np.sin(4 * np.pi * tau + 1), lambda tau: tau**3, np.zeros_like]
)
def test_interpolant_matches_function_of_distance_to_nearest_integer(function, rng):
    turns = np.append(rng.uniform(-9, 9, 997), [0, 0.5, -7]).reshape(10, 100).T
    expected = function(np.abs((turns + 0.5) % 1 - 0.5))
    np.testing.assert_allclose(PeriodicInterpolant(function)(turns), expected, rtol=0, atol=1e-13)
