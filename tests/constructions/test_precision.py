"""`error=` and extreme scales, checked through the explicit layers against exact phases."""

import math
import re
from fractions import Fraction

import numpy as np
import oracles
import pytest

import logbarron as lb

UNIT_INTERVAL = lb.Box([0], [1])
TIMESTAMPS = lb.Box([1.7e9], [1.7e9 + 1])


def measure_exact_error(frequency, net):
    """Return the RMS error of the layers against cos 2πξx, with ξx reduced in fractions."""
    x = net.domain.sample_points(3000, np.random.default_rng(5))
    turns = [float(Fraction(frequency) * Fraction(value) % 1) for value in x[:, 0]]
    return math.sqrt(
        np.mean((oracles.run_layers(net, x) - np.cos(math.tau * np.array(turns))) ** 2)
    )


@pytest.mark.parametrize(
    ("frequency", "domain", "error"),
    [
        (1e9, UNIT_INTERVAL, 1e-8),
        (1e12, UNIT_INTERVAL, 1e-5),
        (50.0, TIMESTAMPS, 2e-6),
    ],
)
def test_approximate_refuses_error_below_rounding_and_names_a_reachable_one(
    frequency, domain, error
):
    f = lb.CosineSum([[frequency]], [1])
    with pytest.raises(ValueError, match="cannot be reached") as refusal:
        lb.approximate(f, error=error, domain=domain)
    reachable_error = float(re.search(r"about ([\d.e-]+)", str(refusal.value))[1])
    net = lb.approximate(f, error=reachable_error, domain=domain)
    assert error < measure_exact_error(frequency, net) <= reachable_error


@pytest.mark.parametrize(("frequency", "domain"), [(1e12, UNIT_INTERVAL), (50.0, TIMESTAMPS)])
@pytest.mark.parametrize("error", [1e-5, 3e-5, 1e-4, 2e-4, 4e-4])
def test_approximate_meets_or_refuses_error_near_rounding(frequency, domain, error):
    try:
        net = lb.approximate(lb.CosineSum([[frequency]], [1]), error=error, domain=domain)
    except ValueError:
        assert error < 4e-4
    else:
        assert measure_exact_error(frequency, net) <= error


@pytest.mark.parametrize("scale", [1e-200, 1e100])
@pytest.mark.parametrize("norm", ["L2", "H1"])
def test_networks_scale_with_the_amplitudes(scale, norm, rng):
    frequencies, amplitudes = [[1.0, 0.2], [3, -7]], np.array([1, -0.5])
    unit_target = lb.CosineSum(frequencies, amplitudes)
    f = lb.CosineSum(frequencies, scale * amplitudes)
    x = rng.random((2000, 2))

    net = lb.approximate(f, error=0.01 * scale, norm=norm)
    assert net.depth == pytest.approx(
        lb.approximate(unit_target, None, norm, error=0.01).depth, 0.1
    )
    assert np.sqrt(np.mean((oracles.run_layers(net, x) / scale - unit_target(x)) ** 2)) <= 0.01
    for build in (lb.construct, lb.approximate):
        actual = oracles.run_layers(build(f, 50, norm), x) / scale
        np.testing.assert_allclose(actual, build(unit_target, 50, norm)(x), atol=1e-9)
    with pytest.raises(ValueError, match="cannot be reached"):
        lb.approximate(f, error=1e-20 * scale, norm=norm)


@pytest.mark.parametrize("frequency", [32, 96, 160])
def test_approximate_is_accurate_where_the_knot_grid_aliases(frequency):
    f = lb.CosineSum([[frequency]], [1])
    assert measure_exact_error(frequency, lb.approximate(f, 100)) < 1e-5


@pytest.mark.parametrize(
    "function", [lb.approximate, lb.construct, lb.barron, lb.siegel_xu, lb.liao_ming]
)
def test_constructions_name_arguments_of_wrong_type(function, four_modes):
    with pytest.raises(ValueError, match="target must be"):
        function(np.sin, 10)
    with pytest.raises(ValueError, match=r"(samples|depth) must be"):
        function(four_modes, "10")
    with pytest.raises(ValueError, match="domain must be"):
        function(four_modes, 10, domain=[0, 1])
    with pytest.raises(ValueError, match="seed must be"):
        function(four_modes, 10, seed=None)


def test_load_names_path_of_wrong_type():
    with pytest.raises(ValueError, match="path must be"):
        lb.load(None)
