"""Checking and writing the output files of commands, without destroying a user's file."""

import json
import os
import zipfile
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import NamedTuple

from logbarron.core.atomic import write_atomically
from logbarron.networks.base import ReluNetwork
from logbarron.networks.files import read_archive

MAX_ZIP_COMMENT_BYTES = 2**16 - 1


class ColumnRecord(NamedTuple):
    """The columns of the table to which a network was fitted."""

    input_names: list[str]
    value_name: str
    input_indices: list[int]
    column_count: int
    has_header: bool


def validate_output_path(
    option: str,
    path: Path,
    suffixes: tuple[str, ...],
    *,
    input_path: Path,
    force: bool,
    is_replaceable: Callable[[Path], bool] | None = None,
) -> None:
    """Raise unless `path` can be written and is new, empty, replaceable or forced."""
    if path.suffix.lower() not in suffixes:
        raise ValueError(f"{option} must end in {' or '.join(suffixes)}, not {path.name!r}")
    _validate_directory(option, path.resolve().parent)
    if not path.exists():
        return
    if not path.is_file():
        raise ValueError(f"{option}: {path} is not a regular file")
    if path.samefile(input_path):
        raise ValueError(f"{option}: {path} is the input file; choose another name")
    if force or path.stat().st_size == 0:
        return
    if is_replaceable is None:
        raise ValueError(f"{option}: {path} exists; choose another name, or pass --force")
    if not is_replaceable(path):
        raise ValueError(
            f"{option}: {path} exists and was not written by logbarron; "
            "choose another name, or pass --force"
        )


def validate_network_paths(paths: list[Path], *, input_path: Path, force: bool) -> None:
    if not paths:
        _validate_directory("--out", Path.cwd())
    for path in paths:
        validate_output_path(
            "--out",
            path,
            (".npz", ".onnx"),
            input_path=input_path,
            force=force,
            is_replaceable=_is_saved_network,
        )


def find_unused_path(path: Path) -> Path:
    """Return `path`, or the first of NAME-2, NAME-3, ... that does not exist."""
    numbered_paths = (path.with_stem(f"{path.stem}-{number}") for number in count(2))
    if not os.path.lexists(path):
        return path
    return next(candidate for candidate in numbered_paths if not os.path.lexists(candidate))


def save_network(
    network: ReluNetwork, paths: list[Path], input_path: Path, columns: ColumnRecord | None = None
) -> list[Path]:
    """Save `network` to `paths`, or to a new file named after `input_path`; return the paths."""
    paths = paths or [find_unused_path(Path(f"{input_path.stem}.npz"))]
    # Archives go first, because the ONNX export can exceed that format's size limit.
    for path in sorted(paths, key=lambda path: path.suffix.lower()):
        if path.suffix.lower() == ".onnx":
            network.to_onnx(path)
            continue
        with write_atomically(path) as temporary_path:
            network.save(temporary_path)
            if columns is not None:
                _write_column_record(temporary_path, columns)
    return paths


def read_column_record(path: Path) -> ColumnRecord | None:
    """Return the columns that `logbarron fit` recorded in the archive at `path`, if any."""
    with zipfile.ZipFile(path) as archive:
        try:
            return ColumnRecord(**json.loads(archive.comment))
        except (TypeError, ValueError):
            return None


def _write_column_record(path: Path, columns: ColumnRecord) -> None:
    # The zip comment leaves the arrays, and so the format version, unchanged.
    comment = json.dumps(columns._asdict()).encode()
    if len(comment) <= MAX_ZIP_COMMENT_BYTES:
        with zipfile.ZipFile(path, "a") as archive:
            archive.comment = comment


def _validate_directory(option: str, directory: Path) -> None:
    if not directory.is_dir():
        raise ValueError(f"{option}: the directory {directory} does not exist")
    if not os.access(directory, os.W_OK):
        raise ValueError(f"{option}: the directory {directory} is not writable")


def _is_saved_network(path: Path) -> bool:
    if path.suffix.lower() == ".npz":
        try:
            read_archive(path)
        except ValueError:
            return False
        return True

    import onnx
    from google.protobuf.message import DecodeError

    try:
        model = onnx.load(path, format="protobuf", load_external_data=False)
    except DecodeError:
        return False
    return model.producer_name == "logbarron"
