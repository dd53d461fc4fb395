"""Joint refinement of all the frequencies.

Each step factors the damped Gauss–Newton matrix, as Levenberg–Marquardt does, and then reuses the
factor to precondition several L-BFGS iterations. Those cost little, and follow the curved valleys
that nearly parallel modes create.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.linalg import blas

from logbarron.core.types import Array
from logbarron.fitting.gram import compute_gram
from logbarron.fitting.model import compute_amplitudes
from logbarron.fitting.objective import Iterate, Objective, factor_matrix
from logbarron.fitting.work import call_single_threaded

MIN_DAMPING, MAX_DAMPING = 1e-14, 1e3
TARGET_STEP_SCALE = 0.15  # the damping adapts until L-BFGS scales the Gauss–Newton step by this
MAX_ITERATIONS = 150
MIN_GRAM_ROWS, GRAM_ROWS_PER_PARAMETER = 2048, 6
FLOAT32_MIN_DAMPING, FLOAT32_MIN_SIZE = 1e-6, 500  # the damping must exceed the rounding error


class Preconditioner:
    """The inverse of the damped Gauss–Newton matrix."""

    def __init__(self, objective: Objective, parameters: Array, damping: float) -> None:
        penalty = objective.penalty
        inputs = np.flatnonzero(penalty.frequency_limits)
        self.parameter_rows = np.concatenate([[0, 1], 2 + inputs])
        size = len(self.parameter_rows) * parameters.shape[1]
        row_count = max(MIN_GRAM_ROWS, GRAM_ROWS_PER_PARAMETER * size)
        samples = objective.samples.select_rows(slice(row_count))
        is_float32 = damping >= FLOAT32_MIN_DAMPING and size >= FLOAT32_MIN_SIZE
        dtype, ridge, cost = (np.float32, 3e-7, 0.5) if is_float32 else (np.float64, 1e-14, 1.0)
        gram = compute_gram(parameters, inputs, samples, penalty.slope_precisions, dtype)

        # The term that Gauss–Newton omits is proportional to the amplitude, so the damping is too.
        amplitudes = compute_amplitudes(parameters)
        diagonal = penalty.precisions[self.parameter_rows]
        diagonal[2:] += damping * math.tau**2 / 24 * amplitudes * np.sqrt(np.mean(amplitudes**2))
        gram.flat[:: size + 1] += diagonal.ravel()
        self.factor = call_single_threaded(factor_matrix, gram, ridge)
        gram_work = cost * samples.row_count * size * (size + 4 * samples.dimension + 150)
        objective.counter.add_work(gram_work + size**2 * (size / 2 + 200) + 1e7)

    def solve_system(self, vector: Array) -> Array:
        forward = blas.dtrsv(self.factor, vector[self.parameter_rows].ravel(), trans=1)
        solution = np.zeros(vector.shape)
        solution[self.parameter_rows] = blas.dtrsv(self.factor, forward).reshape(
            -1, vector.shape[1]
        )
        return solution


def refine_model(objective: Objective, iterate: Iterate, damping: float) -> tuple[Iterate, float]:
    """Return the iterate after one factorisation's iterations, and the adapted damping."""
    initial_work = objective.counter.spent
    preconditioner = Preconditioner(objective, iterate.model.parameters, damping)
    iterate, step_scale = call_single_threaded(
        _minimise_with_lbfgs, objective, iterate, preconditioner, initial_work
    )
    damping *= min(max((TARGET_STEP_SCALE / step_scale) ** 1.5, 0.1), 30)
    lowest = max(1e-4 * math.sqrt(iterate.loss), MIN_DAMPING)
    return iterate, min(max(damping, lowest), MAX_DAMPING)


class CurvaturePair(NamedTuple):
    """One iteration of L-BFGS."""

    step: Array
    change: Array  # of the gradient
    preconditioned_change: Array
    curvature: float  # step · change


def _minimise_with_lbfgs(
    objective: Objective, iterate: Iterate, preconditioner: Preconditioner, initial_work: float
) -> tuple[Iterate, float]:
    """Return the last iterate, and the typical factor by which steps had to be shortened."""
    history: list[CurvaturePair] = []
    log_losses, works, step_scales = [math.log(iterate.loss)], [initial_work], []
    preconditioned, scale = preconditioner.solve_system(iterate.gradient), 1.0
    for _ in range(MAX_ITERATIONS):
        direction = _compute_direction(iterate.gradient, preconditioned, history, scale)
        trial, length = _search_line(objective, iterate, direction)
        step_scales.append(scale * length)
        if trial is iterate:
            break
        previous, iterate = iterate, trial
        objective.counter.add_work(20 * len(preconditioner.factor) ** 2)
        log_losses.append(math.log(iterate.loss))
        works.append(objective.counter.spent)
        if _is_factorisation_due(log_losses, works):
            break

        previous_preconditioned = preconditioned
        preconditioned = preconditioner.solve_system(iterate.gradient)
        step = iterate.model.parameters - previous.model.parameters
        change = iterate.gradient - previous.gradient
        pair = CurvaturePair(
            step, change, preconditioned - previous_preconditioned, float(np.vdot(step, change))
        )
        preconditioned_curvature = float(np.vdot(change, pair.preconditioned_change))
        if min(pair.curvature, preconditioned_curvature) > 0:
            history.append(pair)
            scale = min(pair.curvature / preconditioned_curvature, 4)
    return iterate, float(np.exp(np.mean(np.log(step_scales))))


def _is_factorisation_due(log_losses: list[float], works: list[float]) -> bool:
    """Return whether recent progress per work is below its mean, factorisation included."""
    if len(works) < 4:
        return False
    first = -1 - max(len(works) // 4, 2)
    recent_rate = (log_losses[first] - log_losses[-1]) / (works[-1] - works[first])
    return recent_rate < 0.7 * (log_losses[0] - log_losses[-1]) / (works[-1] - works[0])


def _compute_direction(
    gradient: Array, preconditioned: Array, history: list[CurvaturePair], scale: float
) -> Array:
    """Apply the two-loop recursion of L-BFGS to the negative gradient."""
    remainder, direction, coefficients = -gradient, -preconditioned, []
    for pair in reversed(history):
        coefficients.append(np.vdot(pair.step, remainder) / pair.curvature)
        remainder -= coefficients[-1] * pair.change
        direction -= coefficients[-1] * pair.preconditioned_change
    direction *= scale
    for pair in history:
        correction = coefficients.pop() - np.vdot(pair.change, direction) / pair.curvature
        direction += correction * pair.step
    return direction


def _search_line(objective: Objective, iterate: Iterate, direction: Array) -> tuple[Iterate, float]:
    """Backtrack until the loss decreases. Return `iterate` itself if it never does."""
    length = 1.0
    for _ in range(5):
        trial = objective.evaluate_loss(iterate.model.parameters + length * direction)
        if trial.loss < iterate.loss:
            return trial, length
        length /= 3
    return iterate, length
