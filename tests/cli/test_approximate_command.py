import re
from pathlib import Path

import numpy as np
import onnx
import pytest

import logbarron as lb


@pytest.fixture(autouse=True)
def modes_file(tmp_path):
    (tmp_path / "modes.csv").write_text("amplitude,xi1,xi2\n1,1,0\n0.5,1,-2\n")


def parse_number(output, label):
    return float(re.search(rf"{re.escape(label)}:? +(\S+)", output)[1])


def test_approximate_reports_error_of_saved_network(run_command):
    output = run_command("approximate modes.csv --error 1e-3 --norm h1 --out net.npz")
    target, network = lb.read_modes("modes.csv"), lb.load("net.npz")
    reported_error = parse_number(output, "H1 error, ours")
    assert reported_error == pytest.approx(lb.measure_error(target, network, "H1").value, rel=0.05)
    assert reported_error <= 1e-3
    for expected in ("B0 = 1.5", f"{network.depth:,}", f"{network.nonzeros:,}", "corollary-6.3"):
        assert expected in output
    assert parse_number(output, "paper's construction") > 100 * reported_error


def test_approximate_reports_error_relative_to_std(run_command):
    output = run_command("approximate modes.csv --depth 40")
    expected = parse_number(output, "L2 error, ours") / np.sqrt((1 + 0.5**2) / 2)
    assert parse_number(output, "relative to std(f)") == pytest.approx(expected, rel=0.04)


def test_approximate_reports_rounding_of_explicit_layers(run_command):
    frequency = 10**12
    Path("modes.csv").write_text(f"amplitude,xi1\n1,{frequency}\n")
    output = run_command("approximate modes.csv --depth 1024 --out net.npz")
    network = lb.load("net.npz")
    numerators = np.random.default_rng(0).integers(2**53, size=2000)
    phases = np.array([frequency * int(n) % 2**53 / 2**53 for n in numerators])
    activations = numerators[:, None] / 2**53
    for weights, bias in network.layers():
        activations = np.maximum(activations @ weights.T + bias, 0)
    residuals = activations @ network.readout - np.cos(2 * np.pi * phases)
    expected = np.sqrt(np.mean(residuals**2))
    assert parse_number(output, "L2 error, ours") == pytest.approx(expected, rel=0.15)


def test_approximate_applies_domain_and_width(run_command):
    run_command("approximate modes.csv --depth 8 --width 60 --lower -2,0.5 --upper 3 --out n.npz")
    network = lb.load("n.npz")
    assert network.domain == lb.Box([-2, 0.5], [3, 3])
    assert network.depth <= 8
    assert 6 < network.width <= 60


def test_approximate_brackets_sup_error(run_command):
    output = run_command("approximate modes.csv --error 1e-2 --norm linf --out net.npz")
    points = np.random.default_rng(0).random((20_000, 2))
    sampled = np.abs(lb.read_modes("modes.csv")(points) - lb.load("net.npz")(points)).max()
    found, bound = parse_number(output, "Linf error, ours"), parse_number(output, "at most")
    assert 0.95 * sampled <= found <= bound <= 1e-2


def test_approximate_chooses_unused_default_name(run_command):
    assert "no sample fits within that depth" in run_command("approximate modes.csv --depth 1")
    run_command("approximate modes.csv --depth 40")
    assert [lb.load(name).depth for name in ("modes.npz", "modes-2.npz")] == [1, 40]


@pytest.mark.parametrize("name", ["data.npz", "notes.npz", "model.onnx", "notes.onnx"])
def test_approximate_replaces_foreign_file_only_with_force(run_command, fail_command, name):
    np.savez("data.npz", measurements=[1.0, 2.0])
    onnx.save(onnx.ModelProto(producer_name="pytorch"), "model.onnx")
    for notes_name in ("notes.npz", "notes.onnx"):
        Path(notes_name).write_text("my notes")
    original = Path(name).read_bytes()
    assert "--force" in fail_command(f"approximate modes.csv --depth 5 --out {name}")
    assert Path(name).read_bytes() == original
    run_command(f"approximate modes.csv --depth 5 --out {name} --force")
    assert Path(name).read_bytes() != original


def test_approximate_replaces_its_own_networks(run_command):
    for depth in (5, 9):
        run_command(f"approximate modes.csv --depth {depth} --out net.npz --out net.onnx")
    relu_count = sum(node.op_type == "Relu" for node in onnx.load("net.onnx").graph.node)
    assert relu_count == lb.load("net.npz").depth > 5


def test_approximate_names_required_columns_for_samples_file(fail_command):
    Path("samples.csv").write_text("x,y,value\n0.5,0.25,1\n")
    message = fail_command("approximate samples.csv --depth 5")
    assert "must name amplitude, xi1" in message
    assert "logbarron fit" in message


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("modes.csv", "either --depth or --error"),
        ("none.csv --depth 5", "none.csv: No such file"),
        ("modes.csv --depth 5 --out modes.csv", "must end in .npz or .onnx"),
        ("modes.csv --depth 5 --out no/net.npz", "does not exist"),
        ("modes.csv --depth 5 --lower 0,0,0", "--lower must be one number or 2"),
        ("modes.csv --depth 5 --lower 2", "lower must be"),
        ("modes.csv --depth 5 --width 2", "width"),
        ("modes.csv --error 1e-30", "error=1e-30"),
    ],
)
def test_approximate_rejects_invalid_input_without_output(
    fail_command, tmp_path, arguments, message
):
    assert message in fail_command(f"approximate {arguments}")
    assert [path.name for path in tmp_path.iterdir()] == ["modes.csv"]
