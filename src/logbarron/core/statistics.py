"""Sample means with standard errors."""

import math
from typing import NamedTuple

import numpy as np

from logbarron.core.types import Array


class Estimate(NamedTuple):
    """A Monte Carlo estimate and its standard error."""

    value: float
    stderr: float


def compute_binary_scale(values: Array) -> float:
    """Return a power of two near max |values|, or 1 if all values are zero.

    Division by this scale is exact, and keeps squares from overflowing or underflowing.
    """
    largest = max(values.max(initial=0), -values.min(initial=0))
    return math.ldexp(1.0, math.frexp(largest)[1] - 1) if largest else 1.0


def estimate_mean(samples: Array) -> Estimate:
    """Return the mean and its standard error, which is infinite for a single sample."""
    count, mean = len(samples), float(samples.mean())
    if count < 2:
        return Estimate(mean, math.inf)
    scale = compute_binary_scale(samples)
    deviations = (samples - mean) / scale
    return Estimate(mean, scale * math.sqrt(np.square(deviations).sum() / (count - 1) / count))


def estimate_root_mean(squares: Array) -> Estimate:
    """Return the square root of the mean, with its first-order standard error."""
    mean, stderr = estimate_mean(squares)
    return Estimate(mean**0.5, stderr / (2 * mean**0.5) if mean else 0.0)


def estimate_rms(samples: Array) -> Estimate:
    """Return the root mean square of numbers (n,) or of row lengths (n, k), at any scale."""
    scale = compute_binary_scale(samples)
    rows = samples.reshape(len(samples), -1) / scale
    value, stderr = estimate_root_mean(np.einsum("ni,ni->n", rows, rows))
    return Estimate(scale * value, scale * stderr)
