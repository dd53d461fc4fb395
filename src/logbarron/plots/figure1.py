"""Figure 1: the target's spectrum, and the RMSE of trained and compiled networks against depth."""

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from logbarron.jobs.files import JobFiles
from logbarron.jobs.tables import read_table
from logbarron.plots.style import (
    RED,
    SKY,
    SeriesStyles,
    Style,
    add_shared_legend,
    create_figure,
    get_marker,
    set_log_axes,
)


def run_job(files: JobFiles, *, style: Style) -> None:
    spectrum = read_table(files, "spectrum")
    runs = read_table(files, "training")
    fitted = read_table(files, "fitted")
    series_styles = _assign_series_styles(sorted({*runs.dimension, *fitted.dimension}))
    with create_figure(files, style, aspect=0.48) as figure:
        spectrum_axes, trained_axes, fitted_axes = figure.subplots(1, 3)
        fitted_axes.sharex(trained_axes)
        fitted_axes.sharey(trained_axes)
        _plot_spectrum(spectrum_axes, spectrum[~spectrum.long])
        _plot_training_errors(trained_axes, runs[runs.model == "deep"], series_styles)
        _plot_fitted_errors(fitted_axes, fitted, series_styles)
        add_shared_legend(figure, columns=7)


def _assign_series_styles(dimensions: list[int]) -> SeriesStyles:
    colours = mpl.colormaps["viridis"](np.linspace(0, 0.9, len(dimensions)))
    return {
        dimension: {"color": colours[index], "marker": get_marker(index)}
        for index, dimension in enumerate(dimensions)
    }


def _plot_spectrum(axes: Axes, spectrum: pd.DataFrame) -> None:
    """Plot the modes of the target in the smallest dimension."""
    dimension = spectrum.dimension.min()
    modes = spectrum[spectrum.dimension == dimension].sort_values("radius")
    axes.plot(modes.radius, modes.magnitude, "o", color=SKY, label="Modes")
    axes.plot(modes.radius, modes.envelope, ":", color=RED, label="Envelope")
    axes.set(
        yscale="log",
        xlabel="Frequency |ξ|₁",
        ylabel="Fourier amplitude",
        title=f"Spectrum of the target, d = {dimension}",
    )


def _plot_training_errors(axes: Axes, runs: pd.DataFrame, series_styles: SeriesStyles) -> None:
    """Plot the median and the range over seeds of the test error, for each dimension."""
    for (dimension, is_long), rows in runs.groupby(["dimension", "long"]):
        colour = series_styles[dimension]["color"]
        errors = rows[~rows.diverged].groupby("depth").relative_rmse
        medians = errors.median()
        axes.plot(
            medians,
            linestyle="--" if is_long else "-",
            label=None if is_long else f"d = {dimension}",
            **series_styles[dimension],
        )
        axes.fill_between(
            medians.index, errors.min(), errors.max(), color=colour, alpha=0.2, linewidth=0
        )
    if runs.long.any():
        axes.plot([], [], "k--", label="More steps")
    diverged_depths = runs.depth[runs.diverged]
    if not diverged_depths.empty:
        axes.plot(diverged_depths, np.ones(len(diverged_depths)), "x", color=RED, label="Diverged")
    set_log_axes(
        axes, xlabel="Depth", ylabel="Test RMSE / std(f)", title="Trained in Lemma 5.1's wiring"
    )


def _plot_fitted_errors(axes: Axes, fitted: pd.DataFrame, series_styles: SeriesStyles) -> None:
    """Plot the compiled networks' test error, and that of the cosine sum that they compile."""
    for dimension, rows in fitted.groupby("dimension"):
        series_style = series_styles[dimension]
        axes.plot(rows.depth, rows.relative_rmse, label=f"d = {dimension}", **series_style)
        axes.plot(rows.depth, rows.fit_relative_rmse, "-.", color=series_style["color"])
    axes.plot([], [], "k-.", label="Fitted sum")
    set_log_axes(axes, xlabel="Depth", title="Fitted and compiled, not trained")
