"""The learning experiments, with the fit replaced by functions whose errors are known."""

import math
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import logbarron as lb
from logbarron.experiments.learning import curves, fitted, planted
from logbarron.experiments.training import Dataset
from logbarron.jobs.files import JobFiles
from logbarron.networks.narrow import NarrowNetwork

SHAPE = {"modes": 16, "lowest": 0.5, "highest": 16}
ZERO_FUNCTION = lb.CosineSum([[1.0, 0.0]], [0.0])


def run_experiment(module, file_key, directory, **settings):
    path = directory / f"{file_key}.csv"
    checks = module.run_job(JobFiles({}, {file_key: path}, []), seed=0, **settings)
    return pd.read_csv(path), checks


def replace_fit(monkeypatch, module, function):
    result = SimpleNamespace(target=function)
    monkeypatch.setattr(module, "fit_cosine_sum", lambda *arguments, **options: result)


def test_noisy_target_has_stated_scale_noise_and_limit(rng):
    problem = curves.NoisyTarget(3, noise=0.3, rng=rng)
    points, values = problem.draw_samples(20_000, rng)
    assert problem.target(points).std() == pytest.approx(1, rel=0.03)
    assert (values - problem.target(points)).std() == pytest.approx(0.3, rel=0.02)
    assert np.abs(values).max() <= problem.value_limit


def test_measure_fit_of_true_function_has_no_error_and_no_gap(monkeypatch, rng):
    problem = curves.NoisyTarget(2, noise=0.3, rng=rng)
    replace_fit(monkeypatch, curves, problem.target)
    measurement = curves.measure_fit(problem, 4096, effort=1, rng=rng)
    assert measurement.squared_error == 0
    assert abs(measurement.gap) < 0.015  # five standard errors


def test_measure_fit_of_interpolant_has_gap_equal_to_test_loss(monkeypatch, rng):
    class Interpolant(lb.CosineSum):
        """Returns the training values at the training points, and zero elsewhere."""

        def __call__(self, x):
            return self.values if x is self.points else np.zeros(len(x))

    def fit_interpolant(points, values, *arguments, **options):
        target = Interpolant([[1.0, 0.0]], [0.0])
        target.points, target.values = points, values
        return SimpleNamespace(target=target)

    monkeypatch.setattr(curves, "fit_cosine_sum", fit_interpolant)
    measurement = curves.measure_fit(curves.NoisyTarget(2, 0.3, rng), 4096, effort=1, rng=rng)
    assert measurement.gap == measurement.zero_loss
    assert measurement.gap > measurement.bound  # a class that interpolates violates the bound


def test_learning_table_recovers_known_slope(monkeypatch, tmp_path):
    def measure_power_law(problem, count, effort, rng):
        return curves.FitMeasurement(1 / count, gap=8 / count, norm=1, bound=0.25, zero_loss=1)

    monkeypatch.setattr(curves, "measure_fit", measure_power_law)
    settings = {"dimension": 2, "counts": [16, 64], "draws": 3, "noise": 0.1, "effort": 1}
    table, _ = run_experiment(curves, "learning", tmp_path, **settings)
    assert table.relative_rmse.tolist() == [0.25, 0.125]
    assert table.exceeded.tolist() == [3, 0]
    assert table.slope.tolist() == pytest.approx([-0.5, -0.5])


def test_planted_table_separates_found_from_missed(tmp_path):
    settings = {"dimensions": [2], "radii": [2, 2**20], "count": 128, "draws": 2, "effort": 0.05}
    table, _ = run_experiment(planted, "planted", tmp_path, **settings)
    assert table.found.tolist() == [2, 0]


def test_planted_error_of_zero_function_is_one(monkeypatch, rng):
    replace_fit(monkeypatch, planted, ZERO_FUNCTION)
    assert math.isclose(planted.measure_planted_error(2, 64, 16, 1, rng), 1, rel_tol=0.01)


@pytest.mark.parametrize("has_fault", [False, True])
def test_fitted_networks_are_measured_against_true_target(has_fault, monkeypatch, tmp_path):
    dataset = Dataset(2, SHAPE, replicate=0, point_count=64, seed=0)
    target = dataset.target
    replace_fit(monkeypatch, fitted, lb.CosineSum(target.frequencies, 0.9 * target.amplitudes))
    if has_fault:
        monkeypatch.setattr(NarrowNetwork, "_accumulator_offset", -1.0)
    settings = {"dimension": 2, "shape": SHAPE, "depths": [1, 512], "points": 64, "effort": 1}
    table, [check] = run_experiment(fitted, "fitted", tmp_path, **settings)

    values = dataset.test_values
    expected = 0.1 * np.sqrt(np.mean(values**2)) / values.std()
    assert table.fit_relative_rmse.tolist() == pytest.approx([expected, expected])
    assert table.relative_rmse[1] == pytest.approx(expected, rel=0.02)
    assert table.width.tolist() == [6, 6]
    assert check.passed != has_fault


def test_fitted_dataset_has_test_points_of_trained_dataset():
    small, large = (Dataset(2, SHAPE, 0, point_count, seed=0) for point_count in (64, 256))
    np.testing.assert_array_equal(small.test_values, large.test_values)
