"""Splitting a text file or a workbook into rows of cells."""

import bz2
import csv
import gzip
import lzma
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, TextIO

SEPARATOR = "\x1f"  # ASCII unit separator, which replaces the file's own delimiter in `Row.text`
DELIMITERS = "\t;|, "  # in order of precedence
DELIMITER_LINE_COUNT = 100
DELIMITER_LINE_LENGTH = 2000
OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}

NUMBER = re.compile(r"[-+−]?((\d+[.,]?\d*|[.,]\d+)(e[-+−]?\d+)?|nan|inf(inity)?)", re.I | re.ASCII)
COMMA_NUMBER = re.compile(r"[-−]?\d+(,\d+)?([eE][-+]?\d+)?")
# A space must follow the "#", because spreadsheets write errors as #N/A or #DIV/0!.
COMMENT_PREFIX = re.compile(r"\s*#+(\s+|$)")


class Row(NamedTuple):
    """A row that is not blank, without its trailing empty cells."""

    number: int  # 1-based, as an editor or a spreadsheet shows it
    text: str  # the unquoted cells, joined by SEPARATOR
    is_comment: bool = False
    starts_with_quote: bool = False

    @property
    def cells(self) -> list[str]:
        return list(map(str.strip, self.text.split(SEPARATOR)))


def is_number(cell: str) -> bool:
    return NUMBER.fullmatch(cell.strip()) is not None


def open_text(path: Path) -> TextIO:
    opener = OPENERS.get(path.suffix.lower(), open)
    return opener(path, "rt", encoding="utf-8-sig", errors="replace")


def read_text_rows(file: TextIO) -> tuple[str, Iterator[Row]]:
    """Return the delimiter of `file` and an iterator over its rows."""
    first_lines: list[str] = []
    content_line_count = 0
    for line in file:
        first_lines.append(line)
        if line.strip() and not COMMENT_PREFIX.match(line):
            content_line_count += 1
        if content_line_count == DELIMITER_LINE_COUNT:
            break
    delimiter = _detect_delimiter(first_lines)
    return delimiter, _iter_rows(chain(first_lines, file), delimiter)


def read_workbook_rows(path: Path) -> Iterator[Row]:
    """Yield the rows of the only worksheet that has content."""
    import openpyxl  # only workbooks pay for this import

    try:
        workbook = openpyxl.load_workbook(path, data_only=True)
    except KeyError:
        raise ValueError("the file is a zip archive, but not an .xlsx workbook") from None
    sheets = [
        sheet
        for sheet in workbook.worksheets
        if any(value is not None for values in sheet.values for value in values)
    ]
    if len(sheets) > 1:
        titles = ", ".join(repr(sheet.title) for sheet in sheets)
        raise ValueError(f"the workbook has the sheets {titles}; save the table's sheet alone")
    for sheet in sheets:
        for number, values in enumerate(sheet.values, start=1):
            text = _join_cells("" if value is None else str(value) for value in values)
            if text := _normalize_text(text):
                yield Row(number, text)


def _detect_delimiter(first_lines: list[str]) -> str:
    """Return the delimiter that yields the most numbers; a space stands for any whitespace."""
    if any("\0" in line for line in first_lines):
        raise ValueError("the file is not CSV text in UTF-8, nor named .npy, .xlsx or .gz")
    lines = [line[:DELIMITER_LINE_LENGTH].rstrip() for line in first_lines]
    lines = [line for line in lines if line and not COMMENT_PREFIX.match(line)]
    if _is_decimal_comma_column(first_lines):
        return ";"

    def score_delimiter(delimiter: str) -> tuple[int, int]:
        rows = csv.reader(lines[-10:], delimiter=delimiter, skipinitialspace=True)
        flags = [is_number(cell) for cells in rows for cell in cells if cell.strip()]
        return flags.count(True), -flags.count(False)

    # In a tab-separated file, a space inside a cell may be a thousands separator.
    has_tabs = any("\t" in line.strip() for line in lines[-10:])
    return max(DELIMITERS.replace(" ", "") if has_tabs else DELIMITERS, key=score_delimiter)


def _is_decimal_comma_column(first_lines: list[str]) -> bool:
    """Decide whether lines such as `0,5` hold one number or two, from the header above them."""
    lines = [line.strip() for line in first_lines]
    start = next((index for index, line in enumerate(lines) if COMMA_NUMBER.fullmatch(line)), None)
    if start is None:
        return False
    data_lines = [line for line in lines[start:] if line and not COMMENT_PREFIX.match(line)]
    example = next((line for line in data_lines if "," in line), None)
    if example is None or not all(map(COMMA_NUMBER.fullmatch, data_lines)):
        return False
    preamble = [line for line in lines[:start] if line]
    if preamble and "," in preamble[-1]:
        return False
    if start > 0 and lines[start - 1] and not COMMENT_PREFIX.match(lines[start - 1]):
        return True
    raise ValueError(
        f"{example!r} could be one number with a decimal comma or two whole numbers; "
        "add a header row that names the columns, such as x or x1,x2"
    )


def _iter_rows(lines: Iterator[str], delimiter: str) -> Iterator[Row]:
    next_number = 1
    for line in lines:
        number = next_number
        next_number += 1
        if "#" in line and (comment_prefix := COMMENT_PREFIX.match(line)):
            # numpy.savetxt writes its header as given, whatever the delimiter of the data.
            comment = line[comment_prefix.end() :].strip()
            header_delimiter = next((mark for mark in DELIMITERS[:-1] if mark in comment), None)
            yield Row(number, _join_cells(comment.split(header_delimiter)), is_comment=True)
            continue
        if '"' in line:
            cells, line_count = _split_quoted_row(line, lines, delimiter, number)
            next_number += line_count - 1
            text = _join_cells(cells)
        elif delimiter == " ":
            text = SEPARATOR.join(line.split())
        else:
            text = line.replace(delimiter, SEPARATOR)
        text = _normalize_text(text)
        # pandas writes a missing value in a one-column table as "", which is not a blank row.
        if text or line.strip() == '""':
            yield Row(number, text, starts_with_quote=line[0] == '"')


def _split_quoted_row(
    line: str, following_lines: Iterator[str], delimiter: str, number: int
) -> tuple[list[str], int]:
    """Return the cells of the row that starts at `line`, and the number of lines that it spans."""
    first_line = line.lstrip(" ") if delimiter == " " else line
    # The csv module accepts no padding between a closing quote and the delimiter.
    first_line = re.sub(rf'" +(?={re.escape(delimiter)}|$)', '"', first_line)
    reader = csv.reader(
        chain([first_line], following_lines),
        delimiter=delimiter,
        skipinitialspace=True,
        strict=True,
    )
    message = f"row {number} opens a quotation mark that is not closed at the end of its cell"
    try:
        cells = next(reader)
    except csv.Error:
        raise ValueError(message) from None
    if reader.line_num > 1:
        # Two stray quotation marks would otherwise turn the rows between them into one cell.
        for continuation in chain.from_iterable(cell.split("\n")[1:] for cell in cells):
            if delimiter in continuation and any(map(is_number, continuation.split(delimiter))):
                raise ValueError(message)
    return cells, reader.line_num


def _join_cells(cells: Iterable[str]) -> str:
    return SEPARATOR.join(cells).replace("\n", " ").replace("\r", " ")


def _normalize_text(text: str) -> str:
    # Python counts SEPARATOR as whitespace, so rstrip also removes the trailing empty cells.
    return text.rstrip().replace("−", "-").replace("\xa0", " ")
