"""Our construction for Table 1's Barron row: one hidden layer, L² error of order width^(−1/2).

    cos 2π(Ru + φ) = cos 2πφ − 2πR ∫₀¹ sin 2π(Rb + φ) 1[u > b] db

Modes are drawn ∝ aR and b uniformly. A step is two ReLUs, over a ramp of width 1/(m(1 + R)).
"""

import math

import numpy as np

from logbarron.constructions.shallow import (
    ShallowNetwork,
    normalize_modes,
    validate_sampling_arguments,
)
from logbarron.core.box import Box
from logbarron.core.types import Seed
from logbarron.core.validation import create_rng
from logbarron.kernels.sampling import draw_weighted_indices
from logbarron.targets.protocol import Target

# The least width of a ramp in u. The rounding error of a step is about ε divided by this width.
MIN_RAMP = 2.0**-40


def barron(
    target: Target, samples: int, domain: Box | None = None, seed: Seed = 0
) -> ShallowNetwork:
    """Draw a network with one hidden layer that has Barron's L² rate, samples^(−1/2).

    This is our construction for the first row of Table 1 in arXiv:2601.01295. Its error is
    proportional to Σ a|ξ|₁, so it suits targets with low frequencies only.

    Args:
        target: A finite sum of cosines that is not constant.
        samples: The number of step functions to draw. Each takes two units.
        domain: The box on which the network is valid. None is the unit cube.
        seed: A non-negative integer or a NumPy generator.

    Returns:
        A network of depth 1 and width 2 · samples + 1.

    Raises:
        ValueError: If an argument is invalid, or if samples · (1 + |ξ|₁) exceeds 2⁴⁰, where
            float64 cannot represent the steps.

    Example:
        >>> from logbarron.targets.cosine_sum import CosineSum
        >>> barron(CosineSum([[1.0, 1.0]], [1.0]), samples=10)
        <ShallowNetwork of width 21 and depth 1>
    """
    modes, box = validate_sampling_arguments(target, samples, domain)
    amplitudes, radii, start_phases, directions, origins = normalize_modes(modes, box)
    rng = create_rng(seed)
    if 1 / (samples * (1 + radii.max())) < MIN_RAMP:
        raise ValueError(
            f"samples={samples} is too many for a frequency of radius {radii.max():.3g}: "
            "the ramp width 1/(samples (1 + radius)) must be at least 2^-40"
        )
    sampling_weights = amplitudes * radii
    index = draw_weighted_indices(sampling_weights, samples, rng)
    step_positions = rng.random(samples)
    step_heights = -math.tau * sampling_weights.sum() / samples
    step_heights *= np.sin(math.tau * (radii[index] * step_positions + start_phases[index]))

    half_widths = 0.5 / (samples * (1 + radii[index]))
    ramp_starts = step_positions - half_widths
    ramp_ends = step_positions + half_widths
    slopes = step_heights / (ramp_ends - ramp_starts)
    return ShallowNetwork(
        box,
        directions,
        origins,
        index=np.repeat(index, 2),
        knots=np.column_stack([ramp_starts, ramp_ends]).ravel(),
        weights=np.column_stack([slopes, -slopes]).ravel(),
        constant=float(amplitudes @ np.cos(math.tau * start_phases)),
    )
