"""Executing one job, in a process of its own whose working directory is the run directory.

This module imports no numerical library before it has set the environment, and it moves the
outputs into place only after the job has succeeded.
"""

import gc
import os
import shutil
import sys
import tempfile
import threading
import time
import traceback
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

import psutil

from logbarron.config.paths import RUN_TOKEN_FILE, RUN_TOKEN_VARIABLE, SCRATCH_DIRECTORY
from logbarron.jobs.checks import CHECKS_KEY, write_checks
from logbarron.jobs.files import JobFiles
from logbarron.jobs.records import (
    JobRecord,
    compute_checksum,
    compute_provenance,
    compute_settings_hash,
    list_input_paths,
    read_records,
    read_upstream_records,
    write_record,
)
from logbarron.pipeline.environment import build_job_environment

ERROR_PREFIX = "error: "
POLL_INTERVAL_SECONDS = 0.1


class _JobMonitor(threading.Thread):
    """Samples the peak memory, and ends the job when a newer run has locked the directory."""

    def __init__(self, run_directory: Path) -> None:
        super().__init__(daemon=True)
        self._token_file = run_directory / RUN_TOKEN_FILE
        self._token = os.environ.get(RUN_TOKEN_VARIABLE)
        self.peak_bytes = 0

    def poll_state(self) -> None:
        if self._token and self._token_file.read_text() != self._token:
            os._exit(1)  # this job must not overwrite the results of the newer run
        self.peak_bytes = max(self.peak_bytes, psutil.Process().memory_info().rss)

    def run(self) -> None:
        while True:
            self.poll_state()
            time.sleep(POLL_INTERVAL_SECONDS)


class _NamedFiles(dict[str, Any]):
    """A rule's inputs or outputs, with an error message for a key that the rule lacks."""

    def __missing__(self, key: str) -> None:
        raise ValueError(f"the rule has no file named {key!r}; it has {', '.join(self) or 'none'}")


def _import_job_module(name: str) -> ModuleType:
    # Imports are half of a short job, and the garbage collector would scan them repeatedly.
    gc.disable()
    module = import_module(name)
    gc.freeze()
    gc.set_threshold(20_000)
    gc.enable()
    return module


def _create_job_files(job: dict[str, Any], run_directory: Path, scratch: Path) -> JobFiles:
    inputs = {key: [run_directory / path for path in paths] for key, paths in job["inputs"].items()}
    if job["user_file"]:
        inputs["user"] = [Path(os.path.normpath(run_directory / job["user_file"]))]
    outputs = {key: scratch / f"{key}{Path(path).suffix}" for key, path in job["outputs"].items()}
    upstream_records = read_upstream_records(run_directory, list_input_paths(job))
    return JobFiles(_NamedFiles(inputs), _NamedFiles(outputs), upstream_records, run_directory)


def _call_job_module(job: dict[str, Any], files: JobFiles) -> None:
    identity = job["identity"]
    checks = _import_job_module(identity["module"]).run_job(files, **identity["settings"])
    if CHECKS_KEY in files.outputs:
        write_checks(files.outputs[CHECKS_KEY], checks or [])
    elif checks:
        raise ValueError(f"run_job returned checks, but the rule has no output named {CHECKS_KEY}")
    for key, path in files.outputs.items():
        if not path.is_file():
            raise ValueError(f"{identity['module']}.run_job did not write the output {key!r}")
    if "user" in files.inputs and job["user_file"]:
        user_file = files.inputs["user"][0]
        if compute_checksum(user_file) != identity["user_checksum"]:
            raise ValueError(f"{user_file} changed during the run; repeat the command")


def _start_record(rule: str, job: dict[str, Any], run_directory: Path) -> JobRecord:
    input_paths = list_input_paths(job)
    parents = read_records(run_directory, input_paths)
    return {
        "rule": rule,
        "identity": job["identity"],
        "inputs": job["inputs"],
        "outputs": job["outputs"],
        "checksums": {path: compute_checksum(run_directory / path) for path in input_paths},
        "provenance": compute_provenance(job["identity"], parents),
        "settings_hash": compute_settings_hash(job["identity"], parents),
    }


def execute_job(rule: str, job: dict[str, Any]) -> None:
    start_time = time.perf_counter()
    run_directory = Path.cwd()
    monitor = _JobMonitor(run_directory)
    monitor.start()
    (run_directory / SCRATCH_DIRECTORY).mkdir(parents=True, exist_ok=True)
    scratch_directory = Path(tempfile.mkdtemp(dir=run_directory / SCRATCH_DIRECTORY))
    environment = build_job_environment(os.environ, scratch_directory)
    os.environ.clear()
    os.environ.update(environment)

    record = _start_record(rule, job, run_directory)
    files = _create_job_files(job, run_directory, scratch_directory)
    os.chdir(scratch_directory)  # Matplotlib and Numba read configuration files from here
    _call_job_module(job, files)
    os.chdir(run_directory)

    monitor.poll_state()
    for key, path in job["outputs"].items():
        record["checksums"][path] = compute_checksum(files.outputs[key])
    record["mtime_ns"] = max(path.stat().st_mtime_ns for path in files.outputs.values())
    record["usage"] = {
        "seconds": round(time.perf_counter() - start_time, 2),
        "processor_seconds": round(time.process_time(), 2),
        "megabytes": round(monitor.peak_bytes / 2**20),
    }
    # The record is written first, so that every output in place is known to be ours.
    write_record(run_directory, record)
    for key, path in job["outputs"].items():
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        shutil.move(files.outputs[key], path)
    shutil.rmtree(scratch_directory)


def execute_and_report(rule: str, job: dict[str, Any]) -> int:
    """Execute a job, print the cause of a failure to its log, and return its exit code."""
    try:
        execute_job(rule, job)
    except ValueError as error:
        cause = str(error)
    except (Exception, SystemExit) as error:
        traceback.print_exc()
        frame = traceback.extract_tb(error.__traceback__)[-1]
        cause = f"{error!r} at {frame.filename}, line {frame.lineno}"
    else:
        sys.stdout.flush()
        return 0
    sys.stdout.flush()
    print(f"{ERROR_PREFIX}{cause}", file=sys.stderr, flush=True)
    return 1
