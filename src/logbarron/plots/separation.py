"""Depth separation: the units that shallow networks provably need, beside real deep networks."""

import pandas as pd
from matplotlib.axes import Axes

from logbarron.jobs.files import JobFiles
from logbarron.jobs.tables import read_table
from logbarron.plots.style import (
    BLUE,
    LINE_STYLES,
    RED,
    Style,
    add_shared_legend,
    create_figure,
    set_log_axes,
)

# The label, colour and marker of each built network in the `method` column.
NETWORK_SERIES = {
    "paper": ("The paper's deep network, built", BLUE, "o"),
    "ours": ("Our deep network, built", RED, "s"),
}


def run_job(files: JobFiles, *, style: Style) -> None:
    sizes = read_table(files, "separation")
    with create_figure(files, style, aspect=0.55) as figure:
        axes = figure.subplots()
        _plot_lower_bounds(axes, sizes[sizes.method == "lower-bound"])
        for method, (label, colour, marker) in NETWORK_SERIES.items():
            rows = sizes[sizes.method == method]
            axes.plot(rows.frequency, rows.units, label=label, color=colour, marker=marker)
        set_log_axes(
            axes,
            xlabel="Frequency R",
            ylabel="Hidden units",
            title=f"Units for an L² error of {sizes.error.iloc[0]:g} std(f) on f(x) = cos 2πRx",
        )
        add_shared_legend(figure, columns=2)


def _plot_lower_bounds(axes: Axes, bounds: pd.DataFrame) -> None:
    for index, (layer_count, rows) in enumerate(bounds.groupby("hidden_layers")):
        noun = "layer" if layer_count == 1 else "layers"
        axes.plot(
            rows.frequency,
            rows.units,
            color="black",
            linestyle=LINE_STYLES[index % len(LINE_STYLES)],
            label=f"Lower bound, {layer_count} hidden {noun}",
        )
