"""Partial norms of the paper's example functions, against the number of frequency shells."""

import math

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.transforms import offset_copy

from logbarron.jobs.files import JobFiles
from logbarron.jobs.tables import read_table
from logbarron.plots.style import (
    Style,
    add_shared_legend,
    create_figure,
    format_number,
    get_colour,
    get_marker,
)

MAX_SHOWN_RATIO = 6
MAX_LOG2_RATIO = 8  # divergent sums are clipped above the panel, before they overflow
SPACE_NAMES = {"H": "Sobolev", "B": "Barron"}


def run_job(files: JobFiles, *, style: Style) -> None:
    sums = read_table(files, "shells")
    proposition_4_4 = sums[sums.function == "proposition-4.4"]
    is_sobolev = proposition_4_4.space.str.startswith("H")
    rows_by_title = {
        "Proposition 4.4, squared Hˢ norm": proposition_4_4[is_sobolev],
        "Proposition 4.4, log-Barron norm": proposition_4_4[~is_sobolev],
        "Proposition 4.5": sums[sums.function == "proposition-4.5"],
        "Figure 1's envelope": sums[sums.function == "envelope"],
    }
    with create_figure(files, style, aspect=0.72) as figure:
        grid = figure.subplots(2, 2)
        for axes, (title, rows) in zip(grid.flat, rows_by_title.items(), strict=True):
            _plot_partial_norms(axes, rows)
            axes.set(title=f"{title}, d = {rows.dimension.iloc[0]}", xlabel="Shells")
        for axes in grid[:, 0]:
            axes.set_ylabel("Partial norm / first value")
        grid[0, 0].plot([], [], "k-", label="Converges, by the terms' asymptotics")
        grid[0, 0].plot([], [], "k--", label="Diverges")
        add_shared_legend(figure, columns=2)


def _plot_partial_norms(axes: Axes, rows: pd.DataFrame) -> None:
    """Plot one curve for each order or space. A curve is solid if its series converges."""
    has_several_offsets = rows.offset.nunique() > 1
    labels = []
    curves = rows.groupby(["offset", "space"], sort=False)
    for index, ((offset, space), curve) in enumerate(curves):
        first_log2_sum = curve.log2_sum[curve.log2_sum > -math.inf].iloc[0]
        ratios = 2 ** (curve.log2_sum - first_log2_sum).clip(upper=MAX_LOG2_RATIO)
        axes.plot(
            curve.shells,
            ratios,
            linestyle="-" if curve.finite.iloc[0] else "--",
            color=get_colour(index),
            marker=get_marker(index),
            markevery=(4 + 3 * index, 16),
        )
        labels.append(_format_order(offset) if has_several_offsets else _format_space(space))
    axes.set_ylim(0.95, min(axes.get_ylim()[1], MAX_SHOWN_RATIO))
    # The legend's top is below the tick labels and the x label, whose padding is in points.
    offset_points = 2 * axes.xaxis.label.get_fontproperties().get_size_in_points() + 12
    anchor_transform = offset_copy(
        axes.transAxes, axes.get_figure(root=True), y=-offset_points, units="points"
    )
    axes.legend(
        axes.lines,
        labels,
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        bbox_transform=anchor_transform,
        borderaxespad=0,
        ncols=2,
        columnspacing=0.6,
        handlelength=1.4,
        handletextpad=0.4,
        fontsize="small",
    )


def _format_order(offset: float) -> str:
    """Format the Sobolev order s = d/2 + `offset`."""
    if offset == 0:
        return "s = d/2"
    return f"s = d/2{format_number(offset, '+g')}"


def _format_space(space: str) -> str:
    """Convert a value of the `space` column, such as "H^6.5", to a label."""
    symbol, order = space.split("^")
    if order == "0,log":
        return "Log-Barron"
    return f"{SPACE_NAMES[symbol]} {order}"
