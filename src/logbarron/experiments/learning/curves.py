"""Learning curves in one dimension: the test error and the generalisation gap against n."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from logbarron.core.statistics import estimate_mean, estimate_root_mean
from logbarron.core.types import Array
from logbarron.fitting.fit import fit_cosine_sum
from logbarron.jobs.files import JobFiles
from logbarron.jobs.seeds import derive_rng
from logbarron.jobs.tables import Row, write_table
from logbarron.metrics.slopes import fit_slope
from logbarron.targets.cosine_sum import CosineSum
from logbarron.targets.families import lacunary
from logbarron.theory.generalisation import bound_generalisation_gap

POWER = 2.1  # just above 2, where the log-Barron norm of the infinite sum diverges
TEST_POINTS = 8192


class FitMeasurement(NamedTuple):
    """The results of one fit, in units of std(f). The loss is the absolute error."""

    squared_error: float  # against the noiseless target
    gap: float  # the loss on the test samples minus the loss on the training samples
    norm: float  # an upper bound on the log-Barron norm of the fit
    bound: float  # on the gap
    zero_loss: float  # the test loss of the zero function


class NoisyTarget:
    """A lacunary target with standard deviation 1 on the unit cube, and bounded noise."""

    def __init__(self, dimension: int, noise: float, rng: np.random.Generator) -> None:
        unscaled = lacunary(dimension, power=POWER, seed=rng)
        std = unscaled(rng.random((TEST_POINTS, dimension))).std()
        self.target = CosineSum(unscaled.frequencies, unscaled.amplitudes / std, unscaled.phases)
        self.noise_limit = math.sqrt(3) * noise
        self.value_limit = self.target.norm() + self.noise_limit

    def draw_samples(self, count: int, rng: np.random.Generator) -> tuple[Array, Array]:
        points = rng.random((count, self.target.dimension))
        return points, self.target(points) + self.noise_limit * rng.uniform(-1, 1, count)


def run_job(
    files: JobFiles,
    *,
    dimension: int,
    counts: Sequence[int],
    draws: int,
    noise: float,
    effort: float,
    seed: int,
) -> None:
    """Write one row for each n in `counts`. Each of `draws` curves has its own target."""
    measurements = []
    for draw in range(draws):
        problem = NoisyTarget(dimension, noise, derive_rng(seed, "learning", dimension, draw))
        for count in counts:
            rng = derive_rng(seed, "learning", dimension, draw, count)
            measurement = measure_fit(problem, count, effort, rng)
            measurements.append({"draw": draw, "count": count, **measurement._asdict()})
    fits = pd.DataFrame(measurements)

    squared_errors = fits.pivot(index="draw", columns="count", values="squared_error")
    sizes = np.broadcast_to(squared_errors.columns, squared_errors.shape)
    slope = fit_slope(sizes, squared_errors.to_numpy(), power=0.5)
    rows = [
        {"dimension": dimension, "count": count, "draws": draws, "noise": noise}
        | _summarise_fits(group)
        | {"slope": slope.slope, "slope_stderr": slope.slope_stderr}
        for count, group in fits.groupby("count")
    ]
    write_table(files, "learning", rows)


def measure_fit(
    problem: NoisyTarget, count: int, effort: float, rng: np.random.Generator
) -> FitMeasurement:
    """Fit `count` noisy samples, and measure the fit on fresh samples."""
    points, values = problem.draw_samples(count, rng)
    test_points, test_values = problem.draw_samples(TEST_POINTS, rng)
    fitted = fit_cosine_sum(points, values, rng, effort=effort, progress=False).target
    predictions = fitted(test_points)
    norm = fitted.norm(log=True)
    return FitMeasurement(
        squared_error=np.square(predictions - problem.target(test_points)).mean(),
        gap=np.abs(predictions - test_values).mean() - np.abs(fitted(points) - values).mean(),
        norm=norm,
        bound=bound_generalisation_gap(norm, count, fitted.dimension, problem.value_limit),
        zero_loss=np.abs(test_values).mean(),
    )


def _summarise_fits(fits: pd.DataFrame) -> Row:
    error = estimate_root_mean(fits.squared_error.to_numpy())
    gap = estimate_mean(fits.gap.to_numpy())
    return {
        "relative_rmse": error.value,
        "relative_stderr": error.stderr,
        "gap": gap.value,
        "gap_stderr": gap.stderr,
        "norm": fits.norm.median(),
        "bound": fits.bound.median(),
        "exceeded": int((fits.gap > fits.bound).sum()),
        "zero_loss": fits.zero_loss.mean(),
    }
