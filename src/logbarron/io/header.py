"""Finding the header and the first data row of a table.

Only comments and title rows above the header are skipped. A row that may be data is treated as
data, so that a malformed row raises an error and is never dropped.
"""

import re
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from logbarron.io.rows import Row, is_number

REFERENCE_ROW_COUNT = 10
# Placeholders for a missing value, spreadsheet errors, and digits without letters, such as 1/2.
MALFORMED_NUMBER = re.compile(r"n[./]?a\.?|null|none|<na>|[-?.]+|#n/a|#\S+[!?]|\W*\d[\W\d]*", re.I)

HeaderPredicate = Callable[[list[str]], bool]


class Layout(NamedTuple):
    names: list[str]  # empty if the table has no header
    column_count: int
    data_start: int  # index of the first data row among the leading rows


def find_layout(
    rows: list[Row], delimiter: str, is_header: HeaderPredicate | None = None
) -> Layout:
    """Find the layout from the leading `rows`; `is_header` recognises a header by its names."""
    content_rows = [row for row in rows if not row.is_comment]
    if not content_rows:
        raise ValueError("the file is empty")
    reference_cells = [row.cells for row in reversed(content_rows[-REFERENCE_ROW_COUNT:])]
    row_shapes = [(_count_numbers(cells), len(cells)) for cells in reference_cells]
    shapes = Counter(shape for shape in row_shapes if shape[0] > 0)
    if not shapes:
        raise ValueError(f"there are no rows of numbers; the last is {content_rows[-1].cells[:3]}")
    number_count, width = shapes.most_common(1)[0][0]

    # The preamble ends at the first row that starts with a value or has a full set of numbers.
    preamble_end = next(
        index
        for index, row in enumerate(rows)
        if not row.is_comment
        and (_is_value(row.cells[0]) or _count_numbers(row.cells) >= number_count)
    )
    preamble = rows[:preamble_end]
    if is_header is not None:
        for index in reversed(range(preamble_end)):
            if is_header(rows[index].cells) and len(rows[index].cells) > 1:
                return _build_layout(rows, _find_first_copy(rows, index))
    if (header_index := _find_named_header(preamble, width, delimiter)) is not None:
        return _build_layout(rows, header_index)

    data_start = next(
        index
        for index, row in enumerate(rows)
        if not row.is_comment and any(map(_is_value, row.cells))
    )
    data_rows = [row for row in rows[data_start:] if not row.is_comment]
    if _is_numbered_header(data_rows):
        return Layout(data_rows[0].cells, len(data_rows[0].cells), data_start + 1)
    if data_start > 0 and _is_short_header(rows[data_start - 1], data_rows, delimiter):
        return _build_layout(rows, data_start - 1)
    if data_start > 0 and rows[data_start - 1].is_comment:
        names = rows[data_start - 1].cells
        if len(names) == width and not any(map(_is_value, names)):
            return Layout(names, width, data_start)
    return Layout([], max(width, len(data_rows[0].cells)), data_start)


def is_row_counter(cells: list[str]) -> bool:
    """Return whether `cells` are the integers 0, 1, 2, ... or 1, 2, 3, ..."""
    return any(
        cells == [str(number) for number in range(start, start + len(cells))] for start in (0, 1)
    )


def _count_numbers(cells: list[str]) -> int:
    return sum(map(is_number, cells))


def _is_value(cell: str) -> bool:
    return is_number(cell) or MALFORMED_NUMBER.fullmatch(cell) is not None


def _find_first_copy(rows: list[Row], index: int) -> int:
    return next(first for first, row in enumerate(rows) if row.text == rows[index].text)


def _find_named_header(preamble: list[Row], width: int, delimiter: str) -> int | None:
    """Return the index of the row that has a name for each of the `width` columns."""
    candidates = []
    for index, row in enumerate(preamble):
        # With whitespace as the delimiter, a longer row is a title of several words.
        has_width = len(row.cells) == width or (len(row.cells) > width and delimiter != " ")
        if row.is_comment or not has_width:
            continue
        if not any(map(_is_value, row.cells)):
            candidates.append(index)
        elif candidates:
            break
    if not candidates:
        return None
    # The first candidate is the header, so that a row of text below it is reported. A candidate
    # that has a blank line below it is a title, and one that has gaps holds group names.
    for index in candidates[:-1]:
        is_adjacent = preamble[index + 1].number == preamble[index].number + 1
        if is_adjacent and all(preamble[index].cells[1:]):
            return index
    return candidates[-1]


def _is_short_header(row: Row, data_rows: list[Row], delimiter: str) -> bool:
    """Return whether `row`, which has fewer cells than the data, is a header and not a title."""
    if row.is_comment or len(row.cells) >= len(data_rows[0].cells):
        return False
    return _has_row_names(row, data_rows) or (delimiter != " " and len(row.cells) > 1)


def _has_row_names(header: Row, data_rows: list[Row]) -> bool:
    """Return whether the rows start with labels that have no header cell, as R writes them."""
    if not data_rows or len(data_rows[0].cells) != len(header.cells) + 1:
        return False
    first_cells = [row.cells[0] for row in data_rows]
    if not any(map(_is_value, first_cells)):
        return True
    is_quoted = header.starts_with_quote and data_rows[0].starts_with_quote
    if is_quoted and all(cell.isdecimal() for cell in first_cells):
        return True
    return len(header.cells) > 1 and len(first_cells) > 1 and is_row_counter(first_cells)


def _build_layout(rows: list[Row], header_index: int) -> Layout:
    header = rows[header_index]
    data_rows = [row for row in rows[header_index + 1 :] if not row.is_comment]
    names = ["", *header.cells] if _has_row_names(header, data_rows) else header.cells
    return Layout(names, len(names), header_index + 1)


def _is_numbered_header(rows: list[Row]) -> bool:
    """Return whether the first row holds the default column names of pandas: 0, 1, 2, ..."""
    cells = rows[0].cells
    numbered = [index for index, cell in enumerate(cells) if _is_value(cell)]
    if [cells[index] for index in numbered] != [str(number) for number in range(len(numbered))]:
        return False
    if len(rows) == 1 or len(rows[1].cells) != len(cells):
        return False
    has_names = any(
        is_number(below) and not is_number(cell)
        for cell, below in zip(cells, rows[1].cells, strict=True)
    )
    if cells[0] == "" or (has_names and numbered[0] > 0):
        return True
    if len(numbered) < len(cells) and not has_names:
        return False  # a data row with a text label

    columns = [
        [row.cells[index] for row in rows[1:REFERENCE_ROW_COUNT] if index < len(row.cells)]
        for index in numbered
    ]
    if any(len({cell.lstrip("-").isdecimal() for cell in column}) > 1 for column in columns):
        return False  # pandas does not mix "1" and "0.5" in one column
    values = [cell for column in columns for cell in column]
    if len(cells) > 1 and all(map(_is_float_repr, values)):
        # "0,1" is a plausible point, so it takes a value that only a program would write.
        has_evidence = any(cell.endswith(".0") or _count_digits(cell) > 15 for cell in values)
        if len(cells) > 2 or has_evidence:
            return True
    if has_names:
        return False
    raise ValueError(
        f"row {rows[0].number} could be a point or column numbers; add a header row above it "
        "if it is a point, or replace it with column names"
    )


def _is_float_repr(cell: str) -> bool:
    text = cell.replace(",", ".")
    return is_number(cell) and repr(float(text)) == text


def _count_digits(cell: str) -> int:
    return len(re.sub(r"e.*|\D", "", cell).lstrip("0"))
