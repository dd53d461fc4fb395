"""`logbarron reproduce`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

RunDirectory = Annotated[
    Path, Option("--dir", help="Directory of the run, which contains results/ and figures/.")
]


class Preset(StrEnum):
    QUICK = "quick"
    DEFAULT = "default"
    FULL = "full"


def run_reproduce_command(
    context: Context,
    targets: Annotated[
        list[str] | None,
        Argument(help="Names of figures, tables or rules to build. Default: everything."),
    ] = None,
    preset: Annotated[
        Preset | None, Option(help="Size of the experiments. Default: the one in config.yaml.")
    ] = None,
    settings_files: Annotated[
        list[Path] | None, Option("--config", help="YAML file of settings. May be repeated.")
    ] = None,
    assignments: Annotated[
        list[str] | None,
        Option("--set", metavar="KEY=VALUE", help="Value of one setting. May be repeated."),
    ] = None,
    run_directory: RunDirectory = Path(),
    cores: Annotated[
        int | None, Option(min=1, help="Number of parallel jobs. Default: all available cores.")
    ] = None,
    dry_run: Annotated[
        bool, Option("--dry-run", help="List the jobs that would run, and change nothing.")
    ] = False,
) -> None:
    """Build the figures, tables, verdicts and report. Arguments after -- go to Snakemake."""
    from logbarron.config.loader import load_overrides
    from logbarron.pipeline.reproduce import reproduce_results

    assignments = list(assignments or [])
    if preset:
        assignments.append(f"preset={preset}")
    reproduce_results(
        run_directory,
        load_overrides(settings_files or [], assignments),
        targets or [],
        core_count=cores,
        dry_run=dry_run,
        extra_arguments=context.obj or [],
    )
