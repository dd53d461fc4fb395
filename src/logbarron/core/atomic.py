"""Atomic file writes: a reader sees either the old file or the complete new one.

The job runner imports this module before it sets the environment, so it must not import NumPy.
"""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def write_atomically(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a temporary path, and rename that file to `path` if the block succeeds."""
    final_path = Path(path).resolve()
    if not final_path.parent.is_dir():
        raise ValueError(f"cannot write {path}: the directory {final_path.parent} does not exist")
    if final_path.is_dir():
        raise ValueError(f"cannot write {path}: it is a directory")
    temporary_path = final_path.with_name(f".{uuid.uuid4().hex}{final_path.suffix}")
    try:
        yield temporary_path
        temporary_path.replace(final_path)
    finally:
        temporary_path.unlink(missing_ok=True)
