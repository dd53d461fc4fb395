"""Measures many draws of a construction at several sample counts."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from logbarron.core.box import Box
from logbarron.core.statistics import estimate_mean, estimate_root_mean
from logbarron.core.types import Array, Norm
from logbarron.jobs.tables import Row
from logbarron.metrics.measured import ErrorEstimator
from logbarron.networks.base import ReluNetwork
from logbarron.targets.protocol import Target

CONFIDENCE_STANDARD_ERRORS = 3
TARGET_SCALE_POINT_COUNT = 8192  # for the zero network's error and std(f)


@dataclass(frozen=True)
class Sweep:
    """Measurements of one construction on one target. Arrays have shape (draws, sizes)."""

    sample_counts: Array
    squared_errors: Array
    squared_error_upper_bounds: Array  # upper confidence bounds
    widths: Array
    depths: Array
    zero_error: float
    target_std: float

    def compute_expectation_ratios(self, variance: float) -> Array:
        """Divide each squared error by its expectation, given the variance of one sample."""
        return self.squared_errors * self.sample_counts / variance

    def iter_rows(self, variance: float) -> Iterator[Row]:
        """Yield one table row for each sample count."""
        for column, sample_count in enumerate(self.sample_counts[0]):
            error, stderr = estimate_root_mean(self.squared_errors[:, column])
            yield {
                "samples": int(sample_count),
                "draws": len(self.sample_counts),
                "width": self.widths[:, column].mean(),
                "depth": self.depths[:, column].mean(),
                "error": error,
                "stderr": stderr,
                "expected": np.sqrt(variance / sample_count),
                "zero_error": self.zero_error,
                "std": self.target_std,
            }


def measure_sweep(
    target: Target,
    build_network: Callable[[int, int], ReluNetwork],
    *,
    norm: Norm,
    domain: Box,
    sample_counts: Sequence[int],
    draw_count: int,
    point_count: int,
    rng: np.random.Generator,
) -> Sweep:
    """Measure `build_network(sample_count, draw_index)` for every sample count and draw.

    Each draw is measured on new random points, so that the draws are independent.
    """
    shape = draw_count, len(sample_counts)
    squared_errors, upper_bounds = np.empty(shape), np.empty(shape)
    widths, depths = np.empty(shape), np.empty(shape)
    for draw in range(draw_count):
        estimator = ErrorEstimator(target, domain, norm, point_count, rng)
        for column, sample_count in enumerate(sample_counts):
            network = build_network(sample_count, draw)
            # `compute_squared_errors` rejects a target that vanishes on the domain. Sampling
            # errors scale with the total amplitude instead, so these squares do not underflow.
            residuals = estimator.compute_residuals(network)
            mean, stderr = estimate_mean(np.einsum("ni,ni->n", residuals, residuals))
            squared_errors[draw, column] = mean
            upper_bounds[draw, column] = mean + CONFIDENCE_STANDARD_ERRORS * stderr
            widths[draw, column] = network.width
            depths[draw, column] = network.depth

    estimator = ErrorEstimator(target, domain, norm, TARGET_SCALE_POINT_COUNT, rng)
    return Sweep(
        sample_counts=np.full(shape, sample_counts, dtype=float),
        squared_errors=squared_errors,
        squared_error_upper_bounds=upper_bounds,
        widths=widths,
        depths=depths,
        zero_error=estimator.estimate_error(None).value,
        target_std=estimator.target_std,
    )
