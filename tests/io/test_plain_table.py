"""A large table of numbers is read in one call, with the result of the row-by-row reader."""

from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import logbarron as lb
from logbarron.io import number_table, plain_table

UNUSUAL_CELLS = ["", " 2 ", "7", "1,5", "1.5", "nan", "1e999", "True", '"3"', "−1", "a", "1 2", "#"]
UNUSUAL_LINES = ["", "  ", "# note", "header", "1", "1 2 3 4", "0,0,0,0", "\r\r"]


def read_points_or_error(path, columns, min_file_bytes):
    with mock.patch.object(plain_table, "MIN_FILE_BYTES", min_file_bytes):
        try:
            return lb.read_points(path, columns).tolist()
        except ValueError as error:
            return str(error)


@settings(max_examples=150)
@given(
    separators=st.sampled_from([(",", "."), (";", ","), (";", "."), ("\t", ","), (" ", ".")]),
    preamble=st.sampled_from([[], ["header"], ["A title", "", "header"], ["# note", "header"]]),
    newline=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig"]),
    columns=st.sampled_from([None, [3, 1], [2]]),
    row_index=st.sampled_from([0, 50, 110]),
    cell=st.none() | st.sampled_from(UNUSUAL_CELLS),
    line=st.none() | st.sampled_from(UNUSUAL_LINES),
)
def test_both_readers_agree(
    tmp_path_factory, separators, preamble, newline, encoding, columns, row_index, cell, line
):
    delimiter, decimal_separator = separators
    rows = [
        [repr(value).replace(".", decimal_separator) for value in row]
        for row in np.random.default_rng(0).normal(size=(120, 3)).tolist()
    ]
    if cell is not None:
        rows[row_index][1] = cell
    lines = [delimiter.join(row) for row in rows]
    if line is not None:
        lines.insert(row_index, line)
    text = newline.join(preamble + lines).replace("header", delimiter.join("abc"))
    path = tmp_path_factory.mktemp("table") / "table.csv"
    path.write_bytes(text.encode(encoding))
    assert read_points_or_error(path, columns, 0) == read_points_or_error(path, columns, np.inf)


def test_large_table_is_exact_without_the_row_reader(write_table, monkeypatch, rng):
    monkeypatch.delattr(number_table, "_parse_rows")
    expected = rng.normal(size=(150_000, 2))  # large enough for pandas to use threads
    path = write_table("Title\n\na,b\n" + "".join(f"{a!r},{b!r}\n" for a, b in expected.tolist()))
    np.testing.assert_array_equal(lb.read_points(path), expected)


@pytest.mark.parametrize(
    "text",
    [
        "True\n" * 3,
        "0.5,FALSE\n" * 40_000,
        # pandas converts 1024 rows of this width at a time.
        ("0.5," * 519 + "0.5\n") * 1024 + ("0.5," * 519 + "True\n") * 3,
    ],
    ids=["small", "large", "last-chunk"],
)
def test_booleans_are_not_read_as_numbers(write_table, text):
    column_count = text.partition("\n")[0].count(",") + 1
    lines = [",".join(f"c{index}" for index in range(column_count + 1))]
    lines += [f"1.5,{line}" for line in text.splitlines()]
    columns = [2] if column_count == 1 else list(range(1, column_count + 2))
    with pytest.raises(ValueError, match=r"'(True|FALSE)' is not a number"):
        lb.read_points(write_table("\n".join(lines)), columns)


def test_integer_columns_of_a_large_table_are_rounded_like_floats(write_table):
    integers = [2**53 + 1, 2**53 + 3, -(2**63), 7] * 8000
    path = write_table("a,b\n" + "".join(f"{value},0.5\n" for value in integers))
    assert lb.read_points(path)[:, 0].tolist() == [float(value) for value in integers]
