"""Whether a finished run's outputs are unmodified, and whether any job would run again."""

from importlib import metadata
from pathlib import Path

from logbarron.config.loader import find_changed_settings, flatten_settings, load_settings
from logbarron.config.paths import MANIFEST
from logbarron.config.sources import FlatSettings, map_paths
from logbarron.jobs.records import compute_checksum, read_record
from logbarron.pipeline.fingerprint import PYTHON_VERSION
from logbarron.pipeline.last_run import hash_run_inputs, is_snapshot_current
from logbarron.pipeline.reproduce import find_stale_jobs
from logbarron.report.manifest import Manifest

MAX_LISTED_NAMES = 8


def find_integrity_faults(run_directory: Path, manifest: Manifest) -> list[str]:
    """Return a sentence for each reason why the outputs are not those of a new, equal run."""
    run_directory = run_directory.resolve()
    # A modified output also makes jobs stale, so the first kind of fault found is the cause.
    return _find_modified_outputs(run_directory, manifest) or _find_stale_results(
        run_directory, manifest
    )


def _find_modified_outputs(run_directory: Path, manifest: Manifest) -> list[str]:
    expected_checksums = {path: entry["sha256"] for path, entry in manifest["outputs"].items()}
    if record := read_record(run_directory, MANIFEST.as_posix()):
        expected_checksums[MANIFEST.as_posix()] = record["checksums"][MANIFEST.as_posix()]
    faults = []
    for path, expected in expected_checksums.items():
        actual = compute_checksum(run_directory / path)
        if actual is None:
            faults.append(f"{path} is missing")
        elif actual != expected:
            faults.append(f"{path} has changed since the run")
    return faults


def _find_stale_results(run_directory: Path, manifest: Manifest) -> list[str]:
    overrides = _restore_overrides(run_directory, manifest)
    settings = load_settings(run_directory, overrides)
    if changed := find_changed_settings(flatten_settings(settings), manifest["settings"]):
        return [f"the settings files have changed since the run: {_format_names(list(changed))}"]
    inputs_hash = hash_run_inputs(run_directory, settings, list(overrides))
    if is_snapshot_current(run_directory, inputs_hash, ["all"]):
        return []
    stale_jobs = find_stale_jobs(run_directory, overrides, ["results/report.html"])
    if not stale_jobs:
        return []
    return [
        *_describe_library_changes(manifest),
        f"code, libraries or input files have changed, and {len(stale_jobs)} job(s) would run "
        f"again: {_format_names(stale_jobs)}",
    ]


def _restore_overrides(run_directory: Path, manifest: Manifest) -> FlatSettings:
    """Return the settings that the run's command line gave."""
    overrides = {key: manifest["settings"][key] for key in manifest["overridden_keys"]}
    return map_paths(overrides, lambda _, path: str((run_directory / path).resolve()))


def _describe_library_changes(manifest: Manifest) -> list[str]:
    sentences = []
    for name, recorded in manifest["libraries"].items():
        try:
            installed = PYTHON_VERSION if name == "python" else metadata.version(name)
        except metadata.PackageNotFoundError:
            installed = "not installed"
        if installed != recorded:
            sentences.append(f"{name} was {recorded} in the run, and is {installed} now")
    return sentences


def _format_names(names: list[str]) -> str:
    text = ", ".join(names[:MAX_LISTED_NAMES])
    return f"{text}, ..." if len(names) > MAX_LISTED_NAMES else text
