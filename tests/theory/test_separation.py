import math
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from logbarron.theory.separation import count_required_pieces, count_required_units


@given(st.integers(1, 20), st.floats(0.01, 0.99), st.integers(1, 3))
def test_required_units_match_search_over_all_widths(frequency, error, depth):
    piece_count = count_required_pieces(frequency, error)
    expected = min(
        sum(widths)
        for widths in product(range(piece_count), repeat=depth)
        if math.prod(width + 1 for width in widths) >= piece_count
    )
    assert count_required_units(frequency, error, depth) == expected


@pytest.mark.parametrize("frequency", [1, 3, 8])
def test_required_pieces_are_at_most_those_of_optimal_fit(frequency):
    """Dynamic programming finds the best piecewise-linear fit, even allowing discontinuities."""
    point_count = 96
    points = (np.arange(point_count) + 0.5) / point_count
    values = np.cos(2 * np.pi * frequency * points)
    piece_errors = np.full((point_count + 1, point_count + 1), np.inf)
    for start, end in zip(*np.triu_indices(point_count + 1, 1), strict=True):
        x, y = (array[start:end] - array[start:end].mean() for array in (points, values))
        piece_errors[start, end] = max(y @ y - (x @ y) ** 2 / max(x @ x, 1e-30), 0)

    prefix_errors = piece_errors[0]
    for piece_count in range(1, frequency + 2):
        relative_error = math.sqrt(prefix_errors[-1] / (values @ values))
        assert count_required_pieces(frequency, min(relative_error + 1e-9, 1)) <= piece_count
        prefix_errors = (prefix_errors[:, None] + piece_errors).min(axis=0)


def test_required_pieces_match_formula():
    assert count_required_pieces(1000, 0.5) == 751
