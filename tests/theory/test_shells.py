import math

import pytest

from logbarron.theory import shells
from logbarron.theory.constants import compute_embedding_constant, compute_rademacher_witness


@pytest.mark.parametrize(
    ("alpha", "beta", "converges"),
    [(0, -1, False), (0, -1.01, True), (-0.001, 5, True), (0.001, -9, False)],
)
def test_growth_exponents_decide_borderline_series(alpha, beta, converges):
    exponents = shells.fit_growth_exponents(
        lambda k: shells.mp.mpf(alpha) * k + beta * shells.compute_log2(k + 3) + 7
    )
    assert exponents == pytest.approx((alpha, beta), abs=1e-6)
    assert shells.is_summable(*exponents) == converges


@pytest.mark.parametrize(
    ("k", "dimension", "norm", "expected"),
    [(1, 3, 2, 4 / 3 * math.pi * (64 - 8)), (0, 2, 1, 8 - 2)],
)
def test_shell_volume_matches_closed_form(k, dimension, norm, expected):
    assert 2 ** shells.compute_log2_shell_volume(k, dimension, norm) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("dimension", "s", "norm_ratio"), [(1, 2, 1), (2, 1.75, 2**0.5), (11, 7, 3)]
)
def test_embedding_constant_matches_beta_integrals(dimension, s, norm_ratio):
    def integrate_power(power):
        """Return ∫ r^(power + d − 1) (1 + r²)^(−s) dr."""
        half = (power + dimension) / 2
        return math.gamma(half) * math.gamma(s - half) / (2 * math.gamma(s))

    # The squared weight of B^(1/2) is 1 + 2√(cr) + cr, with c = norm_ratio.
    integral = (
        integrate_power(0)
        + 2 * norm_ratio**0.5 * integrate_power(0.5)
        + norm_ratio * integrate_power(1)
    )
    sphere_area = 2 * math.pi ** (dimension / 2) / math.gamma(dimension / 2)
    actual = compute_embedding_constant(shells.Space("B", 0.5), dimension, s, norm_ratio)
    assert actual == pytest.approx(math.sqrt(sphere_area * integral), rel=1e-7)


def test_rademacher_witness_matches_closed_form():
    assert compute_rademacher_witness() == pytest.approx((1 + 1 / math.log2(2.25)) / math.sqrt(2))
