"""The size that each construction needs for an error on lacunary targets, and their norms."""

import pandas as pd
from matplotlib.axes import Axes

from logbarron.jobs.files import JobFiles
from logbarron.jobs.tables import read_table
from logbarron.plots.style import (
    BLUE,
    GREEN,
    GREY,
    NORMS,
    ORANGE,
    RED,
    Style,
    add_shared_legend,
    create_figure,
    set_log_axes,
)

# The label, colour and marker of each value of the `method` column.
METHOD_SERIES = {
    "paper": ("The paper", BLUE, "o"),
    "barron": ("Barron (ours)", ORANGE, "s"),
    "liao-ming": ("Liao–Ming (ours)", GREEN, "D"),
    "siegel-xu": ("Siegel–Xu (ours)", RED, "^"),
}
# The axis label of each value of the `counting` column.
SIZE_LABELS = {"units": "Units", "nonzeros": "Nonzero parameters"}
SOBOLEV_ORDERS = {"L2": 0, "H1": 1}


def run_job(files: JobFiles, *, style: Style) -> None:
    sizes = read_table(files, "comparison")
    norms = read_table(files, "norms")
    columns = sizes.groupby(["norm", "power"], sort=False)

    with create_figure(files, style, aspect=0.92) as figure:
        grid = figure.subplots(len(SIZE_LABELS) + 1, len(columns), squeeze=False, sharey="row")
        for (*size_panels, norm_axes), ((norm, power), rows) in zip(grid.T, columns, strict=True):
            for axes, (counting, label) in zip(size_panels, SIZE_LABELS.items(), strict=True):
                _plot_sizes(axes, rows[rows.counting == counting])
                set_log_axes(axes, xlabel=label)
            size_panels[0].set_title(f"{NORMS[norm]}, p = {power:g}")
            _plot_norms(norm_axes, norms[(norms.norm == norm) & (norms.power == power)])
            norm_axes.set(yscale="log", xlabel="Octaves", title=f"t = {SOBOLEV_ORDERS[norm]}")
        for axes in grid[:-1, 0]:
            axes.set_ylabel("Error / norm of f")
        grid[-1, 0].set_ylabel("Norm")
        grid[0, 0].plot([], [], "ko-", markerfacecolor="white", label="Expectation (filled: built)")
        add_shared_legend(figure, columns=3)


def _plot_sizes(axes: Axes, sizes: pd.DataFrame) -> None:
    """Plot each method's expected error, and its measured error where networks were built."""
    for method, rows in sizes.groupby("method", sort=False):
        label, colour, marker = METHOD_SERIES[method]
        axes.plot(rows.cost, rows.error, marker=marker, color=colour, markerfacecolor="white")
        built = rows[rows.built]
        axes.errorbar(
            built.cost, built.measured, yerr=2 * built.stderr, fmt=marker, color=colour, label=label
        )
    axes.axhline(1, linestyle=":", color="black", label="Zero network")


def _plot_norms(axes: Axes, norms: pd.DataFrame) -> None:
    for column, label, line_style in (
        ("log", "Log-Barron norm, order t", "-"),
        ("smoother", f"Barron norm, order t + {norms.smoothness.iloc[0]:g}", "--"),
        ("classical", "Barron norm, order t + 1", "-."),
    ):
        axes.plot(norms.octaves, norms[column], line_style, color=GREY, label=label)
