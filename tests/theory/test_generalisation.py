"""The generalisation bound, against values computed by hand."""

import math

import pytest

from logbarron.theory.generalisation import bound_generalisation_gap


@pytest.mark.parametrize(
    ("norm", "radius", "inverse_probability"), [(0, 1, 40), (1, 1, 40), (1.01, 2, 120), (3, 4, 240)]
)
def test_bound_uses_smallest_ball_that_contains_the_norm(norm, radius, inverse_probability):
    expected = 10 * radius * 0.1 + (radius + 2) * math.sqrt(math.log(inverse_probability) / 800)
    actual = bound_generalisation_gap(norm, count=400, dimension=4, value_limit=2)
    assert actual == pytest.approx(expected)
