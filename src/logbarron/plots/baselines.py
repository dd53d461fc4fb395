"""Figure 1's network beside baseline models, and on targets with other frequency ranges."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.gridspec import SubplotSpec

from logbarron.jobs.files import JobFiles
from logbarron.jobs.tables import read_table
from logbarron.plots.style import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    PURPLE,
    RED,
    SKY,
    Style,
    add_shared_legend,
    create_figure,
    get_marker,
    set_log_axes,
)

# The label, colour and marker of each value of the `model` column.
NETWORK_SERIES = {
    "deep": ("Figure 1's network (Lemma 5.1)", BLUE, "o"),
    "dense, identity": ("Dense, near-identity initialisation", GREEN, "s"),
    "dense, he": ("Dense, He initialisation", ORANGE, "D"),
    "shallow": ("One hidden layer, equal parameters", RED, "^"),
}
POLYNOMIAL_LINE_STYLES = {"affine": ":", "quadratic": "--"}
FREQUENCY_RANGE_MODEL = "deep, other range"
FREQUENCY_RANGE_COLOURS = (PURPLE, SKY, GREY)


def run_job(files: JobFiles, *, style: Style) -> None:
    runs = read_table(files, "training")
    runs = runs[~runs.long & (runs.replicate == 0)]
    baseline_dimensions = _list_dimensions(runs, "shallow") or [runs.dimension.min()]
    frequency_dimensions = _list_dimensions(runs, FREQUENCY_RANGE_MODEL)
    row_count = 2 if frequency_dimensions else 1

    with create_figure(files, style, aspect=0.2 + 0.25 * row_count) as figure:
        grid = figure.add_gridspec(row_count, 1)
        for dimension, axes in _create_panels(grid[0], baseline_dimensions).items():
            _plot_baselines(axes, runs[runs.dimension == dimension])
            set_log_axes(axes, xlabel="Depth", title=f"Baselines, d = {dimension}")
        if frequency_dimensions:
            for dimension, axes in _create_panels(grid[1], frequency_dimensions).items():
                _plot_frequency_ranges(axes, runs[runs.dimension == dimension])
                set_log_axes(axes, xlabel="Depth", title=f"Other frequency ranges, d = {dimension}")
        add_shared_legend(figure, columns=3)


def _list_dimensions(runs: pd.DataFrame, model: str) -> list[int]:
    return runs.dimension[runs.model == model].unique().tolist()


def _create_panels(row: SubplotSpec, dimensions: list[int]) -> dict[int, Axes]:
    """Divide `row` into one panel for each dimension, with a shared y axis."""
    panels = row.subgridspec(1, len(dimensions)).subplots(sharey=True, squeeze=False)[0]
    panels[0].set_ylabel("Test RMSE / std(f)")
    return dict(zip(dimensions, panels, strict=True))


def _plot_baselines(axes: Axes, runs: pd.DataFrame) -> None:
    for model, series in NETWORK_SERIES.items():
        _plot_error_curve(axes, runs[runs.model == model], *series)
    for model, line_style in POLYNOMIAL_LINE_STYLES.items():
        error = runs.relative_rmse[runs.model == model].iloc[0]
        axes.axhline(error, linestyle=line_style, color=GREY, label=f"{model.title()} fit")


def _plot_frequency_ranges(axes: Axes, runs: pd.DataFrame) -> None:
    _plot_error_curve(axes, runs[runs.model == "deep"], *NETWORK_SERIES["deep"])
    curves = runs[runs.model == FREQUENCY_RANGE_MODEL].groupby("lowest")
    for index, (lowest_frequency, curve) in enumerate(curves):
        _plot_error_curve(
            axes,
            curve,
            label=f"Lowest frequency {lowest_frequency:g}",
            colour=FREQUENCY_RANGE_COLOURS[index % len(FREQUENCY_RANGE_COLOURS)],
            marker=get_marker(len(NETWORK_SERIES) + index),
        )


def _plot_error_curve(axes: Axes, runs: pd.DataFrame, label: str, colour: str, marker: str) -> None:
    """Plot the error against depth. A run that diverged is a cross at a relative error of 1."""
    if runs.empty:
        return
    errors = runs.relative_rmse.mask(runs.diverged)
    axes.plot(runs.depth, errors, label=label, color=colour, marker=marker)
    diverged_depths = runs.depth[runs.diverged]
    if not diverged_depths.empty:
        axes.plot(diverged_depths, np.ones(len(diverged_depths)), "kx", label="Diverged")
