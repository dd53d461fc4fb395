"""Print the tables of docs/fitting.md: `fit_cosine_sum` with default settings, beside its peers."""

import argparse
import time
import warnings
from functools import partial
from pathlib import Path

import numpy as np
from joblib import Memory
from learning_functions import (
    OTHER_PROBLEMS,
    TUNING_PROBLEMS,
    UNSEEN_PROBLEMS,
    evaluate_friedman1,
    evaluate_friedman2,
    evaluate_friedman3,
)
from learning_peers import NETWORK_TRAINERS, fit_gaussian_process, fit_gradient_boosting
from scipy.stats import gmean, sem
from sklearn.exceptions import ConvergenceWarning

import logbarron as lb

DEPTH = 4096
TEST_POINTS = 16384
SMOOTH_PROBLEMS = TUNING_PROBLEMS + UNSEEN_PROBLEMS
# Name, dimension, function, standard deviation of the noise, and the ANOVA approximation's MSE.
NOISY_PROBLEMS = [
    ("Friedman 1", 10, evaluate_friedman1, 1.0, 1.43),
    ("Friedman 2", 4, evaluate_friedman2, 125.0, 17120),
    ("Friedman 3", 4, evaluate_friedman3, 0.1, 0.0219),
]
# File name, number of splits, and the published RMSE of MC dropout.
TABLES = [("concrete.txt", 5, 4.82), ("kin8nm.txt", 3, 0.08), ("power-plant.txt", 3, 4.01)]


def print_row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_header(*names):
    print()
    print_row(*names)
    print_row(*["---"] * len(names))


def compute_rmse(actual, expected):
    return float(np.sqrt(np.mean((actual - expected) ** 2)))


def time_call(function, *arguments, **keywords):
    """Return the result of the call and its CPU time in seconds."""
    started = time.process_time()
    return function(*arguments, **keywords), time.process_time() - started


def fit_predictor(points, values):
    return lb.fit_cosine_sum(points, values, progress=False).target


def score_peer(name, points, values, test_points, test_values):
    """Return a peer's test RMSE and its time. The results of this function can be cached."""
    peers = NETWORK_TRAINERS | {
        "gaussian_process": partial(fit_gaussian_process, tuning_rows=2000),
        "boosting": fit_gradient_boosting,
    }
    predict_values, seconds = time_call(peers[name], points, values)
    return compute_rmse(predict_values(test_points), test_values), seconds


def measure_smooth_problem(problem, score):
    """Return relative errors (fit, its network, trained network, process) and two times."""
    rng = np.random.default_rng(0)
    points, test_points = (rng.random((n, problem.dimension)) for n in (2000, TEST_POINTS))
    values, test_values = problem.function(points), problem.function(test_points)
    result, fit_seconds = time_call(lb.fit_cosine_sum, points, values, progress=False)
    network, network_seconds = time_call(lb.approximate, result.target, DEPTH, domain=result.domain)
    data = points, values, test_points, test_values
    trained_error, trained_seconds = min(score(name, *data) for name in NETWORK_TRAINERS)
    errors = [compute_rmse(model(test_points), test_values) for model in (result.target, network)]
    errors = (
        np.array([*errors, trained_error, score("gaussian_process", *data)[0]]) / test_values.std()
    )
    return errors, fit_seconds + network_seconds, trained_seconds


def run_smooth(score, _):
    print_header(
        *["Function", "d", "Fit", "Its network", "Trained network", "Gaussian process"],
        *["Our time", "Training time"],
    )
    rows = []
    for problem in SMOOTH_PROBLEMS + OTHER_PROBLEMS:
        errors, *times = measure_smooth_problem(problem, score)
        cells = [f"{error:.1e}" for error in errors] + [f"{seconds:.1f} s" for seconds in times]
        print_row(problem.name, problem.dimension, *cells)
        rows.append([*errors, *times])

    print_header(
        *["Geometric mean", "Trained / our network", "Our time / training time"],
        *["Process / our network", "Its least", "Process / our fit"],
    )
    tuning_count, smooth_count = len(TUNING_PROBLEMS), len(SMOOTH_PROBLEMS)
    for name, subset in [
        ("Tuning functions", rows[:tuning_count]),
        ("Unseen functions", rows[tuning_count:smooth_count]),
        ("All smooth functions", rows[:smooth_count]),
    ]:
        fit, network, trained, process, our_seconds, trained_seconds = np.transpose(subset)
        ratios = [gmean(trained / network), gmean(our_seconds / trained_seconds)]
        ratios += [gmean(process / network), min(process / network), gmean(process / fit)]
        print_row(name, *[f"{ratio:.3g}" for ratio in ratios])


def run_noisy(score, _):
    print_header("Function", "Fit: median (quartiles)", "Gaussian process", "ANOVA", "Our time")
    for name, dimension, function, noise, anova_mse in NOISY_PROBLEMS:
        rows = []
        for seed in range(100):
            rng = np.random.default_rng(seed)
            points = rng.random((1200, dimension))
            values = function(points) + noise * rng.standard_normal(len(points))
            data = points[:200], values[:200], points[200:], values[200:]
            target, seconds = time_call(fit_predictor, *data[:2])
            process_rmse, _ = score("gaussian_process", *data)
            rows.append([compute_rmse(target(data[2]), data[3]), process_rmse, seconds])
        rmses, process_rmses, times = np.transpose(rows)
        summary = "{:.5g} ({:.5g} to {:.5g})".format(*np.quantile(rmses**2, [0.5, 0.25, 0.75]))
        process_mse = np.median(process_rmses**2)
        print_row(name, summary, f"{process_mse:.5g}", anova_mse, f"{times.mean():.1f} s")


def run_tables(score, data_directory):
    print_header(
        "Table", "Splits", "Fit", "Gradient boosting", "Gaussian process", "MC dropout", "Our time"
    )
    for file_name, split_count, published_rmse in TABLES:
        table, rows = np.loadtxt(data_directory / file_name), []
        for seed in range(split_count):
            shuffled = np.random.default_rng(seed).permutation(table)
            test, training = np.split(shuffled, [len(table) // 10])
            data = training[:, :-1], training[:, -1], test[:, :-1], test[:, -1]
            target, seconds = time_call(fit_predictor, *data[:2])
            peer_rmses = [score(name, *data)[0] for name in ("boosting", "gaussian_process")]
            rows.append([compute_rmse(target(data[2]), data[3]), *peer_rmses, seconds])
        *rmses, times = np.transpose(rows)
        cells = [f"{column.mean():.3g} ± {sem(column):.2g}" for column in rmses]
        print_row(file_name, split_count, *cells, published_rmse, f"{times.mean():.0f} s")


def run_figure1(*_):
    print_header("d", "Modes", "Depth 1", f"Depth {DEPTH}", "Orders", "Our time")
    for dimension in range(27, 10, -2):
        target, rng = lb.figure1_target(dimension), np.random.default_rng(0)
        points, test_points = rng.random((2, 16384, dimension))
        result, seconds = time_call(lb.fit_cosine_sum, points, target(points), progress=False)
        expected = target(test_points)
        networks = [lb.approximate(result.target, n, domain=result.domain) for n in (1, DEPTH)]
        errors = [compute_rmse(net(test_points), expected) / expected.std() for net in networks]
        cells = [f"{errors[0]:.2f}", f"{errors[1]:.1e}", f"{np.log10(errors[0] / errors[1]):.2f}"]
        print_row(dimension, len(result.target.amplitudes) - 2, *cells, f"{seconds:.0f} s")


def run_scaling(*_):
    print_header("Points", "d", "Error", "Our time")
    for row_count in (10**4, 10**5, 10**6):
        rng = np.random.default_rng(0)
        points = rng.random((row_count, 100))
        exact_values = np.sin(6 * points[:, 0] * points[:, 1]) + points[:, 2]
        values = exact_values + 0.1 * rng.standard_normal(row_count)
        target, seconds = time_call(fit_predictor, points, values)
        error = compute_rmse(target(points[:TEST_POINTS]), exact_values[:TEST_POINTS])
        print_row(f"{row_count:,}", 100, f"{error:.1e}", f"{seconds:.0f} s")


PARTS = {
    "smooth": run_smooth,
    "noisy": run_noisy,
    "tables": run_tables,
    "figure1": run_figure1,
    "scaling": run_scaling,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=PARTS)
    file_names = ", ".join(name for name, *_ in TABLES)
    parser.add_argument("--data-directory", type=Path, help=f"holds {file_names}")
    parser.add_argument("--cache-directory", type=Path, help="keeps the peers' results for reuse")
    arguments = parser.parse_args()
    if "tables" in arguments.parts and arguments.data_directory is None:
        parser.error("the part 'tables' requires --data-directory")

    warnings.simplefilter("ignore", ConvergenceWarning)  # L-BFGS always runs to its step limit
    score = Memory(arguments.cache_directory, verbose=0).cache(score_peer)
    points = np.random.default_rng(0).random((50, 2))
    lb.approximate(fit_predictor(points, np.cos(points[:, 0])), 8)(points)  # compiles the kernels
    for part in arguments.parts:
        PARTS[part](score, arguments.data_directory)


if __name__ == "__main__":
    main()
