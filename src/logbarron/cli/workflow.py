"""The commands that work on a run of the workflow, and `--version`."""

from typing import Annotated

import typer

from logbarron.cli.archive import run_archive_command
from logbarron.cli.clean import run_clean_command
from logbarron.cli.compare import run_compare_command
from logbarron.cli.reproduce import run_reproduce_command
from logbarron.cli.verify import run_verify_command


def print_version(requested: bool) -> None:
    if requested:
        from importlib import metadata

        print(f"logbarron {metadata.version('logbarron')}")
        raise typer.Exit


def read_global_options(
    version: Annotated[
        bool, typer.Option("--version", callback=print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Declare the options that precede the command."""


def register_workflow_commands(app: typer.Typer) -> None:
    app.callback(help=app.info.help)(read_global_options)
    app.command("reproduce")(run_reproduce_command)
    app.command("verify")(run_verify_command)
    app.command("compare")(run_compare_command)
    app.command("archive")(run_archive_command)
    app.command("clean")(run_clean_command)
