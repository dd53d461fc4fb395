"""The checks that sampled constructions must pass."""

import math

import numpy as np
from scipy.special import ndtri, stdtrit

from logbarron.core.statistics import estimate_mean
from logbarron.core.types import Array
from logbarron.jobs.files import Check
from logbarron.metrics.measured import measure_layer_mismatch
from logbarron.networks.base import ReluNetwork

# The probability that one statistical check fails on correct code. A run has about 200 of them.
FALSE_POSITIVE_RATE = 1e-6
QUADRATURE_TOLERANCE = 0.01  # relative error of the expectations, which use Sobol points
LAYER_CHECK_POINT_COUNT = 32


def check_layer_consistency(
    name: str, subject: str, network: ReluNetwork, rng: np.random.Generator
) -> Check:
    """Check that the explicit layers and the closed form agree at random points."""
    points = network.domain.sample_points(LAYER_CHECK_POINT_COUNT, rng)
    mismatch = measure_layer_mismatch(network, points)
    return Check(
        id=f"layers.{name}",
        subject=subject,
        passed=mismatch <= 1,
        measured=f"explicit layers and closed form differ by {mismatch:.1g} of the rounding bound",
        criterion="at most 1, in values and gradients",
    )


def check_expectation(name: str, subject: str, ratios: Array) -> Check:
    """Check squared errors against their exact expectations.

    `ratios` has shape (draws, sizes), and holds each squared error divided by its expectation.
    """
    mean, stderr = estimate_mean(ratios.mean(axis=1))
    critical_value = float(stdtrit(len(ratios) - 1, 1 - FALSE_POSITIVE_RATE / 2))
    # Squared errors are skewed, so the test is on the logarithm of their mean.
    passed = (
        mean > 0 and abs(math.log(mean)) <= critical_value * stderr / mean + QUADRATURE_TOLERANCE
    )
    return Check(
        id=f"expectation.{name}",
        subject=subject,
        passed=passed,
        measured=f"mean squared error is {mean:.3g} ± {stderr:.2g} of its exact expectation",
        criterion=f"within {critical_value:.2g} standard errors of 1",
    )


def check_depth_distribution(
    name: str,
    subject: str,
    *,
    total_depth: float,
    sample_count: float,
    moments: tuple[float, float],
) -> Check:
    """Check the mean depth of a sample against `moments`, its exact mean and variance.

    A wrong sampling distribution gives heavy-tailed errors, which `check_expectation` can miss.
    """
    expected_depth, variance = moments
    mean_depth = total_depth / sample_count
    critical_value = float(ndtri(1 - FALSE_POSITIVE_RATE / 2))
    allowed_difference = (
        critical_value * math.sqrt(variance / sample_count) + QUADRATURE_TOLERANCE * expected_depth
    )
    return Check(
        id=f"law.{name}",
        subject=subject,
        passed=abs(mean_depth - expected_depth) <= allowed_difference,
        measured=f"a sample takes {mean_depth:.3f} layers on average",
        criterion=f"within {allowed_difference:.2g} of {expected_depth:.3f}, the mean under the "
        "theorem's sampling distribution",
    )
