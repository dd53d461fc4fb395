"""A user's modes file or samples file, as a target with training data and test data."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from logbarron.core.box import Box, resolve_domain
from logbarron.core.types import Array
from logbarron.fitting.fit import fit_cosine_sum
from logbarron.fitting.holdout import extend_domain, split_rows
from logbarron.io.user_files import read_modes, read_samples
from logbarron.targets.cosine_sum import CosineSum

Bound = list[float] | float | None
TRAINING_POINT_COUNT = 65536
TEST_POINT_COUNT = 8192
HELD_OUT_FRACTION = 0.2


@dataclass(frozen=True)
class Problem:
    """`target` is the sum of `spectral_part` and, for a fitted target, an affine function."""

    target: CosineSum
    spectral_part: CosineSum
    domain: Box
    training_points: Array
    training_values: Array
    test_points: Array
    test_values: Array


def load_modes_problem(path: Path, lower: Bound, upper: Bound, rng: np.random.Generator) -> Problem:
    target = read_modes(path)
    domain = resolve_domain(_create_box(lower, upper, target.dimension), target.dimension)
    training_points = domain.sample_points(TRAINING_POINT_COUNT, rng)
    test_points = domain.sample_points(TEST_POINT_COUNT, rng)
    return Problem(
        target=target,
        spectral_part=target,
        domain=domain,
        training_points=training_points,
        training_values=target(training_points),
        test_points=test_points,
        test_values=target(test_points),
    )


def load_samples_problem(
    path: Path,
    lower: Bound,
    upper: Bound,
    rng: np.random.Generator,
    *,
    value_column: str | int | None,
    columns: list[str | int] | None,
) -> Problem:
    points, values, *_ = read_samples(path, value_column, columns)
    domain = _create_box(lower, upper, points.shape[1])
    if domain is not None:
        try:
            domain.validate_points(points)
        except ValueError as error:
            raise ValueError(f"{path} has a row outside `lower` and `upper`: {error}") from None

    training_rows, test_rows = split_rows(np.column_stack([points, values]), HELD_OUT_FRACTION, rng)
    fit = fit_cosine_sum(training_rows[:, :-1], training_rows[:, -1], rng, progress=False)
    target = fit.target
    return Problem(
        target=target,
        # The last two modes of a fit represent its affine part.
        spectral_part=CosineSum(
            target.frequencies[:-2], target.amplitudes[:-2], target.phases[:-2]
        ),
        domain=domain or extend_domain(fit.domain, points),
        training_points=training_rows[:, :-1],
        training_values=training_rows[:, -1],
        test_points=test_rows[:, :-1],
        test_values=test_rows[:, -1],
    )


def _create_box(lower: Bound, upper: Bound, dimension: int) -> Box | None:
    if lower is None or upper is None:
        return None
    for name, bound in {"lower": lower, "upper": upper}.items():
        if isinstance(bound, list) and len(bound) != dimension:
            raise ValueError(f"`{name}` must have {dimension} value(s), not {len(bound)}")
    return Box(np.broadcast_to(lower, dimension), np.broadcast_to(upper, dimension))
