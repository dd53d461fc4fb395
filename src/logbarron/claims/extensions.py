"""Our own claims: answers to the questions that Remark 6.2 and Section 7 leave open."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from logbarron.claims import sources
from logbarron.claims.curves import select_curve_ends
from logbarron.claims.table1 import CLAIMED_SLOPE, MAX_SLOPE
from logbarron.claims.text import format_count, format_estimate, format_range, join_sentences
from logbarron.claims.verdicts import (
    MIN_DRAW_COUNT,
    NOT_REPRODUCED,
    OURS,
    Claim,
    Tables,
    decide_verdict,
)

STANDARD_ERRORS = 3
MAX_BOUND_RATIO = 10  # of the certified bound to the largest error found, for our networks
MIN_TARGET_COUNT = 4  # for each slope of `approximate`, whose error varies little between draws
SLOPE_CRITERION = (
    f"below {MAX_SLOPE} (our threshold) by {STANDARD_ERRORS} standard errors in every dimension, "
    f"with at least {MIN_DRAW_COUNT} draws"
)


def iter_claims(tables: Tables) -> Iterator[Claim]:
    yield _build_width_claim(tables["two_unit"])
    yield _build_sup_norm_claim(tables["sup_norm"])
    yield _build_second_order_claim(tables["second_order"])
    yield _build_faster_rates_claim(tables["faster_rates"])


def _format_slopes(rows: pd.DataFrame, column: str) -> str:
    """List the slope in `column` for each dimension, with its standard error."""
    return ", ".join(
        f"{format_estimate(row[column], row[f'{column}_stderr'])} at d = {dimension}"
        for dimension, row in rows.groupby("dimension").first().iterrows()
    )


def _test_slopes(rows: pd.DataFrame, column: str) -> tuple[bool, bool]:
    """Return whether every slope is significantly below MAX_SLOPE, and whether any is above."""
    if rows.draws.min() < MIN_DRAW_COUNT:
        return False, False
    margins = STANDARD_ERRORS * rows[f"{column}_stderr"]
    return (rows[column] + margins < MAX_SLOPE).all(), (rows[column] - margins > MAX_SLOPE).any()


def _build_width_claim(rows: pd.DataFrame) -> Claim:
    extra_widths, extra_depths = rows.width - rows.dimension, rows.depth - rows.paper_depth
    is_confirmed = ((rows.mismatches == 0) & (extra_widths <= 3) & (extra_depths <= 1)).all()
    return Claim(
        id="section-7.width",
        statement="Section 7 asks whether the width can be reduced. Width d + 3 computes the same "
        "function as the paper's network, with one more layer.",
        group=OURS,
        verdict=decide_verdict(supported=is_confirmed, refuted=not is_confirmed),
        evidence="exact",
        measured=join_sentences(
            f"In rational arithmetic, the explicit layers of {len(rows)} pairs of networks for L² "
            f"and H¹, at d = {format_range(rows.dimension, 'd')}, differ at "
            f"{rows.mismatches.sum()} of {format_count(rows.points.sum(), 'point')}",
            f"The width is d + {format_range(extra_widths, 'd')}, and the depth exceeds the "
            f"paper's {format_range(rows.paper_depth, 'd')} by {format_range(extra_depths, 'd')}",
            "docs/extensions.md has the proof for all points",
        ),
        criterion="Holds if all values are exactly equal, the width is at most d + 3 and the depth "
        "is at most the paper's plus one; otherwise it fails",
        source=sources.TWO_UNIT,
    )


def _build_sup_norm_claim(table: pd.DataFrame) -> Claim:
    paper, ours = table[table.method == "paper"], table[table.method == "ours"]
    # The search gives a lower bound, so only the certified bound can support the rate.
    is_bound_steep, _ = _test_slopes(paper, "bound_slope")
    _, is_error_flat = _test_slopes(paper, "found_slope")
    is_tight = ours.greatest_ratio.max() <= MAX_BOUND_RATIO
    _, last = select_curve_ends(paper, "size")
    ratio_columns = ["least_ratio", "greatest_ratio"]
    return Claim(
        id="remark-6.2.sup-norm",
        statement="Remark 6.2 suggests error bounds in L∞. The paper's networks converge there at "
        "about the L² rate, and the L∞ error of ours can be certified closely.",
        group=OURS,
        verdict=decide_verdict(
            supported=is_bound_steep and is_tight,
            refuted=is_error_flat or not is_tight,
            negative_verdict=NOT_REPRODUCED,
        ),
        evidence="statistical",
        measured=join_sentences(
            "For the paper's networks on a lacunary target, the slope in depth is "
            f"{_format_slopes(paper, 'bound_slope')} for the certified bound, and "
            f"{_format_slopes(paper, 'found_slope')} for the largest error found",
            f"At m = {paper['size'].max():,} that error is {format_range(last.found, '.2g')} "
            "std(f)",
            f"For our networks the bound's slope is {_format_slopes(ours, 'bound_slope')}, from "
            "one network at each depth",
            f"The bound is {format_range(ours[ratio_columns], '.2f')} times the largest error "
            f"found for ours, and {format_range(paper[ratio_columns], '.2f')} for the paper's",
        ),
        criterion=f"Holds if the slope of the paper's networks' bound is {SLOPE_CRITERION}, and "
        f"the ratio for ours is at most {MAX_BOUND_RATIO}; not reproduced if the ratio is larger, "
        "or if a slope of the error found is above that threshold by as many",
        source=sources.SUP_NORM,
        required_checks=("sup-norm",),
    )


def _build_second_order_claim(rows: pd.DataFrame) -> Claim:
    is_steep, is_flat = _test_slopes(rows, "slope")
    _, last = select_curve_ends(rows, "samples")
    return Claim(
        id="remark-6.2.second-order",
        statement="Remark 6.2 suggests higher Sobolev norms. Narrow networks of ReLU folds and "
        "ReLU² units approximate B^{2,log} targets in H² at about the rate m^(−1/2).",
        group=OURS,
        verdict=decide_verdict(
            supported=is_steep, refuted=is_flat, negative_verdict=NOT_REPRODUCED
        ),
        evidence="statistical",
        measured=join_sentences(
            f"The slope of the H² error in m is {_format_slopes(rows, 'slope')}",
            f"At m = {rows.samples.max():,} the error is {format_range(last.relative_rmse, '.2g')} "
            f"of the target's H² norm, at a mean depth of {format_range(last.depth, ',.0f')}",
        ),
        criterion=f"Holds if the slope is {SLOPE_CRITERION}; not reproduced if one is above that "
        "threshold by as many",
        source=sources.SECOND_ORDER,
        required_checks=("second-order",),
    )


def _build_faster_rates_claim(rows: pd.DataFrame) -> Claim:
    first, last = select_curve_ends(rows, "regularity")
    margins = STANDARD_ERRORS * np.hypot(first.slope_stderr, last.slope_stderr)
    is_faster = last.slope + margins < np.minimum(first.slope, CLAIMED_SLOPE)
    has_enough_data = (
        rows.draws.min() >= MIN_TARGET_COUNT
        and rows.regularity.nunique() > 1
        and rows.slope.notna().all()
    )
    findings = [
        f"At s = {regularity:g} the slope in depth is {_format_slopes(group, 'slope')}"
        for regularity, group in rows.groupby("regularity")
    ]
    return Claim(
        id="section-7.faster-rates",
        statement="Section 7 expects faster L² rates under more regularity. The error of our "
        "construction falls faster with depth on B^s targets as s grows.",
        group=OURS,
        verdict=decide_verdict(
            supported=has_enough_data and is_faster.all(),
            refuted=has_enough_data and not is_faster.any(),
            negative_verdict=NOT_REPRODUCED,
        ),
        evidence="statistical",
        measured=join_sentences(
            *findings,
            f"The gain is significant in {is_faster.sum()} of "
            f"{format_count(len(last), 'dimension')}",
            f"These slopes, up to depth {rows.depth.max():,}, differ from the heuristic "
            f"max(−1/2 − s/d, −2) by {format_range(rows.slope - rows.predicted_slope, '+.2f')}",
        ),
        criterion=f"Holds if in every dimension, with at least {MIN_TARGET_COUNT} targets, the "
        f"slope at the greatest s is below both {CLAIMED_SLOPE} and that at the least s by "
        f"{STANDARD_ERRORS} standard errors; not reproduced if in no dimension",
        source=sources.FASTER_RATES,
    )
