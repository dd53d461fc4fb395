"""The trainable architectures. Each works on standardised inputs and values."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from logbarron.core.box import Box
from logbarron.core.types import Array
from logbarron.networks.explicit import ExplicitNetwork
from logbarron.networks.wired import WiredNetwork
from logbarron.training.backpropagation import Parameters


class TrainedWiredNetwork(WiredNetwork):
    """A `WiredNetwork` from `train`. `loss_history` is no dataclass field, so it is not saved."""

    loss_history: Array


class TrainedDenseNetwork(ExplicitNetwork):
    """An `ExplicitNetwork` from `train`. `loss_history` is not saved."""

    loss_history: Array


TrainedNetwork = TrainedWiredNetwork | TrainedDenseNetwork


class Scaling(NamedTuple):
    """Inputs enter as (x − centre)/sides·√12, and values leave as mean + std · output."""

    domain: Box
    mean: float
    std: float

    def standardise_points(self, points: Array) -> Array:
        return (points - self.domain.centre) * (math.sqrt(12) / self.domain.sides)

    def unscale_layer(self, matrix: Array) -> tuple[Array, Array]:
        """Return the weights and bias on x of a layer whose `matrix` has the bias first."""
        weights = matrix[..., 1:] * (math.sqrt(12) / self.domain.sides)
        return weights, matrix[..., 0] - weights @ self.domain.centre

    def unscale_output(self, parameters: Parameters) -> tuple[Array, float]:
        """Return the output weights and the constant in the units of the values."""
        return self.std * parameters.output[0], self.mean + self.std * parameters.constant.item()


@dataclass(frozen=True)
class WiredModel:
    """Lemma 5.1's wiring: the carried inputs and the accumulator are fixed, the rest is trained."""

    dimension: int
    depth: int
    width: int
    he_initialisation: bool = False

    default_learning_rate = 0.03

    @property
    def unit_count(self) -> int:
        """The number of trained units in a layer."""
        return self.width - self.dimension - 1

    @property
    def parameter_count(self) -> int:
        """The size of the network's arrays, which include links into the first layer."""
        return self.depth * self.unit_count * (self.dimension + self.unit_count + 2) + 1

    @property
    def rate_scales(self) -> Array:
        """The factor on the learning rate for each array of `Parameters`."""
        return np.array([1, 1, 1, (self.depth * self.unit_count) ** -0.5, 1])

    def initialise_parameters(self, rng: np.random.Generator) -> Parameters:
        depth, units = self.depth, self.unit_count
        if self.he_initialisation:
            input_std = link_std = math.sqrt(2 / (self.dimension + units))
            bias_std, output_std = 0.0, (depth * units) ** -0.5
        else:
            input_std, link_std = self.dimension**-0.5, 0.5 / math.sqrt(units)
            bias_std, output_std = 0.5, 0.0
        weights = rng.normal(0, input_std, (depth, units, self.dimension))
        inputs = np.concatenate([rng.normal(0, bias_std, (depth, units, 1)), weights], axis=2)
        return Parameters(
            first=inputs[:1],
            inputs=inputs[1:],
            links=rng.normal(0, link_std, (depth, units, units))[1:],
            output=rng.normal(0, output_std, (1, depth, units)),
            constant=np.zeros((1, 1, 1)),
        )

    def export_network(self, parameters: Parameters, scaling: Scaling) -> TrainedWiredNetwork:
        inputs = np.concatenate([parameters.first, parameters.inputs])
        from_input, bias = scaling.unscale_layer(inputs)
        from_previous = np.pad(parameters.links, [(1, 0), (0, 0), (0, 0)])
        output, constant = scaling.unscale_output(parameters)
        return TrainedWiredNetwork(
            scaling.domain, bias, from_input, from_previous, output, constant
        )


@dataclass(frozen=True)
class DenseModel:
    """Every weight is trained.

    With the identity initialisation, a hidden matrix is I + w/√depth for the trained w. Adam is
    invariant to the scale of a gradient, so that equals a learning rate divided by √depth.
    """

    dimension: int
    depth: int
    width: int
    he_initialisation: bool = False

    @property
    def default_learning_rate(self) -> float:
        """The best of a grid from 0.0003 to 0.3, on a target seed that no experiment uses."""
        if self.depth > 4:
            return 0.01 if self.he_initialisation else 0.02
        return 0.1 if self.depth == 1 and self.width < 15 else 0.03

    @property
    def parameter_count(self) -> int:
        hidden_count = (self.depth - 1) * self.width * (self.width + 1)
        return self.width * (self.dimension + 2) + hidden_count + 1

    @property
    def rate_scales(self) -> Array:
        """The factor on the learning rate for each array of `Parameters`."""
        hidden_scale = 1 if self.he_initialisation else self.depth**-0.5
        return np.array([1, hidden_scale, hidden_scale, self.width**-0.5, 1])

    def initialise_parameters(self, rng: np.random.Generator) -> Parameters:
        width, link_shape = self.width, (self.depth - 1, self.width, self.width)
        if self.he_initialisation:
            weights = rng.normal(0, math.sqrt(2 / self.dimension), (width, self.dimension))
            bias = np.zeros(width)
            links = rng.normal(0, math.sqrt(2 / width), link_shape)
            output = rng.normal(0, width**-0.5, width)
        else:
            weights = rng.normal(0, self.dimension**-0.5, (width, self.dimension))
            # Units that start active let the identity carry the input through many layers.
            bias = rng.normal(0 if self.depth == 1 else 1, 0.5, width)
            links = np.eye(width) + rng.normal(0, math.sqrt(0.1 / width / self.depth), link_shape)
            output = np.zeros(width)
        return Parameters(
            first=np.column_stack([bias, weights])[None],
            inputs=np.zeros((self.depth - 1, width, 1)),
            links=links,
            output=output.reshape(1, 1, width),
            constant=np.zeros((1, 1, 1)),
        )

    def export_network(self, parameters: Parameters, scaling: Scaling) -> TrainedDenseNetwork:
        """The last layer gains one unit with the constant value 1, which gives the output bias."""
        layers = [scaling.unscale_layer(parameters.first[0])]
        layers += zip(parameters.links, parameters.inputs[:, :, 0], strict=True)
        weights, bias = layers[-1]
        layers[-1] = np.pad(weights, [(0, 1), (0, 0)]), np.append(bias, 1)
        output, constant = scaling.unscale_output(parameters)
        return TrainedDenseNetwork.from_layers(layers, np.append(output, constant), scaling.domain)


Model = WiredModel | DenseModel
MODELS: dict[str, type[Model]] = {"lemma-5.1": WiredModel, "dense": DenseModel}
