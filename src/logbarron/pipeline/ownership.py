"""Which files the project wrote. No other file is ever replaced or deleted."""

import contextlib
import itertools
import os
import shutil
from collections.abc import Iterable
from pathlib import Path

from logbarron.config.paths import BACKUP_DIRECTORY, LOG_DIRECTORY, STATE_DIRECTORY
from logbarron.jobs.records import RECORD_DIRECTORY, compute_checksum, get_record_path, read_record
from logbarron.pipeline.lock import acquire_run_lock
from logbarron.pipeline.runner import LOG_HEADER


def is_project_file(run_directory: Path, relative_path: str) -> bool:
    """Return whether the file is a job's log, or an output exactly as a job wrote it."""
    path = run_directory / relative_path
    if path.is_symlink() or not path.is_file():
        return False
    if Path(relative_path).is_relative_to(LOG_DIRECTORY) and path.suffix == ".log":
        with path.open("rb") as file:
            return file.read(len(LOG_HEADER)) in (LOG_HEADER.encode(), b"")
    record = read_record(run_directory, relative_path)
    return record is not None and record["checksums"].get(relative_path) == compute_checksum(path)


def back_up_foreign_files(run_directory: Path, relative_paths: Iterable[str]) -> dict[str, Path]:
    """Move aside each of these files that the project did not write. Return where they went."""
    foreign_paths = [
        path
        for path in relative_paths
        if os.path.lexists(run_directory / path) and not is_project_file(run_directory, path)
    ]
    candidates = (BACKUP_DIRECTORY / str(number) for number in itertools.count(1))
    backup_directory = next(path for path in candidates if not (run_directory / path).exists())
    destinations = {path: backup_directory / path for path in foreign_paths}
    for path, destination in destinations.items():
        (run_directory / destination).parent.mkdir(parents=True, exist_ok=True)
        shutil.move(run_directory / path, run_directory / destination)
    return destinations


def remove_project_files(run_directory: Path) -> int:
    """Delete the unmodified outputs, logs and records of all runs. Return the number of files."""
    record_directory = run_directory / RECORD_DIRECTORY
    if not record_directory.is_dir() and not (run_directory / STATE_DIRECTORY).is_dir():
        return 0
    acquire_run_lock(run_directory)
    output_paths = [
        path.relative_to(record_directory).as_posix().removesuffix(".json")
        for path in record_directory.rglob("*.json")
        if path.is_file()
    ]
    log_paths = [
        path.relative_to(run_directory).as_posix()
        for path in (run_directory / LOG_DIRECTORY).rglob("*.log")
    ]
    paths = [
        run_directory / path
        for path in output_paths + log_paths
        if is_project_file(run_directory, path)
    ]
    for path in paths + [get_record_path(run_directory, path) for path in output_paths]:
        path.unlink()
        _remove_empty_parents(path, run_directory)
    return len(paths)


def _remove_empty_parents(path: Path, run_directory: Path) -> None:
    with contextlib.suppress(OSError):  # raised at the first directory that is not empty
        for parent in path.relative_to(run_directory).parents[:-1]:
            (run_directory / parent).rmdir()
