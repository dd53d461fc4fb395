"""The comparison of two versions of a result table, which `verify` and `compare` share."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from logbarron.pipeline.tolerances import (
    DETERMINISTIC,
    STDERR_COLUMNS,
    TABLE_SCHEMAS,
    TableSchema,
    Tolerance,
)

OCCURRENCE_COLUMN = "_occurrence"
LINE_COLUMN = "_line"


class ColumnDifference(NamedTuple):
    """The largest difference in a column that is outside its tolerance."""

    column: str
    row_count: int  # of the rows outside the tolerance
    line: int  # in the file of `actual`
    row_label: str
    actual: Any
    expected: Any
    size: float  # infinite where only equal values agree
    unit: str  # "standard errors" or "tolerances"


class TableComparison(NamedTuple):
    matched_row_count: int
    actual_only_row_count: int
    expected_only_row_count: int
    unmatched_columns: list[str]
    differences: list[ColumnDifference]

    def describe_mismatch(self) -> list[str]:
        """Return a phrase for the unmatched rows, and one for the unmatched columns."""
        phrases = []
        if self.actual_only_row_count or self.expected_only_row_count:
            phrases.append(
                f"{self.actual_only_row_count} row(s) are only in the first table, and "
                f"{self.expected_only_row_count} only in the second"
            )
        if self.unmatched_columns:
            phrases.append(f"only one table has the column(s) {', '.join(self.unmatched_columns)}")
        return phrases


def read_result_table(path: Path) -> pd.DataFrame:
    try:
        return pd.read_csv(path)
    except (OSError, ValueError):
        raise ValueError(f"{path} is missing, or is not a table") from None


def compare_tables(name: str, actual: pd.DataFrame, expected: pd.DataFrame) -> TableComparison:
    """Match the rows of two versions of results/NAME.csv, and compare every shared column."""
    schema = TABLE_SCHEMAS.get(name, TableSchema())
    shared_columns = [column for column in expected if column in actual]
    keys = [key for key in schema.keys if key in shared_columns]
    indexed_actual, indexed_expected = _index_rows(actual, keys), _index_rows(expected, keys)
    matched_actual, matched_expected = indexed_actual.align(indexed_expected, "inner", axis=0)

    differences = []
    for column in shared_columns:
        tolerance = schema.tolerances.get(column, DETERMINISTIC)
        if tolerance is not None and column not in keys:
            is_approximate = column in schema.tolerances
            differences += _compare_column(
                column, matched_actual, matched_expected, tolerance, is_approximate
            )
    return TableComparison(
        matched_row_count=len(matched_actual),
        actual_only_row_count=len(actual) - len(matched_actual),
        expected_only_row_count=len(expected) - len(matched_actual),
        unmatched_columns=sorted(set(actual) ^ set(expected)),
        differences=differences,
    )


def _index_rows(table: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """Index each row by a label made of its keys, and by its position among equal labels."""
    labels = pd.Series("", index=table.index)
    for key in keys:
        labels += table[key].map(lambda value, key=key: f"{key}={_format_key(value)} ")
    occurrences = labels.groupby(labels).cumcount()
    numbered = table.assign(**{LINE_COLUMN: table.index + 2})
    return numbered.set_index([labels.rename("_label"), occurrences.rename(OCCURRENCE_COLUMN)])


def _format_key(value: Any) -> str:
    return f"{value:.10g}" if isinstance(value, float) else str(value)


def _compare_column(
    column: str,
    actual_table: pd.DataFrame,
    expected_table: pd.DataFrame,
    tolerance: Tolerance,
    is_approximate: bool,
) -> list[ColumnDifference]:
    actual, expected = actual_table[column].to_numpy(), expected_table[column].to_numpy()
    is_equal = (actual == expected) | (pd.isna(actual) & pd.isna(expected))
    sizes = np.where(is_equal, 0, np.inf)
    kinds = {actual.dtype.kind, expected.dtype.kind}
    is_numeric = kinds <= {"f", "i"} and ("f" in kinds or is_approximate)
    if is_numeric:
        magnitudes = np.minimum(abs(actual), abs(expected))
        allowed_difference = tolerance.absolute + tolerance.relative * magnitudes
        sizes = _scale_differences(actual, expected, allowed_difference, is_equal)
    is_outside = sizes > 1
    if not is_outside.any():
        return []

    unit = "tolerances"
    stderr_column = STDERR_COLUMNS.get(column, f"{column}_stderr")
    if is_numeric and stderr_column in actual_table and stderr_column in expected_table:
        stderrs = np.hypot(actual_table[stderr_column], expected_table[stderr_column]).to_numpy()
        sizes, unit = _scale_differences(actual, expected, stderrs, is_equal), "standard errors"
    index = int(np.argmax(np.where(is_outside, sizes, -1)))
    difference = ColumnDifference(
        column=column,
        row_count=int(is_outside.sum()),
        line=int(actual_table[LINE_COLUMN].iloc[index]),
        row_label=actual_table.index[index][0].strip(),
        actual=actual[index],
        expected=expected[index],
        size=float(sizes[index]),
        unit=unit,
    )
    return [difference]


def _scale_differences(
    actual: np.ndarray, expected: np.ndarray, scales: np.ndarray, is_equal: np.ndarray
) -> np.ndarray:
    with np.errstate(invalid="ignore", divide="ignore"):
        sizes = abs(actual - expected) / scales
    return np.where(is_equal, 0, np.where(np.isnan(sizes), np.inf, sizes))


def describe_difference(difference: ColumnDifference) -> str:
    location = f"line {difference.line}"
    if difference.row_label:
        location += f" ({difference.row_label})"
    values = [
        f"{value:.6g}" if isinstance(value, float) else f"{value!s:.60}"
        for value in (difference.actual, difference.expected)
    ]
    text = (
        f"{difference.column} differs in {difference.row_count} row(s), most on {location}: "
        f"{values[0]} against {values[1]}"
    )
    if np.isfinite(difference.size):
        text += f", which is {difference.size:.3g} {difference.unit}"
    return text
