import pytest

import logbarron as lb


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"target": [1, 2]}, "target must be"),
        ({"samples": "10"}, "samples must be"),
        ({"norm": "Linf"}, "norm must be"),
        ({"domain": (0, 1)}, "domain must be"),
    ],
)
def test_paper_bounds_names_invalid_argument(four_modes, arguments, message):
    with pytest.raises(ValueError, match=message):
        lb.paper_bounds(**{"target": four_modes, "samples": 10} | arguments)


@pytest.mark.parametrize("scale", [1e-200, 1e100])
def test_paper_bounds_scale_with_the_amplitude(scale):
    expected = lb.paper_bounds(lb.CosineSum([[3]], [1]), 10)[0]
    actual = lb.paper_bounds(lb.CosineSum([[3]], [scale]), 10)[0]
    assert (actual.error / scale, actual.depth) == pytest.approx(expected[1:])
