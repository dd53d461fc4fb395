"""A stronger baseline: the paper's network with its output refitted by least squares.

The hidden layers stay as they were drawn. Each sample's output weight is refitted, together with
an affine function of the carried inputs. The refitted error is heavy-tailed over draws, and the
theorems only promise that a good draw exists, so validation points select the best draw and the
best ridge penalty.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from logbarron.constructions.paper import PaperNetwork
from logbarron.core.types import Array
from logbarron.metrics.measured import evaluate_with_derivatives
from logbarron.targets.protocol import Target

POINTS_PER_COEFFICIENT = 6
MIN_POINT_COUNT = 2048
VALIDATION_POINT_COUNT = 1024
BLOCK_POINT_COUNT = 32  # the temporary arrays of a block stay in the CPU cache
RIDGE_PENALTIES = (1e-10, 1e-7, 1e-4, 1e-2, 1.0)  # relative to each feature's squared norm


class Features(NamedTuple):
    """Each sample's ReLU(τ − |r|), then the coordinates, then the constant 1, at some points.

    The gradient of feature j at point i is slopes[i, j] · directions[j].
    """

    values: Array
    slopes: np.ndarray | None  # None in L², which needs no gradients
    directions: Array


class RefittedNetwork(NamedTuple):
    network: PaperNetwork
    coefficients: Array  # of the network's `Features`


def refit_best_network(
    networks: Iterable[PaperNetwork], target: Target, order: int, rng: np.random.Generator
) -> RefittedNetwork:
    """Refit each network on the unit cube in L² (order 0) or H¹, and return the best."""
    validation_points = rng.random((VALIDATION_POINT_COUNT, target.dimension))
    validation_values = evaluate_with_derivatives(target, validation_points, order)
    candidates, validation_errors = [], []
    for network in networks:
        features = _compute_features(network, validation_points, order)
        for coefficients in _solve_ridge_regressions(network, target, order, rng):
            residuals = validation_values - _evaluate_features(features, coefficients)
            candidates.append(RefittedNetwork(network, coefficients))
            validation_errors.append(np.square(residuals).sum())
    return candidates[np.argmin(validation_errors)]


def evaluate_refitted_network(refitted: RefittedNetwork, points: Array, order: int) -> Array:
    """Return values in column 0 and, for order 1, gradients in the other columns."""
    features = _compute_features(refitted.network, points, order)
    return _evaluate_features(features, refitted.coefficients)


def _solve_ridge_regressions(
    network: PaperNetwork, target: Target, order: int, rng: np.random.Generator
) -> Array:
    """Return one row of coefficients for each of `RIDGE_PENALTIES`."""
    coefficient_count = network.samples + target.dimension + 1
    point_count = max(POINTS_PER_COEFFICIENT * coefficient_count, MIN_POINT_COUNT)
    points = rng.random((point_count, target.dimension))
    gram, right_side = _build_normal_equations(
        _compute_features(network, points, order), evaluate_with_derivatives(target, points, order)
    )

    # In H¹ the features' norms span a factor of 2⁴⁰. A feature can also be zero at every point.
    feature_norms = np.sqrt(np.diag(gram))
    feature_norms[feature_norms == 0] = 1
    gram /= np.outer(feature_norms, feature_norms)
    is_penalised = np.arange(coefficient_count) < network.samples
    solutions = []
    for penalty in RIDGE_PENALTIES:
        penalised = gram.copy()
        penalised[np.diag_indices_from(gram)] += penalty * is_penalised
        # The transpose is in Fortran order, so LAPACK factors it in place.
        factor = cho_factor(penalised.T, lower=True, overwrite_a=True, check_finite=False)
        solutions.append(cho_solve(factor, right_side / feature_norms, check_finite=False))
    return np.array(solutions) / feature_norms


def _evaluate_features(features: Features, coefficients: Array) -> Array:
    values = features.values @ coefficients
    if features.slopes is None:
        return values[:, None]
    gradients = features.slopes @ (coefficients[:, None] * features.directions)
    return np.column_stack([values, gradients])


def _compute_features(network: PaperNetwork, points: Array, order: int) -> Features:
    dimension = points.shape[1]
    frequencies = network.frequencies[network.index]
    directions = np.vstack([frequencies, np.eye(dimension), np.zeros(dimension)])
    values = points @ directions.T
    values[:, -1] = 1
    # float32 holds the slopes, which are 0 or ±1, and their Gram matrix exactly.
    slopes = np.ones(values.shape, np.float32) if order else None
    phases, knots = network.phases[network.index], np.abs(network.offsets)
    for start in range(0, len(points), BLOCK_POINT_COUNT):
        block = np.s_[start : start + BLOCK_POINT_COUNT, : network.samples]
        turns = values[block] + phases
        turns -= np.rint(turns)
        values[block] = np.maximum(np.abs(turns) - knots, 0)
        if slopes is not None:
            slopes[block] = np.copysign(values[block] > 0, turns)
    return Features(values, slopes, directions)


def _build_normal_equations(features: Features, target_values: Array) -> tuple[Array, Array]:
    values, slopes, directions = features
    gram = values.T @ values
    right_side = values.T @ target_values[:, 0]
    if slopes is not None:
        gram += (slopes.T @ slopes) * (directions @ directions.T)
        right_side += ((slopes.T @ target_values[:, 1:]) * directions).sum(axis=1)
    return gram, right_side
