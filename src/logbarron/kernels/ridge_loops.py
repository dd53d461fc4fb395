"""The compiled loops behind every sum of ridge functions, Σⱼ gⱼ(ξⱼ·x + θⱼ).

A BLAS product fills a tile with ξⱼ·x, one row for each j. While the tile is in the CPU cache, a
reduction adds the gⱼ to the values and, if gradients are requested, overwrites the tile with gⱼ′.

These loops share a file because Numba's cache does not detect an edit to a callee in another file.
"""

import math
from typing import Any

import numba
import numpy as np
from numba.extending import intrinsic

from logbarron.core.types import Array, Indices
from logbarron.kernels.compilation import compile_cached

Profiles = tuple[Indices, Indices, Array, Array]

# Up to this many hinges on a ridge, one vectorised pass per hinge is faster than a table lookup.
MAX_UNTABULATED_HINGES = 12
# The Taylor series of sin 2πq, highest power first. It is exact to round-off for |q| ≤ 1/4.
_SINE_COEFFICIENTS = tuple(
    (-1) ** k * math.tau ** (2 * k + 1) / math.factorial(2 * k + 1) for k in range(10, -1, -1)
)


@intrinsic
def _fuse_multiply_add(typing_context: Any, a: Any, b: Any, c: Any) -> Any:
    """Return a · b + c with a single rounding."""

    def generate_code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.fma(*arguments)

    return numba.float64(numba.float64, numba.float64, numba.float64), generate_code


@numba.njit(inline="always")
def _reduce_product(frequency: float, coordinate: float) -> float:
    """Return frequency · coordinate modulo 1, in [−1/2, 1/2], without rounding the product."""
    nearest = np.rint(frequency * coordinate)
    remainder: float = _fuse_multiply_add(frequency, coordinate, -nearest)  # type: ignore[call-arg]
    return remainder - np.rint(remainder)


@compile_cached
def compute_reduced_phases(frequencies: Array, point: Array) -> Array:
    """Return ξ·point modulo 1 for each row ξ of `frequencies`, exact to round-off."""
    phases = np.zeros(len(frequencies))
    for ridge in range(len(frequencies)):
        for axis in range(len(point)):
            phases[ridge] += _reduce_product(frequencies[ridge, axis], point[axis])
    return phases


@numba.njit
def _fill_reduced_phases(frequency_block: Array, point_block: Array, tile: Array) -> None:
    """Set `tile` to `frequency_block @ point_block` modulo 1, exact to round-off."""
    for row in range(len(tile)):
        turns = tile[row]
        turns[:] = 0.0
        for axis in range(len(point_block)):
            frequency, coordinates = frequency_block[row, axis], point_block[axis]
            for point in range(len(turns)):
                turns[point] += _reduce_product(frequency, coordinates[point])


@numba.njit(inline="always", fastmath={"contract"})
def _evaluate_cosine(turns: float) -> float:
    """Return cos(2π · turns). Unlike the C library's cosine, it vectorises."""
    argument = 0.25 - abs(turns - np.rint(turns))
    square, series = argument * argument, 0.0
    for coefficient in numba.literal_unroll(_SINE_COEFFICIENTS):
        series = series * square + coefficient
    return series * argument


@compile_cached(fastmath={"contract"})
def compute_cosines(turns: Array) -> Array:
    """Return cos(2π · turns), for a writable one-dimensional array in C order."""
    cosines = np.empty(len(turns))
    for index in range(len(turns)):
        cosines[index] = _evaluate_cosine(turns[index])
    return cosines


@numba.njit(fastmath={"contract"})
def _add_cosines(
    tile: Array,
    first_ridge: int,
    phases: Array,
    amplitudes: Array,
    values: Array,
    differentiate: bool,
) -> None:
    for ridge in range(first_ridge, first_ridge + len(tile)):
        turns, amplitude, phase = tile[ridge - first_ridge], amplitudes[ridge], phases[ridge]
        for point in range(len(turns)):
            values[point] += amplitude * _evaluate_cosine(turns[point] + phase)
        if differentiate:
            for point in range(len(turns)):
                shifted_turns = turns[point] + (phase + 0.25)
                turns[point] = math.tau * amplitude * _evaluate_cosine(shifted_turns)


@numba.njit(inline="always")
def _find_cell(distance: float, cell_count: int) -> int:
    return max(min(int(2 * distance * cell_count), cell_count - 1), 0)


@compile_cached
def tabulate_profiles(index: Indices, knots: Array, weights: Array, ridge_count: int) -> Profiles:
    """Divide each profile's interval [0, 1/2] into equal cells, and sort the hinges by cell.

    Returns:
        Each ridge's first cell; each cell's first hinge; for each cell, the total slope and
        intercept of the hinges in earlier cells; and the sorted (knot, weight) pairs.
    """
    hinge_counts = np.zeros(ridge_count, np.intp)
    for ridge in index:
        hinge_counts[ridge] += 1
    first_cell = np.zeros(ridge_count + 1, np.intp)
    for ridge in range(ridge_count):
        cell_count = hinge_counts[ridge] if hinge_counts[ridge] > MAX_UNTABULATED_HINGES else 1
        first_cell[ridge + 1] = first_cell[ridge] + cell_count

    # A counting sort. The offset of 2 makes first_hinge[cell + 1] the cell's insertion index.
    cell_indices = np.empty(len(index), np.intp)
    first_hinge = np.zeros(first_cell[-1] + 2, np.intp)
    for hinge, ridge in enumerate(index):
        cell_count = first_cell[ridge + 1] - first_cell[ridge]
        cell_indices[hinge] = first_cell[ridge] + _find_cell(knots[hinge], cell_count)
        first_hinge[cell_indices[hinge] + 2] += 1
    for cell in range(2, len(first_hinge)):
        first_hinge[cell] += first_hinge[cell - 1]
    hinges = np.empty((len(index), 2))
    for hinge, cell_index in enumerate(cell_indices):
        sorted_index = first_hinge[cell_index + 1]
        hinges[sorted_index, 0], hinges[sorted_index, 1] = knots[hinge], weights[hinge]
        first_hinge[cell_index + 1] += 1

    lines = np.empty((first_cell[-1], 2))
    for ridge in range(ridge_count):
        slope = intercept = 0.0
        for cell in range(first_cell[ridge], first_cell[ridge + 1]):
            lines[cell, 0], lines[cell, 1] = slope, intercept
            for hinge in range(first_hinge[cell], first_hinge[cell + 1]):
                slope += hinges[hinge, 1]
                intercept -= hinges[hinge, 1] * hinges[hinge, 0]
    return first_cell, first_hinge, lines, hinges


@numba.njit(fastmath={"contract"})
def _add_profiles(
    tile: Array,
    first_ridge: int,
    phases: Array,
    profiles: Profiles,
    values: Array,
    differentiate: bool,
) -> None:
    first_cell, first_hinge, lines, hinges = profiles
    point_count = tile.shape[1]
    slopes = np.zeros(point_count)
    for ridge in range(first_ridge, first_ridge + len(tile)):
        turns, phase = tile[ridge - first_ridge], phases[ridge]
        start_cell, cell_count = first_cell[ridge], first_cell[ridge + 1] - first_cell[ridge]
        start_hinge = first_hinge[start_cell]
        if differentiate and cell_count == 1 and first_hinge[start_cell + 1] == start_hinge + 1:
            # Every sample of a continuous spectrum is such a ridge. It needs only one pass.
            knot, weight = hinges[start_hinge, 0], hinges[start_hinge, 1]
            for point in range(point_count):
                remainder = turns[point] + phase - np.rint(turns[point] + phase)
                active_weight = weight * (1.0 if abs(remainder) > knot else 0.0)
                values[point] += active_weight * (abs(remainder) - knot)
                turns[point] = active_weight * (1.0 if remainder >= 0 else -1.0)
            continue
        if cell_count > 1:
            for point in range(point_count):
                distance = abs(turns[point] + phase - np.rint(turns[point] + phase))
                cell = start_cell + _find_cell(distance, cell_count)
                slope, intercept = lines[cell, 0], lines[cell, 1]
                for hinge in range(first_hinge[cell], first_hinge[cell + 1]):
                    weight = hinges[hinge, 1] * (distance > hinges[hinge, 0])
                    slope += weight
                    intercept -= weight * hinges[hinge, 0]
                values[point] += slope * distance + intercept
                slopes[point] = slope
        else:
            for hinge in range(start_hinge, first_hinge[start_cell + 1]):
                knot, weight = hinges[hinge, 0], hinges[hinge, 1]
                for point in range(point_count):
                    excess = abs(turns[point] + phase - np.rint(turns[point] + phase)) - knot
                    values[point] += weight * max(excess, 0.0)
                    if differentiate:
                        slopes[point] += weight if excess > 0 else 0.0
        if differentiate:
            for point in range(point_count):
                is_increasing = turns[point] + phase >= np.rint(turns[point] + phase)
                turns[point] = slopes[point] if is_increasing else -slopes[point]
                slopes[point] = 0.0


@numba.njit(inline="always")
def _view_buffer(buffer: Array, row_count: int, column_count: int) -> Array:
    return buffer.reshape(-1)[: row_count * column_count].reshape(row_count, column_count)


@numba.njit
def _accumulate_ridge_sums(
    frequencies: Array,
    phases: Array,
    amplitudes: Array | None,
    profiles: Profiles | None,
    reduce_exactly: bool,
    points: Array,
    values: Array,
    gradients: Array,
    tile_buffer: Array,
    point_buffer: Array,
) -> None:
    """Add cosines or profiles to `values`, and to `gradients` unless that is empty.

    `tile_buffer` has the shape of a tile. `point_buffer` receives the tile's points as columns;
    if it has no rows, BLAS reads them from `points`. `reduce_exactly` requires the copy.
    """
    (tile_rows, tile_columns), dimension = tile_buffer.shape, points.shape[1]
    differentiate = len(gradients) > 0
    for first_point in range(0, len(points), tile_columns):
        point_count = min(tile_columns, len(points) - first_point)
        point_block = _view_buffer(point_buffer, len(point_buffer), point_count)
        for axis in range(len(point_block)):
            for point in range(point_count):
                point_block[axis, point] = points[first_point + point, axis]
        tile_values = values[first_point : first_point + point_count]
        tile_gradients = np.empty((point_count if differentiate else 0, dimension))
        for first_ridge in range(0, len(frequencies), tile_rows):
            frequency_block = frequencies[first_ridge : first_ridge + tile_rows]
            tile = _view_buffer(tile_buffer, len(frequency_block), point_count)
            if amplitudes is not None and reduce_exactly:
                _fill_reduced_phases(frequency_block, point_block, tile)
            elif len(point_block):
                np.dot(frequency_block, point_block, tile)
            else:
                np.dot(frequency_block, points[first_point : first_point + point_count].T, tile)
            if amplitudes is not None:
                _add_cosines(tile, first_ridge, phases, amplitudes, tile_values, differentiate)
            if profiles is not None:
                _add_profiles(tile, first_ridge, phases, profiles, tile_values, differentiate)
            if differentiate:
                np.dot(tile.T, frequency_block, tile_gradients)
                for point in range(point_count):
                    for axis in range(dimension):
                        gradients[first_point + point, axis] += tile_gradients[point, axis]


# Cosines and profiles have separate entry points, so that each cached kernel has one signature.
@compile_cached(nogil=True)
def accumulate_cosine_sums(
    frequencies: Array,
    phases: Array,
    amplitudes: Array,
    reduce_exactly: bool,
    arrays: tuple[Array, Array, Array, Array, Array],
) -> None:
    """Accumulate cosines. `arrays` holds the last five arguments of `_accumulate_ridge_sums`."""
    _accumulate_ridge_sums(frequencies, phases, amplitudes, None, reduce_exactly, *arrays)


@compile_cached(nogil=True)
def accumulate_profile_sums(
    frequencies: Array,
    phases: Array,
    profiles: Profiles,
    arrays: tuple[Array, Array, Array, Array, Array],
) -> None:
    """Accumulate profiles. `arrays` holds the last five arguments of `_accumulate_ridge_sums`."""
    _accumulate_ridge_sums(frequencies, phases, None, profiles, False, *arrays)
