"""The sentences that open the report. Every number and verdict in them comes from the tables."""

import pandas as pd

from logbarron.claims.approximation import THEOREMS, describe_slopes, is_met_by_zero_network
from logbarron.claims.complexity import format_witness
from logbarron.claims.curves import summarise_curves
from logbarron.claims.figure1 import describe_dense_orders, describe_quadratic_baseline
from logbarron.claims.improvement import describe_improvement
from logbarron.claims.learning import describe_fitted_orders
from logbarron.claims.separation import describe_separation
from logbarron.claims.text import format_count, format_range
from logbarron.claims.verdicts import FAILS, HOLDS, Tables
from logbarron.jobs.tables import Row
from logbarron.theory.generalisation import PROVED_CONSTANT


def build_conclusion_rows(tables: Tables, claim_rows: list[Row]) -> list[Row]:
    """Return the rows of conclusion.csv: a topic, a sentence and the claim that it links to."""
    claims = pd.DataFrame(claim_rows).set_index("id")
    entries = [
        ("Approximation theorems", _describe_theorems(tables, claims), "theorem-5.2"),
        ("Looseness of the bounds", _describe_looseness(tables["bounds"]), "theorem-6.4"),
        ("Complexity and proofs", _describe_proofs(tables, claims), "theorem-4.8"),
        ("Figure 1", _describe_figure1(tables), "figure-1.depth"),
        ("Depth separation", describe_separation(tables["separation"]), "depth-separation"),
        ("Our construction", describe_improvement(tables["improvement"]), "improvement"),
    ]
    failed_ids = tables["checks"].id[~tables["checks"].passed]
    if len(failed_ids):
        warning = (
            f"{format_count(len(failed_ids), 'check')} of our own work failed, including "
            f"{failed_ids.iloc[0]}, so the statements below may be wrong"
        )
        entries.insert(0, ("Failed checks", warning, "theorem-5.2"))
    return [
        {"topic": topic, "sentence": f"{sentence}.", "claim": claim_id}
        for topic, sentence, claim_id in entries
    ]


def _format_title(claim_id: str) -> str:
    return claim_id.replace("-", " ").capitalize()


def _describe_theorems(tables: Tables, claims: pd.DataFrame) -> str:
    verdicts = claims.verdict[list(THEOREMS)]
    summary = f"Of the paper's {len(verdicts)} approximation results, {sum(verdicts == HOLDS)} hold"
    for verdict, count in verdicts[verdicts != HOLDS].value_counts().items():
        summary += f", {count} with the verdict “{verdict}”"
    rows = tables["bounds"].query("norm == 'L2' and domain == 'cube'")
    rows = rows.query("samples == samples.max()")
    return (
        f"{summary}: {describe_slopes(tables['slopes'])} against the paper's −1/2, and at "
        f"m = {rows.samples.max():,} the L² error on the unit cube is "
        f"{format_range(rows.error / rows['std'], '.2g')} std(f)"
    )


def _describe_looseness(bounds: pd.DataFrame) -> str:
    is_met = is_met_by_zero_network(bounds)
    sentence = (
        f"The error bounds are {format_range(bounds.bound / bounds.expected)} times the exact "
        f"root mean squared errors, and even the zero network meets them in {is_met.sum():,} of "
        f"{format_count(len(bounds), 'case')}"
    )
    is_always_met = is_met.groupby(bounds.claim).all()
    if is_always_met.any():
        titles = ", ".join(map(_format_title, is_always_met.index[is_always_met]))
        sentence += f", including every case of {titles}"
    return sentence


def _describe_proofs(tables: Tables, claims: pd.DataFrame) -> str:
    verdict = claims.verdict["theorem-4.8"]
    if verdict == HOLDS:
        finding = f"holds, with a best constant between {format_witness(tables)} and "
        finding += str(PROVED_CONSTANT)
    else:
        finding = f"has the verdict “{verdict}” in this run"
    corrections = tables["corrections"]
    faults = corrections[~corrections.printed_holds]
    sentence = (
        f"The bound on the Rademacher complexity {finding}; the printed proofs of "
        f"{format_count(sum(claims.proof == 'needs repair'), 'result')} need a repair, and "
        f"{faults.repaired_holds.sum()} of our {len(faults)} tests of the repairs pass"
    )
    is_refuted = (claims.verdict == FAILS) & (claims.source == "results/corrections.csv")
    for claim_id in claims.index[is_refuted]:
        sentence += f"; {_format_title(claim_id)} is false as printed"
    return sentence


def _describe_figure1(tables: Tables) -> str:
    return f"{_describe_training(tables['training'])}. {describe_fitted_orders(tables['fitted'])}"


def _describe_training(runs: pd.DataFrame) -> str:
    curves = summarise_curves(runs, "deep").dropna()
    if curves.empty:
        return "No curve of Figure 1 could be evaluated, because of diverged runs or too few depths"
    sentence = (
        "Figure 1 reports a fall of several orders of magnitude. The error of our trained networks "
        f"(by default in Lemma 5.1's wiring) falls by {format_range(curves.orders, '.2f')} "
        f"orders up to depth {curves.last_depth.max():,}"
    )
    dense_curves = summarise_curves(runs, "dense").dropna()
    if len(dense_curves):
        sentence += (
            f". Ordinary dense networks gain {describe_dense_orders(dense_curves)}, up to "
            f"depth {dense_curves.last_depth.max():,}"
        )
    if quadratic_baseline := describe_quadratic_baseline(runs):
        sentence += f". For comparison, {quadratic_baseline}"
    return sentence
