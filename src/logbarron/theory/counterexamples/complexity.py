"""Corrections to Section 4.2. Expectations are exact, by enumeration of all sign vectors."""

import math
from itertools import pairwise, product

import numpy as np
from scipy.special import ndtr

from logbarron.core.types import Array
from logbarron.rademacher.process import compute_ball_weights
from logbarron.theory.counterexamples.correction import (
    FALSE_STATEMENT,
    PROOF_GAP,
    Correction,
    Inequality,
)

PRINTED_HOEFFDING_CONSTANT = 4 * math.pi**2
HOEFFDING_CONSTANT = 8 * math.pi**2
METRIC_TRUNCATION = 1
SHELL_EDGES = np.array([0, 1, 2, 4, 8, 16, 32])


def correct_dudley_integral() -> Correction:
    process_values = np.array([-1.0, 1.0])  # of Z at the only index, equally likely
    covering_number = 1

    # The textbook inequality is cited. Its use in step (8) needs the truncated metric.
    rng = np.random.default_rng(0)
    point_sets = [np.ones(10), *(rng.uniform(-1, 1, count) for count in (2, 5, 10))]
    tail_ratios = []
    for points, frequency, distance in product(
        point_sets, (0, 0.25, 3.1), (0.001, 0.03, 0.5, 1.5, 40.5)
    ):
        levels, tails = _compute_increment_tails(points, frequency, distance)
        metric = min(distance, METRIC_TRUNCATION)
        bounds = _bound_increment_tails(levels, len(points), metric, HOEFFDING_CONSTANT)
        tail_ratios.append(float((tails / bounds).max()))
    return Correction(
        id="dudley",
        location="Proposition 4.7",
        kind=FALSE_STATEMENT,
        claim_ids=("proposition-4.7",),
        example="E sup |Z| for Z = ±1 on a single point, against the entropy integral",
        printed=Inequality(np.abs(process_values).mean(), math.sqrt(math.log(covering_number))),
        repair="Add E|Z(t₀)|, and integrate up to the diameter. In step (8), truncate the metric "
        "at 1, so that the integral still ends there",
        repair_test="Largest ratio of an increment's tail to its sub-Gaussian bound in the "
        f"truncated metric, over {len(tail_ratios)} cases",
        repaired=Inequality(max(tail_ratios), 1),
    )


def correct_hoeffding_constant() -> Correction:
    point_count, distance = 10, 0.001
    levels, tails = _compute_increment_tails(np.ones(point_count), 0.25, distance)

    def compare_last_tail(constant: float) -> Inequality:
        bounds = _bound_increment_tails(levels, point_count, distance, constant)
        return Inequality(tails[-1], bounds[-1])

    return Correction(
        id="hoeffding",
        location="Proof of Theorem 4.8",
        kind=PROOF_GAP,
        claim_ids=("theorem-4.8",),
        example="Probability of the largest increment for ten points at 1, from ξ = 1/4 to 0.251",
        printed=compare_last_tail(PRINTED_HOEFFDING_CONSTANT),
        repair="Hoeffding's inequality gives 8π² where 4π² is printed",
        repair_test="The same example",
        repaired=compare_last_tail(HOEFFDING_CONSTANT),
    )


def correct_supremum_exchange() -> Correction:
    example_points = np.array([0, 1 / 8])
    example_suprema = _compute_shell_suprema(example_points)

    rng = np.random.default_rng(0)
    point_sets = [example_points, *(rng.uniform(-1, 1, count) for count in range(2, 9))]
    ratios = []
    for points in point_sets:
        suprema = math.sqrt(len(points)) * _compute_shell_suprema(points)
        ratios.append(suprema.max(axis=1).mean() / _bound_expected_maximum(suprema.mean(axis=0)))
    return Correction(
        id="exchange",
        location="Step (7) in the proof of Theorem 4.8",
        kind=PROOF_GAP,
        claim_ids=("theorem-4.8",),
        example="E sup over shells for the points 0 and 1/8, against sup E, with exact weights",
        printed=Inequality(example_suprema.max(axis=1).mean(), example_suprema.mean(axis=0).max()),
        repair="Add up each shell's expected excess over a level, bounded by McDiarmid's "
        "inequality",
        repair_test=f"Largest ratio of E sup to that bound, over {len(ratios)} point sets",
        repaired=Inequality(max(ratios), 1),
    )


def _enumerate_signs(point_count: int) -> Array:
    return np.array(list(product((-1.0, 1.0), repeat=point_count)))


def _compute_increment_tails(
    points: Array, frequency: float, distance: float
) -> tuple[Array, Array]:
    """Return the sorted values u of |Re Z(ξ + distance) − Re Z(ξ)|, and P(increment ≥ u)."""
    start, end = (np.cos(math.tau * xi * points) for xi in (frequency, frequency + distance))
    levels = np.sort(np.abs(_enumerate_signs(len(points)) @ (end - start))) / len(points)
    return levels, 1 - np.searchsorted(levels, levels) / len(levels)


def _bound_increment_tails(
    levels: Array, point_count: int, metric: float, constant: float
) -> Array:
    return 2 * np.exp(-point_count * levels**2 / (constant * metric**2))


def _compute_shell_suprema(points: Array) -> Array:
    """Return the largest |Z(ξ)| / log₂(2 + ξ) on a grid, with shape (sign vectors, shells)."""
    signs = _enumerate_signs(len(points))
    suprema = []
    for inner_radius, outer_radius in pairwise(SHELL_EDGES):
        frequencies = np.linspace(inner_radius, outer_radius, 2001)
        process = signs @ np.exp(1j * math.tau * np.outer(points, frequencies)) / len(points)
        suprema.append((np.abs(process) / compute_ball_weights(frequencies)).max(axis=1))
    return np.column_stack(suprema)


def _bound_expected_maximum(shell_means: Array) -> float:
    """Bound E maxₖ Wₖ from the means of Wₖ, which is √n times the supremum over shell k."""
    shell_weights = compute_ball_weights(SHELL_EDGES[:-1])
    levels = shell_means.max() + np.linspace(0, 3, 301)
    excesses = _bound_expected_excess((levels[:, None] - shell_means) * shell_weights)
    return float((levels + (excesses / shell_weights).sum(axis=1)).min())


def _bound_expected_excess(margins: Array) -> Array:
    """Bound E(X − margin)₊ for any X with P(X > u) ≤ exp(−u²/2)."""
    return math.sqrt(math.tau) * ndtr(-margins)


COMPLEXITY_CORRECTIONS = (
    correct_dudley_integral,
    correct_hoeffding_constant,
    correct_supremum_exchange,
)
