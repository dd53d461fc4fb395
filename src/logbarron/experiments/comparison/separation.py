"""Depth separation on cos 2πRx: the units that shallow networks need, beside real deep networks.

Errors are L² errors on [0, 1], relative to std(f).
"""

import math
from collections.abc import Iterable

import numpy as np

from logbarron.constructions.paper import construct
from logbarron.constructions.tuned.search import approximate
from logbarron.core.box import resolve_domain
from logbarron.jobs.files import JobFiles
from logbarron.jobs.seeds import derive_rng
from logbarron.jobs.tables import Row, write_table
from logbarron.metrics.measured import ErrorEstimator
from logbarron.networks.base import ReluNetwork
from logbarron.targets.cosine_sum import CosineSum
from logbarron.theory.expected import sample_variance
from logbarron.theory.separation import count_required_units

FREQUENCIES = [2**octave for octave in range(1, 33)]
RELATIVE_ERROR = 0.1
TARGET_STD = math.sqrt(0.5)
SHALLOW_DEPTHS = (1, 2, 3)
POINT_COUNT = 4096
SELECTION_STANDARD_ERRORS = 3
MAX_CANDIDATE_COUNT = 64
UNIT_INTERVAL = resolve_domain(None, 1)


def run_job(files: JobFiles, *, seed: int) -> None:
    rows, our_depth = [], 1
    for frequency in FREQUENCIES:
        labels = {"frequency": frequency, "error": RELATIVE_ERROR}
        for depth in SHALLOW_DEPTHS:
            units = count_required_units(frequency, RELATIVE_ERROR, depth)
            rows.append(labels | {"method": "lower-bound", "hidden_layers": depth, "units": units})

        target = CosineSum([[float(frequency)]], [1.0])
        rng = derive_rng(seed, "separation", frequency)
        sample_count = math.ceil(sample_variance(target) / (RELATIVE_ERROR * TARGET_STD) ** 2)
        paper_networks = (
            construct(target, sample_count, seed=rng) for _ in range(MAX_CANDIDATE_COUNT)
        )
        # A higher frequency needs no fewer layers, so the search starts at the previous depth.
        our_depths = range(our_depth, our_depth + MAX_CANDIDATE_COUNT)
        our_networks = (approximate(target, depth, seed=rng) for depth in our_depths)
        networks = {
            "paper": _select_accurate_network(target, paper_networks, rng),
            "ours": _select_accurate_network(target, our_networks, rng),
        }
        our_depth = networks["ours"].depth
        # These points did not select the networks, so the measured errors are unbiased.
        estimator = ErrorEstimator(target, UNIT_INTERVAL, "L2", POINT_COUNT, rng)
        for method, network in networks.items():
            rows.append(labels | {"method": method} | _measure_network(network, estimator))
    write_table(files, "separation", rows)


def _select_accurate_network(
    target: CosineSum, candidates: Iterable[ReluNetwork], rng: np.random.Generator
) -> ReluNetwork:
    """Return the first candidate whose relative error is clearly below RELATIVE_ERROR."""
    estimator = ErrorEstimator(target, UNIT_INTERVAL, "L2", POINT_COUNT, rng)
    for network in candidates:
        error, stderr = estimator.estimate_error(network)
        if error + SELECTION_STANDARD_ERRORS * stderr <= RELATIVE_ERROR * TARGET_STD:
            return network
    raise ValueError(
        f"none of {MAX_CANDIDATE_COUNT} networks reached a relative error of {RELATIVE_ERROR}"
    )


def _measure_network(network: ReluNetwork, estimator: ErrorEstimator) -> Row:
    estimate = estimator.estimate_error(network)
    return {
        "hidden_layers": network.depth,
        "units": network.width * network.depth,
        "measured": estimate.value / TARGET_STD,
        "stderr": estimate.stderr / TARGET_STD,
    }
