"""Our own claim: `approximate` is more accurate than the paper's construction at equal depth."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from logbarron.claims import sources
from logbarron.claims.text import format_count, format_range, join_sentences
from logbarron.claims.verdicts import NOT_REPRODUCED, OURS, Claim, Tables, decide_verdict

STANDARD_ERRORS = 4


def iter_claims(tables: Tables) -> Iterator[Claim]:
    table = tables["improvement"]
    rows = _select_deepest_refitted(table)
    margins = STANDARD_ERRORS * np.hypot(rows.ours_stderr, rows.paper_refitted_stderr)
    is_better = rows.ours + margins < rows.paper_refitted
    is_worse = rows.ours - margins > rows.paper_refitted
    findings = [describe_improvement(table)]
    if len(rows):
        l2_gains = format_range(rows.gain_refitted[rows.norm == "L2"], ".2g")
        h1_gains = format_range(rows.gain_refitted[rows.norm == "H1"], ".2g")
        findings += [
            f"At that depth ours has the lower error in {is_better.sum()} of "
            f"{format_count(len(rows), 'case')}",
            f"Over all targets the gain is {l2_gains} in L² and {h1_gains} in H¹",
        ]
    yield Claim(
        id="improvement",
        statement="At equal width and depth, our construction has a lower error than the paper's, "
        "even after the latter's output weights are refitted by least squares.",
        group=OURS,
        verdict=decide_verdict(
            supported=len(rows) > 0 and is_better.all(),
            refuted=len(rows) > 0 and is_worse.all(),
            negative_verdict=NOT_REPRODUCED,
        ),
        evidence="statistical",
        measured=join_sentences(*findings),
        criterion=f"Holds if, at the greatest refitted depth, ours is lower by {STANDARD_ERRORS} "
        "standard errors for every target and norm; not reproduced if it is always higher",
        source=sources.IMPROVEMENT,
        required_checks=("approximate",),
    )


def describe_improvement(table: pd.DataFrame) -> str:
    rows = _select_deepest_refitted(table).query("norm == 'L2'")
    figure1_rows, windowed_rows = rows[rows.family == "figure1"], rows[rows.family == "windowed"]
    if figure1_rows.empty:
        return "Every depth in improvement.depths is too large for the least-squares refit"

    def format_relative_errors(column: str) -> str:
        return format_range(figure1_rows[column] / figure1_rows["std"], ".2g")

    return (
        f"On the Figure 1 target at depth {rows.depth.max():,}, the paper's construction has an "
        f"L² error of {format_relative_errors('paper')} std(f), or "
        f"{format_relative_errors('paper_refitted')} with its output weights refitted, and ours "
        f"has {format_relative_errors('ours')}: a gain of "
        f"{format_range(figure1_rows.gain_refitted, '.2g')} over the refitted network, against "
        f"{format_range(windowed_rows.gain_refitted, '.2g')} on a continuous spectrum"
    )


def _select_deepest_refitted(table: pd.DataFrame) -> pd.DataFrame:
    return table.dropna(subset="paper_refitted").query("depth == depth.max()")
