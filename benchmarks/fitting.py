"""The speed of the fit's Gram matrix, and of a fitted network in onnxruntime beside its peers."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import onnxruntime
from features import DIMENSION, evaluate_function
from learning_peers import fit_gaussian_process, fit_gradient_boosting
from scipy.linalg import blas
from threadpoolctl import threadpool_limits
from timing import ResultRow, format_duration, report_speedup, time_best

import logbarron as lb
from logbarron.fitting.gram import compute_gram
from logbarron.fitting.model import Samples

SAMPLE_COUNT, TEST_POINT_COUNT = 2000, 16384
SHAPES = [(depth, width) for depth in (4, 8, 32) for width in (32, 64, 128, 256, 512)]
MAX_ERROR_RATIO = 1.1  # of a network's test error to that of the fit


def iter_gram_rows() -> Iterator[ResultRow]:
    """Compare the Gram matrix, with the construction of its Jacobian, to a bare `syrk`."""
    rng = np.random.default_rng(0)
    for row_count, dimension, mode_count in [(2000, 8, 100), (6000, 27, 100)]:
        samples = Samples(rng.random((row_count, dimension)) - 0.5, np.zeros(row_count))
        parameters = rng.standard_normal((dimension + 2, mode_count))
        for dtype, syrk in [(np.float32, blas.ssyrk), (np.float64, blas.dsyrk)]:
            task = f"Gram matrix of {parameters.size} parameters in {dtype.__name__}"
            run_syrk = partial(syrk, 1, rng.random((parameters.size, row_count), dtype).T, trans=1)
            run_gram = partial(
                compute_gram, parameters, np.arange(dimension), samples, np.ones(dimension), dtype
            )
            with threadpool_limits(1):
                seconds, syrk_seconds = time_best(run_gram), time_best(run_syrk)
            fraction = syrk_seconds / seconds
            times = f"{format_duration(seconds)}, {format_duration(syrk_seconds)}"
            measured = f"{fraction:.0%} of the rate ({times})"
            yield ResultRow(task, "BLAS `syrk`", measured, "70%", fraction >= 0.7)
            with threadpool_limits(2):
                parallel_seconds = time_best(run_gram)
            yield report_speedup("The same on 2 cores", "on 1 core", parallel_seconds, seconds, 1.7)


def load_onnx_predictor(network, directory: Path):
    network.to_onnx(directory / "net.onnx")
    session = onnxruntime.InferenceSession(directory / "net.onnx")
    return lambda points: session.run(None, {"x": points})[0]


def iter_prediction_lines() -> Iterator[str]:
    rng = np.random.default_rng(0)
    points, test_points = (rng.random((n, DIMENSION)) for n in (SAMPLE_COUNT, TEST_POINT_COUNT))
    values, test_values = evaluate_function(points), evaluate_function(test_points)

    def measure_relative_error(predict_values):
        return np.sqrt(np.mean((predict_values(test_points) - test_values) ** 2)) / values.std()

    result = lb.fit_cosine_sum(points, values)
    max_error = MAX_ERROR_RATIO * measure_relative_error(result.target)
    networks = (lb.approximate(result.target, n, domain=result.domain, width=w) for n, w in SHAPES)
    # Dense layers cost depth · width², so the best shape is the cheapest that keeps the accuracy.
    network = min(
        (network for network in networks if measure_relative_error(network) <= max_error),
        key=lambda network: network.depth * network.width**2,
    )
    with tempfile.TemporaryDirectory() as directory:
        predictors = {
            f"Our network in onnxruntime, {network.depth} layers of width {network.width}": (
                load_onnx_predictor(network, Path(directory))
            ),
            "The same network in logbarron": network,
            "Gaussian process": fit_gaussian_process(points, values),
            "Gradient boosting": fit_gradient_boosting(points, values),
        }
    yield f"| Predictor | Relative error | 1 point | {TEST_POINT_COUNT:,} points |"
    yield "| --- " * 4 + "|"
    for name, predict_values in predictors.items():
        times = [time_best(partial(predict_values, x)) for x in (test_points[:1], test_points)]
        cells = [f"{measure_relative_error(predict_values):.1e}", *map(format_duration, times)]
        yield f"| {name} | {' | '.join(cells)} |"
