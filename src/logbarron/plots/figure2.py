"""Figure 2: the function γ(t, r) against each of its arguments."""

import pandas as pd
from matplotlib.axes import Axes

from logbarron.jobs.files import JobFiles
from logbarron.jobs.tables import read_table
from logbarron.plots.style import LINE_STYLES, Style, create_figure, format_number


def run_job(files: JobFiles, *, style: Style) -> None:
    gamma = read_table(files, "gamma")
    with create_figure(files, style, aspect=0.4) as figure:
        left, right = figure.subplots(1, 2, sharey=True)
        _plot_sections(left, gamma[gamma.varies == "t"], fixed_argument="r")
        _plot_sections(right, gamma[gamma.varies == "r"], fixed_argument="t")
        # The upper limit leaves space for the legends above the curves.
        left.set(title="γ(·, r)", xlabel="t", ylabel="γ(t, r)", ylim=(-0.02, 0.68))
        right.set(title="γ(t, ·)", xlabel="r")


def _plot_sections(axes: Axes, gamma: pd.DataFrame, fixed_argument: str) -> None:
    """Plot one curve for each value of `fixed_argument`."""
    for (value, curve), line_style in zip(gamma.groupby("fixed"), LINE_STYLES, strict=False):
        label = f"{fixed_argument} = {format_number(value)}"
        axes.plot(curve["at"], curve.gamma, line_style, label=label)
    axes.legend(loc="upper center", ncols=2, columnspacing=0.8, handlelength=1.6, handletextpad=0.4)
