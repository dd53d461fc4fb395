"""The penalty of one refinement step: a quadratic that touches the true penalty at the model."""

import math
from typing import NamedTuple

import numpy as np

from logbarron.core.spectrum import compute_l1_norms
from logbarron.core.types import Array
from logbarron.fitting.model import Model, compute_amplitudes, compute_log_weights

MIN_PRECISION = 1e-14  # keeps the normal equations positive definite in float64
FREQUENCY_SMOOTHING = 1e-3  # in cycles; the ℓ¹ norm is quadratic below it
SHARED_VARIANCE = 0.2  # the share of a frequency's prior variance that comes from all the modes
MIN_RELATIVE_VARIANCE = 1e-4  # of the largest, so that an unused input can enter


class Penalty(NamedTuple):
    """Half the sum of each precision times the square of its parameter."""

    precisions: Array  # with the shape of `Model.parameters`
    slope_precisions: Array
    frequency_limits: Array  # the largest |ξⱼ| for each input j; zero excludes the input


def build_penalty(
    model: Model, points: Array, *, strength: float, noise_variance: float, frequency_limits: Array
) -> Penalty:
    """Return `strength` times the log-Barron norm, plus relevance priors, at `model`.

    The priors give each input's slope and frequencies the variance that the model shows along that
    input (automatic relevance determination). `noise_variance` is that of the residuals' mean.
    """
    sensitivities = np.mean(model.compute_gradients(points) ** 2, axis=1)
    if not sensitivities.any():
        sensitivities[:] = 12 / len(sensitivities)  # the inputs share the values' variance of 1
    slope_precisions = np.clip(noise_variance / (sensitivities + 1e-30), MIN_PRECISION, 1e6)

    precisions = np.empty_like(model.parameters)
    if model.mode_count:
        frequencies = model.parameters[2:]
        amplitudes = np.hypot(compute_amplitudes(model.parameters), 0.1 * strength)
        amplitude_precisions = strength * compute_log_weights(model.parameters) / amplitudes
        precisions[:2] = np.maximum(amplitude_precisions, MIN_PRECISION)
        weight_derivatives = 1 / ((2 + compute_l1_norms(frequencies.T)) * math.log(2))
        precisions[2:] = (
            strength * amplitudes * weight_derivatives / (np.abs(frequencies) + FREQUENCY_SMOOTHING)
        )
        precisions[2:] += noise_variance / _estimate_prior_variances(frequencies, amplitudes)
    return Penalty(precisions, slope_precisions, frequency_limits)


def _estimate_prior_variances(frequencies: Array, amplitudes: Array) -> Array:
    input_variances = frequencies**2 @ amplitudes / amplitudes.sum()
    variances = SHARED_VARIANCE * input_variances[:, None] + (1 - SHARED_VARIANCE) * frequencies**2
    return variances + MIN_RELATIVE_VARIANCE * input_variances.max() + 1e-12
