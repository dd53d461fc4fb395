import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from logbarron.pipeline.table_comparison import compare_tables

ERRORS = pd.DataFrame(
    {"family": "a", "samples": [16, 64, 256], "error": [4.0, 2.0, 1.0], "stderr": [0.3, 0.3, 0.3]}
)


@pytest.mark.parametrize(
    ("name", "column", "harmless_factor", "harmful_factor"),
    [("training", "rmse", 1.2, 2), ("errors", "error", 1 + 1e-6, 1.001)],
)
def test_tolerance_depends_on_the_quantity(name, column, harmless_factor, harmful_factor):
    expected = pd.DataFrame({column: [0.5, 2.0]})
    for factor, count in ((harmless_factor, 0), (harmful_factor, 1), (1 / harmful_factor, 1)):
        assert len(compare_tables(name, factor * expected, expected).differences) == count


def test_difference_is_given_in_combined_standard_errors():
    actual = ERRORS.assign(error=[4.1, 3.0, 1.0], stderr=0.4)
    difference = compare_tables("errors", actual, ERRORS).differences[0]
    assert (difference.column, difference.row_count, difference.line) == ("error", 2, 3)
    assert (difference.size, difference.unit) == (pytest.approx(2), "standard errors")


@given(st.permutations(range(3)), st.integers(1, 3))
def test_rows_are_matched_by_their_keys(order, row_count):
    comparison = compare_tables("errors", ERRORS.iloc[order[:row_count]], ERRORS)
    assert comparison == (row_count, 0, 3 - row_count, [], [])


@pytest.mark.parametrize("value", [np.nan, np.inf, "text"])
def test_non_numbers_differ_from_numbers(value):
    actual = ERRORS.assign(error=[4.0, 2.0, value])
    assert [item.column for item in compare_tables("errors", actual, ERRORS).differences] == [
        "error"
    ]
    assert compare_tables("errors", actual, actual).differences == []
