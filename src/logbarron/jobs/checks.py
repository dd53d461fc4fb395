"""Reading and writing tables of checks. As a job, this module merges them into one."""

import csv
from collections.abc import Iterable
from pathlib import Path

from logbarron.jobs.files import Check, JobFiles

CHECKS_KEY = "checks"  # the runner writes a job's checks to the output of this name


def write_checks(path: Path, checks: Iterable[Check]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(Check._fields)
        writer.writerows(check._replace(passed=bool(check.passed)) for check in checks)


def read_checks(paths: Iterable[Path]) -> list[Check]:
    """Return the distinct checks of these tables, sorted by id."""
    checks = set()
    for path in paths:
        with path.open(encoding="utf-8", newline="") as file:
            for row in csv.DictReader(file):
                passed = row.pop("passed") == "True"
                checks.add(Check(passed=passed, **row))
    return sorted(checks)


def run_job(files: JobFiles) -> list[Check]:
    return read_checks(files.inputs[CHECKS_KEY])
