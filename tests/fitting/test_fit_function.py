"""`fit_function`: its stopping rule, its limit on evaluations and its errors."""

import numpy as np
import pytest

import logbarron as lb

DOMAIN = lb.Box([1, -5], [3, 5])


def evaluate_smooth(points):
    return np.log(points[:, 0]) * np.cos(points[:, 1] / 3)


def test_fit_function_meets_the_error_on_independent_points(rng):
    batches = []

    def record_points(points):
        batches.append(DOMAIN.validate_points(points))
        return evaluate_smooth(points)

    result = lb.fit_function(record_points, DOMAIN, error=1e-4, effort=0.05)
    points = DOMAIN.sample_points(5000, rng)
    assert np.sqrt(np.mean((result.target(points) - evaluate_smooth(points)) ** 2)) < 1e-4
    assert result.domain == DOMAIN
    assert sum(map(len, batches)) < 2000
    last_errors = result.target(batches[-1]) - evaluate_smooth(batches[-1])
    assert result.validation_rmse == pytest.approx(np.sqrt(np.mean(last_errors**2)))


@pytest.mark.parametrize("max_evaluations", [32, 500])
def test_fit_function_reports_the_error_reached_at_max_evaluations(rng, max_evaluations):
    counts = []

    def evaluate_noisy(points):
        counts.append(len(points))
        return points[:, 0] + 0.1 * rng.standard_normal(len(points))

    with pytest.warns(UserWarning, match="error=0.001 was not confirmed.* reached is 0"):
        result = lb.fit_function(
            evaluate_noisy, DOMAIN, error=1e-3, max_evaluations=max_evaluations, effort=0.005
        )
    assert sum(counts) == max_evaluations
    assert 0.05 < result.validation_rmse < 0.2


def test_fit_function_tolerates_a_function_that_modifies_its_argument():
    def double_in_place(points):
        points *= 2
        return points[:, 0]

    result = lb.fit_function(double_in_place, DOMAIN, error=1e-6)
    assert result.target([[2, 0]]) == pytest.approx(4)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"function": 3}, "function must be callable"),
        ({"function": lambda points: points}, "result of function must have shape"),
        ({"function": lambda points: points[:, 0] * np.inf}, "result of function must be finite"),
        ({"domain": [0, 1]}, "domain must be a Box"),
        ({"error": 0}, "error must be"),
        ({"max_evaluations": 10}, "max_evaluations must be"),
    ],
)
def test_fit_function_rejects_invalid_arguments(changes, message):
    with pytest.raises(ValueError, match=message):
        lb.fit_function(**{"function": evaluate_smooth, "domain": DOMAIN, "error": 1} | changes)
