"""The interface of a job module: `run_job(files, **settings) -> list[Check] | None`."""

from pathlib import Path
from typing import Any, NamedTuple


class JobFiles(NamedTuple):
    """The files of one job.

    Attributes:
        inputs: The paths of each named input of the rule. A user's data file has the key "user".
        outputs: The temporary path to write, for each named output of the rule.
        upstream_records: The job records of all jobs on which this one depends, parents first.
        run_directory: The directory to which the paths in the records are relative.
    """

    inputs: dict[str, list[Path]]
    outputs: dict[str, Path]
    upstream_records: list[dict[str, Any]]
    run_directory: Path = Path()


class Check(NamedTuple):
    """A check of our own work. Claims that depend on its `subject` require it to pass."""

    id: str
    subject: str
    passed: bool
    measured: str
    criterion: str
