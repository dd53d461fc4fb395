"""The layers of `approximate`'s networks at any width from d + 2."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from logbarron.constructions.tuned.network import TunedNetwork
from logbarron.constructions.tuned.rounding import bound_network_rounding
from logbarron.constructions.tuned.schedule import (
    CARRYING_BLOCK,
    FOLD_BLOCK,
    FoldPlan,
    count_scheduled_layers,
    schedule_blocks,
)
from logbarron.core.types import Array, Indices
from logbarron.networks.narrow import Step

MAX_FOLDS = 44  # of radix 2, at the precision limit of the phases


@dataclass(frozen=True, eq=False, repr=False)
class ScheduledNetwork(TunedNetwork):
    """The function of a `TunedNetwork`, in layers of `unit_count` working units.

    `fold_counts` and `radices` have one entry for each ridge, and are unused if it is not folded.
    """

    kind = "scheduled"
    unit_count: int
    fold_counts: Indices
    radices: Indices

    def __post_init__(self) -> None:
        # These fields may come from a file, and the schedule does not validate them.
        fold_counts, radices = self._folded_plan
        if (
            self.unit_count < 1
            or ((fold_counts < 1) | (fold_counts > MAX_FOLDS)).any()
            or ((radices < 2) | (radices > self.unit_count)).any()
            or (self.knot_counts < 0).any()
        ):
            raise ValueError(f"the folds do not fit in layers of unit_count={self.unit_count}")

    @property
    def units(self) -> int:
        return int(self.unit_count)

    @cached_property
    def fold_plan(self) -> tuple[Indices, Indices]:
        return self.fold_counts, self.radices

    @cached_property
    def _folded_plan(self) -> FoldPlan:
        return FoldPlan(self.fold_counts, self.radices).select_rows(self.folded)

    @cached_property
    def depth(self) -> int:
        depth = count_scheduled_layers(
            self._folded_plan,
            self.knot_counts[self.folded],
            unfolded_hinges=int(self.knot_counts[~self.folded].sum()),
            unit_count=self.units,
            max_depth=len(self.index) + int(self._folded_plan.fold_counts.sum()),
        )
        return max(depth, 1)

    @property
    def rounding(self) -> float:
        # The inherited estimate does not allow for folds of large radix.
        return max(super().rounding, 2 * bound_network_rounding(self))

    def iter_steps(self) -> Iterator[Step]:
        blocks = schedule_blocks(
            self._folded_plan, self.knot_counts[self.folded], self.units, self.depth
        )
        layer_starts = np.searchsorted(blocks[:, 1], np.arange(self.depth + 1))
        writers = [_RidgeWriter(self, ridge) for ridge in np.flatnonzero(self.folded)]
        unfolded_hinges = np.flatnonzero(~self.folded[self.index])
        for layer in range(self.depth):
            arrays = _LayerArrays(self.units, self.domain.dimension, is_first=layer == 0)
            layer_blocks = blocks[layer_starts[layer] : layer_starts[layer + 1]]
            for writer_index, _, first_unit, size, block_type in layer_blocks.tolist():
                units = slice(first_unit, first_unit + size)
                if block_type == FOLD_BLOCK:
                    writers[writer_index].write_fold(arrays, units)
                else:
                    writers[writer_index].write_hinges(arrays, units, block_type == CARRYING_BLOCK)

            used_count = layer_blocks[:, 3].sum()
            hinges, unfolded_hinges = np.split(unfolded_hinges, [self.units - used_count])
            units = slice(used_count, used_count + len(hinges))
            arrays.from_input[units] = self.frequencies[self.index[hinges]]
            arrays.bias[units] = self.phases[self.index[hinges]] - self.knots[hinges]
            arrays.output[units] = self.weights[hinges]
            yield arrays.convert_to_step()

    @cached_property
    def _last_output(self) -> Array:
        last_step = deque(self.iter_steps(), maxlen=1)[0]
        assert last_step.output is not None
        return last_step.output


class _LayerArrays:
    """The fields of one `Step`, while they are being filled in."""

    def __init__(self, unit_count: int, dimension: int, is_first: bool) -> None:
        self.bias = np.zeros(unit_count)
        self.from_input = np.zeros((unit_count, dimension))
        self.from_previous = np.zeros((unit_count, 0 if is_first else unit_count))
        self.output = np.zeros(unit_count)

    def convert_to_step(self) -> Step:
        from_previous = self.from_previous if self.from_previous.size else None
        return Step(self.bias, self.from_input, from_previous, self.output)


class _RidgeWriter:
    """Writes the blocks of one folded ridge, in the order of the layers."""

    def __init__(self, network: ScheduledNetwork, ridge: np.intp) -> None:
        self.network = network
        self.ridge = ridge
        self.remaining_folds = int(network.fold_counts[ridge])
        self.first_hinge = int(np.searchsorted(network.index, ridge))
        self.next_hinge = self.first_hinge + 1
        # The folded phase is source_weights · (the units source_units of the previous layer).
        self.source_units: slice | None = None
        self.source_weights = np.ones(1)

    def write_fold(self, arrays: _LayerArrays, units: slice) -> None:
        """Write y − 2 ReLU(y − c) + 2 ReLU(y − 2c) − ..., which folds [0, nc] onto [0, c]."""
        radix = units.stop - units.start
        self.remaining_folds -= 1
        arrays.bias[units] = -(float(radix) ** self.remaining_folds) / 2 * np.arange(radix)
        if self.source_units is None:
            arrays.from_input[units] = self.network.frequencies[self.ridge]
            arrays.bias[units] += self.network.phases[self.ridge]
        else:
            arrays.from_previous[units, self.source_units] = self.source_weights
        self.source_units = units
        self.source_weights = np.append(1, 2 * (-1.0) ** np.arange(1, radix))
        if not self.remaining_folds:  # the first hinge has its knot at 0, so it equals τ
            arrays.output[units] = self.network.weights[self.first_hinge] * self.source_weights

    def write_hinges(self, arrays: _LayerArrays, units: slice, has_carry: bool) -> None:
        """Write the next hinges. With `has_carry`, the first unit carries τ to the next layer."""
        arrays.from_previous[units, self.source_units] = self.source_weights
        hinge_units = slice(units.start + has_carry, units.stop)
        hinges = slice(self.next_hinge, self.next_hinge + hinge_units.stop - hinge_units.start)
        arrays.bias[hinge_units] = -self.network.knots[hinges]
        arrays.output[hinge_units] = self.network.weights[hinges]
        self.next_hinge = hinges.stop
        self.source_units = slice(units.start, units.start + 1)
        self.source_weights = np.ones(1)
