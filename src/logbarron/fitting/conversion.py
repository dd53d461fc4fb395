"""Conversion of a fitted model to a `CosineSum` in the user's units."""

import math

import numpy as np

from logbarron.core.box import Box
from logbarron.core.spectrum import compute_spectral_weight
from logbarron.core.types import Array
from logbarron.fitting.model import Model, compute_amplitudes
from logbarron.fitting.scaling import Scaling
from logbarron.fitting.work import call_single_threaded
from logbarron.targets.cosine_sum import CosineSum

AFFINE_ERROR_SHARE = 0.01  # of the fit's error, at the corners of the domain
MIN_HALF_ANGLE, MAX_HALF_ANGLE = 1e-5, 0.3  # radians; a smaller angle loses more to rounding


def convert_model(model: Model, scaling: Scaling, rmse: float) -> CosineSum:
    """Return `model` as a cosine sum, whose last two modes are the slope and the constant.

    The slope v becomes sin(εv·x) / ε, with ε so small that the difference from v·x is a negligible
    share of `rmse`, the model's error in standardised units.
    """
    parameters, inputs = model.parameters, scaling.inputs
    domain = scaling.domain
    extents = np.maximum(
        domain.upper[inputs] - scaling.centres, scaling.centres - domain.lower[inputs]
    )
    linear_bound = float(np.abs(model.slope) @ (extents / scaling.scales))
    slope_amplitude, slope_frequency = 0.0, np.zeros(len(inputs))
    if linear_bound > 0:
        half_angle = math.sqrt(6 * AFFINE_ERROR_SHARE * rmse / linear_bound)
        slope_amplitude = linear_bound / min(max(half_angle, MIN_HALF_ANGLE), MAX_HALF_ANGLE)
        slope_frequency = model.slope / (math.tau * slope_amplitude)

    frequencies = np.zeros((model.mode_count + 2, scaling.dimension))
    frequencies[:-1, inputs] = np.vstack([parameters[2:].T, slope_frequency]) / scaling.scales
    amplitudes = np.append(compute_amplitudes(parameters), [slope_amplitude, model.intercept])
    amplitudes *= scaling.value_scale
    amplitudes[-1] += scaling.value_mean
    phases = np.append(-np.arctan2(parameters[1], parameters[0]) / math.tau, [-0.25, 0])
    phases -= frequencies[:, inputs] @ scaling.centres
    return CosineSum(frequencies, amplitudes, phases % 1)


def measure_conversion_error(
    model: Model, target: CosineSum, scaling: Scaling, points: Array
) -> float:
    """Return the RMSE between `model` and its conversion, in standardised units.

    It matters when an input is so far from zero, beside its range, that the phases lose digits.
    """
    standardised = scaling.standardise_points(points, np.arange(len(points)))
    expected = call_single_threaded(model.predict_values, standardised.astype(np.float64))
    return math.sqrt(np.mean((scaling.standardise_values(target(points)) - expected) ** 2))


def compute_log_barron_norm(target: CosineSum, domain: Box) -> float:
    """Return a converted model's norm without its affine part, with `domain` as the unit cube."""
    radii = domain.compute_phase_spans(target.frequencies[:-2])
    return float(target.amplitudes[:-2] @ compute_spectral_weight(radii, log=True))
