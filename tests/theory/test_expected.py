import math

import numpy as np
import pytest
from scipy import integrate

import logbarron as lb
from logbarron.theory.expected import compute_second_order_moment


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"target": math.sin}, "target must be"),
        ({"target": lb.CosineSum([[1]], [1e-200])}, "underflow"),
        ({"norm": 2}, "norm must be"),
        ({"domain": (0, 1)}, "domain must be"),
    ],
)
def test_sample_variance_names_invalid_argument(four_modes, arguments, message):
    with pytest.raises(ValueError, match=message):
        lb.sample_variance(**{"target": four_modes} | arguments)


@pytest.mark.parametrize("scale", [1e-140, 1, 1e100])
def test_sample_variance_matches_closed_form_at_any_scale(scale):
    expected = 7 * math.pi**4 / 48 + 3 * math.pi**2 / 16 - 1 / 2
    actual = lb.sample_variance(lb.CosineSum([[3]], [scale])) / scale**2
    assert actual == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize("tau", [0.0, 0.13, 0.37, 0.5])
def test_second_order_moment_matches_adaptive_quadrature(tau):
    def evaluate_sample(r):
        return 1 + 8 * math.pi**2 * (max(tau - r, 0) ** 2 / 2 - (0.5 - r) * tau**2)

    def compute_moment(power):
        return integrate.quad(
            lambda r: evaluate_sample(r) ** power * math.pi * math.sin(math.tau * r),
            0,
            0.5,
            points=[tau],
        )[0]

    assert compute_moment(1) == pytest.approx(math.cos(math.tau * tau), abs=1e-12)
    assert compute_second_order_moment(np.array(tau), 0) == pytest.approx(compute_moment(2))
