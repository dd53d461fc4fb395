import numpy as np
import oracles
import pytest
from hypothesis import given
from scipy import integrate, stats
from strategies import cosine_sums

import logbarron as lb
from logbarron.targets.families import compute_envelope


@given(cosine_sums())
def test_cosine_sum_matches_direct_sum(f):
    x = np.random.default_rng(0).uniform(-2, 2, (20, f.dimension))
    expected = oracles.evaluate_cosines(f.frequencies, f.amplitudes, f.phases, x)
    np.testing.assert_allclose(f(x), expected, atol=1e-10)


@pytest.mark.parametrize("build_target", [lb.lacunary, lb.windowed_lacunary, lb.figure1_target])
def test_gradients_match_finite_differences(build_target, rng):
    f, x = build_target(3, 4), rng.random((300, 3))
    np.testing.assert_allclose(f.gradient(x), oracles.compute_finite_differences(f, x), atol=1e-6)


def test_norms_match_closed_form():
    f = lb.CosineSum([[1, -1], [0, 6]], [2, -0.5])
    assert lb.norms(f, s=2) == pytest.approx(
        {"B0": 2.5, "Blog": 2 * 2 + 0.5 * 3, "B2": 2 * 5 + 0.5 * 37, "B2,log": 20 + 1.5 * 37}
    )


def test_norm_merges_equal_frequencies():
    assert lb.CosineSum([[1, 2], [-1, -2]], [1, -1]).norm() == pytest.approx(0, abs=1e-15)
    assert lb.CosineSum([[1], [1]], [3, 4], [0, 0.25]).norm() == pytest.approx(5)
    assert lb.CosineSum([[0]], [2], [1 / 6]).norm() == pytest.approx(1)


def test_cosine_sum_copies_its_arguments():
    amplitudes = np.ones(1)
    f = lb.CosineSum([[1]], amplitudes)
    amplitudes[0] = 5
    assert f.norm() == 1


@pytest.mark.parametrize(("order", "weights"), [(0, [1, 0.5, 0.7, 0.3]), (1, [2, 2, 4.9, 1.5])])
def test_cosine_sum_draws_follow_spectral_weights(four_modes, order, weights, rng):
    counts = np.bincount(four_modes.draw(100_000, rng, order).rows)
    assert stats.chisquare(counts, 100_000 * np.array(weights) / sum(weights)).pvalue > 1e-4


def compute_windowed_density(xi):
    std = (2 * np.pi) ** -0.5
    return stats.norm.pdf(xi, 0.2, std) + 0.5 * stats.norm.pdf(xi, -2, std)


@pytest.fixture
def windowed():
    return lb.WindowedSum([[0.2], [-2]], [1, 0.5], [0.5])


@pytest.mark.parametrize(("s", "log"), [(0, False), (1, False), (0, True), (0.5, False), (1, True)])
def test_windowed_norms_match_quadrature(windowed, s, log):
    def evaluate_integrand(xi):
        return (
            (1 + abs(xi) ** s if s else 1)
            * np.log2(2 + abs(xi)) ** log
            * compute_windowed_density(xi)
        )

    exact = integrate.quad(evaluate_integrand, -8, 8, points=[0])[0]
    assert windowed.norm(s, log) == pytest.approx(exact, rel=1e-3 if log or s == 0.5 else 1e-9)


@pytest.mark.parametrize("order", [0, 1])
def test_windowed_draws_follow_density(windowed, order, rng):
    grid = np.linspace(-8, 8, 20001)
    cdf = integrate.cumulative_trapezoid(
        (1 + order * abs(grid)) * compute_windowed_density(grid), initial=0
    )
    draws = windowed.draw(200_000, rng, order).frequencies[:, 0]
    assert stats.kstest(draws, lambda xi: np.interp(xi, grid, cdf / cdf[-1])).pvalue > 1e-4


def test_windowed_modes_sum_to_function(rng):
    f, x = lb.windowed_lacunary(3, octaves=3), rng.random((50, 3))
    np.testing.assert_allclose(oracles.evaluate_cosines(*f.modes(2**16)[:3], x), f(x), atol=1e-3)


def test_figure1_target_follows_envelope():
    f = lb.figure1_target(11)
    radii = np.abs(f.frequencies).sum(axis=1)
    assert 0.5 <= radii.min() < radii.max() <= 64
    np.testing.assert_allclose(512 * f.amplitudes, 1 / (1 + radii**11) / np.log2(2 + radii) ** 3)
    assert compute_envelope(np.array([64.0]), 1000)[0] == 0  # and no overflow warning


@pytest.mark.parametrize("order", [0, 1])
def test_lacunary_norm_converges_only_with_log_weight(order):
    half, full = (lb.lacunary(5, octaves, order=order) for octaves in (20, 40))
    np.testing.assert_array_equal(full.modes().radii, 2.0 ** np.arange(1, 41))
    np.testing.assert_array_equal(full.frequencies[:20], half.frequencies)
    assert full.norm(order, log=True) < 1.02 * half.norm(order, log=True)
    assert full.norm(order + 0.75) > 1000 * half.norm(order + 0.75)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([[np.nan]], [1]), "frequencies must be finite"),
        (([1, 2], [1, 1]), "frequencies must have shape"),
        (([[1], [2, 3]], [1, 1]), "frequencies must be a rectangular"),
        (([[1]], [1, 2]), "amplitudes must have shape"),
        (([[1]], [1j]), "amplitudes must be a rectangular array of real"),
        (([[1]], ["1"]), "amplitudes must be a rectangular array of real"),
        (([[1]], [1e-310]), "amplitudes are past the limit"),
        (([[1]], [1e101]), "amplitudes are past the limit"),
        (([[1]], [1], [np.inf]), "phases must be finite"),
        ((np.ones((1, 5000)), [1]), "dimension of frequencies is 5,000, past the limit"),
    ],
)
def test_cosine_sum_rejects_invalid_arguments(arguments, message):
    with pytest.raises(ValueError, match=message):
        lb.CosineSum(*arguments)


def test_figure1_target_rejects_underflow():
    with pytest.raises(ValueError, match="underflows: with dimension=1000 and lowest=4"):
        lb.figure1_target(1000, lowest=4)


def test_norms_rejects_wrong_types(four_modes):
    for target in ([1, 2], np.sin, lb.CosineSum):
        with pytest.raises(ValueError, match="target must be a Target"):
            lb.norms(target)
    for s in ("1", None, -1, np.ones(2)):
        with pytest.raises(ValueError, match="s must be a nonnegative"):
            lb.norms(four_modes, s)


@pytest.mark.parametrize("build_target", [lb.lacunary, lb.windowed_lacunary])
def test_target_methods_reject_wrong_types(build_target, rng):
    target = build_target(2, octaves=2)
    for method, arguments, message in [
        (target.norm, [np.ones(2)], "s must be"),
        (target.norm, [0, "no"], "log must be"),
        (target.draw, [2.5, rng], "count must be"),
        (target.draw, [5, 0], "rng must be"),
        (target.draw, [5, rng, "H1"], "order must be"),
    ]:
        with pytest.raises(ValueError, match=message):
            method(*arguments)
