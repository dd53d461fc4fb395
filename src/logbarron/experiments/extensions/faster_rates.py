"""The slope of the L² error of `approximate` in depth, against the regularity s of the target."""

import math
from collections.abc import Sequence
from itertools import product

import numpy as np

from logbarron.constructions.tuned.search import approximate
from logbarron.core.box import resolve_domain
from logbarron.core.statistics import estimate_root_mean
from logbarron.jobs.files import JobFiles
from logbarron.jobs.seeds import derive_rng
from logbarron.jobs.tables import write_table
from logbarron.metrics.measured import ErrorEstimator
from logbarron.metrics.slopes import fit_slope
from logbarron.targets.cosine_sum import CosineSum
from logbarron.targets.families import draw_directions

TEST_POINTS = 1024
STEEPEST_SLOPE = -2.0  # of a piecewise-linear approximation to one cosine


def run_job(
    files: JobFiles,
    *,
    dimensions: Sequence[int],
    regularities: Sequence[float],
    modes: int,
    depths: Sequence[int],
    draws: int,
    seed: int,
) -> None:
    rows = []
    for dimension, regularity in product(dimensions, regularities):
        squared_errors = np.empty((draws, len(depths)))
        for draw in range(draws):
            rng = derive_rng(seed, "faster-rates", dimension, regularity, draw)
            target = create_regular_target(dimension, regularity, modes, rng)
            squared_errors[draw] = np.square(_measure_relative_errors(target, depths, rng))
        slope = fit_slope(np.tile(depths, (draws, 1)), squared_errors, power=0.5)
        last_error = estimate_root_mean(squared_errors[:, -1])
        rows.append(
            {
                "dimension": dimension,
                "regularity": regularity,
                "draws": draws,
                "slope": slope.slope,
                "slope_stderr": slope.slope_stderr,
                "predicted_slope": max(-0.5 - regularity / dimension, STEEPEST_SLOPE),
                "depth": depths[-1],
                "relative_rmse": last_error.value,
                "relative_stderr": last_error.stderr,
            }
        )
    write_table(files, "faster_rates", rows)


def create_regular_target(
    dimension: int, regularity: float, mode_count: int, rng: np.random.Generator
) -> CosineSum:
    """Return a sum whose B^t norm stays bounded as modes are added exactly if t < `regularity`.

    Mode j lies on the ℓ¹ ball of volume 2j, so the modes are as dense as the integer frequencies
    up to sign. Its amplitude is j^(−1 − s/d), for s = `regularity`.
    """
    ranks = np.arange(1.0, mode_count + 1)
    radii = (2 * ranks * float(math.factorial(dimension))) ** (1 / dimension) / 2
    frequencies = radii[:, None] * draw_directions(mode_count, dimension, rng)
    return CosineSum(frequencies, ranks ** (-1 - regularity / dimension), rng.random(mode_count))


def _measure_relative_errors(
    target: CosineSum, depths: Sequence[int], rng: np.random.Generator
) -> list[float]:
    domain = resolve_domain(None, target.dimension)
    estimator = ErrorEstimator(target, domain, "L2", TEST_POINTS, rng)
    networks = [approximate(target, depth, seed=rng) for depth in depths]
    return [estimator.estimate_error(network).value / estimator.target_std for network in networks]
