"""Timing two implementations of one task, side by side."""

import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

Task = Callable[[], object]


class ResultRow(NamedTuple):
    task: str
    baseline: str
    measured: str
    target: str
    is_met: bool

    def __str__(self) -> str:
        verdict = "met" if self.is_met else "missed"
        return f"| {self.task} | {self.baseline} | {self.measured} | {self.target} | {verdict} |"


def time_once(task: Task) -> float:
    start_time = time.perf_counter()
    task()
    return time.perf_counter() - start_time


def time_best(task: Task, min_total_seconds: float = 1.5) -> float:
    """Return the shortest time of at least three runs."""
    time.sleep(0.3)  # the previous library's threads keep spinning for a while
    times = [time_once(task) for _ in range(3)]
    while sum(times) < min_total_seconds:
        times.append(time_once(task))
    return min(times)


def time_alternately(task: Task, baseline: Task) -> tuple[float, float]:
    """Return the best time of each. They alternate, so that changes in load affect both."""
    rounds = [(time_best(task, 0.4), time_best(baseline, 0.4)) for _ in range(5)]
    task_times, baseline_times = zip(*rounds, strict=True)
    return min(task_times), min(baseline_times)


def format_duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 1 else f"{1000 * seconds:.3g} ms"


def report_speedup(
    task: str, baseline: str, seconds: float, baseline_seconds: float, target: float
) -> ResultRow:
    speedup = baseline_seconds / seconds
    times = f"{format_duration(seconds)}, {format_duration(baseline_seconds)}"
    measured = f"{speedup:,.1f}× faster ({times})"
    return ResultRow(task, baseline, measured, f"{target:g}× faster", speedup >= target)


def report_overhead(
    task: str, baseline: str, seconds: float, baseline_seconds: float, target: float
) -> ResultRow:
    ratio = seconds / baseline_seconds
    times = f"{format_duration(seconds)}, {format_duration(baseline_seconds)}"
    measured = f"{ratio:.2f}× the time ({times})"
    return ResultRow(task, baseline, measured, f"within {target:g}×", ratio <= target)


def report_budget(task: str, seconds: float, target: float) -> ResultRow:
    return ResultRow(task, "a budget", format_duration(seconds), f"{target:g} s", seconds <= target)


def require_equal_results(actual: np.ndarray, expected: object, tolerance: float) -> None:
    np.testing.assert_allclose(actual, np.asarray(expected), rtol=0, atol=tolerance)
