"""The paper's open questions: the L∞ error, the H² error, and the slope under more regularity."""

import pandas as pd
from matplotlib.axes import Axes

from logbarron.jobs.files import JobFiles
from logbarron.jobs.tables import read_table
from logbarron.plots.style import (
    SeriesStyles,
    Style,
    add_shared_legend,
    create_figure,
    get_colour,
    get_marker,
    set_log_axes,
)

METHOD_TITLES = {"paper": "L∞: the paper's networks", "ours": "L∞: our networks"}


def run_job(files: JobFiles, *, style: Style) -> None:
    sup_norm = read_table(files, "sup_norm")
    second_order = read_table(files, "second_order")
    faster_rates = read_table(files, "faster_rates")
    dimensions = sorted({*sup_norm.dimension, *second_order.dimension, *faster_rates.dimension})
    series_styles = {
        dimension: {"color": get_colour(i), "marker": get_marker(i), "label": f"d = {dimension}"}
        for i, dimension in enumerate(dimensions)
    }
    with create_figure(files, style, aspect=0.72) as figure:
        sup_panels, (second_order_axes, rate_axes) = figure.subplots(2, 2)
        # The legend lists the labels in the order of their first use.
        for series_style in series_styles.values():
            sup_panels[0].plot([], [], **series_style)
        for axes, (method, title) in zip(sup_panels, METHOD_TITLES.items(), strict=True):
            _plot_sup_errors(axes, sup_norm[sup_norm.method == method], title, series_styles)
        _plot_second_order_errors(second_order_axes, second_order, series_styles)
        _plot_slopes(rate_axes, faster_rates, series_styles)
        add_shared_legend(figure, columns=7)


def _plot_sup_errors(
    axes: Axes, table: pd.DataFrame, title: str, series_styles: SeriesStyles
) -> None:
    for dimension, rows in table.groupby("dimension"):
        series_style = series_styles[dimension]
        axes.errorbar(rows.depth, rows.found, rows.found_stderr.fillna(0), **series_style)
        axes.plot(rows.depth, rows.bound, "--", color=series_style["color"])
    axes.plot([], [], "k--", label="Certified bound")
    set_log_axes(axes, xlabel="Depth", ylabel="Largest error / std(f)", title=title)


def _plot_second_order_errors(axes: Axes, table: pd.DataFrame, series_styles: SeriesStyles) -> None:
    for dimension, rows in table.groupby("dimension"):
        series_style = series_styles[dimension]
        axes.errorbar(rows.samples, rows.relative_rmse, rows.relative_stderr, **series_style)
        predicted = rows.relative_rmse.iloc[0] * (rows.samples / rows.samples.iloc[0]) ** -0.5
        axes.plot(rows.samples, predicted, ":", color=series_style["color"])
    set_log_axes(
        axes, xlabel="Samples m", ylabel="Relative H² error", title="H²: folds and ReLU² units"
    )


def _plot_slopes(axes: Axes, table: pd.DataFrame, series_styles: SeriesStyles) -> None:
    for dimension, rows in table.groupby("dimension"):
        series_style = series_styles[dimension]
        axes.errorbar(rows.regularity, rows.slope, rows.slope_stderr, **series_style)
        axes.plot(rows.regularity, rows.predicted_slope, ":", color=series_style["color"])
    axes.plot([], [], "k:", label="Predicted slope")
    axes.set(xlabel="Regularity s", ylabel="Slope in depth", title="L²: our networks on Bˢ targets")
