"""Allocation of a depth budget to the modes, with one Lagrange multiplier.

For a given multiplier, each mode takes the option that minimises loss + multiplier · layers. The
options are to be dropped, unfolded or folded, each with its best number of knots. Bisection finds
the least multiplier at which the network fits in the budget.

At every width, costs are counted in layers of three working units.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from logbarron.constructions.tuned.error_model import ErrorModel
from logbarron.constructions.tuned.network import count_layers
from logbarron.constructions.tuned.schedule import FoldPlan, count_scheduled_layers
from logbarron.core.types import Array, Indices

DROPPED, UNFOLDED, FOLDED = range(3)
LOG_MULTIPLIER_RANGE = (-90.0, 10.0)  # losses are scaled to at most 1
BISECTION_STEPS = 32


class Allocation(NamedTuple):
    """The option and the number of interior knots of each mode, with the resulting totals."""

    options: Indices
    knot_counts: Indices
    depth: int
    predicted_error: float


class DepthAllocator:
    """Allocates layers of three working units. Arrays of two rows are as in `ErrorModel`.

    `phase_errors` holds the rounding error that the folds of `plan` would cause in each mode.
    """

    def __init__(self, model: ErrorModel, plan: FoldPlan, phase_errors: Array) -> None:
        self.model = model
        self.plan = plan
        self.rounding_losses = model.predict_rounding_losses(phase_errors)
        self.fixed_layers = np.stack([np.zeros(len(plan.fold_counts)), plan.fold_counts])
        self.layers_per_knot = np.array([[1 / 3], [1 / 2]])

    def estimate_coarse_layers(self) -> Array:
        """Return the layers that reduce each mode's loss by a factor of 100."""
        knot_counts = self.model.estimate_coarse_knot_counts()
        return (self.fixed_layers + self.layers_per_knot * knot_counts).min(axis=0)

    def allocate_depth(self, depth: int) -> Allocation:
        """Return the allocation of least predicted error within `depth` layers."""
        # The depth jumps where a mode changes its option, so try the options on both sides.
        below, above = _bisect_multiplier(self.allocate_layers, depth)
        bracket_ends = [above] if np.array_equal(below.options, above.options) else [below, above]
        allocations = []
        for bracket_end in bracket_ends:
            allocate_knots = partial(self.allocate_layers, options=bracket_end.options)
            allocations.append(_bisect_multiplier(allocate_knots, depth)[1])
            allocations.append(bracket_end)
        feasible = [allocation for allocation in allocations if allocation.depth <= depth]
        return min(feasible, key=lambda allocation: allocation.predicted_error)

    def allocate_layers(
        self, lagrange_multiplier: float, options: Indices | None = None
    ) -> Allocation:
        """Optimise each mode separately. If `options` is given, only the knot counts are free."""
        optimum = self.model.optimize_knot_counts(lagrange_multiplier * self.layers_per_knot)
        knot_counts, layer_counts = self._round_knot_counts(optimum)
        losses = np.vstack([self.model.dropped_losses, self.model.predict_losses(knot_counts)])
        losses[FOLDED] += self.rounding_losses
        if options is None:
            dropped, (unfolded, folded) = losses[0], losses[1:] + lagrange_multiplier * layer_counts
            options = np.where(unfolded < dropped, UNFOLDED, DROPPED)
            options[folded < np.minimum(dropped, unfolded)] = FOLDED
        kept_counts = np.where(options == FOLDED, knot_counts[1], knot_counts[0])
        selected_counts = (kept_counts * (options != DROPPED)).astype(np.intp)
        selected_losses = losses[options, np.arange(len(options))]
        return Allocation(
            options,
            selected_counts,
            depth=self._count_layers(options, selected_counts),
            predicted_error=self.model.convert_to_error(selected_losses.sum()),
        )

    def _round_knot_counts(self, optimum: Array) -> tuple[Array, Array]:
        """Return whole knot counts near `optimum`, and the layers that they take."""
        unfolded = np.maximum(np.rint(optimum[0]), 1)
        # j layers hold 2j + 1 knots of a folded ridge.
        hinge_layers = np.maximum(np.rint((optimum[1] - 1) / 2), 1)
        folded = np.where(optimum[1] < 1, 0, 2 * hinge_layers + 1)
        layer_counts = np.stack([unfolded / 3, self.plan.fold_counts + folded // 2])
        return np.stack([unfolded, folded]), layer_counts

    def _count_layers(self, options: Indices, knot_counts: Indices) -> int:
        return count_layers(options == FOLDED, self.plan.fold_counts, knot_counts)


class ScheduledAllocator(DepthAllocator):
    """Allocates up to `max_depth` layers of `unit_count` working units, for one plan of folds."""

    def __init__(
        self,
        model: ErrorModel,
        plan: FoldPlan,
        phase_errors: Array,
        unit_count: int,
        max_depth: int,
    ) -> None:
        super().__init__(model, plan, phase_errors)
        self.unit_count = unit_count
        self.max_depth = max_depth
        can_fold = (plan.fold_counts < max_depth) & (plan.radices <= unit_count)
        self.fixed_layers[1] = np.where(can_fold, plan.fold_counts * plan.radices / 3, np.inf)
        # One unit of each layer carries the folded phase.
        self.layers_per_knot = np.array([[1], [unit_count / max(unit_count - 1, 1)]]) / 3

    def _round_knot_counts(self, optimum: Array) -> tuple[Array, Array]:
        knot_counts = np.maximum(np.rint(optimum), [[1], [0]])
        return knot_counts, self.fixed_layers + self.layers_per_knot * knot_counts

    def _count_layers(self, options: Indices, knot_counts: Indices) -> int:
        folded = options == FOLDED
        return count_scheduled_layers(
            self.plan.select_rows(folded),
            knot_counts[folded],
            unfolded_hinges=int(knot_counts[~folded].sum()),
            unit_count=self.unit_count,
            max_depth=self.max_depth,
        )


def _bisect_multiplier(
    allocate_layers: Callable[[float], Allocation], depth: int
) -> tuple[Allocation, Allocation]:
    """Return the allocations just below and just above the least multiplier that fits `depth`."""
    low, high = LOG_MULTIPLIER_RANGE
    for _ in range(BISECTION_STEPS):
        middle = (low + high) / 2
        if allocate_layers(math.exp(middle)).depth > depth:
            low = middle
        else:
            high = middle
    return allocate_layers(math.exp(low)), allocate_layers(math.exp(high))
