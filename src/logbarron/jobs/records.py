"""Job records, which state how each output file was made.

A record is a JSON object. A copy is stored for each output, at results/.records/OUTPUT.json.

    identity       name, module, settings, code hash, library versions and source checksums
    inputs         the paths of each named input
    outputs        the path of each named output
    checksums      SHA-256 of every input and output
    provenance     hash of the identity and of the parents' provenance
    settings_hash  the same without code and libraries: equal hashes should give equal numbers
    rule, mtime_ns and usage
"""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from logbarron.core.atomic import write_atomically

JobRecord = dict[str, Any]
RECORD_DIRECTORY = Path("results/.records")
HASH_LENGTH = 12


def hash_json(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def compute_checksum(path: Path) -> str | None:
    """Return the SHA-256 of a file, or None if it cannot be read."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None


def get_record_path(run_directory: Path, output_path: str) -> Path:
    return run_directory / RECORD_DIRECTORY / f"{output_path}.json"


def read_record(run_directory: Path, output_path: str) -> JobRecord | None:
    """Return the record of an output, or None if it is missing or was modified."""
    try:
        record = json.loads(get_record_path(run_directory, output_path).read_bytes())
        stored_hash = record.pop("record_hash")
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return None
    return record if stored_hash == hash_json(record) else None


def write_record(run_directory: Path, record: JobRecord) -> None:
    text = json.dumps(record | {"record_hash": hash_json(record)}, indent=1)
    for output_path in record["outputs"].values():
        record_path = get_record_path(run_directory, output_path)
        record_path.parent.mkdir(parents=True, exist_ok=True)
        with write_atomically(record_path) as temporary_path:
            temporary_path.write_text(text, encoding="utf-8", newline="\n")


def list_input_paths(job: dict[str, Any]) -> list[str]:
    return [path for paths in job["inputs"].values() for path in paths]


def read_records(run_directory: Path, output_paths: Iterable[str]) -> list[JobRecord]:
    """Return the distinct records of these files. A file that no job wrote is skipped."""
    records = (read_record(run_directory, path) for path in output_paths)
    return list({record["provenance"]: record for record in records if record}.values())


def read_upstream_records(run_directory: Path, output_paths: Iterable[str]) -> list[JobRecord]:
    """Return the records of these files and of all that they were made from, parents first."""
    records: dict[str, JobRecord] = {}

    def add_records(paths: Iterable[str]) -> None:
        for record in read_records(run_directory, paths):
            if record["provenance"] not in records:
                add_records(list_input_paths(record))
                records[record["provenance"]] = record

    add_records(output_paths)
    return list(records.values())


def compute_provenance(identity: dict[str, Any], parents: list[JobRecord]) -> str:
    return hash_json([identity, [parent["provenance"] for parent in parents]])


def compute_settings_hash(identity: dict[str, Any], parents: list[JobRecord]) -> str:
    parent_hashes = [parent["settings_hash"] for parent in parents]
    parts = [identity["name"], identity["settings"], identity["user_checksum"], parent_hashes]
    return hash_json(parts)[:HASH_LENGTH]


def is_record_current(run_directory: Path, job: dict[str, Any]) -> bool:
    """Return whether the files on disk are the result of `job` on its present inputs.

    `job` has the keys identity, inputs and outputs. Only its own files and its parents' records
    are examined; Snakemake propagates a rerun to the jobs downstream.
    """
    record, *copies = (read_record(run_directory, path) for path in job["outputs"].values())
    if record is None or any(copy != record for copy in copies):
        return False
    if record["inputs"] != job["inputs"] or record["outputs"] != job["outputs"]:
        return False
    parents = read_records(run_directory, list_input_paths(job))
    if record["provenance"] != compute_provenance(job["identity"], parents):
        return False
    return all(
        compute_checksum(run_directory / path) == checksum
        for path, checksum in record["checksums"].items()
    )
