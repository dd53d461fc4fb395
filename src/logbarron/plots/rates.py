"""The error against the sample count and against depth, with its expectation and its bound."""

import pandas as pd
from matplotlib.axes import Axes

from logbarron.jobs.files import JobFiles
from logbarron.jobs.tables import read_table
from logbarron.plots.style import (
    FAMILIES,
    NORMS,
    Style,
    add_shared_legend,
    create_figure,
    get_colour,
    get_marker,
    set_log_axes,
)

LINE_LABELS = {"-": "Exact expectation", "--": "The paper's bound", ":": "Zero network"}


def run_job(files: JobFiles, *, style: Style, norm: str | None) -> None:
    """Draw one column for each target family in `norm`, or in each norm if `norm` is None."""
    errors = read_table(files, "errors")
    errors = errors[errors.rate]
    if norm is not None:
        errors = errors[errors.norm == norm]
    columns = errors.groupby(["family", "norm"], sort=False)

    with create_figure(files, style, aspect=0.72) as figure:
        grid = figure.subplots(2, len(columns), squeeze=False)
        for index, ((family, column_norm), rows) in enumerate(columns):
            sample_axes, depth_axes = grid[:, index]
            _plot_cases(sample_axes, rows, size="samples", bound_size="samples", scale="A")
            # A target that is constant on its domain has no error relative to std(f).
            varying_rows = rows.assign(std=rows["std"].where(rows.error_over_std.notna()))
            _plot_cases(
                depth_axes, varying_rows, size="depth", bound_size="depth_bound", scale="std"
            )
            set_log_axes(sample_axes, xlabel="Samples m", title=FAMILIES[family])
            set_log_axes(depth_axes, xlabel="Depth")
            if index == 0 or norm is None:
                sample_axes.set_ylabel(f"{NORMS[column_norm]} error / A")
                depth_axes.set_ylabel(f"{NORMS[column_norm]} error / std(f)")
        for line_style, label in LINE_LABELS.items():
            grid[0, 0].plot([], [], line_style, color="black", label=label)
        add_shared_legend(figure, columns=3)


def _plot_cases(axes: Axes, rows: pd.DataFrame, *, size: str, bound_size: str, scale: str) -> None:
    """Plot the errors of each domain and dimension.

    The keywords are column names: `size` is the x value of the errors, `bound_size` is the x
    value of the bound, and `scale` divides every y value.
    """
    cases = rows.groupby(["domain", "dimension"], sort=False)
    for index, ((domain, dimension), case) in enumerate(cases):
        colour = get_colour(index)
        sizes, divisor = case[size], case[scale]
        axes.errorbar(
            sizes,
            case.error / divisor,
            yerr=2 * case.stderr / divisor,
            fmt=get_marker(index),
            color=colour,
            label=f"d = {dimension}, {domain}",
        )
        axes.plot(sizes, case.expected / divisor, color=colour, linewidth=0.7)
        axes.plot(case[bound_size], case.bound / divisor, "--", color=colour)
        axes.plot(sizes, case.zero_error / divisor, ":", color=colour)
