"""`construct` at width d + 3, and `approximate` at any width."""

import dataclasses
from fractions import Fraction

import numpy as np
import onnxruntime
import oracles
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import problems, sample_points_with_corners

import logbarron as lb
from logbarron.networks.protocol import count_nonzeros

UNIT_COUNTS = st.integers(1, 9) | st.integers(1, 80)


def assert_layers_match_values(net):
    x = sample_points_with_corners(net.domain)
    d = net.domain.dimension
    shapes = [weights.shape for weights, _ in net.layers()]
    assert shapes == [(net.width, d)] + [(net.width, net.width)] * (net.depth - 1)
    assert np.abs(oracles.run_layers(net, x) - net(x)).max() <= net.rounding
    assert net.nonzeros == count_nonzeros(net)


def assert_files_match_layers(net, directory):
    x = sample_points_with_corners(net.domain)
    expected = oracles.run_layers(net, x)
    net.save(directory / "net.npz")
    loaded = lb.load(directory / "net.npz")
    assert (type(loaded), loaded.width, loaded.depth) == (type(net), net.width, net.depth)
    np.testing.assert_array_equal(oracles.run_layers(loaded, x), expected)
    net.to_onnx(directory / "net.onnx")
    actual = onnxruntime.InferenceSession(directory / "net.onnx").run(None, {"x": x})[0]
    assert np.abs(actual - expected).max() <= net.rounding


@given(problems(), st.integers(1, 30))
def test_construct_width_d_plus_3_adds_one_layer_to_the_same_function(problem, samples):
    f, box, norm, seed = problem
    paper = lb.construct(f, samples, norm, box, seed)
    net = lb.construct(f, samples, norm, box, seed, width=f.dimension + 3)
    assert net.width == f.dimension + 3
    assert net.depth == paper.depth + (paper.samples > 0)
    assert_layers_match_values(net)
    x = sample_points_with_corners(box)
    assert np.abs(oracles.run_layers(net, x) - oracles.run_layers(paper, x)).max() <= net.rounding


@pytest.mark.parametrize("norm", ["L2", "H1"])
def test_construct_width_d_plus_3_is_exact_in_rational_arithmetic(norm):
    f = lb.CosineSum([[1, 0], [0.25, -2], [-37.5, 4]], [1, 0.5, 0.7], [0, 0.125, 0.75])
    box = lb.Box([-2, -1], [1, 0.5])
    networks = [lb.construct(f, 12, norm, box, width=width) for width in (5, 6)]
    # With dyadic parameters no weight or bias is rounded, so the functions must be identical.
    offsets, weights = (
        np.round(a * 1024) / 1024 for a in (networks[0].offsets, networks[0].weights)
    )
    networks = [dataclasses.replace(net, offsets=offsets, weights=weights) for net in networks]
    for point in [(-2, Fraction(1, 2)), (1, -1), (Fraction(-3, 7), Fraction(1, 3))]:
        expected = 0
        for row, offset, weight in zip(networks[0].index, offsets, weights, strict=True):
            frequency = map(Fraction, networks[0].frequencies[row])
            turns = sum(a * b for a, b in zip(frequency, point, strict=True))
            turns += Fraction(networks[0].phases[row])
            r = Fraction(offset)
            expected += Fraction(weight) * (max(r, 0) + max(abs(turns - round(turns)) - abs(r), 0))
        assert [oracles.run_in_fractions(net, point) for net in networks] == [expected, expected]


def test_construct_width_d_plus_3_has_the_same_gradients(four_modes, rng):
    net, x = lb.construct(four_modes, 40, "H1", width=5), rng.random((50, 2))
    expected = oracles.compute_layer_gradients(lb.construct(four_modes, 40, "H1"), x)
    np.testing.assert_allclose(oracles.compute_layer_gradients(net, x), expected, atol=1e-10)


def test_construct_width_d_plus_3_respects_depth_budget():
    f = lb.CosineSum([[1.0]], [1.0])  # three layers for each sample
    depths = [lb.construct(f, depth=depth, width=4).depth for depth in (1, 3, 4, 6, 7)]
    assert depths == [1, 1, 4, 4, 7]


@settings(max_examples=60)
@given(problems(), st.integers(1, 8) | st.integers(1, 60), UNIT_COUNTS)
def test_approximate_layers_match_values_at_any_width(problem, depth, unit_count):
    f, box, norm, seed = problem
    width = f.dimension + 1 + unit_count
    net = lb.approximate(f, depth, norm, box, seed, width=width)
    assert net.width == width
    assert net.depth <= depth
    assert_layers_match_values(net)


@settings(max_examples=15)
@given(problems(), st.integers(1, 20), UNIT_COUNTS)
def test_new_widths_survive_save_and_onnx(tmp_path_factory, problem, size, unit_count):
    f, box, norm, seed = problem
    for net in (
        lb.construct(f, size, norm, box, seed, width=f.dimension + 3),
        lb.approximate(f, size, norm, box, seed, width=f.dimension + 1 + unit_count),
    ):
        assert_files_match_layers(net, tmp_path_factory.mktemp("net"))


@pytest.mark.parametrize("family", [lb.figure1_target, lb.lacunary])
@pytest.mark.parametrize("d", [11, 27])
def test_approximate_at_64_by_400_beats_4096_narrow_layers(family, d, rng):
    f, x = family(d), rng.random((500, d))
    wide_errors = oracles.run_layers(lb.approximate(f, 64, width=400), x) - f(x)
    narrow_errors = lb.approximate(f, 4096)(x) - f(x)
    assert np.linalg.norm(wide_errors) <= np.linalg.norm(narrow_errors)


@pytest.mark.parametrize(("depth", "width"), [(3000, 5), (100, 34), (3, 1004), (1, 3004)])
def test_approximate_error_of_slow_modes_is_similar_at_equal_unit_count(depth, width, rng):
    # A fitted spectrum: many slow modes with large amplitudes, in physical units.
    box = lb.Box([1e5, -2e-6, 273], [3e5, 1e-6, 274])
    f = lb.CosineSum(
        rng.normal(0, 0.4, (150, 3)) / box.sides, rng.normal(0, 1e7, 150), rng.random(150)
    )
    x = box.sample_points(500, rng)
    errors = oracles.run_layers(lb.approximate(f, depth, domain=box, width=width), x) - f(x)
    narrow_errors = lb.approximate(f, 1000, domain=box)(x) - f(x)
    # One working unit or one layer cannot fold, so they need knots for the whole phase range.
    assert errors.std() <= 1.5 * narrow_errors.std() <= 0.005 * f(x).std()


def test_approximate_raises_the_radix_when_depth_is_short(rng):
    f, x = lb.CosineSum([[1e6]], [1]), rng.random((500, 1))  # 14 folds of radix 3
    net = lb.approximate(f, 4, width=300)
    assert np.abs(oracles.run_layers(net, x) - f(x)).max() < 1e-4


def test_approximate_avoids_radices_that_amplify_rounding(rng):
    f, x = lb.CosineSum([[1e12]], [1]), rng.random((300, 1))
    net = lb.approximate(f, 12, width=1000)
    assert (oracles.run_layers(net, x) - f(x)).std() < 0.01


@pytest.mark.parametrize("width", [4, 5, 12, 100, 20_000])
def test_approximate_finds_least_depth_at_a_width(four_modes, width):
    net = lb.approximate(four_modes, error=1e-3, width=width)
    assert net.width == width
    assert lb.measure_error(four_modes, net).value <= 1e-3
    if net.depth > 1:
        shallower = lb.approximate(four_modes, int(0.9 * net.depth), width=width)
        assert lb.measure_error(four_modes, shallower).value > 0.9e-3


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (
            lb.construct,
            {"samples": 5, "width": 4},
            r"width must be d \+ 3 = 5 or d \+ 4 = 6, not 4",
        ),
        (lb.construct, {"samples": 5, "width": 5.0}, "width must be"),
        (lb.approximate, {"depth": 5, "width": 3}, "width must be .* 4"),
        (lb.approximate, {"depth": 10**5, "width": 400}, "depth at width=400 .* 7,923"),
        (lb.approximate, {"depth": 2, "width": 20_000}, "depth at width=20000"),
        (lb.approximate, {"error": 1e-13, "width": 400}, "cannot be reached"),
    ],
)
def test_invalid_width_is_refused(four_modes, function, arguments, message):
    with pytest.raises(ValueError, match=message):
        function(four_modes, **arguments)


@pytest.mark.parametrize("field", ["unit_count", "fold_counts", "radices"])
def test_load_refuses_folds_that_do_not_fit(four_modes, tmp_path, field):
    path = tmp_path / "net.npz"
    lb.approximate(four_modes, 10, width=30).save(path)
    with np.load(path) as archive:
        arrays = dict(archive)
    np.savez(path, **arrays | {field: 0 * arrays[field]})
    with pytest.raises(ValueError, match="folds do not fit"):
        lb.load(path)
