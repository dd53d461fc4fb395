"""A user's target: its spectrum and norms, and the error of three kinds of network by depth."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from logbarron.jobs.files import JobFiles
from logbarron.jobs.tables import read_table
from logbarron.plots.style import (
    BLUE,
    GREEN,
    GREY,
    RED,
    SKY,
    Style,
    add_shared_legend,
    create_figure,
    escape_text,
    set_log_axes,
)

METHOD_STYLES: dict[str, dict[str, Any]] = {
    "paper": {"label": "The paper's construction", "color": BLUE, "marker": "o"},
    "ours": {"label": "Our construction", "color": RED, "marker": "s"},
    "trained": {"label": "Trained network", "color": GREEN, "marker": "D"},
}
MAX_TITLE_LENGTH = 32


def run_job(files: JobFiles, *, style: Style, title: str) -> None:
    summary = read_table(files, "summary").iloc[0]
    if len(title) > MAX_TITLE_LENGTH:
        title = f"{title[:MAX_TITLE_LENGTH]}…"
    with create_figure(files, style, aspect=0.48) as figure:
        spectrum_axes, error_axes = figure.subplots(1, 2)
        _plot_spectrum(spectrum_axes, read_table(files, "spectrum").dropna(), summary)
        _plot_errors(error_axes, read_table(files, "errors"), summary)
        error_axes.set_title(f"{escape_text(title)}, d = {summary.dimension}")
        add_shared_legend(figure, columns=3)


def _plot_spectrum(axes: Axes, spectrum: pd.DataFrame, summary: pd.Series) -> None:
    axes.plot(spectrum.radius, spectrum.amplitude, "o", color=SKY, markeredgewidth=0)
    axes.set(xlabel="|ξ|₁ on the unit cube", ylabel="Amplitude")
    if len(spectrum):
        axes.set_yscale("log")
    if len(spectrum) and spectrum.radius.max() > 100 * spectrum.radius.min() > 0:
        axes.set_xscale("log")
    axes.set_title(
        f"Spectrum: {summary.modes} modes, A = {summary.total_amplitude:.3g}\n"
        f"log-Barron norm {summary.log_barron_norm:.3g}, Barron norm {summary.barron_norm:.3g}"
    )


def _plot_errors(axes: Axes, errors: pd.DataFrame, summary: pd.Series) -> None:
    for method, line_style in METHOD_STYLES.items():
        rows = errors[errors.method == method]
        if len(rows):
            axes.errorbar(rows.depth, rows.relative_rmse, 2 * rows.relative_stderr, **line_style)
    axes.axhline(1, linestyle=":", color=GREY, label="Best constant")
    for fit_error in errors.relative_rmse[errors.method == "fit"]:
        axes.axhline(fit_error, linestyle="--", color=GREY, label="Fitted cosine sum")
    error_name = "Held-out RMSE" if summary.source == "samples" else "RMSE"
    set_log_axes(axes, xlabel="Depth", ylabel=f"{error_name} / std(f)")
