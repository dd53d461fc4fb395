"""A network of ReLU folds and ReLU² units that converges in H². It is not public API.

    cos 2πτ = E G(τ, r),    G(τ, r) = 1 + 8π² [ReLU(τ − r)²/2 − (1/2 − r) τ²],

for τ in [0, 1/2] and r with density π sin 2πr on [0, 1/2]. G has zero slope at τ = 0 and τ = 1/2,
so G(τ(t), r) is continuously differentiable in t and its second derivative is bounded. A sample
draws a mode ∝ a(1 + |ξ|₁)², and takes L + 1 folds and one layer of two ReLU² units.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, fields
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from logbarron.constructions.paper import (
    FOLD_BIAS,
    FOLD_GAINS,
    FOLD_OUTPUT,
    count_folds,
    shift_to_first_period,
)
from logbarron.constructions.shallow import validate_sampling_arguments
from logbarron.core.atomic import write_atomically
from logbarron.core.box import Box
from logbarron.core.types import Array, Indices, PathLike, Seed
from logbarron.core.validation import create_rng
from logbarron.kernels.sampling import draw_weighted_indices
from logbarron.networks.base import EPSILON
from logbarron.networks.files import read_archive, write_archive
from logbarron.networks.narrow import NarrowNetwork, Step
from logbarron.targets.protocol import Modes, Target

KIND = "second-order"
QUADRATIC_FACTOR = 8 * math.pi**2


class Derivatives(NamedTuple):
    """Values (n,), gradients (n, d) and Hessians (n, d, d) at n points."""

    values: Array
    gradients: Array
    hessians: Array


@dataclass(frozen=True, eq=False, repr=False)
class SecondOrderNetwork:
    """Σᵢ scales[i] G(τ(ξ·x + θ), offsets[i]), with ξ and θ from row index[i], at width d + 3.

    It is not a `Network`, whose units are all ReLUs.
    """

    domain: Box
    frequencies: Array
    phases: Array
    index: Indices
    offsets: Array
    scales: Array

    @cached_property
    def fold_counts(self) -> Indices:
        """The number of folds of each sample, L + 1."""
        return count_folds(self.frequencies, self.domain)[self.index] + 1

    @property
    def width(self) -> int:
        return self.domain.dimension + 3

    @property
    def depth(self) -> int:
        return int((self.fold_counts + 1).sum())

    @property
    def readout(self) -> Array:
        return _Layout(self.domain, self).readout

    @property
    def rounding(self) -> float:
        """A bound on the float64 rounding difference between the layers and `self(x)`."""
        phase_magnitudes = self.domain.bound_phase_magnitudes(self.frequencies)[self.index]
        error_factors = self.depth + self.width + phase_magnitudes + 2.0**self.fold_counts
        return 16 * EPSILON * QUADRATIC_FACTOR * float(self.scales @ error_factors)

    def iter_layers(self) -> Iterator[tuple[Array, Array, Array]]:
        """Yield (W, b, p) for each hidden layer z = ReLU(W z + b)^p. Each p is 1 or 2."""
        layers = _Layout(self.domain, self).layers()
        for (weights, bias), exponents in zip(layers, self._iter_exponents(), strict=True):
            yield weights, bias, exponents

    def _iter_exponents(self) -> Iterator[Array]:
        squaring_exponents = np.ones(self.width)
        squaring_exponents[self.domain.dimension : -1] = 2
        for fold_count in self.fold_counts:
            yield from [np.ones(self.width)] * fold_count
            yield squaring_exponents

    def __call__(self, x: ArrayLike) -> Array:
        return self._evaluate_profiles(self.domain.validate_points(x))[0].sum(axis=1)

    def evaluate_derivatives(self, x: ArrayLike) -> Derivatives:
        """Return the values, gradients and Hessians at the points `x`, from the closed form."""
        profiles = self._evaluate_profiles(self.domain.validate_points(x))
        return _sum_ridges(self.frequencies, *profiles)

    def _evaluate_profiles(self, points: Array) -> Array:
        """Return each ridge's value and two derivatives in its phase, with shape (3, n, ridges)."""
        turns = points @ self.frequencies.T + self.phases
        signed_distances = turns - np.rint(turns)
        profiles = np.empty((3, *turns.shape))
        order = np.lexsort((self.offsets, self.index))
        ridge_starts = np.searchsorted(self.index[order], np.arange(1, len(self.phases)))
        for ridge, samples in enumerate(np.split(order, ridge_starts)):
            offsets, weights = self.offsets[samples], QUADRATIC_FACTOR * self.scales[samples]
            tau = np.abs(signed_distances[:, ridge])
            # Σ w, Σ w r and Σ w r² over the samples with r < τ.
            terms = weights * offsets ** np.arange(3)[:, None]
            sums = np.pad(terms.cumsum(axis=1), [(0, 0), (1, 0)])[:, np.searchsorted(offsets, tau)]
            curvature = sums[0] - weights @ (1 - 2 * offsets)
            constant = self.scales[samples].sum() + sums[2] / 2
            profiles[0, :, ridge] = constant + tau * (curvature * tau / 2 - sums[1])
            profiles[1, :, ridge] = np.sign(signed_distances[:, ridge]) * (
                curvature * tau - sums[1]
            )
            profiles[2, :, ridge] = curvature
        return profiles

    def save(self, path: PathLike) -> None:
        """Write a .npz archive that `load_second_order` reads."""
        arrays = {field.name: getattr(self, field.name) for field in fields(self)[1:]}
        write_archive(path, KIND, self.domain, arrays)

    def to_onnx(self, path: PathLike) -> None:
        """Write the layers as an ONNX model, with a Pow node after each Relu that is squared."""
        import onnx  # The import is slow, so only an export pays for it.

        with write_atomically(path) as temporary_path:
            _Layout(self.domain, self).to_onnx(temporary_path)
            model = onnx.load(temporary_path, format="protobuf")
            nodes = []
            layer_exponents = self._iter_exponents()
            for node in model.graph.node:
                nodes.append(node)
                if node.op_type == "Relu" and (exponents := next(layer_exponents)).max() > 1:
                    output = node.output[0]
                    inputs = [f"{output}_base", f"{output}_exponents"]
                    node.output[0] = inputs[0]
                    model.graph.initializer.append(
                        onnx.numpy_helper.from_array(exponents, inputs[1])
                    )
                    nodes.append(onnx.helper.make_node("Pow", inputs, [output]))
            model.graph.ClearField("node")
            model.graph.node.extend(nodes)
            temporary_path.write_bytes(model.SerializeToString())


@dataclass(frozen=True, eq=False, repr=False)
class _Layout(NarrowNetwork):
    """The weights and biases of `network`, without its exponents."""

    network: SecondOrderNetwork

    @property
    def units(self) -> int:
        return 2

    @property
    def depth(self) -> int:
        return self.network.depth

    @cached_property
    def magnitude(self) -> float:
        return (1 + QUADRATIC_FACTOR / 4) * float(self.network.scales.sum())

    def iter_steps(self) -> Iterator[Step]:
        network = self.network
        gains, fold_bias, fold_output = FOLD_GAINS[:2], FOLD_BIAS[:2], FOLD_OUTPUT[:2]
        fold_step = Step(fold_bias, from_previous=np.outer(gains, fold_output))
        phases = shift_to_first_period(network.frequencies, network.phases, self.domain)
        for sample, (row, fold_count) in enumerate(
            zip(network.index, network.fold_counts, strict=True)
        ):
            input_gains = gains / 2.0 ** (fold_count - 1)
            yield Step(
                input_gains * phases[row] + fold_bias,
                from_input=np.outer(input_gains, network.frequencies[row]),
            )
            yield from [fold_step] * (fold_count - 1)
            # τ is half of the last fold's value.
            yield Step(
                np.array([-network.offsets[sample], 0]),
                from_previous=np.outer([0.5, 0.5], fold_output),
                output=self._compute_output_weights(sample),
            )

    def _compute_output_weights(self, sample: int) -> Array:
        weights = np.array([0.5, self.network.offsets[sample] - 0.5])
        return QUADRATIC_FACTOR * self.network.scales[sample] * weights

    @property
    def _last_output(self) -> Array:
        return self._compute_output_weights(-1)

    @property
    def _affine(self) -> tuple[float, Array]:
        return float(self.network.scales.sum()), np.zeros(self.domain.dimension)

    def _evaluate_points(self, points: Array, differentiate: bool) -> tuple[Array, Array]:
        values, gradients, _ = self.network.evaluate_derivatives(points)
        return values, gradients


def _sum_ridges(frequencies: Array, values: Array, slopes: Array, curvatures: Array) -> Derivatives:
    """Apply the chain rule to ridge functions that are given as arrays of shape (n, ridges)."""
    hessians = np.einsum("nk,ki,kj->nij", curvatures, frequencies, frequencies, optimize=True)
    return Derivatives(values.sum(axis=1), slopes @ frequencies, hessians)


def evaluate_mode_derivatives(modes: Modes, points: Array) -> Derivatives:
    """Return the values, gradients and Hessians of the sum of `modes`."""
    angles = math.tau * ((points @ modes.frequencies.T + modes.phases) % 1)
    values = modes.amplitudes * np.cos(angles)
    slopes = -math.tau * modes.amplitudes * np.sin(angles)
    return _sum_ridges(modes.frequencies, values, slopes, -(math.tau**2) * values)


def compute_squared_h2_errors(
    target: Target, network: SecondOrderNetwork | None, points: Array
) -> Array:
    """Return |e|² + |∇e|² + Σᵢⱼ (∂ᵢ∂ⱼe)² at each point, for e = target − network.

    `target` is a finite sum of cosines. A `network` of None is the zero function.
    """
    differences = list(evaluate_mode_derivatives(target.modes(), points))
    if network is not None:
        for difference, derivative in zip(
            differences, network.evaluate_derivatives(points), strict=True
        ):
            difference -= derivative
    return np.square(np.column_stack([part.reshape(len(points), -1) for part in differences])).sum(
        axis=1
    )


def compute_second_order_weights(modes: Modes) -> Array:
    """Return the factor (1 + |ξ|₁)² on the amplitudes in the sampling distribution."""
    return (1 + modes.radii) ** 2


def construct_second_order(
    target: Target, samples: int, domain: Box | None = None, seed: Seed = 0
) -> SecondOrderNetwork:
    """Draw a network whose H² error is of order samples^(−1/2), for a finite sum of cosines."""
    modes, box = validate_sampling_arguments(target, samples, domain)
    rng = create_rng(seed)
    importance_weights = compute_second_order_weights(modes)
    sampling_weights = modes.amplitudes * importance_weights
    mode_indices = draw_weighted_indices(sampling_weights, samples, rng)
    used_modes, index = np.unique(mode_indices, return_inverse=True)
    return SecondOrderNetwork(
        box,
        modes.frequencies[used_modes],
        modes.phases[used_modes],
        index,
        offsets=np.arccos(rng.uniform(-1, 1, samples)) / math.tau,
        scales=sampling_weights.sum() / (samples * importance_weights[mode_indices]),
    )


def load_second_order(path: PathLike) -> SecondOrderNetwork:
    """Read the network that `SecondOrderNetwork.save` wrote to `path`."""
    kind, domain, arrays = read_archive(path)
    if kind != KIND:
        raise ValueError(f"{path} must hold a {KIND!r} network, not a {kind!r} network")
    return SecondOrderNetwork(domain, **arrays)
