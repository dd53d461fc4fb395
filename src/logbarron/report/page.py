"""The job that writes results/report.html, a single offline page, and the manifest."""

import json
import shlex
from typing import Any

import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from logbarron.config.loader import find_changed_settings, flatten_settings, load_preset_settings
from logbarron.config.paths import TEMPLATE_DIRECTORY
from logbarron.config.schema import iter_setting_fields
from logbarron.jobs.audit import collect_checks
from logbarron.jobs.files import JobFiles
from logbarron.jobs.records import compute_checksum
from logbarron.report.exhibits import find_tables, list_exhibits
from logbarron.report.filters import FILTERS
from logbarron.report.manifest import Manifest, build_manifest
from logbarron.report.table1 import format_table_rows

MAX_SHOWN_ROWS = 200  # the whole of a longer table can be downloaded from the page


def run_job(files: JobFiles, *, settings: dict[str, Any], overridden_keys: list[str]) -> None:
    checks = collect_checks(files.run_directory, files.upstream_records)
    manifest = build_manifest(settings, overridden_keys, files.upstream_records, checks)
    page = _render_page(files, manifest, check_count=len(checks))
    files.outputs["report"].write_text(page, encoding="utf-8", newline="\n")
    manifest["outputs"]["results/report.html"] = {
        "sha256": compute_checksum(files.outputs["report"]),
        "job": "report",
    }
    files.outputs["manifest"].write_text(json.dumps(manifest, indent=1) + "\n", newline="\n")


def format_setting(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def format_command_options(preset: str, changed_settings: dict[str, Any]) -> str:
    """Return the options that select this run's settings, quoted for a shell."""
    words = ["--preset", preset]
    for key, value in changed_settings.items():
        words += ["--set", f"{key}={format_setting(value)}"]
    return shlex.join(words)


def _render_page(files: JobFiles, manifest: Manifest, check_count: int) -> str:
    settings = manifest["settings"]
    preset_settings = flatten_settings(load_preset_settings(settings["preset"]))
    changed_settings = find_changed_settings(settings, preset_settings)
    table_paths = find_tables(files)
    tables = {name: pd.read_csv(path) for name, path in table_paths.items()}
    environment = Environment(
        loader=FileSystemLoader(TEMPLATE_DIRECTORY),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= FILTERS | {"format_setting": format_setting}
    return environment.get_template("report.html.j2").render(
        manifest=manifest,
        settings=settings,
        changed_settings=changed_settings,
        setting_fields=dict(iter_setting_fields()),
        command_options=format_command_options(settings["preset"], changed_settings),
        check_count=check_count,
        exhibits=list_exhibits(files, settings),
        tables=tables,
        table_paths=table_paths,
        table1=format_table_rows(tables["table1"]),
        max_shown_rows=MAX_SHOWN_ROWS,
        rule_usage=_summarise_usage(manifest),
    )


def _summarise_usage(manifest: Manifest) -> list[dict[str, Any]]:
    """Return the job count, total time and peak memory of each rule. An archive has no timings."""
    usage_by_rule: dict[str, list[dict[str, float]]] = {}
    for job in manifest["jobs"].values():
        if job["usage"]:
            usage_by_rule.setdefault(job["rule"], []).append(job["usage"])
    return [
        {
            "rule": rule,
            "job_count": len(usages),
            "seconds": sum(usage["seconds"] for usage in usages),
            "megabytes": max(usage["megabytes"] for usage in usages),
        }
        for rule, usages in usage_by_rule.items()
    ]
