"""The fit's objective and Gram matrix, against direct formulas and finite differences."""

import numpy as np
import pytest

from logbarron.fitting import gram, model, objective
from logbarron.fitting.penalty import Penalty
from logbarron.fitting.work import WorkCounter


def evaluate_modes(parameters, points):
    angles = 2 * np.pi * points @ parameters[2:]
    return np.cos(angles) @ parameters[0] + np.sin(angles) @ parameters[1]


def differentiate_numerically(function, parameters):
    steps = 1e-6 * np.eye(parameters.size).reshape(-1, *parameters.shape)
    differences = [function(parameters + step) - function(parameters - step) for step in steps]
    return np.array(differences) / 2e-6


@pytest.fixture
def samples(rng):
    return model.Samples(rng.random((90, 3)) - 0.5, rng.standard_normal(90))


def test_objective_matches_its_definition_and_its_finite_differences(rng, samples, monkeypatch):
    monkeypatch.setattr(model, "BLOCK_ROWS", 32)
    monkeypatch.setattr(objective, "MAX_CACHED_FEATURES", 400)  # only the first block is cached
    parameters = rng.standard_normal((5, 4))
    penalty = Penalty(0.01 * rng.random((5, 4)), 0.01 * rng.random(3), np.full(3, 100.0))
    problem = objective.Objective(samples, penalty, WorkCounter(1e20, print))
    fitted, loss, residuals, gradient = problem.evaluate_loss(parameters)

    affine_values = fitted.intercept + samples.points @ fitted.slope
    expected = samples.values - affine_values - evaluate_modes(fitted.parameters, samples.points)
    np.testing.assert_allclose(residuals, expected, atol=1e-13)
    penalty_terms = np.sum(penalty.precisions * fitted.parameters**2)
    penalty_terms += penalty.slope_precisions @ fitted.slope**2
    assert loss == pytest.approx((np.mean(expected**2) + penalty_terms) / 2)
    derivatives = differentiate_numerically(lambda p: problem.evaluate_loss(p).loss, parameters)
    np.testing.assert_allclose(gradient.ravel(), derivatives, atol=1e-8)


@pytest.mark.parametrize(("dtype", "tolerance"), [(np.float32, 1e-4), (np.float64, 1e-7)])
def test_gram_is_the_schur_complement_of_the_affine_part(
    rng, samples, monkeypatch, dtype, tolerance
):
    monkeypatch.setattr(gram, "TILE_SIZE", 6)
    parameters, slope_precisions = rng.standard_normal((5, 4)), rng.random(3)
    jacobian = differentiate_numerically(lambda p: evaluate_modes(p, samples.points), parameters)
    jacobian = jacobian.reshape(5, 4, 90)[[0, 1, 2, 4]].reshape(16, 90)
    design = np.column_stack([samples.points, np.ones(90)])
    affine_gram = design.T @ design + 90 * np.diag([*slope_precisions, 0])
    coupling = jacobian @ design
    expected = (jacobian @ jacobian.T - coupling @ np.linalg.solve(affine_gram, coupling.T)) / 90

    actual = gram.compute_gram(parameters, np.array([0, 2]), samples, slope_precisions, dtype)
    np.testing.assert_allclose(np.tril(actual), np.tril(expected), atol=tolerance)
