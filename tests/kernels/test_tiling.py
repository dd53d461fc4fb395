import numpy as np
import pytest

import logbarron as lb


@pytest.mark.parametrize("point_count", [0, 1, 193, 3000])
@pytest.mark.parametrize(("dimension", "mode_count"), [(1, 3), (27, 255), (27, 700), (90, 700)])
def test_tiled_sum_matches_direct_sum(rng, dimension, mode_count, point_count):
    frequencies = rng.normal(size=(dimension, mode_count)).T
    amplitudes, phases = rng.random((2, mode_count))
    target = lb.CosineSum(frequencies, amplitudes, phases)
    x = rng.random((dimension, 2 * point_count)).T[::2]
    angles = 2 * np.pi * (x @ frequencies.T + phases)
    np.testing.assert_allclose(target(x), np.cos(angles) @ amplitudes, atol=1e-10)
    slopes = -2 * np.pi * np.sin(angles) * amplitudes
    np.testing.assert_allclose(target.gradient(x), slopes @ frequencies, atol=1e-9)
