import numpy as np
import pytest

import logbarron as lb
from logbarron.core.box import resolve_domain
from logbarron.core.statistics import estimate_mean
from logbarron.experiments.comparison import improvement, methods, refit, separation, sizes
from logbarron.metrics.measured import ErrorEstimator
from logbarron.theory.paper_error import estimate_paper_error

TARGET = lb.lacunary(3, octaves=4, power=2.1)
CUBE = resolve_domain(None, 3)


@pytest.mark.parametrize(
    "create_method",
    [
        lambda: methods.create_siegel_xu_method(TARGET, CUBE, "L2"),
        lambda: methods.create_liao_ming_methods(TARGET, CUBE, [3], "H1")[0],
    ],
    ids=["siegel-xu-L2", "liao-ming-H1"],
)
def test_method_variance_matches_real_networks_in_second_norm(create_method, rng):
    method = create_method()
    sweep = methods.measure_method(
        method, TARGET, sample_counts=[100], draw_count=1000, point_count=32, rng=rng
    )
    ratio, stderr = estimate_mean(sweep.compute_expectation_ratios(method.variance)[:, 0])
    assert abs(ratio - 1) <= 4 * stderr <= 0.2


def test_barron_h1_error_does_not_decrease_with_samples():
    errors = [
        lb.measure_error(TARGET, lb.barron(TARGET, sample_count), "H1").value
        for sample_count in (256, 16384)
    ]
    assert errors[1] > errors[0] / 2  # the rate m^(−1/2) would divide it by 8


def test_sizes_job_lists_every_method_in_both_norms(runner):
    runner.run_job(
        sizes,
        ["comparison.csv", "norms.csv"],
        dimension=2,
        octaves=3,
        powers=[3],
        errors=[0.3],
        draws=2,
        seed=0,
    )
    rows = runner.read_table("comparison").query("counting == 'units'")
    rows = rows.set_index(["method", "norm"])
    assert len(rows) == 8
    assert list(rows.index[~rows.has_rate]) == [("barron", "H1")]
    assert "no finite rate" in rows.note["barron", "H1"]
    assert (rows.cost[rows.has_rate] > 0).all()


class ScaledNetwork:
    """A target that a refit of the network's output weights reproduces exactly."""

    def __init__(self, network, scale):
        self.dimension = network.domain.dimension
        self.network = network
        self.scale = scale

    def __call__(self, points):
        return self.scale * self.network(points)

    def gradient(self, points):
        return self.scale * self.network.gradient(points)


@pytest.mark.parametrize("order", [0, 1])
def test_refit_recovers_network_with_same_hidden_layers(order, rng):
    network = lb.construct(TARGET, 30, seed=1)
    other_network = lb.construct(TARGET, 30, seed=2)
    target = ScaledNetwork(network, scale=-3)
    refitted = refit.refit_best_network([other_network, network], target, order, rng)
    points = rng.random((100, 3))
    expected = np.column_stack([target(points), target.gradient(points)])[:, : 1 + 3 * order]
    assert refitted.network is network
    np.testing.assert_allclose(
        refit.evaluate_refitted_network(refitted, points, order), expected, atol=1e-4
    )


def test_improvement_job_refits_up_to_depth_limit(runner, monkeypatch):
    monkeypatch.setattr(improvement, "MAX_REFIT_DEPTH", 64)
    runner.run_job(
        improvement,
        ["improvement.csv"],
        families={"lacunary": {"octaves": 4, "power": 3}},
        dimensions=[2],
        depths=[64, 128],
        draws=4,
        seed=0,
    )
    rows = runner.read_table("improvement")
    assert list(rows.paper_refitted.isna()) == list(rows.depth > 64)
    rows = rows.query("depth == 64")
    assert (rows.paper_refitted < rows[["paper", "std"]].min(axis=1)).all()
    np.testing.assert_allclose(rows.gain_refitted, rows.paper_refitted / rows.ours)


def test_paper_error_matches_exact_expectation(rng):
    target = lb.CosineSum([[1.0]], [1.0])  # each sample takes 3 layers
    estimator = ErrorEstimator(target, resolve_domain(None, 1), "L2", 1024, rng)
    error = estimate_paper_error(target, estimator, norm="L2", depth=300, draws=400, rng=rng)
    variance = 7 * np.pi**4 / 48 + 3 * np.pi**2 / 16 - 0.5
    assert abs(error.value - np.sqrt(variance / 100)) <= 4 * error.stderr


def test_separation_job_builds_deep_networks_below_lower_bounds(runner, monkeypatch):
    monkeypatch.setattr(separation, "FREQUENCIES", [16, 2**20])
    runner.run_job(separation, ["separation.csv"], seed=0)
    rows = runner.read_table("separation").query("frequency == 2**20")
    lower_bounds = rows[rows.method == "lower-bound"]
    networks = rows[rows.method != "lower-bound"].set_index("method")
    # The smallest totals with Π(Nᵢ + 1) ≥ 1 + 0.99 · 2²⁰.
    assert list(lower_bounds.units) == [1_038_091, 2036, 301]
    assert (networks.measured <= networks.error).all()
    assert networks.units["ours"] < lower_bounds.units.min()
