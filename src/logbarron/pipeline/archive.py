"""`logbarron archive`: one zip file from which a finished run can be verified and repeated."""

import shutil
import tempfile
import tomllib
import zipfile
from pathlib import Path

from ruamel.yaml import YAML

from logbarron.config.loader import find_changed_settings, flatten_settings, load_settings
from logbarron.config.paths import (
    LOG_DIRECTORY,
    MANIFEST,
    OVERRIDES_FILE,
    PACKAGE_DIRECTORY,
    PROJECT_DIRECTORY,
    STATE_DIRECTORY,
)
from logbarron.config.sources import FlatSettings, map_paths
from logbarron.core.atomic import write_atomically
from logbarron.jobs.records import (
    HASH_LENGTH,
    compute_checksum,
    list_input_paths,
    read_upstream_records,
    write_record,
)
from logbarron.pipeline.console import console
from logbarron.pipeline.integrity import find_integrity_faults
from logbarron.pipeline.last_run import FINAL_OUTPUT
from logbarron.pipeline.lock import acquire_run_lock
from logbarron.pipeline.reproduce import reproduce_results
from logbarron.pipeline.target_names import list_rule_files
from logbarron.report.manifest import read_manifest

CHECKOUT_ONLY_DIRECTORIES = ("tests", "tools", "benchmarks", "figures/reference")
EXCLUDED_DIRECTORIES = (Path(".snakemake"), STATE_DIRECTORY, LOG_DIRECTORY)
IGNORED_NAMES = shutil.ignore_patterns("__pycache__", ".ipynb_checkpoints", "bundle")
# All members have this time, which is the earliest that the zip format can store.
MEMBER_DATE = (1980, 1, 1, 0, 0, 0)
RECORD_MTIME_NS = 315_532_800 * 10**9


def archive_run(run_directory: Path, archive_path: Path, *, overwrite: bool = False) -> int:
    """Write the archive of an intact, current run. Return the number of members."""
    if archive_path.suffix.lower() != ".zip":
        raise ValueError(f"--out must end in .zip, not {archive_path.name!r}")
    if archive_path.exists() and not overwrite:
        raise ValueError(f"{archive_path} exists; choose another name, or add --force")
    manifest = read_manifest(run_directory / MANIFEST)
    acquire_run_lock(run_directory)
    if manifest["failed_checks"]:
        raise ValueError(f"the run failed its check {manifest['failed_checks'][0]}")
    if faults := find_integrity_faults(run_directory, manifest):
        raise ValueError(f"{faults[0]}; run `logbarron reproduce` before archiving")

    with (
        write_atomically(archive_path) as temporary_path,
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as directory_name,
    ):
        staging_directory = Path(directory_name).resolve()
        _copy_project(staging_directory)
        _copy_results(run_directory, staging_directory)
        _write_overrides(run_directory, staging_directory, manifest["settings"])
        # The report is rendered again, with the input files' new paths and without timings.
        with console.capture():
            reproduce_results(staging_directory, {})
        _normalise_records(staging_directory, staging_directory, FINAL_OUTPUT)
        return _write_zip(staging_directory, temporary_path)


def _copy_path(source: Path, destination: Path) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    if source.is_dir():
        shutil.copytree(
            source,
            destination,
            ignore=IGNORED_NAMES,
            copy_function=shutil.copyfile,
            dirs_exist_ok=True,
        )
    else:
        shutil.copyfile(source, destination)


def _copy_project(staging_directory: Path) -> None:
    """Copy the package and the files that a wheel bundles with it, in a checkout's layout."""
    _copy_path(PACKAGE_DIRECTORY, staging_directory / "src" / PACKAGE_DIRECTORY.name)
    project = tomllib.loads((PROJECT_DIRECTORY / "pyproject.toml").read_text(encoding="utf-8"))
    names = list(project["tool"]["hatch"]["build"]["targets"]["wheel"]["force-include"])
    names += [name for name in CHECKOUT_ONLY_DIRECTORIES if (PROJECT_DIRECTORY / name).is_dir()]
    for rule_file in list_rule_files():
        if not rule_file.resolve().is_relative_to(PROJECT_DIRECTORY):
            raise ValueError(f"the rule file {rule_file} must be inside {PROJECT_DIRECTORY}")
        names.append(rule_file.resolve().relative_to(PROJECT_DIRECTORY))
    for name in names:
        _copy_path(PROJECT_DIRECTORY / name, staging_directory / name)


def _copy_results(run_directory: Path, staging_directory: Path) -> None:
    """Copy all that the report was made from."""
    records = read_upstream_records(run_directory, [MANIFEST.as_posix()])
    *upstream_records, report_record = records
    paths = [path for record in upstream_records for path in record["checksums"]]
    for path in {*paths, *list_input_paths(report_record)}:
        _copy_path(run_directory / path, staging_directory / path)
    _normalise_records(run_directory, staging_directory, *list_input_paths(report_record))


def _normalise_records(source_directory: Path, staging_directory: Path, *output_paths: str) -> None:
    """Write the records of these outputs and their ancestors, without anything that varies."""
    for record in read_upstream_records(source_directory, output_paths):
        write_record(staging_directory, record | {"usage": None, "mtime_ns": RECORD_MTIME_NS})


def _write_overrides(run_directory: Path, staging_directory: Path, settings: FlatSettings) -> None:
    """Copy the user's files to inputs/, and make the run's settings the directory's defaults."""

    def copy_input_file(key: str, path: str) -> str:
        checksum = compute_checksum(run_directory / path)
        archived_path = f"inputs/{checksum!s:.{HASH_LENGTH}}/{Path(path).name}"
        _copy_path(run_directory / path, staging_directory / archived_path)
        return archived_path

    settings = map_paths(settings, copy_input_file)
    # The run's own values replace any paths in config.yaml, so those need not exist here.
    overrides = {key: settings[key] for key in ("preset", "modes_file", "user_targets")}
    defaults = flatten_settings(load_settings(staging_directory, overrides))
    YAML(typ="safe", pure=True).dump(
        overrides | find_changed_settings(settings, defaults), staging_directory / OVERRIDES_FILE
    )


def _write_zip(staging_directory: Path, archive_path: Path) -> int:
    paths = [path.relative_to(staging_directory) for path in staging_directory.rglob("*")]
    names = sorted(
        path.as_posix()
        for path in paths
        if (staging_directory / path).is_file()
        and not any(path.is_relative_to(directory) for directory in EXCLUDED_DIRECTORIES)
    )
    with zipfile.ZipFile(archive_path, "w") as archive:
        for name in names:
            member = zipfile.ZipInfo(name, MEMBER_DATE)
            member.external_attr = (0o100755 if name == "run" else 0o100644) << 16
            archive.writestr(member, (staging_directory / name).read_bytes(), zipfile.ZIP_DEFLATED)
    return len(names)
