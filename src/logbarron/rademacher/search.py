"""A lower bound on the supremum for given signs, by multistart gradient ascent."""

import numpy as np
from numpy.typing import ArrayLike

from logbarron.core.types import Seed
from logbarron.core.validation import create_rng, validate_array, validate_choice, validate_positive
from logbarron.frequency_search.multistart import MultistartOptimizer
from logbarron.rademacher.process import Ball, Supremum, centre_points, select_best_frequency

START_COUNT = 12288  # at effort 1
# Lower dimensions have fewer peaks. In higher ones, longer ascents gain more than further starts.
LOW_DIMENSION, HIGH_DIMENSION = 8, 64
MAX_BATCH_ENTRIES = 2**22  # starts times the dimension that are in memory at a time
MAX_EFFORT = 10**4


def rademacher_supremum(
    points: ArrayLike,
    signs: ArrayLike,
    seed: Seed = 0,
    *,
    effort: float = 1,
    ball: Ball = "log-barron",
) -> Supremum:
    """Search for the supremum over ξ of |(1/n) Σⱼ σⱼ exp(2πi ξ·xⱼ)| / log₂(2 + |ξ|₁).

    Args:
        points: the xⱼ, shape (n, d).
        signs: the σⱼ, shape (n,), each −1 or 1.
        seed: an integer or a NumPy generator.
        effort: a factor on the number of starts, and so on the running time.
        ball: "barron" divides by 1 + |ξ|₁ instead of the logarithm.

    Returns:
        A named tuple. `value` is the largest ratio found, which is a lower bound on the supremum,
        and `frequency` is the ξ at which it is attained.

    Raises:
        ValueError: if an argument has the wrong type or shape, or is out of range.

    Example:
        >>> rademacher_supremum([[0.3], [-0.8]], [1, 1]).value
        1.0
    """
    centred = centre_points(points)
    point_count, dimension = centred.shape
    signs = validate_array("signs", signs, (point_count,))
    invalid_signs = signs[np.abs(signs) != 1]
    if invalid_signs.size:
        raise ValueError(f"signs must each be -1 or 1, not {invalid_signs[0]:g}")
    validate_choice("ball", ball, ("log-barron", "barron"))
    if validate_positive("effort", effort) > MAX_EFFORT:
        raise ValueError(f"effort must be at most {MAX_EFFORT:,}, not {effort:g}")
    rng = create_rng(seed)

    optimizer = MultistartOptimizer(centred, signs, linear_weight=ball == "barron")
    fraction = min(dimension / LOW_DIMENSION, 1, (HIGH_DIMENSION / dimension) ** 0.8)
    start_count = max(round(effort * fraction * START_COUNT), 1)
    batch_size = MAX_BATCH_ENTRIES // max(dimension, HIGH_DIMENSION)
    candidates = [np.zeros(dimension)]
    for first in range(0, start_count, batch_size):
        starts = optimizer.draw_starts(min(batch_size, start_count - first), rng)
        candidates.append(optimizer.optimize_batch(starts))
    return select_best_frequency(centred, signs, np.array(candidates), ball)
