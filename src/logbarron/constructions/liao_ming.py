"""Our construction for Table 1's Liao–Ming row: depth ℓ, L² error of order width^(−1/2).

It covers sℓ = 1/2, the best case of their rate N^(−sℓ). A sample is ℓ − 1 sawtooth layers of n
periods and then γ repeated n times, which by Lemma 3.2 is γ repeated n(2n)^(ℓ−1) times. n is the
least integer for which this is at least 1 + R. Modes are drawn ∝ a(1 + R)^(−s). The samples share
the layers, so their widths add up.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import block_diag

from logbarron.constructions.paper import GAMMA_OUTPUT, GammaSum, compute_gamma_bias, draw_offsets
from logbarron.constructions.shallow import validate_sampling_arguments
from logbarron.core.box import Box
from logbarron.core.types import Array, Indices, Seed
from logbarron.core.validation import MAX_ENTRIES, create_rng, validate_integer
from logbarron.kernels.sampling import draw_weighted_indices
from logbarron.networks.protocol import Layer
from logbarron.targets.protocol import Target

MAX_HIDDEN_LAYERS = 64


def count_sawtooth_periods(radii: Array, depth: int) -> Indices:
    """Return the least n with n(2n)^(depth − 1) ≥ 1 + R, for each R in `radii`."""
    roots = np.floor(((1 + radii) / 2.0 ** (depth - 1)) ** (1 / depth))
    is_too_small = roots * (2 * roots) ** (depth - 1) < 1 + radii
    return (roots + is_too_small).astype(np.intp)


def compute_importance_weights(radii: Array, depth: int) -> Array:
    """Return the factor on |f̂| in the sampling distribution of the modes."""
    return (1 + radii) ** (-0.5 / depth)


@dataclass(frozen=True, eq=False, repr=False)
class LiaoMingNetwork(GammaSum):
    """A `GammaSum` whose samples are computed in parallel, in `hidden_layers` layers."""

    kind = "liao-ming"
    hidden_layers: int

    @cached_property
    def _period_counts(self) -> Indices:
        radii = self.domain.compute_phase_spans(self.frequencies)
        return count_sawtooth_periods(radii, self.depth)[self.index]

    @property
    def depth(self) -> int:
        return int(self.hidden_layers)

    @property
    def width(self) -> int:
        return 3 * int(self._period_counts.sum()) + 1  # one unit outputs 1, for the constant

    @property
    def readout(self) -> Array:
        period_weights = np.repeat(self.weights, self._period_counts)
        return np.append(np.outer(period_weights, GAMMA_OUTPUT), self.ridges.constant)

    def layers(self) -> Iterator[Layer]:
        if self.depth > 1 and self.width**2 > MAX_ENTRIES:
            raise ValueError(f"dense layers of width {self.width:,} are too large to list")
        for layer_index in range(self.depth):
            blocks = [self._build_block(sample, layer_index) for sample in range(self.samples)]
            matrices, biases = zip(*blocks, strict=True)
            weights = block_diag(*matrices) if layer_index else np.vstack(matrices)
            if layer_index < self.depth - 1:
                yield weights, np.concatenate(biases)
            else:
                yield np.pad(weights, [(0, 1), (0, 0)]), np.append(np.concatenate(biases), 1)

    def _build_block(self, sample: int, layer_index: int) -> Layer:
        """Return one sample's block of a layer: units ReLU(gain · t + bias), for t in [0, 1]."""
        period_count = int(self._period_counts[sample])
        if layer_index < self.depth - 1:
            gain = 2 * period_count
            bias = -np.arange(2.0 * period_count)
        else:
            gain = period_count
            period_starts = np.arange(period_count)[:, None]
            bias = (compute_gamma_bias(self.offsets[sample]) - period_starts).ravel()
        if layer_index == 0:
            row = self.index[sample]
            scale = gain / (period_count * (2.0 * period_count) ** (self.depth - 1))
            input_weights = scale * self.frequencies[row]
            bias = bias + scale * self.shifted_phases[row]
        else:
            input_weights = gain * np.append(1, 2 * (-1.0) ** np.arange(1, 2 * period_count))
        return np.tile(input_weights, (len(bias), 1)), bias


def liao_ming(
    target: Target, samples: int, depth: int = 2, domain: Box | None = None, seed: Seed = 0
) -> LiaoMingNetwork:
    """Draw a wide network of fixed depth that has Liao and Ming's L² rate, samples^(−1/2).

    This is our construction for the third row of Table 1 in arXiv:2601.01295, for targets in B^s
    with s = 1/(2 · depth). A sample of frequency ξ takes about 1.5 (2|ξ|₁)^(1/depth) units.

    Args:
        target: A finite sum of cosines that is not constant.
        samples: The number of modes to draw, with replacement.
        depth: The number of hidden layers, from 1 to 64.
        domain: The box on which the network is valid. None is the unit cube.
        seed: A non-negative integer or a NumPy generator.

    Returns:
        A network of the given depth, whose width is the sum of its samples' widths plus 1.

    Raises:
        ValueError: If an argument is invalid, or if a phase can exceed 2⁴¹ on the domain.

    Example:
        >>> from logbarron.targets.cosine_sum import CosineSum
        >>> liao_ming(CosineSum([[1.0, 1.0]], [1.0]), samples=10, depth=3)
        <LiaoMingNetwork of width 31 and depth 3>
    """
    modes, box = validate_sampling_arguments(target, samples, domain)
    rng = create_rng(seed)
    depth = validate_integer("depth", depth, high=MAX_HIDDEN_LAYERS)
    radii = box.compute_phase_spans(modes.frequencies)
    importance_weights = compute_importance_weights(radii, depth)
    sampling_weights = modes.amplitudes * importance_weights
    index = draw_weighted_indices(sampling_weights, samples, rng)
    scales = sampling_weights.sum() / (samples * importance_weights[index])
    offsets, weights = draw_offsets(scales, rng)
    return LiaoMingNetwork(
        box, modes.frequencies, modes.phases, index, offsets, weights, hidden_layers=depth
    )
