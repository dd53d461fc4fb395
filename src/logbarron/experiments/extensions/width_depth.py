"""The L² error of `approximate` over a grid of widths and depths."""

from collections.abc import Sequence
from typing import Any

from logbarron.constructions.tuned.search import approximate
from logbarron.core.box import resolve_domain
from logbarron.experiments.checks import check_layer_consistency
from logbarron.experiments.families import create_family_target
from logbarron.jobs.files import Check, JobFiles
from logbarron.jobs.seeds import derive_rng
from logbarron.jobs.tables import write_table
from logbarron.metrics.measured import ErrorEstimator

TEST_POINTS = 4096


def run_job(
    files: JobFiles,
    *,
    families: dict[str, dict[str, Any]],
    dimension: int,
    extra_widths: Sequence[int],
    depths: Sequence[int],
    max_units: int,
    seed: int,
) -> list[Check]:
    """Write one row for each family, width and depth. The least depth is never omitted."""
    rows, checks = [], []
    domain = resolve_domain(None, dimension)
    for family, shape in families.items():
        target = create_family_target(family, shape, dimension, "L2", seed)
        test_rng = derive_rng(seed, "width-depth", family)
        estimator = ErrorEstimator(target, domain, "L2", TEST_POINTS, test_rng)
        for extra_width in extra_widths:
            width = dimension + extra_width
            max_depth = max(max_units // width, min(depths))
            for depth in [depth for depth in depths if depth <= max_depth]:
                rng = derive_rng(seed, "width-depth", family, width, depth)
                network = approximate(target, depth, seed=rng, width=width)
                error = estimator.estimate_error(network)
                rows.append(
                    {
                        "family": family,
                        "dimension": dimension,
                        "width": width,
                        "depth": depth,
                        "relative_rmse": error.value / estimator.target_std,
                        "relative_stderr": error.stderr / estimator.target_std,
                    }
                )
            name = f"width-depth.{family}-{width}"
            checks.append(check_layer_consistency(name, "width-depth", network, rng))
    write_table(files, "width_depth", rows)
    return checks
