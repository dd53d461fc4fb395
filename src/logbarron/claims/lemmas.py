"""The claims that an identity or a counterexample decides."""

from collections.abc import Iterator

from logbarron.claims import sources
from logbarron.claims.text import format_count, format_number, join_sentences
from logbarron.claims.verdicts import (
    SIDE,
    Claim,
    Tables,
    decide_verdict,
)

# Each claim's statement and kind of evidence.
IDENTITY_CLAIMS = {
    "lemma-3.1": (
        "cos 2πnt is an integral over r of the piecewise-linear γ(nt mod 1, r).",
        "symbolic",
    ),
    "lemma-3.2": (
        "A sawtooth of n₁ periods turns n₂ copies of a symmetric function into 2n₁n₂.",
        "exact",
    ),
    "barron-in-log-barron": ("B^s ⊂ B^log for every s > 0.", "symbolic"),
    "lemma-5.1": (
        "The mean of networks of width at most N is one network of width d + N + 1, as deep as "
        "all of them together.",
        "exact",
    ),
    "remark-5.3": ("A ReLU network of width 3 gives γ(·, r) exactly.", "exact"),
    "lemma-5.6": ("log₂(2 + ct) ≤ log₂(2 + c) log₂(2 + t) for c, t ≥ 0.", "symbolic"),
    "remark-6.2": (
        "A sample's partial derivatives add up to at most a multiple of ‖f‖_B¹.",
        "illustration",
    ),
    "conclusion.smooth": (
        "With a smooth outer function such as the cosine, the composition with the folds β is "
        "smooth, although each fold is not.",
        "symbolic",
    ),
}
CITED_CLAIM_IDS = {"lemma-3.2"}


def iter_claims(tables: Tables) -> Iterator[Claim]:
    for claim_id, (statement, evidence) in IDENTITY_CLAIMS.items():
        yield build_identity_claim(tables, claim_id, statement, evidence)
    yield _build_dudley_claim(tables)


def build_identity_claim(tables: Tables, claim_id: str, statement: str, evidence: str) -> Claim:
    identities = tables["identities"]
    is_relevant = (identities.test == claim_id) | identities.test.str.startswith(f"{claim_id}.")
    rows = identities[is_relevant]
    descriptions = [
        f"{row.test}: residual {format_number(row.residual, '.2g')} over "
        f"{format_count(row.cases, 'case')}"
        for row in rows.itertuples()
    ]
    return Claim(
        id=claim_id,
        statement=statement,
        group=SIDE,
        verdict=decide_verdict(
            supported=len(rows) > 0, refuted=not (rows.residual <= rows.tolerance).all()
        ),
        evidence=evidence,
        measured="; ".join(descriptions),
        criterion="Holds if there is no residual in symbolic or rational arithmetic, and only "
        "round-off in floating point",
        source=sources.IDENTITIES,
        is_cited=claim_id in CITED_CLAIM_IDS,
    )


def _build_dudley_claim(tables: Tables) -> Claim:
    correction = tables["corrections"].set_index("id").loc["dudley"]
    return Claim(
        id="proposition-4.7",
        statement="Dudley's entropy integral, taken from 0 to 1, bounds E sup |Z| by itself.",
        group=SIDE,
        verdict=decide_verdict(supported=False, refuted=not correction.printed_holds),
        evidence="exact",
        measured=join_sentences(
            f"{correction.example}: {format_number(correction.printed)}, where the statement "
            f"allows {format_number(correction.printed_limit)}",
            "The textbook form adds E|Z(t₀)| and integrates up to the diameter",
        ),
        criterion="Fails if one counterexample violates it",
        source=sources.CORRECTIONS,
        is_cited=True,
    )
