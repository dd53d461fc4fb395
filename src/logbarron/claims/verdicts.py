"""The record of one claim, and its verdicts and groups."""

from typing import NamedTuple

import pandas as pd

from logbarron.claims.sources import Source

HOLDS = "holds"
FAILS = "fails"
NOT_REPRODUCED = "not reproduced"
INCONCLUSIVE = "inconclusive"
NOT_CHECKABLE = "not checkable"

MAIN = "main"  # the paper's main results
SIDE = "side"  # the paper's side statements
OURS = "ours"  # our own additions

MIN_DRAW_COUNT = 8  # with fewer draws, a statistical claim is inconclusive

Tables = dict[str, pd.DataFrame]  # keyed by the stem of the file in results/


class Claim(NamedTuple):
    id: str
    statement: str
    group: str
    verdict: str
    evidence: str  # symbolic, exact, statistical or illustration
    measured: str
    criterion: str
    source: Source | None
    required_checks: tuple[str, ...] = ()  # the subjects of the checks that must pass
    is_cited: bool = False


def decide_verdict(*, supported: bool, refuted: bool, negative_verdict: str = FAILS) -> str:
    """A refutation takes precedence over support. With neither, the claim is inconclusive."""
    if refuted:
        return negative_verdict
    return HOLDS if supported else INCONCLUSIVE


def build_uncheckable_claim(claim_id: str, statement: str, reason: str) -> Claim:
    return Claim(
        id=claim_id,
        statement=statement,
        group=SIDE,
        verdict=NOT_CHECKABLE,
        evidence="",
        measured=reason,
        criterion="",
        source=None,
    )
