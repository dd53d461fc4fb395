"""The Rademacher simulation at one input dimension: confidence intervals, and search checks."""

import math
from collections.abc import Sequence

import numpy as np

from logbarron.core.types import Array
from logbarron.jobs.files import Check, JobFiles
from logbarron.jobs.seeds import derive_rng, derive_seed
from logbarron.jobs.tables import Row, write_table
from logbarron.rademacher.complexity import rademacher_complexity
from logbarron.rademacher.process import select_best_frequency
from logbarron.rademacher.search import rademacher_supremum

EFFORT_FACTORS = (1 / 256, 1 / 64, 1 / 16, 1 / 4, 1, 4)  # times the job's `effort`
EFFORT_DRAWS = 4
MIN_CONVERGED_FRACTION = 0.95
STANDARD_ERRORS = 5

PLANTED_POINT_COUNT = 1024
PLANTED_RADIUS = 1.5
MIN_PLANTED_FRACTION = 0.999
MAX_PLANTED_DISTANCE = 0.2


def run_job(
    files: JobFiles,
    *,
    dimension: int,
    count: int,
    draws: int,
    effort: float,
    seed: int,
    counts: Sequence[int] = (),
) -> list[Check]:
    """Write the rademacher and effort tables for one dimension.

    `count` is the number of points in the sweep over dimensions, which also gets the B¹ ball and
    the effort curve. `counts` is the sweep over the number of points.
    """
    rows = []
    for point_count in sorted({count, *counts}):
        points = _draw_points(seed, dimension, point_count)
        signs_seed = derive_seed(seed, "signs", dimension, point_count)  # shared by both balls
        complexity = rademacher_complexity(points, draws, signs_seed, effort=effort)
        row = {
            "dimension": dimension,
            "count": point_count,
            "draws": draws,
            "in_dimension_sweep": point_count == count,
            "in_count_sweep": point_count in counts,
            **complexity._asdict(),
            "barron": np.nan,
            "barron_stderr": np.nan,
        }
        if point_count == count:
            barron = rademacher_complexity(points, draws, signs_seed, effort=effort, ball="barron")
            row |= {"barron": barron.search_mean, "barron_stderr": barron.stderr}
        rows.append(row)
    effort_rows = _measure_effort_curve(_draw_points(seed, dimension, count), effort, seed)
    write_table(files, "rademacher", rows)
    write_table(files, "effort", effort_rows)
    return [
        _check_planted_frequency(dimension, seed),
        _check_convergence(dimension, effort_rows),
        _check_explicit_bound(dimension, rows),
    ]


def _draw_points(seed: int, dimension: int, point_count: int) -> Array:
    rng = derive_rng(seed, "points", dimension, point_count)
    return rng.uniform(-1, 1, (point_count, dimension))


def _measure_effort_curve(points: Array, effort: float, seed: int) -> list[Row]:
    """For each effort factor, return the mean supremum as a fraction of the best of all factors."""
    point_count, dimension = points.shape
    values = np.empty((EFFORT_DRAWS, len(EFFORT_FACTORS)))
    for draw in range(EFFORT_DRAWS):
        rng = derive_rng(seed, "effort", dimension, draw)
        signs = rng.choice([-1.0, 1.0], point_count)
        values[draw] = [
            rademacher_supremum(points, signs, rng, effort=effort * factor).value
            for factor in EFFORT_FACTORS
        ]
    fractions = values.mean(axis=0) / max(values.max(axis=1).mean(), 1e-300)
    return [
        {"dimension": dimension, "count": point_count, "effort": factor, "share": fraction}
        for factor, fraction in zip(EFFORT_FACTORS, fractions, strict=True)
    ]


def _check_planted_frequency(dimension: int, seed: int) -> Check:
    """Signs that follow one sine wave put the supremum at that wave's frequency."""
    points = _draw_points(seed, dimension, PLANTED_POINT_COUNT)
    rng = derive_rng(seed, "planted", dimension)
    direction = rng.laplace(size=dimension)
    planted = PLANTED_RADIUS * direction / np.abs(direction).sum()
    signs = np.where(np.sin(math.tau * points @ planted) >= 0, 1.0, -1.0)
    found = rademacher_supremum(points, signs, rng)
    fraction = found.value / select_best_frequency(points, signs, planted[None]).value
    distance = min(float(np.linalg.norm(found.frequency - sign * planted)) for sign in (1, -1))
    return Check(
        f"planted.d{dimension}",
        "rademacher",
        fraction >= MIN_PLANTED_FRACTION and distance <= MAX_PLANTED_DISTANCE,
        f"the search finds {fraction:.1%} of the planted value, at a distance of {distance:.2f}",
        f"at least {MIN_PLANTED_FRACTION:.1%}, within {MAX_PLANTED_DISTANCE}",
    )


def _check_convergence(dimension: int, effort_rows: list[Row]) -> Check:
    fraction = effort_rows[EFFORT_FACTORS.index(1)]["share"]
    return Check(
        f"convergence.d{dimension}",
        "rademacher",
        fraction >= MIN_CONVERGED_FRACTION,
        f"the search reaches {fraction:.1%} of the best value with up to four times the effort",
        f"at least {MIN_CONVERGED_FRACTION:.0%}",
    )


def _check_explicit_bound(dimension: int, rows: list[Row]) -> Check:
    """The explicit bound is on an expectation, which a sample mean can exceed only by chance."""
    ratio = max(
        (row["search_mean"] - STANDARD_ERRORS * row["stderr"]) / row["explicit"] for row in rows
    )
    return Check(
        f"bracket.d{dimension}",
        "rademacher",
        ratio <= 1,
        f"the search's mean, less {STANDARD_ERRORS} standard errors, is at most {ratio:.2f} of the "
        "explicit bound",
        "at most 1",
    )
