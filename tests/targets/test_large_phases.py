import numpy as np
import oracles
import pytest
from hypothesis import given
from hypothesis import strategies as st

import logbarron as lb


@given(st.integers(1, 5), st.floats(0, 18), st.sampled_from([0, -3.7, 1.7e9]), st.integers(0, 99))
def test_cosine_sum_matches_rational_phases(dimension, log_frequency, origin, seed):
    rng = np.random.default_rng(seed)
    frequencies = rng.normal(size=(4, dimension)) * np.logspace(0, log_frequency, 4)[:, None]
    amplitudes, phases = rng.normal(size=4), rng.random(4)
    target = lb.CosineSum(frequencies, amplitudes, phases)
    x = origin + rng.random((5, dimension))
    values, gradients = oracles.evaluate_exact_cosines(frequencies, amplitudes, phases, x)
    np.testing.assert_allclose(target(x), values, rtol=0, atol=3e-12 * target.norm())
    np.testing.assert_allclose(target.gradient(x), gradients, rtol=0, atol=2e-11 * target.norm(1))


def test_cosine_sum_reduces_phases_in_every_tile(rng):
    frequencies, amplitudes = 1e11 * rng.normal(size=(300, 2)), rng.random(300)
    x, rows = rng.random((700, 2)), [0, 191, 192, 699]
    expected, _ = oracles.evaluate_exact_cosines(frequencies, amplitudes, np.zeros(300), x[rows])
    np.testing.assert_allclose(lb.CosineSum(frequencies, amplitudes)(x)[rows], expected, atol=1e-12)


@pytest.mark.parametrize("origin", [0, 1.7e9])
def test_windowed_sum_matches_rational_phases(origin, rng):
    frequencies, amplitudes = rng.normal(size=(3, 2)) * [[1], [1e6], [1e12]], np.ones(3)
    centre, x = origin + np.array([0.3, 0.7]), origin + rng.random((20, 2)) ** 3
    carrier, _ = oracles.evaluate_exact_cosines(frequencies, amplitudes, np.zeros(3), x, centre)
    expected = carrier * np.exp(-np.pi / 2 * np.square(x - centre).sum(axis=1))
    actual = lb.WindowedSum(frequencies, amplitudes, centre)(x)
    np.testing.assert_allclose(actual, expected, rtol=0, atol=1e-13)
