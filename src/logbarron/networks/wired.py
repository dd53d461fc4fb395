"""A network with Lemma 5.1's wiring and arbitrary weights, as training produces it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from logbarron.core.types import Array
from logbarron.networks.narrow import NarrowNetwork, Step

MAX_BLOCK_ENTRIES = 2**21  # activations held in memory at a time


@dataclass(frozen=True, eq=False, repr=False)
class WiredNetwork(NarrowNetwork):
    """The fields of `Step`, stacked along a first axis of layers, and a constant."""

    kind = "wired"
    bias: Array
    from_input: Array
    from_previous: Array
    output: Array
    constant: float

    @property
    def units(self) -> int:
        return self.bias.shape[1]

    @property
    def depth(self) -> int:
        return len(self.bias)

    def iter_steps(self) -> Iterator[Step]:
        return map(Step, self.bias, self.from_input, self.from_previous, self.output)

    @property
    def _last_output(self) -> Array:
        return self.output[-1]

    @property
    def _affine(self) -> tuple[float, Array]:
        return self.constant, np.zeros(self.domain.dimension)

    @cached_property
    def magnitude(self) -> float:
        upper_bounds = self.bias - self.domain.compute_phase_minima(-self.from_input)
        for layer in range(self.depth):
            if layer:
                upper_bounds[layer] += (
                    np.maximum(self.from_previous[layer], 0) @ upper_bounds[layer - 1]
                )
            upper_bounds[layer] = np.maximum(upper_bounds[layer], 0)
        return float(abs(self.constant) + np.vdot(np.abs(self.output), upper_bounds))

    def _evaluate_points(self, points: Array, differentiate: bool) -> tuple[Array, Array]:
        values = np.empty(len(points))
        gradients = np.empty(points.shape if differentiate else 0)
        projection = self.from_input.reshape(self.bias.size, -1)
        block_size = min(max(MAX_BLOCK_ENTRIES // self.bias.size, 256), 4096)
        for start in range(0, len(points), block_size):
            rows = slice(start, start + block_size)
            activations = projection @ points[rows].T + self.bias.reshape(-1, 1)
            layer_activations = activations.reshape(self.depth, self.units, -1)
            for layer in range(self.depth):
                if layer:
                    layer_activations[layer] += (
                        self.from_previous[layer] @ layer_activations[layer - 1]
                    )
                np.maximum(layer_activations[layer], 0, out=layer_activations[layer])
            values[rows] = self.output.ravel() @ activations + self.constant
            if differentiate:  # Each activation is overwritten by the derivative at its input.
                next_layer_gradients = np.zeros(1)
                for layer in reversed(range(self.depth)):
                    layer_activations[layer] = (layer_activations[layer] > 0) * (
                        self.output[layer, :, None] + next_layer_gradients
                    )
                    next_layer_gradients = self.from_previous[layer].T @ layer_activations[layer]
                gradients[rows] = activations.T @ projection
        return values, gradients
