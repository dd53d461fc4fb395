import time

import numpy as np
import oracles
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize

import logbarron as lb
from logbarron.rademacher.certificate import certify_supremum
from logbarron.rademacher.process import Supremum, centre_points

NO_SEARCH_RESULT = Supremum(0.0, np.zeros(1))


def draw_problem(dimension, point_count, seed):
    rng = np.random.default_rng(seed)
    return rng.uniform(-1, 1, (point_count, dimension)), rng.choice([-1.0, 1.0], point_count)


@settings(max_examples=30)
@given(
    dimension=st.integers(1, 5),
    point_count=st.integers(1, 40),
    scale=st.sampled_from([0, 1e-9, 1, 1e3]),
    seed=st.integers(0, 99),
)
def test_supremum_is_attained_local_maximum(dimension, point_count, scale, seed):
    points, signs = draw_problem(dimension, point_count, seed)
    points = scale * points
    found = lb.rademacher_supremum(points + 3, signs, seed, effort=0.05)
    assert found.value == pytest.approx(
        oracles.compute_weighted_magnitude(points, signs, found.frequency), abs=1e-5
    )
    offsets = 0.01 / max(scale, 1) * np.vstack([np.eye(dimension), -np.eye(dimension)])
    assert (
        oracles.compute_weighted_magnitude(points, signs, found.frequency + offsets).max()
        <= found.value + 1e-4
    )


@pytest.mark.parametrize("scale", [(1, 1), (30, 0.2), (0.05, 0.05)])
@pytest.mark.parametrize("seed", range(3))
def test_supremum_matches_dense_grid(seed, scale):
    points, signs = draw_problem(2, 64, seed)
    axis = np.linspace(-6, 6, 241)
    grid = np.stack(np.meshgrid(axis, axis[120:]), axis=-1).reshape(-1, 2) / scale
    grid_maximum = oracles.compute_weighted_magnitude(points * scale, signs, grid).max()
    assert lb.rademacher_supremum(points * scale, signs).value >= grid_maximum * (1 - 1e-4)


@pytest.mark.parametrize(("dimension", "point_count"), [(8, 256), (27, 512), (64, 128)])
def test_supremum_has_converged(dimension, point_count):
    points, signs = draw_problem(dimension, point_count, 1)
    found = lb.rademacher_supremum(points, signs)
    assert found.value >= 0.97 * lb.rademacher_supremum(points, signs, 1, effort=4).value
    refined = minimize(
        lambda xi: -oracles.compute_weighted_magnitude(points, signs, xi),
        found.frequency,
        method="Powell",
    )
    assert found.value >= -0.9995 * refined.fun


@pytest.mark.parametrize("seed", range(4))
def test_certificate_finds_supremum_without_search(seed):
    points, signs = draw_problem(1, 48, seed)
    found, upper_bound = certify_supremum(centre_points(points), signs, NO_SEARCH_RESULT)
    grid_maximum = oracles.compute_weighted_magnitude(
        points, signs, np.arange(0, 200, 0.002)[:, None]
    ).max()
    assert found.value == pytest.approx(grid_maximum, rel=0.003)
    assert grid_maximum <= upper_bound <= 1.003 * grid_maximum


def test_certificate_covers_distant_peak():
    # On a lattice of spacing 1/512, alternating signs are in phase at ξ = 256.
    points, signs = np.arange(-512, 512)[:, None] / 512, (-1.0) ** np.arange(1024)
    found, upper_bound = certify_supremum(centre_points(points), signs, NO_SEARCH_RESULT)
    assert 0.997 * found.value <= 1 / np.log2(258) <= upper_bound


@pytest.mark.parametrize("shifted_count", [1, 6])
@pytest.mark.parametrize("seed", range(3))
def test_certificate_bounds_distant_clusters(shifted_count, seed):
    points, signs = draw_problem(1, 12, seed)
    points[:shifted_count] += 400
    found, upper_bound = certify_supremum(centre_points(points), signs, NO_SEARCH_RESULT)
    grid_maximum = oracles.compute_weighted_magnitude(
        points, signs, np.arange(0, 12, 1e-4)[:, None]
    ).max()
    assert found.value == pytest.approx(
        oracles.compute_weighted_magnitude(points, signs, found.frequency)
    )
    assert found.value == pytest.approx(grid_maximum, rel=0.005)
    assert grid_maximum <= upper_bound <= 1.005 * grid_maximum


def test_complexity_time_is_insensitive_to_outlier(rng):
    def measure_seconds(points):
        started = time.process_time()
        lb.rademacher_complexity(points, draws=8)
        return time.process_time() - started

    points = rng.random((50, 1))
    baseline = min(measure_seconds(points) for _ in range(2))
    points[0] = 99999
    assert measure_seconds(points) < 10 * baseline


@pytest.mark.parametrize(
    ("options", "parameter"),
    [
        ({"signs": [1, 0]}, "signs"),
        ({"signs": [1]}, "signs"),
        ({"signs": None}, "signs"),
        ({"points": [[0], [np.nan]]}, "points"),
        ({"points": [[0], [1e101]]}, "points"),
        ({"points": np.empty((0, 2)), "signs": []}, "points"),
        ({"points": np.empty((2, 0))}, "points"),
        ({"points": "points.csv"}, "points"),
        ({"seed": 0.5}, "seed"),
        ({"effort": "high"}, "effort"),
        ({"effort": 1e5}, "effort"),
        ({"ball": None}, "ball"),
    ],
)
def test_supremum_names_invalid_argument(options, parameter):
    with pytest.raises(ValueError, match=parameter):
        lb.rademacher_supremum(**{"points": [[0], [1]], "signs": [1, -1]} | options)
