"""From modes and their knot counts to the ridges and hinges of a network."""

from dataclasses import replace

import numpy as np

from logbarron.constructions.enclosure import enclose_residual
from logbarron.constructions.tuned.affine import compute_affine_part
from logbarron.constructions.tuned.network import TunedNetwork
from logbarron.constructions.tuned.profiles import CosineSegments, fit_profiles
from logbarron.core.box import Box
from logbarron.core.types import Array, ErrorNorm, Indices, Mask
from logbarron.targets.protocol import Modes


def shift_phases(modes: Modes, domain: Box) -> tuple[Array, Array]:
    """Shift each θ by half turns, so that the minimum of ξ·x + θ lies in [0, 1/2).

    Returns the shifted phases, and the signs that the shifts give to the cosines.
    """
    half_turns = np.floor(2 * (domain.compute_phase_minima(modes.frequencies) + modes.phases))
    return modes.phases - half_turns / 2, 1 - 2 * (half_turns % 2)


def centre_residual(network: TunedNetwork, modes: Modes) -> TunedNetwork:
    """Replace the affine part by the one that minimises the certified L∞ bound."""
    lower, upper, slope = enclose_residual(modes, network.ridges, network.domain)
    constant = (lower + upper) / 2 - float(slope @ network.domain.centre)
    return replace(network, constant=constant, slope=slope)


def assemble_network(
    modes: Modes,
    folded: Mask,
    knot_counts: Indices,
    *,
    target_affine: tuple[float, Array],
    domain: Box,
    norm: ErrorNorm,
) -> TunedNetwork:
    """Return profiles for `modes`, plus the affine part of the remainder of the target."""
    modes_constant, modes_slope = compute_affine_part(modes, domain, order=int(norm == "H1"))
    constant = target_affine[0] - modes_constant
    slope = target_affine[1] - modes_slope
    if not len(knot_counts):
        return TunedNetwork(
            domain,
            modes.frequencies,
            modes.phases,
            folded,
            index=np.empty(0, np.intp),
            knots=np.empty(0),
            weights=np.empty(0),
            constant=constant,
            slope=slope,
        )

    half_periods = CosineSegments.create_half_periods(len(knot_counts))
    unfolded_segments = CosineSegments.from_modes(modes, domain, norm)
    segments = CosineSegments(*np.where(folded, half_periods, unfolded_segments))
    profiles = fit_profiles(segments, knot_counts, norm)
    shifted_phases, signs = shift_phases(modes, domain)
    amplitudes = np.where(folded, signs, 1) * modes.amplitudes

    # The ridge's phase is 1/4 + gain · s. An unfolded ridge maps the domain into [1/8, 3/8].
    gains = np.where(folded, 1 / 4, segments.coverage / 8)
    frequencies = modes.frequencies * np.where(folded, 1, gains / segments.half_span)[:, None]
    phases = np.where(folded, shifted_phases, 1 / 4 - frequencies @ domain.centre)
    index = profiles.segment_indices
    knots = 1 / 4 + gains[index] * profiles.knots
    weights = profiles.weights * (amplitudes / gains)[index]

    # The first piece of an unfolded profile is affine in x, so it needs no unit.
    is_affine = (profiles.knots == -1) & ~folded[index]
    slope = slope + weights[is_affine] @ frequencies[~folded]
    affine_constant = weights[is_affine] @ (phases[~folded] - knots[is_affine])
    constant += amplitudes @ profiles.start_values + affine_constant
    return TunedNetwork(
        domain,
        frequencies,
        phases,
        folded,
        index=index[~is_affine],
        knots=knots[~is_affine],
        weights=weights[~is_affine],
        constant=constant,
        slope=slope,
    )
