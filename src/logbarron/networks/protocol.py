"""The `Network` protocol, and computations that need only a network's explicit layers."""

from collections.abc import Iterator
from typing import Protocol, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike

from logbarron.core.box import Box
from logbarron.core.types import Array

Layer = tuple[Array, Array]

MAX_BLOCK_ENTRIES = 2**22  # activations held in memory at a time


@runtime_checkable
class Network(Protocol):
    """A ReLU network on a box. Any object with these members is a `Network`.

    Starting from z = x, each hidden layer computes z = ReLU(W z + b). The output is readout · z,
    with no output bias. The networks that the library builds or loads also have `nonzeros`,
    `value_and_gradient`, `save`, `to_onnx` and `to_torch`, as listed under `ExplicitNetwork`.

    Attributes:
        domain: The `Box` on which the network is valid.
        width: The largest number of units in a hidden layer.
        depth: The number of hidden layers.
        readout: The weights of the output on the last hidden layer.
    """

    @property
    def domain(self) -> Box: ...

    @property
    def width(self) -> int: ...

    @property
    def depth(self) -> int: ...

    @property
    def readout(self) -> Array: ...

    def layers(self) -> Iterator[Layer]:
        """Yield each hidden layer's weights and bias (W, b), as dense float64 arrays."""

    def __call__(self, x: ArrayLike) -> Array:
        """Return the values (n,) at the points `x` (n, d), which must lie in the domain."""

    def gradient(self, x: ArrayLike) -> Array:
        """Return the gradients (n, d) at the points `x` (n, d), which must lie in the domain."""


def validate_network(network: object, name: str = "network") -> None:
    if isinstance(network, type) or not isinstance(network, Network):
        raise ValueError(f"{name} must be a Network, not a {type(network).__name__}")


def evaluate_dense_layers(
    network: Network, points: Array, differentiate: bool
) -> tuple[Array, Array]:
    """Return values and gradients from the explicit layers, in blocks of points.

    Without `differentiate`, the gradients have no rows.
    """
    values = np.empty(len(points))
    gradients = np.empty(points.shape if differentiate else 0)
    block_size = min(max(MAX_BLOCK_ENTRIES // (network.width * network.depth), 64), 4096)
    for start in range(0, len(points), block_size):
        rows = slice(start, start + block_size)
        if differentiate:
            values[rows], gradients[rows] = differentiate_layers(network, points[rows])
        else:
            values[rows] = run_layers(network, points[rows])
    return values, gradients


def run_layers(network: Network, points: Array) -> Array:
    """Return the values that the explicit layers give."""
    activations = points
    for weights, bias in network.layers():
        activations = np.maximum(activations @ weights.T + bias, 0)
    return activations @ network.readout


def differentiate_layers(network: Network, points: Array) -> tuple[Array, Array]:
    """Return the values and gradients that the explicit layers give."""
    activations, masked_layers = points, []
    for weights, bias in network.layers():
        activations = np.maximum(activations @ weights.T + bias, 0)
        masked_layers.append((weights, activations > 0))
    gradients = network.readout
    for weights, is_active in reversed(masked_layers):
        gradients = (gradients * is_active) @ weights
    return activations @ network.readout, gradients


def count_nonzeros(network: Network) -> int:
    """Count the nonzero weights and biases of the explicit layers and the readout."""
    hidden_count = sum(
        np.count_nonzero(weights) + np.count_nonzero(bias) for weights, bias in network.layers()
    )
    return int(hidden_count + np.count_nonzero(network.readout))


def count_dense_parameters(network: Network) -> int:
    """Count the entries of the dense layers and the readout, with every layer at full width."""
    width = network.width
    return width * (network.domain.dimension + 2) + (network.depth - 1) * width * (width + 1)


def bound_output_magnitude(network: Network) -> float:
    """Return a bound on |F| over the domain, by interval arithmetic."""
    lower, upper = network.domain.lower, network.domain.upper
    for weights, bias in network.layers():
        centre = weights @ (lower + upper) / 2 + bias
        radius = np.abs(weights) @ (upper - lower) / 2
        lower, upper = np.maximum(centre - radius, 0), np.maximum(centre + radius, 0)
    return float(np.abs(network.readout) @ upper)
