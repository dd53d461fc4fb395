"""Our construction for Table 1's Siegel–Xu row: one hidden layer, H¹ error of order width^(−1/2).

    cos 2π(Ru + φ) = cos 2πφ − 2πR u sin 2πφ − 4π²R² ∫₀¹ cos 2π(Rb + φ) ReLU(u − b) db

Modes are drawn ∝ aR² and b uniformly. One more unit holds the affine part of all modes.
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
from logbarron.targets.protocol import Modes, Target


def siegel_xu(
    target: Target, samples: int, domain: Box | None = None, seed: Seed = 0
) -> ShallowNetwork:
    """Draw a network with one hidden layer that has Siegel and Xu's H¹ rate, samples^(−1/2).

    This is our construction for the second row of Table 1 in arXiv:2601.01295. Its error is
    proportional to Σ a|ξ|₁², so it suits targets with low frequencies only.

    Args:
        target: A finite sum of cosines that is not constant.
        samples: The number of ReLU units to draw.
        domain: The box on which the network is valid. None is the unit cube.
        seed: A non-negative integer or a NumPy generator.

    Returns:
        A network of depth 1 and width samples + 2.

    Raises:
        ValueError: If an argument is invalid, or if a phase can exceed 2⁴¹ on the domain.

    Example:
        >>> from logbarron.targets.cosine_sum import CosineSum
        >>> siegel_xu(CosineSum([[1.0, 1.0]], [1.0]), samples=10)
        <ShallowNetwork of width 12 and depth 1>
    """
    modes, box = validate_sampling_arguments(target, samples, domain)
    amplitudes, radii, start_phases, directions, origins = normalize_modes(modes, box)
    rng = create_rng(seed)
    sampling_weights = amplitudes * radii**2
    index = draw_weighted_indices(sampling_weights, samples, rng)
    knots = rng.random(samples)
    weights = -(math.tau**2) * sampling_weights.sum() / samples
    weights *= np.cos(math.tau * (radii[index] * knots + start_phases[index]))

    slopes = -math.tau * amplitudes * radii * np.sin(math.tau * start_phases)
    gradient = slopes @ directions
    constant = amplitudes @ np.cos(math.tau * start_phases) + slopes @ origins
    # gradient · x = R u + its minimum, and u = ReLU(u + 1/2) − 1/2 on the whole box.
    linear_part = normalize_modes(Modes(gradient[None], np.ones(1), np.zeros(1)), box)
    return ShallowNetwork(
        box,
        np.vstack([directions, linear_part.directions]),
        np.append(origins, linear_part.origins),
        index=np.append(index, len(amplitudes)),
        knots=np.append(knots, -0.5),
        weights=np.append(weights, linear_part.radii),
        constant=float(constant + box.compute_phase_minima(gradient) - linear_part.radii[0] / 2),
    )
