"""The lock that allows one run at a time in a run directory."""

import os
import shutil
import uuid
from pathlib import Path

from filelock import FileLock, Timeout

from logbarron.config.paths import (
    RUN_TOKEN_FILE,
    RUN_TOKEN_VARIABLE,
    SCRATCH_DIRECTORY,
    STATE_DIRECTORY,
)
from logbarron.core.atomic import write_atomically

_held_locks: dict[Path, FileLock] = {}


def acquire_run_lock(run_directory: Path) -> None:
    """Lock the directory until this process ends, and remove what a killed run left behind.

    The operating system releases the lock however the process ends.
    """
    run_directory = run_directory.resolve()
    if run_directory in _held_locks:
        return
    (run_directory / STATE_DIRECTORY).mkdir(parents=True, exist_ok=True)
    lock = FileLock(run_directory / STATE_DIRECTORY / "lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise ValueError(
            f"another run is working in {run_directory}; wait for it, or choose another directory"
        ) from None
    _held_locks[run_directory] = lock
    # Orphaned jobs of an earlier run exit when they see a new token.
    os.environ[RUN_TOKEN_VARIABLE] = uuid.uuid4().hex
    with write_atomically(run_directory / RUN_TOKEN_FILE) as temporary_path:
        temporary_path.write_text(os.environ[RUN_TOKEN_VARIABLE])
    shutil.rmtree(run_directory / SCRATCH_DIRECTORY, ignore_errors=True)


def has_run_lock(run_directory: Path) -> bool:
    return run_directory.resolve() in _held_locks
