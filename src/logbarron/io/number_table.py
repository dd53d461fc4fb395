"""Opening a table in any supported format, and converting its columns to numbers."""

import io
import lzma
import re
import zipfile
import zlib
from array import array
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from csv import QUOTE_NONE
from dataclasses import dataclass
from gzip import BadGzipFile
from itertools import chain
from operator import itemgetter
from pathlib import Path

import numpy as np

from logbarron.core.types import Array, PathLike
from logbarron.core.validation import MAX_ENTRIES, validate_path
from logbarron.io.header import HeaderPredicate, Layout, find_layout
from logbarron.io.plain_table import read_plain_numbers
from logbarron.io.rows import (
    SEPARATOR,
    Row,
    is_number,
    open_text,
    read_text_rows,
    read_workbook_rows,
)

LEADING_ROW_COUNT = 100  # rows from which the header and the column types are inferred
BATCH_CHARACTERS = 2**20
AMBIGUOUS_NUMBER = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")  # 1,234: a fraction or a thousand
DECOMPRESSION_ERRORS = (EOFError, BadGzipFile, lzma.LZMAError, zipfile.BadZipFile, zlib.error)


@dataclass(frozen=True)
class Table:
    """An open table, whose numbers can be read once."""

    names: list[str]  # the header as written; empty if there is none
    column_count: int
    leading_cells: list[list[str]]  # the first data rows, padded to `column_count`; none for .npy
    read_numbers: Callable[[list[int]], Array]  # takes 0-based column indices

    def get_label(self, index: int) -> str:
        """Return the name of column `index`, or its 1-based number if it has no name."""
        return _get_label(self.names, index)


@contextmanager
def open_table(path: PathLike, is_header: HeaderPredicate | None = None) -> Iterator[Table]:
    """Open a table by its suffix. A `ValueError` raised in the block is prefixed with `path`."""
    path = validate_path("path", path)
    try:
        if path.suffix.lower() == ".npy":
            yield _open_array(path)
        elif path.suffix.lower() == ".xlsx":
            yield _open_rows(read_workbook_rows(path), "\t", is_header)
        else:
            with open_text(path) as file:
                delimiter, rows = read_text_rows(file)
                # pandas skips too many rows if a carriage return alone ends a blank line.
                has_carriage_returns = file.newlines not in ("\n", "\r\n")
                yield _open_rows(rows, delimiter, is_header, None if has_carriage_returns else path)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    except DECOMPRESSION_ERRORS as error:
        raise ValueError(f"{path}: not a valid {path.suffix} file: {error}") from None


def _get_label(names: list[str], index: int) -> str:
    return names[index] if names and names[index] else str(index + 1)


def _open_array(path: Path) -> Table:
    values = np.lib.format.open_memmap(path, mode="r")
    if values.dtype.kind not in "biuf" or values.ndim not in (1, 2) or values.size == 0:
        raise ValueError(
            "the array must hold real numbers in shape (n, d) or (n,), "
            f"not {values.dtype} in shape {values.shape}"
        )
    matrix = values.reshape(len(values), -1)

    def read_numbers(indices: list[int]) -> Array:
        _validate_table_size(len(matrix), len(indices))
        numbers = np.ascontiguousarray(matrix.take(indices, axis=1), dtype=np.float64)
        if not np.isfinite(numbers).all():
            row, column = np.argwhere(~np.isfinite(numbers))[0]
            problem = _describe_nonfinite(numbers[row, column])
            raise ValueError(f"row {row + 1}, column {indices[column] + 1}{problem}")
        return numbers

    return Table([], matrix.shape[1], [], read_numbers)


def _open_rows(
    rows: Iterator[Row],
    delimiter: str,
    is_header: HeaderPredicate | None,
    text_path: Path | None = None,
) -> Table:
    leading_rows: list[Row] = []
    content_row_count = 0
    for row in rows:
        leading_rows.append(row)
        content_row_count += not row.is_comment
        if content_row_count == LEADING_ROW_COUNT:
            break
    layout = find_layout(leading_rows, delimiter, is_header)

    # Concatenated files repeat their header. A header of numbers cannot be told from data.
    header_text = None
    if layout.names and not all(map(is_number, layout.names)):
        header_text = leading_rows[layout.data_start - 1].text

    def is_data(row: Row) -> bool:
        return not row.is_comment and row.text != header_text

    leading_data = list(filter(is_data, leading_rows[layout.data_start :]))
    if not leading_data:
        raise ValueError("there are no rows of numbers below the header")
    leading_data = [_pad_row(row, layout.column_count) for row in leading_data]
    leading_cells = [row.cells for row in leading_data]
    data_rows = chain(leading_data, filter(is_data, rows))
    default_separator = "," if delimiter == ";" else "."

    def read_numbers(indices: list[int]) -> Array:
        # The plain reader parses every column, which is wasteful if few are selected.
        if text_path is not None and 2 * len(indices) >= layout.column_count:
            separator, _ = _detect_decimal_separator(iter(leading_data), indices, default_separator)
            numbers = read_plain_numbers(
                text_path,
                delimiter=delimiter,
                decimal_separator=separator,
                first_row=leading_data[0].number,
                column_count=layout.column_count,
            )
            if numbers is not None:
                _validate_table_size(len(numbers), len(indices))
                return numbers.take(indices, axis=1)
        return _parse_rows(data_rows, layout, default_separator, indices)

    return Table(layout.names, layout.column_count, leading_cells, read_numbers)


def _pad_row(row: Row, column_count: int) -> Row:
    cell_count = row.text.count(SEPARATOR) + 1
    if cell_count > column_count:
        raise ValueError(f"row {row.number} has {cell_count} cells, not {column_count}")
    if cell_count == column_count:
        return row
    return row._replace(text=row.text + SEPARATOR * (column_count - cell_count))


def _parse_rows(
    rows: Iterator[Row], layout: Layout, default_separator: str, indices: list[int]
) -> Array:
    padded_rows = (_pad_row(row, layout.column_count) for row in rows)
    decimal_separator, scanned_rows = _detect_decimal_separator(
        padded_rows, indices, default_separator
    )
    numbers = array("d")  # grows in place, whereas concatenating batches would double the memory
    for batch in _iter_batches(chain(scanned_rows, padded_rows)):
        batch_numbers = _parse_batch(batch, layout, indices, decimal_separator)
        numbers.frombytes(batch_numbers.data.cast("B"))
        _validate_table_size(len(numbers) // len(indices), len(indices))
    return np.frombuffer(numbers).reshape(-1, len(indices))


def _detect_decimal_separator(
    rows: Iterator[Row], indices: list[int], default_separator: str
) -> tuple[str, list[Row]]:
    """Read `rows` until a cell settles the decimal separator; return it and the rows read."""
    scanned_rows = []
    for row in rows:
        scanned_rows.append(row)
        if "." not in row.text and "," not in row.text:
            continue
        cells = row.cells
        for cell in filter(is_number, (cells[index] for index in indices)):
            if default_separator in cell:
                return default_separator, scanned_rows
            if ("." in cell or "," in cell) and not AMBIGUOUS_NUMBER.fullmatch(cell):
                return "." if "." in cell else ",", scanned_rows
    return default_separator, scanned_rows


def _iter_batches(rows: Iterable[Row]) -> Iterator[list[Row]]:
    batch: list[Row] = []
    character_count = 0
    for row in rows:
        batch.append(row)
        character_count += len(row.text) + 100  # short rows take more memory than their text
        if character_count >= BATCH_CHARACTERS:
            yield batch
            batch, character_count = [], 0
    if batch:
        yield batch


def _join_selected_cells(batch: list[Row], indices: list[int], column_count: int) -> str:
    """Return the cells at the ascending `indices`, row by row, each followed by SEPARATOR."""
    leading_count, trailing_count = indices[0], column_count - 1 - indices[-1]
    if leading_count + len(indices) + trailing_count == column_count:
        # Cutting off both ends is several times faster than splitting a row into its cells.
        texts = [
            row.text.split(SEPARATOR, leading_count)[-1].rsplit(SEPARATOR, trailing_count)[0]
            for row in batch
        ]
    else:
        select_cells = itemgetter(*indices)
        texts = [SEPARATOR.join(select_cells(row.text.split(SEPARATOR))) for row in batch]
    return SEPARATOR.join([*texts, ""])


def _parse_batch(
    batch: list[Row], layout: Layout, indices: list[int], decimal_separator: str
) -> Array:
    import pandas as pd  # .npy files and malformed headers do not pay for this import

    sorted_indices = sorted(indices)
    data = _join_selected_cells(batch, sorted_indices, layout.column_count).encode()
    with suppress(ValueError):
        # pandas has a fixed cost for each column, so the cells are parsed as one long column.
        column = pd.read_csv(
            io.BytesIO(data),
            sep="\x1e",  # a control character, so that no cell is split
            lineterminator=SEPARATOR,
            header=None,
            dtype=np.float64,
            decimal=decimal_separator,
            quoting=QUOTE_NONE,
            na_filter=False,
            skip_blank_lines=False,
            low_memory=False,
        )
        numbers = column.to_numpy().reshape(len(batch), len(indices))
        # pandas reads a batch of True and False as numbers. No number has these letters of theirs.
        may_hold_booleans = any(letter in data for letter in b"uUlL")
        if np.isfinite(numbers).all() and not may_hold_booleans:
            return numbers.take(np.searchsorted(sorted_indices, indices), axis=1)

    # pandas does not report the position of an invalid cell.
    for row in batch:
        cells = row.cells
        for index in indices:
            if problem := _describe_invalid_cell(cells[index], decimal_separator):
                label = _get_label(layout.names, index)
                raise ValueError(f"row {row.number}, column {label}{problem}")
    raise ValueError(f"rows {batch[0].number} to {batch[-1].number} are not all numbers")


def _describe_invalid_cell(cell: str, decimal_separator: str) -> str | None:
    if not cell:
        return " is empty"
    other_separator = "," if decimal_separator == "." else "."
    if other_separator in cell and is_number(re.sub("[.,]", "", cell)):
        return (
            f": the '{other_separator}' in {cell!r} could mark decimals or thousands; "
            "save the file with one decimal mark and no thousands separator"
        )
    if not is_number(cell):
        return f": {cell[:40]!r} is not a number"
    return _describe_nonfinite(float(cell.replace(",", ".")))


def _describe_nonfinite(value: float) -> str | None:
    if np.isfinite(value):
        return None
    return " is NaN" if np.isnan(value) else " is infinite"


def _validate_table_size(row_count: int, column_count: int) -> None:
    # The limit applies to coordinates; a row may also hold an amplitude and a phase, or a value.
    if row_count * (column_count - 2) > MAX_ENTRIES or row_count > MAX_ENTRIES:
        raise ValueError(f"the table is past the limit of {MAX_ENTRIES:,} numbers")
