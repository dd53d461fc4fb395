"""The time and the allocated memory of the public functions, from small inputs to large."""

import tempfile
import tracemalloc
from collections import deque
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from timing import ResultRow, Task, format_duration, report_budget, time_once

import logbarron as lb
from logbarron.io.user_files import write_modes

DIMENSIONS = 1, 27, 1000


def measure_peak_megabytes(task: Task) -> float:
    tracemalloc.start()
    task()
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak_bytes / 2**20


def create_target(mode_count: int, dimension: int, rng: np.random.Generator) -> lb.CosineSum:
    frequencies = rng.laplace(size=(mode_count, dimension)) * 2 / dimension
    return lb.CosineSum(frequencies, np.arange(1, mode_count + 1) ** -1.5)


def create_tasks(dimension: int, directory: Path) -> dict[str, Task]:
    rng = np.random.default_rng(0)
    points = rng.random((min(10**6, 10**8 // dimension), dimension))
    target, large_target = create_target(512, dimension, rng), create_target(5120, dimension, rng)
    network, large_network = lb.construct(target, 10**4), lb.construct(target, 10**5)
    tuned_network = lb.approximate(target, 4096)
    exported_network = lb.approximate(target, 4096 if dimension < 1000 else 16)
    write_modes(directory / "small.csv", target)
    write_modes(directory / "large.csv", large_target)
    signs = rng.choice([-1.0, 1.0], 5120)
    return {
        "Target values, 10⁶ points": lambda: target(points),
        "Construct, 10⁴ samples": lambda: lb.construct(target, 10**4),
        "Construct, 10⁵ samples": lambda: lb.construct(target, 10**5),
        "Evaluate 10⁴ samples, 1 point": lambda: network(points[:1]),
        "Evaluate 10⁴ samples, 10⁶ points": lambda: network(points),
        "Evaluate 10⁵ samples, 10⁶ points": lambda: large_network(points),
        "Gradient of 10⁴ samples, 10⁶ points": lambda: network.gradient(points),
        "Approximate 512 modes, depth 4096": lambda: lb.approximate(target, 4096),
        "Approximate 5120 modes, depth 40,960": lambda: lb.approximate(large_target, 40960),
        "Approximate 512 modes, error 10⁻⁴": lambda: lb.approximate(target, error=1e-4),
        "List 4096 layers": lambda: deque(tuned_network.layers(), 0),
        "Save 10⁵ samples": lambda: large_network.save(directory / "net.npz"),
        "Load 10⁵ samples": lambda: lb.load(directory / "net.npz"),
        "Export 4096 layers": lambda: exported_network.to_onnx(directory / "net.onnx"),
        "Read 512 modes": lambda: lb.read_modes(directory / "small.csv"),
        "Read 5120 modes": lambda: lb.read_modes(directory / "large.csv"),
        "Measure an error": lambda: lb.measure_error(target, tuned_network),
        "Exact expectation": lambda: lb.sample_variance(target),
        "Supremum, 512 points": lambda: lb.rademacher_supremum(points[:512], signs[:512]),
        "Supremum, 5120 points": lambda: lb.rademacher_supremum(points[:5120], signs),
    }


def iter_rows() -> Iterator[ResultRow]:
    target, windowed_target = lb.figure1_target(27), lb.windowed_lacunary(27)
    seconds = time_once(lambda: lb.construct(target, 10**6))
    yield report_budget("Build 10⁶ samples at d = 27", seconds, 2)
    seconds = time_once(lambda: lb.construct(windowed_target, 10**6))
    yield report_budget("The same, with no frequency shared", seconds, 2)

    network, points = lb.construct(target, 10**6), np.random.default_rng(0).random((10**5, 27))
    megabytes = measure_peak_megabytes(lambda: network(points))
    task = "Evaluate the first on 10⁵ points"
    yield ResultRow(task, "a budget", f"{megabytes:.0f} MB", "1000 MB", megabytes <= 1000)


def iter_table_lines() -> Iterator[str]:
    cells: dict[str, list[str]] = {}
    with tempfile.TemporaryDirectory() as directory:
        for dimension in DIMENSIONS:
            for name, task in create_tasks(dimension, Path(directory)).items():
                megabytes = measure_peak_megabytes(task)  # this also compiles the kernels
                cell = f"{format_duration(time_once(task))}, {megabytes:.0f} MB"
                cells.setdefault(name, []).append(cell)
    yield "| Work | " + " | ".join(f"d = {dimension}" for dimension in DIMENSIONS) + " |"
    yield "| --- " * (1 + len(DIMENSIONS)) + "|"
    for name, row in cells.items():
        yield f"| {name} | {' | '.join(row)} |"
