"""Figure 4: the ensemble of Theorem 5.2, and the single network that Lemma 5.1 merges it into."""

import pandas as pd
from matplotlib.axes import Axes

from logbarron.jobs.files import JobFiles
from logbarron.plots import wiring
from logbarron.plots.style import Style, add_shared_legend, create_figure

MEMBER_SPACING = 3.6  # vertical distance between members; units are 1 apart
WORKING_UNIT_COUNT = 3


def run_job(files: JobFiles, *, style: Style) -> None:
    networks = wiring.read_networks(files)
    members = [network for name, network in networks.items() if name.startswith("member")]
    diameter = 0.8 * style["font_size"]
    with create_figure(files, style, aspect=0.66) as figure:
        ensemble_axes, merged_axes = figure.subplots(2, 1)
        _draw_ensemble(ensemble_axes, members, diameter)
        _draw_merged_network(merged_axes, networks["merged"], diameter)
        _shade_members(merged_axes, members)
        add_shared_legend(figure, columns=5)


def _draw_ensemble(axes: Axes, members: list[pd.DataFrame], diameter: float) -> None:
    output_x = max(map(wiring.count_hidden_layers, members)) + 1.5
    for index, member in enumerate(members):
        centre_y = MEMBER_SPACING * ((len(members) - 1) / 2 - index)
        locate = _create_member_locator(member, centre_y, output_x)
        wiring.draw_network(axes, member, locate, diameter)
        name = wiring.format_subscript("F", index + 1)
        axes.text(1.5, centre_y - 1, name, ha="center", va="center")
    axes.text(-0.65, 0, "x", ha="right", va="center")
    axes.text(output_x + 0.15, 0, "Σ Fᵢ / m", va="center")
    axes.set(
        title=f"Theorem 5.2: the mean of m = {len(members)} networks of width {WORKING_UNIT_COUNT}",
        xlim=(-0.7, output_x + 0.15),
    )


def _create_member_locator(
    member: pd.DataFrame, centre_y: float, output_x: float
) -> wiring.UnitLocator:
    """Return a locator that centres `member` on `centre_y`, with shared inputs and output."""
    locate_centred = wiring.create_centred_locator(member)
    output_layer = member.layer.max()

    def locate_unit(layer: int, unit: int) -> wiring.Point:
        _, y = locate_centred(layer, unit)
        if layer == 0:
            return -0.5, 1.5 * y
        if layer == output_layer:
            return output_x, 0
        return layer, centre_y + y

    return locate_unit


def _draw_merged_network(axes: Axes, network: pd.DataFrame, diameter: float) -> None:
    """Draw unit k at y = −k: first the inputs, then the working units, then the running sum."""
    input_count = wiring.count_inputs(network)
    depth = wiring.count_hidden_layers(network)
    width = input_count + WORKING_UNIT_COUNT + 1
    output_y = -(width - 1) / 2

    def locate_unit(layer: int, unit: int) -> wiring.Point:
        return layer, output_y if layer > depth else -unit

    wiring.draw_network(axes, network, locate_unit, diameter)
    for name, y in (
        ("Inputs", -(input_count - 1) / 2),
        ("Working units", -input_count - 1),
        ("Running sum", -(width - 1)),
    ):
        axes.text(-0.3, y, name, ha="right", va="center")
    axes.text(depth + 1.3, output_y, "F", va="center")
    axes.set(
        title=f"Corollary 5.4: merged, width d + 4 = {width}, depth {depth}",
        xlim=(-0.3, depth + 1.3),
        ylim=(-width - 0.2, 0.5),
    )


def _shade_members(axes: Axes, members: list[pd.DataFrame]) -> None:
    """Shade and name the working units that each member occupies in the merged network."""
    top_y = -wiring.count_inputs(members[0])
    bottom_y = top_y - (WORKING_UNIT_COUNT - 1)
    first_layer = 1
    for index, member in enumerate(members):
        last_layer = first_layer + wiring.count_hidden_layers(member) - 1
        axes.fill_between(
            [first_layer - 0.3, last_layer + 0.3],
            top_y + 0.4,
            bottom_y - 0.4,
            color="#eeeeee",
            zorder=0,
        )
        name = wiring.format_subscript("F", index + 1)
        axes.text((first_layer + last_layer) / 2, bottom_y - 1.8, name, ha="center", va="center")
        first_layer = last_layer + 1
