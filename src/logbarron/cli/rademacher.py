"""`logbarron rademacher`."""

import math
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from logbarron.cli.options import SeedOption, format_summary

UPPER_SOURCES = {"explicit": "the explicit bound", "certificate": "from the certificate mean"}


def run_rademacher_command(
    points: Annotated[Path, Argument(help="Table with one point in each row.")],
    columns: Annotated[
        str | None,
        Option(
            metavar="A,B",
            help="Coordinate columns, by name or 1-based number. "
            "Default: all except row labels and notes.",
        ),
    ] = None,
    draws: Annotated[int, Option(help="Number of random sign vectors.")] = 64,
    seed: SeedOption = 0,
) -> None:
    """Estimate the Rademacher complexity of the unit log-Barron ball on a table of points."""
    from logbarron.core.validation import validate_integer
    from logbarron.io.columns import format_labels
    from logbarron.io.number_table import open_table
    from logbarron.io.user_files import select_point_columns
    from logbarron.rademacher.complexity import rademacher_complexity

    validate_integer("--draws", draws, low=2)
    with open_table(points) as table:
        indices = select_point_columns(table, columns)
        coordinates = table.read_numbers(indices)
    point_count, dimension = coordinates.shape
    result = rademacher_complexity(coordinates, draws, seed)

    lines = {
        "points": f"n = {point_count:,}, d = {dimension}",
        "columns": format_labels(table, indices),
        "lower": f"{result.lower:.4g} (95% interval; from the search mean)",
        "upper": f"{result.upper:.4g} (95% interval; {UPPER_SOURCES[result.upper_kind]})",
        "search mean": f"{result.search_mean:.4g} ± {result.stderr:.2g} over {draws:,} draws",
    }
    if not math.isnan(result.certificate_mean):
        lines["certificate mean"] = f"{result.certificate_mean:.4g}"
    scale = math.sqrt(dimension / point_count)
    lines["in units of sqrt(d/n)"] = f"{result.lower / scale:.3g} to {result.upper / scale:.3g}"
    print(format_summary(lines))
