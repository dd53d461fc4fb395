import numpy as np
import oracles
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import problems, sample_points_with_corners

import logbarron as lb
from logbarron.constructions.tuned.affine import compute_affine_part
from logbarron.metrics.measured import ErrorEstimator
from logbarron.networks.protocol import count_nonzeros, differentiate_layers


def measure_gain(f, depth, norm):
    """Return the RMS error of `construct` divided by that of the layers of `approximate`."""
    net = lb.approximate(f, depth, norm)
    assert net.depth <= depth
    assert net.width == f.dimension + 4
    x = np.random.default_rng(7).random((1500, f.dimension))
    values, gradients = f(x), f.gradient(x)

    def compute_squared_error(actual_values, actual_gradients):
        squared_error = np.mean((actual_values - values) ** 2)
        if norm == "H1":
            squared_error += np.square(actual_gradients - gradients).sum(axis=1).mean()
        return squared_error

    draws = [lb.construct(f, depth=depth, norm=norm, seed=seed) for seed in range(16)]
    paper_error = np.mean([compute_squared_error(*draw.value_and_gradient(x)) for draw in draws])
    return np.sqrt(paper_error / compute_squared_error(*differentiate_layers(net, x)))


@pytest.mark.parametrize("d", [11, 27])
@pytest.mark.parametrize(
    ("family", "norm", "depth", "min_gain"),
    [
        (lb.figure1_target, "L2", 1024, 1000),
        (lb.figure1_target, "L2", 4096, 10_000),
        (lb.lacunary, "L2", 1024, 1000),
        (lb.lacunary, "L2", 4096, 10_000),
        (lb.figure1_target, "H1", 4096, 100),
        (lambda d: lb.lacunary(d, order=1), "H1", 4096, 100),
        (lb.windowed_lacunary, "L2", 4096, 4),
    ],
)
def test_approximate_beats_construct_at_equal_depth(d, family, norm, depth, min_gain):
    assert measure_gain(family(d), depth, norm) >= min_gain


@pytest.mark.parametrize("d", [11, 27])
def test_approximate_resolves_figure1_target_at_depth_256(d, rng):
    f, x = lb.figure1_target(d), rng.random((8000, d))
    errors = oracles.run_layers(lb.approximate(f, 256), x) - f(x)
    assert np.sqrt(np.mean(errors**2)) <= 0.005 * f(x).std()


@settings(max_examples=100)
@given(problems(), st.integers(1, 12) | st.integers(1, 300))
def test_approximate_layers_match_values_for_any_problem(problem, depth):
    f, box, norm, seed = problem
    net, x = lb.approximate(f, depth, norm, box, seed), sample_points_with_corners(box)
    assert len(list(net.layers())) == net.depth <= depth
    assert net.nonzeros == count_nonzeros(net)
    assert np.abs(oracles.run_layers(net, x) - net(x)).max() <= net.rounding
    estimator = ErrorEstimator(f, box, norm, 4000, seed + 1)
    assert (
        estimator.estimate_error(net).value <= 1.05 * estimator.estimate_error(None).value + 1e-12
    )


def test_approximate_attains_asymptotic_optimum_for_one_cosine():
    f, piece_count = lb.CosineSum([[1.0]], [1.0]), 2 * 999 + 2
    # (mean |cos|^(2/5))^(5/2) π² / (√720 piece_count²)
    constant = (
        np.mean(np.abs(np.cos(np.linspace(0, np.pi, 10**5))) ** 0.4) ** 2.5 * np.pi**2 / 720**0.5
    )
    assert lb.measure_error(f, lb.approximate(f, 1000)).value < 1.1 * constant / piece_count**2


def test_approximate_samples_many_light_modes():
    f = lb.CosineSum(*lb.windowed_lacunary(11, 4).modes(2**15)[:3])
    assert measure_gain(f, 1024, "L2") >= 6


def test_approximate_keeps_end_knots_in_phase_tails():
    f = lb.windowed_lacunary(27, order=1)
    assert measure_gain(f, 4096, "H1") > 2


@pytest.mark.parametrize("order", [0, 1])
def test_affine_part_matches_least_squares(order, rng):
    f = lb.CosineSum([[0.3, -0.001], [1, 0.5], [0, 0]], [1, -2, 0.5], [0.1, 0.4, 0])
    box = lb.Box([-1, 2], [0.5, 4])
    midpoints = (np.arange(400) + 0.5) / 400
    x = box.map_from_unit_cube(np.stack(np.meshgrid(midpoints, midpoints), axis=-1).reshape(-1, 2))
    rows, right_hand_sides = [np.column_stack([np.ones(len(x)), x])], [f(x)]
    for i in range(2 * order):
        rows.append(np.tile(np.eye(3)[i + 1], (len(x), 1)))
        right_hand_sides.append(f.gradient(x)[:, i])
    expected = np.linalg.lstsq(np.vstack(rows), np.concatenate(right_hand_sides))[0]
    np.testing.assert_allclose(
        np.hstack(compute_affine_part(f.modes(), box, order)), expected, atol=1e-4
    )


@pytest.mark.parametrize(
    ("f", "norm", "error"),
    [
        (lb.lacunary(5), "L2", 1e-4),
        (lb.lacunary(5, order=1), "H1", 1e-2),
        (lb.figure1_target(11), "L2", 1e-7),
        (lb.windowed_lacunary(5), "L2", 1e-2),
    ],
)
def test_approximate_meets_error_near_least_depth(f, norm, error):
    net = lb.approximate(f, error=error, norm=norm)
    assert lb.measure_error(f, net, norm, seed=3).value <= error
    assert lb.measure_error(f, lb.approximate(f, net.depth // 2, norm), norm).value > error


def test_approximate_uses_one_layer_for_large_error(four_modes):
    assert lb.approximate(four_modes, error=5).depth == 1
    assert lb.approximate(lb.CosineSum([[1]], [0]), error=1e-30).depth == 1


@pytest.mark.parametrize("f", [lb.lacunary(3), lb.windowed_lacunary(3)])
def test_approximate_refuses_unreachable_error(f):
    with pytest.raises(
        ValueError, match=r"cannot be reached.*smallest reachable error is about \d"
    ):
        lb.approximate(f, error=1e-15)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "either depth or error"),
        ({"depth": 0}, "depth"),
        ({"depth": 2**21}, "depth .* limit"),
        ({"error": 0}, "error must be"),
        ({"error": np.nan}, "error must be"),
    ],
)
def test_approximate_names_invalid_argument(four_modes, arguments, message):
    with pytest.raises(ValueError, match=message):
        lb.approximate(four_modes, **arguments)
