"""Values of a reference function, and the residuals of a network's explicit layers."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from logbarron.core.statistics import estimate_rms
from logbarron.core.types import Array
from logbarron.core.validation import validate_array
from logbarron.networks.base import ReluNetwork
from logbarron.networks.explicit import ExplicitNetwork
from logbarron.networks.protocol import Network, evaluate_dense_layers
from logbarron.targets.cosine_sum import CosineSum
from logbarron.targets.windowed import WindowedSum

Function = Callable[[Array], ArrayLike]

# Rounding below this fraction of an error changes it by less than its usual standard error.
NEGLIGIBLE_FRACTION = 0.01
PILOT_POINT_COUNT = 256
# Compared by exact type, because a subclass may override `__call__` or `gradient`.
BUILT_IN_TARGETS = (CosineSum, WindowedSum)


def evaluate_with_derivatives(function: Any, points: Array, order: int) -> Array:
    """Return the values in column 0 and, for `order` 1, the gradients in the other columns."""
    if order == 0:
        return function(points)[:, None]
    if isinstance(function, ReluNetwork) or type(function) in BUILT_IN_TARGETS:
        return np.column_stack(function.value_and_gradient(points))
    return np.column_stack([function(points), function.gradient(points)])


def evaluate_reference(target: Any, points: Array, order: int) -> Array:
    """Like `evaluate_with_derivatives`, for a caller's function whose results need validation."""
    if type(target) in BUILT_IN_TARGETS:
        results = evaluate_with_derivatives(target, points, order)
        return validate_array("the values of target", results, results.shape)
    if order == 1 and not hasattr(target, "gradient"):
        raise ValueError(
            f"norm='H1' requires a target with a gradient method, not a {type(target).__name__}"
        )
    # The function gets copies, since it may modify its argument.
    values = validate_values("the values of target", target(points.copy()), len(points))
    if order == 0:
        return values[:, None]
    gradients = target.gradient(points.copy())
    return np.column_stack(
        [values, validate_array("the gradients of target", gradients, points.shape)]
    )


def validate_values(name: str, values: Any, point_count: int) -> Array:
    """Return one finite value for each point, from shape (n,) or (n, 1)."""
    if getattr(values, "shape", None) == (point_count, 1):
        values = np.asarray(values)[:, 0]
    return validate_array(name, values, (point_count,))


def _evaluate_layers(network: Network, points: Array, order: int) -> Array:
    if isinstance(network, ReluNetwork):
        values, gradients = network.evaluate_layers(points, differentiate=order == 1)
    else:
        values, gradients = evaluate_dense_layers(network, points, differentiate=order == 1)
    return np.column_stack([values, gradients]) if order else values[:, None]


def _bound_rounding(network: Network, order: int) -> float:
    """Return a bound on the difference between the explicit layers and `network(x)`."""
    if isinstance(network, ExplicitNetwork):
        return 0.0
    if not isinstance(network, ReluNetwork):
        return math.inf
    return network.gradient_rounding if order else network.rounding


def compute_layer_residuals(
    network: Network, points: Array, target_values: Array, order: int
) -> Array:
    """Return `target_values` minus the output of the explicit layers.

    The layers cost far more than `network(x)`, which is used in their place if the two differ by
    less than `NEGLIGIBLE_FRACTION` of the error. The worst-case bound `network.rounding` decides
    that where it can, and otherwise the difference is measured on the first points.
    """
    fast_values = evaluate_with_derivatives(network, points, order)
    fast_residuals = target_values - fast_values
    tolerance = NEGLIGIBLE_FRACTION * estimate_rms(fast_residuals).value
    if _bound_rounding(network, order) <= tolerance:
        return fast_residuals

    layer_values = _evaluate_layers(network, points[:PILOT_POINT_COUNT], order)
    if len(points) > PILOT_POINT_COUNT:
        if estimate_rms(layer_values - fast_values[:PILOT_POINT_COUNT]).value <= tolerance:
            return fast_residuals
        remaining_values = _evaluate_layers(network, points[PILOT_POINT_COUNT:], order)
        layer_values = np.vstack([layer_values, remaining_values])
    return target_values - layer_values
