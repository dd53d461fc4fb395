"""A search for the largest error. Its result is a lower bound on the supremum."""

import itertools

import numpy as np

from logbarron.core.box import Box
from logbarron.core.types import Array
from logbarron.metrics.residuals import (
    Function,
    compute_layer_residuals,
    evaluate_reference,
)
from logbarron.networks.protocol import Network

MAX_ENUMERATED_DIMENSION = 10  # Above it, 2¹⁰ corners are drawn at random.
START_COUNT, CANDIDATE_COUNT, ITERATION_COUNT = 32, 24, 40
INITIAL_STEP_SIZE = 0.05  # as a fraction of each side of the domain


def search_sup_error(
    target: Function, network: Network, point_count: int, rng: np.random.Generator
) -> float:
    """Return the largest |target − network| found at random points, at corners and near them.

    The search starts from `point_count` uniform points and the corners of the domain, and refines
    those with the largest errors. The result is the error of the explicit layers.
    """
    domain = network.domain
    points = np.vstack([domain.sample_points(point_count, rng), _select_corners(domain, rng)])
    target_values = evaluate_reference(target, points, order=0)
    residuals = target_values[:, 0] - network(points)

    starts = np.argsort(-np.abs(residuals))[:START_COUNT]
    maximizers = _refine_points(target, network, points[starts], residuals[starts], rng)
    points = np.vstack([points, maximizers])
    target_values = np.vstack([target_values, evaluate_reference(target, maximizers, order=0)])
    return float(np.abs(compute_layer_residuals(network, points, target_values, order=0)).max())


def _select_corners(domain: Box, rng: np.random.Generator) -> Array:
    if domain.dimension <= MAX_ENUMERATED_DIMENSION:
        is_upper = np.array(list(itertools.product([False, True], repeat=domain.dimension)))
    else:
        is_upper = rng.random((2**MAX_ENUMERATED_DIMENSION, domain.dimension)) < 0.5
        is_upper[0], is_upper[1] = False, True
    return np.where(is_upper, domain.upper, domain.lower)


def _refine_points(
    target: Function, network: Network, points: Array, residuals: Array, rng: np.random.Generator
) -> Array:
    """Increase |residual| from each of `points` by a random search with adaptive step sizes.

    Each iteration tries many step sizes at once, because the maxima lie on kinks, where a line
    search that assumes smoothness stalls.
    """
    domain, rows = network.domain, np.arange(len(points))
    step_sizes = np.full(len(points), INITIAL_STEP_SIZE)
    for _ in range(ITERATION_COUNT):
        directions = _propose_directions(target, network, points, residuals, rng)
        factors = 2 ** rng.uniform(-4, 3, (len(points), CANDIDATE_COUNT))
        trial_steps = np.minimum(step_sizes[:, None] * factors, 1)
        candidates = points[:, None] + trial_steps[..., None] * directions * domain.sides
        candidates = np.clip(candidates, domain.lower, domain.upper)

        batch = candidates.reshape(-1, domain.dimension)
        batch_residuals = evaluate_reference(target, batch, order=0)[:, 0] - network(batch)
        candidate_residuals = batch_residuals.reshape(len(points), CANDIDATE_COUNT)
        best = rows, np.abs(candidate_residuals).argmax(axis=1)
        is_improved = np.abs(candidate_residuals[best]) > np.abs(residuals)
        points = np.where(is_improved[:, None], candidates[best], points)
        residuals = np.where(is_improved, candidate_residuals[best], residuals)
        step_sizes = np.where(is_improved, trial_steps[best], step_sizes / 4)
    return points


def _propose_directions(
    target: Function, network: Network, points: Array, residuals: Array, rng: np.random.Generator
) -> Array:
    """Return directions of shape (points, candidates, d), in units of the domain's sides.

    They are random, with a random number of nonzero coordinates. If `target` has a gradient, a
    third of them follow the gradient of |residual| instead.
    """
    dimension = network.domain.dimension
    shape = len(points), CANDIDATE_COUNT, dimension
    densities = dimension ** -rng.random((len(points), CANDIDATE_COUNT, 1))
    directions = rng.uniform(-1, 1, shape) * (rng.random(shape) < densities)
    if hasattr(target, "gradient"):
        gradients = evaluate_reference(target, points, order=1)[:, 1:] - network.gradient(points)
        ascent = np.sign(residuals)[:, None] * gradients * network.domain.sides
        lengths = np.abs(ascent).max(axis=1, keepdims=True)
        directions[:, : CANDIDATE_COUNT // 3] = (ascent / np.where(lengths, lengths, 1))[:, None]
    return directions
