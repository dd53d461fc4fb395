"""Power laws fitted by least squares on logarithmic axes."""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from logbarron.core.statistics import Estimate
from logbarron.core.types import Array


class Slope(NamedTuple):
    """A fitted exponent, its standard error and its 95% interval. NaN marks too little data."""

    slope: float
    slope_stderr: float
    slope_low: float
    slope_high: float


def estimate_log_slope(sizes: Array, values: Array) -> Estimate:
    """Return the slope of log(values) against log(sizes), with its regression standard error.

    The slope is NaN with fewer than two distinct sizes, and the standard error is NaN with fewer
    than three points. The standard error assumes independent residuals.
    """
    if len(set(sizes)) < 2:
        return Estimate(np.nan, np.nan)
    log_sizes, log_values = np.log(sizes) - np.log(sizes).mean(), np.log(values)
    slope = float(log_sizes @ log_values / (log_sizes @ log_sizes))
    if len(sizes) < 3:
        return Estimate(slope, np.nan)
    residuals = log_values - log_values.mean() - slope * log_sizes
    residual_variance = residuals @ residuals / (len(sizes) - 2)
    return Estimate(slope, float(np.sqrt(residual_variance / (log_sizes @ log_sizes))))


def fit_log_slope(sizes: Array, values: Array) -> float:
    """Return the slope of `estimate_log_slope` without its standard error."""
    return estimate_log_slope(sizes, values).value


def fit_slope(sizes: Array, values: Array, power: float = 1) -> Slope:
    """Fit the exponent of (mean value)^power against mean size, from arrays (draws, sizes).

    The interval is a jackknife over draws, so the values within one draw need not be independent.
    """

    def fit_selected_draws(rows: np.ndarray | slice) -> float:
        return power * fit_log_slope(sizes[rows].mean(axis=0), values[rows].mean(axis=0))

    draw_count = len(values)
    slope = fit_selected_draws(slice(None))
    if draw_count < 2:
        return Slope(slope, np.nan, np.nan, np.nan)
    draws = np.arange(draw_count)
    jackknife_slopes = [fit_selected_draws(draws != omitted) for omitted in draws]
    stderr = float(np.std(jackknife_slopes) * np.sqrt(draw_count - 1))
    margin = float(stdtrit(draw_count - 1, 0.975)) * stderr
    return Slope(slope, stderr, slope - margin, slope + margin)
