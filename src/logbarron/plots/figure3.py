"""Figure 3: the networks for β, γ and one sample, with their weights."""

import pandas as pd
from matplotlib.axes import Axes

from logbarron.jobs.files import JobFiles
from logbarron.plots import wiring
from logbarron.plots.style import Style, add_shared_legend, create_figure, format_number


def run_job(files: JobFiles, *, style: Style) -> None:
    networks = wiring.read_networks(files)
    offset = -networks["gamma"].value.iloc[0]  # the first unit's bias is −r
    fold_count = wiring.count_hidden_layers(networks["member2"]) - 1
    titles = {
        "beta": "β(t)",
        "gamma": f"γ(t, r) − r₊ at r = {format_number(offset)}",
        "member2": f"One sample F(x; ξ, r) without its constant: {fold_count} folds, then γ",
    }
    with create_figure(files, style, aspect=0.66) as figure:
        panels = figure.subplot_mosaic(
            [["beta", "gamma"], ["member2", "member2"]], height_ratios=[1, 1.3]
        )
        for name, title in titles.items():
            _draw_panel(panels[name], networks[name], diameter=2.7 * style["font_size"])
            panels[name].set_title(title)
        add_shared_legend(figure, columns=5, marker_size=0.75 * style["font_size"])


def _draw_panel(axes: Axes, network: pd.DataFrame, diameter: float) -> None:
    locate = wiring.create_centred_locator(network)
    wiring.draw_network(axes, network, locate, diameter)
    wiring.label_parameters(axes, network, locate)
    for index, name in enumerate(_list_input_names(wiring.count_inputs(network))):
        axes.annotate(
            name,
            locate(0, index),
            xytext=(-8, 0),
            textcoords="offset points",
            ha="right",
            va="center",
        )
    axes.set(xlim=(-0.3, network.layer.max() + 0.15), ylim=(-1.35, 1.35))


def _list_input_names(input_count: int) -> list[str]:
    if input_count == 1:
        return ["t"]
    return [wiring.format_subscript("x", index + 1) for index in range(input_count)]
