"""`logbarron reproduce`: Snakemake with a progress display and short error messages."""

import contextlib
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from logbarron.config.loader import load_settings
from logbarron.config.sources import FlatSettings
from logbarron.jobs.audit import collect_checks, require_checks_passed
from logbarron.jobs.records import read_records
from logbarron.pipeline.console import console
from logbarron.pipeline.execution import ERROR_PREFIX
from logbarron.pipeline.job_definition import DAG_JOBS
from logbarron.pipeline.job_server import PRELOADED_MODULES, start_job_server
from logbarron.pipeline.last_run import hash_run_inputs, is_snapshot_current, write_snapshot
from logbarron.pipeline.lock import acquire_run_lock
from logbarron.pipeline.progress import ProgressDisplay
from logbarron.pipeline.snakemake_process import (
    SnakemakeEvents,
    run_snakemake,
    validate_extra_arguments,
)
from logbarron.pipeline.target_names import resolve_targets

QUIET_OPTIONS = ["--quiet", "all"]
# With these options, Snakemake only describes the workflow.
READ_ONLY_OPTIONS = {
    "--dry-run", "--dryrun", "-n", "--dag", "--rulegraph", "--filegraph", "--report",
    "--list-rules", "--list", "-l", "--summary", "-S", "--detailed-summary", "-D", "--lint",
}  # fmt: skip
NOTHING_TO_DO = "Nothing to be done: all results are up to date."
MAIN_RESULTS = ["results/report.html", "results/claims.csv", "figures"]


def reproduce_results(
    run_directory: Path,
    overrides: FlatSettings,
    target_names: Sequence[str] = (),
    *,
    core_count: int | None = None,
    dry_run: bool = False,
    extra_arguments: Sequence[str] = (),
) -> None:
    """Build the named targets, or everything. Raise ValueError if a job or a check fails."""
    start_time = time.perf_counter()
    settings = load_settings(run_directory, overrides)
    targets = resolve_targets(target_names, settings)
    validate_extra_arguments(extra_arguments)
    absolute_directory = run_directory.resolve()

    if READ_ONLY_OPTIONS & {argument.partition("=")[0] for argument in extra_arguments}:
        options = ["--cores", "1", *extra_arguments]
        events = SnakemakeEvents()
        if not run_snakemake(
            absolute_directory, overrides, targets, options, events, read_only=True
        ):
            raise ValueError(_describe_failure(run_directory, events))
        return
    if dry_run:
        _print_stale_jobs(find_stale_jobs(absolute_directory, overrides, targets, extra_arguments))
        return

    acquire_run_lock(absolute_directory)
    inputs_hash = hash_run_inputs(absolute_directory, settings, list(overrides))
    if not extra_arguments and is_snapshot_current(absolute_directory, inputs_hash, targets):
        console.print(NOTHING_TO_DO)
        jobs = read_records(absolute_directory, targets)
    else:
        core_count = core_count or _count_cores()
        options = ["--cores", str(core_count), *(extra_arguments or QUIET_OPTIONS)]
        with contextlib.ExitStack() as stack:
            if not extra_arguments:  # these can select an executor that runs jobs elsewhere
                libraries = _select_preload_libraries(targets, core_count)
                stack.enter_context(start_job_server(absolute_directory, libraries))
            _run_jobs(run_directory, overrides, targets, options, settings.preset)
        jobs = list(DAG_JOBS.values())
        if targets == ["all"] and not extra_arguments:
            write_snapshot(absolute_directory, inputs_hash)

    console.print(f"Done in {time.perf_counter() - start_time:.1f} s. The results are in:")
    for path in _list_result_paths(targets, jobs):
        console.print(f"  {run_directory / path}")


def find_stale_jobs(
    run_directory: Path,
    overrides: FlatSettings,
    targets: Sequence[str],
    extra_arguments: Sequence[str] = (),
) -> list[str]:
    """Return the names of the jobs that Snakemake's dry run would start."""
    events = SnakemakeEvents()
    options = ["--cores", "1", *extra_arguments, "--dry-run"]
    if not run_snakemake(
        run_directory, overrides, targets, options, events, read_only=True, silent=True
    ):
        raise ValueError(_describe_failure(run_directory, events))
    return [job["name"] for job in events.started_jobs.values()]


def _print_stale_jobs(job_names: list[str]) -> None:
    if job_names:
        console.print(f"{len(job_names)} job(s) would run:")
        console.print("\n".join(f"  {name}" for name in job_names))
    else:
        console.print(NOTHING_TO_DO)


def _select_preload_libraries(targets: list[str], core_count: int) -> list[str]:
    """Return the libraries that a second core can import while Snakemake builds the DAG."""
    if core_count == 1:
        return []
    if targets == ["all"]:
        return list(PRELOADED_MODULES)
    has_figure = any(target.startswith("figures/") for target in targets)
    return ["pandas", "matplotlib"] if has_figure else ["pandas"]


def _count_cores() -> int:
    import joblib  # slow to import; it knows CPU affinity and cgroup quotas

    return int(joblib.cpu_count())


def _run_jobs(
    run_directory: Path,
    overrides: FlatSettings,
    targets: list[str],
    options: list[str],
    preset: str,
) -> None:
    absolute_directory = run_directory.resolve()
    display = ProgressDisplay(preset)
    with display.progress_bar:
        succeeded = run_snakemake(absolute_directory, overrides, targets, options, display)
    if not succeeded:
        raise ValueError(_describe_failure(run_directory, display))
    if not display.finished_count:
        console.print(NOTHING_TO_DO)
    # A failed check fails every command that depends on it, also when its job is cached.
    records = [
        record
        for record in read_records(absolute_directory, DAG_JOBS)
        if all((absolute_directory / path).exists() for path in record["outputs"].values())
    ]
    require_checks_passed(collect_checks(absolute_directory, records))


def _list_result_paths(targets: list[str], jobs: list[dict[str, Any]]) -> list[str]:
    paths = []
    for target in targets:
        for job in jobs:
            if target in job["outputs"].values() or (target == job["rule"] and target != "all"):
                paths += job["outputs"].values()
    if targets == ["all"]:
        return MAIN_RESULTS
    return paths or ["results"]


def _describe_failure(run_directory: Path, events: SnakemakeEvents) -> str:
    failed_jobs = {job["name"]: job for job in events.failed_jobs}
    if failed_jobs:
        return "\n".join(_describe_failed_job(run_directory, job) for job in failed_jobs.values())
    if events.error_messages:
        # The cause is at the end of a traceback.
        message = events.error_messages[0]
        return message.splitlines()[-1] if message.startswith("Traceback") else message
    return "the run was interrupted; repeat the command to continue it"


def _describe_failed_job(run_directory: Path, job: dict[str, Any]) -> str:
    log_paths = [run_directory / path for path in job["logs"] if (run_directory / path).is_file()]
    if not log_paths:
        return f"job {job['name']} failed, and it has no log"
    log_text = log_paths[0].read_text("utf-8", "replace").strip()
    _, prefix, cause = log_text.partition(f"\n{ERROR_PREFIX}")
    if not prefix:
        cause = f"it was killed or crashed; its log ends with {log_text[-200:]!r}"
    return f"job {job['name']} failed: {cause}\n  log: {log_paths[0]}"
