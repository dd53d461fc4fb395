"""The best affine fit to a sum of cosines on a box, in closed form."""

import math

import numpy as np

from logbarron.core.box import Box
from logbarron.core.types import Array
from logbarron.targets.protocol import Modes

BLOCK_ENTRIES = 2**18  # frequency coordinates processed at a time


def compute_affine_part(modes: Modes, domain: Box, order: int) -> tuple[float, Array]:
    """Return c and v of the projection onto c + v·x, in L² (order 0) or H¹ (order 1)."""
    mean = 0.0
    moments = np.zeros(domain.dimension)  # E[(xᵢ − centreᵢ) f] + order · E[∂ᵢf]
    block_size = max(BLOCK_ENTRIES // domain.dimension, 1)
    for start in range(0, len(modes.amplitudes), block_size):
        block = slice(start, start + block_size)
        frequencies = modes.frequencies[block]
        turns = frequencies * domain.sides
        damped_amplitudes = modes.amplitudes[block] * np.sinc(turns).prod(axis=1)
        angles = math.tau * ((frequencies @ domain.centre + modes.phases[block]) % 1)
        mean += damped_amplitudes @ np.cos(angles)
        moment_factors = domain.sides / 2 * _compute_bessel_ratio(math.pi * turns)
        moment_factors += order * math.tau * frequencies
        moments -= (damped_amplitudes * np.sin(angles)) @ moment_factors
    slope = moments / (domain.sides**2 / 12 + order)
    return float(mean - slope @ domain.centre), slope


def _compute_bessel_ratio(z: Array) -> Array:
    """Return j₁(z)/j₀(z) = 1/z − cot z, from its series where that difference cancels."""
    is_small = np.abs(z) < 0.01
    large_z = np.where(is_small, 1, z)
    series = z / 3 + z**3 / 45 + 2 * z**5 / 945
    return np.where(is_small, series, 1 / large_z - 1 / np.tan(large_z))
