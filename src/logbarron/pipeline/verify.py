"""`logbarron verify`: is a run intact and current, and does it agree with the reference run?

Whether the paper's claims hold is a separate question, which results/claims.csv answers.
"""

from pathlib import Path

import pandas as pd

from logbarron.config.loader import find_changed_settings
from logbarron.config.paths import MANIFEST, REFERENCE_DIRECTORY
from logbarron.pipeline.console import console
from logbarron.pipeline.integrity import find_integrity_faults
from logbarron.pipeline.table_comparison import (
    compare_tables,
    describe_difference,
    read_result_table,
)
from logbarron.report.manifest import Manifest, read_manifest

# No table of the reference run depends on settings with these prefixes.
UNRELATED_SETTINGS = ("plots.", "user", "modes_file")


def verify_run(run_directory: Path) -> bool:
    """Print the answer to three questions about a run, and return whether all are positive."""
    manifest = read_manifest(run_directory / MANIFEST)

    console.print(f"Are the {len(manifest['outputs'])} outputs intact and current?")
    integrity_faults = find_integrity_faults(run_directory, manifest)
    _print_answer(integrity_faults, "Yes.")

    console.print("Did the run pass its own checks?")
    check_faults = [f"the check {check_id} failed" for check_id in manifest["failed_checks"]]
    _print_answer(check_faults, "Yes.")

    reference_faults = _compare_with_reference(run_directory, manifest)
    return not (integrity_faults or check_faults or reference_faults)


def _print_answer(faults: list[str], positive_answer: str) -> None:
    for line in [*faults, "No." if faults else positive_answer]:
        console.print(f"  {line}")


def _compare_with_reference(run_directory: Path, manifest: Manifest) -> list[str]:
    preset = manifest["settings"]["preset"]
    reference_directory = REFERENCE_DIRECTORY / preset
    reference = read_manifest(reference_directory / MANIFEST.name)
    console.print(f"Do the tables agree with the reference run of the {preset} preset?")
    changed_keys = [
        key
        for key in find_changed_settings(manifest["settings"], reference["settings"])
        if not key.startswith(UNRELATED_SETTINGS)
    ]
    matching_jobs = {
        name
        for name, job in reference["jobs"].items()
        if job["settings_hash"] == manifest["jobs"].get(name, {}).get("settings_hash")
    }

    faults, skipped_tables, row_count = [], [], 0
    reference_paths = sorted(reference_directory.glob("*.csv"))
    for reference_path in reference_paths:
        path = f"results/{reference_path.name}"
        expected = read_result_table(reference_path)
        if "job" not in expected:  # a table that is not merged comes from a single job
            row_jobs = pd.Series(reference["outputs"][path]["job"], index=expected.index)
        else:
            row_jobs = expected.job
        is_comparable = row_jobs.isin(matching_jobs)
        if not changed_keys and not is_comparable.all():
            faults.append(
                f"{path}: the settings are the reference's, but a job behind this table was "
                "renamed or received other parameters"
            )
        elif is_comparable.any():
            row_count += int(is_comparable.sum())
            faults += _compare_table(
                run_directory, path, expected[is_comparable], allow_extra_rows=bool(changed_keys)
            )
        else:
            skipped_tables.append(path)

    if not changed_keys:
        _print_answer(faults, f"Yes: all {row_count:,} rows of {len(reference_paths)} tables.")
        return faults
    console.print(f"  These settings are not the reference's: {', '.join(changed_keys)}.")
    if skipped_tables:
        console.print(f"  Not compared, because they depend on them: {', '.join(skipped_tables)}.")
    table_count = len(reference_paths) - len(skipped_tables)
    _print_answer(
        faults,
        f"Partly compared: {row_count:,} rows in {table_count} of {len(reference_paths)} tables "
        "agree. The other rows have no reference.",
    )
    return faults


def _compare_table(
    run_directory: Path, path: str, expected: pd.DataFrame, allow_extra_rows: bool
) -> list[str]:
    try:
        actual = read_result_table(run_directory / path)
    except ValueError as error:
        return [str(error)]
    if allow_extra_rows and "job" in actual and "job" in expected:
        actual = actual[actual.job.isin(expected.job)]
    comparison = compare_tables(Path(path).stem, actual, expected)
    phrases = [*comparison.describe_mismatch(), *map(describe_difference, comparison.differences)]
    return [f"{path}: {phrase}" for phrase in phrases]
