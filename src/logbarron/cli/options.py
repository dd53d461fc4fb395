"""Options and output formatting that the commands for user files share."""

from pathlib import Path
from typing import Annotated

from typer import Option

SeedOption = Annotated[int, Option(min=0, help="Seed of the random number generator.")]
ForceOption = Annotated[
    bool, Option("--force", help="Replace an output file even if logbarron did not write it.")
]
NetworkPathsOption = Annotated[
    list[Path] | None,
    Option(
        "--out",
        metavar="NET",
        help="Output file, ending in .npz or .onnx. Repeat the option to save both formats. "
        "Default: a new .npz file in the current directory.",
    ),
]


def format_summary(lines: dict[str, str]) -> str:
    """Return one `label: text` line for each item, with the texts aligned."""
    label_width = max(map(len, lines)) + 2
    return "\n".join(f"{label + ':':<{label_width}}{text}" for label, text in lines.items())
