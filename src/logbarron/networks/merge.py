"""Lemma 5.1: the mean of any networks, as one network."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from logbarron.core.types import Array
from logbarron.networks.base import ReluNetwork
from logbarron.networks.explicit import ExplicitNetwork
from logbarron.networks.narrow import NarrowNetwork, Step
from logbarron.networks.protocol import Network, validate_network


@dataclass(frozen=True, eq=False, repr=False)
class MergedNetwork(NarrowNetwork):
    """The mean of `parts`, whose layers run one after another in the working units."""

    kind = ExplicitNetwork.kind  # The parts can be of any kind, so it is saved as dense layers.
    parts: tuple[ReluNetwork, ...]

    @cached_property
    def units(self) -> int:
        return max(part.width for part in self.parts)

    @cached_property
    def depth(self) -> int:
        return sum(part.depth for part in self.parts)

    @cached_property
    def magnitude(self) -> float:
        return sum(part.magnitude for part in self.parts) / len(self.parts)

    @property
    def rounding(self) -> float:
        return super().rounding + sum(part.rounding for part in self.parts) / len(self.parts)

    def iter_steps(self) -> Iterator[Step]:
        for part in self.parts:
            for layer_index, (weights, bias) in enumerate(part.layers()):
                row_padding = self.units - len(bias)
                column_padding = self.units - weights.shape[1] if layer_index else 0
                padded = np.pad(weights, [(0, row_padding), (0, column_padding)])
                yield Step(
                    np.pad(bias, (0, row_padding)),
                    from_input=None if layer_index else padded,
                    from_previous=padded if layer_index else None,
                    output=self._pad_readout(part) if layer_index == part.depth - 1 else None,
                )

    def _pad_readout(self, part: ReluNetwork) -> Array:
        """Return the weights with which the last layer of `part` contributes to the mean."""
        return np.pad(part.readout, (0, self.units - len(part.readout))) / len(self.parts)

    @property
    def _last_output(self) -> Array:
        return self._pad_readout(self.parts[-1])

    @property
    def _affine(self) -> tuple[float, Array]:
        return 0.0, np.zeros(self.domain.dimension)

    def _evaluate_points(self, points: Array, differentiate: bool) -> tuple[Array, Array]:
        values, gradients = np.zeros(len(points)), np.zeros(points.shape if differentiate else 0)
        for part in self.parts:
            part_values, part_gradients = part._evaluate_points(points, differentiate)
            values += part_values
            if differentiate:
                gradients += part_gradients
        return values / len(self.parts), gradients / len(self.parts)

    def _to_arrays(self) -> dict[str, Any]:
        return ExplicitNetwork.of(self)._to_arrays()


def merge(networks: Iterable[Network]) -> MergedNetwork:
    """Combine networks into one network that computes their mean, as in Lemma 5.1.

    Args:
        networks: One or more networks with the same domain.

    Returns:
        A network whose depth is the sum of the depths. Its width is d + w + 1, where w is the
        largest width in `networks`.

    Raises:
        ValueError: If `networks` is empty, holds other objects, or the domains differ.

    Example:
        >>> import logbarron as lb
        >>> f = lb.CosineSum([[1.0]], [1.0])
        >>> merged = lb.merge([lb.construct(f, samples=2), lb.construct(f, samples=3)])
        >>> merged.width, merged.depth
        (7, 15)
    """
    if not isinstance(networks, Iterable):
        raise ValueError(f"networks must be a list of networks, not a {type(networks).__name__}")
    parts: list[ReluNetwork] = []
    for index, network in enumerate(networks):
        validate_network(network, f"networks[{index}]")
        if parts and network.domain != parts[0].domain:
            raise ValueError(
                f"networks must all have the same domain, but networks[0] has {parts[0].domain} "
                f"and networks[{index}] has {network.domain}"
            )
        parts.append(network if isinstance(network, ReluNetwork) else ExplicitNetwork.of(network))
    if not parts:
        raise ValueError("networks must hold at least one network, not 0")
    return MergedNetwork(parts[0].domain, tuple(parts))
