"""The versioned .npz archive of a network."""

import zipfile
import zlib
from typing import Any

import numpy as np

from logbarron.core.atomic import write_atomically
from logbarron.core.box import Box
from logbarron.core.types import PathLike
from logbarron.core.validation import validate_path

FORMAT_VERSION = 1


def write_archive(path: PathLike, kind: str, domain: Box, arrays: dict[str, Any]) -> None:
    if validate_path("path", path).suffix.lower() == ".onnx":
        raise ValueError(
            f"path must not end in .onnx, because save writes .npz: use to_onnx for {path}"
        )
    header: dict[str, Any]
    header = {"format": FORMAT_VERSION, "kind": kind, "lower": domain.lower, "upper": domain.upper}
    with write_atomically(path) as temporary_path, temporary_path.open("wb") as file:
        np.savez(file, allow_pickle=False, **header, **arrays)


def read_archive(path: PathLike) -> tuple[str, Box, dict[str, Any]]:
    """Return the kind, the domain and the remaining arrays of the archive at `path`."""
    with validate_path("path", path).open("rb") as file:
        try:
            with np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
                arrays = dict(archive)
            version, kind = int(arrays.pop("format")), str(arrays.pop("kind"))
            if version == FORMAT_VERSION:
                return kind, Box(arrays.pop("lower"), arrays.pop("upper")), arrays
        except (KeyError, TypeError, ValueError, EOFError, zipfile.BadZipFile, zlib.error):
            raise ValueError(f"{path} is damaged, or is not a logbarron network") from None
    raise ValueError(
        f"{path} has format version {version}, and this release of logbarron reads "
        f"version {FORMAT_VERSION}: upgrade logbarron"
    )
