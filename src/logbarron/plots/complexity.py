"""The Rademacher complexity with its 95% interval, and the convergence of the search."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from logbarron.jobs.files import JobFiles
from logbarron.jobs.tables import read_table
from logbarron.plots.style import (
    Style,
    add_shared_legend,
    create_figure,
    get_colour,
    get_marker,
    set_log_axes,
)


def run_job(files: JobFiles, *, style: Style) -> None:
    estimates = read_table(files, "rademacher")
    efforts = read_table(files, "effort")
    count_sweep = estimates[estimates.in_count_sweep]
    # A dimension has one colour in all panels. The first panel gets the most distinct colours.
    dimensions = pd.concat([count_sweep.dimension, efforts.dimension]).unique()
    colours = {dimension: get_colour(index) for index, dimension in enumerate(dimensions)}

    with create_figure(files, style, aspect=0.5) as figure:
        count_axes, dimension_axes, effort_axes = figure.subplots(1, 3)
        _plot_count_sweep(count_axes, count_sweep, colours)
        _plot_dimension_sweep(dimension_axes, estimates[estimates.in_dimension_sweep])
        _plot_efforts(effort_axes, efforts, colours)
        add_shared_legend(figure, columns=3)


def _plot_count_sweep(axes: Axes, estimates: pd.DataFrame, colours: dict[int, str]) -> None:
    for dimension, rows in estimates.groupby("dimension"):
        _plot_estimates(axes, rows, x_column="count", colour=colours[dimension], has_labels=False)
    dimensions = ", ".join(map(str, estimates.dimension.unique()))
    set_log_axes(axes, xlabel="Points n", ylabel="Rademacher complexity", title=f"d = {dimensions}")


def _plot_dimension_sweep(axes: Axes, estimates: pd.DataFrame) -> None:
    _plot_estimates(axes, estimates, x_column="dimension", colour="black", has_labels=True)
    axes.errorbar(
        estimates.dimension,
        estimates.barron,
        yerr=2 * estimates.barron_stderr,
        fmt="s:",
        color="black",
        markerfacecolor="white",
        label="Search in the Barron ball B¹",
    )
    set_log_axes(axes, xlabel="Dimension d", title=f"n = {estimates['count'].iloc[0]}")


def _plot_estimates(
    axes: Axes, rows: pd.DataFrame, *, x_column: str, colour: str, has_labels: bool
) -> None:
    """Plot the 95% interval, and the estimates from below and above that it is derived from."""
    x = rows[x_column]
    # Where the explicit bound is lower, the certificate does not enter the interval.
    certificate_means = rows.certificate_mean.where(rows.upper_kind == "certificate")
    artists_by_label: dict[str, Any] = {
        "95% interval": axes.fill_between(
            x, rows.lower, rows.upper, color=colour, alpha=0.1, linewidth=0
        ),
        "Search (from below)": axes.errorbar(
            x, rows.search_mean, yerr=2 * rows.stderr, fmt="o-", color=colour
        ),
        "Explicit bound (from above)": axes.plot(x, rows.explicit, "--", color=colour)[0],
        "Certificate (from above)": axes.plot(
            x, certificate_means, "v", markersize=7, markerfacecolor="none", color=colour
        )[0],
    }
    if has_labels:
        for label, artist in artists_by_label.items():
            artist.set_label(label)


def _plot_efforts(axes: Axes, efforts: pd.DataFrame, colours: dict[int, str]) -> None:
    for index, (dimension, rows) in enumerate(efforts.groupby("dimension")):
        axes.plot(
            rows.effort,
            rows.share,
            color=colours[dimension],
            marker=get_marker(index),
            label=f"d = {dimension}",
        )
    axes.set(
        xscale="log",
        xlabel="Relative effort",
        ylabel="Fraction of the best value found",
        title="Convergence",
        ylim=(min(efforts.share.min(), 0.95) - 0.04, 1.004),
    )
