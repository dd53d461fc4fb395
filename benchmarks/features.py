"""The time of fitting, bounding, exporting and archiving through each interface, at two sizes.

No constant of the library was tuned on these functions or sizes.
"""

import importlib
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from commands import prepare_command
from scaling import create_target
from timing import Task, format_duration, time_once

import logbarron as lb
from logbarron.io.user_files import write_modes

DIMENSION = 5
SCALES = 1, 10


def evaluate_function(points):
    x1, x2, x3, x4, x5 = points.T
    return np.log1p(2 * x1 * x2 + x3) * np.exp(-x4) + np.tanh(3 * x5 - x1)


def write_table(path: Path, numbers: np.ndarray) -> None:
    header = ",".join([*(f"x{axis + 1}" for axis in range(DIMENSION)), "y"][: numbers.shape[1]])
    np.savetxt(path, numbers, fmt="%.9g", delimiter=",", header=header, comments="")


def write_inputs(scale: int, directory: Path) -> tuple[np.ndarray, lb.CosineSum]:
    """Write the files that the tasks read, and return the sample points and the modes."""
    rng = np.random.default_rng(0)
    points = rng.random((1000 * scale, DIMENSION))
    write_table(directory / "samples.csv", np.column_stack([points, evaluate_function(points)]))
    write_table(directory / "points.csv", rng.random((10**5 * scale, DIMENSION)))
    target = create_target(300 * scale, DIMENSION, rng)
    write_modes(directory / "modes.csv", target)
    for kind in ("samples", "modes"):
        (directory / f"{kind}.yaml").write_text(f"user_targets: {{{kind}: {{{kind}: {kind}.csv}}}}")
    return points, target


def create_library_tasks(scale, directory, points, target) -> dict[str, Task]:
    values = evaluate_function(points)
    noisy_values = values + 0.05 * np.random.default_rng(1).standard_normal(len(values))
    cube = lb.Box(np.zeros(DIMENSION), np.ones(DIMENSION))
    depth, error = 1000 * scale, 1e-3 / scale
    network = lb.approximate(target, depth)
    wide_network = lb.approximate(target, 32, width=100 * scale)
    return {
        "`fit_cosine_sum`, 1000 exact samples": lambda: lb.fit_cosine_sum(points, values),
        "`CosineSumRegressor`, 1000 noisy samples": lambda: lb.CosineSumRegressor(
            random_state=0
        ).fit(points, noisy_values),
        "`fit_function`, accuracy 10⁻³": lambda: lb.fit_function(
            evaluate_function, cube, error=error
        ),
        "`construct` at width d + 3, 10⁵ samples": lambda: lb.construct(
            target, 10**5 * scale, width=DIMENSION + 3
        ),
        "`approximate`, 32 layers of width 100": lambda: lb.approximate(
            target, 32, width=100 * scale
        ),
        "`approximate`, L∞ accuracy 10⁻³": lambda: lb.approximate(target, error=error, norm="Linf"),
        "`bound_sup_error`, depth 1000": lambda: lb.bound_sup_error(target, network),
        "`measure_error` in L∞, depth 1000": lambda: lb.measure_error(target, network, "Linf"),
        "`to_torch`, depth 1000": network.to_torch,
        "`to_onnx` in float32, 32 layers of width 100": lambda: wide_network.to_onnx(
            directory / "wide.onnx", dtype="float32", error=1e-3
        ),
        "`read_points`, 10⁵ rows": lambda: lb.read_points(directory / "points.csv"),
    }


def create_command_tasks(scale: int, directory: Path) -> dict[str, Task]:
    def prepare_logbarron(*arguments):
        return prepare_command("logbarron", *arguments, cwd=directory)

    return {
        "`logbarron fit`, 1000 samples": prepare_logbarron(
            "fit", "samples.csv", "--out", "net.npz"
        ),
        "`logbarron predict`, 10⁵ rows": prepare_logbarron(
            "predict", "net.npz", "points.csv", "--out", "values.csv", "--allow-outside"
        ),
        "`logbarron approximate`, L∞ accuracy 10⁻³": prepare_logbarron(
            "approximate", "modes.csv", "--norm", "Linf", "--error", 1e-3 / scale, "--out", "m.npz"
        ),
        "The workflow on 1000 samples": prepare_logbarron(
            "reproduce", "user-samples", "--config", "samples.yaml"
        ),
        "The workflow on 300 modes": prepare_logbarron(
            "reproduce", "user-modes", "--config", "modes.yaml"
        ),
    }


def iter_table_lines() -> Iterator[str]:
    points = np.random.default_rng(0).random((50, 2))
    # Imports and the loading of kernels would otherwise count towards the smaller size only.
    target = lb.CosineSumRegressor().fit(points, np.cos(points[:, 0])).result_.target
    lb.approximate(target, 8).to_torch()
    for name in ("onnx", "pandas"):
        importlib.import_module(name)
    cells: dict[str, list[str]] = {}
    for scale in SCALES:
        with tempfile.TemporaryDirectory() as directory_name:
            directory = Path(directory_name)
            tasks = create_library_tasks(scale, directory, *write_inputs(scale, directory))
            for name, task in (tasks | create_command_tasks(scale, directory)).items():
                cells.setdefault(name, []).append(format_duration(time_once(task)))
    yield "| Work | As stated | Ten times as large |\n| --- | --- | --- |"
    for name, row in cells.items():
        yield f"| {name} | {' | '.join(row)} |"
