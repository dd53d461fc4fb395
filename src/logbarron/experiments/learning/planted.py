"""How often the fit finds one planted cosine, against the dimension and the frequency."""

from collections.abc import Sequence

import numpy as np

from logbarron.fitting.fit import fit_cosine_sum
from logbarron.jobs.files import JobFiles
from logbarron.jobs.seeds import derive_rng
from logbarron.jobs.tables import write_table
from logbarron.targets.cosine_sum import CosineSum
from logbarron.targets.families import draw_directions

TEST_POINTS = 1024
MAX_RELATIVE_ERROR = 0.5  # a fit that misses the cosine has a test RMSE of about std(f)


def run_job(
    files: JobFiles,
    *,
    dimensions: Sequence[int],
    radii: Sequence[float],
    count: int,
    draws: int,
    effort: float,
    seed: int,
) -> None:
    rows = []
    for dimension in dimensions:
        for radius in radii:
            rngs = [
                derive_rng(seed, "learning-planted", dimension, radius, i) for i in range(draws)
            ]
            errors = [measure_planted_error(dimension, radius, count, effort, rng) for rng in rngs]
            rows.append(
                {
                    "dimension": dimension,
                    "radius": radius,
                    "count": count,
                    "draws": draws,
                    "found": sum(error <= MAX_RELATIVE_ERROR for error in errors),
                }
            )
    write_table(files, "planted", rows)


def measure_planted_error(
    dimension: int, radius: float, count: int, effort: float, rng: np.random.Generator
) -> float:
    """Return the test RMSE / std(f) of a fit to `count` values of a cosine with |ξ|₁ = `radius`."""
    target = CosineSum(radius * draw_directions(1, dimension, rng), [1.0], rng.random(1))
    points, test_points = rng.random((count, dimension)), rng.random((TEST_POINTS, dimension))
    fitted = fit_cosine_sum(points, target(points), rng, effort=effort, progress=False).target
    test_values = target(test_points)
    return float(np.sqrt(np.square(fitted(test_points) - test_values).mean()) / test_values.std())
