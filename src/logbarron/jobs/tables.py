"""Result tables: CSV with ten significant digits, and the same bytes on every platform."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from logbarron.jobs.files import JobFiles

Row = dict[str, Any]


def read_table(files: JobFiles, file_key: str) -> pd.DataFrame:
    """Return the concatenated tables of the rule's input named `file_key`."""
    return pd.concat(map(pd.read_csv, files.inputs[file_key]), ignore_index=True)


def write_table(files: JobFiles, file_key: str, rows: Iterable[Row]) -> None:
    """Write `rows` to the rule's output named `file_key`."""
    table = pd.DataFrame(list(rows))
    table.to_csv(files.outputs[file_key], index=False, float_format="%.10g", lineterminator="\n")
