"""Cosines under a Gaussian window: a target whose spectrum is a density."""

import math
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import erf, ndtri

from logbarron.core.spectrum import compute_l1_norms, compute_spectral_weight
from logbarron.core.types import Array, Indices
from logbarron.core.validation import (
    copy_read_only,
    validate_array,
    validate_boolean,
    validate_integer,
    validate_nonnegative,
)
from logbarron.kernels.ridge_loops import compute_reduced_phases
from logbarron.kernels.sampling import draw_weighted_indices
from logbarron.targets.cosine_sum import CosineSum
from logbarron.targets.protocol import Draws, Modes, validate_draw_arguments


class WindowedSum:
    """The `Target` f(x) = exp(−π|x − c|²/d) Σₖ aₖ cos 2π ξₖ·(x − c), whose spectrum is a density.

    |f̂| is a mixture of Gaussians at ±ξₖ, with variance 1/(2πd) in each coordinate. The norms of B⁰
    and B¹, which scale the networks, are exact. The other norms come from a Sobol quadrature.

    Args:
        frequencies: The ξₖ in cycles per unit, of shape (N, d).
        amplitudes: The aₖ, all positive, of shape (N,).
        centre: The centre c of the window, of shape (d,).

    Attributes:
        frequencies: A read-only copy of the argument.
        amplitudes: A read-only copy of the argument.
        centre: A read-only copy of the argument.
        dimension: The number of inputs, d.

    Raises:
        ValueError: If the shapes differ, a number is not finite, or an amplitude is not positive.
    """

    def __init__(self, frequencies: ArrayLike, amplitudes: ArrayLike, centre: ArrayLike) -> None:
        validated = CosineSum(frequencies, amplitudes)
        self.frequencies, self.amplitudes = validated.frequencies, validated.amplitudes
        self.dimension = validated.dimension
        self.centre = copy_read_only(validate_array("centre", centre, (self.dimension,)))
        if not self.amplitudes.size or (self.amplitudes <= 0).any():
            raise ValueError("amplitudes of a WindowedSum must be one or more positive numbers")
        self._std = (math.tau * self.dimension) ** -0.5

    def __call__(self, x: ArrayLike) -> Array:
        _, window = self._compute_window(x)
        return window * self._carrier(x)

    def gradient(self, x: ArrayLike) -> Array:
        return self.value_and_gradient(x)[1]

    def value_and_gradient(self, x: ArrayLike) -> tuple[Array, Array]:
        """Return the values (n,) and the gradients (n, d) at the points `x` (n, d), in one pass."""
        offsets, window = self._compute_window(x)
        values, gradients = self._carrier.value_and_gradient(x)
        decay = math.tau / self.dimension * offsets * values[:, None]
        return window * values, window[:, None] * (gradients - decay)

    def norm(self, s: float = 0, log: bool = False) -> float:
        s = validate_nonnegative("s", s)
        if validate_boolean("log", log) or s not in (0, 1):
            return self._default_modes[int(s > 0)].norm(s, log)
        scaled = self.frequencies / (math.sqrt(2) * self._std)
        mean_magnitudes = self.frequencies * erf(scaled)
        mean_magnitudes += self._std * math.sqrt(2 / math.pi) * np.exp(-(scaled**2))
        return float(self.amplitudes @ compute_spectral_weight(mean_magnitudes.sum(axis=1), s))

    def draw(self, count: int, rng: np.random.Generator, order: int = 0) -> Draws:
        validate_draw_arguments(count, rng, order)
        frequencies = np.empty((0, self.dimension))
        while len(frequencies) < count:
            batch = self._draw_accepted_frequencies(count - len(frequencies), rng, order)
            frequencies = np.concatenate([frequencies, batch]) if len(frequencies) else batch
        return Draws(frequencies, self._compute_phases(frequencies), np.arange(count))

    def modes(self, count: int = 4096, order: int = 0) -> Modes:
        validate_integer("count", count)
        validate_integer("order", order, low=0, high=1)
        return self._default_modes[order] if count == 4096 else self._build_quadrature(count, order)

    def _draw_accepted_frequencies(self, count: int, rng: np.random.Generator, order: int) -> Array:
        """Propose `count` frequencies ξ = ξₖ + σz, and return the accepted ones.

        Order 1 uses rejection sampling with the bound 1 + |ξₖ|₁ + σ|z|₁ ≥ 1 + |ξ|₁. Under that
        weight, z is either normal, or normal except for one coordinate of Rayleigh magnitude.
        """
        carrier_weights = compute_spectral_weight(compute_l1_norms(self.frequencies), order)
        noise_weight = order * self._std * self.dimension * math.sqrt(2 / math.pi)
        sampling_weights = self.amplitudes * (carrier_weights + noise_weight)
        components = draw_weighted_indices(sampling_weights, count, rng)
        noise = rng.standard_normal((count, self.dimension))
        if order == 0:
            return self._shift_to_components(components, noise)
        rows = np.flatnonzero(
            rng.random(count) * (carrier_weights[components] + noise_weight) < noise_weight
        )
        columns = rng.integers(self.dimension, size=len(rows))
        noise[rows, columns] = np.copysign(rng.rayleigh(size=len(rows)), noise[rows, columns])
        upper_bounds = carrier_weights[components] + self._std * compute_l1_norms(noise)
        frequencies = self._shift_to_components(components, noise)
        return frequencies[rng.random(count) * upper_bounds <= 1 + compute_l1_norms(frequencies)]

    @cached_property
    def _carrier(self) -> CosineSum:
        """The sum without the window. The centre is in its phases, since x − c would round."""
        phases = -compute_reduced_phases(self.frequencies, self.centre)
        return CosineSum(self.frequencies, self.amplitudes, phases)

    @cached_property
    def _default_modes(self) -> tuple[Modes, Modes]:
        return self._build_quadrature(4096, 0), self._build_quadrature(4096, 1)

    def _build_quadrature(self, count: int, order: int) -> Modes:
        from scipy.stats import qmc  # The import takes half a second, so it is deferred.

        sampling_weights = self.amplitudes * compute_spectral_weight(
            compute_l1_norms(self.frequencies), order
        )
        pair_counts = np.maximum(count * sampling_weights / sampling_weights.sum() / 2, 1).astype(
            int
        )
        sobol = qmc.Sobol(self.dimension, bits=53, rng=0)
        normal = ndtri(sobol.random_base2(math.ceil(math.log2(pair_counts.max()))))
        noise = np.concatenate([sign * normal[:size] for size in pair_counts for sign in (1, -1)])
        components = np.repeat(np.arange(len(pair_counts)), 2 * pair_counts)
        frequencies = self._shift_to_components(components, noise)
        amplitudes = (self.amplitudes / (2 * pair_counts))[components]
        return Modes(frequencies, amplitudes, self._compute_phases(frequencies), exact=False)

    def _shift_to_components(self, components: Indices, noise: Array) -> Array:
        """Return ξₖ + σz, computed in place in `noise`."""
        noise *= self._std
        # Blocks avoid a temporary array as large as `noise`.
        for start in range(0, len(noise), 4096):
            noise[start : start + 4096] += self.frequencies[components[start : start + 4096]]
        return noise

    def _compute_phases(self, frequencies: Array) -> Array:
        return -(frequencies @ self.centre) % 1

    def _compute_window(self, x: ArrayLike) -> tuple[Array, Array]:
        offsets = validate_array("x", x, ("n", self.dimension)) - self.centre
        return offsets, np.exp(-math.pi / self.dimension * np.einsum("ni,ni->n", offsets, offsets))
