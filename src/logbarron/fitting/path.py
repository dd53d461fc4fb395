"""The regularisation path: each round lowers the penalty, adds modes and refines them all."""

import math
from typing import NamedTuple

import numpy as np

from logbarron.core.types import Array, Mask
from logbarron.fitting.candidates import propose_frequencies
from logbarron.fitting.model import (
    Model,
    Samples,
    compute_amplitudes,
    compute_log_weights,
    create_constant_model,
)
from logbarron.fitting.objective import Iterate, Objective
from logbarron.fitting.penalty import build_penalty
from logbarron.fitting.refinement import refine_model
from logbarron.fitting.selection import select_modes
from logbarron.fitting.work import WorkCounter, call_single_threaded

MAX_PARAMETERS, MAX_MODES = 4500, 600
MIN_NEW_MODES, GROWTH_RATE = 3, 0.4
ROUND_STEPS = 6
MIN_STRENGTH = 1e-15
MIN_LEVEL_SHARE = 1e-4  # keeps the norm, and so the error of the network, small on exact data
MIN_ROWS, ROWS_PER_PARAMETER = 2048, 3
MIN_STARTS, MAX_STARTS = 64, 2048
SLOW_ERROR_RATIO = 0.85  # a round that reduces the error less gets more rows and starts next
# On a grid, frequencies near the Nyquist limit can match every sample and be wrong between them.
# They are admitted only when the error stalls above BAND_LIMITED_RMSE without them.
OVERSAMPLING, BAND_LIMITED_RMSE = 3, 1e-3
INPUT_THRESHOLD = 6  # the gain that an input must bring per mode, in units of the noise variance


class PathState(NamedTuple):
    """A model, and the settings with which the path continues from it."""

    model: Model
    training_rmse: float
    strength: float = 0.05  # λ, the factor on the log-Barron norm
    damping: float = 1e-2
    row_count: int = MIN_ROWS  # a limit on the training rows in use
    start_count: int = 8 * MIN_STARTS  # of the frequency search
    is_band_limited: bool = True

    def replace_parameters(self, parameters: Array) -> "PathState":
        return self._replace(model=self.model._replace(parameters=parameters))


class RegularisationPath:
    """Fits of increasing complexity to one training set."""

    def __init__(
        self,
        samples: Samples,
        frequency_limits: Array,
        counter: WorkCounter,
        rng: np.random.Generator,
    ) -> None:
        self.samples, self.frequency_limits = samples, frequency_limits
        self.counter, self.rng = counter, rng

    def fit_constant(self) -> PathState:
        values = self.samples.values
        model = create_constant_model(self.samples.dimension, float(values.mean()))
        return PathState(model, float(values.std()))

    def fit_affine(self, state: PathState) -> PathState:
        """Solve for the linear coefficients, alternating with updates of the slope's prior."""
        for _ in range(8):
            _, iterate = call_single_threaded(self._build_objective, state)
            state = state._replace(model=iterate.model, training_rmse=_compute_rmse(iterate))
        return state

    def run_round(self, previous: PathState) -> PathState:
        state, inputs = call_single_threaded(self._add_modes, self._lower_strength(previous))
        parameter_count = state.model.mode_count * (2 + int(inputs.sum()))
        state = state._replace(row_count=max(state.row_count, ROWS_PER_PARAMETER * parameter_count))
        state = self.refine_state(state, ROUND_STEPS // 2, inputs)
        state = call_single_threaded(self._remove_inputs, state)
        state = self.refine_state(state, ROUND_STEPS // 2)
        if state.training_rmse < SLOW_ERROR_RATIO * previous.training_rmse:
            return state._replace(start_count=MIN_STARTS)
        # Either noise dominates, which more rows reduce, or the search has missed a peak.
        return state._replace(
            row_count=2 * state.row_count,
            start_count=min(4 * state.start_count, MAX_STARTS),
            is_band_limited=state.is_band_limited and state.training_rmse < BAND_LIMITED_RMSE,
        )

    def refine_state(
        self, state: PathState, step_count: int = ROUND_STEPS, inputs: Mask | None = None
    ) -> PathState:
        """Alternate between updating the penalty and refining the frequencies along `inputs`."""
        for _ in range(step_count):
            parameters = state.model.parameters
            is_retained = compute_amplitudes(parameters) > state.strength / 2
            state = state.replace_parameters(parameters.compress(is_retained, axis=1))
            if not state.model.mode_count:
                return self.fit_affine(state)
            objective, start = call_single_threaded(self._build_objective, state, inputs)
            iterate, damping = refine_model(objective, start, state.damping)
            rmse = _compute_rmse(iterate)
            state = state._replace(model=iterate.model, training_rmse=rmse, damping=damping)
            state = self._lower_strength(state)
            if start.loss - iterate.loss < 0.01 * rmse**2 or self.counter.remaining < 0:
                break
        return state

    def _lower_strength(self, state: PathState) -> PathState:
        """Tie λ to the residuals' variance, as in a Bayesian fit, within two limits."""
        level = state.training_rmse / math.sqrt(min(state.row_count, self.samples.row_count))
        strength = min(state.strength, level * min(max(50 * level, MIN_LEVEL_SHARE), 0.1))
        return state._replace(strength=max(strength, MIN_STRENGTH))

    def _add_modes(self, state: PathState) -> tuple[PathState, Mask]:
        """Return the state with new modes, and the inputs along which frequencies may vary."""
        objective, iterate = self._build_objective(state, np.ones(self.samples.dimension, bool))
        frequencies, inputs = propose_frequencies(objective, iterate, state.start_count, self.rng)
        mode_count = iterate.model.mode_count
        capacity = min(MAX_PARAMETERS, self.samples.row_count) / (2 + inputs.sum())
        capacity = min(max(capacity, 2), MAX_MODES)
        max_count = min(max(MIN_NEW_MODES, GROWTH_RATE * mode_count), capacity - mode_count)
        if max_count < 1:
            return state, state.model.nonlinear_inputs

        candidates = np.zeros((2 + self.samples.dimension, len(frequencies)))
        candidates[2:] = frequencies.T
        weights = state.strength * compute_log_weights(candidates)
        additions = select_modes(objective, iterate, candidates, weights, math.ceil(max_count))
        return state.replace_parameters(np.hstack([iterate.model.parameters, additions])), inputs

    def _remove_inputs(self, state: PathState) -> PathState:
        """Zero the frequencies along each input that gains no more than fitting noise would."""
        objective, iterate = self._build_objective(state)
        variance, row_count = state.training_rmse**2, objective.samples.row_count
        tolerance = INPUT_THRESHOLD * (iterate.model.mode_count + 2) * variance / (2 * row_count)
        effects = iterate.model.compute_gradients(self.samples.points).var(axis=1) / 12
        for index in np.argsort(effects, kind="stable"):
            if iterate.model.nonlinear_inputs[index] and effects[index] < 30 * variance:
                parameters = iterate.model.parameters.copy()
                parameters[2 + index] = 0
                trial = objective.evaluate_loss(parameters)
                if trial.loss < iterate.loss + tolerance:
                    iterate = trial
        return state._replace(model=iterate.model)

    def _build_objective(
        self, state: PathState, inputs: Mask | None = None
    ) -> tuple[Objective, Iterate]:
        """Return the objective at `state`, and its evaluation there."""
        if inputs is None:
            inputs = state.model.nonlinear_inputs
        samples = self.samples.select_rows(slice(state.row_count))
        limits = self.frequency_limits
        if state.is_band_limited:
            limits = np.minimum(limits, np.maximum(limits / OVERSAMPLING, 0.5))
        penalty = build_penalty(
            state.model,
            samples.points,
            strength=state.strength,
            noise_variance=state.training_rmse**2 / samples.row_count,
            frequency_limits=limits * inputs,
        )
        objective = Objective(samples, penalty, self.counter)
        return objective, objective.evaluate_loss(state.model.parameters)


def _compute_rmse(iterate: Iterate) -> float:
    return math.sqrt(np.mean(iterate.residuals**2))
