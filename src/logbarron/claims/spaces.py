"""Section 4.1, and the statements of Sections 1 and 6 about the function spaces."""

from collections.abc import Iterator

import pandas as pd

from logbarron.claims import sources
from logbarron.claims.text import format_range, join_sentences
from logbarron.claims.verdicts import (
    MAIN,
    SIDE,
    Claim,
    Tables,
    build_uncheckable_claim,
    decide_verdict,
)

COMPLETE_SPACES = {"proposition-4.1": "B^log", "section-6.complete": "B^{s,log}"}
CRITERION = (
    "A series of terms 2^(αk) k^β converges if α < 0, or if α = 0 and β < −1. The claim holds if "
    "every series converges or diverges as it requires"
)


def iter_claims(tables: Tables) -> Iterator[Claim]:
    for claim_id, space in COMPLETE_SPACES.items():
        reason = "Completeness concerns all Cauchy sequences, which no computation can enumerate"
        yield build_uncheckable_claim(claim_id, f"{space} is a Banach space.", reason)

    series, constants = tables["series"], tables["constants"].set_index("constant").high
    is_log_barron = series.space.str.endswith(",log")
    is_order_zero = series.order == 0
    is_dual = series.function == "dual"
    is_embedding = is_dual & is_log_barron
    is_counterexample = series.function.isin(["proposition-4.4", "proposition-4.5"])
    yield _build_series_claim(
        "lemma-4.2",
        "H^s₁ embeds in B^s₂ if s₁ > s₂ + d/2.",
        series[is_dual & ~is_log_barron],
        "The Cauchy–Schwarz constants at s₂ = 1/2 are at most "
        f"{format_range(constants['H^s into B^0.5'])}",
        "The further embedding in C^s₂ is not tested",
    )._replace(is_cited=True)
    yield _build_series_claim(
        "corollary-4.3",
        "H^s embeds in B^log if s > d/2.",
        series[is_embedding & is_order_zero],
        f"The Cauchy–Schwarz constants are at most {format_range(constants['H^s into B^0,log'])}",
    )
    yield _build_series_claim(
        "proposition-4.4",
        "For s ≤ d/2, some f in H^s is not in B^log.",
        series[(series.function == "proposition-4.4") & is_order_zero],
    )
    yield _build_series_claim(
        "proposition-4.5",
        "For every s ≥ 0, some f in B^log is not in H^s.",
        series[(series.function == "proposition-4.5") & is_order_zero],
    )
    yield _build_series_claim(
        "theorem-4.6",
        "H^s embeds in B^log above s = d/2 and not below it, and B^log embeds in no H^s.",
        series[(is_embedding | is_counterexample) & is_order_zero],
    )._replace(group=MAIN)
    yield _build_series_claim(
        "section-6.embeddings",
        "B^{s,log} relates to the Sobolev spaces in the same way; tested at s = 1.",
        series[(is_embedding | is_counterexample) & ~is_order_zero],
    )
    yield _build_series_claim(
        "section-6.weaker",
        "B^{1,log} is a weaker condition than Siegel and Xu's B², and than any B^{1+s}.",
        series[(series.function == "lacunary") & ~is_order_zero],
    )
    yield _build_series_claim(
        "figure-1.envelope",
        "Figure 1's envelope is in B^log, and in no B^s with s > 0.",
        series[series.function == "envelope"],
        f"Its terms in B^s grow as 2^(sk), and ‖f‖_log/A is "
        f"{format_range(constants['envelope ratio'])}",
    )


def _is_claimed_finite(function: str, space: str, offset: float) -> bool:
    """Return whether the paper's argument needs this series to converge."""
    is_log_barron = space.endswith(",log")
    is_above_threshold = offset > 0
    if function == "dual":
        return is_above_threshold
    if function == "proposition-4.4":
        return is_above_threshold or not is_log_barron
    return is_log_barron


def _build_series_claim(claim_id: str, statement: str, rows: pd.DataFrame, *notes: str) -> Claim:
    agreeing_count = sum(
        row.finite == _is_claimed_finite(row.function, row.space, row.offset)
        for row in rows.itertuples()
    )
    dimensions = ", ".join(map(str, rows.dimension.unique()))
    return Claim(
        id=claim_id,
        statement=statement,
        group=SIDE,
        verdict=decide_verdict(supported=len(rows) > 0, refuted=agreeing_count < len(rows)),
        evidence="exact",
        measured=join_sentences(
            f"{agreeing_count} of {len(rows)} series behave as claimed ({rows.finite.sum()} "
            f"converge), for d = {dimensions}",
            *notes,
        ),
        criterion=CRITERION,
        source=sources.SERIES,
    )
