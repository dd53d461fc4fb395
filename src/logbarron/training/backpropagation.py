"""The compiled training loop: forward pass, backward pass and Adam, in float32.

One loop serves both architectures. With z the inputs after a leading 1, layer l computes

    u₀ = ReLU(first · z),    uₗ = ReLU(inputs[l − 1] · z[:k] + links[l − 1] · uₗ₋₁),

where k = 1 leaves only a bias. The prediction is a constant plus `output` applied to the last
len(output) layers. Activations have shape (units, points), so the long axis is vectorised.

The matrices have a few dozen rows at most, and BLAS would spend half its time packing them. The
two products are therefore written as register tiles, which Numba's vectoriser cannot derive.
"""

import math
from itertools import product
from typing import Any, NamedTuple

import numba
import numpy as np
from llvmlite import binding, ir
from numba import extending
from numba.core import cgutils
from numpy.typing import NDArray

from logbarron.kernels.compilation import compile_cached

Array32 = NDArray[np.float32]
f32 = np.float32
intrinsic: Any = extending.intrinsic  # its stub wrongly makes callers pass the typing context

LANES = 16 if binding.get_host_cpu_features().get("avx512f") else 8
TILE_ROWS, TILE_VECTORS = 3, 4  # 12 accumulators and their operands fill the 16 registers of AVX2
POINT_MULTIPLE = 64  # a chunk is padded to this many points, a multiple of TILE_VECTORS * LANES
MAX_CHUNK_POINTS = 256  # larger batches accumulate their gradient over several chunks

BETA1, BETA2, EPSILON = 0.95, 0.99, 1e-12
MOMENT_FLOOR = 1e-30  # moments of inactive units would decay into slow subnormal numbers

FLOAT = ir.FloatType()
VECTOR = ir.VectorType(FLOAT, LANES)
TILE_INDICES = list(product(range(TILE_ROWS), range(TILE_VECTORS)))
# These flags allow vectorised sums and keep NaN, by which divergence is detected.
OPTIONS: dict[str, Any] = {"fastmath": {"reassoc", "contract", "nsz"}, "error_model": "numpy"}
# Functions that allocate nothing need no reference counts, which are atomic and slow on views.
INNER_OPTIONS: dict[str, Any] = OPTIONS | {"_nrt": False}


class Parameters(NamedTuple):
    """The trained arrays. All have three axes, so that compiled code can loop over them."""

    first: np.ndarray  # (1, units, 1 + d)
    inputs: np.ndarray  # (depth − 1, units, k)
    links: np.ndarray  # (depth − 1, units, units)
    output: np.ndarray  # (1, output layers, units)
    constant: np.ndarray  # (1, 1, 1)


class _Matrix:
    """Emits LLVM instructions that access a two-dimensional float32 array."""

    def __init__(self, context: Any, builder: Any, array_type: Any, value: Any) -> None:
        self.context, self.builder, self.array_type = context, builder, array_type
        self.array = context.make_array(array_type)(context, builder, value)
        self.shape = cgutils.unpack_tuple(builder, self.array.shape)

    def get_pointer(self, row: Any, column: Any, item_type: Any = FLOAT) -> Any:
        pointer = cgutils.get_item_pointer(
            self.context, self.builder, self.array_type, self.array, [row, column]
        )
        return self.builder.bitcast(pointer, item_type.as_pointer())

    def load_item(self, row: Any, column: Any, item_type: Any = FLOAT) -> Any:
        return self.builder.load(self.get_pointer(row, column, item_type), align=4)

    def list_rows(self, first: Any, count: int) -> list[Any]:
        """Return `count` row indices from `first`. A tile past the end repeats the last row."""
        builder = self.builder
        last = builder.sub(self.shape[0], first.type(1))
        rows = [builder.add(first, first.type(offset)) for offset in range(count)]
        return [builder.select(builder.icmp_signed("<", row, last), row, last) for row in rows]


def _emit_multiply_add(builder: Any, accumulator: Any, left: Any, right: Any) -> None:
    term = builder.fmul(left, right, flags=["contract"])
    builder.store(builder.fadd(builder.load(accumulator), term, flags=["contract"]), accumulator)


@intrinsic
def _multiply_tile(
    _: Any, left: Any, right: Any, out: Any, row: Any, column: Any, accumulate: Any
) -> Any:
    """Compute the tile of `_multiply_matrices` at (row, column). `left` may have any strides."""

    def generate_code(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        left, right, out = (
            _Matrix(context, builder, signature.args[i], arguments[i]) for i in range(3)
        )
        row, column, accumulate = arguments[3:]
        rows = out.list_rows(row, TILE_ROWS)
        columns = [builder.add(column, column.type(j * LANES)) for j in range(TILE_VECTORS)]
        sums = {index: cgutils.alloca_once_value(builder, VECTOR(None)) for index in TILE_INDICES}
        with builder.if_then(accumulate):
            for i, j in TILE_INDICES:
                builder.store(out.load_item(rows[i], columns[j], VECTOR), sums[i, j])
        first_lane, broadcast = ir.IntType(32)(0), ir.VectorType(ir.IntType(32), LANES)(None)
        with cgutils.for_range(builder, left.shape[1]) as loop:
            factors = []
            for index in rows:
                scalar = left.load_item(index, loop.index)
                vector = builder.insert_element(VECTOR(None), scalar, first_lane)
                factors.append(builder.shuffle_vector(vector, vector, broadcast))
            for j in range(TILE_VECTORS):
                vector = right.load_item(loop.index, columns[j], VECTOR)
                for i in range(TILE_ROWS):
                    _emit_multiply_add(builder, sums[i, j], factors[i], vector)
        for i, j in TILE_INDICES:
            pointer = out.get_pointer(rows[i], columns[j], VECTOR)
            builder.store(builder.load(sums[i, j]), pointer, align=4)

    return numba.void(left, right, out, numba.intp, numba.intp, numba.boolean), generate_code


@intrinsic
def _add_gram_tile(_: Any, left: Any, right: Any, out: Any, row: Any, column: Any) -> Any:
    """Compute the tile of `_add_gram` at (row, column)."""

    def generate_code(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        left, right, out = (
            _Matrix(context, builder, signature.args[i], arguments[i]) for i in range(3)
        )
        row, column = arguments[3:]
        rows, columns = left.list_rows(row, TILE_ROWS), right.list_rows(column, TILE_VECTORS)
        sums = {index: cgutils.alloca_once_value(builder, VECTOR(None)) for index in TILE_INDICES}
        points = row.type(0), left.shape[1], row.type(LANES)
        with cgutils.for_range_slice(builder, *points) as (point, _):
            factors = [left.load_item(index, point, VECTOR) for index in rows]
            for j in range(TILE_VECTORS):
                vector = right.load_item(columns[j], point, VECTOR)
                for i in range(TILE_ROWS):
                    _emit_multiply_add(builder, sums[i, j], factors[i], vector)
        add_lanes = cgutils.get_or_insert_function(
            builder.module,
            ir.FunctionType(FLOAT, [FLOAT, VECTOR]),
            f"llvm.vector.reduce.fadd.v{LANES}f32",
        )
        # All loads precede all stores, so an entry that the tile repeats is added only once.
        initial = {(i, j): out.load_item(rows[i], columns[j]) for i, j in TILE_INDICES}
        for i, j in TILE_INDICES:
            operands = [initial[i, j], builder.load(sums[i, j])]
            total = builder.call(add_lanes, operands, fastmath=["reassoc"])
            builder.store(total, out.get_pointer(rows[i], columns[j]))

    return numba.void(left, right, out, numba.intp, numba.intp), generate_code


@numba.njit(**INNER_OPTIONS)
def _multiply_matrices(left: Array32, right: Array32, out: Array32, accumulate: bool) -> None:
    """Store left @ right[:left.shape[1]] in `out`, or add it if `accumulate`."""
    for row in range(0, len(out), TILE_ROWS):
        for column in range(0, out.shape[1], TILE_VECTORS * LANES):
            _multiply_tile(left, right, out, row, column, accumulate)


@numba.njit(**INNER_OPTIONS)
def _add_gram(left: Array32, right: Array32, out: Array32) -> None:
    """out += left @ right[:out.shape[1]].T."""
    for row in range(0, len(out), TILE_ROWS):
        for column in range(0, out.shape[1], TILE_VECTORS):
            _add_gram_tile(left, right[: out.shape[1]], out, row, column)


@numba.njit(**INNER_OPTIONS)
def _propagate_forward(
    weights: Parameters, inputs: Array32, activations: Array32, predictions: Array32
) -> None:
    depth, unit_count, point_count = activations.shape
    first_output_layer = depth - weights.output.shape[1]
    predictions[:] = weights.constant[0, 0, 0]
    for layer in range(depth):
        units = activations[layer]
        if layer == 0:
            _multiply_matrices(weights.first[0], inputs, units, accumulate=False)
        else:
            _multiply_matrices(weights.inputs[layer - 1], inputs, units, accumulate=False)
            _multiply_matrices(
                weights.links[layer - 1], activations[layer - 1], units, accumulate=True
            )
        for unit in range(unit_count):
            readout = f32(0)
            if layer >= first_output_layer:
                readout = weights.output[0, layer - first_output_layer, unit]
            for point in range(point_count):
                # max(x, 0) would compile to a masked store, which is slow on AMD processors.
                activation = units[unit, point] * (f32(1) if units[unit, point] > 0 else f32(0))
                units[unit, point] = activation
                predictions[point] += readout * activation


@numba.njit(**INNER_OPTIONS)
def _propagate_backward(
    weights: Parameters,
    inputs: Array32,
    activations: Array32,
    residuals: Array32,
    gradients: Parameters,
    buffers: Array32,
) -> None:
    """Add to `gradients`. `residuals` are the loss's derivatives by the predictions."""
    depth, unit_count, point_count = activations.shape
    first_output_layer = depth - weights.output.shape[1]
    gradients.constant[0, 0, 0] += residuals.sum()
    buffers[(depth - 1) % 2] = 0
    for layer in range(depth - 1, -1, -1):
        # The loss's derivatives by this layer's units, and by those of the layer before it.
        deltas, previous_deltas = buffers[layer % 2], buffers[1 - layer % 2]
        for unit in range(unit_count):
            readout = readout_gradient = f32(0)
            if layer >= first_output_layer:
                readout = weights.output[0, layer - first_output_layer, unit]
            for point in range(point_count):
                activation = activations[layer, unit, point]
                delta = deltas[unit, point] + readout * residuals[point]
                deltas[unit, point] = delta if activation > 0 else f32(0)
                readout_gradient += activation * residuals[point]
            if layer >= first_output_layer:
                gradients.output[0, layer - first_output_layer, unit] += readout_gradient
        if layer == 0:
            _add_gram(deltas, inputs, gradients.first[0])
        else:
            _add_gram(deltas, inputs, gradients.inputs[layer - 1])
            _add_gram(deltas, activations[layer - 1], gradients.links[layer - 1])
            _multiply_matrices(
                weights.links[layer - 1].T, deltas, previous_deltas, accumulate=False
            )


@numba.njit(**INNER_OPTIONS)
def _apply_adam(
    weights: Array32, gradients: Array32, means: Array32, squares: Array32, rate: float, step: int
) -> None:
    """Update flat arrays in place, and reset `gradients` to zero."""
    corrected_rate = f32(rate / (1 - BETA1 ** (step + 1)))
    square_correction = f32(1 / (1 - BETA2 ** (step + 1)))
    for i in range(len(weights)):
        mean = f32(BETA1) * means[i] + f32(1 - BETA1) * gradients[i]
        square = f32(BETA2) * squares[i] + f32(1 - BETA2) * gradients[i] * gradients[i]
        weights[i] -= corrected_rate * mean / (math.sqrt(square_correction * square) + f32(EPSILON))
        means[i] = f32(0) if abs(mean) < f32(MOMENT_FLOOR) else mean
        squares[i] = f32(0) if square < f32(MOMENT_FLOOR) else square
        gradients[i] = 0


@compile_cached(nogil=True, **OPTIONS)
def run_adam_steps(
    state: tuple[Parameters, Parameters, Parameters, Parameters],
    rate_scales: np.ndarray,
    samples: Array32,
    batch: int,
    first_step: int,
    rates: np.ndarray,
    losses: np.ndarray,
) -> None:
    """Take one step for each of `rates`, and write each batch's mean squared error to `losses`.

    `state` holds the weights, zeroed gradients and Adam's two moments. `rate_scales` has a factor
    for each array of `Parameters`. The rows of `samples` are the inputs and then the values, and
    batches take its columns cyclically.
    """
    weights, gradients, means, squares = state
    input_count, sample_count = len(samples) - 1, samples.shape[1]
    chunk_size = min(math.ceil(batch / POINT_MULTIPLE) * POINT_MULTIPLE, MAX_CHUNK_POINTS)
    chunk = np.zeros((input_count + 1, chunk_size), f32)
    activations = np.empty((len(weights.links) + 1, weights.first.shape[1], chunk_size), f32)
    buffers = np.empty((2, weights.first.shape[1], chunk_size), f32)
    residuals = np.empty(chunk_size, f32)
    for index in range(len(rates)):
        step, loss = first_step + index, 0.0
        for offset in range(0, batch, chunk_size):
            point_count = min(chunk_size, batch - offset)
            start = (step * batch + offset) % sample_count
            unwrapped_count = min(point_count, sample_count - start)
            for row in range(len(samples)):
                source, target = samples[row, start:], chunk[row]
                for point in range(unwrapped_count):
                    target[point] = source[point]
                for point in range(unwrapped_count, point_count):
                    target[point] = samples[row, point - unwrapped_count]
            _propagate_forward(weights, chunk, activations, residuals)
            for point in range(point_count):
                error = residuals[point] - chunk[input_count, point]
                loss += error * error
                residuals[point] = f32(2 / batch) * error
            residuals[point_count:] = 0
            _propagate_backward(weights, chunk, activations, residuals, gradients, buffers)
        losses[index] = loss / batch
        for i in range(len(weights)):
            _apply_adam(
                weights[i].ravel(),
                gradients[i].ravel(),
                means[i].ravel(),
                squares[i].ravel(),
                rates[index] * rate_scales[i],
                step,
            )
