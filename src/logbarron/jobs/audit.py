"""The last job of a run, which fails if any check of our own work failed."""

from collections.abc import Iterable
from pathlib import Path

from logbarron.jobs.checks import CHECKS_KEY, read_checks
from logbarron.jobs.files import Check, JobFiles
from logbarron.jobs.records import JobRecord

MAX_LISTED_CHECKS = 10


def collect_checks(run_directory: Path, records: Iterable[JobRecord]) -> list[Check]:
    """Return the checks that the recorded jobs wrote."""
    paths = [record["outputs"].get(CHECKS_KEY) for record in records]
    return read_checks(run_directory / path for path in paths if path)


def require_checks_passed(checks: list[Check]) -> None:
    failed_checks = [check for check in checks if not check.passed]
    if failed_checks:
        lines = [f"{len(failed_checks)} of the checks of our own work failed:"]
        for check in failed_checks[:MAX_LISTED_CHECKS]:
            lines.append(f"  {check.id}: {check.measured}; expected {check.criterion}")
        raise ValueError("\n".join(lines))


def run_job(files: JobFiles) -> None:
    checks = collect_checks(files.run_directory, files.upstream_records)
    require_checks_passed(checks)
    files.outputs["audit"].write_text(f"All {len(checks)} checks passed.\n", newline="\n")
