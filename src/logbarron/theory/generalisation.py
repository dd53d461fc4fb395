"""The generalisation bound that follows from Theorem 4.8. docs/learning.md derives it."""

import math

PROVED_CONSTANT = 5  # the C of Theorem 4.8; see docs/corrections.md
FAILURE_PROBABILITY = 0.05


def bound_generalisation_gap(norm: float, count: int, dimension: int, value_limit: float) -> float:
    """Bound the expected minus the empirical absolute error of a function of log-Barron `norm`.

    With probability 1 − FAILURE_PROBABILITY over `count` independent samples with |x|_∞ ≤ 1 and
    |y| ≤ `value_limit`, the bound holds for all functions at once, so `norm` may depend on them.
    """
    # Ball k = 1, 2, ... has radius 2ᵏ⁻¹, and the share 1 / (k(k + 1)) of the failure probability.
    ball_index = 1 + math.ceil(math.log2(max(norm, 1)))
    radius = 2.0 ** (ball_index - 1)
    complexity = PROVED_CONSTANT * radius * math.sqrt(dimension / count)
    log_inverse_probability = math.log(ball_index * (ball_index + 1) / FAILURE_PROBABILITY)
    deviation = (radius + value_limit) * math.sqrt(log_inverse_probability / (2 * count))
    return 2 * complexity + deviation
