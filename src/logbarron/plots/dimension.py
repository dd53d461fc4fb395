"""Independence of dimension: the constant and the slope of the error, against d."""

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
)

THEORETICAL_SLOPE = -0.5
# Each family is shifted along the x axis by this factor, so that intervals stay distinguishable.
FAMILY_SHIFT = 1.025


def run_job(files: JobFiles, *, style: Style) -> None:
    errors = read_table(files, "errors")
    errors = errors[errors.domain == "cube"]
    # The largest sample count that every family has in every dimension.
    sample_count = errors.groupby(["family", "dimension"]).samples.max().min()
    errors = errors[errors.samples == sample_count]
    slopes = read_table(files, "slopes")
    slopes = slopes[(slopes.domain == "cube") & (slopes.against == "samples")]

    with create_figure(files, style, aspect=0.62) as figure:
        grid = figure.subplots(2, len(NORMS), sharex=True)
        for (error_axes, slope_axes), norm in zip(grid.T, NORMS, strict=True):
            _plot_error_ratios(error_axes, errors[errors.norm == norm])
            error_axes.set(title=NORMS[norm], xscale="log", ylim=(0, None))
            _plot_slopes(slope_axes, slopes[slopes.norm == norm])
            slope_axes.set_xlabel("Dimension d")
        grid[0, 0].set_ylabel(f"Error / bound at m = {sample_count}")
        grid[1, 0].set_ylabel("Slope in m")
        add_shared_legend(figure, columns=4)


def _plot_error_ratios(axes: Axes, errors: pd.DataFrame) -> None:
    for index, (family, rows) in enumerate(errors.groupby("family")):
        colour = get_colour(index)
        axes.errorbar(
            rows.dimension,
            rows.error / rows.bound,
            yerr=2 * rows.stderr / rows.bound,
            fmt=get_marker(index),
            color=colour,
            linewidth=0.7,
            label=FAMILIES[family],
        )
        axes.plot(rows.dimension, rows.expected / rows.bound, color=colour, linewidth=0.7)
    axes.plot([], [], color="black", linewidth=0.7, label="Exact expectation")


def _plot_slopes(axes: Axes, slopes: pd.DataFrame) -> None:
    for index, (_, rows) in enumerate(slopes.groupby("family")):
        axes.errorbar(
            rows.dimension * FAMILY_SHIFT ** (index - 1),
            rows.slope,
            yerr=(rows.slope_high - rows.slope).abs(),
            fmt=get_marker(index),
            color=get_colour(index),
            linewidth=0.7,
        )
    axes.axhline(THEORETICAL_SLOPE, color="black", linewidth=0.7)
