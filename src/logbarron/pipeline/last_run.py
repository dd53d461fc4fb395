"""A snapshot of the last complete run, which avoids starting Snakemake when nothing has changed."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path

from logbarron.config.loader import flatten_settings
from logbarron.config.paths import (
    PACKAGE_DIRECTORY,
    PROJECT_DIRECTORY,
    STATE_DIRECTORY,
    WORKFLOW_DIRECTORY,
)
from logbarron.config.schema import Settings
from logbarron.config.sources import map_paths
from logbarron.core.atomic import write_atomically
from logbarron.jobs.records import (
    JobRecord,
    compute_checksum,
    hash_json,
    is_record_current,
    list_input_paths,
    read_upstream_records,
)
from logbarron.pipeline.target_names import list_rule_files

SNAPSHOT_FILE = STATE_DIRECTORY / "last-run.json"
FINAL_OUTPUT = "results/audit.txt"


def hash_run_inputs(run_directory: Path, settings: Settings, overridden_keys: Sequence[str]) -> str:
    """Hash the settings, the users' files, the source files and the installed libraries."""
    values = map_paths(
        flatten_settings(settings),
        lambda _, path: f"{path} {compute_checksum(run_directory / path)}",
    )
    source_paths = [*PACKAGE_DIRECTORY.rglob("*.py*"), *WORKFLOW_DIRECTORY.rglob("*")]
    source_checksums = {
        str(path): compute_checksum(path)
        for path in [*source_paths, *list_rule_files()]
        if "__pycache__" not in path.parts
    }
    # The name of a distribution's metadata directory contains its version.
    distributions = sorted(path.name for entry in sys.path for path in Path(entry).glob("*-info"))
    parts = [values, sorted(overridden_keys), source_checksums, distributions, sys.version]
    return hash_json(parts)


def write_snapshot(run_directory: Path, inputs_hash: str) -> None:
    records = read_upstream_records(run_directory, [FINAL_OUTPUT])
    with write_atomically(run_directory / SNAPSHOT_FILE) as temporary_path:
        temporary_path.write_text(_format_snapshot(inputs_hash, records))


def is_snapshot_current(run_directory: Path, inputs_hash: str, targets: Sequence[str]) -> bool:
    """Return True only if a complete run would have nothing to do, and it includes `targets`."""
    snapshot_path = run_directory / SNAPSHOT_FILE
    records = read_upstream_records(run_directory, [FINAL_OUTPUT])
    if not records or not snapshot_path.is_file():
        return False
    if snapshot_path.read_text() != _format_snapshot(inputs_hash, records):
        return False
    recorded_outputs = {path for record in records for path in record["outputs"].values()}
    if not recorded_outputs.issuperset(set(targets) - {"all"}):
        return False
    for record in records:
        # An input with no record comes from a rule that only Snakemake can examine.
        if not recorded_outputs.issuperset(list_input_paths(record)):
            return False
        for path, checksum in record["identity"]["sources"].items():
            if compute_checksum(PROJECT_DIRECTORY / path) != checksum:
                return False
        if not is_record_current(run_directory, record):
            return False
    return True


def _format_snapshot(inputs_hash: str, records: list[JobRecord]) -> str:
    return json.dumps([inputs_hash, [record["provenance"] for record in records]])
