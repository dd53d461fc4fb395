import numpy as np
import onnx
import onnxruntime
import oracles
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from strategies import problems, sample_points_with_corners

import logbarron as lb
from logbarron.constructions.second_order import (
    compute_squared_h2_errors,
    construct_second_order,
    evaluate_mode_derivatives,
    load_second_order,
)
from logbarron.core.statistics import estimate_mean
from logbarron.theory.expected import compute_second_order_variance

BOX = lb.Box([-1, 0], [0.5, 2])


def differentiate_layers(net, x):
    """Return values, gradients and Hessians by the chain rule through the explicit layers."""
    point_count, d = x.shape
    z = x
    jacobians = np.tile(np.eye(d), (point_count, 1, 1))
    hessians = np.zeros((point_count, d, d, d))
    for weights, bias, exponents in net.iter_layers():
        base = np.maximum(z @ weights.T + bias, 0)
        first = (base > 0) * exponents * base ** (exponents - 1)
        second = (base > 0) * exponents * (exponents - 1)
        jacobians = weights @ jacobians
        hessians = np.einsum("nu,uv,nvij->nuij", first, weights, hessians)
        hessians += np.einsum("nu,nui,nuj->nuij", second, jacobians, jacobians)
        jacobians = first[:, :, None] * jacobians
        z = base**exponents
    readout = net.readout
    return z @ readout, readout @ jacobians, np.einsum("u,nuij->nij", readout, hessians)


@settings(max_examples=25)
@given(problems(), st.integers(1, 15))
def test_second_order_layers_and_files_match_values(tmp_path_factory, problem, samples):
    f, box, _, seed = problem
    assume(f.modes().frequencies.any())
    net, x = construct_second_order(f, samples, box, seed), sample_points_with_corners(box)
    assert [len(bias) for _, bias, _ in net.iter_layers()] == [f.dimension + 3] * net.depth
    layer_values = differentiate_layers(net, x)[0]
    assert np.abs(layer_values - net(x)).max() <= net.rounding

    directory = tmp_path_factory.mktemp("net")
    net.save(directory / "net.npz")
    loaded = load_second_order(directory / "net.npz")
    np.testing.assert_array_equal(differentiate_layers(loaded, x)[0], layer_values)
    net.to_onnx(directory / "net.onnx")
    onnx.checker.check_model(directory / "net.onnx")
    onnx_values = onnxruntime.InferenceSession(directory / "net.onnx").run(None, {"x": x})[0]
    assert np.abs(onnx_values - net(x)).max() <= net.rounding


def test_second_order_derivatives_match_layers(four_modes, rng):
    net, x = construct_second_order(four_modes, 40, BOX), BOX.sample_points(50, rng)
    for actual, expected in zip(
        net.evaluate_derivatives(x), differentiate_layers(net, x), strict=True
    ):
        np.testing.assert_allclose(actual, expected, atol=1e-9)


def test_second_order_gradient_is_continuous_across_folds():
    net = construct_second_order(lb.CosineSum([[3.0]], [1]), 5)
    _, gradients, hessians = net.evaluate_derivatives(np.linspace(0, 1, 10_001)[:, None])
    assert np.abs(np.diff(gradients[:, 0])).max() <= 1.001e-4 * np.abs(hessians).max()


def test_mode_derivatives_match_finite_differences(four_modes, rng):
    x = rng.random((10, 2))
    values, gradients, hessians = evaluate_mode_derivatives(four_modes.modes(), x)
    np.testing.assert_allclose(values, four_modes(x), atol=1e-12)
    np.testing.assert_allclose(gradients, four_modes.gradient(x), atol=1e-11)
    expected = oracles.compute_finite_differences(lambda x: four_modes.gradient(x)[:, 0], x)
    np.testing.assert_allclose(hessians[:, 0], expected, atol=1e-5)


@pytest.mark.parametrize("samples", [10, 1000])
def test_second_order_error_matches_exact_expectation(samples, rng):
    f = lb.CosineSum([[0.2, 0.1], [1, -0.5], [-2, 3]], [1, 0.5, 0.02], [0.1, 0.3, 0])
    squared_errors = [
        compute_squared_h2_errors(
            f, construct_second_order(f, samples, BOX, rng), BOX.sample_points(32, rng)
        ).mean()
        for _ in range(600)
    ]
    mean, stderr = estimate_mean(samples * np.array(squared_errors))
    assert abs(mean - compute_second_order_variance(f, BOX)) <= 4 * stderr <= 0.15 * mean


def test_second_order_refuses_other_targets_and_files(four_modes, tmp_path):
    with pytest.raises(ValueError, match="finite sum of cosines"):
        construct_second_order(lb.windowed_lacunary(2), 5)
    lb.construct(four_modes, 5).save(tmp_path / "net.npz")
    with pytest.raises(ValueError, match="must hold a 'second-order' network"):
        load_second_order(tmp_path / "net.npz")
