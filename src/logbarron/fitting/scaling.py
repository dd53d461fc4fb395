"""The map between the user's units and the standardised units in which the fit runs."""

import math

import numpy as np

from logbarron.core.box import Box
from logbarron.core.types import Array, Indices

DOMAIN_MARGIN = 0.05  # of each input's range, on both sides
STATISTICS_ROWS = 2**15
FLOAT64_ENTRIES = 2**24  # larger tables are stored in float32
EPSILON = float(np.finfo(np.float64).eps)


class Scaling:
    """Gives each input the variance of the unit interval, and the values a variance of 1.

    Constant inputs, and inputs that are an affine function of one earlier input, are removed.
    """

    def __init__(self, points: Array, values: Array, rng: np.random.Generator) -> None:
        self.dimension = points.shape[1]
        lower, upper = points.min(axis=0), points.max(axis=0)
        magnitudes = np.maximum(np.abs(lower), np.abs(upper))
        ranges = upper - lower
        is_varying = ranges > 16 * EPSILON * magnitudes
        margins = DOMAIN_MARGIN * np.where(is_varying, ranges, np.maximum(magnitudes, 1))
        self.domain = Box(lower - margins, upper + margins)

        # The rows of the extremes make every varying input vary within the subset too.
        extremes = [_find_extreme_rows(column) for column in points.T]
        rows = np.union1d(rng.permutation(len(points))[:STATISTICS_ROWS], extremes)
        varying = np.flatnonzero(is_varying)
        subset = (points[np.ix_(rows, varying)] - lower[varying]) / ranges[varying]
        distinct = _find_distinct_columns(subset, EPSILON * magnitudes[varying] / ranges[varying])
        self.inputs, subset = varying[distinct], subset[:, distinct]
        relative_scales = math.sqrt(12) * subset.std(axis=0)
        self.centres = lower[self.inputs] + subset.mean(axis=0) * ranges[self.inputs]
        self.scales = relative_scales * ranges[self.inputs]

        # On a grid, a frequency above the Nyquist limit has the same samples as one below it.
        level_counts = np.array([len(np.unique(column)) for column in subset.T])
        self.frequency_limits = (level_counts - 1) / 2 * relative_scales

        value_range = float(np.ptp(values))
        self.value_mean = float(values[0] + np.mean(values - values[0]))
        self.value_scale = 0.0
        if value_range > 0:
            self.value_scale = value_range * float(np.std((values - self.value_mean) / value_range))

    def standardise_points(self, points: Array, rows: Indices) -> Array:
        """Return the retained inputs of `points[rows]`, in standardised units."""
        is_large = len(rows) * len(self.inputs) > FLOAT64_ENTRIES
        result = np.empty((len(rows), len(self.inputs)), np.float32 if is_large else np.float64)
        for start in range(0, len(rows), STATISTICS_ROWS):
            block = points[np.ix_(rows[start : start + STATISTICS_ROWS], self.inputs)]
            result[start : start + STATISTICS_ROWS] = (block - self.centres) / self.scales
        return result

    def standardise_values(self, values: Array) -> Array:
        return (values - self.value_mean) / (self.value_scale or 1.0)


def _find_extreme_rows(column: Array) -> tuple[int, int]:
    return int(column.argmin()), int(column.argmax())


def _find_distinct_columns(columns: Array, rounding_errors: Array) -> Indices:
    """Return the indices of the columns that are not an affine function of one earlier column."""
    deviations = columns.std(axis=0)
    standardised = (columns - columns.mean(axis=0)) / deviations
    tolerances = 16 * rounding_errors / deviations + 1e-12
    correlations = standardised.T @ standardised / len(columns)
    is_distinct = np.ones(len(deviations), bool)
    for later, earlier in np.argwhere(np.tril(np.abs(correlations) > 1 - 1e-6, -1)):
        aligned = np.sign(correlations[later, earlier]) * standardised[:, earlier]
        if np.abs(standardised[:, later] - aligned).max() <= tolerances[[later, earlier]].sum():
            is_distinct[later] = False
    return np.flatnonzero(is_distinct)
