"""`fit_cosine_sum`: from samples to a cosine sum."""

import math
import sys
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from rich.console import Console
from rich.progress import Progress

from logbarron.core.box import Box
from logbarron.core.types import Array, Seed
from logbarron.core.validation import (
    copy_read_only,
    create_rng,
    validate_array,
    validate_integer,
    validate_positive,
    validate_size,
)
from logbarron.fitting.conversion import (
    compute_log_barron_norm,
    convert_model,
    measure_conversion_error,
)
from logbarron.fitting.cross_validation import MIN_POINTS, fit_with_cross_validation
from logbarron.fitting.model import Samples, create_constant_model
from logbarron.fitting.scaling import Scaling
from logbarron.fitting.work import WorkCounter, call_single_threaded
from logbarron.targets.cosine_sum import CosineSum

MAX_INPUTS = 256
CHECK_ROWS = 512
MIN_MAGNITUDE, MAX_MAGNITUDE = 1e-80, 1e80
EXACT_RMSE = 1e-10  # relative to the values' standard deviation; the fit stops there


@dataclass(frozen=True, eq=False)
class FitResult:
    """A fitted cosine sum, with its domain and its error.

    Attributes:
        target: The fitted function, in the coordinates and units of the samples. Its last two
            modes hold the affine part: a very slow sine for the slope, then the constant.
        domain: A box that covers the points, with a margin of 5% of each input's range.
        validation_rmse: The root mean square error on held-out points, in the units of the
            values. It includes the noise in the values. The returned fit is then refined on all
            the points, so its own error is usually a little smaller.
        relevance: Each input's share of the mean square gradient, with the inputs scaled to equal
            variance. The shares add up to 1, or are all 0 if the fit is constant.
        log_barron_norm: Σₖ |aₖ| log₂(2 + |ξₖ|₁) without the affine part, in the units of the
            values, with `domain` scaled to the unit cube. `target.norm(log=True)` is larger,
            because it counts the slow sine's large amplitude.
    """

    target: CosineSum
    domain: Box
    validation_rmse: float
    relevance: Array
    log_barron_norm: float


def fit_cosine_sum(
    points: ArrayLike,
    values: ArrayLike,
    seed: Seed = 0,
    *,
    effort: float = 1.0,
    error: float | None = None,
    progress: bool | None = None,
) -> FitResult:
    """Fit a cosine sum to samples, by least squares with the log-Barron norm as the penalty.

    The values may be exact or noisy, and each column may have any units. The penalty's strength
    is chosen on held-out points. Equal arguments give equal results on one machine.

    Args:
        points: The inputs, shape (n, d), with d ≤ 256, n·d ≤ 10⁸ and at least 5 distinct rows.
        values: The value at each point, shape (n,).
        seed: An integer or a NumPy generator.
        effort: A factor on the limit of work. The fit stops earlier if its error stops falling.
        error: If given, the fit also stops once its error on held-out points is below this.
        progress: Whether to show a progress bar on stderr. None shows one on a terminal.

    Returns:
        The fitted function, its domain, its validation error and each input's relevance.

    Raises:
        ValueError: If an array has the wrong shape, is not finite or is past a limit.

    Example:
        >>> points = np.random.default_rng(0).uniform(0, 10, (200, 2))
        >>> result = fit_cosine_sum(points, 3 + np.sin(points[:, 0]))
        >>> result.validation_rmse < 1e-6, result.relevance.round(3).tolist()
        (True, [1.0, 0.0])
    """
    points, values = _validate_samples(points, values)
    effort, rng = validate_positive("effort", effort), create_rng(seed)
    error = 0.0 if error is None else validate_positive("error", error)
    scaling = call_single_threaded(Scaling, points, values, rng)
    order = rng.permutation(len(points))
    samples = Samples(
        scaling.standardise_points(points, order), scaling.standardise_values(values[order])
    )
    if scaling.value_scale == 0 or samples.dimension == 0:
        model = create_constant_model(samples.dimension, 0.0)
        target = convert_model(model, scaling, rmse=1.0)
        return _build_result(target, scaling.value_scale, scaling, np.zeros(samples.dimension))

    is_shown = sys.stderr.isatty() if progress is None else progress
    console = Console(stderr=True)
    with Progress(
        console=console, transient=console.is_terminal, redirect_stdout=False, disable=not is_shown
    ) as bar:
        task = bar.add_task("Fitting", total=1.0)
        counter = WorkCounter(
            effort * _compute_budget(samples), lambda fraction: bar.update(task, completed=fraction)
        )
        model, rmse = fit_with_cross_validation(
            samples,
            scaling.frequency_limits,
            target_rmse=max(error / scaling.value_scale, EXACT_RMSE),
            counter=counter,
            rng=rng,
        )
        bar.update(task, completed=1.0)
    target = convert_model(model, scaling, rmse)
    conversion_rmse = measure_conversion_error(model, target, scaling, points[order[:CHECK_ROWS]])
    rmse = scaling.value_scale * math.hypot(rmse, conversion_rmse)
    gradients = call_single_threaded(model.compute_gradients, samples.points)
    return _build_result(target, rmse, scaling, np.mean(gradients**2, axis=1))


def _validate_samples(points: ArrayLike, values: ArrayLike) -> tuple[Array, Array]:
    points = validate_array("points", points, ("n", "d"))
    values = validate_array("values", values, (len(points),))
    validate_integer("the number of points", len(points), low=MIN_POINTS)
    validate_integer("the dimension of points", points.shape[1], high=MAX_INPUTS)
    validate_size("points", *points.shape)
    for name, array in (("points", points), ("values", values)):
        for magnitude in np.atleast_1d(np.maximum(array.max(axis=0), -array.min(axis=0))):
            if magnitude and not MIN_MAGNITUDE <= magnitude <= MAX_MAGNITUDE:
                raise ValueError(
                    f"the largest magnitude in a column of {name} must be 0 or between "
                    f"{MIN_MAGNITUDE:g} and {MAX_MAGNITUDE:g}, not {magnitude:g}"
                )
    return points, values


def _compute_budget(samples: Samples) -> float:
    """Return the limit of work at `effort` = 1, in the units of `WorkCounter`."""
    entry_count = samples.row_count * samples.dimension
    return 1.3e11 + 6e6 * min(entry_count, 2**19) + 1e6 * samples.row_count


def _build_result(
    target: CosineSum, rmse: float, scaling: Scaling, sensitivities: Array
) -> FitResult:
    relevance = np.zeros(scaling.dimension)
    relevance[scaling.inputs] = sensitivities
    return FitResult(
        target=target,
        domain=scaling.domain,
        validation_rmse=rmse,
        relevance=copy_read_only(relevance / (relevance.sum() or 1.0)),
        log_barron_norm=compute_log_barron_norm(target, scaling.domain),
    )
