from itertools import pairwise

import numpy as np
import pytest
from scipy import integrate

import logbarron as lb
from logbarron.core.statistics import estimate_mean
from logbarron.metrics.measured import ErrorEstimator
from logbarron.metrics.slopes import fit_slope
from logbarron.theory.expected import compute_gamma_moment

SIZES = [16, 64, 256, 1024, 4096]
# m E‖f − F‖² and m E‖∇(f − F)‖² of the four modes, from the closed forms in docs/method.md.
EXACT = {"L2": (99.435, 4736.6), "H1": (130.167, 3518.0)}


@pytest.mark.parametrize("t", [0.0, 0.13, 0.37, 0.5])
def test_pointwise_moments_match_quadrature(t):
    def integrate_moment(function):
        def evaluate_integrand(r):
            return (2 * np.pi**2 * np.cos(2 * np.pi * r) * function(r)) ** 2

        return sum(
            integrate.quad(evaluate_integrand, *interval)[0]
            for interval in pairwise([-0.5, -t, 0, t, 0.5])
        )

    expected = (
        integrate_moment(lambda r: max(r, 0) + max(t - abs(r), 0)),
        integrate_moment(lambda r: abs(r) < t),
    )
    moments = [compute_gamma_moment(np.array(t), derivative) for derivative in (0, 1)]
    np.testing.assert_allclose(moments, expected, atol=1e-9)


def test_sample_variance_matches_closed_forms(four_modes):
    assert lb.sample_variance(four_modes, "L2") == pytest.approx(EXACT["L2"][0], rel=2e-5)
    assert lb.sample_variance(four_modes, "H1") == pytest.approx(sum(EXACT["H1"]), rel=2e-5)
    assert lb.sample_variance(lb.CosineSum([[1]], [0])) == 0


@pytest.mark.parametrize("norm", EXACT)
def test_measured_errors_match_exact_values_and_rate(four_modes, norm, rng):
    squares = np.empty((2, 400, len(SIZES)))
    for draw in range(400):
        x = rng.random((128, 2))
        values, gradients = four_modes(x), four_modes.gradient(x)
        for column, m in enumerate(SIZES):
            net = lb.construct(four_modes, m, norm, seed=rng)
            squares[0, draw, column] = np.mean((net(x) - values) ** 2)
            squares[1, draw, column] = 2 * np.mean((net.gradient(x) - gradients) ** 2)
    for part, exact in zip(squares, EXACT[norm], strict=True):
        mean, stderr = estimate_mean((part * SIZES).mean(axis=1))
        assert abs(mean - exact) <= 4 * stderr <= 0.12 * exact
        assert fit_slope(np.tile(SIZES, (400, 1)), part, 0.5).slope == pytest.approx(
            -0.5, abs=0.025
        )


@pytest.mark.parametrize("norm", EXACT)
def test_sample_variance_matches_windowed_target_on_box(norm, rng):
    f, box = lb.windowed_lacunary(2, 3), lb.Box([-1, 0], [2, 0.5])
    squares = [
        ErrorEstimator(f, box, norm, 64, rng)
        .estimate_error(lb.construct(f, 200, norm, box, rng))
        .value
        ** 2
        for _ in range(800)
    ]
    mean, stderr = estimate_mean(200 * np.array(squares))
    assert abs(mean - lb.sample_variance(f, norm, box)) <= 4 * stderr <= 0.2 * mean


def test_measure_error_has_calibrated_stderr():
    f, zero = lb.CosineSum([[3]], [2]), lb.construct(lb.CosineSum([[1]], [0]), 1)
    for norm, exact in {"L2": 2**0.5, "H1": (2 + 72 * np.pi**2) ** 0.5}.items():
        runs = np.array([lb.measure_error(f, zero, norm, 500, seed) for seed in range(200)])
        assert runs[:, 0].mean() == pytest.approx(exact, rel=0.005)
        assert runs[:, 0].std() == pytest.approx(runs[:, 1].mean(), rel=0.2)


def test_paper_bounds_match_closed_forms():
    f, unit = lb.CosineSum([[1, 1]], [2]), np.pi**2 / 10
    box = lb.Box([-3, 0], [0, 4])
    expected = {
        "theorem-5.2": (3**0.5 * 2 * unit, 1000),
        "corollary-5.4": (2 * 2 * unit, 1200),
        "theorem-5.7": (2 * 2 * unit, 1200 * np.log2(7)),
        "theorem-6.1": (11**0.5 * 6 * unit, 1000),
        "corollary-6.3": (4 * 6 * unit, 1200),
        "theorem-6.4": (4 * 5 * 6 * unit, 1200 * 5 * np.log2(7)),
    }
    bounds = [
        b for norm in EXACT for domain in (None, box) for b in lb.paper_bounds(f, 100, norm, domain)
    ]
    assert [bound.claim for bound in bounds] == list(expected)
    np.testing.assert_allclose([bound[1:] for bound in bounds], list(expected.values()))
