"""Greedy selection of new modes, by orthogonal least squares.

A candidate is scored by the decrease of the penalised loss when it is added and all linear
coefficients adapt to it.
"""

import numpy as np
from scipy.linalg import solve_triangular

from logbarron.core.types import Array
from logbarron.fitting.loops import evaluate_features
from logbarron.fitting.objective import Iterate, Objective, factor_matrix


def select_modes(
    objective: Objective, iterate: Iterate, candidates: Array, weights: Array, max_count: int
) -> Array:
    """Return at most `max_count` columns of `candidates`, with estimates of their coefficients.

    `weights` are the penalties on a unit of each candidate's amplitude.
    """
    samples, size = objective.samples, 2 * candidates.shape[1]
    precisions = objective.linear_precisions
    gram = np.zeros((len(precisions) + size,) * 2)
    descent = np.zeros(size)
    for rows, points in samples.iter_blocks():
        candidate_features = evaluate_features(candidates, points)[:size]
        present_features = evaluate_features(iterate.model.parameters, points)
        features = np.vstack([present_features, candidate_features])
        gram += features @ features.T / samples.row_count
        descent += candidate_features @ iterate.residuals[rows] / samples.row_count
    objective.counter.add_work(samples.row_count * len(gram) * (len(gram) + 150) + 1e7 * max_count)

    factor = factor_matrix(gram[:-size, :-size] + np.diag(precisions))
    coupling = solve_triangular(factor, gram[:-size, -size:], trans="T", check_finite=False)
    schur = gram[-size:, -size:] - coupling.T @ coupling + 1e-13 * np.eye(size)
    coefficients = _select_greedily(schur, descent, weights, max_count)
    return np.vstack([coefficients, candidates[2:]]).compress(coefficients.any(axis=0), axis=1)


def _select_greedily(matrix: Array, descent: Array, weights: Array, max_count: int) -> Array:
    """Minimise ½ zᵀ·matrix·z − descent·z + Σₖ weightsₖ |zₖ| over at most `max_count` pairs zₖ.

    The cosine coefficients come first in z, then the sine coefficients. Returns shape (2, K).
    """
    count = len(weights)
    pairs = np.arange(2 * count).reshape(2, count).T
    schur, remaining = matrix.copy(), descent.copy()
    ridges = np.zeros(count)
    for _ in range(max_count):
        blocks = schur[pairs[:, :, None], pairs[:, None, :]]
        gains, pair_ridges = _compute_gains(blocks, remaining[pairs], weights)
        gains[ridges > 0] = 0
        best = int(gains.argmax())
        if gains[best] <= 0:
            break
        ridges[best] = pair_ridges[best]
        columns = schur[:, pairs[best]]
        multipliers = np.linalg.solve(blocks[best] + ridges[best] * np.eye(2), columns.T).T
        remaining -= multipliers @ remaining[pairs[best]]
        schur -= multipliers @ columns.T

    all_ridges = np.tile(ridges, 2)
    selected = np.flatnonzero(all_ridges)
    amplitudes = np.zeros(2 * count)
    amplitudes[selected] = np.linalg.solve(
        matrix[np.ix_(selected, selected)] + np.diag(all_ridges[selected]), descent[selected]
    )
    return amplitudes.reshape(2, count)


def _compute_gains(blocks: Array, descents: Array, weights: Array) -> tuple[Array, Array]:
    """Return each pair's decrease of the loss, and the ridge that is equivalent to its penalty."""
    eigenvalues, eigenvectors = np.linalg.eigh(blocks)
    eigenvalues = np.maximum(eigenvalues, 1e-16)
    squares = np.einsum("kij,ki->kj", eigenvectors, descents) ** 2
    ridges = np.zeros(len(weights))
    for _ in range(4):
        amplitudes = np.sqrt(np.sum(squares / (eigenvalues + ridges[:, None]) ** 2, axis=1))
        ridges = weights / (amplitudes + 1e-30)
    gains = np.sum(squares / (eigenvalues + ridges[:, None]), axis=1) - weights * amplitudes
    return gains / 2, ridges
