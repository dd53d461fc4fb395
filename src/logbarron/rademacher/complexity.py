"""A confidence interval for the empirical Rademacher complexity of the unit log-Barron ball."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit

from logbarron.core.statistics import Estimate, estimate_mean
from logbarron.core.types import Seed
from logbarron.core.validation import create_rng, validate_integer
from logbarron.rademacher.bound import rademacher_bound
from logbarron.rademacher.certificate import certify_supremum
from logbarron.rademacher.process import Ball, centre_points
from logbarron.rademacher.search import rademacher_supremum

CONFIDENCE_LEVEL = 0.95
MAX_DRAWS = 10**5


class Complexity(NamedTuple):
    """The result of `rademacher_complexity`.

    Attributes:
        lower: the lower end of a 95% confidence interval for the complexity.
        upper: its upper end.
        stderr: the standard error of `search_mean`; infinite for one draw.
        upper_kind: the source of `upper`, "explicit" or "certificate".
        explicit: the explicit bound of `rademacher_bound`, which has no sampling error.
        search_mean: the mean over the draws of the search's lower bound on the supremum.
        certificate_mean: the mean over the draws of a certified upper bound on the supremum.
            It is NaN unless the dimension is 1 and the ball is "log-barron".
    """

    lower: float
    upper: float
    stderr: float
    upper_kind: str
    explicit: float
    search_mean: float
    certificate_mean: float


def rademacher_complexity(
    points: ArrayLike,
    draws: int = 64,
    seed: Seed = 0,
    *,
    effort: float = 1,
    ball: Ball = "log-barron",
) -> Complexity:
    """Estimate the empirical Rademacher complexity of the unit log-Barron ball on `points`.

    Multiply the result by Q for the ball of radius Q.

    Args:
        points: shape (n, d), of any scale.
        draws: the number of random sign vectors.
        seed: an integer or a NumPy generator.
        effort: the effort of each search, as in `rademacher_supremum`.
        ball: "barron" selects the smaller ball of B¹, for which the same explicit bound holds.

    Returns:
        A named tuple. `lower` and `upper` are a 95% confidence interval. `search_mean` is the
        mean of the suprema that the search found, and `stderr` is its standard error.
        `certificate_mean` is the mean of their certified upper bounds, or NaN if d > 1.
        `explicit` is `rademacher_bound` for these points, and `upper_kind` says whether `upper`
        comes from the "certificate" or the "explicit" bound.

    Raises:
        ValueError: if an argument has the wrong type or shape, or is out of range.

    Example:
        >>> result = rademacher_complexity([[0.0], [0.3], [0.4], [1.0]])
        >>> result.lower < result.search_mean <= result.certificate_mean < result.upper
        True
    """
    centred = centre_points(points)
    point_count, dimension = centred.shape
    draws = validate_integer("draws", draws, high=MAX_DRAWS)
    suprema, certificates = [], []
    for rng in create_rng(seed).spawn(draws):
        signs = rng.choice([-1.0, 1.0], point_count)
        supremum = rademacher_supremum(centred, signs, rng, effort=effort, ball=ball)
        if dimension == 1 and ball == "log-barron":
            supremum, upper_bound = certify_supremum(centred, signs, supremum)
            certificates.append(upper_bound)
        suprema.append(supremum.value)

    explicit = rademacher_bound(point_count, dimension, extent=max(np.abs(centred).max(), 1))
    upper, upper_kind, certificate_mean = explicit, "explicit", math.nan
    if certificates:
        certificate = estimate_mean(np.array(certificates))
        certificate_mean = certificate.value
        certified_upper = certificate.value + compute_margin(certificate, draws, point_count)
        if certified_upper < explicit:
            upper, upper_kind = certified_upper, "certificate"

    search = estimate_mean(np.array(suprema))
    lower = search.value - compute_margin(search, draws, point_count)
    return Complexity(
        lower=min(max(lower, 0.0), upper),
        upper=upper,
        stderr=search.stderr,
        upper_kind=upper_kind,
        explicit=explicit,
        search_mean=search.value,
        certificate_mean=certificate_mean,
    )


def compute_margin(mean: Estimate, draws: int, point_count: int) -> float:
    """Return the half-width of the confidence interval for a mean of `draws` suprema.

    The supremum is skewed: rare signs with a large |Z(0)| dominate its variance, and a few draws
    can miss them all, so Student's interval alone covers too seldom. The sample variance
    therefore gets the share of one more draw with the variance of Z(0), 1 / `point_count`.
    """
    if draws == 1:
        return math.inf
    quantile = float(stdtrit(draws - 1, (1 + CONFIDENCE_LEVEL) / 2))
    return quantile * math.sqrt(mean.stderr**2 + 1 / (point_count * draws**2))
