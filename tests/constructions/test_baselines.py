import numpy as np
import oracles
import pytest
from strategies import sample_points_with_corners

import logbarron as lb
from logbarron.core.box import resolve_domain
from logbarron.core.statistics import estimate_mean
from logbarron.experiments.comparison.methods import (
    create_liao_ming_methods,
    create_paper_method,
    create_shallow_method,
)
from logbarron.metrics.measured import ErrorEstimator

TARGET, CUBE = lb.lacunary(3, octaves=5, power=2.1), resolve_domain(None, 3)
METHODS = [
    *(
        make(TARGET, CUBE, norm)
        for make in (create_shallow_method, create_paper_method)
        for norm in ("L2", "H1")
    ),
    *create_liao_ming_methods(TARGET, CUBE, [1, 2, 4]),
]
parametrize_methods = pytest.mark.parametrize(
    "method", METHODS, ids=lambda m: f"{m.name}-{m.norm}-{m.layers}"
)


@pytest.mark.parametrize(
    "build",
    [lb.barron, lb.siegel_xu, *(lambda *a, d=d, **k: lb.liao_ming(*a, d, **k) for d in (1, 2, 3))],
)
def test_baseline_layers_match_values_on_box(build):
    f = lb.CosineSum([[0, 0], [1.5, -2], [-7, 3]], [0.4, -1, 0.3], [0.1, 0.7, 0.2])
    net = build(f, 25, domain=lb.Box([-2, 1], [0.5, 2]))
    x = sample_points_with_corners(net.domain)
    assert max(len(bias) for _, bias in net.layers()) == net.width
    np.testing.assert_allclose(oracles.run_layers(net, x), net(x), atol=1e-9)
    np.testing.assert_allclose(oracles.compute_layer_gradients(net, x), net.gradient(x), atol=1e-8)
    large_net = build(f, 400_000, domain=net.domain)
    assert lb.measure_error(f, large_net).value < (3 if build is lb.siegel_xu else 0.15)


@parametrize_methods
def test_baseline_errors_match_exact_expectations(method, rng):
    squared_errors = [
        ErrorEstimator(TARGET, CUBE, method.norm, 64, rng)
        .estimate_error(method.build(300, rng))
        .value
        ** 2
        for _ in range(1000)
    ]
    mean, stderr = estimate_mean(300 * np.array(squared_errors))
    assert abs(mean - method.variance) <= 4 * stderr <= 0.2 * method.variance


@parametrize_methods
def test_baseline_size_formulas_match_layers(method, rng):
    nets = [method.build(100, rng) for _ in range(20)]
    units = np.mean([sum(len(bias) for _, bias in net.layers()) for net in nets])
    assert units == pytest.approx(100 * method.units, rel=0.05)
    assert np.mean([net.nonzeros for net in nets]) == pytest.approx(100 * method.nonzeros, rel=0.06)


def test_baselines_refuse_unsupported_targets_and_sizes():
    with pytest.raises(ValueError, match="finite sum of cosines"):
        lb.barron(lb.windowed_lacunary(2), 10)
    with pytest.raises(ValueError, match="ramp"):
        lb.barron(lb.lacunary(2), 10)
    with pytest.raises(ValueError, match="too large to list"):
        next(lb.liao_ming(TARGET, 10**5).layers())
