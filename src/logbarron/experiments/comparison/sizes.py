"""Our comparison of the sizes at which each construction reaches an error on lacunary targets.

Truncated to its first K octaves, a method has the expected squared error bias² + variance/m. For
each error and cost measure, every method gets its best K, and Liao and Ming's its best depth.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple, get_args

import numpy as np

from logbarron.constructions.barron import MIN_RAMP
from logbarron.core.box import resolve_domain
from logbarron.core.statistics import estimate_root_mean
from logbarron.core.types import Array, Norm
from logbarron.core.validation import get_sobolev_order
from logbarron.experiments.comparison.methods import (
    Method,
    create_barron_method,
    create_liao_ming_methods,
    create_paper_method,
    create_siegel_xu_method,
    measure_method,
)
from logbarron.jobs.files import JobFiles
from logbarron.jobs.seeds import derive_rng, derive_seed
from logbarron.jobs.tables import Row, write_table
from logbarron.metrics.measured import evaluate_with_derivatives
from logbarron.targets.cosine_sum import CosineSum
from logbarron.targets.families import lacunary
from logbarron.theory.expected import average_over_domain

METHOD_NAMES = ("paper", "barron", "siegel-xu", "liao-ming")
COST_MEASURES = ("units", "nonzeros")
LIAO_MING_DEPTHS = [*range(1, 13), 16, 20, 24, 32, 42]
MAX_BUILT_SAMPLE_COUNT = 2**16
POINT_COUNT = 512
SMOOTHNESS = 0.5  # the s of the Barron norm that is plotted beside the log-Barron norm
NO_RATE_NOTE = "no finite rate: the error in this norm does not decrease with the sample count"


class Candidate(NamedTuple):
    """A method applied to the first `octaves` octaves of the target."""

    method: Method
    octaves: int
    squared_bias: float

    def count_required_samples(self, error: float) -> float:
        allowed_variance = error**2 - self.squared_bias
        if allowed_variance <= 0:
            return math.inf
        return float(math.ceil(self.method.variance / allowed_variance))

    def compute_cost(self, error: float, cost_measure: str) -> float:
        return self.count_required_samples(error) * getattr(self.method, cost_measure)


def run_job(
    files: JobFiles,
    *,
    dimension: int,
    octaves: int,
    powers: Sequence[float],
    errors: Sequence[float],
    draws: int,
    seed: int,
) -> None:
    size_rows, norm_rows = [], []
    target_seed = derive_seed(seed, "thesis")
    for norm, power in product(get_args(Norm), powers):
        order = get_sobolev_order(norm)
        truncations = [
            lacunary(dimension, octave_count, power=power, order=order, seed=target_seed)
            for octave_count in range(1, octaves + 1)
        ]
        target = truncations[-1]
        zero_error = math.sqrt(_compute_squared_norm(target, order))
        candidates = list(_iter_candidates(truncations, norm))
        labels = {"norm": norm, "power": power}
        norm_rows += [
            labels | _build_norm_row(candidate, truncations[candidate.octaves - 1])
            for candidate in candidates
            if candidate.method.name == "paper"
        ]
        for name, cost_measure, relative_error in product(METHOD_NAMES, COST_MEASURES, errors):
            row = labels | {"method": name, "counting": cost_measure, "error": relative_error}
            error = relative_error * zero_error
            best = _select_candidate(candidates, name, error, cost_measure)
            if best is None:
                size_rows.append(row | {"built": False, "has_rate": False, "note": NO_RATE_NOTE})
                continue
            rng = derive_rng(seed, "thesis", norm, power, name, cost_measure, relative_error)
            sample_count = best.count_required_samples(error)
            measured, stderr = _measure_candidate(best, target, sample_count, draws, rng)
            row |= {
                "cost": best.compute_cost(error, cost_measure),
                "samples": sample_count,
                "octaves": best.octaves,
                "layers": best.method.layers,
                "built": not math.isnan(measured),
                "measured": measured / zero_error,
                "stderr": stderr / zero_error,
                "has_rate": True,
                "note": "",
            }
            size_rows.append(row)
    write_table(files, "comparison", size_rows)
    write_table(files, "norms", norm_rows)


def _iter_candidates(truncations: list[CosineSum], norm: Norm) -> Iterator[Candidate]:
    target = truncations[-1]
    cube = resolve_domain(None, target.dimension)
    for octave_count, truncation in enumerate(truncations, start=1):
        omitted = slice(octave_count, None)
        remainder = CosineSum(
            target.frequencies[omitted], target.amplitudes[omitted], target.phases[omitted]
        )
        squared_bias = _compute_squared_norm(remainder, get_sobolev_order(norm))
        methods = [
            create_paper_method(truncation, cube, norm),
            create_siegel_xu_method(truncation, cube, norm),
            *create_liao_ming_methods(truncation, cube, LIAO_MING_DEPTHS, norm),
        ]
        if norm == "L2":
            methods.append(create_barron_method(truncation, cube))
        for method in methods:
            yield Candidate(method, octave_count, squared_bias)


def _select_candidate(
    candidates: list[Candidate], method_name: str, error: float, cost_measure: str
) -> Candidate | None:
    """Return the method's cheapest candidate. Costs are exact, so the choice adds no bias."""
    return min(
        (candidate for candidate in candidates if candidate.method.name == method_name),
        key=lambda candidate: candidate.compute_cost(error, cost_measure),
        default=None,
    )


def _compute_squared_norm(target: CosineSum, order: int) -> float:
    """Return the squared L² norm (order 0) or H¹ norm (order 1) on the unit cube."""

    def sum_squares(points: Array) -> Array:
        return np.square(evaluate_with_derivatives(target, points, order)).sum(axis=1)

    return float(average_over_domain(sum_squares, resolve_domain(None, target.dimension), 1))


def _build_norm_row(paper_candidate: Candidate, truncation: CosineSum) -> Row:
    order = get_sobolev_order(paper_candidate.method.norm)
    return {
        "plain": truncation.norm(order),
        "log": truncation.norm(order, log=True),
        "smoother": truncation.norm(order + SMOOTHNESS),
        "smoothness": SMOOTHNESS,
        "classical": truncation.norm(order + 1),
        "paper_variance": paper_candidate.method.variance,
        "octaves": paper_candidate.octaves,
    }


def _measure_candidate(
    candidate: Candidate,
    target: CosineSum,
    sample_count: float,
    draw_count: int,
    rng: np.random.Generator,
) -> tuple[float, float]:
    """Return the error of real networks and its standard error, or NaN if they cannot be built."""
    method = candidate.method
    ramp_width = 1 / (sample_count * (1 + 2**candidate.octaves))
    is_ramp_too_narrow = method.name == "barron" and ramp_width < MIN_RAMP
    if sample_count > MAX_BUILT_SAMPLE_COUNT or is_ramp_too_narrow:
        return math.nan, math.nan
    sweep = measure_method(
        method,
        target,
        sample_counts=[int(sample_count)],
        draw_count=draw_count,
        point_count=POINT_COUNT,
        rng=rng,
    )
    return estimate_root_mean(sweep.squared_errors[:, 0])
