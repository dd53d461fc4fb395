"""Sums of ridge functions, divided into tiles that fit the CPU cache and shared among threads."""

import math
from functools import partial

import numpy as np
from numpy.typing import DTypeLike

from logbarron.core.types import Array
from logbarron.kernels.ridge_loops import (
    Profiles,
    accumulate_cosine_sums,
    accumulate_profile_sums,
)
from logbarron.kernels.threads import map_in_parallel

CACHE_LINE_BYTES = 64
TILE_RIDGES, TILE_POINTS = 256, 512
# Up to this many multiplications, OpenBLAS is a third faster if the points are copied as columns.
SMALL_PRODUCT_SIZE, SMALL_TILE_POINTS = 10**6, 192
# In multiplications. A smaller task is not worth a thread, and a larger one would delay Ctrl-C.
MIN_TASK_SIZE, MAX_TASK_SIZE = 2**26, 2**32
PREFERRED_TASK_COUNT = 16


def _allocate_aligned(*shape: int) -> Array:
    """Return an empty array aligned to a cache line. A vector load across two lines is slower."""
    buffer = np.empty(math.prod(shape) + CACHE_LINE_BYTES // 8)
    start = -buffer.ctypes.data % CACHE_LINE_BYTES // 8
    return buffer[start : start + math.prod(shape)].reshape(shape)


def normalize_layout(array: np.ndarray, dtype: DTypeLike = np.float64) -> np.ndarray:
    """Return a read-only view in C order, so that a kernel is compiled for one array type only."""
    view = np.ascontiguousarray(array, dtype)
    view = view.view() if view.flags.aligned else view.copy()
    view.setflags(write=False)
    return view


def evaluate_ridge_sum(
    frequencies: Array,
    phases: Array,
    points: Array,
    differentiate: bool,
    *,
    amplitudes: Array | None = None,
    profiles: Profiles | None = None,
    reduce_exactly: bool = False,
) -> tuple[Array, Array]:
    """Evaluate Σⱼ gⱼ(ξⱼ·x + θⱼ), where the gⱼ are cosines with `amplitudes`, or `profiles`.

    With `reduce_exactly`, the phases of cosines are reduced modulo 1 before any rounding. That
    replaces the BLAS product by a slower loop.

    Returns:
        The values and the gradients. Without `differentiate`, the gradients have no rows.
    """
    point_count, dimension = points.shape
    values = _allocate_aligned(point_count)
    values.fill(0)
    gradients = np.zeros((point_count if differentiate else 0, dimension))

    ridges = normalize_layout(frequencies), normalize_layout(phases)
    if amplitudes is None:
        accumulate_sums = partial(accumulate_profile_sums, *ridges, profiles)
    else:
        accumulate_sums = partial(
            accumulate_cosine_sums, *ridges, normalize_layout(amplitudes), reduce_exactly
        )

    small_tile_ridges = min(SMALL_PRODUCT_SIZE // (SMALL_TILE_POINTS * dimension), TILE_RIDGES)
    # With fewer ridges, the extra BLAS calls and the copy cost more than small tiles save.
    if small_tile_ridges >= 64 and len(frequencies) >= TILE_RIDGES:
        tile_rows, tile_columns, copied_rows = small_tile_ridges, SMALL_TILE_POINTS, dimension
    elif reduce_exactly:
        tile_rows, tile_columns, copied_rows = TILE_RIDGES, SMALL_TILE_POINTS, dimension
    else:
        tile_rows, tile_columns, copied_rows = TILE_RIDGES, TILE_POINTS, 0

    # Reading a point costs about as much as 32 ridges, and a reduction as much as 16 dimensions.
    cost_per_point = (len(frequencies) + 32) * (dimension + 16)
    total_cost = point_count * cost_per_point
    task_size = min(max(total_cost / PREFERRED_TASK_COUNT, MIN_TASK_SIZE), MAX_TASK_SIZE)
    points_per_task = math.ceil(task_size / cost_per_point / tile_columns) * tile_columns

    def run_task(start: int) -> None:
        rows = slice(start, start + points_per_task)
        tile_buffer = _allocate_aligned(tile_rows, tile_columns)
        point_buffer = _allocate_aligned(copied_rows, tile_columns)
        task_points = normalize_layout(points[rows])
        accumulate_sums((task_points, values[rows], gradients[rows], tile_buffer, point_buffer))

    map_in_parallel(run_task, range(0, point_count, points_per_task))
    return values, gradients
