"""`logbarron predict`."""

import csv
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Literal, TextIO

from typer import Argument, Option


def run_predict_command(
    network: Annotated[Path, Argument(help="Network in .npz format.")],
    points: Annotated[Path, Argument(help="Table with one point in each row.")],
    columns: Annotated[
        str | None,
        Option(
            metavar="A,B",
            help="Input columns in the network's order, by name or 1-based number. "
            "Default: the columns that `logbarron fit` used.",
        ),
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="VALUES.csv", help="Output file. Default: standard output.")
    ] = None,
    allow_outside: Annotated[
        bool,
        Option(
            "--allow-outside",
            help="Write nan for points outside the network's domain, instead of stopping.",
        ),
    ] = False,
    force: Annotated[bool, Option("--force", help="Replace an existing output file.")] = False,
) -> None:
    """Evaluate a saved network on a table, and write one value for each row."""
    from logbarron.cli.output_files import read_column_record, validate_output_path
    from logbarron.cli.table_prediction import predict_table
    from logbarron.core.atomic import write_atomically
    from logbarron.io.loading import load

    if network.suffix.lower() == ".onnx":
        raise ValueError(
            f"predict reads .npz networks, not {network.name!r}; "
            "`--out NET.npz --out NET.onnx` saves a network in both formats"
        )
    if out is not None:
        validate_output_path("--out", out, (".csv",), input_path=points, force=force)
    loaded_network = load(network)
    record = read_column_record(network)
    values, input_labels = predict_table(loaded_network, record, points, columns, allow_outside)
    print(f"inputs: {input_labels}", file=sys.stderr)

    # The prefix also keeps a spreadsheet from reading the user's column name as a formula.
    header = f"predicted_{record.value_name}" if record and record.has_header else "predicted"
    if out is None:
        _write_column(sys.stdout, header, values.tolist())
        return
    with (
        write_atomically(out) as temporary_path,
        temporary_path.open("w", encoding="utf-8", newline="") as file,
    ):
        _write_column(file, header, values.tolist())
    print(f"saved {len(values):,} values to {out}", file=sys.stderr)


def _write_column(file: TextIO, header: str, values: Iterable[float]) -> None:
    # Quoting stops a spreadsheet from splitting the header at a semicolon or a tab.
    quoting: Literal[0, 1] = csv.QUOTE_MINIMAL if header.isidentifier() else csv.QUOTE_ALL
    csv.writer(file, lineterminator="\n", quoting=quoting).writerow([header])
    file.writelines(f"{value!r}\n" for value in values)
