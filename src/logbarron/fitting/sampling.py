"""`fit_function`: sampling a callable until its fit meets an error."""

import math
import warnings
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from logbarron.core.box import Box
from logbarron.core.types import Array, Seed
from logbarron.core.validation import (
    create_rng,
    validate_array,
    validate_integer,
    validate_positive,
    validate_size,
)
from logbarron.fitting.conversion import compute_log_barron_norm
from logbarron.fitting.fit import MAX_INPUTS, FitResult, fit_cosine_sum

MIN_EVALUATIONS = 32
MIN_FIRST_POINTS, MIN_FIRST_POINTS_PER_INPUT = 96, 24
MAX_LAST_TEST_POINTS = 1024
STANDARD_ERRORS = 3  # the margin by which the mean square error must be met


def fit_function(
    function: Callable[[Array], ArrayLike],
    domain: Box,
    *,
    error: float,
    max_evaluations: int = 16384,
    seed: Seed = 0,
    effort: float = 1.0,
    progress: bool | None = None,
) -> FitResult:
    """Sample a function and fit a cosine sum to it, until the fit meets `error` on fresh points.

    The points are uniform in `domain`. Each fit is tested on new points, which then join the
    samples of the next fit, so the number of samples doubles each time.

    Args:
        function: Maps an array of points, shape (n, d), to their values, shape (n,).
        domain: The box on which to fit.
        error: The root mean square error to reach, in the units of the values. The test must meet
            it with three standard errors to spare.
        max_evaluations: A limit on the number of points at which `function` is evaluated.
        seed: An integer or a NumPy generator.
        effort: A factor on the limit of work of each fit.
        progress: Whether to show a progress bar on stderr. None shows one on a terminal.

    Returns:
        The fit on `domain`. Its `validation_rmse` is its error on the fresh points.

    Raises:
        ValueError: If an argument is invalid, or `function` returns values that have the wrong
            shape or are not finite.

    Warns:
        UserWarning: If `max_evaluations` is reached first. The warning gives the error reached,
            and the best fit is returned, so that no evaluation is lost.

    Example:
        >>> result = fit_function(lambda x: np.exp(x[:, 0]), Box([0], [2]), error=1e-3)
        >>> result.validation_rmse < 1e-3, result.domain
        (True, Box([0.0], [2.0]))
    """
    if not callable(function):
        raise ValueError(f"function must be callable, not a {type(function).__name__}")
    if not isinstance(domain, Box):
        raise ValueError(f"domain must be a Box, not a {type(domain).__name__}")
    error, effort = validate_positive("error", error), validate_positive("effort", effort)
    max_evaluations = validate_integer("max_evaluations", max_evaluations, low=MIN_EVALUATIONS)
    validate_integer("the dimension of domain", domain.dimension, high=MAX_INPUTS)
    validate_size("max_evaluations", max_evaluations, domain.dimension)
    rng = create_rng(seed)

    def sample_function(count: int) -> tuple[Array, Array]:
        points = domain.sample_points(count, rng)
        # The copies keep the samples intact if `function` modifies or reuses an array.
        values = validate_array("the result of function", function(points.copy()), (count,))
        return points, values.copy()

    first_count, *later_counts = _plan_sample_counts(domain.dimension, max_evaluations)
    points, values = sample_function(first_count)
    results = []
    for next_count in later_counts:
        fit = fit_cosine_sum(points, values, rng, effort=effort, error=error / 4, progress=progress)
        test_points, test_values = sample_function(next_count - len(points))
        squares = (fit.target(test_points) - test_values) ** 2
        result = replace(
            fit,
            domain=domain,
            validation_rmse=math.sqrt(squares.mean()),
            log_barron_norm=compute_log_barron_norm(fit.target, domain),
        )
        relative_std = np.std(squares / (squares.mean() or 1.0))
        margin = 1 + STANDARD_ERRORS * relative_std / math.sqrt(len(squares))
        if result.validation_rmse * math.sqrt(margin) <= error:
            return result
        results.append(result)
        points, values = np.vstack([points, test_points]), np.concatenate([values, test_values])

    best = min(results, key=lambda result: result.validation_rmse)
    warnings.warn(
        f"error={error:g} was not confirmed within max_evaluations={max_evaluations:,}; "
        f"the error reached is {best.validation_rmse:.3g}",
        stacklevel=2,
    )
    return best


def _plan_sample_counts(dimension: int, max_evaluations: int) -> list[int]:
    """Return cumulative numbers of samples that double, and then leave a last set for testing."""
    counts = [max_evaluations - min(max_evaluations // 4, MAX_LAST_TEST_POINTS), max_evaluations]
    while counts[0] // 2 >= MIN_FIRST_POINTS + MIN_FIRST_POINTS_PER_INPUT * dimension:
        counts.insert(0, counts[0] // 2)
    return counts
