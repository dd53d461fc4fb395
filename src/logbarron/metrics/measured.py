"""Errors measured on points. L² and H¹ errors are root mean squares over the domain."""

from functools import cached_property
from typing import get_args

import numpy as np
from numpy.typing import ArrayLike

from logbarron.core.box import Box
from logbarron.core.statistics import Estimate, compute_binary_scale, estimate_rms
from logbarron.core.types import Array, ErrorNorm, Norm, Seed
from logbarron.core.validation import (
    create_rng,
    get_sobolev_order,
    validate_array,
    validate_choice,
    validate_integer,
    validate_size,
)
from logbarron.metrics.residuals import (
    Function,
    compute_layer_residuals,
    evaluate_reference,
    evaluate_with_derivatives,
    validate_values,
)
from logbarron.metrics.sup_error import search_sup_error
from logbarron.networks.base import ReluNetwork
from logbarron.networks.protocol import Network, differentiate_layers, validate_network

# Below this size of a target, the squares of its approximation errors can underflow.
MIN_SQUARABLE_SCALE = 1e-135


class ErrorEstimator:
    """Uniform random points and the target's values there, for measuring many networks.

    A grid or a Sobol set is unsuitable: a mode of frequency 2ᵏ is constant on all of its points.
    """

    def __init__(
        self, target: Function, domain: Box, norm: Norm, points: int, seed: Seed = 0
    ) -> None:
        _validate_point_count(points, domain)
        self.order = get_sobolev_order(norm)
        self.points = domain.sample_points(points, create_rng(seed))
        self.target_values = evaluate_reference(target, self.points, self.order)

    def compute_residuals(self, network: Network | None) -> Array:
        """Return the target minus `network(x)` at each point. None is the zero network."""
        if network is None:
            return self.target_values
        return self.target_values - evaluate_with_derivatives(network, self.points, self.order)

    def compute_squared_errors(self, network: Network | None) -> Array:
        """Return the squared error of `network(x)` at each point. None is the zero network."""
        if self._target_scale < MIN_SQUARABLE_SCALE:
            raise ValueError(
                f"the target's values must reach {MIN_SQUARABLE_SCALE:g} for squared errors not "
                f"to underflow, but are about {self._target_scale:.1g}. Rescale the amplitudes"
            )
        residuals = self.compute_residuals(network)
        return np.einsum("ni,ni->n", residuals, residuals)

    def estimate_error(self, network: Network | None) -> Estimate:
        """Return the error of `network(x)`, which omits the rounding in the explicit layers."""
        return estimate_rms(self.compute_residuals(network))

    def estimate_layer_error(self, network: Network) -> Estimate:
        """Return the error of the explicit layers, which are evaluated only if rounding matters."""
        return estimate_rms(
            compute_layer_residuals(network, self.points, self.target_values, self.order)
        )

    @property
    def target_std(self) -> float:
        """std(f): the error of the best constant, in the estimator's norm."""
        scaled = self.target_values / self._target_scale
        variance = scaled[:, 0].var() + np.square(scaled[:, 1:]).mean(axis=0).sum()
        return self._target_scale * float(np.sqrt(variance))

    @cached_property
    def _target_scale(self) -> float:
        return compute_binary_scale(self.target_values)


def measure_error(
    target: Function | tuple[ArrayLike, ArrayLike],
    network: Network,
    norm: ErrorNorm = "L2",
    points: int = 8192,
    seed: Seed = 0,
) -> Estimate:
    """Measure the error of a network against a function or against held-out samples.

    The error is that of the explicit layers in float64, so it includes their rounding. L² and H¹
    errors are root mean squares over the network's domain, and do not grow with its volume.

    Args:
        target: A `Target`, any callable that maps points of shape (n, d) to values of shape (n,),
            or a tuple `(points, values)` of held-out samples.
        network: The network to measure.
        norm: "L2", "H1" or "Linf". "H1" requires a target with a `gradient` method. "Linf" gives
            the largest error that a search finds, which is a lower bound on the supremum. For
            samples, it gives the largest error among them.
        points: The number of uniform random points. It is not used for samples.
        seed: An integer or a NumPy generator.

    Returns:
        A named tuple of the error `value` and its standard error `stderr`. For "Linf", `value` is
        attained at a point and is not an average, so `stderr` is 0.

    Raises:
        ValueError: If an argument is invalid, a sample is outside the network's domain, or
            `target` returns values that are not finite or have the wrong shape.

    Example:
        >>> import logbarron as lb
        >>> identity = lb.ExplicitNetwork.from_layers([([[1]], [0])], [1], lb.Box([0], [1]))
        >>> round(lb.measure_error(lambda x: x[:, 0] ** 2, identity, norm="Linf").value, 6)
        0.25
    """
    validate_network(network)
    validate_choice("norm", norm, get_args(ErrorNorm))
    _validate_point_count(points, network.domain)
    # A child generator, so that these points differ from those of a fit with the same seed.
    rng = create_rng(seed).spawn(1)[0]
    if isinstance(target, tuple) and len(target) == 2:
        return _measure_sample_error(target[0], target[1], network, norm)
    if not callable(target):
        raise ValueError(
            "target must be a Target, a callable or a (points, values) tuple, "
            f"not a {type(target).__name__}"
        )
    dimension = network.domain.dimension
    if getattr(target, "dimension", dimension) != dimension:
        raise ValueError(
            f"target must have the network's dimension {dimension}, not {target.dimension}"  # type: ignore[attr-defined]
        )
    if norm == "Linf":
        return Estimate(search_sup_error(target, network, points, rng), 0.0)
    return ErrorEstimator(target, network.domain, norm, points, rng).estimate_layer_error(network)


def _validate_point_count(point_count: int, domain: Box) -> None:
    validate_size("points", validate_integer("points", point_count, low=2), domain.dimension)


def _measure_sample_error(
    sample_points: ArrayLike, sample_values: ArrayLike, network: Network, norm: ErrorNorm
) -> Estimate:
    if norm == "H1":
        raise ValueError("norm must be L2 or Linf for samples, which have no gradients, not 'H1'")
    points = validate_array("the points of target", sample_points, ("n", network.domain.dimension))
    if not len(points):
        raise ValueError("target must hold at least one sample, not 0")
    values = validate_values("the values of target", sample_values, len(points))
    network.domain.validate_points(points)
    residuals = compute_layer_residuals(network, points, values[:, None], order=0)
    if norm == "Linf":
        return Estimate(float(np.abs(residuals).max()), 0.0)
    return estimate_rms(residuals)


def measure_layer_mismatch(network: ReluNetwork, points: Array) -> float:
    """Return the difference between the explicit layers and `network(x)`, over its tolerance.

    Rounding can move a point across a kink, so the worst tenth of the gradients is excluded.
    Every value is included.
    """
    values, gradients = network.value_and_gradient(points)
    layer_values, layer_gradients = differentiate_layers(network, points)
    smallest_normal = np.finfo(float).tiny
    value_mismatch = np.abs(values - layer_values).max() / max(network.rounding, smallest_normal)
    gradient_differences = np.abs(gradients - layer_gradients).max(axis=1)
    gradient_tolerance = max(1e-7 * np.abs(gradients).max(), smallest_normal)
    return float(max(value_mismatch, np.quantile(gradient_differences, 0.9) / gradient_tolerance))
