"""The families of targets that the experiments use."""

import numpy as np

from logbarron.core.types import Array, Seed
from logbarron.core.validation import (
    MAX_DIMENSION,
    create_rng,
    validate_integer,
    validate_positive,
    validate_size,
)
from logbarron.targets.cosine_sum import MIN_AMPLITUDE, CosineSum
from logbarron.targets.windowed import WindowedSum

MAX_OCTAVES = 40


def compute_envelope(radii: Array, dimension: int) -> Array:
    """Return the decay of the paper's Figure 1: 1 / ((1 + |ξ|₁ᵈ) log₂(2 + |ξ|₁)³)."""
    return np.exp(-np.logaddexp(0, dimension * np.log(radii))) / np.log2(2 + radii) ** 3


def draw_directions(count: int, dimension: int, rng: np.random.Generator) -> Array:
    """Draw `count` directions uniformly from the ℓ¹ sphere.

    The gaps between sorted multiples of 2⁻⁴⁰ add up to exactly 1, so that rounding cannot move a
    frequency with |ξ|₁ = 2 from two folds to three.
    """
    validate_integer("dimension", dimension, high=MAX_DIMENSION)
    validate_size("modes", count, dimension)
    breakpoints = np.sort(rng.integers(2**40, size=(count, dimension - 1)), axis=1) / 2**40
    return np.diff(breakpoints, prepend=0, append=1) * rng.choice([-1, 1], (count, dimension))


def figure1_target(
    dimension: int, modes: int = 512, lowest: float = 0.5, highest: float = 64, seed: Seed = 0
) -> CosineSum:
    """Build the target of the paper's Figure 1: (1/N) Σⱼ envelope(ξⱼ) cos 2π ξⱼ·x.

    The envelope is 1 / ((1 + |ξ|₁ᵈ) log₂(2 + |ξ|₁)³). The paper gives neither N nor the
    distribution of ξ. Here, directions are uniform on the ℓ¹ sphere and |ξ|₁ is log-uniform.

    Args:
        dimension: The number of inputs, d.
        modes: The number of modes, N.
        lowest: The lower bound of |ξ|₁.
        highest: The upper bound of |ξ|₁.
        seed: An integer or a NumPy generator.

    Returns:
        The target, which is the real part of the sum in the figure's caption.

    Raises:
        ValueError: If an argument is out of range, or all amplitudes underflow.
    """
    if validate_positive("lowest", lowest) > validate_positive("highest", highest):
        raise ValueError(f"lowest ({lowest}) must not exceed highest ({highest})")
    rng = create_rng(seed)
    directions = draw_directions(validate_integer("modes", modes), dimension, rng)
    radii = np.exp(rng.uniform(np.log(lowest), np.log(highest), modes))
    amplitudes = compute_envelope(radii, dimension) / modes
    if amplitudes.max() < MIN_AMPLITUDE:
        raise ValueError(
            f"the target underflows: with dimension={dimension} and lowest={lowest}, every "
            f"amplitude is below {MIN_AMPLITUDE:g}. Reduce dimension or lowest"
        )
    return CosineSum(directions * radii[:, None], amplitudes)


def lacunary(
    dimension: int, octaves: int = MAX_OCTAVES, power: float = 3, order: int = 0, seed: Seed = 0
) -> CosineSum:
    """Build Σₖ 2^(−k·order) k^(−power) cos 2π(ξₖ·x + θₖ), with |ξₖ|₁ = 2ᵏ for k = 1, ..., octaves.

    For power > 2, the norm of B^{order,log} converges as octaves are added, while the norm of
    B^{order+s} diverges for every s > 0. Directions and phases are random.

    Args:
        dimension: The number of inputs, d.
        octaves: The number of modes, at most 40.
        power: The exponent of the polynomial decay of the amplitudes.
        order: 0 for a target in B^log, or 1 for a target in B^{1,log}.
        seed: An integer or a NumPy generator.

    Returns:
        The target. For one seed, fewer octaves give a partial sum.

    Raises:
        ValueError: If an argument is out of range.

    Example:
        >>> lacunary(2, octaves=2).modes().radii.tolist()
        [2.0, 4.0]
    """
    octaves = validate_integer("octaves", octaves, high=MAX_OCTAVES)
    order = validate_integer("order", order, low=0, high=1)
    power = validate_positive("power", power)
    rng = create_rng(seed)
    directions = draw_directions(MAX_OCTAVES, dimension, rng)
    phases = rng.random(MAX_OCTAVES)
    k = np.arange(1.0, octaves + 1)
    amplitudes = 2 ** (-k * order) * k**-power
    return CosineSum(directions[:octaves] * 2 ** k[:, None], amplitudes, phases[:octaves])


def windowed_lacunary(
    dimension: int, octaves: int = MAX_OCTAVES, power: float = 3, order: int = 0, seed: Seed = 0
) -> WindowedSum:
    """Build the modes of `lacunary` under a Gaussian window at the centre of the unit cube.

    Args:
        dimension: The number of inputs, d.
        octaves: The number of modes, at most 40.
        power: The exponent of the polynomial decay of the amplitudes.
        order: 0 for a target in B^log, or 1 for a target in B^{1,log}.
        seed: An integer or a NumPy generator.

    Returns:
        The target. For one seed, fewer octaves give a partial sum.

    Raises:
        ValueError: If an argument is out of range.
    """
    carrier = lacunary(dimension, octaves, power, order, seed)
    return WindowedSum(carrier.frequencies, carrier.amplitudes, np.full(dimension, 0.5))
