from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import oracles
import pytest

import logbarron as lb

UNIT_INTERVAL = lb.Box([0], [1])


def build_zero_network(domain):
    return lb.ExplicitNetwork.from_layers([(np.zeros((1, domain.dimension)), [0])], [0], domain)


@pytest.mark.parametrize(("frequency", "origin"), [(1e9, 0), (1e12, 0), (50, 1.7e9)])
def test_measure_error_includes_layer_rounding(frequency, origin, rng):
    target, domain = lb.CosineSum([[frequency]], [1]), lb.Box([origin], [origin + 1])
    network = lb.approximate(target, 2048, domain=domain)
    x = origin + rng.random((1000, 1))
    exact_values, _ = oracles.evaluate_exact_cosines([[frequency]], [1], [0], x)
    expected = np.sqrt(np.mean((oracles.run_layers(network, x) - exact_values) ** 2))
    assert lb.measure_error(target, network, points=2000).value == pytest.approx(expected, rel=0.15)


def test_measure_error_includes_gradient_rounding(rng):
    target = lb.CosineSum([[1e12]], [1e-12])
    network, x = lb.approximate(target, 4096, "H1"), rng.random((1000, 1))
    _, exact_gradients = oracles.evaluate_exact_cosines([[1e12]], [1e-12], [0], x)
    expected = np.sqrt(
        np.mean((oracles.compute_layer_gradients(network, x) - exact_gradients) ** 2)
    )
    actual = lb.measure_error(target, network, "H1", points=2000).value
    assert actual == pytest.approx(expected, rel=0.1)


@pytest.mark.parametrize("norm", ["L2", "H1"])
def test_measure_error_skips_layers_when_rounding_is_negligible(four_modes, norm, monkeypatch):
    network = lb.approximate(four_modes, 200, norm)
    monkeypatch.setattr(type(network), "evaluate_layers", None)
    assert lb.measure_error(four_modes, network, norm).value > 0


@pytest.mark.parametrize("norm", ["L2", "H1", "Linf"])
@pytest.mark.parametrize("amplitude", [1e-200, 1e100])
def test_measure_error_scales_with_amplitude(amplitude, norm):
    unit_target, target = (lb.CosineSum([[3]], [size]) for size in (1, amplitude))
    unit_network = lb.construct(unit_target, 50)
    network = replace(unit_network, weights=amplitude * unit_network.weights)
    expected = amplitude * np.array(lb.measure_error(unit_target, unit_network, norm))
    np.testing.assert_allclose(lb.measure_error(target, network, norm), expected, rtol=1e-6)


def test_measure_error_resolves_tiny_figure1_target(rng):
    target, domain = lb.figure1_target(300, lowest=4), lb.Box(np.zeros(300), np.ones(300))
    expected = 1e-190 * np.sqrt(np.mean((1e190 * target(rng.random((2000, 300)))) ** 2))
    value, stderr = lb.measure_error(target, build_zero_network(domain), points=2000)
    assert 0 < stderr < 0.05 * value
    assert abs(value - expected) < 6 * stderr


def test_measure_error_accepts_callable():
    def compute_square_in_place(x):
        x **= 2
        return x

    identity = lb.ExplicitNetwork.from_layers([([[1]], [0])], [1], UNIT_INTERVAL)
    value, stderr = lb.measure_error(compute_square_in_place, identity)
    assert abs(value - 30**-0.5) < 4 * stderr < 0.005


def test_measure_error_accepts_samples():
    samples, network = ([[0.1], [0.9]], [3, -4]), build_zero_network(UNIT_INTERVAL)
    assert lb.measure_error(samples, network).value == pytest.approx(12.5**0.5)
    assert lb.measure_error(samples, network, "Linf") == (4, 0)


def test_measure_error_accepts_custom_network(four_modes):
    network = lb.construct(four_modes, 5)

    class CustomNetwork(SimpleNamespace):
        __call__ = network.__call__

    members = ["domain", "width", "depth", "readout", "layers", "gradient"]
    custom = CustomNetwork(**{name: getattr(network, name) for name in members})
    assert lb.measure_error(four_modes, custom, "H1") == lb.measure_error(four_modes, network, "H1")


@pytest.mark.parametrize("dimension", [1, 3, 20])
@pytest.mark.parametrize("has_gradient", [False, True])
def test_sup_search_finds_known_maximum(dimension, has_gradient, rng):
    centre, domain = rng.random(dimension), lb.Box(np.zeros(dimension), np.ones(dimension))
    peak = lb.WindowedSum(np.zeros((1, dimension)), [2], centre)
    target = peak if has_gradient else lambda x: -peak(x)
    value = lb.measure_error(target, build_zero_network(domain), "Linf", points=500).value
    assert 1.98 < value <= 2


def test_sup_search_matches_dense_grid(four_modes):
    network, axis = lb.approximate(four_modes, 60), np.linspace(0, 1, 700)
    grid = np.stack(np.meshgrid(axis, axis), axis=-1).reshape(-1, 2)
    grid_maximum = np.abs(four_modes(grid) - network(grid)).max()
    assert 0.99 < lb.measure_error(four_modes, network, "Linf").value / grid_maximum < 1.15


def test_sup_search_evaluates_corners():
    def detect_corner(x):
        return 1.0 * (x == [0, 1]).all(axis=1)

    network = build_zero_network(lb.Box([0, 0], [1, 1]))
    assert lb.measure_error(detect_corner, network, "Linf").value == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"target": "f"}, "target must be a Target, a callable or"),
        ({"network": "net.npz"}, "network must be a Network, not a str"),
        ({"network": lb.ExplicitNetwork}, "network must be a Network"),
        ({"norm": "L1"}, "norm must be one of L2, H1, Linf"),
        ({"points": np.ones((5, 1))}, "points must be"),
        ({"target": lb.CosineSum([[1, 1]], [1])}, "dimension 1, not 2"),
        ({"target": np.sin, "norm": "H1"}, "gradient method"),
        ({"target": np.sum}, r"values of target must have shape \(8192,\)"),
        ({"target": lambda x: x * np.nan}, "values of target must be finite"),
        ({"target": ([[0.5]], [1]), "norm": "H1"}, "L2 or Linf for samples"),
        ({"target": ([[0.5]], [1, 2])}, "values of target must have shape"),
        ({"target": ([[1.5]], [1])}, "outside the domain"),
        ({"target": (np.empty((0, 1)), [])}, "at least one sample"),
    ],
)
def test_measure_error_rejects_invalid_arguments(arguments, message):
    defaults = {"target": lb.CosineSum([[1]], [1]), "network": build_zero_network(UNIT_INTERVAL)}
    with pytest.raises(ValueError, match=message):
        lb.measure_error(**defaults | arguments)


def test_subclass_of_a_target_is_measured_through_its_own_methods(four_modes):
    class ShiftedSum(lb.CosineSum):
        def __call__(self, x):
            return super().__call__(x) + 1000

    shifted = ShiftedSum(four_modes.frequencies, four_modes.amplitudes, four_modes.phases)
    network = lb.approximate(four_modes, 1024, "H1")
    assert lb.measure_error(shifted, network, "H1").value == pytest.approx(1000, rel=1e-4)
