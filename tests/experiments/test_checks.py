"""Each kind of check passes on the real code, and fails when a fault is injected.

The repair checks are tested in tests/theory/test_counterexamples.py.
"""

import dataclasses

import numpy as np
import pytest

import logbarron as lb
from logbarron.constructions import paper
from logbarron.experiments import rademacher
from logbarron.experiments.approximation import networks
from logbarron.networks.narrow import NarrowNetwork
from logbarron.rademacher.process import select_best_frequency


def find_failed_sweep_checks(runner):
    runner.generate_targets("lacunary", {"octaves": 6, "power": 2.1})
    checks = runner.evaluate_errors(samples=[16, 64, 256, 1024], draws=32)
    return {check.id for check in checks if not check.passed}


def set_weights_to_zero(monkeypatch):
    draw_offsets = paper.draw_offsets
    monkeypatch.setattr(paper, "draw_offsets", lambda scales, rng: draw_offsets(0 * scales, rng))


def clip_accumulator(monkeypatch):
    monkeypatch.setattr(NarrowNetwork, "_accumulator_offset", 0.0)


def double_norm(monkeypatch):
    compute_norm = lb.CosineSum.norm
    monkeypatch.setattr(lb.CosineSum, "norm", lambda *a, **k: 2 * compute_norm(*a, **k))


def drop_constant(monkeypatch):
    build_ridges = paper.GammaSum.ridges.func
    ridges = property(lambda network: dataclasses.replace(build_ridges(network), constant=0.0))
    monkeypatch.setattr(paper.GammaSum, "ridges", ridges)


def use_l2_sampling_for_h1(monkeypatch):
    monkeypatch.setattr(paper, "get_sobolev_order", lambda norm: 0)


def test_sweep_checks_pass_on_real_construction(runner):
    assert find_failed_sweep_checks(runner) == set()


@pytest.mark.parametrize(
    ("inject_fault", "check_id"),
    [
        (set_weights_to_zero, "expectation.lacunary-2-cube-L2"),
        (clip_accumulator, "layers.lacunary-2-cube-L2"),
        (double_norm, "expectation.lacunary-2-cube-L2"),
        (drop_constant, "expectation.lacunary-2-cube-L2"),
        (use_l2_sampling_for_h1, "law.lacunary-2-cube-H1"),
    ],
)
def test_sweep_checks_detect_injected_fault(inject_fault, check_id, monkeypatch, runner):
    inject_fault(monkeypatch)
    assert check_id in find_failed_sweep_checks(runner)


def find_failed_rademacher_checks(runner):
    checks = runner.run_job(
        rademacher,
        ["rademacher.csv", "effort.csv"],
        dimension=4,
        count=64,
        draws=4,
        effort=0.5,
        seed=0,
    )
    return {check.id for check in checks if not check.passed}


def search_only_at_zero(monkeypatch):
    def evaluate_at_zero(points, signs, *_, **__):
        return select_best_frequency(points, signs, np.zeros((1, points.shape[1])))

    monkeypatch.setattr(rademacher, "rademacher_supremum", evaluate_at_zero)


def scale_supremum_with_effort(monkeypatch):
    find_supremum = rademacher.rademacher_supremum

    def find_unconverged_supremum(*arguments, effort=1.0):
        supremum = find_supremum(*arguments, effort=min(effort, 1.0))
        return supremum._replace(value=supremum.value * effort**0.1)

    monkeypatch.setattr(rademacher, "rademacher_supremum", find_unconverged_supremum)


def shrink_explicit_bound(monkeypatch):
    estimate_complexity = rademacher.rademacher_complexity

    def estimate_with_wrong_bound(*arguments, **options):
        result = estimate_complexity(*arguments, **options)
        return result._replace(explicit=result.explicit / 10)

    monkeypatch.setattr(rademacher, "rademacher_complexity", estimate_with_wrong_bound)


def test_rademacher_checks_pass_on_real_search(runner):
    assert find_failed_rademacher_checks(runner) == set()


@pytest.mark.parametrize(
    ("inject_fault", "check_id"),
    [
        (search_only_at_zero, "planted.d4"),
        (scale_supremum_with_effort, "convergence.d4"),
        (shrink_explicit_bound, "bracket.d4"),
    ],
)
def test_rademacher_checks_detect_injected_fault(inject_fault, check_id, monkeypatch, runner):
    inject_fault(monkeypatch)
    assert find_failed_rademacher_checks(runner) == {check_id}


def test_errors_job_rejects_a_network_that_differs_from_its_record(monkeypatch, runner):
    runner.generate_targets("lacunary", {"octaves": 4})
    monkeypatch.setattr(
        networks, "construct", lambda *arguments: lb.construct(*arguments[:-1], seed=1)
    )
    with pytest.raises(ValueError, match="differs from its record"):
        runner.evaluate_errors(samples=[16, 64], draws=4)
