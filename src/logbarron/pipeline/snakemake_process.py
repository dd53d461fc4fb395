"""Running Snakemake's command line in this process, and following its log events."""

import contextlib
import json
import logging
import os
import runpy
import shutil
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from logbarron.config.paths import SNAKEFILE, STATE_DIRECTORY
from logbarron.config.sources import FlatSettings
from logbarron.pipeline.job_definition import DAG_JOBS
from logbarron.pipeline.workflow_state import SETTINGS_FILE_KEY

RESERVED_OPTIONS = {"--config", "-C", "--configfile", "--configfiles", "--directory", "-d"}


class SnakemakeEvents(logging.Filter):
    """Collects the events that Snakemake logs, with the fields that its logger plugins receive."""

    def __init__(self) -> None:
        super().__init__()
        self.is_silent = False  # whether to keep the events from Snakemake's own output
        self.started_jobs: dict[int, dict[str, Any]] = {}
        self.failed_jobs: list[dict[str, Any]] = []
        self.error_messages: list[str] = []

    def filter(self, record: logging.LogRecord) -> bool:
        fields = vars(record)
        event = fields.get("event")
        if event == "run_info" and fields.get("stats"):
            self.handle_run_start(fields["stats"]["total"])
        elif event == "job_info":
            self.started_jobs[fields["jobid"]] = _describe_logged_job(fields)
            self.handle_job_start(self.started_jobs[fields["jobid"]])
        elif event == "job_finished" and fields["job_id"] in self.started_jobs:
            self.handle_job_end(self.started_jobs[fields["job_id"]])
        elif event == "job_error":
            self.failed_jobs.append(_describe_logged_job(fields))
        elif event == "group_error":
            self.failed_jobs += map(_describe_logged_job, fields["job_error_info"])
        elif record.levelno >= logging.ERROR:
            self.error_messages.append(record.getMessage().strip())
        return not self.is_silent

    def handle_run_start(self, job_count: int) -> None:
        """Called once with the number of jobs to run."""

    def handle_job_start(self, job: dict[str, Any]) -> None:
        """Called when a job starts, or in a dry run when it would start."""

    def handle_job_end(self, job: dict[str, Any]) -> None:
        """Called when a job has succeeded."""


def _describe_logged_job(fields: dict[str, Any]) -> dict[str, Any]:
    # Snakemake appends notes such as " (report)" to the paths that it logs.
    outputs = [path.rpartition(" (")[0] or path for path in fields["output"]]
    logs = [path.rpartition(" (")[0] or path for path in fields["log"]]
    name = fields.get("rule_name") or fields["name"]
    for path in outputs:
        if path in DAG_JOBS:
            name = DAG_JOBS[path]["identity"]["name"]
    return {"name": name, "outputs": outputs, "logs": logs}


def validate_extra_arguments(arguments: Sequence[str]) -> None:
    """Refuse arguments for Snakemake that would conflict with ours, or make it wait forever."""
    words = _split_assignments(arguments)
    if RESERVED_OPTIONS & set(words):
        raise ValueError(
            "give settings and the directory before `--`, with --set, --config or --dir"
        )
    executors = _get_option_values(words, "--executor") + _get_option_values(words, "-e")
    for profile in _get_option_values(words, "--profile"):
        for profile_file in Path(profile).glob("config*.yaml"):
            executors.append((YAML(typ="safe").load(profile_file) or {}).get("executor", ""))
    if "slurm" in executors and not shutil.which("sbatch"):
        raise ValueError("the Slurm executor needs `sbatch`, which is not on PATH")


def run_snakemake(
    run_directory: Path,
    overrides: FlatSettings,
    targets: Sequence[str],
    options: Sequence[str],
    events: SnakemakeEvents,
    *,
    read_only: bool = False,
    silent: bool = False,
) -> bool:
    """Run the workflow, and return whether it succeeded.

    Snakemake runs in this process, so that after `kill -9` no process still holds the run lock.
    """
    with contextlib.ExitStack() as stack:
        temporary_directory = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        # Cluster nodes read this file too. A read-only command must not write to the run directory.
        state_directory = temporary_directory if read_only else run_directory / STATE_DIRECTORY
        settings_file = state_directory / "overrides.json"
        settings_file.write_text(json.dumps(overrides, ensure_ascii=False), encoding="utf-8")
        if not run_directory.is_dir():
            run_directory = temporary_directory

        arguments = [*targets, "--snakefile", str(SNAKEFILE), "--directory", str(run_directory)]
        arguments += ["--config", f"{SETTINGS_FILE_KEY}={settings_file}"]
        # The run lock guards the directory, and the job records identify incomplete outputs.
        arguments += ["--nolock", "--rerun-incomplete", "--scheduler", "greedy"]
        arguments += ["--workflow-profile", "none", *options]

        os.environ.pop("SNAKEMAKE_PROFILE", None)
        if not os.access(Path.home(), os.W_OK):  # Snakemake needs a writable cache
            os.environ.setdefault("XDG_CACHE_HOME", str(temporary_directory))
        events.is_silent = silent
        logger = logging.getLogger("snakemake.logging")
        logger.addFilter(events)
        stack.callback(logger.removeFilter, events)
        stack.callback(os.chdir, Path.cwd())
        return _call_main_module(arguments)


def _call_main_module(arguments: list[str]) -> bool:
    original_arguments, sys.argv = sys.argv, ["snakemake", *arguments]
    try:
        runpy.run_module("snakemake", run_name="__main__")
    except SystemExit as stop:
        if isinstance(stop.code, str):  # the rules stop in this way on invalid input
            raise ValueError(stop.code.removeprefix("error: ")) from None
        return not stop.code
    finally:
        sys.argv = original_arguments
    return True


def _split_assignments(arguments: Sequence[str]) -> list[str]:
    """Convert ["--a=b"] to ["--a", "b"]."""
    words = []
    for argument in arguments:
        words += argument.split("=", 1) if argument.startswith("-") else [argument]
    return words


def _get_option_values(words: list[str], option: str) -> list[str]:
    return [words[index + 1] for index, word in enumerate(words[:-1]) if word == option]
