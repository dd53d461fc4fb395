import numpy as np
import pytest

from logbarron.training.polynomial import fit_polynomial


def test_fit_polynomial_recovers_quadratic(rng):
    x = rng.random((5000, 3))
    values = 1 + x[:, 0] - 2 * x[:, 1] * x[:, 2]
    np.testing.assert_allclose(fit_polynomial(x, values, 2)(x), values, atol=1e-10)
    assert np.std(fit_polynomial(x, values, 1)(x) - values) == pytest.approx(2 / 12, rel=0.05)
