"""Reading a large table that holds only numbers, in one call of pandas' parallel parser."""

import warnings
from csv import QUOTE_NONE
from pathlib import Path

import numpy as np

from logbarron.core.types import Array
from logbarron.io.rows import OPENERS
from logbarron.kernels.threads import get_thread_limit

# A smaller file is read as fast in batches. A larger one is read in batches to bound the memory.
MIN_FILE_BYTES, MAX_FILE_BYTES = 2**18, 2**28


def read_plain_numbers(
    path: Path, *, delimiter: str, decimal_separator: str, first_row: int, column_count: int
) -> Array | None:
    """Return all columns from the 1-based line `first_row`, or None if the file does not qualify.

    Every cell must be a finite number. Comments, quotes, text columns and invalid cells are left to
    the row-by-row reader, which can name their row.
    """
    # On macOS, a second open of /dev/stdin shares the file offset of the first.
    if path.suffix.lower() in OPENERS or path.is_relative_to("/dev"):
        return None
    if not MIN_FILE_BYTES <= path.stat().st_size <= MAX_FILE_BYTES:
        return None
    import pandas as pd  # .npy files and malformed headers do not pay for this import

    # A job is limited to one thread. Otherwise pandas chooses, within the CPU quota.
    max_threads = 1 if get_thread_limit() == 1 else None
    try:
        with pd.option_context("mode.max_threads", max_threads), warnings.catch_warnings():
            warnings.simplefilter("ignore", pd.errors.DtypeWarning)
            # The types are inferred, because with dtype=float pandas reads True as 1.
            frame = pd.read_csv(
                path.absolute(),  # pandas would expand a leading ~
                sep=r"\s+" if delimiter == " " else delimiter,
                decimal=decimal_separator,
                skiprows=first_row - 1,
                header=None,
                quoting=QUOTE_NONE,
                na_filter=False,
                compression=None,
            )
    except ValueError:
        return None
    if frame.shape[1] != column_count or any(dtype.kind not in "if" for dtype in frame.dtypes):
        return None
    numbers = frame.to_numpy(np.float64)
    return numbers if np.isfinite(numbers).all() else None
