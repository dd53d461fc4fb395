"""Sections 5 and 6: the approximation theorems."""

import math
from collections.abc import Iterator

import pandas as pd

from logbarron.claims import sources
from logbarron.claims.lemmas import build_identity_claim
from logbarron.claims.text import format_count, format_number, format_range, join_sentences
from logbarron.claims.verdicts import (
    FAILS,
    HOLDS,
    MAIN,
    MIN_DRAW_COUNT,
    Claim,
    Tables,
    decide_verdict,
)

THEOREMS = {
    "theorem-5.2": "On the unit cube, the mean of m networks of width 3 and total depth "
    "5m‖f‖_log/A has a squared L² error of at most 3π⁴A²/m.",
    "corollary-5.4": "On the unit cube, one network of width d + 4 and depth 6m‖f‖_log/A has an "
    "L² error of at most 2π²A/√m.",
    "theorem-5.7": "The same L² error holds on any compact set, at log₂(2 + diameter) times "
    "the depth.",
    "theorem-6.1": "On the unit cube, the mean of m networks of width 3 and total depth "
    "5m‖f‖_{1,log}/‖f‖_B¹ has a squared H¹ error of at most 11π⁴‖f‖²_B¹/m.",
    "corollary-6.3": "On the unit cube, one network of width d + 4 and depth 6m‖f‖_{1,log}/‖f‖_B¹ "
    "has an H¹ error of at most 4π²‖f‖_B¹/√m.",
    "theorem-6.4": "The H¹ result holds on any compact set, with factors for its diameter.",
}
CASE_COLUMNS = ["family", "dimension", "domain", "norm"]
STANDARD_ERRORS = 5


def iter_claims(tables: Tables) -> Iterator[Claim]:
    for claim_id, statement in THEOREMS.items():
        yield _build_theorem_claim(tables, claim_id, statement)
    yield _build_amplitude_claim(tables)


def is_met_by_zero_network(bounds: pd.DataFrame) -> pd.Series:
    return bounds.zero_error <= bounds.bound


def describe_slopes(slopes: pd.DataFrame) -> str:
    """Lead with the median, because the extremes of many noisy slopes are biased."""
    in_samples = slopes.slope[slopes.against == "samples"].dropna()
    if in_samples.empty:
        return "a slope in m needs at least two sample counts"
    return (
        f"the error's slope in m has a median of {format_number(in_samples.median(), '.3f')} "
        f"(range {format_range(in_samples, '.3f')})"
    )


def _build_theorem_claim(tables: Tables, claim_id: str, statement: str) -> Claim:
    rows = tables["bounds"][tables["bounds"].claim == claim_id]
    slopes = tables["slopes"].merge(rows[CASE_COLUMNS].drop_duplicates())
    exceeds_error_bound = rows.error - STANDARD_ERRORS * rows.stderr > rows.bound
    exceeds_depth_bound = rows.depth > rows.depth_bound
    is_violated = (rows.share == 0) & (exceeds_error_bound | exceeds_depth_bound)
    has_enough_draws = rows.draws.min() >= MIN_DRAW_COUNT
    return Claim(
        id=claim_id,
        statement=statement,
        group=MAIN,
        verdict=decide_verdict(
            supported=has_enough_draws and (rows.share > 0).all(),
            refuted=has_enough_draws and is_violated.any(),
        ),
        evidence="statistical",
        measured=_describe_bounds(rows, slopes),
        criterion="Holds if in every setting some draw meets both bounds; fails if in one setting "
        f"no draw does and the mean misses by {STANDARD_ERRORS} standard errors",
        source=sources.BOUNDS,
        required_checks=tuple(f"paper-{norm}" for norm in rows.norm.unique()),
    )


def _describe_bounds(rows: pd.DataFrame, slopes: pd.DataFrame) -> str:
    if rows.empty:
        return "No setting has a domain to which this statement applies"
    zero_network_count = is_met_by_zero_network(rows).sum()
    if zero_network_count == len(rows):
        looseness = (
            "It is so loose that the zero network meets it in every setting, so meeting it says "
            "nothing about the construction"
        )
    else:
        looseness = f"The zero network meets it in {zero_network_count} of the settings"
    return join_sentences(
        f"In {format_count(len(rows), 'setting')} with d = {format_range(rows.dimension, 'd')} "
        f"and m = {format_range(rows.samples, ',d')}, {format_range(rows.share, '.0%')} of draws "
        f"meet both bounds, and {describe_slopes(slopes)}",
        f"The error bound is {format_range(rows.bound / rows.expected)} times the exact "
        "root mean squared error",
        looseness,
    )


def _build_amplitude_claim(tables: Tables) -> Claim:
    statement = (
        "N hidden units become a network of width d + 2 and depth N; and the L² bound depends on "
        "A alone, however slowly the spectrum decays."
    )
    identity_claim = build_identity_claim(tables, "remark-5.8", statement, "exact")
    rows = tables["norms"][tables["norms"].norm == "L2"]
    relative_variances = rows.paper_variance / rows.plain**2
    return identity_claim._replace(
        verdict=decide_verdict(
            supported=identity_claim.verdict == HOLDS,
            refuted=identity_claim.verdict == FAILS or (relative_variances > math.pi**4).any(),
        ),
        measured=join_sentences(
            identity_claim.measured,
            f"Over {format_range(rows.octaves, 'd')} octaves, m times the expected squared error "
            f"stays at {format_range(relative_variances)} times A²",
        ),
        criterion="Holds if there is no residual in rational arithmetic, and that factor is at "
        "most π⁴",
        source=sources.NORMS,
        required_checks=("paper-L2",),
    )
