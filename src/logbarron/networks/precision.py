"""The test of whether a network keeps its accuracy in float32.

A network does not store its target, so its own error is either given by the caller or estimated
from its hinges. The estimates leave out parts of the error, and so favour a refusal.
"""

from dataclasses import replace

import numpy as np

from logbarron.core.box import Box
from logbarron.core.statistics import estimate_rms
from logbarron.core.types import Array
from logbarron.networks.protocol import Network
from logbarron.networks.ridges import RidgeSum

POINT_COUNT = 512
# An independent error of this relative size increases the total error by 3%.
MAX_EXTRA_ERROR_FRACTION = 0.25
# Of the output's standard deviation, for networks without hinges. Training rarely gets this low.
ASSUMED_RELATIVE_ERROR = 1e-4


def validate_float32_export(network: Network, error: float | None) -> None:
    """Raise ValueError unless the extra error of float32 is small beside the network's `error`."""
    points = network.domain.sample_points(POINT_COUNT, np.random.default_rng(0))
    extra_error = _measure_float32_error(network, points)
    own_error = estimate_own_error(network, points) if error is None else error
    if extra_error <= MAX_EXTRA_ERROR_FRACTION * own_error:
        return
    message = (
        f"dtype='float32' adds an error of {extra_error:.2g}, which is more than "
        f"{MAX_EXTRA_ERROR_FRACTION:.0%} of the network's own error, {own_error:.2g}"
    )
    if error is None:
        message += " (a low estimate; pass error= to give the measured value)"
    raise ValueError(f"{message}. Use dtype='float64'")


def _measure_float32_error(network: Network, points: Array) -> float:
    """Return the RMS difference between `network(x)` and the layers evaluated in float32."""
    with np.errstate(over="ignore", invalid="ignore"):
        activations = points.astype(np.float32)
        for weights, bias in network.layers():
            preactivations = activations @ weights.T.astype(np.float32) + bias.astype(np.float32)
            activations = np.maximum(preactivations, 0)
        differences = activations @ network.readout.astype(np.float32) - network(points)
    return estimate_rms(differences).value if np.isfinite(differences).all() else np.inf


def estimate_own_error(network: Network, points: Array) -> float:
    """Return a low estimate of the L² error of `network`, without its target."""
    ridges = getattr(network, "ridges", None)
    estimate = 0.0
    if ridges is not None and len(ridges.weights):
        if hasattr(network, "samples"):  # Its hinges are independent random samples.
            estimate = _estimate_sampling_error(ridges, points)
        else:
            estimate = _estimate_interpolation_error(ridges, network.domain)
    return estimate or ASSUMED_RELATIVE_ERROR * _compute_std(network(points))


def _compute_std(values: Array) -> float:
    return estimate_rms(values - values.mean()).value


def _estimate_sampling_error(ridges: RidgeSum, points: Array) -> float:
    """Return the difference between the even and the odd samples, which has the sum's variance."""
    signs = (-1.0) ** np.arange(len(ridges.weights))
    difference = replace(ridges, weights=signs * ridges.weights)
    return _compute_std(difference.evaluate_points(points, differentiate=False)[0])


def _estimate_interpolation_error(ridges: RidgeSum, domain: Box) -> float:
    """Return the distance of the piecewise-linear profiles from smooth functions.

    On a piece of length h, the best line has the RMS error h² |g″| / √720, and the weight of a
    hinge is about h g″. Modes that the network omits are not counted.
    """
    # The interval that τ covers on each ridge, as a uniform distribution with the same variance.
    centres = ridges.frequencies @ domain.centre + ridges.phases
    radii = np.linalg.norm(ridges.frequencies * domain.sides, axis=1) / 2
    is_folded = (centres - radii < 0) | (centres + radii > 0.5)
    starts = np.where(is_folded, 0, centres - radii)
    ends = np.where(is_folded, 0.5, centres + radii)

    order = np.lexsort((ridges.knots, ridges.index))
    index, knots, weights = ridges.index[order], ridges.knots[order], ridges.weights[order]
    gaps = np.where(np.diff(index) == 0, np.diff(knots), np.inf)
    distances = [
        np.append(gaps, np.inf),
        np.append(np.inf, gaps),
        knots - starts[index],
        ends[index] - knots,
    ]
    lengths = np.maximum(np.min(distances, axis=0), 0)
    probabilities = lengths / np.maximum((ends - starts)[index], np.finfo(float).tiny)
    piece_errors = weights * lengths * np.sqrt(probabilities / 720)
    return estimate_rms(piece_errors).value * len(piece_errors) ** 0.5
