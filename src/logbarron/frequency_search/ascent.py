"""The search's inner loop: accelerated proximal gradient ascent on log |Z| − log weight.

Frequencies are float32, in standardised units η = ξ · std(x), in which the peaks of |Z| are round
and about equally wide in every problem. The weight is a function of Σ costsᵢ |ηᵢ|.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numba
import numpy as np
from numpy.polynomial import Chebyshev, Polynomial
from numpy.typing import NDArray

from logbarron.core.types import Array
from logbarron.kernels.compilation import compile_cached

Array32 = NDArray[np.float32]
f32 = np.float32

INITIAL_STEP_SIZE = 0.03  # about 1/4π², the inverse curvature of a peak
STEP_GROWTH, STEP_REDUCTION = 1.2, 0.5  # after an accepted and after a rejected trial
MAX_MOVE = 0.12  # near a zero of Z the logarithm is steep, and a full step would skip peaks
INITIAL_MOMENTUM = 0.5  # restored after a rejected trial


def _fit_even_polynomial(function: Callable[[Array], Array], degree: int) -> tuple[np.float32, ...]:
    """Return the coefficients of a polynomial in t² that is near `function` on |t| ≤ 1/2."""
    series = Chebyshev.interpolate(lambda square: function(np.sqrt(square)), degree, [0, 1 / 4])
    return tuple(series.convert(kind=Polynomial).coef.astype(f32))


# These give cos 2πt and sin 2πt to within 2e-5.
_COSINE = _fit_even_polynomial(lambda t: np.cos(math.tau * t), degree=5)
_SINE = _fit_even_polynomial(lambda t: np.sin(math.tau * t) / t, degree=4)


class Objective(NamedTuple):
    """The data of |Z| and of the weight."""

    points: Array32  # (n, d)
    transposed_points: Array32  # (d, n)
    coefficients: Array32  # (n,)
    costs: Array32  # (d,)
    linear_weight: bool


class AscentState(NamedTuple):
    """One row for each ascent. The position is the best trial so far."""

    trials: Array32
    positions: Array32
    gradients: Array32  # of log |Z| at the positions
    log_scores: Array32
    step_sizes: Array32
    momenta: Array32


def create_ascent_state(starts: np.ndarray) -> AscentState:
    trials = starts.astype(f32, order="C")
    return AscentState(
        trials=trials,
        positions=trials.copy(),
        gradients=np.zeros_like(trials),
        log_scores=np.full(len(trials), -1e30, f32),
        step_sizes=np.full(len(trials), INITIAL_STEP_SIZE, f32),
        momenta=np.full(len(trials), INITIAL_MOMENTUM, f32),
    )


@numba.njit(inline="always", fastmath=True)
def _compute_cosine_and_sine(turns: np.float32) -> tuple[np.float32, np.float32]:
    t = turns - np.rint(turns)
    s = t * t
    cosine = _COSINE[3] + s * (_COSINE[4] + s * _COSINE[5])
    cosine = _COSINE[0] + s * (_COSINE[1] + s * (_COSINE[2] + s * cosine))
    sine = _SINE[0] + s * (_SINE[1] + s * (_SINE[2] + s * (_SINE[3] + s * _SINE[4])))
    return cosine, t * sine


@numba.njit(fastmath=True)
def _compute_log_magnitudes(phases: Array32, coefficients: Array32, out: Array32) -> None:
    """Write log |Z| of each row of `phases` to `out`, and replace the row by its derivatives."""
    point_count = len(coefficients)
    sines = np.empty(point_count, f32)
    for row in range(len(phases)):
        real = imaginary = f32(0)
        for j in range(point_count):
            cosine, sine = _compute_cosine_and_sine(phases[row, j])
            phases[row, j], sines[j] = coefficients[j] * cosine, coefficients[j] * sine
            real += coefficients[j] * cosine
            imaginary += coefficients[j] * sine
        square = real * real + imaginary * imaginary + f32(1e-12)
        out[row] = f32(0.5) * math.log(square / f32(point_count) ** 2)
        cosine_factor = f32(math.tau) * imaginary / square
        sine_factor = f32(math.tau) * real / square
        for j in range(point_count):
            phases[row, j] = cosine_factor * phases[row, j] - sine_factor * sines[j]


@numba.njit(inline="always", fastmath=True)
def _compute_radius(frequencies: Array32, row: int, costs: Array32) -> np.float32:
    radius = f32(0)
    for i in range(len(costs)):
        radius += abs(frequencies[row, i]) * costs[i]
    return radius


@numba.njit(fastmath=True)
def _update_trials(
    state: AscentState, log_magnitudes: Array32, trial_gradients: Array32, objective: Objective
) -> None:
    """Accept each trial that raised its score, and replace every trial by the next one."""
    trials, positions, gradients, log_scores, step_sizes, momenta = state
    costs, linear_weight = objective.costs, objective.linear_weight
    for row in range(len(trials)):
        radius = _compute_radius(trials, row, costs)
        weight = f32(1) + radius if linear_weight else math.log2(f32(2) + radius)
        log_score = log_magnitudes[row] - math.log(weight)
        if log_score > log_scores[row]:
            log_scores[row] = log_score
            step_sizes[row] *= f32(STEP_GROWTH)
            momentum = momenta[row]
            momenta[row] += (f32(1) - momentum) ** 2 / f32(3)  # as in Nesterov's method
            for i in range(len(costs)):
                position = trials[row, i]
                trials[row, i] += momentum * (position - positions[row, i])
                positions[row, i], gradients[row, i] = position, trial_gradients[row, i]
        else:
            step_sizes[row] *= f32(STEP_REDUCTION)
            momenta[row] = INITIAL_MOMENTUM
            for i in range(len(costs)):
                trials[row, i] = positions[row, i]
            radius = _compute_radius(positions, row, costs)

        squared_norm = f32(1e-12)
        for i in range(len(costs)):
            squared_norm += gradients[row, i] * gradients[row, i]
        step_size = min(step_sizes[row], f32(MAX_MOVE) / math.sqrt(squared_norm))
        # Soft thresholding, by the derivative of log weight with respect to the radius.
        if linear_weight:
            threshold = step_size / (f32(1) + radius)
        else:
            threshold = step_size / ((f32(2) + radius) * math.log(f32(2) + radius))
        for i in range(len(costs)):
            moved = trials[row, i] + step_size * gradients[row, i]
            trials[row, i] = math.copysign(max(abs(moved) - threshold * costs[i], f32(0)), moved)


@compile_cached(nogil=True)
def run_ascent_steps(state: AscentState, objective: Objective, step_count: int) -> None:
    """Advance every ascent in `state` by `step_count` steps, in place."""
    phases = np.empty((len(state.trials), len(objective.coefficients)), f32)
    log_magnitudes = np.empty_like(state.log_scores)
    trial_gradients = np.empty_like(state.trials)
    for _ in range(step_count):
        np.dot(state.trials, objective.transposed_points, phases)
        _compute_log_magnitudes(phases, objective.coefficients, log_magnitudes)
        np.dot(phases, objective.points, trial_gradients)
        _update_trials(state, log_magnitudes, trial_gradients, objective)
