"""The paper's construction: Theorem 5.2 (L²) and Theorem 6.1 (H¹), merged by Lemma 5.1.

    β(t)    = ReLU(2t) − 2 ReLU(2t − 1)                 one fold of [0, 1]
    γ(t, r) = r₊ + ReLU(τ(t) − |r|)                     equation (5); τ is the distance to ℤ
    cos 2πt = −2π² ∫ cos(2πr) γ(t, r) dr                Lemma 3.1, over |r| ≤ 1/2

A sample draws ξ from the spectrum and r uniformly. Its phase, divided by 2ᴸ with
L = ⌈log₂(2 + |ξ|₁)⌉, passes through L folds and one γ layer (Lemma 3.2). The network is the mean
of m samples: width d + 4, depth Σ(L + 1), error of order m^(−1/2).

On another box (Theorems 5.7 and 6.4), each coordinate of ξ is scaled by that side of the box
before it is counted in L. The paper scales all by the diameter, which can only add folds.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from logbarron.core.box import Box, resolve_domain
from logbarron.core.spectrum import compute_l1_norms, compute_spectral_weight
from logbarron.core.types import Array, Indices, Norm, Seed
from logbarron.core.validation import (
    MAX_ENTRIES,
    create_rng,
    get_sobolev_order,
    validate_integer,
    validate_size,
)
from logbarron.kernels.ridge_loops import compute_cosines
from logbarron.networks.base import RidgeNetwork
from logbarron.networks.explicit import ExplicitNetwork
from logbarron.networks.narrow import NarrowNetwork, Step
from logbarron.networks.protocol import Layer
from logbarron.networks.ridges import RidgeSum
from logbarron.targets.protocol import Draws, Target, validate_target

# A layer's units are ReLU(gains · t + bias). The output weights combine them into β or γ − r₊.
FOLD_GAINS = np.array([2.0, 2, 0])
FOLD_BIAS = np.array([0.0, -1, 0])
FOLD_OUTPUT = np.array([1.0, -2, 0])
GAMMA_GAINS = np.array([1.0, 1, 1])
GAMMA_OUTPUT = np.array([1.0, -2, 1])


def compute_gamma_bias(offset: float) -> Array:
    """Return the biases of the three units of γ(·, r), for r = `offset`."""
    return np.array([-abs(offset), -0.5, abs(offset) - 1])


def count_folds(frequencies: Array, domain: Box) -> Indices:
    """Return L = ⌈log₂(2 + |ξ|₁)⌉ for each frequency. All code that needs L calls this."""
    # From the exponent bits, because log2 rounds at high frequencies.
    mantissas, exponents = np.frexp(2 + domain.compute_phase_spans(frequencies))
    return (exponents - (mantissas == 0.5)).astype(np.intp)


def shift_to_first_period(frequencies: Array, phases: Array, domain: Box) -> Array:
    """Add to each θ the integer that puts ξ·x + θ in [0, |ξ|₁ + 1] on the domain."""
    return phases - np.floor(domain.compute_phase_minima(frequencies) + phases)


def draw_offsets(scales: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    """Return each sample's r, and the weight on γ that makes its mean scale · cos 2πt."""
    offsets = rng.uniform(-0.5, 0.5, len(scales))
    return offsets, -2 * math.pi**2 * compute_cosines(offsets) * scales


@dataclass(frozen=True, eq=False, repr=False)
class GammaSum(RidgeNetwork):
    """Σᵢ weights[i] γ(ξ·x + θ, offsets[i]), with ξ and θ from row index[i]."""

    frequencies: Array
    phases: Array
    index: Indices
    offsets: Array
    weights: Array

    @property
    def samples(self) -> int:
        return len(self.index)

    @cached_property
    def ridges(self) -> RidgeSum:
        return RidgeSum(
            self.frequencies,
            self.phases,
            self.index,
            knots=np.abs(self.offsets),
            weights=self.weights,
            constant=float(self.weights @ np.maximum(self.offsets, 0)),
            slope=np.zeros(self.domain.dimension),
        )

    @cached_property
    def shifted_phases(self) -> Array:
        return shift_to_first_period(self.frequencies, self.phases, self.domain)


class PaperNetwork(GammaSum, NarrowNetwork):
    """A `GammaSum` whose samples are computed one after another, at width d + 4."""

    kind = "paper"

    @cached_property
    def _fold_counts(self) -> Indices:
        return count_folds(self.frequencies, self.domain)

    @cached_property
    def depth(self) -> int:
        return max(int(self._fold_counts[self.index].sum()) + self.samples, 1)

    def iter_steps(self) -> Iterator[Step]:
        if not self.samples:
            yield Step(np.zeros(3))
        fold_step = Step(FOLD_BIAS, from_previous=np.outer(FOLD_GAINS, FOLD_OUTPUT))
        gamma_weights = np.outer(GAMMA_GAINS, FOLD_OUTPUT)
        for row, offset, weight in zip(self.index, self.offsets, self.weights, strict=True):
            fold_count = int(self._fold_counts[row])
            gains = FOLD_GAINS / 2**fold_count
            bias = gains * self.shifted_phases[row] + FOLD_BIAS
            yield Step(bias, from_input=gains[:, None] * self.frequencies[row])
            yield from [fold_step] * (fold_count - 1)
            yield Step(
                compute_gamma_bias(offset),
                from_previous=gamma_weights,
                output=weight * GAMMA_OUTPUT,
            )

    def members(self) -> Iterator[ExplicitNetwork]:
        """Yield Theorem 5.2's ensemble, of width 3. The network is their mean plus a constant."""
        layers: list[Layer] = []
        for step in PaperNetwork.iter_steps(self):
            weights = step.from_previous if step.from_input is None else step.from_input
            if weights is not None:
                layers.append((weights, step.bias))
            if step.output is not None:
                yield ExplicitNetwork.from_layers(layers, self.samples * step.output, self.domain)
                layers = []

    @property
    def _last_output(self) -> Array:
        return self.weights[-1:].sum() * GAMMA_OUTPUT

    @property
    def _affine(self) -> tuple[float, Array]:
        return self.ridges.constant, self.ridges.slope


class TwoUnitNetwork(PaperNetwork):
    """The function of a `PaperNetwork` at width d + 3, with one more layer.

    On [0, 1], βᵏ(t) = 2τ(2ᵏ⁻¹t), so γ(2ᴸt, r) − r₊ is the single unit ReLU(βᴸ⁺¹(t)/2 − |r|). A fold
    takes two units, except the first: t is affine in the carried inputs, so 2t − 4 ReLU(t − 1/2)
    takes one. That unit shares a layer with the previous sample's last unit.
    """

    kind = "paper-two-unit"

    @property
    def units(self) -> int:
        return 2

    @cached_property
    def depth(self) -> int:
        return int(self._fold_counts[self.index].sum()) + self.samples + 1

    def iter_steps(self) -> Iterator[Step]:
        gains, fold_bias, fold_output = FOLD_GAINS[:2], FOLD_BIAS[:2], FOLD_OUTPUT[:2]
        fold_step = Step(fold_bias, from_previous=np.outer(gains, fold_output))
        # Unit 0 of a shared layer ends one sample, and unit 1 starts the next.
        shared_step = Step(np.zeros(2))
        for row, offset, weight in zip(self.index, self.offsets, self.weights, strict=True):
            fold_count = int(self._fold_counts[row])
            slope = self.frequencies[row] / 2**fold_count  # t = slope · x + intercept
            intercept = self.shifted_phases[row] / 2**fold_count
            yield shared_step._replace(
                bias=np.array([shared_step.bias[0], intercept - 0.5]),
                from_input=np.outer([0, 1], slope),
            )
            yield Step(
                2 * intercept * gains + fold_bias,
                from_input=np.outer(gains, 2 * slope),
                from_previous=np.outer(gains, [0, -4]),
            )
            yield from [fold_step] * (fold_count - 1)
            shared_step = Step(
                np.array([-abs(offset), 0]),
                from_previous=np.outer([0.5, 0], fold_output),
                output=np.array([weight, 0]),
            )
        yield shared_step

    @property
    def _last_output(self) -> Array:
        return np.array([self.weights[-1:].sum(), 0])


def _select_network_class(width: int | None, dimension: int) -> type[PaperNetwork]:
    if width is None or validate_integer("width", width) == dimension + 4:
        return PaperNetwork
    if width == dimension + 3:
        return TwoUnitNetwork
    raise ValueError(
        f"width must be d + 3 = {dimension + 3} or d + 4 = {dimension + 4}, not {width}. "
        "approximate takes any width"
    )


class PaperSampler:
    """Draws networks as `construct` does. The target is examined once, for any number of draws."""

    def __init__(
        self, target: Target, norm: Norm, domain: Box | None = None, width: int | None = None
    ) -> None:
        validate_target(target)
        self._target = target
        self._order = get_sobolev_order(norm)
        self._box = resolve_domain(domain, target.dimension)
        self._network_class = _select_network_class(width, target.dimension)
        self._box.validate_precision(target.modes(order=self._order).frequencies)
        self._barron_norm = target.norm(self._order)

    def draw_samples(self, sample_count: int, seed: Seed) -> PaperNetwork:
        """Return a network of `sample_count` samples."""
        sample_count = validate_integer("samples", sample_count)
        validate_size("samples", sample_count, self._box.dimension)
        rng = create_rng(seed)
        return self._build_network(self._draw_frequencies(sample_count, rng), rng)

    def draw_to_depth(self, depth: int, seed: Seed) -> PaperNetwork:
        """Return a network of as many samples as fit into `depth` layers."""
        depth = validate_integer("depth", depth, high=2 * (MAX_ENTRIES // self._box.dimension))
        rng = create_rng(seed)
        draws = self._draw_frequencies(depth // 2, rng)  # a sample takes at least two layers
        cumulative_depths = np.cumsum(count_folds(draws.frequencies, self._box)[draws.rows] + 1)
        if self._network_class is TwoUnitNetwork:
            cumulative_depths += 1
        sample_count = np.searchsorted(cumulative_depths, depth, side="right")
        return self._build_network(draws._replace(rows=draws.rows[:sample_count]), rng)

    def _draw_frequencies(self, count: int, rng: np.random.Generator) -> Draws:
        if self._barron_norm == 0:
            return Draws(np.empty((0, self._box.dimension)), np.empty(0), np.empty(0, np.intp))
        return self._target.draw(count, rng, self._order)

    def _build_network(self, draws: Draws, rng: np.random.Generator) -> PaperNetwork:
        frequencies, phases, rows = draws.drop_unused_rows()
        scales = np.full(len(phases), self._barron_norm / max(len(rows), 1))
        if self._order:
            scales /= compute_spectral_weight(compute_l1_norms(frequencies), self._order)
        offsets, weights = draw_offsets(scales[rows], rng)
        return self._network_class(self._box, frequencies, phases, rows, offsets, weights)


def construct(
    target: Target,
    samples: int | None = None,
    norm: Norm = "L2",
    domain: Box | None = None,
    seed: Seed = 0,
    *,
    depth: int | None = None,
    width: int | None = None,
) -> PaperNetwork:
    """Draw the network of Theorem 5.2 or 6.1 of arXiv:2601.01295, merged by Lemma 5.1.

    The theorems state that a draw within their bounds exists. A single draw may exceed them.

    Args:
        target: The function to approximate.
        samples: The number of samples, m in the paper. Give either `samples` or `depth`.
        norm: "L2" draws ξ ∝ |f̂|, and "H1" draws ξ ∝ (1 + |ξ|₁)|f̂|.
        domain: The box on which the network is valid. None is the unit cube.
        seed: A non-negative integer or a NumPy generator.
        depth: The largest number of hidden layers. Samples are drawn for as long as they fit. If
            the first sample does not fit, the result is the zero network.
        width: d + 4, which is the paper's width and the default, or d + 3. At width d + 3 the same
            samples give the same function with one more layer.

    Returns:
        A network in which a sample of frequency ξ takes ⌈log₂(2 + |ξ|₁)⌉ + 1 layers.

    Raises:
        ValueError: If an argument is invalid, or if a phase can exceed 2⁴¹ on the domain.

    Example:
        >>> from logbarron.targets.cosine_sum import CosineSum
        >>> construct(CosineSum([[1.0, 1.0]], [1.0]), samples=10)
        <PaperNetwork of width 6 and depth 30>
    """
    sampler = PaperSampler(target, norm, domain, width)
    if samples is not None and depth is None:
        return sampler.draw_samples(samples, seed)
    if depth is not None and samples is None:
        return sampler.draw_to_depth(depth, seed)
    raise ValueError(f"give either samples or depth, not samples={samples!r} and depth={depth!r}")
