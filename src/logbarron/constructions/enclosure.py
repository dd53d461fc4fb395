"""An interval that contains the difference between a sum of cosines and a sum of ridge profiles.

The difference is split into functions of one variable s in [−1, 1]:

- A folded ridge goes with the mode of the same frequency. Both depend only on τ.
- The unfolded ridges and the other modes are grouped by direction. The least-squares line of each
  group is taken out, because a network can hold it in its affine part.

Each function is evaluated on a grid that includes its kinks. Between two nodes at distance h, it
differs from the chord by at most h² max|g″| / 8. The intervals of all functions are added up.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from logbarron.core.box import Box
from logbarron.core.types import Array, Indices, Mask
from logbarron.networks.base import EPSILON
from logbarron.networks.ridges import RidgeSum
from logbarron.targets.protocol import Modes

NODES_PER_KNOT = 8
MAX_PHASE_MISMATCH = 0.01  # in turns, between a folded ridge and its mode
DIRECTION_TOLERANCE = 1e-12
MAX_LINEAR_SPAN = 2  # in periods. The least-squares line of a faster mode is negligible.


class Enclosure(NamedTuple):
    """lower ≤ Σ cosines − Σ profiles − slope · (x − centre) ≤ upper, on the whole domain."""

    lower: float
    upper: float
    slope: Array


class _Phase(NamedTuple):
    """A phase that is within `error` of centre + half_span · s."""

    centre: float
    half_span: float
    error: float


class _Cosine(NamedTuple):
    amplitude: float
    phase: _Phase


class _Profile(NamedTuple):
    """Σ weights · ReLU(phase − knots), with increasing knots."""

    knots: Array
    weights: Array
    phase: _Phase


def enclose_residual(modes: Modes, ridges: RidgeSum, domain: Box) -> Enclosure:
    """Enclose the sum of `modes` minus the profiles of `ridges`, without their affine part."""
    hinges = _split_hinges(ridges)
    minima = domain.compute_phase_minima(ridges.frequencies) + ridges.phases
    is_folded = (minima < 0) | (minima + domain.compute_phase_spans(ridges.frequencies) > 0.5)
    is_matched = np.zeros(len(modes.amplitudes), bool)
    intervals = [(0.0, 0.0)]
    for ridge, cosines in _match_folded_ridges(modes, ridges, is_folded, is_matched):
        knots, weights = hinges[ridge]
        profile = _Profile(knots, weights, _Phase(0.25, 0.25, 0.0))
        intervals.append(_enclose_group(cosines, [profile], remove_line=False)[:2])

    unfolded = np.flatnonzero(~is_folded)
    frequencies = np.vstack([ridges.frequencies[unfolded], modes.frequencies[~is_matched]])
    phases = np.concatenate([ridges.phases[unfolded], modes.phases[~is_matched]])
    amplitudes = modes.amplitudes[~is_matched]
    slope = np.zeros(domain.dimension)
    for rows, group_phases, gradient in _group_by_direction(frequencies, phases, domain):
        cosines, profiles = [], []
        for row, phase in zip(rows, group_phases, strict=True):
            if row < len(unfolded):
                knots, weights = hinges[unfolded[row]]
                profiles.append(_Profile(knots, weights, phase))
            else:
                cosines.append(_Cosine(amplitudes[row - len(unfolded)], phase))
        lower, upper, line_slope = _enclose_group(cosines, profiles, remove_line=True)
        line_error = float(_bound_dot_rounding(line_slope * gradient, domain))
        intervals.append((lower - line_error, upper + line_error))
        slope += line_slope * gradient
    lower_ends, upper_ends = zip(*intervals, strict=True)
    return Enclosure(math.fsum(lower_ends), math.fsum(upper_ends), slope)


def _split_hinges(ridges: RidgeSum) -> list[tuple[Array, Array]]:
    """Return the knots and weights of each ridge, sorted by knot."""
    order = np.lexsort((ridges.knots, ridges.index))
    starts = np.searchsorted(ridges.index[order], np.arange(1, len(ridges.phases)))
    return [(ridges.knots[rows], ridges.weights[rows]) for rows in np.split(order, starts)]


def _match_folded_ridges(
    modes: Modes, ridges: RidgeSum, is_folded: Mask, is_matched: Mask
) -> Iterator[tuple[np.intp, list[_Cosine]]]:
    """Yield each folded ridge with its mode, if it has one, and mark that in `is_matched`."""
    rows_by_frequency = {row.tobytes(): index for index, row in enumerate(modes.frequencies)}
    for ridge in np.flatnonzero(is_folded):
        cosines = []
        row = rows_by_frequency.get(ridges.frequencies[ridge].tobytes())
        if row is not None and not is_matched[row]:
            difference = math.fmod(modes.phases[row], 1) - math.fmod(ridges.phases[ridge], 1)
            half_turns = round(2 * difference)
            mismatch = abs(difference - half_turns / 2) + EPSILON
            if mismatch < MAX_PHASE_MISMATCH:
                is_matched[row] = True
                phase = _Phase(0.25 + half_turns % 2 / 2, 0.25, mismatch)
                cosines.append(_Cosine(modes.amplitudes[row], phase))
        yield ridge, cosines


def _group_by_direction(
    frequencies: Array, phases: Array, domain: Box
) -> Iterator[tuple[Indices, list[_Phase], Array]]:
    """Yield the rows of parallel frequencies, their phases in s, and the gradient of s."""
    if not len(phases):
        return
    half_turns = frequencies * domain.sides / 2
    half_spans = np.abs(half_turns).sum(axis=1)
    directions = half_turns / np.where(half_spans > 0, half_spans, 1)[:, None]
    # Parallel directions have equal projections on any vector. A group of directions that are not
    # parallel would only widen the interval, because their deviations count as phase errors.
    projections = directions @ np.random.default_rng(0).standard_normal(domain.dimension)
    signs = np.where(projections < 0, -1, 1)
    order = np.argsort(np.abs(projections))
    group_starts = np.flatnonzero(np.diff(np.abs(projections)[order]) > DIRECTION_TOLERANCE) + 1

    centres = frequencies @ domain.centre + phases
    rounding_errors = _bound_dot_rounding(frequencies, domain) + 4 * EPSILON * (1 + np.abs(phases))
    for rows in np.split(order, group_starts):
        direction = signs[rows[0]] * directions[rows[0]]
        signed_spans = signs[rows] * half_spans[rows]
        deviations = np.abs(half_turns[rows] - np.outer(signed_spans, direction)).sum(axis=1)
        group_phases = map(_Phase, centres[rows], signed_spans, deviations + rounding_errors[rows])
        yield rows, list(group_phases), 2 * direction / domain.sides


def _bound_dot_rounding(frequencies: Array, domain: Box) -> Array:
    return EPSILON * (domain.dimension + 4) * domain.bound_phase_magnitudes(frequencies)


def _enclose_group(
    cosines: list[_Cosine], profiles: list[_Profile], remove_line: bool
) -> tuple[float, float, float]:
    """Return the range of Σ cosines − Σ profiles − slope · s on [−1, 1], and that slope."""
    if not profiles and all(2 * abs(phase.half_span) > MAX_LINEAR_SPAN for _, phase in cosines):
        total_amplitude = math.fsum(amplitude for amplitude, _ in cosines)
        return -total_amplitude, total_amplitude, 0.0
    cell_count = NODES_PER_KNOT * (8 + max((len(profile.knots) for profile in profiles), default=0))
    grid = np.linspace(-1, 1, cell_count + 1)
    nodes = np.concatenate([grid, *(_locate_kinks(profile) for profile in profiles)])
    residuals = np.zeros(len(nodes))
    summation_error = EPSILON * (len(cosines) + len(profiles) + 8)
    margin = 0.0

    for amplitude, phase in cosines:
        chord_error = (math.tau * phase.half_span * 2 / cell_count) ** 2 / 8
        relative_margin = chord_error + math.tau * phase.error + summation_error
        if relative_margin < 0.5:
            residuals += amplitude * np.cos(math.tau * (phase.centre % 1 + phase.half_span * nodes))
            margin += abs(amplitude) * relative_margin
        else:  # the grid does not resolve this mode
            margin += abs(amplitude)

    for knots, weights, phase in profiles:
        turns = phase.centre + phase.half_span * nodes
        slopes = np.append(0, np.cumsum(weights))
        intercepts = np.append(0, np.cumsum(weights * knots))
        pieces = np.searchsorted(knots, turns)
        residuals -= slopes[pieces] * turns - intercepts[pieces]
        # A phase that leaves [0, 1/2] by rounding is folded back, which doubles its error.
        margin += 2 * phase.error * np.abs(slopes).max()
        margin += (summation_error + EPSILON * len(knots) / 2) * np.abs(weights).sum()

    line_slope = float(grid @ residuals[: len(grid)] / (grid @ grid)) if remove_line else 0.0
    residuals -= line_slope * nodes
    return float(residuals.min() - margin), float(residuals.max() + margin), line_slope


def _locate_kinks(profile: _Profile) -> Array:
    offsets = profile.knots - profile.phase.centre
    return offsets[np.abs(offsets) < abs(profile.phase.half_span)] / profile.phase.half_span
