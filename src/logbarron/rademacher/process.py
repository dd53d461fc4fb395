"""The Rademacher process and the weights that it is divided by.

For real f, the complexity of the ball of radius Q is Q · E sup_ξ |Z(ξ)| / weight(|ξ|₁), where
Z(ξ) = (1/n) Σ σⱼ exp(2πi ξ·xⱼ). The weight is log₂(2 + |ξ|₁) for B^log and 1 + |ξ|₁ for B¹.
"""

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from logbarron.core.spectrum import compute_l1_norms, compute_spectral_weight
from logbarron.core.types import Array
from logbarron.core.validation import validate_array, validate_integer, validate_size
from logbarron.kernels.tiling import evaluate_ridge_sum

Ball = Literal["log-barron", "barron"]

MAX_COORDINATE = 1e100  # squares of larger values can overflow


class Supremum(NamedTuple):
    """A lower bound on the supremum.

    Attributes:
        value: |Z| divided by the weight at `frequency`, computed in float64.
        frequency: shape (d,).
    """

    value: float
    frequency: Array


def centre_points(points: ArrayLike) -> Array:
    """Validate and centre `points`. This keeps |Z|, and makes the phases ξ·x smallest."""
    array = validate_array("points", points, ("n", "d"))
    point_count = validate_integer("the number of points", len(array))
    validate_size("points", point_count, array.shape[1])
    largest = np.abs(array).max()
    if largest > MAX_COORDINATE:
        raise ValueError(f"points must be at most {MAX_COORDINATE:g} in magnitude, not {largest:g}")
    return array - (array.min(axis=0) + array.max(axis=0)) / 2


def compute_ball_weights(radii: Array, ball: Ball = "log-barron") -> Array:
    if ball == "barron":
        return compute_spectral_weight(radii, s=1)
    return compute_spectral_weight(radii, log=True)


def compute_magnitudes(points: Array, signs: Array, frequencies: Array) -> Array:
    """Return |Z| at each row of `frequencies`, in float64."""
    # As a function of ξ, each part of Z is a sum of cosines whose frequencies are the points.
    real, imaginary = (
        evaluate_ridge_sum(
            points, np.full(len(points), phase), frequencies, differentiate=False, amplitudes=signs
        )[0]
        for phase in (0.0, -0.25)
    )
    return np.hypot(real, imaginary) / len(points)


def select_best_frequency(
    points: Array, signs: Array, frequencies: Array, ball: Ball = "log-barron"
) -> Supremum:
    """Return the row of `frequencies` with the largest ratio of |Z| to the weight."""
    weights = compute_ball_weights(compute_l1_norms(frequencies), ball)
    ratios = compute_magnitudes(points, signs, frequencies) / weights
    best = ratios.argmax()
    return Supremum(min(float(ratios[best]), 1.0), frequencies[best])  # rounding can exceed 1
