import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from logbarron.frequency_search.ascent import run_ascent_steps
from logbarron.frequency_search.multistart import MultistartOptimizer

FREQUENCIES = np.array([[2.0, 0.0, 0.01], [-1.0, 1.5, 0.0]])
SIDES = np.array([1, 1, 100])


@pytest.fixture
def points(rng):
    return SIDES * rng.uniform(-1, 1, (2000, 3))


def evaluate_two_modes(points):
    return np.cos(2 * np.pi * points @ FREQUENCIES.T) @ [1, 0.6]


def compute_objective(points, coefficients, frequencies, costs):
    magnitudes = np.abs(np.exp(2j * np.pi * frequencies @ points.T) @ coefficients) / len(points)
    return magnitudes / np.log2(2 + np.abs(frequencies) @ costs)


@pytest.mark.parametrize("scale", [1e-200, 1, 1e100])
def test_find_peaks_recovers_modes_in_order(points, scale, rng):
    optimizer = MultistartOptimizer(points, scale * evaluate_two_modes(points), costs=np.zeros(3))
    starts = np.vstack([FREQUENCIES, -FREQUENCIES]) + rng.normal(0, 0.05, (4, 3)) / SIDES
    peaks = optimizer.find_peaks(starts)
    np.testing.assert_allclose(abs(peaks.frequencies) * SIDES, abs(FREQUENCIES) * SIDES, atol=0.03)
    np.testing.assert_allclose(peaks.scores / scale, [0.5, 0.3], atol=0.03)


@pytest.mark.parametrize("costs", [(1, 1, 1), (0, 0.5, 30)])
def test_find_peaks_scores_match_objective(points, costs, rng):
    coefficients, costs = rng.normal(size=len(points)), np.array(costs)
    optimizer = MultistartOptimizer(points, coefficients, costs=costs)
    peaks = optimizer.find_peaks(optimizer.draw_starts(256, rng), count=5)
    expected = compute_objective(points, coefficients, peaks.frequencies, costs)
    assert len(peaks.scores) == 5
    assert (np.diff(peaks.scores) <= 0).all()
    np.testing.assert_allclose(peaks.scores, expected, rtol=2e-3)


def test_find_peaks_is_independent_of_thread_count(points, rng):
    optimizer = MultistartOptimizer(points, rng.normal(size=len(points)))
    starts = optimizer.draw_starts(256, rng)
    frequencies = []
    for thread_count in (1, 2):
        with threadpool_limits(thread_count):
            frequencies.append(optimizer.find_peaks(starts).frequencies)
    np.testing.assert_array_equal(*frequencies)


def test_ascent_kernel_has_one_signature(rng):
    for shape in [(1, 1), (1, 3), (5, 1), (5, 3)]:
        points = np.asfortranarray(rng.random(shape))
        optimizer = MultistartOptimizer(points, points[:, 0], linear_weight=shape[0] - 1)
        optimizer.optimize_batch(np.asfortranarray(optimizer.draw_starts(shape[0], rng)))
    assert len(run_ascent_steps.signatures) == 1


def test_balanced_tiles_advance_every_start(rng, monkeypatch):
    points = rng.random((200, 3))
    optimizer = MultistartOptimizer(points, np.cos(2 * np.pi * points @ [2, -1, 0]))
    starts = optimizer.draw_starts(1501, rng)
    expected = optimizer.find_peaks(starts)
    monkeypatch.setattr("logbarron.frequency_search.multistart.MIN_BALANCED_ENTRIES", 0)
    np.testing.assert_allclose(optimizer.find_peaks(starts).scores, expected.scores, rtol=1e-3)
