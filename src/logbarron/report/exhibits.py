"""The figures and tables that the report shows, each with its origin."""

from pathlib import Path
from typing import Any, NamedTuple

from logbarron.config.user_targets import create_slug
from logbarron.jobs.files import JobFiles
from logbarron.jobs.records import JobRecord, list_input_paths
from logbarron.report.captions import Caption, read_caption

USER_PREFIX = "user-"


class Exhibit(NamedTuple):
    name: str
    caption: Caption
    path: Path
    rule: str | None  # None for a rule that does not use the job runner
    module: str | None
    table_names: list[str]


def get_table_name(path: str) -> str | None:
    """Return the name under which the report lists a result table, or None for other files."""
    parts = Path(path).with_suffix("").parts
    is_published = len(parts) == 2 or parts[1:2] == ("user",)
    if path.endswith(".csv") and parts[0] == "results" and is_published:
        return "/".join(parts[1:])
    return None


def find_tables(files: JobFiles) -> dict[str, Path]:
    paths = [path for record in files.upstream_records for path in record["outputs"].values()]
    names = {path: get_table_name(path) for path in sorted(paths)}
    return {name: files.run_directory / path for path, name in names.items() if name}


def list_exhibits(files: JobFiles, settings: dict[str, Any]) -> list[Exhibit]:
    """Return the figures in the order of their rules, with Table 1 after the first."""
    records = {
        files.run_directory / path: record
        for record in files.upstream_records
        for path in record["outputs"].values()
    }
    user_names = {create_slug(name): name for name in settings["user_targets"]}
    first_figure, *other_figures = files.inputs["figures"]
    exhibits = []
    for path in [first_figure, *files.inputs["table1"], *other_figures]:
        record = records.get(path)
        caption = read_caption(path.stem)
        if record is None:
            exhibits.append(Exhibit(path.stem, caption, path, None, None, []))
            continue
        if record["rule"] == "plot_user_target":
            slug = path.stem.removeprefix(USER_PREFIX)
            caption = read_caption("user-target")._replace(title=user_names.get(slug, slug))
        table_names = _find_source_tables(record, records, files.run_directory)
        module = record["identity"]["module"]
        exhibits.append(Exhibit(path.stem, caption, path, record["rule"], module, table_names))
    return exhibits


def _find_source_tables(
    record: JobRecord, records: dict[Path, JobRecord], run_directory: Path
) -> list[str]:
    """Return the tables that this job and its parents wrote."""
    parents = [records.get(run_directory / path) for path in list_input_paths(record)]
    paths = [path for job in [record, *parents] if job for path in job["outputs"].values()]
    return [name for name in dict.fromkeys(map(get_table_name, paths)) if name]
