"""Reading users' tables, beside `pandas.read_csv`."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from features import DIMENSION, write_table
from scaling import create_target
from timing import ResultRow, report_overhead, require_equal_results, time_best

import logbarron as lb
from logbarron.io.user_files import write_modes


def iter_rows() -> Iterator[ResultRow]:
    rng = np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as directory:
        modes_path, points_path = Path(directory, "modes.csv"), Path(directory, "points.csv")
        write_modes(modes_path, create_target(5120, 1000, rng))
        write_table(points_path, rng.random((10**6, DIMENSION)))
        require_equal_results(lb.read_points(points_path), pd.read_csv(points_path), 1e-15)
        for task, read_file, path in [
            ("Read 5120 × 1000 modes", lb.read_modes, modes_path),
            (f"Read 10⁶ × {DIMENSION} points", lb.read_points, points_path),
        ]:
            times = time_best(partial(read_file, path)), time_best(partial(pd.read_csv, path))
            yield report_overhead(task, "`pandas.read_csv`", *times, 1.5)
