"""The job that measures the paper's, our and a trained network on a user's target."""

from collections.abc import Sequence

import numpy as np

from logbarron.constructions.paper import construct
from logbarron.constructions.tuned.search import approximate
from logbarron.core.spectrum import compute_spectral_weight
from logbarron.core.statistics import compute_binary_scale, estimate_rms
from logbarron.core.types import Array
from logbarron.experiments.checks import check_layer_consistency
from logbarron.experiments.user_targets.problem import (
    Bound,
    Problem,
    load_modes_problem,
    load_samples_problem,
)
from logbarron.jobs.files import Check, JobFiles
from logbarron.jobs.seeds import derive_rng
from logbarron.jobs.tables import Row, write_table
from logbarron.training.fit import DivergedError, train


def run_job(
    files: JobFiles,
    *,
    kind: str,
    value_column: str | int | None,
    columns: list[str | int] | None,
    lower: Bound,
    upper: Bound,
    depths: Sequence[int],
    trained_depth: int,
    steps: int,
    draws: int,
    seed: int,
) -> list[Check]:
    path, rng = files.inputs["user"][0], derive_rng(seed, "user-target")
    if kind == "modes":
        problem = load_modes_problem(path, lower, upper, rng)
    else:
        problem = load_samples_problem(
            path, lower, upper, rng, value_column=value_column, columns=columns
        )
    if np.ptp(problem.test_values) == 0:
        raise ValueError(f"{path}: the values are constant, so there is no relative error to show")

    rows, checks = [], []
    for depth in depths:
        rng = derive_rng(seed, "user-target", depth)
        rows.append(_measure_paper_networks(problem, depth, draws, rng))
        network = approximate(problem.target, depth, domain=problem.domain, seed=rng)
        rows.append(_measure_predictions(problem, "ours", depth, network(problem.test_points)))
        checks.append(check_layer_consistency(f"user.depth-{depth}", "user", network, rng))
        if depth <= trained_depth:
            rows.append(_measure_trained_network(problem, depth, steps, rng))
    if kind == "samples":
        rows.append(_measure_predictions(problem, "fit", 0, problem.target(problem.test_points)))

    write_table(files, "errors", rows)
    radii = problem.domain.compute_phase_spans(problem.spectral_part.modes().frequencies)
    amplitudes = problem.spectral_part.modes().amplitudes
    spectrum = [
        {"radius": radius, "amplitude": amplitude}
        for radius, amplitude in zip(radii, amplitudes, strict=True)
    ]
    write_table(files, "spectrum", spectrum or [{"radius": np.nan, "amplitude": np.nan}])
    write_table(files, "summary", [_summarise_problem(problem, kind, radii, amplitudes)])
    return checks


def _compute_std(values: Array) -> float:
    scale = compute_binary_scale(values)  # the squares of tiny values would underflow
    return float(scale * np.std(values / scale))


def _build_row(problem: Problem, method: str, depth: int, residuals: Array) -> Row:
    error = estimate_rms(residuals)
    std = _compute_std(problem.test_values)
    return {
        "method": method,
        "depth": depth,
        "rmse": error.value,
        "relative_rmse": error.value / std,
        "relative_stderr": error.stderr / std,
    }


def _measure_predictions(problem: Problem, method: str, depth: int, predictions: Array) -> Row:
    return _build_row(problem, method, depth, predictions - problem.test_values)


def _measure_paper_networks(
    problem: Problem, depth: int, draws: int, rng: np.random.Generator
) -> Row:
    """A fit's affine part is added exactly, as the layout of Lemma 5.1 allows at no cost."""
    points = problem.test_points
    affine_values = problem.target(points) - problem.spectral_part(points)
    errors = np.empty(draws)
    for draw in range(draws):
        network = construct(problem.spectral_part, domain=problem.domain, seed=rng, depth=depth)
        errors[draw] = estimate_rms(network(points) + affine_values - problem.test_values).value
    return _build_row(problem, "paper", depth, errors)


def _measure_trained_network(
    problem: Problem, depth: int, steps: int, rng: np.random.Generator
) -> Row:
    try:
        network = train(
            problem.training_points,
            problem.training_values,
            depth,
            steps=steps,
            domain=problem.domain,
            seed=rng,
        )
    except DivergedError:
        return {"method": "trained", "depth": depth}  # its errors are left empty
    return _measure_predictions(problem, "trained", depth, network(problem.test_points))


def _summarise_problem(problem: Problem, kind: str, radii: Array, amplitudes: Array) -> Row:
    return {
        "source": kind,
        "dimension": problem.target.dimension,
        "training_points": len(problem.training_points),
        "test_points": len(problem.test_points),
        "std": _compute_std(problem.test_values),
        "modes": len(amplitudes),
        "total_amplitude": amplitudes.sum(),
        "log_barron_norm": amplitudes @ compute_spectral_weight(radii, log=True),
        "barron_norm": amplitudes @ compute_spectral_weight(radii, s=1),
    }
