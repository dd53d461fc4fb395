"""Writes claims.csv and conclusion.csv. A claim is inconclusive if a required check failed."""

import math
import re

import pandas as pd

from logbarron.claims import (
    approximation,
    complexity,
    extensions,
    figure1,
    improvement,
    learning,
    lemmas,
    separation,
    spaces,
    table1,
)
from logbarron.claims.conclusion import build_conclusion_rows
from logbarron.claims.text import format_count
from logbarron.claims.verdicts import INCONCLUSIVE, Claim, Tables
from logbarron.jobs.files import JobFiles
from logbarron.jobs.tables import Row, read_table, write_table
from logbarron.theory.counterexamples.correction import PROOF_GAP

# Each module has `iter_claims(tables) -> Iterator[Claim]`.
CLAIM_MODULES = [
    approximation,
    complexity,
    extensions,
    figure1,
    improvement,
    learning,
    lemmas,
    separation,
    spaces,
    table1,
]


def run_job(files: JobFiles, *, quick: bool) -> None:
    tables = {
        file_key: read_table(files, file_key)
        for file_key, paths in files.inputs.items()
        if paths[0].suffix == ".csv"
    }
    rows = build_claim_rows(tables)
    write_table(files, "conclusion", build_conclusion_rows(tables, rows))
    if quick:
        rows = [row | {"measured": f"[quick preset] {row['measured']}"} for row in rows]
    write_table(files, "claims", rows)


def build_claim_rows(tables: Tables) -> list[Row]:
    claims = [claim for module in CLAIM_MODULES for claim in module.iter_claims(tables)]
    return [
        _build_row(_apply_failed_checks(claim, tables["checks"]), tables["corrections"])
        for claim in sorted(claims, key=_get_sort_key)
    ]


def _get_sort_key(claim: Claim) -> tuple[list[float], str]:
    """Sort by the number in the paper, with unnumbered claims last."""
    numbers = [float(number) for number in re.findall(r"(?<=[-.])\d+", claim.id)]
    return numbers or [math.inf], claim.id


def _apply_failed_checks(claim: Claim, checks: pd.DataFrame) -> Claim:
    failed_ids = checks.id[~checks.passed & checks.subject.isin(claim.required_checks)]
    if failed_ids.empty:
        return claim
    failure_note = (
        f"{format_count(len(failed_ids), 'required check')} of our own work failed, including "
        f"{failed_ids.iloc[0]}, so this may be wrong: "
    )
    return claim._replace(verdict=INCONCLUSIVE, measured=failure_note + claim.measured)


def _get_proof_status(claim: Claim, corrections: pd.DataFrame) -> str:
    gaps = corrections[~corrections.printed_holds & (corrections.kind == PROOF_GAP)]
    if any(claim.id in claim_ids.split() for claim_ids in gaps.claims):
        return "needs repair"
    return "cited" if claim.is_cited else ""


def _build_row(claim: Claim, corrections: pd.DataFrame) -> Row:
    source = claim.source
    return {
        "id": claim.id,
        "statement": claim.statement,
        "verdict": claim.verdict,
        "proof": _get_proof_status(claim, corrections),
        "evidence": claim.evidence,
        "measured": claim.measured,
        "criterion": claim.criterion,
        "source": f"results/{source.table}.csv" if source else "",
        "group": claim.group,
        "rule": source.rule if source else "",
        "module": source.module if source else "",
    }
