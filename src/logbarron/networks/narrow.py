"""The corrected layout of Lemma 5.1: d carried inputs, a few working units and one accumulator.

Every unit applies ReLU, so the inputs are shifted to be strictly positive, and the accumulator
starts at an offset above the magnitude of every partial sum. No later layer reads the last layer's
carried inputs, so the first of them is set to 1 there. The readout uses that unit as an output
bias, which subtracts the offset and adds the network's constant.
"""

from abc import abstractmethod
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from logbarron.core.types import Array, Mask
from logbarron.networks.base import ReluNetwork
from logbarron.networks.protocol import MAX_BLOCK_ENTRIES, Layer

MAX_MASK_BYTES = 2**28  # of the ReLU masks that backpropagation stores


class Step(NamedTuple):
    """One layer of working units: u = ReLU(from_input x + from_previous u′ + bias).

    `output · u` is added to the network's value. None stands for zeros.
    """

    bias: Array
    from_input: Array | None = None
    from_previous: Array | None = None
    output: Array | None = None


class NarrowNetwork(ReluNetwork):
    """F(x) = c + v·x + Σ output · u over the steps, at width d + units + 1."""

    @property
    def units(self) -> int:
        """The number of working units in each layer."""
        return 3

    @abstractmethod
    def iter_steps(self) -> Iterator[Step]: ...

    @property
    @abstractmethod
    def _last_output(self) -> Array:
        """The last step's output weights, computed without iterating over the steps."""

    @property
    @abstractmethod
    def _affine(self) -> tuple[float, Array]:
        """The constant c and the slope v."""

    @property
    def width(self) -> int:
        return self.domain.dimension + self.units + 1

    @property
    def _accumulator_offset(self) -> float:
        """A power of two above `magnitude`, which must bound the partial sums too."""
        return float(2.0 ** np.frexp(self.magnitude)[1]) if self.magnitude else 0.0

    @property
    def _shift(self) -> Array:
        """The offset that makes the carried inputs strictly positive on the domain."""
        return self.domain.sides - self.domain.lower

    @property
    def readout(self) -> Array:
        readout = np.zeros(self.width)
        readout[0] = self._affine[0] - self._accumulator_offset
        readout[self.domain.dimension : -1] = self._last_output
        readout[-1] = 1
        return readout

    def _iter_working_layers(self) -> Iterator[Layer]:
        """Yield each layer's weights and biases for the working units and the accumulator."""
        dimension, shift, pending_output = self.domain.dimension, self._shift, None
        for layer_index, step in enumerate(self.iter_steps()):
            weights = np.zeros((self.units + 1, self.width if layer_index else dimension))
            bias = np.zeros(self.units + 1)
            bias[:-1] = step.bias
            if step.from_input is not None:
                weights[:-1, :dimension] = step.from_input
            if layer_index == 0:
                weights[-1], bias[-1] = self._affine[1], self._accumulator_offset
            else:
                weights[-1, -1] = 1
                if step.from_input is not None:
                    bias[:-1] -= step.from_input @ shift
                if step.from_previous is not None:
                    weights[:-1, dimension:-1] = step.from_previous
                if pending_output is not None:
                    weights[-1, dimension:-1] = pending_output
            pending_output = step.output
            yield weights, bias

    def layers(self) -> Iterator[Layer]:
        dimension, last_index = self.domain.dimension, self.depth - 1
        for layer_index, (working_weights, working_bias) in enumerate(self._iter_working_layers()):
            weights, bias = np.eye(self.width, working_weights.shape[1]), np.zeros(self.width)
            weights[dimension:], bias[dimension:] = working_weights, working_bias
            if layer_index == 0:
                bias[:dimension] = self._shift
            if layer_index == last_index:
                weights[0], bias[0] = 0, 1
            yield weights, bias

    def evaluate_layers(self, points: Array, differentiate: bool) -> tuple[Array, Array]:
        """Evaluate the explicit layers without the rows that only copy the carried inputs."""
        values = np.empty(len(points))
        gradients = np.empty(points.shape if differentiate else 0)
        block_size = MAX_BLOCK_ENTRIES // self.width
        if differentiate:
            block_size = min(block_size, MAX_MASK_BYTES // (self.depth * (self.units + 1)))
        block_size = max(block_size, 64)
        for start in range(0, len(points), block_size):
            rows = slice(start, start + block_size)
            values[rows], masked_layers = self._propagate_forward(points[rows], differentiate)
            if differentiate:
                gradients[rows] = self._propagate_backward(masked_layers)
        return values, gradients

    def _propagate_forward(
        self, points: Array, record_masks: bool
    ) -> tuple[Array, list[tuple[Array, Mask]]]:
        """Return the values and, with `record_masks`, each layer's weights and active units."""
        dimension, masked_layers = self.domain.dimension, []
        activations = np.empty((self.width, len(points)))
        activations[:dimension] = points.T
        for layer_index, (weights, bias) in enumerate(self._iter_working_layers()):
            preactivations = weights @ activations[: weights.shape[1]]
            preactivations += bias[:, None]
            np.maximum(preactivations, 0, out=activations[dimension:])
            if layer_index == 0:
                activations[:dimension] += self._shift[:, None]
            if record_masks:
                masked_layers.append((weights, preactivations > 0))
        activations[0] = 1
        return self.readout @ activations, masked_layers

    def _propagate_backward(self, masked_layers: list[tuple[Array, Mask]]) -> Array:
        dimension = self.domain.dimension
        gradients = np.zeros((dimension, masked_layers[0][1].shape[1]))
        unit_gradients = self.readout[dimension:, None]
        for weights, is_active in reversed(masked_layers):
            input_gradients = weights.T @ (unit_gradients * is_active)
            gradients += input_gradients[:dimension]
            unit_gradients = input_gradients[dimension:]
        return gradients.T

    @property
    def nonzeros(self) -> int:
        """The number of nonzero weights and biases, counted without building dense layers."""
        working_count = sum(
            np.count_nonzero(weights) + np.count_nonzero(bias)
            for weights, bias in self._iter_working_layers()
        )
        shift_count = np.count_nonzero(self._shift[1:] if self.depth == 1 else self._shift)
        # The last layer's constant unit has a bias in place of its weight.
        carried_count = self.depth * self.domain.dimension
        return int(working_count + shift_count + carried_count + np.count_nonzero(self.readout))
