"""An explicit upper bound on the complexity in expectation. docs/corrections.md has the proof.

For points with |x|_∞ ≤ c, any ε, h > 0 and any integer J ≥ 1, and with G the normal tail:

    lₖ = 1 + kh,    Nₖ = J (1 + 2c(2^(lₖ + h) − 2)/ε)^d,    b = 2πε √(2 ln 2d) + π/J,
    R_n(F₁) ≤ n^(−1/2) min over s ≥ b of [s + √(2π) Σₖ (Nₖ/lₖ) G(s lₖ − b)].
"""

import math

import numpy as np
from scipy.optimize import minimize, minimize_scalar
from scipy.special import log_ndtr

from logbarron.core.validation import MAX_ENTRIES, validate_integer, validate_positive


def compute_covering_bound(
    point_count: int,
    dimension: int,
    *,
    cell_radius: float,
    phase_count: int,
    level_step: float,
    extent: float = 1,
) -> float:
    """Evaluate the module's bound for ε = cell_radius, J = phase_count, h = level_step."""
    b = math.tau * cell_radius * math.sqrt(2 * math.log(2 * dimension)) + math.pi / phase_count

    def compute_log_bound(s: float) -> float:
        levels = np.arange(1, math.sqrt(point_count) / s, level_step)  # |Z| ≤ 1 covers the rest
        upper_levels = levels + level_step
        log_radii = upper_levels * math.log(2) + np.log1p(-(2 ** (1 - upper_levels)))
        log_cells = dimension * np.logaddexp(0, math.log(2 * extent / cell_radius) + log_radii)
        log_factors = np.log(math.sqrt(math.tau) * phase_count / levels)
        log_terms = log_cells + log_factors + log_ndtr(b - s * levels)
        return float(np.logaddexp.reduce(log_terms, initial=math.log(s)))

    max_s = b + 8 + math.sqrt(2 * dimension * math.log(2 + 8 * extent / cell_radius))
    result = minimize_scalar(compute_log_bound, bounds=(b, max_s), method="bounded")
    return math.exp(result.fun) / math.sqrt(point_count)


def rademacher_bound(count: int, dimension: int, extent: float = 1) -> float:
    """Return an upper bound on the Rademacher complexity of the unit log-Barron ball.

    The bound holds for every set of points of this size, and has no sampling error.

    Args:
        count: the number of points, n.
        dimension: their dimension, d.
        extent: a bound on the absolute value of every coordinate.

    Returns:
        The covering bound with its three free parameters optimised, or 1 if that is smaller.

    Raises:
        ValueError: if an argument has the wrong type or is not positive.

    Example:
        >>> round(rademacher_bound(4096, 27), 3)
        0.167
    """
    validate_integer("count", count, high=MAX_ENTRIES)
    validate_integer("dimension", dimension)
    validate_positive("extent", extent)

    def evaluate_bound(log_parameters: np.ndarray) -> float:
        cell_radius, phase_count, level_step = np.exp(log_parameters)
        return compute_covering_bound(
            count,
            dimension,
            cell_radius=cell_radius,
            phase_count=round(phase_count),
            level_step=level_step,
            extent=extent,
        )

    bounds = np.log([(1e-3, 1), (2, 256), (1 / 256, 1)])
    start = np.log([1 / 16, 16, 1 / 32])
    options = {"initial_simplex": np.vstack([start, start + 0.7 * np.eye(3)]), "maxfev": 40}
    result = minimize(evaluate_bound, start, method="Nelder-Mead", bounds=bounds, options=options)
    return min(float(result.fun), 1.0)
