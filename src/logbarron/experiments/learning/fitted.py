"""Figure 1 without gradient training: fit a cosine sum to samples, and compile it."""

from collections.abc import Sequence
from typing import Any

from logbarron.constructions.tuned.search import approximate
from logbarron.experiments.checks import check_layer_consistency
from logbarron.experiments.training import Dataset
from logbarron.fitting.fit import fit_cosine_sum
from logbarron.jobs.files import Check, JobFiles
from logbarron.jobs.seeds import derive_rng
from logbarron.jobs.tables import write_table


def run_job(
    files: JobFiles,
    *,
    dimension: int,
    shape: dict[str, Any],
    depths: Sequence[int],
    points: int,
    effort: float,
    seed: int,
) -> list[Check]:
    """Write one row for each depth, with the target and test points of the first trained seed."""
    dataset = Dataset(dimension, shape, replicate=0, point_count=points, seed=seed)
    rng = derive_rng(seed, "fitted", dimension)
    fitted = fit_cosine_sum(dataset.points, dataset.values, rng, effort=effort, progress=False)
    fit_error = dataset.measure_test_error(fitted.target)["relative_rmse"]

    rows = []
    for depth in depths:
        network = approximate(
            fitted.target, depth, seed=derive_rng(seed, "fitted", dimension, depth)
        )
        rows.append(
            {
                "dimension": dimension,
                "depth": depth,
                "width": network.width,
                "points": points,
                **dataset.measure_test_error(network),
                "fit_relative_rmse": fit_error,
            }
        )
    write_table(files, "fitted", rows)
    return [check_layer_consistency(f"fitted.d{dimension}", "fitted", network, rng)]
