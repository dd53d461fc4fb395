"""The state that the rules share while Snakemake builds and runs one DAG."""

import os
import sys
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from logbarron.config.loader import load_overrides, load_settings
from logbarron.config.paths import RUN_TOKEN_VARIABLE
from logbarron.config.sources import FlatSettings
from logbarron.jobs.records import is_record_current, read_record
from logbarron.pipeline.fingerprint import CodeFingerprinter
from logbarron.pipeline.job_definition import DAG_JOBS, JobDefinition, PathSource, SettingsSource
from logbarron.pipeline.lock import acquire_run_lock, has_run_lock
from logbarron.pipeline.ownership import back_up_foreign_files, is_project_file

# An input of every job. It is rewritten when a job is stale, so it is newer than every output.
TRIGGER_FILE = Path(".snakemake/logbarron-trigger")
SETTINGS_FILE_KEY = "settings_file"


@contextmanager
def exit_on_invalid_input() -> Iterator[None]:
    """Stop Snakemake with a one-line error, where it would print a traceback."""
    try:
        yield
    except (ValueError, OSError) as error:
        sys.exit(f"error: {error}")


def read_snakemake_overrides(workflow: Any) -> FlatSettings:
    """Read Snakemake's --configfile and --config arguments with our own loader.

    Snakemake's parse of them loses types and repeated keys. This function is the only use of a
    non-public attribute of Snakemake.
    """
    arguments = workflow.config_settings
    files, assignments = list(arguments.configfiles), []
    for assignment in arguments.config_args or []:
        key, _, value = assignment.partition("=")
        if key == SETTINGS_FILE_KEY:
            files.append(Path(value))
        else:
            assignments.append(assignment)
    return load_overrides(files, assignments)


class WorkflowState:
    """The settings of the run in the working directory, and the jobs that its DAG contains."""

    def __init__(self, overrides: FlatSettings) -> None:
        self.run_directory = Path.cwd()
        self.overrides = overrides
        self.settings = load_settings(self.run_directory, overrides)
        self._fingerprinter = CodeFingerprinter()
        self._is_trigger_new = False
        DAG_JOBS.clear()

    def define_job(
        self,
        module: str,
        settings: SettingsSource | None = None,
        *,
        name: str | None = None,
        sources: Sequence[Path] = (),
        uses: Sequence[str] = (),
        user_file: PathSource = None,
    ) -> JobDefinition:
        """Return the `job` parameter of a rule.

        Args:
            module: The module whose `run_job` does the work, relative to the logbarron package.
            settings: The keyword arguments of `run_job`, or a function of the wildcards that
                returns them. The job sees no other setting.
            name: The job's name, which may contain wildcards. The default is the stem of
                its first output, followed by its wildcards.
            sources: Files of the project that the job reads, such as templates.
            uses: Modules and libraries that the job runs without importing them.
            user_file: A user's data file, or a function of the wildcards that returns its path.
        """
        return JobDefinition(
            fingerprinter=self._fingerprinter,
            run_directory=self.run_directory,
            module=module,
            settings=settings or {},
            name=name,
            sources=sources,
            uses=uses,
            user_file=user_file,
        )

    def is_job_current(self, rule_name: str, rules: Any, wildcards: Any) -> bool:
        """Compare one job of the rule `rule_name`, in Snakemake's `rules`, with its record."""
        from snakemake.exceptions import WorkflowError  # a run with nothing to do skips this import

        try:
            rule = getattr(rules, rule_name)
            inputs = {key: _expand_paths(paths, wildcards) for key, paths in rule.input.items()}
            outputs = {key: _expand_paths(path, wildcards)[0] for key, path in rule.output.items()}
        except (WorkflowError, AttributeError, KeyError):
            sys.exit(f'error: rerun_if_stale("{rule_name}") must name the rule that contains it')
        with exit_on_invalid_input():
            job = rule.params.job.describe_job(dict(wildcards.items()), inputs, outputs)
        job["rule"] = rule_name
        job["logs"] = _expand_paths(rule.log, wildcards)
        DAG_JOBS[next(iter(outputs.values()))] = job

        is_current = is_record_current(self.run_directory, job)
        if is_current:
            self._restore_mtimes(outputs.values())
        self._prepare_trigger(must_be_new=not is_current)
        return is_current

    def start_run(self) -> None:
        """Take the lock, and move aside users' files that Snakemake would delete."""
        acquire_run_lock(self.run_directory)
        paths = [
            path for job in DAG_JOBS.values() for path in [*job["outputs"].values(), *job["logs"]]
        ]
        for path, destination in back_up_foreign_files(self.run_directory, paths).items():
            print(
                f"{path} is not as logbarron wrote it, so it was moved to {destination}",
                file=sys.stderr,
            )

    def finish_run(self) -> None:
        """Undo Snakemake's touch of new outputs, so that a later dry run has no time to restore."""
        paths = [path for job in DAG_JOBS.values() for path in job["outputs"].values()]
        self._restore_mtimes(path for path in paths if is_project_file(self.run_directory, path))

    def _restore_mtimes(self, output_paths: Iterable[str]) -> None:
        """Undo a touch or a copy, after which Snakemake would rerun the jobs downstream."""
        for path in output_paths:
            record = read_record(self.run_directory, path)
            assert record is not None
            if (self.run_directory / path).stat().st_mtime_ns != record["mtime_ns"]:
                os.utime(self.run_directory / path, ns=(record["mtime_ns"], record["mtime_ns"]))

    def _prepare_trigger(self, must_be_new: bool) -> None:
        path = self.run_directory / TRIGGER_FILE
        # On a cluster node the run has already started, and a new trigger would postdate outputs.
        is_worker = RUN_TOKEN_VARIABLE in os.environ and not has_run_lock(self.run_directory)
        if not path.exists() or (must_be_new and not self._is_trigger_new and not is_worker):
            path.parent.mkdir(exist_ok=True)
            path.write_text(uuid.uuid4().hex)  # Snakemake compares contents as well as times
            self._is_trigger_new = True


def _expand_paths(patterns: Any, wildcards: Any) -> list[str]:
    if isinstance(patterns, str):
        return [str(patterns).format(**dict(wildcards.items()))]
    if callable(patterns):
        paths = patterns(wildcards)
        return [str(paths)] if isinstance(paths, str) else [str(path) for path in paths]
    return [path for pattern in patterns for path in _expand_paths(pattern, wildcards)]
