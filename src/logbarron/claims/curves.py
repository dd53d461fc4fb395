"""Summarises the training table as curves of test error against depth."""

import math

import pandas as pd

from logbarron.jobs.tables import Row
from logbarron.metrics.slopes import fit_log_slope

MIN_DEPTH_COUNT = 3
MIN_ERROR_RATIO = 1.1  # of two errors, for a decrease that is well above the test set's noise
VARIANT_COLUMNS = ["long", "lowest", "replicate"]
LABEL_COLUMNS = [*VARIANT_COLUMNS, "model", "dimension"]
SUMMARY_TYPES = {
    "first_depth": int,
    "last_depth": int,
    "orders": float,
    "slope": float,
    "decreases": bool,
    "decreases_at_end": bool,
    "rises_again": bool,
}


def summarise_curves(runs: pd.DataFrame, model_prefix: str) -> pd.DataFrame:
    """Return one row for each curve of the models whose names start with `model_prefix`.

    `orders` and `slope` are NaN for a curve with a diverged run or too few depths.
    """
    selected_runs = runs[runs.model.str.startswith(model_prefix)].sort_values("depth")
    rows = [
        dict(zip(LABEL_COLUMNS, labels, strict=True)) | _summarise_curve(curve)
        for labels, curve in selected_runs.groupby(LABEL_COLUMNS)
    ]
    return pd.DataFrame(rows, columns=[*LABEL_COLUMNS, *SUMMARY_TYPES]).astype(SUMMARY_TYPES)


def _summarise_curve(curve: pd.DataFrame) -> Row:
    depths, errors = curve.depth.to_numpy(), curve.relative_rmse.to_numpy()
    depth_range = {"first_depth": depths[0], "last_depth": depths[-1]}
    if len(curve) < MIN_DEPTH_COUNT or curve.diverged.any():
        return depth_range | {
            "orders": math.nan,
            "slope": math.nan,
            "decreases": False,
            "decreases_at_end": False,
            "rises_again": False,
        }
    slope = fit_log_slope(depths, errors)
    rises_again = errors[-1] / errors.min() > MIN_ERROR_RATIO
    return depth_range | {
        "orders": math.log10(errors[0] / errors[-1]),
        "slope": slope,
        "decreases": slope < 0 and errors[0] / errors[-1] > MIN_ERROR_RATIO and not rises_again,
        "rises_again": rises_again,
        "decreases_at_end": errors[-2] / errors[-1] > MIN_ERROR_RATIO,
    }


def select_curve_ends(table: pd.DataFrame, column: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the rows with the least and the greatest `column`, each indexed by dimension."""
    curves = table.sort_values(column).groupby("dimension")
    return curves.first(), curves.last()
