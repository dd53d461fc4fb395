"""Error evaluation: measures each recorded network against its target and the paper's bounds."""

import math
from collections.abc import Callable

import numpy as np
import pandas as pd

from logbarron.constructions.paper import PaperNetwork, PaperSampler, construct
from logbarron.experiments.approximation.cases import Case, read_cases
from logbarron.experiments.checks import (
    check_depth_distribution,
    check_expectation,
    check_layer_consistency,
)
from logbarron.experiments.sweep import Sweep, measure_sweep
from logbarron.io.loading import load
from logbarron.jobs.files import Check, JobFiles
from logbarron.jobs.seeds import derive_rng
from logbarron.jobs.tables import Row, read_table, write_table
from logbarron.metrics.slopes import fit_slope
from logbarron.theory.bounds import paper_bounds
from logbarron.theory.expected import compute_depth_moments, sample_variance

LAYER_CHECK_SAMPLE_COUNT = 32
MIN_RELATIVE_STD = 1e-14  # a smaller std(f) / A is below the rounding error of the networks


def run_job(files: JobFiles, *, points: int, seed: int) -> list[Check]:
    records_by_case = read_table(files, "networks").groupby("case")
    error_rows, bound_rows, slope_rows, checks = [], [], [], []
    for case in read_cases(files):
        records = records_by_case.get_group(case.name)
        rng = derive_rng(seed, "points", case.name)
        sweep = measure_sweep(
            case.target,
            _create_network_builder(case, records),
            norm=case.norm,
            domain=case.domain,
            sample_counts=sorted(set(records.samples)),
            draw_count=records.draws.max(),
            point_count=points,
            rng=rng,
        )
        variance = sample_variance(case.target, case.norm, case.domain)
        for column, measurement in enumerate(sweep.iter_rows(variance)):
            bounds = _compare_with_bounds(case, sweep, column)
            error_rows.append(_build_error_row(case, measurement) | bounds[0])
            bound_rows += [case.labels | measurement | bound for bound in bounds]
        slope_rows += _build_slope_rows(case, sweep)
        checks += _check_case(case, sweep, variance, rng)

    # The saved network belongs to the last case.
    saved_network = load(files.inputs["network"][0])
    checks.append(
        check_layer_consistency(f"{case.family}-saved", _get_subject(case), saved_network, rng)
    )
    write_table(files, "errors", error_rows)
    write_table(files, "bounds", bound_rows)
    write_table(files, "slopes", slope_rows)
    return checks


def _create_network_builder(
    case: Case, records: pd.DataFrame
) -> Callable[[int, int], PaperNetwork]:
    records_by_sample_count = {row.samples: row for row in records.itertuples()}
    sampler = PaperSampler(case.target, case.norm, case.domain)

    def build_network(sample_count: int, draw: int) -> PaperNetwork:
        record = records_by_sample_count[sample_count]
        network = sampler.draw_samples(sample_count, record.first_seed + draw)
        if draw == 0 and not (
            network.depth == record.depth
            and math.isclose(abs(network.weights).sum(), record.weight, rel_tol=1e-8)
        ):
            raise ValueError(
                f"the first draw of {case.name} with samples={sample_count} differs from its "
                "record in the networks table"
            )
        return network

    return build_network


def _compare_with_bounds(case: Case, sweep: Sweep, column: int) -> list[Row]:
    """For each applicable theorem, return its bounds and the fraction of draws that meet both."""
    sample_count = int(sweep.sample_counts[0, column])
    rows = []
    for bound in paper_bounds(case.target, sample_count, case.norm, case.domain):
        meets_error_bound = sweep.squared_error_upper_bounds[:, column] <= bound.error**2
        meets_depth_bound = sweep.depths[:, column] <= bound.depth
        rows.append(
            {
                "claim": bound.claim,
                "bound": bound.error,
                "depth_bound": bound.depth,
                "share": (meets_error_bound & meets_depth_bound).mean(),
            }
        )
    return rows


def _build_error_row(case: Case, measurement: Row) -> Row:
    total_amplitude = case.target.norm()
    # A target can be zero or constant on the domain, and then has no error relative to std(f).
    is_constant = measurement["std"] <= MIN_RELATIVE_STD * total_amplitude
    return {
        **case.labels,
        "rate": case.uses_rate_samples,
        "A": total_amplitude,
        **measurement,
        "error_over_A": measurement["error"] / total_amplitude,
        "error_over_std": math.nan if is_constant else measurement["error"] / measurement["std"],
    }


def _build_slope_rows(case: Case, sweep: Sweep) -> list[Row]:
    rows = []
    for size_name, sizes in (("samples", sweep.sample_counts), ("depth", sweep.depths)):
        slope = fit_slope(sizes, sweep.squared_errors, power=0.5)
        rows.append(case.labels | {"against": size_name, "draws": len(sizes)} | slope._asdict())
    return rows


def _get_subject(case: Case) -> str:
    return "user" if case.family == "modes" else f"paper-{case.norm}"


def _check_case(case: Case, sweep: Sweep, variance: float, rng: np.random.Generator) -> list[Check]:
    subject = _get_subject(case)
    small_network = construct(case.target, LAYER_CHECK_SAMPLE_COUNT, case.norm, case.domain, rng)
    return [
        check_layer_consistency(case.name, subject, small_network, rng),
        check_expectation(case.name, subject, sweep.compute_expectation_ratios(variance)),
        check_depth_distribution(
            case.name,
            subject,
            total_depth=sweep.depths.sum(),
            sample_count=sweep.sample_counts.sum(),
            moments=compute_depth_moments(case.target, case.norm, case.domain),
        ),
    ]
