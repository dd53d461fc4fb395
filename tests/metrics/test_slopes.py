import numpy as np
import pytest
from scipy import stats

from logbarron.metrics.slopes import estimate_log_slope, fit_slope

SIZES = np.array([16, 64, 256, 1024, 4096])


def test_log_slope_matches_scipy(rng):
    values = rng.lognormal(size=5) / SIZES
    expected = stats.linregress(np.log10(SIZES), np.log10(values))
    assert estimate_log_slope(SIZES, values) == pytest.approx((expected.slope, expected.stderr))


def test_log_slope_is_nan_without_enough_points():
    assert np.isnan(estimate_log_slope(np.array([2, 2, 2]), np.array([1, 2, 3]))).all()
    slope, stderr = estimate_log_slope(np.array([1, 4]), np.array([2, 1]))
    assert slope == pytest.approx(-0.5)
    assert np.isnan(stderr)


def test_slope_interval_has_nominal_coverage(rng):
    sizes = np.tile(SIZES, (40, 1))
    fits = [fit_slope(sizes, rng.chisquare(3, sizes.shape) / sizes, 0.5) for _ in range(200)]
    assert 0.9 <= np.mean([fit.slope_low <= -0.5 <= fit.slope_high for fit in fits]) <= 0.99
