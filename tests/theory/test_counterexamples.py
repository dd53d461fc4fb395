"""Each counterexample violates the printed form, and each repair check detects a wrong repair."""

import math
from types import SimpleNamespace

import pandas as pd
import pytest

import logbarron as lb
from logbarron.experiments.analysis import identities
from logbarron.networks.narrow import NarrowNetwork
from logbarron.theory.counterexamples import complexity, construction, embeddings


def double_norm(monkeypatch):
    compute_norm = lb.CosineSum.norm
    monkeypatch.setattr(lb.CosineSum, "norm", lambda *a, **k: 2 * compute_norm(*a, **k))


def drop_constant_unit(monkeypatch):
    build_sample = construction.build_two_unit_sample
    monkeypatch.setattr(
        construction,
        "build_two_unit_sample",
        lambda offset, fold_count: build_sample(-abs(offset), fold_count),
    )


def clip_accumulator(monkeypatch):
    monkeypatch.setattr(NarrowNetwork, "_accumulator_offset", 0.0)


def add_fold(monkeypatch):
    count_folds = construction.count_folds
    monkeypatch.setattr(construction, "count_folds", lambda *a: count_folds(*a) + 1)


def truncate_metric_too_early(monkeypatch):
    monkeypatch.setattr(complexity, "METRIC_TRUNCATION", 0.2)


def use_printed_hoeffding_constant(monkeypatch):
    monkeypatch.setattr(complexity, "HOEFFDING_CONSTANT", 4 * math.pi**2)


def drop_concentration_term(monkeypatch):
    monkeypatch.setattr(complexity, "_bound_expected_excess", lambda margins: 0 * margins)


def start_at_first_shell(monkeypatch):
    monkeypatch.setattr(embeddings, "compute_first_shell_index", lambda dimension: 1)


FAULTS = {
    construction.correct_zero_order_norm: double_norm,
    construction.correct_output_bias: drop_constant_unit,
    construction.correct_accumulator: clip_accumulator,
    construction.correct_accumulator_on_cosine: clip_accumulator,
    construction.correct_depth_count: add_fold,
    complexity.correct_dudley_integral: truncate_metric_too_early,
    complexity.correct_hoeffding_constant: use_printed_hoeffding_constant,
    complexity.correct_supremum_exchange: drop_concentration_term,
    embeddings.correct_shell_measure: start_at_first_shell,
    embeddings.correct_shell_logarithm: start_at_first_shell,
}


@pytest.mark.parametrize("compute_correction", identities.CORRECTIONS)
def test_repair_check_detects_injected_fault(compute_correction, monkeypatch):
    FAULTS[compute_correction](monkeypatch)
    assert not identities.check_repair(compute_correction()).passed


def test_run_job_refutes_printed_forms_and_returns_passing_repairs(tmp_path, monkeypatch):
    monkeypatch.setattr(identities, "IDENTITIES", ())  # tested in test_identities.py
    outputs = {name: tmp_path / f"{name}.csv" for name in ("identities", "corrections")}
    checks = identities.run_job(SimpleNamespace(inputs={}, outputs=outputs))
    rows = pd.read_csv(outputs["corrections"], index_col="id")
    assert [check.id for check in checks if check.passed] == [f"repair.{id}" for id in rows.index]
    assert not rows.printed_holds.any()
    assert list(rows.index[rows.kind == "false statement"]) == ["dudley"]
    assert not rows.claims.str.contains("remark-5.3").any()

    expected_values = {
        "accumulator": (0.5, 0),
        "hoeffding": (2 / 1024, 9.1e-5),
        "exchange": (0.700, 0.621),
        "shell-measure": (0.5 / 0.474, 1),
    }
    for correction_id, expected in expected_values.items():
        actual = rows.printed[correction_id], rows.printed_limit[correction_id]
        assert actual == pytest.approx(expected, rel=0.01, abs=1e-11)
