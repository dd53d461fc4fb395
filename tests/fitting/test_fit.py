"""`fit_cosine_sum` on data whose answer is known."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from threadpoolctl import threadpool_limits

import logbarron as lb
from logbarron.fitting import scaling
from logbarron.fitting.cross_validation import estimate_rmse
from logbarron.io.user_files import write_modes

PLANTED = lb.CosineSum([[2.0, -1.0, 0.5], [0.0, 3.0, 1.0]], [1.0, 0.5], [0.1, 0.7])


def fit_quickly(points, values, **keywords):
    return lb.fit_cosine_sum(points, values, effort=0.02, **keywords)


def evaluate_smooth(points):
    return np.sin(3 * points[:, 0]) * np.exp(points[:, 1])


def measure_rmse(actual, expected, points):
    return np.sqrt(np.mean((actual(points) - expected(points)) ** 2))


def create_grid(level_count, dimension):
    axes = np.meshgrid(*[np.linspace(0, 1, level_count)] * dimension)
    return np.stack(axes, axis=-1).reshape(-1, dimension)


def test_fit_recovers_planted_modes_and_their_norm_beside_an_affine_part(rng):
    def evaluate_target(points):
        return PLANTED(points) + 1000 + points @ [3.0, 0.0, -2.0]

    points, test_points = rng.random((2, 400, 3))
    result = lb.fit_cosine_sum(points, evaluate_target(points))
    assert measure_rmse(result.target, evaluate_target, test_points) < 1e-8
    radii = np.abs(PLANTED.frequencies) @ result.domain.sides
    assert result.log_barron_norm == pytest.approx(PLANTED.amplitudes @ np.log2(2 + radii), 1e-6)


def test_fit_finds_a_high_frequency_in_one_dimension(rng):
    target = lb.CosineSum([[150.0]], [1.0])
    points, test_points = rng.random((2, 1000, 1))
    result = lb.fit_cosine_sum(points, target(points))
    assert measure_rmse(result.target, target, test_points) < 1e-8


def test_fit_compiles_to_an_accurate_network_and_survives_a_modes_file(rng, tmp_path):
    points, test_points = rng.random((2, 600, 2))
    result = fit_quickly(points, evaluate_smooth(points) + 5 * points[:, 1])
    network = lb.approximate(result.target, depth=1024, domain=result.domain)
    errors = network(test_points) - evaluate_smooth(test_points) - 5 * test_points[:, 1]
    assert np.sqrt(np.mean(errors**2)) < 1e-3
    write_modes(tmp_path / "modes.csv", result.target)
    assert measure_rmse(lb.read_modes(tmp_path / "modes.csv"), result.target, test_points) < 1e-9


@settings(max_examples=10)
@given(st.integers(-30, 30), st.integers(-30, 30), st.floats(-1e4, 1e4))
def test_fit_is_accurate_in_any_units(input_exponent, value_exponent, offset):
    unit_points, unit_test_points = np.random.default_rng(0).random((2, 400, 3))
    scales, value_scale = [10.0**input_exponent, 1, 1e-3], 10.0**value_exponent
    points = (unit_points + offset) * scales
    result = lb.fit_cosine_sum(points, value_scale * PLANTED(unit_points))
    actual = result.target((unit_test_points + offset) * scales) / value_scale
    np.testing.assert_allclose(actual, PLANTED(unit_test_points), atol=1e-6)
    np.testing.assert_allclose(result.domain.sides, 1.1 * np.ptp(points, axis=0))
    result.domain.validate_points(points)


def test_fit_of_noisy_values_is_below_the_noise_and_reports_the_noise(rng):
    points, test_points = rng.random((2, 500, 6))
    result = fit_quickly(points, evaluate_smooth(points) + 0.1 * rng.standard_normal(500))
    assert measure_rmse(result.target, evaluate_smooth, test_points) < 0.04
    assert result.validation_rmse == pytest.approx(0.1, rel=0.25)
    assert result.relevance[2:].sum() < 0.01


def test_relevance_is_the_share_of_the_mean_square_gradient(rng):
    points = rng.random((2000, 3)) * [1, 1000, 1]
    result = fit_quickly(points, points[:, 0] + points[:, 1] / 500)
    np.testing.assert_allclose(result.relevance, [0.2, 0.8, 0], atol=0.02)
    assert result.log_barron_norm == 0


def test_fit_has_equal_bytes_for_equal_seeds_on_any_number_of_threads(rng):
    points = rng.random((1500, 4))
    values = np.exp(-np.sum(points**2, axis=1))
    targets = []
    for thread_count, seed in [(1, 0), (2, 0), (1, 1)]:
        with threadpool_limits(thread_count):
            target = fit_quickly(points, values, seed=seed).target
        targets.append((target.frequencies.tobytes(), target.amplitudes.tobytes()))
    assert targets[0] == targets[1] != targets[2]


def test_effort_and_error_limit_the_fit(rng):
    points = rng.random((600, 2))
    errors = [
        lb.fit_cosine_sum(points, evaluate_smooth(points), **keywords).validation_rmse
        for keywords in ({"effort": 0.001}, {"error": 1e-3}, {"effort": 0.03})
    ]
    assert errors[0] > 10 * errors[2]
    assert errors[2] < errors[1] < 1e-3


def test_progress_is_shown_on_stderr_only_on_request_or_on_a_terminal(rng, capsys):
    points = rng.random((50, 1))
    fit_quickly(points, points[:, 0])
    assert capsys.readouterr() == ("", "")
    fit_quickly(points, points[:, 0], progress=True)
    output = capsys.readouterr()
    assert output.out == ""
    assert "100%" in output.err


def test_fit_ignores_constant_and_duplicated_columns(rng):
    def add_columns(points):
        return np.column_stack([points, np.full(len(points), 7.0), 32 - 1.8 * points[:, 0]])

    points, test_points = map(add_columns, rng.random((2, 400, 3)))
    result = lb.fit_cosine_sum(points, PLANTED(points[:, :3]))
    np.testing.assert_allclose(result.target(test_points), PLANTED(test_points[:, :3]), atol=1e-7)
    assert result.relevance[3:].tolist() == [0, 0]
    assert result.domain.lower[3] < 7 < result.domain.upper[3]


def test_repeated_rows_do_not_lower_the_validation_error(rng):
    points, values = rng.random((100, 2)), rng.standard_normal(100)
    result = fit_quickly(np.repeat(points, 10, axis=0), np.repeat(values, 10))
    assert result.validation_rmse > 0.6


def test_fit_of_repeated_measurements_at_three_points_gives_their_means(rng):
    points = np.repeat([[0.0], [1.0], [2.0]], 30, axis=0)
    result = fit_quickly(points, points[:, 0] ** 2 + 0.1 * rng.standard_normal(90))
    np.testing.assert_allclose(result.target([[0], [1], [2]]), [0, 1, 4], atol=0.08)


def test_fit_of_a_constant_value_is_exact(rng):
    result = lb.fit_cosine_sum(rng.random((20, 2)), np.full(20, 0.1))
    np.testing.assert_allclose(result.target(rng.random((5, 2))), 0.1, rtol=1e-15)
    assert (result.validation_rmse, result.log_barron_norm, result.relevance.sum()) == (0, 0, 0)


@pytest.mark.parametrize("input_scale", [0, 1], ids=["constant inputs", "random inputs"])
def test_fit_of_pure_noise_is_the_mean(rng, input_scale):
    points, values = input_scale * rng.random((400, 3)), rng.standard_normal(400)
    result = fit_quickly(points, values)
    np.testing.assert_allclose(result.target(points), values.mean())
    assert result.validation_rmse == pytest.approx(1, rel=0.25)


def test_fit_on_a_coarse_grid_is_accurate_between_the_grid_points(rng):
    points = create_grid(8, 2)
    result = lb.fit_cosine_sum(points, evaluate_smooth(points), effort=0.1)
    assert measure_rmse(result.target, evaluate_smooth, rng.random((1000, 2))) < 3e-3


def test_fit_on_a_grid_finds_the_frequency_below_the_nyquist_limit(rng):
    target, points = lb.CosineSum([[17.0]], [1.0], [0.2]), create_grid(50, 1)
    result = lb.fit_cosine_sum(points, target(points))
    assert measure_rmse(result.target, target, rng.random((1000, 1))) < 1e-6


def test_fit_of_fewer_points_than_inputs_finds_a_sparse_slope(rng):
    points, test_points = rng.random((2, 50, 100))
    result = fit_quickly(points, points[:, 3] - 2 * points[:, 40])
    expected = test_points[:, 3] - 2 * test_points[:, 40]
    np.testing.assert_allclose(result.target(test_points), expected, atol=1e-6)


def test_fit_of_a_table_stored_in_float32_is_accurate(rng, monkeypatch):
    monkeypatch.setattr(scaling, "FLOAT64_ENTRIES", 1000)
    points, test_points = rng.random((2, 5000, 3))
    result = fit_quickly(points, PLANTED(points))
    assert measure_rmse(result.target, PLANTED, test_points) < 1e-6


def test_validation_error_includes_the_rounding_of_inputs_far_from_zero(rng):
    offsets = rng.integers(0, 1000, (300, 1))
    points, values = 1e15 + offsets, np.sin(offsets[:, 0] / 7)
    result = fit_quickly(points, values)
    actual_rmse = np.sqrt(np.mean((result.target(points) - values) ** 2))
    assert actual_rmse > 1e-4
    assert result.validation_rmse == pytest.approx(actual_rmse, rel=0.1)


def test_validation_estimate_is_not_biased_by_the_selection_of_the_round(rng):
    squared_errors = rng.standard_normal((200, 30, 20)) ** 2  # trials, rounds, held-out points
    assert squared_errors.mean(axis=2).min(axis=1).mean() < 0.6
    estimates = [estimate_rmse(trial) ** 2 for trial in squared_errors]
    assert np.mean(estimates) == pytest.approx(1, abs=0.1)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"points": np.arange(8.0)}, "points must have shape"),
        ({"points": [["a", "b"]] * 8}, "points must be .* real numbers"),
        ({"points": np.full((8, 2), np.nan)}, "points must be finite"),
        ({"points": np.ones((8, 257))}, "dimension of points"),
        ({"points": np.ones((4, 2)), "values": np.ones(4)}, "number of points"),
        ({"points": np.eye(2)[[0, 1] * 4], "values": [0, 1] * 4}, "5 distinct rows, not 2"),
        ({"values": np.arange(7)}, "values must have shape"),
        ({"values": [1, 2, 3, None, 5, 6, 7, 8]}, "values must be"),
        ({"values": np.arange(8) * 1e200}, "column of values must be 0 or between"),
        ({"points": np.ones((8, 2)) * [1, 1e-200]}, "column of points must be 0 or between"),
        ({"effort": 0}, "effort must be"),
        ({"error": -1}, "error must be"),
        ({"seed": -1}, "seed must be"),
    ],
)
def test_fit_rejects_invalid_arguments(rng, changes, message):
    with pytest.raises(ValueError, match=message):
        lb.fit_cosine_sum(**{"points": rng.random((8, 2)), "values": np.arange(8)} | changes)
