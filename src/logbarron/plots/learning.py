"""Learning from samples: the test error, the generalisation gap and the planted frequencies."""

import numpy as np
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
    learning, planted = read_table(files, "learning"), read_table(files, "planted")
    with create_figure(files, style, aspect=0.42) as figure:
        error_axes, gap_axes, planted_axes = figure.subplots(1, 3, width_ratios=[1, 1, 1.15])
        _plot_curves(error_axes, gap_axes, learning)
        _plot_planted_map(planted_axes, planted)
        add_shared_legend(figure, columns=4)


def _plot_curves(error_axes: Axes, gap_axes: Axes, learning: pd.DataFrame) -> None:
    for index, (dimension, rows) in enumerate(learning.groupby("dimension")):
        colour, marker, counts = get_colour(index), get_marker(index), rows["count"]
        error_axes.errorbar(
            counts,
            rows.relative_rmse,
            rows.relative_stderr,
            color=colour,
            marker=marker,
            label=f"d = {dimension}",
        )
        # A gap that is not positive has no position on a logarithmic axis.
        gaps = rows.gap.where(rows.gap > 0)
        gap_axes.errorbar(counts, gaps, rows.gap_stderr, color=colour, marker=marker)
        gap_axes.plot(counts, rows.bound, "--", color=colour)
    gap_axes.plot([], [], "k--", label="Bound from Theorem 4.8")
    set_log_axes(
        error_axes,
        xlabel="Samples n",
        ylabel="Test RMSE / std(f)",
        title=f"Error, noise {learning.noise.iloc[0]:g} std(f)",
    )
    set_log_axes(
        gap_axes,
        xlabel="Samples n",
        ylabel="(Test − training loss) / std(f)",
        title="Generalisation gap",
    )


def _plot_planted_map(axes: Axes, planted: pd.DataFrame) -> None:
    found_counts = planted.pivot(index="radius", columns="dimension", values="found")
    draw_count = planted.draws.iloc[0]
    axes.imshow(found_counts, cmap="Blues", vmin=0, vmax=draw_count, origin="lower", aspect="auto")
    for (row, column), found_count in np.ndenumerate(found_counts.to_numpy()):
        colour = "white" if found_count > draw_count / 2 else "black"
        axes.text(column, row, str(found_count), color=colour, ha="center", va="center")
    axes.set_xticks(range(found_counts.shape[1]), [str(value) for value in found_counts.columns])
    axes.set_yticks(range(len(found_counts)), [f"{radius:g}" for radius in found_counts.index])
    axes.set(
        xlabel="Dimension d",
        ylabel="Planted frequency |ξ|₁",
        title=f"Cosines found, of {draw_count}",
    )
