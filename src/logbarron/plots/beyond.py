"""The error of our own construction and of the paper's, against depth."""

import pandas as pd
from matplotlib.axes import Axes

from logbarron.jobs.files import JobFiles
from logbarron.jobs.tables import read_table
from logbarron.plots.style import (
    BLUE,
    FAMILIES,
    GREEN,
    LINE_STYLES,
    NORMS,
    RED,
    Style,
    add_shared_legend,
    create_figure,
    format_number,
    get_marker,
    set_log_axes,
)

# The label and colour of each error column.
CONSTRUCTION_SERIES = {
    "paper": ("The paper's", BLUE),
    "paper_refitted": ("The paper's, refitted", GREEN),
    "ours": ("Ours, not in the paper", RED),
}


def run_job(files: JobFiles, *, style: Style) -> None:
    errors = read_table(files, "improvement")
    panels = errors.groupby(["family", "norm"], sort=False)
    with create_figure(files, style, aspect=0.7) as figure:
        grid = figure.subplots(
            len(NORMS), errors.family.nunique(), sharex=True, sharey="row", squeeze=False
        )
        for axes, ((family, norm), rows) in zip(grid.T.flat, panels, strict=True):
            _plot_errors(axes, rows)
            set_log_axes(axes, title=_format_title(family, rows))
            if axes in grid[:, 0]:
                axes.set_ylabel(f"{NORMS[norm]} error / std(f)")
        for axes in grid[-1]:
            axes.set_xlabel("Depth")
        add_shared_legend(figure, columns=2)


def _plot_errors(axes: Axes, errors: pd.DataFrame) -> None:
    for index, (dimension, rows) in enumerate(errors.groupby("dimension")):
        for column, (label, colour) in CONSTRUCTION_SERIES.items():
            axes.errorbar(
                rows.depth,
                rows[column] / rows["std"],
                yerr=2 * rows[f"{column}_stderr"] / rows["std"],
                label=f"{label}, d = {dimension}",
                color=colour,
                marker=get_marker(index),
                linestyle=LINE_STYLES[index % len(LINE_STYLES)],
            )


def _format_title(family: str, errors: pd.DataFrame) -> str:
    """Name the family and the mean slopes. A run with one depth has no slopes."""
    if errors.depth.nunique() < 2:
        return FAMILIES[family]
    paper_slope = format_number(errors.paper_slope.mean(), ".2f")
    our_slope = format_number(errors.ours_slope.mean(), ".2f")
    return f"{FAMILIES[family]}\nslopes: paper\u00a0{paper_slope}, ours\u00a0{our_slope}"
