"""`logbarron verify`."""

from pathlib import Path

from typer import Exit

from logbarron.cli.reproduce import RunDirectory


def run_verify_command(run_directory: RunDirectory = Path()) -> None:
    """Check that a run is intact and up to date, and that it agrees with the reference run."""
    from logbarron.pipeline.verify import verify_run

    if not verify_run(run_directory):
        raise Exit(1)
