import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from logbarron.kernels.sampling import draw_weighted_indices

WEIGHTS = st.lists(st.sampled_from([0, 1e-300, 0.25, 1]) | st.floats(1e-9, 1e9), min_size=1)


@given(weights=WEIGHTS.filter(any), count=st.sampled_from([0, 1, 7, 40000]))
def test_draw_weighted_indices_equals_numpy_choice(weights, count):
    weights = np.array(weights, dtype=float)
    expected = np.random.default_rng(3).choice(len(weights), count, p=weights / weights.sum())
    actual = draw_weighted_indices(weights, count, np.random.default_rng(3))
    np.testing.assert_array_equal(actual, expected)


@pytest.mark.parametrize("weights", [[], [0.0], [1.0, np.nan], [np.inf]])
def test_draw_weighted_indices_rejects_weights_without_a_positive_sum(weights, rng):
    with pytest.raises(ValueError, match="positive sum"):
        draw_weighted_indices(np.array(weights), 1, rng)
