"""Worst-case float64 rounding errors in the layers of `approximate`'s networks.

The bounds hold for any order of summation. They use this fact: each addition in a sum has an error
of at most u times the larger of the sum's positive and negative parts, with u the unit round-off.
"""

import numpy as np

from logbarron.constructions.tuned.network import TunedNetwork
from logbarron.core.box import Box
from logbarron.core.types import Array, Indices
from logbarron.networks.base import EPSILON

UNIT_ROUNDOFF = 1.01 * EPSILON / 2  # the extra 1% covers terms of second order
# The positive terms of y − 2 ReLU(y − c) + 2 ReLU(y − 2c) − ... sum to at most this · radix · y.
FOLD_SUM_FACTOR = 0.6


def bound_input_rounding(frequencies: Array, phase_maxima: Array, domain: Box) -> Array:
    """Bound the error of one unit ReLU(ξ·x + bias), for each ridge."""
    spans = domain.compute_phase_spans(frequencies)
    magnitudes = domain.bound_phase_magnitudes(frequencies)
    # The first layer reads x. Later layers read the carried inputs, which lie in [sides, 2 sides].
    all_terms = np.maximum(2 * spans, magnitudes)
    terms_of_one_sign = np.maximum(spans + np.abs(frequencies @ domain.sides), magnitudes)
    additions = domain.dimension * (terms_of_one_sign + phase_maxima)
    products_and_bias = all_terms + spans + 3 * magnitudes + 2 * phase_maxima + 2
    return UNIT_ROUNDOFF * (additions + products_and_bias)


def bound_phase_rounding(
    frequencies: Array, phase_maxima: Array, plan: tuple[Indices, Indices], domain: Box
) -> Array:
    """Bound the error of each ridge's phase after the folds of `plan`, in turns."""
    fold_counts, radices = plan[0], plan[1].astype(float)
    summed_ranges = phase_maxima + radices**fold_counts / (2 * (radices - 1))
    unit_errors = bound_input_rounding(frequencies, phase_maxima, domain)
    unit_errors += UNIT_ROUNDOFF * FOLD_SUM_FACTOR * radices**2 * summed_ranges
    # A fold combines its units with weights of total magnitude 2 · radix − 1. Later folds have
    # slope ±1, so they do not amplify an error.
    return (2 * radices - 1) * unit_errors + _bound_shift_rounding(frequencies, domain)


def estimate_fold_rounding(phase_maxima: Array, radices: Indices) -> Array:
    """Return the typical error of each phase after folds of large radix, in turns."""
    return UNIT_ROUNDOFF * phase_maxima * radices**1.5 / 4


def _bound_shift_rounding(frequencies: Array, domain: Box) -> Array:
    """Bound the error of shifting the carried inputs, which all units of a ridge share."""
    shift_magnitudes = np.abs(frequencies) @ (domain.sides + np.abs(domain.lower))
    return UNIT_ROUNDOFF * (domain.dimension + 2) * shift_magnitudes


def bound_network_rounding(network: TunedNetwork) -> float:
    """Bound how far the layers, or `network(x)`, can be from the network's exact formula."""
    domain, frequencies, maxima = network.domain, network.frequencies, network.phase_maxima
    ridge_count = len(network.phases)
    total_weights = np.bincount(network.index, np.abs(network.weights), minlength=ridge_count)
    ridge_starts = np.searchsorted(network.index, np.arange(ridge_count + 1))
    radices = network.fold_plan[1].astype(float)

    unfolded_errors = bound_input_rounding(frequencies, maxima, domain)
    unfolded_errors += _bound_shift_rounding(frequencies, domain)
    last_fold_sums = FOLD_SUM_FACTOR * radices**2 / 2
    folded_errors = UNIT_ROUNDOFF * (radices * last_fold_sums + 1)
    error = total_weights @ np.where(network.folded, folded_errors, unfolded_errors)

    phase_errors = bound_phase_rounding(frequencies, maxima, network.fold_plan, domain)
    largest_partial_sum = 3 * network.magnitude  # the accumulator starts below 2 · magnitude
    for ridge in np.flatnonzero(network.folded):
        weights = network.weights[ridge_starts[ridge] : ridge_starts[ridge + 1]]
        error += np.abs(np.cumsum(weights)).max() * phase_errors[ridge]
        largest_partial_sum += abs(weights[0]) * last_fold_sums[ridge]

    term_count = len(network.index) + radices[network.folded].sum() + domain.dimension + 4
    return float(error + UNIT_ROUNDOFF * term_count * largest_partial_sum)
