"""The tables that users bring: the modes of a cosine sum, points, and samples of a function."""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np

from logbarron.core.atomic import write_atomically
from logbarron.core.types import Array, PathLike
from logbarron.io.columns import (
    Column,
    ColumnList,
    find_column,
    find_columns,
    find_data_columns,
    is_counter_column,
    is_text_column,
    validate_default_columns,
)
from logbarron.io.number_table import Table, open_table
from logbarron.targets.cosine_sum import CosineSum

FREQUENCY_NAME = re.compile(r"(?:xi|ξ)[\s_-]*(\d*)")
MODE_NAME_PREFIX = re.compile(r"amp|phas|xi|ξ")
MODES_HEADER_HELP = (
    "the header row of a modes file must name amplitude, xi1 ... xid and, optionally, phase"
)


class Samples(NamedTuple):
    """Samples of a function.

    Attributes:
        points: The inputs, shape (n, d).
        values: The function values, shape (n,).
        input_names: The name of each input column, or its 1-based number if it has no name.
        value_name: The name or number of the value column.
    """

    points: Array
    values: Array
    input_names: tuple[str, ...]
    value_name: str


def read_modes(path: PathLike) -> CosineSum:
    """Read a sum of cosines from a table with one mode in each row.

    Args:
        path: A text table (optionally .gz, .bz2 or .xz) or an .xlsx workbook. Its header names
            `amplitude`, `xi1` to `xid` and, optionally, `phase` (in turns), in any order.

    Returns:
        The `CosineSum` with these modes.

    Raises:
        ValueError: If a column is missing, repeated or unknown, a cell is not a finite number,
            or the file can be read in two ways. The message names the row and the column.
    """
    with open_table(path, is_header=_is_modes_header) as table:
        indices = _find_mode_columns(table)
        numbers = table.read_numbers(list(indices.values()))
        if "phase" in indices:
            return CosineSum(numbers[:, 1:-1], numbers[:, 0], numbers[:, -1])
        return CosineSum(numbers[:, 1:], numbers[:, 0])


def write_modes(path: PathLike, target: CosineSum) -> None:
    """Write `target` as a CSV file from which `read_modes` restores it to the last bit.

    Args:
        path: The file to write. An existing file is replaced.
        target: The sum of cosines.
    """
    names = ["amplitude", "phase", *(f"xi{index + 1}" for index in range(target.dimension))]
    numbers = np.column_stack([target.amplitudes, target.phases, target.frequencies])
    with write_atomically(path) as temporary_path, temporary_path.open("w", newline="\n") as file:
        file.write(",".join(names) + "\n")
        for row in numbers:
            file.write(",".join(map(repr, row.tolist())) + "\n")


def read_points(path: PathLike, columns: ColumnList | None = None) -> Array:
    """Read a table with one point in each row, with or without a header.

    Args:
        path: A text table (optionally .gz, .bz2 or .xz), an .xlsx workbook or an .npy array.
        columns: The coordinate columns, by header name or 1-based number. The default is every
            column except notes and leading row labels.

    Returns:
        The points, shape (n, d).

    Raises:
        ValueError: If a selected cell is not a finite number, or the file can be read in two
            ways. The message names the row and the column. No data row is skipped.
    """
    with open_table(path) as table:
        return table.read_numbers(select_point_columns(table, columns))


def select_point_columns(table: Table, columns: ColumnList | None) -> list[int]:
    """Return the indices of `columns`, or of the data columns of `table` if it is None."""
    if columns is not None:
        return find_columns(table, columns)
    indices = find_data_columns(table)
    validate_default_columns(table, indices)
    return indices


def read_samples(
    path: PathLike,
    value_column: Column | None = None,
    columns: ColumnList | None = None,
) -> Samples:
    """Read a table with a point and its function value in each row.

    Args:
        path: A text table (optionally .gz, .bz2 or .xz), an .xlsx workbook or an .npy array.
        value_column: The column of values, by header name or 1-based number. The default is the
            last column, not counting notes.
        columns: The input columns, by header name or 1-based number. The default is every other
            column except notes and leading row labels.

    Returns:
        The points, the values and the names of their columns.

    Raises:
        ValueError: If a selected cell is not a finite number, or the file can be read in two
            ways. The message names the row and the column. No data row is skipped.
    """
    with open_table(path) as table:
        input_indices, value_index = select_sample_columns(table, value_column, columns)
        numbers = table.read_numbers([*input_indices, value_index])
    return Samples(
        points=numbers[:, :-1],
        values=numbers[:, -1].copy(),
        input_names=tuple(table.get_label(index) for index in input_indices),
        value_name=table.get_label(value_index),
    )


def select_sample_columns(
    table: Table, value_column: Column | None, columns: ColumnList | None
) -> tuple[list[int], int]:
    """Return the indices of the input columns and of the value column, as in `read_samples`."""
    value_index = _find_value_column(table, value_column)
    if columns is None:
        input_indices = [index for index in find_data_columns(table) if index != value_index]
        validate_default_columns(table, input_indices)
    else:
        input_indices = find_columns(table, columns)
    value_name = table.get_label(value_index)
    if not input_indices:
        raise ValueError(f"there is no input column beside the value column {value_name}")
    if value_index in input_indices:
        raise ValueError(
            f"column {value_name} is the value column, so --columns must not list it; "
            "--value-column (value_column= in Python) selects another value column"
        )
    return input_indices, value_index


def _find_value_column(table: Table, value_column: Column | None) -> int:
    if value_column is not None:
        return find_column(table, value_column, "value_column")
    index = find_data_columns(table)[-1]
    if is_text_column(table, index):
        raise ValueError(
            f"the last column, {table.get_label(index)}, holds text; select the column of values "
            "with --value-column (value_column= in Python)"
        )
    return index


def _normalize_mode_names(names: list[str]) -> list[str]:
    """Return `names` in lower case, with the frequency columns spelled xi1 ... xid."""
    names = [name.lower().removeprefix("#") for name in names]
    matches = [FREQUENCY_NAME.fullmatch(name) for name in names]
    offset = int(any(match and match[1] == "0" for match in matches))
    return [
        f"xi{int(match[1]) + offset if match[1] else 1}" if match else name
        for name, match in zip(names, matches, strict=True)
    ]


def _is_modes_header(names: list[str]) -> bool:
    return {"amplitude", "xi1"} <= set(_normalize_mode_names(names))


def _find_mode_columns(table: Table) -> dict[str, int]:
    """Return the column indices of amplitude, xi1 ... xid and phase (if any), in this order."""
    names = _normalize_mode_names(table.names)
    frequency_names = {name for name in names if FREQUENCY_NAME.fullmatch(name)}
    if "amplitude" not in names and not frequency_names:
        raise ValueError(
            f"the columns amplitude and xi1 are missing; {MODES_HEADER_HELP}. "
            "For a table of samples, use `logbarron fit`"
        )
    dimension = max(len(frequency_names), 1)
    expected_names = ["amplitude", *(f"xi{index + 1}" for index in range(dimension))]
    if "phase" in names:
        expected_names.append("phase")
    counts = Counter(names)
    for name in expected_names:
        if counts[name] == 0:
            raise ValueError(f"the column {name} is missing; {MODES_HEADER_HELP}")
        if counts[name] > 1:
            raise ValueError(f"the column {name!r} is repeated; {MODES_HEADER_HELP}")

    indices = {name: index for index, name in enumerate(names)}
    known_indices = {indices[name] for name in expected_names}
    for index in find_data_columns(table):
        if index in known_indices:
            continue
        if is_text_column(table, index) and not MODE_NAME_PREFIX.match(names[index]):
            continue
        # Any other column of numbers may be a misspelled phase or frequency.
        if index > 0 or not is_counter_column(table, index):
            raise ValueError(f"the column {names[index]!r} is unknown; {MODES_HEADER_HELP}")
    return {name: indices[name] for name in expected_names}
