import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import logbarron as lb

POINTS = np.random.default_rng(0).random((20, 2))
FRAME = pd.DataFrame({"sag": 1 + 2 * POINTS[:, 0], "span": POINTS[:, 0], "load": POINTS[:, 1]})


@pytest.fixture
def expected(run_command):
    FRAME.to_csv("beam.csv", index=False)
    run_command("fit beam.csv --value-column sag --effort 0.05 --width 32 --out net.npz")
    values = lb.load("net.npz")(POINTS)
    np.testing.assert_allclose(values, FRAME["sag"], atol=1e-3)
    return values


def parse_values(output):
    return np.loadtxt(io.StringIO(output), skiprows=1)


def test_predict_finds_input_columns_in_any_layout(run_command, expected):
    layouts = [
        FRAME.to_csv(index=False),
        FRAME[["load", "span"]].to_csv(),
        FRAME.assign(sag=None, site="north").iloc[:, ::-1].to_csv(index=False),
        FRAME.to_csv(index=False, header=False),
        FRAME[["span", "load"]].to_csv(index=False, header=False),
    ]
    for text in layouts:
        Path("new.csv").write_text(text)
        output = run_command("predict net.npz new.csv")
        assert output.startswith("predicted_sag\n")
        np.testing.assert_array_equal(parse_values(output), expected)


def test_predict_asks_for_columns_when_names_differ(run_command, fail_command, expected):
    FRAME.set_axis(["y", "a", "b"], axis=1).to_csv("new.csv", index=False)
    message = fail_command("predict net.npz new.csv")
    assert "inputs are span,load" in message
    assert "--columns" in message
    output = run_command("predict net.npz new.csv --columns a,b")
    np.testing.assert_array_equal(parse_values(output), expected)


def test_predict_asks_for_columns_when_network_has_no_names(run_command, fail_command):
    network = lb.approximate(lb.CosineSum([[1, 2]], [1.0]), depth=20)
    network.save("net.npz")
    FRAME.to_csv("new.csv", index=False)
    assert "has 2 inputs, not 3" in fail_command("predict net.npz new.csv")
    output = run_command("predict net.npz new.csv --columns 2,3")
    np.testing.assert_array_equal(parse_values(output), network(POINTS))


def test_predict_does_not_extrapolate(run_command, fail_command, expected):
    Path("new.csv").write_text("span,load\n0.5,0.5\n0.5,70\n")
    assert "In point 2, column load is 70" in fail_command("predict net.npz new.csv")
    values = parse_values(run_command("predict net.npz new.csv --allow-outside"))
    np.testing.assert_allclose(values, [2, np.nan], atol=1e-3)


def test_predict_replaces_file_only_with_force(run_command, fail_command, expected):
    Path("values.csv").write_text("my data")
    assert "--force" in fail_command("predict net.npz beam.csv --out values.csv")
    assert Path("values.csv").read_text() == "my data"
    assert "input file" in fail_command("predict net.npz beam.csv --out beam.csv --force")
    run_command("predict net.npz beam.csv --out values.csv --force")
    np.testing.assert_array_equal(parse_values(Path("values.csv").read_text()), expected)


def test_predict_rejects_onnx_model(fail_command):
    assert "reads .npz networks" in fail_command("predict net.onnx points.csv")
