import re
from pathlib import Path

import numpy as np
import onnxruntime
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LinearRegression

import logbarron as lb
from logbarron.cli.table_fit import predict_affine
from logbarron.fitting.holdout import split_rows

FIT = "fit beam.csv --effort 0.2"


def compute_sag(points):
    return 5 + np.sin(points[:, 0]) + 0.001 * points[:, 1]


def parse_number(output, label):
    return float(re.search(rf"{re.escape(label)}: +(\S+)", output)[1])


@pytest.fixture(autouse=True)
def beam(tmp_path):
    points = np.random.default_rng(0).uniform([0, 100, -1], [10, 900, 1], (150, 3))
    frame = pd.DataFrame(points, columns=["span", "load", "unused"]).assign(sag=compute_sag(points))
    frame.to_csv(tmp_path / "beam.csv")
    return frame


def test_fit_reports_error_that_saved_networks_have_on_new_points(run_command):
    output = run_command(f"{FIT} --out net.npz --out net.onnx --modes-out modes.csv --width 32")
    points = np.random.default_rng(1).uniform([0, 100, -1], [10, 900, 1], (2000, 3))
    values = lb.load("net.npz")(points)
    actual_error = np.sqrt(np.mean((values - compute_sag(points)) ** 2))
    assert actual_error < 0.01
    assert parse_number(output, "held-out RMSE, network") == pytest.approx(actual_error, rel=0.5)
    assert parse_number(output, "held-out RMSE, affine fit") == pytest.approx(0.67, rel=0.3)
    assert re.search(
        r"inputs: +span, load, unused\nvalue: +sag\nrows: +120 fitted, 30 held", output
    )
    assert re.search(r"relevance: +span \S+, load \S+, unused 0.0%", output)
    # One mode of amplitude 1, with 1.1 * 10 / 2π periods across the domain.
    assert parse_number(output, "log-Barron norm") == pytest.approx(np.log2(3.75), rel=0.05)
    (onnx_values,) = onnxruntime.InferenceSession("net.onnx").run(None, {"x": points})
    np.testing.assert_allclose(onnx_values, values, atol=1e-6)
    np.testing.assert_allclose(lb.read_modes("modes.csv")(points), compute_sag(points), atol=1e-3)
    assert Path("net.png").read_bytes().startswith(b"\x89PNG")


def test_fit_never_passes_held_out_points_to_the_fit(run_command, beam, monkeypatch):
    # Every row occurs three times and the values are noise, so only a leak could lower the error.
    noise = np.random.default_rng(2).normal(size=len(beam))
    pd.concat([beam.assign(sag=noise)] * 3).to_csv("beam.csv", index=False)
    fitted_points = []

    def record_fit(points, *arguments, **keywords):
        fitted_points.append(points.copy())
        return lb.fit_cosine_sum(points, *arguments, **keywords)

    monkeypatch.setattr("logbarron.cli.table_fit.fit_cosine_sum", record_fit)
    output = run_command(FIT)
    assert len(np.unique(fitted_points[0], axis=0)) == 120
    assert "360 fitted, 90 held out" in output
    assert parse_number(output, "held-out RMSE, network") > 0.6


def test_fit_uses_all_rows_with_zero_test_fraction(run_command):
    output = run_command(f"{FIT} --test-fraction 0 --width 32")
    assert "150 fitted, 0 held out" in output
    assert "held-out RMSE" not in output


def test_fit_accepts_constant_values_and_formula_characters(run_command, beam):
    beam.assign(sag=2.5).rename(columns={"sag": r"$\oops{$"}).to_csv("beam.csv")
    assert parse_number(run_command(FIT), "held-out RMSE, network") < 1e-12


def test_fit_replaces_its_own_plot_and_keeps_foreign_image(run_command, beam):
    beam.assign(sag=2.5).to_csv("beam.csv")
    Path("photo.png").write_bytes(b"my photo")
    for name in ("net", "net", "photo"):
        run_command(f"{FIT} --out {name}.npz")
    assert {path.name for path in Path().glob("*.png")} == {"net.png", "photo.png", "photo-2.png"}
    assert Path("photo.png").read_bytes() == b"my photo"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--out mine.npz", "--force"),
        ("--out mine.onnx", "--force"),
        ("--modes-out mine.csv", "--force"),
        ("--plot mine.png", "--force"),
        ("--modes-out beam.csv --force", "is the input file"),
        ("--value-column depth", "no column 'depth'"),
        ("--width 2", "width"),
    ],
)
def test_fit_rejects_invalid_options_before_fitting(fail_command, monkeypatch, arguments, message):
    for suffix in ("npz", "onnx", "csv", "png"):
        Path(f"mine.{suffix}").write_text("my data")
    original_files = {path: path.read_bytes() for path in Path().iterdir()}
    monkeypatch.delattr("logbarron.cli.table_fit.fit_cosine_sum")
    assert message in fail_command(f"{FIT} {arguments}")
    assert {path: path.read_bytes() for path in Path().iterdir()} == original_files


def test_fit_rejects_too_few_rows(fail_command, beam):
    beam.head(6).to_csv("beam.csv")
    assert "at least 7 rows with distinct inputs, not 6" in fail_command(FIT)


@given(st.lists(st.integers(0, 30), max_size=60), st.floats(0.01, 0.5))
def test_split_rows_partitions_rows_by_distinct_point(repeated_inputs, test_fraction):
    inputs = [*range(12), *repeated_inputs]
    rows = np.column_stack([inputs, np.arange(len(inputs))]).astype(float)
    training_rows, test_rows = split_rows(rows.copy(), test_fraction, np.random.default_rng(0))
    assert len(test_rows) >= 2
    assert not set(training_rows[:, 0]) & set(test_rows[:, 0])
    assert sorted([*training_rows.tolist(), *test_rows.tolist()]) == sorted(rows.tolist())


def test_predict_affine_matches_scikit_learn():
    rows = np.random.default_rng(0).normal(size=(50, 4)) * [1e3, 0, 1, 10] + [0, 0.1, 5, 7]
    expected = LinearRegression().fit(rows[:40, :3], rows[:40, 3]).predict(rows[40:, :3])
    np.testing.assert_allclose(predict_affine(rows[:40], rows[40:, :3]), expected)
