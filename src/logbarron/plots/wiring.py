"""Diagrams of networks, drawn from the rows of diagrams.csv.

Each row has a `layer`, a `unit`, a `source` and a `value`. The value is the weight from unit
`source` of the previous layer, or the bias if `source` is −1. The last layer is the readout.
"""

from collections.abc import Callable

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from logbarron.jobs.files import JobFiles
from logbarron.jobs.tables import read_table
from logbarron.plots.style import BLUE, GREY, RED, format_number

Point = tuple[float, float]
# Maps (layer, unit) to data coordinates. Layer 0 is the input.
UnitLocator = Callable[[int, int], Point]

SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
IDLE_COLOUR = "#bbbbbb"
TERMINAL_MARKER_SIZE = 6  # of inputs and outputs, in points
# The position of a weight's label along its edge. Edges between full layers cross at 1/3 and 1/2.
WEIGHT_LABEL_FRACTION = 0.64


def read_networks(files: JobFiles) -> dict[str, pd.DataFrame]:
    """Return the rows of each network, by name."""
    rows = read_table(files, "diagrams")
    return {name: rows[rows.network == name] for name in rows.network.unique()}


def count_inputs(network: pd.DataFrame) -> int:
    return network.source[network.layer == 1].max() + 1


def count_hidden_layers(network: pd.DataFrame) -> int:
    return network.layer.max() - 1


def format_subscript(symbol: str, number: int) -> str:
    return symbol + str(number).translate(SUBSCRIPTS)


def create_centred_locator(network: pd.DataFrame) -> UnitLocator:
    """Return a locator that puts layer k at x = k, centred on y = 0."""
    widths = (network.groupby("layer").unit.max() + 1).to_dict()
    widths[0] = count_inputs(network)
    return lambda layer, unit: (layer, (widths[layer] - 1) / 2 - unit)


def draw_network(axes: Axes, network: pd.DataFrame, locate: UnitLocator, diameter: float) -> None:
    """Draw the edges and units of `network`. `diameter` is that of a unit, in points."""
    edges = _select_edges(network)
    for label, rows, colour, line_style in (
        ("Positive weight", edges[edges.value > 0], BLUE, "-"),
        ("Negative weight", edges[edges.value < 0], RED, (0, (3, 1.2))),
    ):
        segments = _locate_edges(rows, locate)
        axes.add_collection(
            LineCollection(
                segments, colors=colour, linestyles=[line_style], linewidths=0.8, label=label
            )
        )

    active_units, idle_units = _partition_units(network)
    for label, rows, colour in (
        ("ReLU unit", active_units, "black"),
        ("Idle unit", idle_units, IDLE_COLOUR),
    ):
        if not rows.empty:
            axes.plot(
                *zip(*map(locate, rows.layer, rows.unit), strict=True),
                "o",
                markersize=diameter,
                markerfacecolor="white",
                markeredgecolor=colour,
                markeredgewidth=0.7,
                label=label,
            )

    terminals = [locate(0, index) for index in range(count_inputs(network))]
    terminals.append(locate(network.layer.max(), 0))
    axes.plot(
        *zip(*terminals, strict=True),
        "s",
        markersize=min(diameter, TERMINAL_MARKER_SIZE),
        color=GREY,
        label="Input or output",
    )
    axes.set_axis_off()


def label_parameters(axes: Axes, network: pd.DataFrame, locate: UnitLocator) -> None:
    """Write each bias inside its unit, and each weight on its edge."""
    active_units, _ = _partition_units(network)
    for unit in active_units.itertuples():
        _draw_number(axes, locate(unit.layer, unit.unit), unit.value)

    edges = _select_edges(network)
    for edge, (start, end) in zip(edges.itertuples(), _locate_edges(edges, locate), strict=True):
        is_readout = edge.layer == network.layer.max()
        fraction = 0.5 if is_readout else WEIGHT_LABEL_FRACTION
        x = start[0] + fraction * (end[0] - start[0])
        y = start[1] + fraction * (end[1] - start[1])
        background = {"facecolor": "white", "edgecolor": "none", "pad": 0.6}
        _draw_number(axes, (x, y), edge.value, background)


def _draw_number(
    axes: Axes, point: Point, value: float, background: dict[str, object] | None = None
) -> None:
    text = format_number(value, "z.2g")
    axes.text(*point, text, ha="center", va="center", fontsize="x-small", bbox=background)


def _select_edges(network: pd.DataFrame) -> pd.DataFrame:
    return network[(network.source >= 0) & (network.value != 0)]


def _locate_edges(edges: pd.DataFrame, locate: UnitLocator) -> list[tuple[Point, Point]]:
    return [
        (locate(layer - 1, source), locate(layer, unit))
        for layer, source, unit in zip(edges.layer, edges.source, edges.unit, strict=True)
    ]


def _partition_units(network: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the bias rows of the active hidden units, and of those with no edge and no bias."""
    edges = _select_edges(network)
    connected = set(zip(edges.layer, edges.unit, strict=True))
    connected |= set(zip(edges.layer - 1, edges.source, strict=True))
    units = network[(network.source < 0) & (network.layer < network.layer.max())]
    is_connected = [key in connected for key in zip(units.layer, units.unit, strict=True)]
    is_active = (units.value != 0) | pd.Series(is_connected, index=units.index)
    return units[is_active], units[~is_active]
