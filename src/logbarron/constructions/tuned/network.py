"""The layers of `approximate`'s networks at width d + 4, which has three working units.

A slow ridge is not folded: each of its hinges is one unit that reads the inputs. A fast ridge is
folded by a factor of three per layer. After that, one unit carries the folded value and the other
two compute two hinges per layer.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from logbarron.core.box import Box
from logbarron.core.types import Array, Indices, Mask
from logbarron.networks.base import RidgeNetwork
from logbarron.networks.narrow import NarrowNetwork, Step
from logbarron.networks.ridges import RidgeSum

# y − 2 ReLU(y − c) + 2 ReLU(y − 2c) folds [0, 3c] onto [0, c].
FOLD_WEIGHTS = np.array([1.0, -2, 2])
CARRY_WEIGHTS = np.array([1.0, 0, 0])


def compute_phase_maxima(frequencies: Array, phases: Array, domain: Box) -> Array:
    """Return the largest value of each ξ·x + θ on the domain."""
    minima = domain.compute_phase_minima(frequencies) + phases
    return minima + domain.compute_phase_spans(frequencies)


def count_fold_layers(phase_maxima: Array, radices: Indices | int = 3) -> Indices:
    """Count the folds by a factor of `radices` that map [0, phase_maxima] onto [0, 1/2]."""
    fold_counts = np.ones(len(phase_maxima), np.intp)
    covered_ranges = np.full(len(phase_maxima), 0.5) * radices
    while (is_short := covered_ranges < phase_maxima).any():
        fold_counts += is_short
        covered_ranges = np.where(is_short, covered_ranges * radices, covered_ranges)
    return fold_counts


def count_layers(folded: Mask, fold_counts: Indices, knot_counts: Indices) -> int:
    """Return the depth for ridges with `knot_counts` interior knots."""
    # The last layer of a folded ridge carries nothing, so it has room for three hinges.
    hinge_layers = np.where(knot_counts > 0, np.maximum(knot_counts // 2, 1), 0)
    unfolded_layers = (knot_counts[~folded].sum() + 2) // 3
    return int((fold_counts + hinge_layers)[folded].sum() + unfolded_layers)


@dataclass(frozen=True, eq=False, repr=False)
class TunedNetwork(RidgeNetwork, NarrowNetwork):
    """The result of `approximate`: the fields of a `RidgeSum`, with hinges sorted by ridge.

    The phase of a folded ridge is never negative, and its first hinge has its knot at 0. The phase
    of an unfolded ridge stays in (0, 1/2).
    """

    kind = "tuned"
    frequencies: Array
    phases: Array
    folded: Mask
    index: Indices
    knots: Array
    weights: Array
    constant: float
    slope: Array

    @cached_property
    def ridges(self) -> RidgeSum:
        return RidgeSum(
            self.frequencies,
            self.phases,
            self.index,
            knots=self.knots,
            weights=self.weights,
            constant=self.constant,
            slope=self.slope,
        )

    @cached_property
    def phase_maxima(self) -> Array:
        return compute_phase_maxima(self.frequencies, self.phases, self.domain)

    @cached_property
    def fold_plan(self) -> tuple[Indices, Indices]:
        """For each ridge, the number of fold layers and the factor by which each one folds."""
        return count_fold_layers(self.phase_maxima), np.full(len(self.phases), 3)

    @cached_property
    def knot_counts(self) -> Indices:
        """The number of interior knots of each ridge."""
        return np.bincount(self.index, minlength=len(self.phases)) - self.folded

    @cached_property
    def depth(self) -> int:
        return max(count_layers(self.folded, self.fold_plan[0], self.knot_counts), 1)

    def iter_steps(self) -> Iterator[Step]:
        if not len(self.index):
            yield Step(np.zeros(3), output=np.zeros(3))
        yield from self._iter_unfolded_steps()
        for ridge in np.flatnonzero(self.folded):
            yield from self._iter_folded_steps(ridge)

    def _iter_unfolded_steps(self) -> Iterator[Step]:
        unfolded_hinges = np.flatnonzero(~self.folded[self.index])
        for start in range(0, len(unfolded_hinges), 3):
            hinges = unfolded_hinges[start : start + 3]
            ridges = self.index[hinges]
            from_input = np.zeros((3, self.domain.dimension))
            from_input[: len(hinges)] = self.frequencies[ridges]
            bias = _pad_to_three_units(self.phases[ridges] - self.knots[hinges])
            yield Step(bias, from_input, output=_pad_to_three_units(self.weights[hinges]))

    def _iter_folded_steps(self, ridge: np.intp) -> Iterator[Step]:
        first_hinge, stop = np.searchsorted(self.index, [ridge, ridge + 1])
        fold_count = self.fold_plan[0][ridge]
        from_fold = np.tile(FOLD_WEIGHTS, (3, 1))
        for fold in range(fold_count):
            bias = -(3.0 ** (fold_count - 1 - fold)) / 2 * np.arange(3)
            output = self.weights[first_hinge] * FOLD_WEIGHTS if fold == fold_count - 1 else None
            if fold == 0:
                from_input = np.tile(self.frequencies[ridge], (3, 1))
                yield Step(bias + self.phases[ridge], from_input, output=output)
            else:
                yield Step(bias, from_previous=from_fold, output=output)

        from_carry = np.tile(CARRY_WEIGHTS, (3, 1))
        from_previous = from_fold
        start = first_hinge + 1
        while start < stop:
            carry_count = int(stop - start > 3)  # a unit with its knot at 0 carries τ
            hinges = slice(start, min(start + 3 - carry_count, stop))
            yield Step(
                -_pad_to_three_units(self.knots[hinges], carry_count),
                from_previous=from_previous,
                output=_pad_to_three_units(self.weights[hinges], carry_count),
            )
            from_previous = from_carry
            start = hinges.stop

    @cached_property
    def _last_output(self) -> Array:
        if self.folded.any():
            *_, last_step = self._iter_folded_steps(np.flatnonzero(self.folded)[-1])
            assert last_step.output is not None
            return last_step.output
        return _pad_to_three_units(self.weights[(len(self.weights) - 1) // 3 * 3 :])

    @property
    def _affine(self) -> tuple[float, Array]:
        return self.constant, self.slope


def _pad_to_three_units(values: Array, offset: int = 0) -> Array:
    padded = np.zeros(3)
    padded[offset : offset + len(values)] = values
    return padded
