"""Hypothesis strategies for targets and boxes with degenerate cases."""

import numpy as np
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import logbarron as lb


def bounded_floats(limit):
    # Integers and zeros make repeated frequencies and exact cancellation likely.
    return st.integers(-2, 2).map(float) | st.floats(-limit, limit).map(lambda v: round(v, 4))


@st.composite
def cosine_sums(draw, highest=40):
    count, d = draw(st.integers(0, 6)), draw(st.integers(1, 4))
    return lb.CosineSum(
        draw(arrays(float, (count, d), elements=bounded_floats(highest))),
        draw(arrays(float, count, elements=bounded_floats(3))),
        draw(arrays(float, count, elements=bounded_floats(2))),
    )


@st.composite
def problems(draw):
    """Draw a target, a box, a norm and a seed."""
    f = draw(cosine_sums())
    lower = draw(arrays(float, f.dimension, elements=bounded_floats(5)))
    sides = draw(arrays(float, f.dimension, elements=st.sampled_from([0.01, 0.5, 1, 7])))
    norm, seed = draw(st.sampled_from(["L2", "H1"])), draw(st.integers(0, 99))
    return f, lb.Box(lower, lower + sides), norm, seed


def sample_points_with_corners(box, count=20):
    return np.vstack([box.lower, box.upper, box.sample_points(count, np.random.default_rng(0))])
