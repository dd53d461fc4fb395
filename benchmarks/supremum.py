"""The time to reach 95% of the best known Rademacher supremum, against SciPy's optimisers."""

import math
import time
from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy.optimize import differential_evolution, minimize
from timing import ResultRow, report_speedup, time_once

import logbarron as lb

CASE_COUNT, REPEAT_COUNT = 4, 3
TIMEOUT_SECONDS = 4.0  # a baseline that times out counts as having reached the threshold


def search_with_logbarron(points, signs, threshold, seed):
    """Double the effort until the threshold is reached. Every attempt counts towards the time."""
    effort, rng = 1 / 256, np.random.default_rng(seed)
    while lb.rademacher_supremum(points, signs, rng, effort=effort).value < threshold:
        effort *= 2


def search_with_lbfgs(points, signs, threshold, seed):
    """Maximise the logarithm. ξ is split into positive and negative parts to smooth its ℓ¹ norm."""
    point_count, dimension = points.shape
    rng = np.random.default_rng(seed)
    deadline = time.perf_counter() + TIMEOUT_SECONDS

    def compute_loss_and_gradient(parts):
        angles = math.tau * (points @ (parts[:dimension] - parts[dimension:]))
        cosines, sines = signs * np.cos(angles), signs * np.sin(angles)
        real, imaginary = cosines.sum(), sines.sum()
        square = real**2 + imaginary**2 + 1e-300
        gradient = math.tau * (imaginary * cosines - real * sines) @ points / square
        radius = parts.sum()
        weight_slope = 1 / ((2 + radius) * math.log(2 + radius))
        loss = math.log(math.log2(2 + radius) * point_count) - math.log(square) / 2
        return loss, np.concatenate([weight_slope - gradient, weight_slope + gradient])

    while time.perf_counter() < deadline:
        start = rng.laplace(size=dimension)
        start *= rng.uniform(0.5, 4) / np.abs(start).sum()
        result = minimize(
            compute_loss_and_gradient,
            np.maximum([*start, *-start], 0),
            jac=True,
            method="L-BFGS-B",
            bounds=[(0, None)] * (2 * dimension),
            tol=1e-4,
        )
        if math.exp(-result.fun) >= threshold:
            return


def search_with_differential_evolution(points, signs, threshold, seed):
    point_count, dimension = points.shape
    deadline = time.perf_counter() + TIMEOUT_SECONDS
    scaled_points = (math.tau * points).astype(np.float32)
    weights = signs.astype(np.float32) / point_count

    def compute_losses(frequencies):
        angles = scaled_points @ frequencies.astype(np.float32)
        magnitudes = np.hypot(weights @ np.cos(angles), weights @ np.sin(angles))
        return -magnitudes / np.log2(2 + np.abs(frequencies).sum(axis=0))

    def is_finished(intermediate_result):
        return -intermediate_result.fun >= threshold or time.perf_counter() > deadline

    bounds = [(-6 / dimension, 6 / dimension)] * dimension
    options = {
        "vectorized": True,
        "updating": "deferred",
        "polish": False,
        "callback": is_finished,
        "rng": np.random.default_rng(seed),
    }
    while not is_finished(differential_evolution(compute_losses, bounds, **options)):
        pass


def draw_case(dimension, point_count, index):
    """Return points, signs and the threshold that a search must reach."""
    rng = np.random.default_rng([dimension, index])
    points = rng.uniform(-1, 1, (point_count, dimension))
    signs = rng.choice([-1.0, 1.0], point_count)
    return points, signs, 0.95 * lb.rademacher_supremum(points, signs, 99, effort=4).value


def time_searches(search, cases, repeat_count):
    return [
        time_once(partial(search, *case, seed)) for case in cases for seed in range(repeat_count)
    ]


def iter_rows() -> Iterator[ResultRow]:
    baselines = [
        ("multistart L-BFGS-B", search_with_lbfgs, REPEAT_COUNT),
        ("differential evolution", search_with_differential_evolution, 1),
    ]
    for dimension, point_count in ((8, 512), (27, 1024)):
        cases = [draw_case(dimension, point_count, index) for index in range(CASE_COUNT)]
        seconds = np.mean(time_searches(search_with_logbarron, cases, REPEAT_COUNT))
        for name, search, repeat_count in baselines:
            times = time_searches(search, cases, repeat_count)
            timeout_count = sum(elapsed >= TIMEOUT_SECONDS for elapsed in times)
            if timeout_count:
                name += f", timed out in {timeout_count} of {len(times)} runs"
            yield report_speedup(f"Supremum at d = {dimension}", name, seconds, np.mean(times), 10)
