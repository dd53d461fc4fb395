from fractions import Fraction

import numpy as np
import oracles
import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import problems, sample_points_with_corners
from threadpoolctl import threadpool_limits

import logbarron as lb
from logbarron.networks.protocol import count_nonzeros
from logbarron.networks.ridges import RidgeSum


@pytest.mark.parametrize("d", [1, 2, 27])
@pytest.mark.parametrize("norm", ["L2", "H1"])
@pytest.mark.parametrize("bounds", [(0, 1), (-3, 0.5)])
def test_layers_match_fast_path(d, norm, bounds, rng):
    directions = rng.normal(size=(12, d))
    radii = np.geomspace(0.1, 1000, 12)[:, None]
    frequencies = radii * directions / np.abs(directions).sum(axis=1, keepdims=True)
    f = lb.CosineSum(frequencies, rng.normal(size=12), rng.random(12))
    box = lb.Box(np.full(d, bounds[0]), np.full(d, bounds[1]))
    net, x = lb.construct(f, 300, norm, box), sample_points_with_corners(box)

    assert [w.shape for w, _ in net.layers()] == [(d + 4, d)] + [(d + 4, d + 4)] * (net.depth - 1)
    assert np.abs(oracles.run_layers(net, x) - net(x)).max() <= 1e-9 * f.norm()
    np.testing.assert_allclose(
        net.gradient(x), oracles.compute_layer_gradients(net, x), atol=1e-8 * f.norm(1)
    )


@pytest.mark.parametrize("norm", ["L2", "H1"])
def test_layers_match_fast_path_in_rational_arithmetic(four_modes, norm):
    net = lb.construct(four_modes, 8, norm, lb.Box([-2, -1], [1, 0.5]))
    for point in ([Fraction(-2), Fraction(1, 2)], [Fraction(-3, 7), Fraction(1, 3)]):
        exact = oracles.run_in_fractions(net, point)
        assert float(exact) == pytest.approx(net([np.array(point, float)])[0], abs=1e-12)


@given(problems(), st.integers(1, 40))
def test_layers_stay_within_rounding_bound(problem, samples):
    f, box, norm, seed = problem
    net, x = lb.construct(f, samples, norm, box, seed), sample_points_with_corners(box)
    assert np.abs(oracles.run_layers(net, x) - net(x)).max() <= net.rounding <= 1e-8 * f.norm(1)
    assert net.nonzeros == count_nonzeros(net)


@given(problems(), st.integers(1, 10))
def test_evaluate_layers_matches_dense_oracle(problem, samples):
    target, box, norm, seed = problem
    part = lb.construct(target, samples, norm, box, seed)
    x = box.sample_points(10, np.random.default_rng(seed))
    for network in (part, lb.merge([part, part])):
        values, gradients = network.evaluate_layers(x, differentiate=True)
        assert np.abs(values - oracles.run_layers(network, x)).max() <= network.rounding
        expected = oracles.compute_layer_gradients(network, x)
        np.testing.assert_allclose(gradients, expected, atol=1e-9 * target.norm(1))


@given(st.integers(0, 5), st.integers(0, 200), st.integers(0, 99))
def test_ridge_sum_matches_sum_over_hinges(ridge_count, hinge_count, seed):
    rng = np.random.default_rng(seed)
    hinge_count *= ridge_count > 0
    frequencies, phases = rng.normal(0, 3, (ridge_count, 2)), rng.random(ridge_count)
    index, weights = (
        rng.integers(max(ridge_count, 1), size=hinge_count),
        rng.normal(size=hinge_count),
    )
    knots = rng.choice([0, 0.25, 0.5, *rng.random(20) / 2], hinge_count)
    x, slope = rng.random((50, 2)), rng.normal(size=2)

    def sum_hinges(x):
        turns = (x @ frequencies.T + phases)[:, index]
        return 1.5 + x @ slope + np.maximum(np.abs(turns - turns.round()) - knots, 0) @ weights

    values, gradients = RidgeSum(
        frequencies, phases, index, knots, weights, 1.5, slope
    ).evaluate_points(x, True)
    np.testing.assert_allclose(values, sum_hinges(x), atol=1e-12)
    np.testing.assert_allclose(
        gradients, oracles.compute_finite_differences(sum_hinges, x, 1e-8), atol=1e-5
    )


def test_evaluation_is_independent_of_blocks_and_threads(rng):
    net, x = lb.construct(lb.windowed_lacunary(3, 5), 1500), rng.random((9000, 3))
    values, gradients = net.value_and_gradient(x)
    with threadpool_limits(1):
        np.testing.assert_array_equal(net(x), values)
    np.testing.assert_allclose(oracles.run_layers(net, x[-3:]), values[-3:], atol=1e-11)
    np.testing.assert_allclose(
        oracles.compute_layer_gradients(net, x[-3:]), gradients[-3:], atol=1e-10
    )


def test_depth_counts_fold_and_gamma_layers():
    for radius, folds in {0: 1, 2: 2, 2.001: 3, 6: 3, 2.0**40: 41}.items():
        assert lb.construct(lb.CosineSum([[radius]], [1]), 7).depth == 7 * (folds + 1)


def test_construct_fills_depth_limit(four_modes):
    for depth in (1, 2, 50, 4096):
        assert max(depth - 5, 1) <= lb.construct(four_modes, depth=depth).depth <= depth


def test_members_average_to_network(four_modes, rng):
    net, x = lb.construct(four_modes, 9), rng.random((20, 2))
    members = list(net.members())
    assert {member.width for member in members} == {3}
    assert np.ptp(net(x) - np.mean([member(x) for member in members], axis=0)) < 1e-12


def test_merge_accepts_mixed_kinds(four_modes, rng):
    parts = [lb.construct(four_modes, 3), lb.barron(four_modes, 5), lb.liao_ming(four_modes, 2, 3)]
    merged, x = lb.merge(parts), rng.random((30, 2))
    assert merged.width == 2 + max(part.width for part in parts) + 1
    assert merged.depth == sum(part.depth for part in parts) == len(list(merged.layers()))
    mean = np.mean([part(x) for part in parts], axis=0)
    np.testing.assert_allclose([oracles.run_layers(merged, x), merged(x)], [mean, mean], atol=1e-10)
    np.testing.assert_allclose(
        merged.gradient(x), oracles.compute_layer_gradients(merged, x), atol=1e-9
    )


def test_construct_is_determined_by_seed(four_modes):
    first, repeated, other = (lb.construct(four_modes, 50, seed=s)([[0.3, 0.6]]) for s in (1, 1, 2))
    assert first == repeated != other


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "either samples or depth"),
        ({"samples": 5, "depth": 5}, "either samples or depth"),
        ({"samples": 0}, "samples must be an integer"),
        ({"samples": 2.5}, "samples must be an integer"),
        ({"samples": 10**9}, "samples times the dimension .* past the limit"),
        ({"depth": 10**12}, "depth .* past the limit"),
        ({"samples": 5, "norm": "H2"}, "norm must be one of"),
        ({"samples": 5, "seed": -1}, "seed"),
        ({"samples": 5, "domain": (0, 1)}, "domain must be a Box"),
        ({"samples": 5, "domain": lb.Box([0], [1])}, "domain must have dimension 2"),
        ({"samples": 5, "domain": lb.Box([0, 0], [1e12, 1e12])}, "precision limit"),
    ],
)
def test_construct_rejects_invalid_arguments(four_modes, arguments, message):
    with pytest.raises(ValueError, match=message):
        lb.construct(four_modes, **arguments)


def test_construct_rejects_undrawn_mode_past_precision_limit():
    with pytest.raises(ValueError, match="precision limit"):
        lb.construct(lb.CosineSum([[1], [2.0**42]], [1, 1e-30]), 1)


@pytest.mark.parametrize(
    ("x", "message"),
    [
        ([[0.5, 1.01]], r"x\[0, 1\] = 1.01 is outside"),
        ([[np.nan, 0]], "NaN"),
        ([0.5, 0.5], "shape"),
    ],
)
def test_network_rejects_invalid_points(four_modes, x, message):
    net = lb.construct(four_modes, 5)
    for evaluate in (net, net.gradient):
        with pytest.raises(ValueError, match=message):
            evaluate(x)


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (lb.merge, [3], "networks must be a list"),
        (lb.merge, [[]], "at least one network"),
        (lb.merge, [np.ones(3)], r"networks\[0\] must be a Network"),
        (lb.ExplicitNetwork.of, ["net"], "network must be a Network"),
        (lb.ExplicitNetwork.from_layers, [[([[1]], [0])], [1], (0, 1)], "domain must be a Box"),
        (lb.ExplicitNetwork.from_layers, [None, [1], lb.Box([0], [1])], "layers must be an"),
        (lb.ExplicitNetwork.from_layers, [[1], [1], lb.Box([0], [1])], r"layers\[0\] must be a"),
    ],
)
def test_network_builders_reject_wrong_types(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        function(*arguments)
