"""This checkout beside the released commit, which is cloned and installed for the comparison."""

import json
import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from commands import prepare_command
from timing import ResultRow, report_budget, report_overhead, report_speedup, time_best, time_once

RELEASE = "a4d1b0d"
PROJECT_DIRECTORY = Path(__file__).resolve().parents[1]
STAGES = "training", "rademacher", "errors", "networks"  # each starts the names of its jobs
RELEASED_COLUMN_NAMES = {"search_mean": "lower"}
FULL_TARGET = 0.75  # of the release's wall time
ROUNDING_TOLERANCE = 1e-6  # the search and the training run in float32
SUPREMUM_SCRIPT = """
import time, numpy as np, logbarron as lb
rng = np.random.default_rng(0)
points, signs = rng.random((5120, 1000)), rng.choice([-1.0, 1.0], 5120)
lb.rademacher_supremum(points[:64, :2], signs[:64])
start_time = time.perf_counter()
value = lb.rademacher_supremum(points, signs).value
print(time.perf_counter() - start_time, value)
"""

_workspace = tempfile.TemporaryDirectory()  # removed when the benchmark ends


class Run(NamedTuple):
    directory: Path
    wall_seconds: float
    job_seconds: dict[str, float]  # each job's processor time, with its share of the start-up

    def sum_stage_seconds(self, *stages: str) -> float:
        prefixes = tuple(f"{stage}-" for stage in stages)
        jobs = self.job_seconds.items()
        return sum(seconds for name, seconds in jobs if name.startswith(prefixes))

    def read_table(self, name: str) -> pd.DataFrame:
        return pd.read_csv(self.directory / "results" / f"{name}.csv")


def build_workflow_command(checkout: Path, directory: Path, *options) -> list[str]:
    arguments = "reproduce", "--dir", directory, "--cores", 2, *options
    return list(map(str, [checkout / "run", "logbarron", *arguments]))


def time_workflow(checkout: Path, directory: Path, *options) -> float:
    return time_once(prepare_command(*build_workflow_command(checkout, directory, *options)))


def get_child_processor_seconds() -> float:
    return os.times().children_user + os.times().children_system


def run_preset(checkout: Path, preset: str, *options) -> Run:
    """Run the workflow of `checkout` on two cores, in an empty directory."""
    directory = Path(tempfile.mkdtemp(dir=_workspace.name))
    initial_seconds = get_child_processor_seconds()
    wall_seconds = time_workflow(checkout, directory, "--preset", preset, *options)
    processor_seconds = get_child_processor_seconds() - initial_seconds
    jobs = json.loads((directory / "results/manifest.json").read_bytes())["jobs"]
    # The released manifest has no "usage" level.
    job_seconds = {name: job.get("usage", job)["processor_seconds"] for name, job in jobs.items()}
    # Snakemake and the job server's imports belong to no job, so all jobs share their time.
    shared_seconds = (processor_seconds - sum(job_seconds.values())) / len(jobs)
    job_seconds = {name: seconds + shared_seconds for name, seconds in job_seconds.items()}
    return Run(directory, wall_seconds, job_seconds)


@cache
def prepare_checkouts() -> tuple[Path, Path]:
    """Return this checkout and the release, each with its kernels compiled."""
    release = Path(_workspace.name) / RELEASE
    subprocess.run(["git", "clone", "--quiet", PROJECT_DIRECTORY, release], check=True)
    subprocess.run(["git", "checkout", "--quiet", RELEASE], cwd=release, check=True)
    for checkout in (PROJECT_DIRECTORY, release):
        run_preset(checkout, "quick")
    return PROJECT_DIRECTORY, release


def iter_quick_rows() -> Iterator[ResultRow]:
    run, released = (run_preset(checkout, "quick") for checkout in prepare_checkouts())
    yield report_overhead("The quick preset", RELEASE, run.wall_seconds, released.wall_seconds, 1)
    serial = run_preset(PROJECT_DIRECTORY, "quick", "--cores", 1)
    for table in (serial.directory / "results").glob("*.csv"):
        assert table.read_bytes() == (run.directory / "results" / table.name).read_bytes()
    yield report_speedup(
        "The quick preset on 2 cores", "on 1 core", run.wall_seconds, serial.wall_seconds, 1.7
    )


def iter_default_rows() -> Iterator[ResultRow]:
    run, released = (run_preset(checkout, "default") for checkout in prepare_checkouts())
    times = run.wall_seconds, released.wall_seconds
    yield report_overhead("The default preset", RELEASE, *times, 0.8)
    for stages in [*((stage,) for stage in STAGES), ("networks", "errors")]:
        times = run.sum_stage_seconds(*stages), released.sum_stage_seconds(*stages)
        yield report_speedup(f"Core-seconds of `{'` and `'.join(stages)}`", RELEASE, *times, 2)
    yield from iter_quality_rows(run, released)
    yield from iter_run_command_rows(run)
    yield from iter_redraw_rows(run, released)


def iter_full_rows(preset: str = "full") -> Iterator[ResultRow]:
    """The release takes hours, so it is stopped once it has run long enough to decide the row."""
    checkout, release = prepare_checkouts()
    run = run_preset(checkout, preset)
    prepare_command("logbarron", "verify", "--dir", run.directory)()
    task, timeout = f"The {preset} preset", run.wall_seconds / FULL_TARGET
    directory = Path(tempfile.mkdtemp(dir=_workspace.name))
    start_time = time.perf_counter()
    command = build_workflow_command(release, directory, "--preset", preset)
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, start_new_session=True) as process:
        try:
            exit_code = process.wait(timeout)
        except subprocess.TimeoutExpired:
            exit_code = None
        finally:
            if process.returncode is None:
                os.killpg(process.pid, signal.SIGKILL)
    if exit_code is None:
        times = f"{run.wall_seconds / 60:.1f} min, stopped unfinished at {timeout / 60:.1f} min"
        measured = f"under {FULL_TARGET}× the time ({times})"
        yield ResultRow(task, RELEASE, measured, f"within {FULL_TARGET}×", is_met=True)
    else:
        assert exit_code == 0
        released_seconds = time.perf_counter() - start_time
        yield report_overhead(task, RELEASE, run.wall_seconds, released_seconds, FULL_TARGET)


def iter_quality_rows(run: Run, released: Run) -> Iterator[ResultRow]:
    """Compare the stages' results. A result is no worse if it is within two standard errors."""
    for task, name, column, worse_sign in [
        ("Test error after training", "training", "relative_rmse", 1),
        ("Rademacher suprema", "rademacher", "search_mean", -1),
        ("Errors of the paper's networks", "errors", "error", 1),
    ]:
        values = run.read_table(name)[column]
        released_values = released.read_table(name)[RELEASED_COLUMN_NAMES.get(column, column)]
        assert len(values) == len(released_values)
        log_ratios = np.log(values / released_values).dropna()
        mean, stderr = log_ratios.mean(), log_ratios.sem()
        is_no_worse = worse_sign * mean <= 2 * stderr + ROUNDING_TOLERANCE
        measured = f"{np.exp(mean):.4f} ± {stderr:.4f} times, over {len(log_ratios)} rows"
        yield ResultRow(task, RELEASE, measured, "no worse", is_no_worse)


def iter_run_command_rows(run: Run) -> Iterator[ResultRow]:
    directory = run.directory
    for task, arguments in {
        "A run with nothing to do": ("reproduce", "--dir", directory),
        "The same, with a named target": ("reproduce", "l2-rate", "--dir", directory),
        "`logbarron verify`": ("verify", "--dir", directory),
        "`logbarron compare`": ("compare", directory, directory),
    }.items():
        yield report_budget(task, time_best(prepare_command("logbarron", *arguments)), 2)
    archive = "archive", "--dir", directory, "--out", Path(_workspace.name) / "run.zip"
    yield report_budget("`logbarron archive`", time_once(prepare_command("logbarron", *archive)), 5)


def iter_redraw_rows(run: Run, released: Run) -> Iterator[ResultRow]:
    figure_names = [path.stem for path in (released.directory / "figures").glob("*.png")]
    times = [
        time_workflow(checkout, finished.directory, *figure_names, "--set", "plots.font_size=9")
        for checkout, finished in zip(prepare_checkouts(), (run, released), strict=True)
    ]
    yield report_speedup(f"Redraw the release's {len(figure_names)} figures", RELEASE, *times, 2)
    seconds = time_workflow(PROJECT_DIRECTORY, run.directory, "--set", "plots.font_size=10")
    yield report_budget("Redraw all figures and the report", seconds, 20)


def iter_supremum_rows() -> Iterator[ResultRow]:
    outputs = [
        prepare_command(checkout / "run", "python", "-c", SUPREMUM_SCRIPT)().stdout
        for checkout in prepare_checkouts()
    ]
    (seconds, value), (released_seconds, released_value) = (map(float, o.split()) for o in outputs)
    yield report_speedup("Supremum at d = 1000, n = 5120", RELEASE, seconds, released_seconds, 4)
    measured = f"{value:.4f} against {released_value:.4f}"
    yield ResultRow("Its value", RELEASE, measured, "no lower", value >= released_value)
