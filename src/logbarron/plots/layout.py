"""The layout of a finished figure: its ticks, its margins and the wrapping of its labels."""

import math
import re
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.text import Text
from matplotlib.ticker import AutoLocator, FixedLocator, LogLocator, NullLocator

MAX_LAYOUT_COUNT = 4
MIN_TICK_LABEL_GAP = 0.3  # in multiples of the font size
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
# A line never breaks inside a formula between dollar signs, or beside an equals sign.
UNBREAKABLE_TEXT = re.compile(r"(?:\\\$|\$[^$]*\$| = |[^ ])+")


def apply_layout(figure: Figure) -> None:
    """Position the panels so that no labels overlap, and fix the result for all formats."""
    panels = [axes for axes in figure.axes if axes.axison]
    for axis in _iter_axis_objects(panels):
        if axis.get_scale() == "log":
            _configure_log_ticks(axis)
        _freeze_ticks(axis)

    # With an engine attached, each savefig call would repeat the layout and draw twice.
    figure.set_layout_engine(None)
    engine = ConstrainedLayoutEngine()
    for _ in range(MAX_LAYOUT_COUNT):
        engine.execute(figure)
        changes = [_fit_panel_labels(axes) for axes in figure.axes]
        changes += [_thin_tick_labels(axis) for axis in _iter_axis_objects(panels)]
        if not any(changes):
            break


def _iter_axis_objects(panels: list[Axes]) -> Iterator[Axis]:
    for axes in panels:
        yield axes.xaxis
        yield axes.yaxis


def _configure_log_ticks(axis: Axis) -> None:
    """Label powers of ten, or plain numbers if the view spans less than two decades."""
    axis.set_minor_locator(NullLocator())
    if not isinstance(axis.get_major_locator(), LogLocator):
        return
    lower, upper = sorted(axis.get_view_interval())
    if upper / lower >= 100:
        axis.set_major_formatter(_format_power_of_ten)
        return
    if axis is axis.axes.yaxis or upper / lower < 20:
        axis.set_major_locator(LogLocator(subs=(1, 2, 5), numticks=20))
    else:
        axis.set_major_locator(LogLocator(subs=(1, 3), numticks=20))
    axis.set_major_formatter("{x:g}")


def _format_power_of_ten(value: float, _position: float) -> str:
    return "10" + str(round(math.log10(value))).translate(SUPERSCRIPTS)


def _freeze_ticks(axis: Axis) -> None:
    """Replace an automatic locator, which runs dozens of times for each draw, by its ticks."""
    if not isinstance(axis.get_major_locator(), AutoLocator | LogLocator):
        return
    ticks = axis.get_majorticklocs()
    scale = axis.get_transform()
    lower, upper = np.sort(scale.transform(np.array(axis.get_view_interval())))
    tolerance = 1e-10 * (upper - lower)
    positions = scale.transform(ticks)
    is_visible = (positions >= lower - tolerance) & (positions <= upper + tolerance)
    axis.set_major_locator(FixedLocator(ticks[is_visible].tolist()))


def _thin_tick_labels(axis: Axis) -> bool:
    """Remove every second tick if neighbouring labels collide. Return whether any did."""
    boxes = [
        label.get_window_extent().padded(MIN_TICK_LABEL_GAP / 2 * _get_font_pixels(label))
        for label in axis.get_majorticklabels()
    ]
    if not any(first.overlaps(second) for first, second in pairwise(boxes)):
        return False
    axis.set_major_locator(FixedLocator(axis.get_majorticklocs()[::2].tolist()))
    return True


def _get_font_pixels(text: Text) -> float:
    figure = text.get_figure(root=True)
    assert figure is not None
    return text.get_fontproperties().get_size_in_points() * figure.dpi / 72


def _fit_panel_labels(axes: Axes) -> bool:
    """Fit the title and the axis labels to the panel's sides. Return whether any changed."""
    changes = [
        _fit_text(axes.title, axes.bbox.width),
        _fit_text(axes.xaxis.label, axes.bbox.width),
        _fit_text(axes.yaxis.label, axes.bbox.height),
    ]
    return any(changes)


def _fit_text(text: Text, max_length: float) -> bool:
    """Wrap `text` to `max_length` pixels, and shrink it if one word is longer than that.

    Return whether `text` changed.
    """
    if _measure_length(text) <= max_length:
        return False
    lines = []
    for paragraph in text.get_text().split("\n"):
        words = UNBREAKABLE_TEXT.findall(paragraph)
        lines += words[:1]
        for word in words[1:]:
            text.set_text(f"{lines[-1]} {word}")
            if _measure_length(text) <= max_length:
                lines[-1] = text.get_text()
            else:
                lines.append(word)
    text.set_text("\n".join(lines))
    length = _measure_length(text)
    if length > max_length:
        text.set_fontsize(0.95 * max_length / length * float(text.get_fontsize()))
    return True


def _measure_length(text: Text) -> float:
    """Return the extent of `text` in its writing direction, in pixels."""
    box = text.get_window_extent()
    return box.height if text.get_rotation() == 90 else box.width
