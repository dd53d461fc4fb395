"""Verdicts and sentences, from the `tables` fixture and from modified copies of it."""

import importlib.util
import re
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from logbarron.claims import ledger
from logbarron.claims.conclusion import build_conclusion_rows
from logbarron.claims.ledger import build_claim_rows
from logbarron.claims.text import format_estimate, format_range

NUMBERED_CLAIMS = {
    "lemma": ["3.1", "3.2", "4.2", "5.1", "5.6"],
    "proposition": ["4.1", "4.4", "4.5", "4.7"],
    "corollary": ["4.3", "5.4", "6.3"],
    "theorem": ["4.6", "4.8", "5.2", "5.7", "6.1", "6.4"],
    "remark": ["5.3", "5.5", "5.8", "6.2"],
}
NAMED_CLAIMS = {
    "table-1": ["barron", "siegel-xu", "liao-ming", "section-5", "section-6"],
    "figure-1": ["depth", "depth-dense", "orders", "orders-fitted", "slopes", "envelope"],
    "section-6": ["complete", "embeddings", "weaker"],
    "abstract": ["efficient-learning"],
    "section-4.2": ["generalization"],
    "remark-6.2": ["sup-norm", "second-order"],
    "section-7": ["width", "faster-rates"],
}
REQUIRED_IDS = {
    "barron-in-log-barron",
    "depth-separation",
    *(f"{kind}-{number}" for kind, numbers in NUMBERED_CLAIMS.items() for number in numbers),
    *(f"{location}.{name}" for location, names in NAMED_CLAIMS.items() for name in names),
}


def build_claims(tables):
    return pd.DataFrame(build_claim_rows(tables)).set_index("id")


def build_conclusion(tables):
    rows = build_conclusion_rows(tables, build_claim_rows(tables))
    return pd.DataFrame(rows).set_index("topic").sentence


def add_failed_check(tables, subject):
    tables["checks"] = pd.DataFrame({"id": ["injected"], "subject": subject, "passed": False})


def test_run_job_writes_claims_and_conclusion(tables, tmp_path):
    inputs = {name: [tmp_path / f"input-{name}.csv"] for name in tables}
    for name, table in tables.items():
        table.to_csv(inputs[name][0], index=False)
    outputs = {name: tmp_path / f"{name}.csv" for name in ("claims", "conclusion")}
    ledger.run_job(SimpleNamespace(inputs=inputs, outputs=outputs), quick=True)

    claims = pd.read_csv(outputs["claims"], keep_default_na=False)
    assert ",".join(claims) == (
        "id,statement,verdict,proof,evidence,measured,criterion,source,group,rule,module"
    )
    assert claims.id.is_unique
    assert set(claims.id) >= REQUIRED_IDS
    assert set(claims.proof) == {"", "cited", "needs repair"}
    assert set(claims.group) == {"main", "side", "ours"}
    assert claims.measured.str.startswith("[quick preset] ").all()
    for claim in claims[claims.verdict != "not checkable"].itertuples():
        assert claim.evidence in ("symbolic", "exact", "statistical", "illustration")
        assert claim.source.removeprefix("results/").removesuffix(".csv") in tables
        assert claim.rule
        assert importlib.util.find_spec(claim.module)

    conclusion = pd.read_csv(outputs["conclusion"])
    assert list(conclusion) == ["topic", "sentence", "claim"]
    assert set(conclusion.claim) <= set(claims.id)


@pytest.mark.parametrize(
    ("table", "change", "claim_id", "expected"),
    [
        ("bounds", "bound = bound / 100\nshare = 0", "theorem-5.2", "fails"),
        ("bounds", "depth_bound = depth / 2\nshare = 0", "theorem-6.4", "fails"),
        ("bounds", "draws = 3", "corollary-6.3", "inconclusive"),
        ("rademacher", "search_mean = 10 * search_mean", "theorem-4.8", "fails"),
        ("rademacher", "explicit = 2 * explicit", "theorem-4.8", "inconclusive"),
        ("table1", "slope = -0.25", "table-1.barron", "fails"),
        ("table1", "slope_stderr = 0.1", "table-1.section-5", "inconclusive"),
        ("table1", "slope = -0.25", "remark-5.5", "fails"),
        ("table1", "parameter_exponent = 2", "remark-5.5", "fails"),
        ("table1", "parameter_exponent = 1", "remark-5.5", "fails"),
        ("identities", "residual = 1e-3", "lemma-3.1", "fails"),
        ("identities", "residual = 1e-3", "conclusion.smooth", "fails"),
        ("series", "finite = True", "proposition-4.4", "fails"),
        ("series", "finite = False", "corollary-4.3", "fails"),
        ("series", "finite = True", "figure-1.envelope", "fails"),
        ("norms", "paper_variance = 10 * paper_variance", "remark-5.8", "fails"),
        ("corrections", "printed_holds = True", "proposition-4.7", "inconclusive"),
        ("separation", "measured = 0.2", "depth-separation", "inconclusive"),
        ("separation", "units = hidden_layers", "depth-separation", "not reproduced"),
        ("improvement", "ours = 0.005", "improvement", "inconclusive"),
        ("improvement", "ours = 1", "improvement", "not reproduced"),
    ],
)
def test_verdict_follows_modified_table(tables, table, change, claim_id, expected):
    assert build_claims(tables).verdict[claim_id] != expected
    tables[table] = tables[table].eval(change)
    assert build_claims(tables).verdict[claim_id] == expected


@pytest.mark.parametrize(
    ("change", "claim_id", "expected"),
    [
        ("relative_rmse = 1 / (depth + 0.01)", "figure-1.orders", "holds"),
        ("relative_rmse = 1 / (1 + depth) ** 0.3", "figure-1.orders", "inconclusive"),
        ("relative_rmse = 0.1 + 1 / (1 + depth) ** 3", "figure-1.orders", "not reproduced"),
        ("relative_rmse = 1 / (1 + depth)", "figure-1.depth", "holds"),
        ("relative_rmse = 1 + depth", "figure-1.depth", "not reproduced"),
        ("diverged = depth == 256", "figure-1.depth", "inconclusive"),
        ("relative_rmse = 1 / (1 + depth)", "figure-1.depth-dense", "holds"),
        # The error ends well below its start, but above its minimum at depth 16.
        (
            "relative_rmse = 1 / (0.1 + depth) + depth / 300",
            "figure-1.depth-dense",
            "not reproduced",
        ),
        (
            "relative_rmse = 1 / (1 + depth * (model == 'deep'))",
            "figure-1.depth-dense",
            "not reproduced",
        ),
        ("relative_rmse = 1 / (1 + depth)", "figure-1.slopes", "holds"),
        (
            "relative_rmse = (1 + depth) ** (-1.0 - (dimension == 13))",
            "figure-1.slopes",
            "inconclusive",
        ),
        ("relative_rmse = (1 + depth) ** (-9 / dimension)", "figure-1.slopes", "not reproduced"),
    ],
)
def test_figure1_verdict_follows_curves(tables, change, claim_id, expected):
    tables["training"] = tables["training"].eval(change)
    claim = build_claims(tables).loc[claim_id]
    assert claim.verdict == expected
    assert "The protocol is ours" in claim.measured


def test_failed_check_affects_only_claims_that_require_it(tables):
    before = build_claims(tables).verdict
    add_failed_check(tables, "paper-H1")
    after = build_claims(tables).verdict
    changed = after[after != before]
    assert {"theorem-6.1", "corollary-6.3", "theorem-6.4", "table-1.section-6"} <= {*changed.index}
    assert "theorem-5.2" not in changed
    assert set(changed) == {"inconclusive"}


def test_conclusion_reports_failed_check_first(tables):
    assert "6 hold" in build_conclusion(tables).iloc[0]
    add_failed_check(tables, "paper-H1")
    conclusion = build_conclusion(tables)
    assert "injected" in conclusion.iloc[0]
    assert "3 hold, 3 with the verdict “inconclusive”" in conclusion["Approximation theorems"]


def test_conclusion_states_errors_relative_to_std(tables):
    sentence = build_conclusion(tables)["Our construction"]
    assert "1.5 std(f), or 0.004 with its output weights refitted, and ours has 2e-06" in sentence
    assert "gain of 2,000" in sentence


def test_sentences_name_bound_that_zero_network_always_meets(tables):
    topic = "Looseness of the bounds"
    assert "every case of Theorem 6.4" in build_conclusion(tables)[topic]
    assert "zero network meets it in every" in build_claims(tables).measured["theorem-6.4"]
    tables["bounds"] = tables["bounds"].eval("zero_error = 2 * bound")
    assert "Theorem 6.4" not in build_conclusion(tables)[topic]
    assert "zero network meets it in 0 of" in build_claims(tables).measured["theorem-6.4"]


def test_complexity_claim_uses_exact_witness_rounded_down(tables):
    assert "C is at least 1.234." in build_claims(tables).measured["theorem-4.8"]


@pytest.mark.parametrize(
    "reduce_runs",
    [
        lambda runs: runs.query("depth <= 4"),
        lambda runs: runs.query("dimension == 13"),
        lambda runs: runs.assign(diverged=True, relative_rmse=np.nan),
        lambda runs: runs.assign(diverged=runs.dimension == 27),
        lambda runs: runs.assign(relative_rmse=1.0 + runs.depth),
    ],
    ids=["two depths", "no baselines", "all diverged", "some diverged", "increasing"],
)
def test_sentences_contain_no_nan_with_too_little_data(tables, reduce_runs):
    tables["training"] = reduce_runs(tables["training"])
    # One sample count, one Rademacher case, a box inside the unit cube and no refitted depth.
    tables["slopes"]["slope"] = np.nan
    tables["table1"][["slope", "slope_stderr"]] = np.nan
    tables["rademacher"] = tables["rademacher"].head(1)
    tables["bounds"] = tables["bounds"].query("domain == 'cube'")
    tables["improvement"]["paper_refitted"] = np.nan
    claims = build_claims(tables)
    for sentence in [*claims.measured, *build_conclusion(tables)]:
        assert not re.search(r"\b(nan|inf)\b", sentence, re.IGNORECASE)
    unsupported_ids = ["theorem-6.4", "table-1.barron", "remark-5.5", "improvement"]
    assert set(claims.verdict[unsupported_ids]) == {"inconclusive"}


def test_formatters_omit_missing_numbers():
    assert format_range([np.nan, 2569.0, 0.5, np.inf], ".2g") == "0.5 to 2,600"
    assert format_range([np.nan]) == "not measured"
    assert format_estimate(0.5, np.nan) == "0.500"
