"""Placement of folded ridges in layers of any number of working units.

A folded ridge occupies one block of units in each of several consecutive layers: first its folds,
then its hinges. Every hinge block except the last has one more unit, which carries τ onwards.

Ridges are placed from the last layer backwards, those with the most folds first. A ridge's hinges
take all free units, and its folds go in the layers before them, beside the hinges of later ridges.
The hinges of unfolded ridges depend only on the inputs, so they fill the units that remain.
"""

from typing import NamedTuple

import numpy as np

from logbarron.constructions.tuned.network import count_fold_layers
from logbarron.core.types import Array, Indices, Mask
from logbarron.kernels.compilation import compile_cached

FOLD_BLOCK, CARRYING_BLOCK, FINAL_BLOCK = range(3)
BLOCK_FIELDS = 5  # ridge, layer, first unit, unit count, block type


class FoldPlan(NamedTuple):
    """For each ridge, its number of fold layers and its radix.

    A fold of radix n takes n units and divides the range of the phase by n.
    """

    fold_counts: Indices
    radices: Indices

    def select_rows(self, index: Indices | Mask) -> "FoldPlan":
        return FoldPlan(self.fold_counts[index], self.radices[index])


def plan_folds(phase_maxima: Array, unit_count: int, preferred_layers: int) -> FoldPlan:
    """Choose the least radices that fold in `preferred_layers`, as far as `unit_count` allows."""
    # Radix 3 needs the fewest units in total. A larger one is free if it fills spare units.
    default_radix = max(unit_count // max(unit_count // 3, 1), 2)
    required_radices = np.ceil((2 * phase_maxima) ** (1 / preferred_layers))
    radices = np.clip(required_radices, default_radix, max(unit_count, 2)).astype(np.intp)
    return FoldPlan(count_fold_layers(phase_maxima, radices), radices)


def count_scheduled_layers(
    plan: FoldPlan, knot_counts: Indices, unfolded_hinges: int, unit_count: int, max_depth: int
) -> int:
    """Return the depth of the schedule, or any larger number if it exceeds `max_depth`.

    `plan` and `knot_counts` describe the folded ridges only.
    """
    least_units = plan.fold_counts @ plan.radices + knot_counts.sum() + unfolded_hinges
    if least_units > max_depth * unit_count:
        return max_depth + 1
    used_units, _ = _run_placement(plan, knot_counts, unit_count, max_depth, block_count=0)
    folded_depth = np.flatnonzero(used_units).max(initial=-1) + 1
    return int(max(folded_depth, -(-(used_units.sum() + unfolded_hinges) // unit_count)))


def schedule_blocks(plan: FoldPlan, knot_counts: Indices, unit_count: int, depth: int) -> Indices:
    """Return rows of (ridge, layer, first unit, unit count, block type), sorted by layer."""
    # Consecutive ridges share at most one layer of hinges.
    block_count = int(plan.fold_counts.sum()) + len(knot_counts) + depth
    _, blocks = _run_placement(plan, knot_counts, unit_count, depth, block_count)
    blocks = blocks[blocks[:, 3] > 0]
    blocks[:, 1] = depth - 1 - blocks[:, 1]
    return blocks[np.argsort(blocks[:, 1], kind="stable")]


def _run_placement(
    plan: FoldPlan, knot_counts: Indices, unit_count: int, max_depth: int, block_count: int
) -> tuple[Indices, Indices]:
    ridges = np.column_stack([np.arange(len(knot_counts)), *plan, knot_counts]).astype(np.intp)
    ridges = np.ascontiguousarray(ridges[np.argsort(-plan.fold_counts, kind="stable")])
    used_units = np.zeros(max_depth + 2, np.intp)
    blocks = np.zeros((block_count, BLOCK_FIELDS), np.intp)
    if not _assign_ridges(ridges, int(unit_count), used_units, blocks):
        used_units[-1] = 1  # marks the schedule as deeper than max_depth
    return used_units, blocks


@compile_cached
def _assign_ridges(ridges: Indices, unit_count: int, used_units: Indices, blocks: Indices) -> bool:
    """Fill `used_units` and, unless it is empty, `blocks`. Layers count from the last one.

    Returns False if the ridges do not fit in len(used_units) − 2 layers.
    """
    max_depth = len(used_units) - 2
    frontier = 0  # after this layer, the number of free units never decreases
    block_index = 0
    for row in range(len(ridges)):
        ridge, remaining_folds, radix, remaining_hinges = ridges[row]
        final_block_units = 1 if remaining_hinges else radix
        while frontier < max_depth and (
            used_units[frontier] + final_block_units > unit_count
            or used_units[frontier + 1] + radix > unit_count
        ):
            frontier += 1

        layer = frontier
        block_type = FINAL_BLOCK
        while remaining_folds:
            if layer >= max_depth:
                return False
            if remaining_hinges:
                carry_count = int(block_type == CARRYING_BLOCK)
                size = min(remaining_hinges + carry_count, unit_count - used_units[layer])
                remaining_hinges -= size - carry_count
                frontier = layer
            else:
                block_type = FOLD_BLOCK
                size = radix
                remaining_folds -= 1
            if block_index < len(blocks):
                block = (ridge, layer, used_units[layer], size, block_type)
                for field in range(BLOCK_FIELDS):
                    blocks[block_index, field] = block[field]
            block_index += 1
            used_units[layer] += size
            block_type = CARRYING_BLOCK
            layer += 1
    return True
