"""The candidate networks for one depth budget. They differ in how they treat the light modes."""

import math
from collections.abc import Iterator
from dataclasses import fields
from functools import cached_property

import numpy as np

from logbarron.constructions.tuned.affine import compute_affine_part
from logbarron.constructions.tuned.allocation import (
    DROPPED,
    FOLDED,
    Allocation,
    DepthAllocator,
    ScheduledAllocator,
)
from logbarron.constructions.tuned.assembly import assemble_network, centre_residual, shift_phases
from logbarron.constructions.tuned.error_model import ErrorModel, compute_mode_norms
from logbarron.constructions.tuned.network import (
    TunedNetwork,
    compute_phase_maxima,
)
from logbarron.constructions.tuned.rounding import bound_phase_rounding, estimate_fold_rounding
from logbarron.constructions.tuned.schedule import FoldPlan, plan_folds
from logbarron.constructions.tuned.scheduled_network import ScheduledNetwork
from logbarron.core.box import Box
from logbarron.core.types import Array, ErrorNorm, Indices, Mask
from logbarron.core.validation import MAX_ENTRIES
from logbarron.targets.protocol import Modes, Target

# Fractions of the depth budget that the sampled modes would take at a coarse resolution.
SAMPLED_FRACTIONS = (1.0, 0.6, 0.3)
# Fractions of the depth that the folds of one ridge may take. Fewer layers need a larger radix.
FOLD_FRACTIONS = (0.75, 0.5, 0.25, 0.125)
DEFAULT_UNIT_COUNT = 3


class CandidateBuilder:
    """Builds candidate networks for one target, domain, norm and number of working units."""

    def __init__(
        self,
        target: Target,
        domain: Box,
        norm: ErrorNorm,
        unit_count: int,
        rng: np.random.Generator,
    ) -> None:
        self.target = target
        self.domain = domain
        self.norm = norm
        self.order = int(norm == "H1")
        self.unit_count = unit_count
        self.rng = rng
        self.modes = target.modes(order=self.order)
        domain.validate_precision(self.modes.frequencies)
        self.affine_part = compute_affine_part(self.modes, domain, self.order)
        self.mode_norms = compute_mode_norms(self.modes, norm)
        self.is_certified = norm == "Linf" and self.modes.exact

    def iter_candidates(self, depth: int) -> Iterator[TunedNetwork]:
        """Yield networks of at most `depth` layers. The first is the affine part of the target."""
        yield self._affine_network
        if not len(self.mode_norms):
            return
        layer_budget = depth * self.unit_count / 3  # in layers of three working units
        largest_indices = np.argsort(-self.mode_norms, kind="stable")[: int(8 * layer_budget) + 64]
        largest_modes = self.modes.select_rows(largest_indices)
        allocator, allocation = self.allocate_modes(largest_modes, depth)
        yield from self._iter_allocated_networks(largest_modes, allocator, allocation)

        if self.is_certified:
            return  # sampling in place of dropping would only increase the certified bound
        layer_costs = allocator.estimate_coarse_layers()
        for modes in self._iter_sampled_modes(largest_indices, layer_costs, layer_budget):
            if len(modes.amplitudes):
                yield from self._iter_allocated_networks(modes, *self.allocate_modes(modes, depth))

    @cached_property
    def _affine_network(self) -> TunedNetwork:
        no_indices = np.empty(0, np.intp)
        no_modes = self.modes.select_rows(no_indices)
        network = self._assemble_network(no_modes, np.empty(0, bool), no_indices)
        return self._apply_width(network, FoldPlan(no_indices, no_indices))

    def allocate_modes(self, modes: Modes, depth: int) -> tuple[DepthAllocator, Allocation]:
        """Return the allocation of least predicted error, with the allocator that found it."""
        results = [
            (allocator, allocator.allocate_depth(depth))
            for allocator in self._iter_allocators(modes, depth)
        ]
        return min(results, key=lambda result: result[1].predicted_error)

    def _iter_allocators(self, modes: Modes, depth: int) -> Iterator[DepthAllocator]:
        """Yield one allocator for each distinct plan of folds."""
        phases, _ = shift_phases(modes, self.domain)
        phase_maxima = compute_phase_maxima(modes.frequencies, phases, self.domain)
        model = ErrorModel(modes, self.domain, self.norm)
        previous_radices = np.empty(0, np.intp)
        for fraction in FOLD_FRACTIONS:
            plan = plan_folds(phase_maxima, self.unit_count, max(int(fraction * depth), 1))
            if np.array_equal(plan.radices, previous_radices):
                continue
            previous_radices = plan.radices
            phase_errors = self._predict_phase_errors(modes, phase_maxima, plan)
            if self.unit_count == DEFAULT_UNIT_COUNT:
                yield DepthAllocator(model, plan, phase_errors)
            else:
                yield ScheduledAllocator(model, plan, phase_errors, self.unit_count, depth)

    def _predict_phase_errors(self, modes: Modes, phase_maxima: Array, plan: FoldPlan) -> Array:
        if self.is_certified:
            return bound_phase_rounding(modes.frequencies, phase_maxima, plan, self.domain)
        if self.unit_count == DEFAULT_UNIT_COUNT:
            return np.zeros(len(phase_maxima))  # there is no choice of radix to inform
        return estimate_fold_rounding(phase_maxima, plan.radices)

    def _iter_sampled_modes(
        self, largest_indices: Indices, layer_costs: Array, layer_budget: float
    ) -> Iterator[Modes]:
        """Yield smaller spectra that estimate the target, given the costs of its largest modes."""
        mean_cost = np.average(layer_costs, weights=self.mode_norms[largest_indices])
        all_costs = np.full(len(self.mode_norms), layer_costs.mean())
        all_costs[largest_indices] = layer_costs
        for fraction in SAMPLED_FRACTIONS:
            sampled_budget = fraction * layer_budget
            if not self.modes.exact:
                mode_count = min(sampled_budget / mean_cost, MAX_ENTRIES // self.domain.dimension)
                yield self.target.modes(max(round(mode_count), 1), self.order)
            elif all_costs.sum() > sampled_budget:
                yield self._subsample_modes(all_costs, sampled_budget)

    def _subsample_modes(self, layer_costs: Array, layer_budget: float) -> Modes:
        """Keep each mode with a probability ∝ norm/√cost, and rescale it to be unbiased."""
        sampling_weights = self.mode_norms / self.mode_norms.max() / np.sqrt(layer_costs)
        low, high = -100.0, 50.0  # logarithms of the weight above which a mode is always kept
        for _ in range(24):
            middle = (low + high) / 2
            expected_layers = np.minimum(sampling_weights / math.exp(middle), 1) @ layer_costs
            if expected_layers > layer_budget:
                low = middle
            else:
                high = middle
        permutation = self.rng.permutation(len(sampling_weights))
        inclusion_probabilities = np.minimum(sampling_weights / math.exp(high), 1)[permutation]
        # Systematic sampling, so that the number of kept modes does not vary.
        cumulative_counts = np.floor(np.cumsum(inclusion_probabilities) + self.rng.random())
        is_kept = np.diff(cumulative_counts, prepend=0) > 0
        sampled = self.modes.select_rows(permutation[is_kept])
        return sampled._replace(amplitudes=sampled.amplitudes / inclusion_probabilities[is_kept])

    def _iter_allocated_networks(
        self, modes: Modes, allocator: DepthAllocator, allocation: Allocation
    ) -> Iterator[TunedNetwork]:
        """Yield the network of `allocation`, unless that drops every mode."""
        kept = np.flatnonzero(allocation.options != DROPPED)
        if len(kept):
            folded = allocation.options[kept] == FOLDED
            network = self._assemble_network(
                modes.select_rows(kept), folded, allocation.knot_counts[kept]
            )
            yield self._apply_width(network, allocator.plan.select_rows(kept))

    def _apply_width(self, network: TunedNetwork, plan: FoldPlan) -> TunedNetwork:
        """Return the function of `network` in layers of `unit_count` working units."""
        if self.unit_count == DEFAULT_UNIT_COUNT:
            return network
        return ScheduledNetwork(
            **{field.name: getattr(network, field.name) for field in fields(network)},
            unit_count=self.unit_count,
            fold_counts=plan.fold_counts,
            radices=plan.radices,
        )

    def _assemble_network(self, modes: Modes, folded: Mask, knot_counts: Indices) -> TunedNetwork:
        network = assemble_network(
            modes,
            folded,
            knot_counts,
            target_affine=self.affine_part,
            domain=self.domain,
            norm=self.norm,
        )
        return centre_residual(network, self.modes) if self.is_certified else network
