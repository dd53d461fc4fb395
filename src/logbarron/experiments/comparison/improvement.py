"""Our own construction beside the paper's, at equal depth. This is not part of the replication."""

import math
from collections.abc import Sequence
from itertools import product
from typing import Any, get_args

import numpy as np

from logbarron.constructions.paper import construct
from logbarron.constructions.tuned.search import approximate
from logbarron.core.box import resolve_domain
from logbarron.core.statistics import Estimate, estimate_rms
from logbarron.core.types import Norm
from logbarron.experiments.checks import check_layer_consistency
from logbarron.experiments.comparison.refit import evaluate_refitted_network, refit_best_network
from logbarron.experiments.families import create_family_target
from logbarron.jobs.files import Check, JobFiles
from logbarron.jobs.seeds import derive_rng
from logbarron.jobs.tables import Row, write_table
from logbarron.metrics.measured import ErrorEstimator
from logbarron.metrics.slopes import fit_log_slope
from logbarron.targets.protocol import Target
from logbarron.theory.paper_error import estimate_paper_error

POINT_COUNT = 4096
# The time of a refit grows as the cube of the depth.
MAX_REFIT_DEPTH = 4096
REFIT_DRAW_COUNT = 3


def run_job(
    files: JobFiles,
    *,
    families: dict[str, Any],
    dimensions: Sequence[int],
    depths: Sequence[int],
    draws: int,
    seed: int,
) -> list[Check]:
    rows, checks = [], []
    for family, dimension, norm in product(families, dimensions, get_args(Norm)):
        name = f"{family}-{dimension}-{norm}"
        target = create_family_target(family, families[family], dimension, norm, seed)
        cube = resolve_domain(None, dimension)
        point_rng = derive_rng(seed, "beyond", name)
        estimator = ErrorEstimator(target, cube, norm, POINT_COUNT, point_rng)
        curve = []
        for depth in depths:
            rng = derive_rng(seed, "beyond", name, depth)
            network = approximate(target, depth, norm, seed=rng)
            tuned_error = estimator.estimate_error(network)
            paper_error = estimate_paper_error(
                target, estimator, norm=norm, depth=depth, draws=draws, rng=rng
            )
            refit_rng = derive_rng(seed, "refit", name, depth)
            refitted_error = _estimate_refitted_error(target, estimator, norm, depth, refit_rng)
            curve.append(
                {
                    "family": family,
                    "dimension": dimension,
                    "norm": norm,
                    "depth": depth,
                    "paper": paper_error.value,
                    "paper_stderr": paper_error.stderr,
                    "ours": tuned_error.value,
                    "ours_stderr": tuned_error.stderr,
                    "ours_depth": network.depth,
                    "std": estimator.target_std,
                    "gain": paper_error.value / tuned_error.value,
                    "paper_refitted": refitted_error.value,
                    "paper_refitted_stderr": refitted_error.stderr,
                    "gain_refitted": refitted_error.value / tuned_error.value,
                }
            )
            if depth == depths[0]:
                checks.append(
                    check_layer_consistency(f"approximate.{name}", "approximate", network, rng)
                )
        slopes = {
            "paper_slope": _fit_depth_slope(curve, "paper"),
            "ours_slope": _fit_depth_slope(curve, "ours"),
        }
        rows += [row | slopes for row in curve]
    write_table(files, "improvement", rows)
    return checks


def _estimate_refitted_error(
    target: Target, estimator: ErrorEstimator, norm: Norm, depth: int, rng: np.random.Generator
) -> Estimate:
    """Return the error of the best refitted draw, or NaN above `MAX_REFIT_DEPTH`."""
    if depth > MAX_REFIT_DEPTH:
        return Estimate(math.nan, math.nan)
    draws = [construct(target, None, norm, seed=rng, depth=depth) for _ in range(REFIT_DRAW_COUNT)]
    refitted = refit_best_network(draws, target, estimator.order, rng)
    values = evaluate_refitted_network(refitted, estimator.points, estimator.order)
    return estimate_rms(estimator.target_values - values)


def _fit_depth_slope(curve: list[Row], column: str) -> float:
    depths = np.array([row["depth"] for row in curve])
    return fit_log_slope(depths, np.array([row[column] for row in curve]))
