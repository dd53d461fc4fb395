"""`logbarron compare`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit


def run_compare_command(
    dir_a: Annotated[Path, Argument(help="Directory of the first run.")],
    dir_b: Annotated[Path, Argument(help="Directory of the second run.")],
) -> None:
    """List the differences between two runs. The exit status is 1 if a verdict differs."""
    from logbarron.pipeline.compare import compare_runs

    if not compare_runs(dir_a, dir_b):
        raise Exit(1)
