"""`logbarron compare`: what differs between two finished runs."""

import math
from pathlib import Path
from typing import Any

from logbarron.config.paths import MANIFEST
from logbarron.pipeline.console import console
from logbarron.pipeline.table_comparison import (
    ColumnDifference,
    compare_tables,
    describe_difference,
    read_result_table,
)
from logbarron.report.exhibits import get_table_name
from logbarron.report.manifest import Manifest, read_manifest

MAX_LISTED_COLUMNS = 2
MAX_LISTED_JOBS = 8
ABSENT = "(absent)"


def compare_runs(first_directory: Path, second_directory: Path) -> bool:
    """Print the differences between two runs, and return whether their verdicts are equal."""
    first_results, second_results = map(_find_results, (first_directory, second_directory))
    first, second = (
        read_manifest(path / MANIFEST.name) for path in (first_results, second_results)
    )
    verdict_changes = _list_changes(_read_verdicts(first_results), _read_verdicts(second_results))

    console.print(f"Each line gives {first_directory} against {second_directory}.")
    _print_section("Settings", _list_changes(first["settings"], second["settings"]))
    _print_section("Code and input files", _list_code_changes(first, second))
    _print_section("Libraries", _list_changes(first["libraries"], second["libraries"]))
    table_names = sorted(_list_table_names(first) | _list_table_names(second))
    table_lines = []
    for name in table_names:
        table_lines += _describe_table_changes(name, first_results, second_results)
    _print_section("Tables", table_lines)
    _print_section("Verdicts", verdict_changes)
    return not verdict_changes


def _find_results(directory: Path) -> Path:
    """Accept a run directory, or a directory of tables such as a reference run."""
    return directory if (directory / MANIFEST.name).is_file() else directory / MANIFEST.parent


def _read_verdicts(results_directory: Path) -> dict[str, str]:
    claims = read_result_table(results_directory / "claims.csv")
    if not {"id", "verdict"} <= set(claims):
        raise ValueError(f"{results_directory / 'claims.csv'} lacks the column id or verdict")
    return dict(zip(claims.id, claims.verdict, strict=True))


def _print_section(title: str, lines: list[str]) -> None:
    console.print(f"{title}:" if lines else f"{title}: no difference")
    for line in lines:
        console.print(f"  {line}")


def _list_changes(first: dict[str, Any], second: dict[str, Any]) -> list[str]:
    return [
        f"{key}: {first.get(key, ABSENT)} against {second.get(key, ABSENT)}"
        for key in first | second
        if first.get(key, ABSENT) != second.get(key, ABSENT)
    ]


def _list_code_changes(first: Manifest, second: Manifest) -> list[str]:
    lines = _list_changes(_describe_version(first), _describe_version(second))
    shared_jobs = [name for name in first["jobs"] if name in second["jobs"]]
    for field, label in {"code_hash": "code", "user_checksum": "input file"}.items():
        names = [
            name
            for name in shared_jobs
            if first["jobs"][name][field] != second["jobs"][name][field]
        ]
        if names:
            listed = ", ".join(names[:MAX_LISTED_JOBS])
            lines.append(f"the {label} of {len(names)} job(s) differs, including {listed}")
    return lines


def _describe_version(manifest: Manifest) -> dict[str, Any]:
    git_state = {f"git {key}": value for key, value in (manifest["git"] or {}).items()}
    return {"logbarron": manifest["logbarron"], "platform": manifest["platform"], **git_state}


def _list_table_names(manifest: Manifest) -> set[str]:
    return {name for name in map(get_table_name, manifest["outputs"]) if name}


def _describe_table_changes(name: str, first_results: Path, second_results: Path) -> list[str]:
    paths = [directory / f"{name}.csv" for directory in (first_results, second_results)]
    for path in paths:
        if not path.is_file():
            return [f"{name}.csv: there is no {path}"]
    comparison = compare_tables(name, *map(read_result_table, paths))
    differences = [item for item in comparison.differences if not item.column.endswith("stderr")]
    differences.sort(key=_rank_difference, reverse=True)
    phrases = comparison.describe_mismatch()
    phrases += map(describe_difference, differences[:MAX_LISTED_COLUMNS])
    return [f"{name}.csv: {phrase}" for phrase in phrases]


def _rank_difference(difference: ColumnDifference) -> tuple[bool, float]:
    """Columns with a standard error come first, because only they show significance."""
    size = difference.size if math.isfinite(difference.size) else 0
    return difference.unit == "standard errors", size
