"""Selecting a table's columns: those that the user names, or else those that hold data."""

import re
from collections.abc import Sequence
from numbers import Integral

from logbarron.io.header import is_row_counter
from logbarron.io.number_table import Table
from logbarron.io.rows import is_number

Column = str | int  # a header name, or a 1-based column number
ColumnList = str | Sequence[Column]  # a string holds columns separated by commas

NOTES_NAME = re.compile(r"(note|remark|comment)s?", re.I)
INDEX_NAME = re.compile(r"|#|(.*[\s_.-])?id|index|idx|level_\d+|unnamed: \d+(\.\d+)?", re.I)
# These names mark row labels only if the column holds text or distinct integers.
COUNTER_NAME = re.compile(
    r"(.*[\s_.-])?(no|nr|index)\.?|sample|point|row|run|case|trial|obs|observation|record", re.I
)
COORDINATE_NAME = re.compile(r"([txyz]|xi)[\s_]?\d*|time|\d+", re.I)
MIN_COUNTER_LENGTH = 3
MAX_LISTED_COLUMNS = 12


def find_column(table: Table, column: Column, parameter: str) -> int:
    """Return the 0-based index of `column`. In a string, a name takes precedence over a number."""
    number = None
    if isinstance(column, str):
        name = column.strip()
        matches = [index for index, header in enumerate(table.names) if header == name] or [
            index for index, header in enumerate(table.names) if header.lower() == name.lower()
        ]
        if len(matches) > 1:
            raise ValueError(
                f"{parameter}: {len(matches)} columns are named {name!r}; use a number"
            )
        if matches and name:
            return matches[0]
        if name.isdecimal() and not any(header.isdecimal() for header in table.names):
            number = int(name)
    elif isinstance(column, Integral) and not isinstance(column, bool):
        number = int(column)
    if number is not None and 1 <= number <= table.column_count:
        return number - 1
    if table.names:
        choices = format_labels(table, range(table.column_count))
    else:
        choices = f"1 to {table.column_count}"
    raise ValueError(f"{parameter}: there is no column {column!r}; the columns are {choices}")


def find_columns(table: Table, columns: ColumnList) -> list[int]:
    """Return the 0-based indices of `columns`, in the order given."""
    items = columns.split(",") if isinstance(columns, str) else columns
    if not hasattr(items, "__iter__"):
        raise ValueError(f"columns must be a list of names or numbers, not {columns!r}")
    indices = [find_column(table, column, "columns") for column in items]
    if not indices or len(set(indices)) < len(indices):
        raise ValueError(f"columns must list at least one column and none twice, not {columns!r}")
    return indices


def find_data_columns(table: Table) -> list[int]:
    """Return the indices of all columns except notes, empty margins and leading row labels."""
    indices = [index for index in range(table.column_count) if not _is_annotation(table, index)]
    while len(indices) > 1 and _is_row_label(table, indices[0]):
        del indices[0]
    if not indices:
        raise ValueError("there are no columns of numbers; select some with --columns")
    return indices


def validate_default_columns(table: Table, indices: list[int]) -> None:
    """Raise if columns that the user did not select hold text, or might be row numbers."""
    text_indices = [index for index in indices if is_text_column(table, index)]
    numeric_indices = [index for index in indices if index not in text_indices]
    if text_indices and numeric_indices:
        raise ValueError(
            f"column {table.get_label(text_indices[0])} holds text, such as "
            f"{_get_filled_cells(table, text_indices[0])[0][:40]!r}; select the numeric columns "
            f"with --columns (columns= in Python): {format_labels(table, numeric_indices)}"
        )
    if len(indices) > 1 and indices[0] == 0 and is_counter_column(table, 0):
        if table.names and COORDINATE_NAME.fullmatch(table.names[0]):
            return
        raise ValueError(
            f"column {table.get_label(0)} counts the rows, so it could be an index or a "
            "coordinate; select the columns with --columns (columns= in Python), from: "
            f"{format_labels(table, indices)}"
        )


def is_text_column(table: Table, index: int) -> bool:
    cells = _get_filled_cells(table, index)
    return bool(cells) and not any(map(is_number, cells))


def is_counter_column(table: Table, index: int) -> bool:
    cells = [row[index] for row in table.leading_cells]
    return len(cells) >= MIN_COUNTER_LENGTH and is_row_counter(cells)


def format_labels(table: Table, indices: Sequence[int]) -> str:
    labels = [table.get_label(index) for index in indices]
    if len(labels) > MAX_LISTED_COLUMNS:
        labels = [*labels[: MAX_LISTED_COLUMNS - 1], "...", labels[-1]]
    return ",".join(labels)


def _get_filled_cells(table: Table, index: int) -> list[str]:
    return [row[index] for row in table.leading_cells if row[index]]


def _is_annotation(table: Table, index: int) -> bool:
    if table.names and table.names[index]:
        return NOTES_NAME.fullmatch(table.names[index]) is not None
    return bool(table.names) and not _get_filled_cells(table, index)


def _is_row_label(table: Table, index: int) -> bool:
    if not table.names:
        return False
    name, cells = table.names[index], _get_filled_cells(table, index)
    if INDEX_NAME.fullmatch(name):
        return True
    are_distinct_integers = all(map(str.isdecimal, cells)) and len(set(cells)) == len(cells)
    return bool(COUNTER_NAME.fullmatch(name)) and (
        are_distinct_integers or is_text_column(table, index)
    )
