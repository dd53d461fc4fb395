import json
import pickle
import re
import sys

import numpy as np
import onnx
import onnxruntime
import pytest

import logbarron as lb
from logbarron.networks.precision import estimate_own_error

BOX = lb.Box([-1, 0.1], [0.7, 2])
INSIDE_POINTS = np.array([[-1, 0.1], [0.7, 2], [0.3, 1.1]])
OUTSIDE_POINTS = np.array([[0.71, 1], [0, 0.09], [np.nan, 1], [0, np.inf]])


@pytest.fixture
def torch():
    return pytest.importorskip("torch", reason="PyTorch is optional, and is not installed")


def run_onnx_model(path, x):
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(path, options).run(None, {"x": x})[0]


@pytest.mark.parametrize("build_network", [lb.approximate, lb.construct])
def test_onnx_model_matches_network_at_depth_4096(build_network, tmp_path, rng):
    directions = rng.laplace(size=(8, 11))
    directions /= np.abs(directions).sum(axis=1, keepdims=True)
    target = lb.CosineSum(np.geomspace(0.3, 1000, 8)[:, None] * directions, rng.normal(size=8))
    network, x = build_network(target, depth=4096), rng.random((50, 11))
    network.to_onnx(tmp_path / "net.onnx")
    values = run_onnx_model(tmp_path / "net.onnx", x)
    assert np.abs(values - network(x)).max() <= 1e-9 * target.norm()


def test_onnx_model_returns_nan_outside_domain(four_modes, tmp_path):
    network, path = lb.approximate(four_modes, 20, domain=BOX), tmp_path / "net.onnx"
    network.to_onnx(path)
    x = np.vstack([INSIDE_POINTS, OUTSIDE_POINTS])
    values = onnxruntime.InferenceSession(path).run(None, {"x": x})[0]
    np.testing.assert_allclose(values[:3], network(INSIDE_POINTS), atol=1e-12)
    assert np.isnan(values[3:]).all()
    model = onnx.load(path)
    onnx.checker.check_model(model, full_check=True)
    metadata = {entry.key: json.loads(entry.value) for entry in model.metadata_props}
    assert lb.Box(**metadata) == BOX


def test_onnx_model_without_domain_check_has_only_layers(four_modes, tmp_path):
    network, path = lb.approximate(four_modes, 20, domain=BOX), tmp_path / "net.onnx"
    network.to_onnx(path, check_domain=False)
    operators = [node.op_type for node in onnx.load(path).graph.node]
    assert operators == ["Gemm", "Relu"] * network.depth + ["Gemm", "Squeeze"]
    assert np.isfinite(run_onnx_model(path, OUTSIDE_POINTS[:2])).all()


def test_exports_reject_oversized_network(tmp_path):
    network = lb.construct(lb.lacunary(1000), 1000)
    with pytest.raises(ValueError, match="too large for ONNX"):
        network.to_onnx(tmp_path / "net.onnx", dtype="float32")
    with pytest.raises(ValueError, match="too large for to_torch"):
        network.to_torch()
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("build_network", [lb.approximate, lb.construct])
def test_float32_model_of_loaded_network_keeps_error(build_network, four_modes, tmp_path, rng):
    build_network(four_modes, depth=100, domain=BOX).save(tmp_path / "net.npz")
    network, path = lb.load(tmp_path / "net.npz"), tmp_path / "net.onnx"
    network.to_onnx(path, dtype="float32")
    x = np.vstack([INSIDE_POINTS, BOX.sample_points(500, rng)])
    values = run_onnx_model(path, x.astype(np.float32))
    assert values.dtype == np.float32
    expected_error = np.linalg.norm(network(x) - four_modes(x))
    assert np.linalg.norm(values - four_modes(x)) == pytest.approx(expected_error, rel=0.03)


def test_float32_refusal_reports_both_errors(four_modes, tmp_path, rng):
    network, path = lb.approximate(four_modes, 2000), tmp_path / "net.onnx"
    with pytest.raises(ValueError, match="float32") as refusal:
        network.to_onnx(path, dtype="float32")
    assert not path.exists()
    extra_error, own_error = map(float, re.findall(r"\d[\d.]*e-\d+", str(refusal.value)))
    assert own_error == pytest.approx(lb.measure_error(four_modes, network).value, rel=0.3)

    network.to_onnx(path, dtype="float32", error=0.01)
    x = rng.random((500, 2))
    differences = run_onnx_model(path, x.astype(np.float32)) - network(x)
    assert np.sqrt(np.mean(differences**2)) == pytest.approx(extra_error, rel=0.5)


@pytest.mark.parametrize(("frequency", "amplitude"), [(1e9, 1), (1, 1e60), (1, 1e-60)])
def test_float32_export_rejects_unrepresentable_network(frequency, amplitude, tmp_path):
    network = lb.construct(lb.CosineSum([[frequency]], [amplitude]), 400)
    with pytest.raises(ValueError, match="dtype='float32' adds an error"):
        network.to_onnx(tmp_path / "net.onnx", dtype="float32")


@pytest.mark.parametrize("size", [30, 500])
@pytest.mark.parametrize("build_network", [lb.approximate, lb.barron, lb.siegel_xu])
@pytest.mark.parametrize("dimension", [1, 11])
def test_own_error_estimate_does_not_exceed_measured_error(build_network, dimension, size, rng):
    target = lb.figure1_target(dimension, modes=16, highest=8)
    network = build_network(target, size)
    estimate = estimate_own_error(network, network.domain.sample_points(512, rng))
    assert 0 < estimate < 1.3 * lb.measure_error(target, network).value


def test_torch_module_matches_values_and_gradients(torch, four_modes, rng):
    network, rng_state = lb.approximate(four_modes, 50, domain=BOX), torch.get_rng_state()
    module = pickle.loads(pickle.dumps(network.to_torch()))
    assert torch.equal(torch.get_rng_state(), rng_state)
    x = BOX.sample_points(20, rng)
    inputs = torch.tensor(x, requires_grad=True)
    values = module(inputs)
    values.sum().backward()
    np.testing.assert_allclose(values.detach().numpy(), network(x), atol=1e-12)
    np.testing.assert_allclose(inputs.grad.numpy(), network.gradient(x), atol=1e-10)


@pytest.mark.parametrize("dtype", ["float64", "float32"])
def test_torch_module_returns_nan_outside_domain(torch, four_modes, dtype):
    network = lb.approximate(four_modes, 50, domain=BOX)
    inputs = torch.from_numpy(np.vstack([INSIDE_POINTS, OUTSIDE_POINTS[:2]]).astype(dtype))
    values = network.to_torch(dtype=dtype)(inputs).detach().numpy()
    assert values.dtype == dtype
    np.testing.assert_allclose(values, [*network(INSIDE_POINTS), np.nan, np.nan], atol=1e-3)
    assert network.to_torch(dtype=dtype, check_domain=False)(inputs).isfinite().all()


def test_to_torch_names_missing_package(four_modes, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(ModuleNotFoundError, match="pip install torch"):
        lb.construct(four_modes, 5).to_torch()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"dtype": "float16"}, "dtype must be one of"),
        ({"check_domain": "no"}, "check_domain must be True or False"),
        ({"error": -1}, "error must be a positive"),
        ({"path": None}, "path must be a string or a Path"),
    ],
)
def test_to_onnx_rejects_invalid_options(four_modes, tmp_path, options, message):
    with pytest.raises(ValueError, match=message):
        lb.construct(four_modes, 5).to_onnx(**{"path": tmp_path / "net.onnx"} | options)
