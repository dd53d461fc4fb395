"""Holding out test rows of a table, and a domain that covers them too."""

import numpy as np
import pandas as pd

from logbarron.core.box import Box
from logbarron.core.types import Array
from logbarron.fitting.fit import MIN_POINTS
from logbarron.fitting.scaling import DOMAIN_MARGIN

MIN_TEST_POINTS = 2
MAX_TEST_POINTS = 20_000


def split_rows(rows: Array, test_fraction: float, rng: np.random.Generator) -> tuple[Array, Array]:
    """Reorder `rows` in place, and return views of the training rows and of the test rows.

    Rows with equal inputs stay on one side, so that no test point has been seen in training.
    """
    frame = pd.DataFrame(rows[:, :-1], copy=False)
    hashes = pd.util.hash_pandas_object(frame, index=False).to_numpy()
    distinct_hashes, groups = np.unique(hashes, return_inverse=True)
    point_count = len(distinct_hashes)
    test_point_count = 0
    if test_fraction > 0:
        test_point_count = round(test_fraction * point_count)
        test_point_count = min(max(test_point_count, MIN_TEST_POINTS), MAX_TEST_POINTS)
    if point_count - test_point_count < MIN_POINTS:
        raise ValueError(
            f"the table must have at least {MIN_POINTS + test_point_count} rows with distinct "
            f"inputs, not {point_count}"
        )
    is_test = (rng.permutation(point_count) < test_point_count)[groups]

    # Swapping only the misplaced rows avoids a copy of the table.
    training_count = len(rows) - int(is_test.sum())
    early_indices = np.flatnonzero(is_test[:training_count])
    late_indices = training_count + np.flatnonzero(~is_test[training_count:])
    rows[early_indices], rows[late_indices] = rows[late_indices], rows[early_indices]
    return rows[:training_count], rows[training_count:]


def extend_domain(domain: Box, points: Array) -> Box:
    """Return a box that contains `domain`, and also `points` with the margin of a fit."""
    lower, upper = points.min(axis=0), points.max(axis=0)
    margins = DOMAIN_MARGIN * (upper - lower)
    return Box(np.minimum(domain.lower, lower - margins), np.maximum(domain.upper, upper + margins))
