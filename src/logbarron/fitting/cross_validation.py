"""Selection of the path's round on held-out points, and an estimate of the error."""

import math

import numpy as np

from logbarron.core.types import Array, Indices
from logbarron.fitting.model import Model, Samples, average_models
from logbarron.fitting.path import PathState, RegularisationPath
from logbarron.fitting.work import WorkCounter, call_single_threaded

MAX_PATH_ROWS = 2**17  # further rows enter only the final refinement
FOLD_COUNT = 10
MIN_POINTS = 5
MIN_HELD_OUT_ROWS = 40  # with fewer in the first fold, the other folds run too
MAX_ENSEMBLE_ROWS = 2**15
MIN_ENSEMBLE_RMSE = 1e-2  # an average has more modes, which costs an accurate fit's network more
MAX_ROUNDS, STALL_ROUNDS = 80, 3
REFIT_STEPS = 3


class Fold:
    """A regularisation path, with the squared errors of each round on the held-out points."""

    def __init__(self, path: RegularisationPath, held_out: Samples) -> None:
        self.path, self.held_out = path, held_out
        self.states: list[PathState] = []
        self.squared_errors: list[Array] = []
        self.costs: list[float] = []

    def extend_path(self, round_count: int, can_grow: bool) -> None:
        while len(self.states) < round_count:
            spent = self.path.counter.spent
            if not self.states:
                state = self.path.fit_constant()
            elif len(self.states) == 1:
                state = self.path.fit_affine(self.states[-1])
            elif can_grow:
                state = self.path.run_round(self.states[-1])
            else:
                state = self.path.refine_state(self.states[-1])
            predictions = [
                call_single_threaded(state.model.predict_values, points)
                for _, points in self.held_out.iter_blocks()
            ]
            self.states.append(state)
            self.squared_errors.append((np.concatenate(predictions) - self.held_out.values) ** 2)
            self.costs.append(self.path.counter.spent - spent)


def fit_with_cross_validation(
    samples: Samples,
    frequency_limits: Array,
    *,
    target_rmse: float,
    counter: WorkCounter,
    rng: np.random.Generator,
) -> tuple[Model, float]:
    """Return the fitted model and its validation error.

    The first fold's path runs until its error stalls or reaches `target_rmse`. If noise dominates,
    or the fold is small, as many other folds follow as the budget allows.
    """
    subset = samples.select_rows(slice(MAX_PATH_ROWS))
    fold_indices = _number_groups(subset) % FOLD_COUNT

    def create_fold(index: int) -> Fold:
        training = subset.select_rows(fold_indices != index)
        path = RegularisationPath(training, frequency_limits, counter, rng)
        return Fold(path, subset.select_rows(fold_indices == index))

    folds = [create_fold(0)]
    errors = _extend_folds(folds, counter, target_rmse)
    best = _select_round(errors)
    is_noisy = errors[best].mean() > MIN_ENSEMBLE_RMSE**2
    if (is_noisy and samples.row_count <= MAX_ENSEMBLE_ROWS) or errors.shape[1] < MIN_HELD_OUT_ROWS:
        affordable_count = 1 + int(counter.remaining / sum(folds[0].costs[: best + 3]))
        fold_count = min(affordable_count, int(fold_indices.max()) + 1)
        folds += [create_fold(index) for index in range(1, fold_count)]
        if len(folds) > 1:
            errors = _extend_folds(folds, counter, target_rmse)
            best = _select_round(errors)

    path = RegularisationPath(samples, frequency_limits, counter, rng)
    if best == 0:
        # The leave-one-out error of the mean has a closed form, which uses every row.
        state = path.fit_constant()
        return state.model, state.training_rmse * samples.row_count / (samples.row_count - 1)
    if errors[best].mean() <= MIN_ENSEMBLE_RMSE**2:
        folds = [min(folds, key=lambda fold: fold.states[best].training_rmse)]
    states = [fold.states[best]._replace(row_count=samples.row_count) for fold in folds]
    models = [path.refine_state(state, REFIT_STEPS).model for state in states]
    return average_models(models), estimate_rmse(errors)


def _number_groups(samples: Samples) -> Indices:
    """Number the distinct points in order of occurrence, so that no held-out point also trains.

    Repeated measurements at a few points are grouped by their value too: they can validate the fit
    at those points only.
    """
    for keys, min_count in [
        (samples.points, FOLD_COUNT),
        (np.column_stack([samples.points, samples.values]), MIN_POINTS),
    ]:
        _, first_rows, groups = np.unique(keys, axis=0, return_index=True, return_inverse=True)
        if len(first_rows) >= min_count:
            return np.argsort(np.argsort(first_rows))[groups.ravel()]
    raise ValueError(
        f"points and values must have at least {MIN_POINTS} distinct rows, not {len(first_rows)}"
    )


def _extend_folds(folds: list[Fold], counter: WorkCounter, target_rmse: float) -> Array:
    """Run the folds until their pooled error stalls. Return squared errors, a row a round."""
    can_grow = True
    for round_count in range(2, MAX_ROUNDS):
        for fold in folds:
            fold.extend_path(round_count, can_grow)
        errors = np.hstack([fold.squared_errors[:round_count] for fold in folds])
        rmses = np.sqrt(errors.mean(axis=1))
        round_cost = sum(fold.costs[round_count - 1] for fold in folds)
        can_grow = counter.remaining > 2 * round_cost
        has_stalled = round_count > STALL_ROUNDS + 2 and (
            rmses[-STALL_ROUNDS:].min() > 0.99 * rmses[:-STALL_ROUNDS].min()
        )
        if has_stalled or counter.remaining < round_cost / 3 or rmses[-1] < target_rmse:
            break
    return errors


def _select_round(squared_errors: Array) -> int:
    """Return the round of least error, or the constant's if the gain over it may be chance."""
    best = int(squared_errors.mean(axis=1).argmin())
    gains = squared_errors[0] - squared_errors[best]
    is_small = gains.mean() < 0.2 * squared_errors[0].mean()
    return 0 if is_small and gains.mean() < 2 * gains.std() / math.sqrt(len(gains)) else best


def estimate_rmse(squared_errors: Array) -> float:
    """Score each fifth of the held-out points at the round that the other points select.

    The least error of all the rounds would be biased low by its selection.
    """
    if squared_errors.shape[1] == 1:
        return math.sqrt(squared_errors[-1, 0])
    parts = np.arange(squared_errors.shape[1]) % 5
    scored = [
        squared_errors[_select_round(squared_errors[:, parts != part]), parts == part]
        for part in range(5)
    ]
    return math.sqrt(np.concatenate(scored).mean())
