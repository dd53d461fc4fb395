"""Many gradient ascents at once, of which only the best continue after each round."""

import math
from functools import partial
from typing import NamedTuple

import numpy as np

from logbarron.core.types import Array
from logbarron.frequency_search.ascent import (
    AscentState,
    Objective,
    create_ascent_state,
    run_ascent_steps,
)
from logbarron.kernels.threads import map_in_parallel

# (one in how many starts takes part, steps) for each round
ROUNDS = ((1, 9), (3, 8), (8, 12), (32, 24), (512, 60))
MIN_SURVIVORS = 8  # a smaller tile would take no less time
REFERENCE_DIMENSION = 27  # above it, an ascent needs more steps than `ROUNDS` gives
TILE_ENTRIES = 2**17
MIN_BALANCED_ENTRIES = 2**21  # points times the dimension
DUPLICATE_DISTANCE = 0.05  # in standardised units, in which a peak's width is 1/2π


class Peaks(NamedTuple):
    """Distinct local maxima, best first."""

    frequencies: Array  # shape (count, d)
    scores: Array  # shape (count,): the objective at each frequency, to float32 accuracy


class MultistartOptimizer:
    """Maximises |(1/n) Σⱼ rⱼ exp(2πi ξ·xⱼ)| / weight(Σᵢ costsᵢ |ξᵢ|) over the frequency ξ.

    Every method takes and returns frequencies in cycles per unit of `points`.

    Args:
        points: the xⱼ, shape (n, d).
        coefficients: the real rⱼ, shape (n,), of any scale.
        linear_weight: weight(t) is 1 + t if true, and log₂(2 + t) otherwise.
        costs: shape (d,), non-negative. None is all ones, and zeros remove the weight.
    """

    def __init__(
        self,
        points: Array,
        coefficients: Array,
        linear_weight: bool = False,
        costs: Array | None = None,
    ) -> None:
        stds = points.std(axis=0)
        # A nearly constant coordinate is never worth its cost, and would overflow float32.
        self.scales = np.where(stds > 1e-12 * min(stds.max(), 1), np.maximum(stds, 1e-20), 1)
        standardised = (points - points.mean(axis=0)) / self.scales
        self.coefficient_scale = float(np.abs(coefficients).max()) or 1.0
        self.objective = Objective(
            points=standardised.astype(np.float32, order="C"),
            transposed_points=standardised.T.astype(np.float32, order="C"),
            coefficients=(coefficients / self.coefficient_scale).astype(np.float32),
            costs=((1 if costs is None else costs) / self.scales).astype(np.float32),
            linear_weight=bool(linear_weight),
        )
        point_count, dimension = points.shape
        self.step_factor = math.sqrt(max(dimension / REFERENCE_DIMENSION, 1))
        # In high dimension the products dominate, and need tall tiles to amortise their packing.
        height = max(TILE_ENTRIES // point_count, 64, min(dimension, 512))
        self.tile_height = min(height, 1024, max(2**23 // point_count, 1))

    def draw_starts(self, count: int, rng: np.random.Generator) -> Array:
        """Draw frequencies from sparse to dense and from small to large. The first is zero."""
        dimension = len(self.scales)
        directions = rng.standard_normal((count, dimension), np.float32)
        directions *= np.abs(directions) ** rng.uniform(0, 1.5, (count, 1)).astype(np.float32)
        # The weight grows slowly in a coordinate of large scale, so favour those coordinates.
        directions *= np.sqrt(np.clip(self.scales, 1e-6, 1e6)).astype(np.float32)
        # In high dimension, the ascents that end highest start near zero.
        lengths = rng.uniform(0.2, 1.2 + 8 / dimension + 14 / dimension**2, count)
        lengths *= np.clip(2 * self.scales.max(), 1, 1000) ** rng.random(count)
        lengths[0] = 0
        l1_norms = np.abs(directions).sum(axis=1) + 1e-30  # a float32 normal can be exactly zero
        return directions * (lengths / l1_norms)[:, None] / self.scales

    def optimize_batch(self, starts: Array) -> Array:
        """Return the best frequency that the ascents from the rows of `starts` reach."""
        return self.find_peaks(starts, count=1).frequencies[0]

    def find_peaks(self, starts: Array, count: int = 8) -> Peaks:
        """Return up to `count` maxima reached from `starts`, distinct up to sign, best first."""
        state = create_ascent_state(starts * self.scales)
        for divisor, step_count in ROUNDS:
            # Several ascents can reach one peak, so more than `count` of them continue.
            survivor_count = max(len(starts) // divisor, 4 * count, MIN_SURVIVORS)
            if survivor_count < len(state.trials):
                survivors = np.argsort(-state.log_scores, kind="stable")[:survivor_count]
                state = AscentState(*(array[survivors] for array in state))
            self._run_round(state, round(step_count * self.step_factor))
        positions, log_scores = state.positions, state.log_scores.astype(np.float64)
        best = _select_distinct(positions, log_scores, count)
        return Peaks(
            positions[best] / self.scales, self.coefficient_scale * np.exp(log_scores[best])
        )

    def _run_round(self, state: AscentState, step_count: int) -> None:
        row_count, height = len(state.trials), self.tile_height
        if self.objective.points.size >= MIN_BALANCED_ENTRIES and row_count > MIN_SURVIVORS:
            # An even number of equal tiles, so that a few large ones do not leave a thread idle.
            height = math.ceil(row_count / (2 * math.ceil(row_count / (2 * height))))
        tiles = [
            AscentState(*(array[first : first + height] for array in state))
            for first in range(0, row_count, height)
        ]
        advance_tile = partial(run_ascent_steps, objective=self.objective, step_count=step_count)
        map_in_parallel(advance_tile, tiles)


def _select_distinct(positions: np.ndarray, scores: np.ndarray, count: int) -> list[int]:
    """Return the indices of the best `count` positions that differ by more than their sign."""
    remaining = np.argsort(-scores, kind="stable")
    selected: list[int] = []
    while len(remaining) and len(selected) < count:
        selected.append(remaining[0])
        candidates, best = positions[remaining], positions[remaining[0]]
        distances = np.minimum(
            np.linalg.norm(candidates - best, axis=1), np.linalg.norm(candidates + best, axis=1)
        )
        remaining = remaining[distances > DUPLICATE_DISTANCE]
    return selected
