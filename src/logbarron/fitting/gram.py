"""The Gram matrix of the Jacobian: the largest product of a fit."""

import math
from functools import partial

import numpy as np

from logbarron.core.types import Array, Indices
from logbarron.fitting.loops import compute_phase_derivatives, evaluate_features
from logbarron.fitting.model import Samples
from logbarron.fitting.work import call_single_threaded
from logbarron.kernels.threads import map_in_parallel

BLOCK_ROWS = 2048
TILE_SIZE = 768  # the tiles, and so the rounding, do not depend on the number of threads


def compute_gram(
    parameters: Array, inputs: Indices, samples: Samples, slope_precisions: Array, dtype: type
) -> Array:
    """Return JᵀJ / n with the affine part eliminated. Only the lower triangle is valid.

    J has a column for each coefficient, and for each frequency's coordinate in `inputs`, in the
    row-major order of `parameters`. The affine part is eliminated before the product, which keeps
    slow modes resolved in float32. Each block of rows has its own affine part; the difference is
    small, and the matrix serves only as a preconditioner.
    """
    size = (2 + len(inputs)) * parameters.shape[1]
    gram = np.zeros((size, size))
    panels = _split_range(size, TILE_SIZE)
    tiles = [(left, right) for index, left in enumerate(panels) for right in panels[: index + 1]]
    for rows in _split_range(samples.row_count, BLOCK_ROWS):
        points = np.ascontiguousarray(samples.points[rows], np.float64)
        jacobian = call_single_threaded(_build_jacobian, parameters, inputs, points, dtype)
        basis: Array = call_single_threaded(_compute_affine_basis, points, slope_precisions)
        basis = basis.astype(dtype)
        map_in_parallel(
            partial(_subtract_projection, jacobian, basis), _split_range(size, TILE_SIZE // 6)
        )
        map_in_parallel(partial(_accumulate_tile, gram, jacobian), tiles)
    gram /= samples.row_count
    return gram


def _split_range(length: int, max_length: int) -> list[slice]:
    step = math.ceil(length / math.ceil(length / max_length))
    return [slice(start, start + step) for start in range(0, length, step)]


def _build_jacobian(parameters: Array, inputs: Indices, points: Array, dtype: type) -> Array:
    """Return Jᵀ, with d further columns of zeros for the slope's ridge penalty."""
    (row_count, dimension), mode_count = points.shape, parameters.shape[1]
    features = evaluate_features(parameters, points)
    derivatives = compute_phase_derivatives(parameters, features, np.ones(row_count))
    jacobian: Array = np.empty((2 + len(inputs), mode_count, row_count + dimension), dtype)
    jacobian[:2, :, :row_count] = features[: 2 * mode_count].reshape(2, mode_count, row_count)
    columns: Array = features[2 * mode_count + inputs, None].astype(dtype)
    np.multiply(derivatives.astype(dtype, copy=False), columns, out=jacobian[2:, :, :row_count])
    jacobian[:, :, row_count:] = 0
    return jacobian.reshape(-1, row_count + dimension)


def _compute_affine_basis(points: Array, slope_precisions: Array) -> Array:
    """Return an orthonormal basis of the affine functions, with their ridge as d further rows."""
    row_count, dimension = points.shape
    design = np.zeros((row_count + dimension, dimension + 1))
    design[:row_count, :-1], design[:row_count, -1] = points, 1
    design[row_count:, :-1] = np.diag(np.sqrt(row_count * slope_precisions))
    return np.linalg.qr(design)[0]


def _subtract_projection(jacobian: Array, basis: Array, panel: slice) -> None:
    jacobian[panel] -= jacobian[panel] @ basis @ basis.T


def _accumulate_tile(gram: Array, jacobian: Array, tile: tuple[slice, slice]) -> None:
    gram[tile] += jacobian[tile[0]] @ jacobian[tile[1]].T  # syrk on the diagonal, else gemm
