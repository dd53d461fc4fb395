import pytest

import logbarron as lb
from logbarron.rademacher.bound import compute_covering_bound

INITIAL_PARAMETERS = {"cell_radius": 1 / 16, "phase_count": 16, "level_step": 1 / 32}


@pytest.mark.parametrize(
    ("dimension", "point_count", "expected"),
    [(1, 256, 0.2616), (8, 1024, 0.2166), (27, 4096, 0.1739)],
)
def test_covering_bound_matches_independent_value(dimension, point_count, expected):
    actual = compute_covering_bound(point_count, dimension, **INITIAL_PARAMETERS)
    assert actual == pytest.approx(expected, abs=1.5e-4)


@pytest.mark.parametrize("dimension", [1, 3, 64, 1000])
@pytest.mark.parametrize("point_count", [2, 300, 10**6])
def test_bound_implies_theorem_with_constant_5(dimension, point_count):
    bound = lb.rademacher_bound(point_count, dimension)
    assert bound <= 5 * (dimension / point_count) ** 0.5
    assert bound <= compute_covering_bound(point_count, dimension, **INITIAL_PARAMETERS)


@pytest.mark.parametrize("parameter", ["count", "dimension", "extent"])
@pytest.mark.parametrize("value", [0, "1", None, [1]])
def test_bound_names_invalid_argument(parameter, value):
    with pytest.raises(ValueError, match=parameter):
        lb.rademacher_bound(**{"count": 10, "dimension": 2, parameter: value})
