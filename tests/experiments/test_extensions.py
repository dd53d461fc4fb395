"""The experiments on the paper's open questions, against exact values and injected faults."""

import dataclasses
import math
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import logbarron as lb
from logbarron.constructions.paper import TwoUnitNetwork
from logbarron.constructions.second_order import SecondOrderNetwork, construct_second_order
from logbarron.constructions.sup_bound import bound_sup_error
from logbarron.experiments.extensions import (
    faster_rates,
    second_order,
    sup_norm,
    two_unit,
    width_depth,
)
from logbarron.jobs.files import JobFiles


def run_experiment(module, directory, **settings):
    file_key = module.__name__.rpartition(".")[2]
    path = directory / f"{file_key}.csv"
    checks = module.run_job(JobFiles({}, {file_key: path}, []), seed=0, **settings)
    return pd.read_csv(path), checks


def test_evaluate_exactly_computes_fold_without_rounding():
    fold = lb.ExplicitNetwork.from_layers([([[2], [2]], [0, -1])], [1, -2], lb.Box([0], [1]))
    points = [[Fraction(1, 3)], [Fraction(6, 7)]]
    assert two_unit.evaluate_exactly(fold, points) == [Fraction(2, 3), Fraction(2, 7)]


@pytest.mark.parametrize("norm", ["L2", "H1"])
def test_compare_widths_finds_equal_values_and_one_more_layer(norm):
    row = two_unit.compare_widths(2, norm, seed=0)
    assert (row["mismatches"], row["width"], row["depth"] - row["paper_depth"]) == (0, 5, 1)


def test_compare_widths_detects_perturbed_biases(monkeypatch):
    iter_steps = TwoUnitNetwork.iter_steps

    def iter_perturbed_steps(network):
        return (step._replace(bias=step.bias + 2.0**-45) for step in iter_steps(network))

    monkeypatch.setattr(TwoUnitNetwork, "iter_steps", iter_perturbed_steps)
    assert two_unit.compare_widths(1, "L2", seed=0)["mismatches"] > 0


def test_width_depth_omits_networks_above_unit_limit(tmp_path):
    families = {"lacunary": {"octaves": 3, "power": 3}}
    settings = {"dimension": 2, "extra_widths": [2, 30], "depths": [4, 64], "max_units": 1024}
    table, checks = run_experiment(width_depth, tmp_path, families=families, **settings)
    assert table[["width", "depth"]].to_numpy().tolist() == [[4, 4], [4, 64], [32, 4]]
    assert (table.relative_rmse[1:] < table.relative_rmse[0]).all()
    assert [check.passed for check in checks] == [True, True]


@pytest.mark.parametrize("factor", [1, 0.1])
def test_sup_norm_check_detects_bound_below_error(factor, monkeypatch, tmp_path):
    def scale_bound(target, network):
        return factor * bound_sup_error(target, network)

    monkeypatch.setattr(sup_norm, "bound_sup_error", scale_bound)
    settings = {"dimensions": [1], "samples": [16], "depths": [16], "draws": 2}
    _, [check] = run_experiment(sup_norm, tmp_path, **settings)
    assert check.passed == (factor == 1)


def test_second_order_target_has_stated_amplitudes(rng):
    target = second_order.create_second_order_target(3, rng)
    np.testing.assert_allclose(target.amplitudes[:3], [1 / 4, 1 / (16 * 8), 1 / (64 * 27)])


def test_second_order_error_has_monte_carlo_slope(tmp_path):
    settings = {"dimensions": [2], "samples": [16, 256], "draws": 32}
    table, checks = run_experiment(second_order, tmp_path, **settings)
    assert abs(table.slope[0] + 0.5) < 4 * table.slope_stderr[0] < 0.25
    assert [check.passed for check in checks] == [True, True]


def test_second_order_check_detects_missing_squares(monkeypatch, tmp_path):
    def iter_unit_exponents(network):
        return iter([np.ones(network.width)] * network.depth)

    monkeypatch.setattr(SecondOrderNetwork, "_iter_exponents", iter_unit_exponents)
    _, checks = run_experiment(second_order, tmp_path, dimensions=[2], samples=[4], draws=2)
    assert [check.id for check in checks if not check.passed] == ["layers.second-order.d2"]


def test_second_order_check_detects_wrong_sampling_distribution(monkeypatch, tmp_path):
    def construct_with_uniform_offsets(target, samples, seed):
        network = construct_second_order(target, samples, seed=seed)
        return dataclasses.replace(network, offsets=seed.uniform(0, 0.5, samples))

    monkeypatch.setattr(second_order, "construct_second_order", construct_with_uniform_offsets)
    _, checks = run_experiment(second_order, tmp_path, dimensions=[2], samples=[256], draws=16)
    assert [check.id for check in checks if not check.passed] == ["expectation.second-order.d2"]


def test_regular_target_has_integer_frequencies_in_one_dimension(rng):
    target = faster_rates.create_regular_target(1, regularity=1, mode_count=3, rng=rng)
    np.testing.assert_allclose(np.abs(target.frequencies[:, 0]), [1, 2, 3])
    np.testing.assert_allclose(target.amplitudes, [1, 1 / 4, 1 / 9])


@pytest.mark.parametrize(("dimension", "regularity"), [(2, 1), (3, 0.5), (11, 2)])
def test_regular_target_has_harmonic_series_as_norm_of_order_s(dimension, regularity, rng):
    modes = faster_rates.create_regular_target(dimension, regularity, 50, rng).modes()
    terms = modes.amplitudes * modes.radii**regularity
    np.testing.assert_allclose(terms[0] / terms, np.arange(1, 51))
    volume = (2 * modes.radii[-1]) ** dimension / math.factorial(dimension)
    assert volume == pytest.approx(100)


def test_faster_rates_slope_of_one_cosine_is_minus_two(tmp_path):
    settings = {"dimensions": [1], "regularities": [4], "modes": 1, "depths": [64, 256], "draws": 2}
    table, _ = run_experiment(faster_rates, tmp_path, **settings)
    assert table.predicted_slope[0] == -2
    assert table.slope[0] == pytest.approx(-2, abs=0.15)
