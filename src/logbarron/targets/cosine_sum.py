"""Finite sums of cosines."""

import math
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from logbarron.core.spectrum import compute_spectral_weight
from logbarron.core.types import Array, Mask
from logbarron.core.validation import copy_read_only, validate_array, validate_size
from logbarron.kernels.sampling import draw_weighted_indices
from logbarron.kernels.tiling import evaluate_ridge_sum
from logbarron.targets.protocol import Draws, Modes, validate_draw_arguments

# Rounding a phase of this size changes its mode by about 1e-12 of the amplitude. Larger phases are
# reduced modulo 1 exactly, which is slower than the BLAS product.
MAX_ROUNDED_PHASE = 2.0**11
# Outside this range, squares of values overflow or their rounding errors underflow.
MIN_AMPLITUDE, MAX_AMPLITUDE = 1e-290, 1e100


class CosineSum:
    """The `Target` f(x) = Σₖ aₖ cos 2π(ξₖ·x + θₖ).

    Modes whose frequencies are equal up to sign are added together before norms and draws are
    computed, so these depend only on the function. Values are accurate to about 1e-12 of Σ|aₖ|,
    however large the phases are.

    Args:
        frequencies: The ξₖ in cycles per unit, of shape (N, d).
        amplitudes: The aₖ, of either sign, of shape (N,).
        phases: The θₖ in turns, of shape (N,). The default is zero.

    Attributes:
        frequencies: A read-only copy of the argument.
        amplitudes: A read-only copy of the argument.
        phases: A read-only copy of the argument.
        dimension: The number of inputs, d.

    Raises:
        ValueError: If the shapes differ, a number is not finite, or a size limit is exceeded.

    Example:
        >>> f = CosineSum([[1.0], [2.0]], [1.0, -0.5])
        >>> f([[0.5]]).round(12).tolist(), f.norm(), f.norm(s=1)
        ([-1.5], 1.5, 3.5)
    """

    def __init__(
        self, frequencies: ArrayLike, amplitudes: ArrayLike, phases: ArrayLike | None = None
    ) -> None:
        frequencies = validate_array("frequencies", frequencies, ("N", "d"))
        mode_count, self.dimension = frequencies.shape
        validate_size("frequencies", mode_count, self.dimension)
        if phases is None:
            phases = np.zeros(mode_count)
        self.frequencies = copy_read_only(frequencies)
        self.amplitudes = copy_read_only(validate_array("amplitudes", amplitudes, (mode_count,)))
        self.phases = copy_read_only(validate_array("phases", phases, (mode_count,)))
        largest_amplitude = np.abs(self.amplitudes).max(initial=0)
        if largest_amplitude and not MIN_AMPLITUDE <= largest_amplitude <= MAX_AMPLITUDE:
            raise ValueError(
                f"amplitudes are past the limit: the largest magnitude must be between "
                f"{MIN_AMPLITUDE:g} and {MAX_AMPLITUDE:g}, not {largest_amplitude:g}"
            )

    def __repr__(self) -> str:
        return f"<CosineSum of {len(self.amplitudes)} modes in dimension {self.dimension}>"

    def __call__(self, x: ArrayLike) -> Array:
        return self._evaluate_points(x, differentiate=False)[0]

    def gradient(self, x: ArrayLike) -> Array:
        return self.value_and_gradient(x)[1]

    def value_and_gradient(self, x: ArrayLike) -> tuple[Array, Array]:
        """Return the values (n,) and the gradients (n, d) at the points `x` (n, d), in one pass."""
        return self._evaluate_points(x, differentiate=True)

    def norm(self, s: float = 0, log: bool = False) -> float:
        return self._merged.norm(s, log)

    def modes(self, count: int = 4096, order: int = 0) -> Modes:
        return self._merged

    def draw(self, count: int, rng: np.random.Generator, order: int = 0) -> Draws:
        validate_draw_arguments(count, rng, order)
        modes = self._merged
        sampling_weights = modes.amplitudes * compute_spectral_weight(self._radii, order)
        index = draw_weighted_indices(sampling_weights, count, rng)
        return Draws(modes.frequencies, modes.phases, index)

    def _evaluate_points(self, x: ArrayLike, differentiate: bool) -> tuple[Array, Array]:
        points = validate_array("x", x, ("n", self.dimension))
        frequencies, amplitudes, phases, _ = self._merged

        def evaluate_modes(rows: Mask | slice, reduce_exactly: bool) -> tuple[Array, Array]:
            return evaluate_ridge_sum(
                frequencies[rows],
                phases[rows],
                points,
                differentiate,
                amplitudes=amplitudes[rows],
                reduce_exactly=reduce_exactly,
            )

        has_large_phase = self._find_large_phases(points)
        if not has_large_phase.any():
            return evaluate_modes(slice(None), reduce_exactly=False)
        values, gradients = evaluate_modes(has_large_phase, reduce_exactly=True)
        other_values, other_gradients = evaluate_modes(~has_large_phase, reduce_exactly=False)
        values += other_values
        gradients += other_gradients
        return values, gradients

    def _find_large_phases(self, points: Array) -> Mask:
        """Return a mask of the modes whose |ξ·x| can exceed `MAX_ROUNDED_PHASE` at `points`."""
        # A bound from the largest coordinate is several times faster than one for each axis.
        largest_coordinate = max(points.max(initial=0), -points.min(initial=0))
        has_large_phase = self._radii * largest_coordinate > MAX_ROUNDED_PHASE
        if not has_large_phase.any():
            return has_large_phase
        extents = np.abs(points.T, order="C").max(axis=1)  # a reduction over rows is slower
        return np.abs(self._merged.frequencies) @ extents > MAX_ROUNDED_PHASE

    @cached_property
    def _radii(self) -> Array:
        return self._merged.radii

    @cached_property
    def _merged(self) -> Modes:
        """The modes with positive amplitudes, and one for each frequency up to sign."""
        leading_axes = (self.frequencies != 0).argmax(axis=1)
        leading_entries = self.frequencies[np.arange(len(self.phases)), leading_axes]
        signs = np.where(leading_entries < 0, -1.0, 1.0)
        canonical = self.frequencies * signs[:, None] + 0.0  # Adding 0.0 turns −0.0 into 0.0.
        keys = canonical.view(np.dtype((np.void, canonical.itemsize * self.dimension))).ravel()
        _, first_rows, groups = np.unique(keys, return_index=True, return_inverse=True)
        is_oscillating = leading_entries[first_rows] != 0

        angles = math.tau * signs * (self.phases % 1)
        real = np.bincount(groups, self.amplitudes * np.cos(angles))
        imaginary = np.bincount(groups, self.amplitudes * np.sin(angles)) * is_oscillating
        amplitudes = np.hypot(real, imaginary)
        phases = signs[first_rows] * np.arctan2(imaginary, real) / math.tau % 1

        # A mode that is not merged keeps the caller's numbers, without the rounding above.
        is_single = (np.bincount(groups) == 1) & is_oscillating
        original_amplitudes = self.amplitudes[first_rows]
        original_phases = (self.phases[first_rows] % 1 + 0.5 * (original_amplitudes < 0)) % 1
        amplitudes = np.where(is_single, np.abs(original_amplitudes), amplitudes)
        phases = np.where(is_single, original_phases, phases)

        kept_groups = np.argsort(first_rows)
        kept_groups = kept_groups[amplitudes[kept_groups] > 0]
        frequencies = self.frequencies
        if len(kept_groups) < len(keys):
            frequencies = frequencies[first_rows[kept_groups]]
        return Modes(frequencies, amplitudes[kept_groups], phases[kept_groups])
