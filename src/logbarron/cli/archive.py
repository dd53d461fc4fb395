"""`logbarron archive`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from logbarron.cli.reproduce import RunDirectory


def run_archive_command(
    archive_path: Annotated[Path, Option("--out", help="Path of the zip file to write.")],
    run_directory: RunDirectory = Path(),
    force: Annotated[bool, Option("--force", help="Replace the zip file if it exists.")] = False,
) -> None:
    """Write one zip file with the source, lock, settings, input files and results of a run."""
    from logbarron.pipeline.archive import archive_run

    member_count = archive_run(run_directory, archive_path, overwrite=force)
    print(f"Wrote {member_count} files to {archive_path}.")
    print("To check it, unpack it and run in that directory: python run logbarron verify")
