"""No text of any figure is clipped or overlaps other text, at the default and at a large font."""

from importlib import import_module
from itertools import combinations
from pathlib import Path

import pytest
from matplotlib.figure import Figure

from logbarron.jobs.files import JobFiles
from logbarron.plots.style import add_shared_legend, create_figure, escape_text

TABLE_DIRECTORY = Path(__file__).parents[2] / "results/reference/default"
# Each figure's module in logbarron.plots, and its settings. A new figure adds one line.
# An input key reads the table of that name in TABLE_DIRECTORY.
FIGURES = {
    "figure1": ("figure1", {}),
    "figure2": ("figure2", {}),
    "figure3": ("figure3", {}),
    "figure4": ("figure4", {}),
    "l2-rate": ("rates", {"norm": "L2"}),
    "h1-rate": ("rates", {"norm": "H1"}),
    "dimension": ("dimension", {}),
    "complexity": ("complexity", {}),
    "partial-norms": ("partial_norms", {}),
    "thesis": ("thesis", {}),
    "baselines": ("baselines", {}),
    "beyond": ("beyond", {}),
    "depth-separation": ("separation", {}),
    "learning": ("learning", {}),
    "width-depth": ("width_depth", {}),
    "extensions": ("extensions", {}),
}
STYLES = {
    "default": {"dpi": 160, "width": 7, "font_size": 8, "quick": False},
    "large-font": {"dpi": 160, "width": 10, "font_size": 18, "quick": True},
}
TOLERANCE_PIXELS = 1


def list_text_artists(figure):
    """Return the visible titles, axis labels, tick labels, annotations and legends."""
    texts = list(figure.texts)
    legends = list(figure.legends)
    for axes in figure.axes:
        texts += [axes.title, *axes.texts]
        if axes.get_legend():
            legends.append(axes.get_legend())
        if axes.axison:
            for axis in (axes.xaxis, axes.yaxis):
                texts += [axis.label, axis.get_offset_text(), *axis.get_majorticklabels()]
    return legends + [text for text in texts if text.get_visible() and text.get_text()]


def find_layout_defects(figure):
    """Describe each text that leaves the figure, and each pair of texts that overlap."""
    boxes = {
        artist: artist.get_window_extent().padded(-TOLERANCE_PIXELS)
        for artist in list_text_artists(figure)
    }
    defects = [
        f"{artist} is clipped"
        for artist, box in boxes.items()
        if figure.bbox.count_contains(box.corners()) < 4
    ]
    defects += [
        f"{first} overlaps {second}"
        for first, second in combinations(boxes, 2)
        if boxes[first].overlaps(boxes[second])
    ]
    return defects


@pytest.fixture
def defects_by_figure(monkeypatch):
    """A list that receives the layout defects of each figure that is saved, in place of a file."""
    results = []

    def inspect_figure(figure, *args, **kwargs):
        figure.draw_without_rendering()
        results.append(find_layout_defects(figure))

    monkeypatch.setattr(Figure, "savefig", inspect_figure)
    return results


@pytest.fixture
def files(tmp_path):
    inputs = {path.stem: [path] for path in TABLE_DIRECTORY.glob("*.csv")}
    return JobFiles(inputs, {"png": tmp_path / "figure.png"}, [])


@pytest.mark.parametrize("style_name", STYLES)
@pytest.mark.parametrize("figure_name", FIGURES)
def test_figure_has_no_clipped_or_overlapping_text(
    figure_name, style_name, files, defects_by_figure
):
    module_name, settings = FIGURES[figure_name]
    module = import_module(f"logbarron.plots.{module_name}")
    module.run_job(files, style=STYLES[style_name], **settings)
    assert defects_by_figure == [[]]


@pytest.mark.parametrize("title", ["word " * 25, "x" * 60, escape_text("from $5 to $7, " * 6)])
def test_create_figure_fits_long_titles_and_legends(title, files, defects_by_figure):
    with create_figure(files, STYLES["large-font"], aspect=0.5) as figure:
        for axes in figure.subplots(1, 2):
            axes.set_title(title)
            for index in range(4):
                axes.plot([0, 1], [0, index], label=f"The long label of series {index}")
        add_shared_legend(figure, columns=4)
    assert defects_by_figure == [[]]


def test_find_layout_defects_reports_clipping_and_overlap():
    figure = Figure()
    figure.text(0.99, 0.5, "outside")
    figure.text(0.5, 0.5, "first")
    figure.text(0.51, 0.5, "second")
    assert find_layout_defects(figure) == [
        "Text(0.99, 0.5, 'outside') is clipped",
        "Text(0.5, 0.5, 'first') overlaps Text(0.51, 0.5, 'second')",
    ]
