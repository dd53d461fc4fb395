"""The penalised least-squares objective, as a function of the frequencies alone.

The amplitudes and the affine part are eliminated by a linear solve (variable projection).
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from logbarron.core.types import Array
from logbarron.fitting.loops import compute_phase_derivatives, evaluate_features
from logbarron.fitting.model import Model, Samples
from logbarron.fitting.penalty import Penalty
from logbarron.fitting.work import WorkCounter

MAX_CACHED_FEATURES = 2**23  # entries kept between the two passes over the samples


class Iterate(NamedTuple):
    """A model whose linear coefficients are optimal for its frequencies."""

    model: Model
    loss: float
    residuals: Array
    gradient: Array  # of the loss, with respect to `model.parameters`


class Objective:
    """Half the mean square of the residuals, plus the penalty."""

    def __init__(self, samples: Samples, penalty: Penalty, counter: WorkCounter) -> None:
        self.samples, self.penalty, self.counter = samples, penalty, counter
        # In the order of the rows of `evaluate_features`. The intercept has no penalty.
        self.linear_precisions = np.concatenate(
            [penalty.precisions[:2].ravel(), penalty.slope_precisions, [0]]
        )

    def evaluate_loss(self, parameters: Array) -> Iterate:
        """Return the iterate at the frequencies of `parameters`, clipped to their limits."""
        samples, frequency_precisions = self.samples, self.penalty.precisions[2:]
        limits = self.penalty.frequency_limits[:, None]
        parameters = parameters.copy()
        parameters[2:] = np.minimum(np.maximum(parameters[2:], -limits), limits)
        coefficients, cache = self._solve_coefficients(parameters)
        pair_size = 2 * parameters.shape[1]
        parameters[:2] = coefficients[:pair_size].reshape(2, -1)

        residuals, gradient = np.empty(samples.row_count), np.zeros(parameters.shape)
        for index, (rows, points) in enumerate(samples.iter_blocks()):
            features = cache[index] if index < len(cache) else evaluate_features(parameters, points)
            residuals[rows] = samples.values[rows] - coefficients @ features
            derivatives = compute_phase_derivatives(parameters, features, residuals[rows])
            gradient[2:] -= (derivatives @ points).T / samples.row_count
        prior_gradient = frequency_precisions * parameters[2:]
        gradient[2:] += prior_gradient
        is_blocked = (np.abs(parameters[2:]) == limits) & (gradient[2:] * parameters[2:] < 0)
        gradient[2:][is_blocked] = 0
        squares = (
            residuals @ residuals / samples.row_count
            + self.linear_precisions @ coefficients**2
            + np.vdot(prior_gradient, parameters[2:])
        )
        size = len(coefficients)
        self.counter.add_work(len(residuals) * size * (size + 2 * len(limits) + 100) + size**3)
        model = Model(parameters, coefficients[-1], coefficients[pair_size:-1])
        return Iterate(model, squares / 2 + 1e-300, residuals, gradient)  # positive, for its log

    def _solve_coefficients(self, parameters: Array) -> tuple[Array, list[Array]]:
        """Return the linear coefficients, and the features of the first blocks of rows."""
        gram = np.diag(self.samples.row_count * self.linear_precisions)
        moments, cache, entry_count = np.zeros(len(gram)), [], 0
        for rows, points in self.samples.iter_blocks():
            features = evaluate_features(parameters, points)
            gram += features @ features.T
            moments += features @ self.samples.values[rows]
            entry_count += features.size
            if entry_count <= MAX_CACHED_FEATURES:
                cache.append(features)
        return lapack.dpotrs(factor_matrix(gram), moments)[0], cache


def factor_matrix(matrix: Array, ridge: float = 1e-15) -> Array:
    """Return the upper Cholesky factor of the symmetric matrix with this lower triangle.

    The diagonal of `matrix` is increased in place by the share `ridge`, or more if rounding has
    made the matrix indefinite.
    """
    while ridge < 10:
        matrix.flat[:: len(matrix) + 1] *= 1 + ridge
        factor, status = lapack.dpotrf(matrix.T, clean=False)
        if status == 0:
            return factor
        ridge *= 10
    raise np.linalg.LinAlgError("the Gram matrix is not positive definite")
