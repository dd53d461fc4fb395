"""The style that all figures share, and the saving of figures.

Labels use Unicode instead of mathtext where they can. Mathtext works, but its parser and its
additional embedded fonts add to the time of every figure's process.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypedDict

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from logbarron.jobs.files import JobFiles
from logbarron.plots.layout import apply_layout

# Okabe and Ito's palette, which is distinguishable with the common kinds of colour blindness.
BLUE, ORANGE, GREEN, RED, PURPLE, SKY, GREY = COLOURS = (
    "#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#666666",
)  # fmt: skip
MARKERS = "osD^v<>PX"
LINE_STYLES = ("-", "--", "-.", ":")
FAMILIES = {
    "figure1": "Figure 1's target",
    "lacunary": "Lacunary",
    "windowed": "Windowed lacunary",
    "modes": "Your modes",
}
NORMS = {"L2": "L²", "H1": "H¹"}

# The ratio of font size (points) to figure width (inches) for which aspect ratios are chosen.
NOMINAL_FONT_RATIO = 8 / 7
# The supported formats. A None removes the date, so that equal runs write equal bytes.
METADATA_BY_FORMAT: dict[str, dict[str, None]] = {
    "png": {},
    "pdf": {"CreationDate": None},
    "svg": {"Date": None},
}

SeriesStyles = dict[int, dict[str, Any]]  # the keyword arguments of `plot` for each dimension


class Style(TypedDict):
    """The `plots` settings, and whether the run uses the quick preset."""

    dpi: int
    width: float
    font_size: float
    quick: bool


@contextmanager
def create_figure(files: JobFiles, style: Style, aspect: float) -> Iterator[Figure]:
    """Yield an empty figure, then lay it out and save it in each format of `files.outputs`.

    The height is `aspect` times the width, and more if the font is large for that width.
    """
    font_scale = max(1, style["font_size"] / style["width"] / NOMINAL_FONT_RATIO)
    figure_size = (style["width"], aspect * style["width"] * font_scale)
    with mpl.rc_context(_build_rc_params(style["font_size"])):
        figure = Figure(figsize=figure_size, dpi=style["dpi"], layout="constrained")
        # The layout and the PNG share this canvas, and so its cache of text extents.
        FigureCanvasAgg(figure)
        yield figure
        if style["quick"]:
            figure.suptitle(
                "Quick preset: reduced settings",
                x=0.995,
                ha="right",
                color=RED,
                fontsize=0.9 * style["font_size"],
            )
        apply_layout(figure)
        for file_format, metadata in METADATA_BY_FORMAT.items():
            if file_format in files.outputs:
                figure.savefig(files.outputs[file_format], format=file_format, metadata=metadata)


def _build_rc_params(font_size: float) -> dict[Any, Any]:
    """Return a value for every rc parameter, so that a user's matplotlibrc has no effect."""
    defaults = {key: value for key, value in mpl.rcParamsDefault.items() if key != "backend"}
    return defaults | {
        "font.family": "DejaVu Sans",  # ships with Matplotlib; a generic family is slower to find
        "font.size": font_size,
        "axes.titlesize": font_size,
        "axes.titley": 1.0,  # automatic placement measures both axes again on every draw
        "legend.fontsize": 0.9 * font_size,
        "xtick.labelsize": 0.9 * font_size,
        "ytick.labelsize": 0.9 * font_size,
        "axes.prop_cycle": cycler(color=COLOURS),
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.linewidth": 0.6,
        "lines.linewidth": 1.1 * font_size / 8,
        "lines.markersize": 0.4 * font_size,
        "legend.frameon": False,
        "pdf.fonttype": 42,  # journals reject Type 3 fonts
        # The PDF backend reads this key too. At its default, it subsets and embeds the font twice.
        "ps.fonttype": 42,
        "svg.hashsalt": "logbarron",  # the default makes element ids random
    }


def set_log_axes(axes: Axes, **labels: str) -> None:
    """Make both axes logarithmic, and set `labels` such as xlabel, ylabel and title."""
    axes.set(xscale="log", yscale="log", **labels)


def add_shared_legend(figure: Figure, columns: int, marker_size: float | None = None) -> None:
    """Add one legend below the panels, with every distinct label of every panel.

    The legend has `columns` columns, or fewer if that many are wider than the figure.
    """
    handles_by_label: dict[str, Any] = {}
    for axes in figure.axes:
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True):
            handles_by_label.setdefault(label, handle)
    for column_count in range(columns, 0, -1):
        legend = figure.legend(
            handles_by_label.values(),
            handles_by_label.keys(),
            loc="outside lower center",
            ncols=column_count,
        )
        if column_count == 1 or legend.get_window_extent().width <= figure.bbox.width:
            break
        legend.remove()
    if marker_size is not None:
        for line in legend.get_lines():
            line.set_markersize(marker_size)


def get_colour(index: int) -> str:
    """Return the colour of series `index`. The palette repeats."""
    return COLOURS[index % len(COLOURS)]


def get_marker(index: int) -> str:
    """Return the marker of series `index`. The markers repeat."""
    return MARKERS[index % len(MARKERS)]


def format_number(value: float, format_spec: str = "g") -> str:
    """Format `value` with a typographic minus sign, as in tick labels."""
    return format(value, format_spec).replace("-", "−")


def escape_text(text: str) -> str:
    """Escape a user's `text` so that a title, label or legend shows it literally."""
    # Matplotlib parses text between dollar signs as a formula.
    escaped = text.replace("$", r"\$")
    # It also omits legend labels that start with an underscore.
    if escaped.startswith("_"):
        return "\N{ZERO WIDTH SPACE}" + escaped
    return escaped
