from functools import cache
from itertools import product

import numpy as np
import pytest

import logbarron as lb
from logbarron.core.statistics import estimate_mean
from logbarron.rademacher.complexity import compute_margin


def draw_points(point_count):
    return np.random.default_rng(0).random((point_count, 1))


@cache
def enumerate_suprema(point_count):
    """The supremum on a dense grid, for every sign vector up to a common sign."""
    signs = np.array([(1, *rest) for rest in product([-1, 1], repeat=point_count - 1)])
    frequencies = np.arange(0, 64, 0.01)
    waves = np.exp(2j * np.pi * draw_points(point_count) * frequencies)
    return (np.abs(signs @ waves) / point_count / np.log2(2 + frequencies)).max(axis=1)


def test_complexity_interval_contains_enumerated_value():
    expected = enumerate_suprema(10).mean()
    assert expected == pytest.approx(0.3427, abs=1e-4)
    results = [lb.rademacher_complexity(draw_points(10), 16, seed) for seed in range(10)]
    assert sum(result.lower <= expected <= result.upper for result in results) >= 9
    assert max(result.upper - result.lower for result in results) < 0.3


@pytest.mark.parametrize("point_count", [2, 3, 5, 10])
@pytest.mark.parametrize("draws", [2, 4, 16, 64])
def test_margin_covers_enumerated_mean(point_count, draws, rng):
    suprema = enumerate_suprema(point_count)
    means = [estimate_mean(sample) for sample in rng.choice(suprema, (2000, draws))]
    covered = [
        abs(mean.value - suprema.mean()) <= compute_margin(mean, draws, point_count)
        for mean in means
    ]
    assert np.mean(covered) >= 0.95 - 2 * np.sqrt(0.05 * 0.95 / len(covered))
    if draws == 64:
        assert np.mean(covered) < 0.98


def test_complexity_of_one_draw_falls_back_to_explicit_bound():
    result = lb.rademacher_complexity(draw_points(200), draws=1)
    assert (result.lower, result.upper, result.upper_kind) == (0, result.explicit, "explicit")


def test_complexity_has_no_certificate_in_two_dimensions(rng):
    result = lb.rademacher_complexity(rng.random((200, 2)), draws=4, effort=0.1)
    assert np.isnan(result.certificate_mean)
    assert 0 < result.lower < result.search_mean < result.upper == result.explicit


@pytest.mark.parametrize("point_count", [1, 32, 256])
def test_certificate_mean_is_within_5_percent_of_search_mean(point_count):
    points = np.random.default_rng(point_count).uniform(-1, 1, (point_count, 1))
    result = lb.rademacher_complexity(points, draws=32)
    assert result.certificate_mean == pytest.approx(result.search_mean, rel=0.05)


def test_complexity_of_two_points_matches_closed_form():
    # Equal signs give 1. Opposite signs give the largest |sin(πξ/8)| / log₂(2 + ξ).
    xi = np.linspace(0, 8, 10**5)
    expected = (1 + np.max(np.sin(np.pi * xi / 8) / np.log2(2 + xi))) / 2
    result = lb.rademacher_complexity([[0], [1 / 8]], draws=200)
    assert abs(result.search_mean - expected) <= 4 * result.stderr


def test_complexity_ignores_shift_and_grows_with_scale(rng):
    points = rng.uniform(-1, 1, (400, 3))
    original, shifted, scaled = (
        lb.rademacher_complexity(x, draws=3, effort=0.2)
        for x in (points, points + 100, 1e4 * points)
    )
    assert shifted.search_mean == pytest.approx(original.search_mean, rel=1e-3)
    assert shifted.upper == pytest.approx(original.upper, rel=1e-3)
    assert original.search_mean < scaled.search_mean < scaled.upper
    assert scaled.upper > 1.5 * original.upper


@pytest.mark.parametrize("draws", [0, 2.5, "8", None])
def test_complexity_names_invalid_draws(draws):
    with pytest.raises(ValueError, match="draws"):
        lb.rademacher_complexity([[0], [1]], draws)
