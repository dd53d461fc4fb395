"""`logbarron fit`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from logbarron.cli.options import ForceOption, NetworkPathsOption, SeedOption, format_summary


def run_fit_command(
    samples: Annotated[Path, Argument(help="Table with the inputs and a value in each row.")],
    value_column: Annotated[
        str | None,
        Option(metavar="NAME", help="Value column, by name or 1-based number. Default: the last."),
    ] = None,
    columns: Annotated[
        str | None,
        Option(
            metavar="A,B",
            help="Input columns, by name or 1-based number. "
            "Default: all other columns except row labels and notes.",
        ),
    ] = None,
    depth: Annotated[int, Option(min=1, help="Maximum number of hidden layers.")] = 32,
    width: Annotated[
        int | None,
        Option(
            help="Number of units in each hidden layer. "
            "Default: the smallest of 32, 64, ... 512 that preserves the accuracy of the fit."
        ),
    ] = None,
    test_fraction: Annotated[
        float,
        Option(
            min=0,
            max=0.5,
            help="Fraction of the rows held out to measure the error. With 0, all rows are fitted.",
        ),
    ] = 0.2,
    effort: Annotated[float, Option(help="Multiplies the computation allowed for the fit.")] = 1.0,
    out: NetworkPathsOption = None,
    modes_out: Annotated[
        Path | None, Option(metavar="MODES.csv", help="Also save the fitted sum of cosines.")
    ] = None,
    plot: Annotated[
        Path | None,
        Option(metavar="PLOT.png", help="Diagnostic plot. Default: beside the network."),
    ] = None,
    force: ForceOption = False,
    seed: SeedOption = 0,
) -> None:
    """Fit a sum of cosines to a table of samples, and save it as a ReLU network."""
    from logbarron.cli import fit_plot, table_fit
    from logbarron.cli.output_files import (
        save_network,
        validate_network_paths,
        validate_output_path,
    )
    from logbarron.io.user_files import write_modes

    validate_network_paths(out or [], input_path=samples, force=force)
    if modes_out is not None:
        validate_output_path("--modes-out", modes_out, (".csv",), input_path=samples, force=force)
    if plot is not None:
        validate_output_path(
            "--plot",
            plot,
            (".png",),
            input_path=samples,
            force=force,
            is_replaceable=fit_plot.is_fit_plot,
        )

    numbers, column_record = table_fit.read_sample_table(samples, value_column, columns)
    fit = table_fit.fit_table(
        numbers, depth=depth, width=width, test_fraction=test_fraction, effort=effort, seed=seed
    )
    # The modes go first: if the export fails, `approximate` can rebuild the network from them.
    if modes_out is not None:
        write_modes(modes_out, fit.result.target)
    network_paths = save_network(fit.network, out or [], samples, column_record)
    plot = plot or fit_plot.choose_plot_path(network_paths[0])
    value_label = column_record.value_name if column_record.has_header else "value"
    fit_plot.save_fit_plot(plot, fit, value_label)

    lines = table_fit.summarize_fit(fit, column_record)
    paths = [*network_paths, modes_out, plot]
    lines["saved to"] = ", ".join(str(path) for path in paths if path is not None)
    print(format_summary(lines))
