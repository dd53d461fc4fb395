"""The verdicts on learning and on the paper's open questions, from synthetic tables."""

import re

import numpy as np
import pandas as pd
import pytest

from logbarron.claims import extensions, learning
from logbarron.claims.conclusion import build_conclusion_rows
from logbarron.claims.ledger import build_claim_rows


def build_claims(tables):
    claims = [*learning.iter_claims(tables), *extensions.iter_claims(tables)]
    return {claim.id: claim for claim in claims}


@pytest.mark.parametrize(
    ("table", "change", "claim_id", "expected"),
    [
        ("learning", "exceeded = 5", "section-4.2.generalization", "fails"),
        ("learning", "exceeded = 1", "section-4.2.generalization", "inconclusive"),
        ("learning", "gap = 0.2", "section-4.2.generalization", "inconclusive"),
        ("learning", "draws = 7", "section-4.2.generalization", "inconclusive"),
        ("learning", "slope = 0", "abstract.efficient-learning", "not reproduced"),
        ("learning", "slope = -1 / dimension", "abstract.efficient-learning", "inconclusive"),
        ("learning", "relative_rmse = 0.24", "abstract.efficient-learning", "inconclusive"),
        ("fitted", "relative_rmse = depth ** -0.5", "figure-1.orders-fitted", "inconclusive"),
        ("fitted", "relative_rmse = 0.0002", "figure-1.orders-fitted", "not reproduced"),
        (
            "fitted",
            "relative_rmse = 0.0002\npoints = 2048",
            "figure-1.orders-fitted",
            "inconclusive",
        ),
        ("two_unit", "mismatches = dimension == 3", "section-7.width", "fails"),
        ("two_unit", "width = dimension + 4", "section-7.width", "fails"),
        ("two_unit", "depth = paper_depth + 2", "section-7.width", "fails"),
        ("sup_norm", "greatest_ratio = 11", "remark-6.2.sup-norm", "not reproduced"),
        ("sup_norm", "found_slope = -0.25", "remark-6.2.sup-norm", "not reproduced"),
        ("sup_norm", "bound_slope = -0.25", "remark-6.2.sup-norm", "inconclusive"),
        ("sup_norm", "draws = 7", "remark-6.2.sup-norm", "inconclusive"),
        ("second_order", "slope = -1 / dimension", "remark-6.2.second-order", "not reproduced"),
        ("second_order", "slope_stderr = 0.05", "remark-6.2.second-order", "inconclusive"),
        ("faster_rates", "slope = -1", "section-7.faster-rates", "not reproduced"),
        ("faster_rates", "slope = slope / 4", "section-7.faster-rates", "not reproduced"),
        ("faster_rates", "slope_stderr = 0.2", "section-7.faster-rates", "inconclusive"),
        ("faster_rates", "draws = 3", "section-7.faster-rates", "inconclusive"),
    ],
)
def test_verdict_follows_modified_table(tables, table, change, claim_id, expected):
    assert build_claims(tables)[claim_id].verdict == "holds"
    tables[table] = tables[table].eval(change)
    assert build_claims(tables)[claim_id].verdict == expected


def test_efficiency_claim_names_first_missed_frequency(tables):
    measured = build_claims(tables)["abstract.efficient-learning"].measured
    assert "in most fits at |ξ|₁ = 8 at d = 27." in measured
    tables["planted"]["found"] = 4
    assert (
        "up to |ξ|₁ = 8 and d = 27" in build_claims(tables)["abstract.efficient-learning"].measured
    )


def test_conclusion_separates_fitted_protocol_from_training(tables):
    rows = pd.DataFrame(build_conclusion_rows(tables, build_claim_rows(tables)))
    sentence = rows.set_index("topic").sentence["Figure 1"]
    assert "not gradient training, the error falls by 3.00 orders from depth 1 to 4,096" in sentence


def test_single_sizes_are_inconclusive_and_print_no_nan(tables):
    for name in ["learning", "fitted", "second_order", "faster_rates"]:
        tables[name] = tables[name].head(1)
    for name in ["learning", "sup_norm", "second_order", "faster_rates"]:
        slope_columns = tables[name].filter(like="slope").columns
        tables[name] = tables[name].assign(**dict.fromkeys(slope_columns, np.nan))
    claims = build_claims(tables)
    del claims["section-7.width"]
    for claim in claims.values():
        assert claim.verdict == "inconclusive"
        assert not re.search(r"\b(nan|inf)\b", claim.measured, re.IGNORECASE)
