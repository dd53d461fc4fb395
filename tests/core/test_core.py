from typing import get_args

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import logbarron as lb
from logbarron.core.statistics import estimate_mean, estimate_rms
from logbarron.core.types import Norm
from logbarron.core.validation import get_sobolev_order


@given(st.integers(-300, 300))
def test_estimates_scale_with_samples(exponent):
    scale = 10.0**exponent
    np.testing.assert_allclose(estimate_mean(scale * np.array([1, 3])), [2 * scale, scale])
    np.testing.assert_allclose(estimate_rms(scale * np.array([1, -7])), [5 * scale, 2.4 * scale])


def test_sobolev_order_rejects_sup_norm():
    assert {norm: get_sobolev_order(norm) for norm in get_args(Norm)} == {"L2": 0, "H1": 1}
    with pytest.raises(ValueError, match="norm must be one of L2, H1, not 'Linf'"):
        get_sobolev_order("Linf")


@pytest.mark.parametrize(
    ("lower", "upper", "message"),
    [
        ([0, 2], [1, 2], r"lower\[1\] = 2.0 and upper\[1\] = 2.0"),
        ([-1e308], [1e308], "by a finite amount"),
        ([], [], "length of lower"),
        (0, 1, "lower must have shape"),
        ([0], None, "upper must be a rectangular array of real numbers, not None"),
    ],
)
def test_box_rejects_invalid_bounds(lower, upper, message):
    with pytest.raises(ValueError, match=message):
        lb.Box(lower, upper)
