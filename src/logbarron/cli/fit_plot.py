"""The diagnostic plot of `logbarron fit`."""

from pathlib import Path

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import Image

from logbarron.cli.output_files import find_unused_path
from logbarron.cli.table_fit import TableFit, predict_affine
from logbarron.core.atomic import write_atomically
from logbarron.fitting.fit import FitResult
from logbarron.plots.style import BLUE, GREY, ORANGE, escape_text

SOFTWARE_TAG = "logbarron fit"  # in the PNG metadata; marks a file that a later fit may replace
MAX_PLOTTED_ROWS = 2000
MAX_LABEL_LENGTH = 40


def is_fit_plot(path: Path) -> bool:
    try:
        with Image.open(path, formats=["PNG"]) as image:
            return image.info.get("Software") == SOFTWARE_TAG
    except (OSError, Image.DecompressionBombError):
        return False


def choose_plot_path(network_path: Path) -> Path:
    """Return NET.png, or a numbered name if that is a file of the user's."""
    path = network_path.with_suffix(".png")
    return path if is_fit_plot(path) else find_unused_path(path)


def save_fit_plot(path: Path, fit: TableFit, value_name: str) -> None:
    """Save the predicted against the actual values, and the fitted spectrum, as a PNG file."""
    with matplotlib.style.context("default"):
        figure = Figure(figsize=(10, 4.6), dpi=130, layout="constrained")
        prediction_axes, spectrum_axes = figure.subplots(1, 2)
        _draw_predictions(prediction_axes, fit, escape_text(value_name[:MAX_LABEL_LENGTH]))
        _draw_spectrum(spectrum_axes, fit.result)
        figure.legend(loc="outside lower left", ncols=3, frameon=False)
        with write_atomically(path) as temporary_path:
            figure.savefig(temporary_path, format="png", metadata={"Software": SOFTWARE_TAG})


def _draw_predictions(axes: Axes, fit: TableFit, value_label: str) -> None:
    is_held_out = len(fit.test_rows) > 0
    all_rows = fit.test_rows if is_held_out else fit.training_rows
    rows = all_rows[np.random.default_rng(0).permutation(len(all_rows))[:MAX_PLOTTED_ROWS]]
    points, values = rows[:, :-1], rows[:, -1]
    affine_values = predict_affine(fit.training_rows, points)
    axes.scatter(values, affine_values, s=12, color=ORANGE, marker="x", lw=0.7, label="affine fit")
    axes.scatter(values, fit.network(points), s=12, color=BLUE, lw=0, alpha=0.8, label="network")
    axes.axline((values[0], values[0]), slope=1, color=GREY, lw=0.8, label="predicted = actual")
    title = f"{len(all_rows):,} {'held-out' if is_held_out else 'fitted'} rows"
    if len(rows) < len(all_rows):
        title = f"{len(rows):,} of {title}"
    axes.set(xlabel=f"actual {value_label}", ylabel=f"predicted {value_label}", title=title)


def _draw_spectrum(axes: Axes, result: FitResult) -> None:
    # The last two modes are the affine part.
    amplitudes = np.abs(result.target.amplitudes[:-2])
    turns = result.domain.compute_phase_spans(result.target.frequencies[:-2])
    axes.set(
        xlabel="frequency |ξ|₁, in periods across the domain",
        ylabel="amplitude",
        title=f"Spectrum: {len(amplitudes):,} modes, log-Barron norm {result.log_barron_norm:.3g}",
    )
    if len(amplitudes) == 0:
        axes.text(0.5, 0.5, "The fit is affine.", ha="center", transform=axes.transAxes)
        return
    axes.scatter(turns, amplitudes, s=18, color=BLUE, lw=0, alpha=0.8)
    axes.set(yscale="log", xlim=(0, 1.05 * turns.max()))
