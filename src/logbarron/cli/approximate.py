"""`logbarron approximate`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from logbarron.cli.options import ForceOption, NetworkPathsOption, SeedOption, format_summary

CORNER_HELP = "{} corner of the domain: d numbers separated by commas, or one number for all."


class NormName(StrEnum):
    L2 = "L2"
    H1 = "H1"
    LINF = "Linf"


def run_approximate_command(
    modes: Annotated[
        Path, Argument(help="Table with the columns amplitude, xi1 ... xid and, optionally, phase.")
    ],
    depth: Annotated[int | None, Option(help="Maximum number of hidden layers.")] = None,
    error: Annotated[
        float | None, Option(help="Error to reach with the smallest depth. Replaces --depth.")
    ] = None,
    norm: Annotated[
        NormName, Option(case_sensitive=False, help="Norm in which the error is minimised.")
    ] = NormName.L2,
    width: Annotated[
        int | None, Option(help="Number of units in each hidden layer. Default: d + 4.")
    ] = None,
    lower: Annotated[str, Option(metavar="X1,X2", help=CORNER_HELP.format("Lower"))] = "0",
    upper: Annotated[str, Option(metavar="X1,X2", help=CORNER_HELP.format("Upper"))] = "1",
    out: NetworkPathsOption = None,
    force: ForceOption = False,
    seed: SeedOption = 0,
) -> None:
    """Build a ReLU network for a sum of cosines, and measure its error."""
    from logbarron.cli.approximation_summary import summarize_approximation
    from logbarron.cli.output_files import save_network, validate_network_paths
    from logbarron.constructions.tuned.search import approximate
    from logbarron.core.box import Box
    from logbarron.io.user_files import read_modes

    if (depth is None) == (error is None):
        raise ValueError("give either --depth or --error")
    validate_network_paths(out or [], input_path=modes, force=force)
    target = read_modes(modes)
    domain = Box(
        _parse_corner("--lower", lower, target.dimension),
        _parse_corner("--upper", upper, target.dimension),
    )
    network = approximate(target, depth, norm.value, domain, seed, error=error, width=width)
    paths = save_network(network, out or [], modes)
    lines = summarize_approximation(target, network, norm.value, seed)
    lines["saved to"] = ", ".join(map(str, paths))
    print(format_summary(lines))


def _parse_corner(option: str, text: str, dimension: int) -> list[float]:
    message = f"{option} must be one number or {dimension} separated by commas, not {text!r}"
    try:
        coordinates = [float(item) for item in text.split(",")]
    except ValueError:
        raise ValueError(message) from None
    if len(coordinates) == 1:
        return coordinates * dimension
    if len(coordinates) != dimension:
        raise ValueError(message)
    return coordinates
