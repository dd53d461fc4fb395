"""Weighted random draws."""

import numpy as np

from logbarron.core.types import Array, Indices
from logbarron.kernels.compilation import compile_cached

MAX_CELL_COUNT = 2**14  # a larger table would not fit the CPU cache


def draw_weighted_indices(weights: Array, count: int, rng: np.random.Generator) -> Indices:
    """Draw `count` independent indices with probabilities proportional to `weights`.

    The result equals that of `rng.choice`, whose binary search is up to ten times slower.
    """
    total_weight = weights.sum()
    if not 0 < total_weight < np.inf:
        raise ValueError(f"the sampling weights must have a positive sum, not {total_weight:g}")
    cumulative = np.cumsum(weights / total_weight)
    # A power of two makes the cell of a number exact.
    cell_count = 2 ** max(min(count, MAX_CELL_COUNT), len(weights)).bit_length() // 2
    return _invert_distribution(cumulative / cumulative[-1], rng.random(count), cell_count)


@compile_cached
def _invert_distribution(cumulative: Array, uniforms: Array, cell_count: int) -> Indices:
    """Return the number of entries of `cumulative` that do not exceed each of `uniforms`."""
    first_indices = np.empty(cell_count, np.intp)
    index = 0
    for cell in range(cell_count):
        while cumulative[index] * cell_count <= cell:
            index += 1
        first_indices[cell] = index

    indices = np.empty(len(uniforms), np.intp)
    for draw, uniform in enumerate(uniforms):
        index = first_indices[int(uniform * cell_count)]
        while cumulative[index] <= uniform:
            index += 1
        indices[draw] = index
    return indices
