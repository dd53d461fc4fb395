"""A network that stores its dense layers."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Self

from numpy.typing import ArrayLike

from logbarron.core.box import Box
from logbarron.core.types import Array
from logbarron.core.validation import copy_read_only, validate_array, validate_integer
from logbarron.networks.base import ReluNetwork
from logbarron.networks.protocol import Layer, Network, validate_network


@dataclass(frozen=True, eq=False, repr=False)
class ExplicitNetwork(ReluNetwork):
    """A `Network` with arbitrary dense layers. Create one with `from_layers` or `of`.

    Every network that the library builds or loads has the attributes and methods listed here,
    apart from those two constructors.

    Attributes:
        domain: The `Box` on which the network is valid.
        width: The largest number of units in a hidden layer.
        depth: The number of hidden layers.
        readout: The weights of the output on the last hidden layer.
        nonzeros: The number of nonzero weights and biases.

    Example:
        >>> absolute = ExplicitNetwork.from_layers([([[1], [-1]], [0, 0])], [1, 1], Box([-2], [2]))
        >>> absolute([[-1.5]]).tolist()
        [1.5]
    """

    kind = "explicit"
    hidden: tuple[Layer, ...]
    output: Array

    @classmethod
    def from_layers(
        cls, layers: Iterable[tuple[ArrayLike, ArrayLike]], readout: ArrayLike, domain: Box
    ) -> Self:
        """Create a network from its weights.

        Args:
            layers: The pair (W, b) of each hidden layer. W has a row for each unit.
            readout: The weights of the output on the last hidden layer.
            domain: The box on which the network is valid.

        Returns:
            A network that holds copies of the arrays.

        Raises:
            ValueError: If the shapes of consecutive layers differ, or a weight is not finite.
        """
        if not isinstance(domain, Box):
            raise ValueError(f"domain must be a Box, not a {type(domain).__name__}")
        if not isinstance(layers, Iterable):
            raise ValueError(f"layers must be an iterable of pairs, not a {type(layers).__name__}")
        hidden, unit_count = [], domain.dimension
        for index, layer in enumerate(layers):
            hidden.append(_validate_layer(f"layers[{index}]", layer, unit_count))
            unit_count = len(hidden[-1][1])
        if not hidden:
            raise ValueError("layers must hold at least one layer, not 0")
        output = copy_read_only(validate_array("readout", readout, (unit_count,)))
        return cls(domain, tuple(hidden), output)

    @classmethod
    def of(cls, network: Network) -> Self:
        """Copy the layers of any `Network`, such as your own, so that it can be saved or exported.

        Args:
            network: The network to copy.

        Returns:
            A network with the same layers and domain.

        Raises:
            ValueError: If `network` is not a `Network`.
        """
        validate_network(network)
        return cls.from_layers(network.layers(), network.readout, network.domain)

    @property
    def width(self) -> int:
        return max(len(bias) for _, bias in self.hidden)

    @property
    def depth(self) -> int:
        return len(self.hidden)

    @property
    def readout(self) -> Array:
        return self.output

    def layers(self) -> Iterator[Layer]:
        return iter(self.hidden)

    def _evaluate_points(self, points: Array, differentiate: bool) -> tuple[Array, Array]:
        return self.evaluate_layers(points, differentiate)

    def _to_arrays(self) -> dict[str, Any]:
        arrays = {"readout": self.output}
        for index, (weights, bias) in enumerate(self.hidden):
            arrays |= {f"weights{index}": weights, f"bias{index}": bias}
        return arrays

    @classmethod
    def from_arrays(cls, domain: Box, arrays: dict[str, Any]) -> Self:
        depth = len(arrays) // 2
        layers = [(arrays[f"weights{index}"], arrays[f"bias{index}"]) for index in range(depth)]
        return cls.from_layers(layers, arrays["readout"], domain)


def _validate_layer(name: str, layer: Any, input_count: int) -> Layer:
    try:
        weights, bias = layer
    except (TypeError, ValueError):
        raise ValueError(f"{name} must be a (weights, bias) pair") from None
    weights = validate_array(f"the weights of {name}", weights, ("units", input_count))
    validate_integer(f"the number of units in {name}", len(weights))
    bias = validate_array(f"the bias of {name}", bias, (len(weights),))
    return copy_read_only(weights), copy_read_only(bias)
