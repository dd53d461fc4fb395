from fractions import Fraction

import numpy as np
import oracles
import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import problems, sample_points_with_corners

import logbarron as lb
from logbarron.constructions.sup_bound import bound_sup_error


def find_largest_error(f, net):
    x = sample_points_with_corners(net.domain, 1500)
    return max(np.abs(values - f(x)).max() for values in (net(x), oracles.run_layers(net, x)))


@given(problems(), st.integers(1, 40), st.integers(1, 12), st.booleans())
def test_bound_holds_for_approximate(problem, depth, unit_count, use_linf):
    f, box, norm, seed = problem
    width = f.dimension + 1 + unit_count
    net = lb.approximate(f, depth, "Linf" if use_linf else norm, box, seed, width=width)
    assert net.depth <= depth
    assert find_largest_error(f, net) <= bound_sup_error(f, net)


@given(problems(), st.integers(1, 30))
def test_bound_holds_for_sampled_networks_and_other_targets(problem, samples):
    f, box, norm, seed = problem
    networks = [lb.construct(f, samples, norm, box, seed, width=f.dimension + 3 + seed % 2)]
    if f.modes().frequencies.any():
        networks += [build(f, samples, box, seed) for build in (lb.barron, lb.siegel_xu)]
    shifted = lb.CosineSum(f.frequencies, f.amplitudes, f.phases + 0.004 * (seed % 5))
    for net in networks:
        assert find_largest_error(shifted, net) <= bound_sup_error(shifted, net)


@pytest.mark.parametrize(
    "build",
    [
        lambda f: lb.approximate(f, 40, "Linf"),
        lambda f: lb.approximate(f, 1, "Linf", width=50),
        lambda f: lb.approximate(f, 40),
        lambda f: lb.construct(f, 100),
    ],
)
def test_bound_is_tight_for_one_cosine(build):
    f, x = lb.CosineSum([[2.3]], [-3], [0.2]), np.linspace(0, 1, 200_001)[:, None]
    net = build(f)
    largest_error = np.abs(net(x) + 3 * np.cos(2 * np.pi * (2.3 * x[:, 0] + 0.2))).max()
    assert largest_error <= bound_sup_error(f, net) <= 1.1 * largest_error


def test_approximate_linf_attains_asymptotic_optimum():
    f, piece_count = lb.CosineSum([[1.0]], [1.0]), 2 * 199 + 2
    constant = (np.pi * np.mean(np.abs(np.cos(np.linspace(0, np.pi, 10**5))) ** 0.5)) ** 2 / 16
    assert bound_sup_error(f, lb.approximate(f, 200, "Linf")) < 1.3 * constant / piece_count**2


@pytest.mark.parametrize("family", [lb.figure1_target, lb.lacunary])
@pytest.mark.parametrize(
    ("d", "depth", "width"), [(2, 1024, None), (11, 1024, None), (27, 32, 120)]
)
def test_bound_is_within_ten_times_the_largest_error_found(family, d, depth, width):
    f = family(d)
    net = lb.approximate(f, depth, "Linf", width=width)
    largest_error = lb.measure_error(f, net, "Linf").value
    assert largest_error <= bound_sup_error(f, net) <= 10 * largest_error


@pytest.mark.parametrize(
    ("frequency", "lower", "depth", "width"),
    [(1e11 / 3, 0, 400, None), (50.1, 1.7e9, 400, None), (1e9 / 7, 0, 6, 200)],
)
def test_bound_includes_rounding(frequency, lower, depth, width, rng):
    f, box = lb.CosineSum([[frequency]], [1]), lb.Box([lower], [lower + 1])
    net, x = lb.approximate(f, depth, domain=box, width=width), box.sample_points(2000, rng)
    turns = [float(Fraction(frequency) * Fraction(value) % 1) for value in x[:, 0]]
    exact_values = np.cos(2 * np.pi * np.array(turns))
    largest_error = np.abs(oracles.run_layers(net, x) - exact_values).max()
    assert 1e-6 < largest_error <= bound_sup_error(f, net)


@pytest.mark.parametrize("scale", [1e-200, 1, 1e100])
@pytest.mark.parametrize("width", [None, 40])
def test_approximate_linf_meets_error_with_the_bound(scale, width, tmp_path):
    box = lb.Box([-1, 100], [1, 103])
    f = lb.CosineSum([[0.1, 0.05], [1, -2], [30, 7]], scale * np.array([1, 0.5, 0.01]))
    net = lb.approximate(f, error=1e-4 * scale, norm="Linf", domain=box, width=width)
    net.save(tmp_path / "net.npz")
    assert bound_sup_error(f, lb.load(tmp_path / "net.npz")) == bound_sup_error(f, net)
    assert find_largest_error(f, net) <= bound_sup_error(f, net) <= 1e-4 * scale
    shallower = lb.approximate(f, int(0.9 * net.depth), "Linf", box, width=width)
    assert bound_sup_error(f, shallower) > 1e-4 * scale


@pytest.mark.parametrize("f", [lb.lacunary(3), lb.CosineSum([[3, 1]], [1])])
def test_approximate_linf_refuses_error_below_rounding_and_names_a_reachable_one(f):
    with pytest.raises(ValueError, match="cannot be reached") as refusal:
        lb.approximate(f, error=1e-14, norm="Linf")
    reachable_error = float(str(refusal.value).split()[-1])
    net = lb.approximate(f, error=reachable_error, norm="Linf")
    assert bound_sup_error(f, net) <= reachable_error < 1e-5


def test_approximate_linf_accepts_continuous_spectrum_only_with_depth():
    f = lb.windowed_lacunary(2, 3)
    assert find_largest_error(f, lb.approximate(f, 500, "Linf")) < 0.1
    with pytest.raises(ValueError, match="finite sum of cosines"):
        lb.approximate(f, error=0.1, norm="Linf")


def test_bound_refuses_unsupported_arguments(four_modes):
    net = lb.construct(four_modes, 3)
    for other in (lb.liao_ming(four_modes, 3), lb.merge([net]), lb.ExplicitNetwork.of(net), None):
        with pytest.raises(ValueError, match="network must come from"):
            bound_sup_error(four_modes, other)
    for target, message in [
        (lb.windowed_lacunary(2), "finite sum of cosines"),
        (lb.lacunary(3), "dimension 2, not 3"),
        (np.sin, "target must be"),
    ]:
        with pytest.raises(ValueError, match=message):
            bound_sup_error(target, net)
