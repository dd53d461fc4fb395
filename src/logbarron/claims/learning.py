"""Claims about learning from samples. The estimator, `fit_cosine_sum`, is ours."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from logbarron.claims import sources
from logbarron.claims.curves import MIN_DEPTH_COUNT, MIN_ERROR_RATIO, select_curve_ends
from logbarron.claims.figure1 import MIN_ORDERS
from logbarron.claims.text import format_count, format_estimate, format_range, join_sentences
from logbarron.claims.verdicts import (
    MIN_DRAW_COUNT,
    NOT_REPRODUCED,
    OURS,
    SIDE,
    Claim,
    Tables,
    decide_verdict,
)
from logbarron.theory.generalisation import FAILURE_PROBABILITY

STANDARD_ERRORS = 2
# Dropping all modes but the first leaves about this error, so a lower one needs further modes.
MAX_FINAL_ERROR = 0.25
MIN_FITTED_POINTS = 2**14  # with fewer, a small decrease may be due to too few samples


def iter_claims(tables: Tables) -> Iterator[Claim]:
    yield _build_generalisation_claim(tables["learning"])
    yield _build_efficiency_claim(tables["learning"], tables["planted"])
    yield _build_fitted_claim(tables["fitted"])


def _has_enough_data(learning: pd.DataFrame) -> bool:
    return learning.draws.min() >= MIN_DRAW_COUNT and learning["count"].nunique() > 1


def _build_generalisation_claim(learning: pd.DataFrame) -> Claim:
    first, last = select_curve_ends(learning, "count")
    decreases = first.gap - last.gap > STANDARD_ERRORS * np.hypot(first.gap_stderr, last.gap_stderr)
    fit_count, exceeded_count = learning.draws.sum(), learning.exceeded.sum()
    gaps = ", ".join(
        f"{format_estimate(row.gap, row.gap_stderr)} at d = {row.Index}"
        for row in last.itertuples()
    )
    return Claim(
        id="section-4.2.generalization",
        statement="The Rademacher complexity bounds the generalisation gap, which therefore falls "
        "with the number of samples.",
        group=SIDE,
        verdict=decide_verdict(
            supported=_has_enough_data(learning) and exceeded_count == 0 and decreases.all(),
            refuted=exceeded_count > fit_count / 2,
        ),
        evidence="statistical",
        measured=join_sentences(
            "With our estimator and the absolute error as the loss, the gap in units of std(f) is "
            f"{format_range(first.gap, '.2g')} at n = {first['count'].min():,}, and at "
            f"n = {last['count'].max():,} it is {gaps}",
            f"It falls significantly in {decreases.sum()} of {format_count(len(last), 'dimension')}"
            f", and exceeds the bound in {exceeded_count} of {format_count(fit_count, 'fit')}",
            f"The bound is {format_range(learning.bound, '.2g')} std(f), which is "
            f"{format_range(learning.bound / learning.zero_loss, '.2g')} times the whole loss of "
            "the zero function; above 1 it guarantees nothing useful",
        ),
        criterion=f"Holds if no gap exceeds the bound at {1 - FAILURE_PROBABILITY:.0%} confidence, "
        f"and in every dimension the mean gap of at least {MIN_DRAW_COUNT} fits falls by "
        f"{STANDARD_ERRORS} standard errors from the least n to the greatest; fails if most gaps "
        "exceed the bound",
        source=sources.LEARNING,
    )


def _build_efficiency_claim(learning: pd.DataFrame, planted: pd.DataFrame) -> Claim:
    _, last = select_curve_ends(learning, "count")
    decreases = last.slope + STANDARD_ERRORS * last.slope_stderr < 0
    is_accurate = last.relative_rmse + STANDARD_ERRORS * last.relative_stderr <= MAX_FINAL_ERROR
    results = "; ".join(
        f"{format_estimate(row.relative_rmse, row.relative_stderr)} std(f) at d = {row.Index}, "
        f"with a slope in n of {format_estimate(row.slope, row.slope_stderr, '.2f')}"
        for row in last.itertuples()
    )
    return Claim(
        id="abstract.efficient-learning",
        statement="Log-Barron functions can be learned efficiently (after Theorem 4.8). We read "
        "this as a statement about the number of samples, not about time.",
        group=SIDE,
        verdict=decide_verdict(
            supported=_has_enough_data(learning) and (decreases & is_accurate).all(),
            refuted=_has_enough_data(learning) and not decreases.any(),
            negative_verdict=NOT_REPRODUCED,
        ),
        evidence="statistical",
        measured=join_sentences(
            f"From {last['count'].max():,} samples of lacunary targets with noise of "
            f"{last.noise.max():g} std(f), our estimator has a test error of {results}",
            _describe_planted_search(planted),
        ),
        criterion=f"Holds if in every dimension, with at least {MIN_DRAW_COUNT} targets and a "
        f"margin of {STANDARD_ERRORS} standard errors, the slope is negative and the last error is "
        f"at most {MAX_FINAL_ERROR} std(f) (our threshold); not reproduced if the error falls in "
        "no dimension",
        source=sources.LEARNING,
    )


def _describe_planted_search(planted: pd.DataFrame) -> str:
    missed = planted[2 * planted.found < planted.draws]
    if missed.empty:
        return (
            "Our search finds a single planted cosine in at least half of the fits, up to "
            f"|ξ|₁ = {planted.radius.max():g} and d = {planted.dimension.max()}"
        )
    limits = ", ".join(
        f"{radius:g} at d = {dimension}"
        for dimension, radius in missed.groupby("dimension").radius.min().items()
    )
    return (
        f"Efficiency in time is not shown: from {planted['count'].max():,} exact samples, our "
        f"search first misses a single planted cosine in most fits at |ξ|₁ = {limits}. "
        "That is a limit of our search at this effort, and no proof that the problem is hard"
    )


def _compute_orders(fitted: pd.DataFrame) -> pd.Series:
    first, last = select_curve_ends(fitted, "depth")
    return np.log10(first.relative_rmse / last.relative_rmse)


def describe_fitted_orders(fitted: pd.DataFrame) -> str:
    orders = format_range(_compute_orders(fitted), ".2f")
    return (
        f"If we fit a cosine sum to {fitted.points.max():,} samples and compile it, which "
        f"is not gradient training, the error falls by {orders} orders from depth "
        f"{fitted.depth.min():,} to {fitted.depth.max():,}"
    )


def _build_fitted_claim(fitted: pd.DataFrame) -> Claim:
    _, last = select_curve_ends(fitted, "depth")
    reaches_orders = _compute_orders(fitted) >= MIN_ORDERS
    # No greater depth can bring the network's error much below that of the fit that it compiles.
    has_levelled_off = last.relative_rmse <= MIN_ERROR_RATIO * last.fit_relative_rmse
    is_complete = fitted.depth.nunique() >= MIN_DEPTH_COUNT
    can_refute = fitted.depth.min() == 1 and fitted.points.min() >= MIN_FITTED_POINTS
    errors = ", ".join(
        f"{format_estimate(row.relative_rmse, row.relative_stderr, '.2g')} at d = {row.Index}"
        for row in last.itertuples()
    )
    return Claim(
        id="figure-1.orders-fitted",
        statement="The RMSE falls by several orders of magnitude with depth, if a cosine sum is "
        "fitted to samples and compiled to width d + 4. This protocol is ours, and is not "
        "gradient training.",
        group=OURS,
        verdict=decide_verdict(
            supported=is_complete and reaches_orders.all(),
            refuted=is_complete and can_refute and (has_levelled_off & ~reaches_orders).all(),
            negative_verdict=NOT_REPRODUCED,
        ),
        evidence="statistical",
        measured=join_sentences(
            describe_fitted_orders(fitted),
            f"The last test RMSE / std(f) is {errors}, with one target in each dimension",
            f"The fit itself, which limits it, has {format_range(last.fit_relative_rmse, '.2g')}",
        ),
        criterion=f"Holds if every curve falls by {MIN_ORDERS} orders (our threshold); not "
        "reproduced if none does from depth 1, and all have reached the error of a fit to at least "
        f"{MIN_FITTED_POINTS:,} samples",
        source=sources.FITTED,
        required_checks=("fitted",),
    )
