import os
import re
import subprocess
import sys
from xml.etree import ElementTree

import matplotlib as mpl
import pytest

from logbarron.jobs.files import JobFiles
from logbarron.plots.style import add_shared_legend, create_figure, escape_text, set_log_axes

STYLE = {"dpi": 50, "width": 4, "font_size": 8, "quick": False}
FILE_FORMATS = ("png", "pdf", "svg")
DRAW_SCRIPT = f"""
from pathlib import Path
from logbarron.jobs.files import JobFiles
from logbarron.plots.style import create_figure

outputs = {{key: Path("figure." + key) for key in {FILE_FORMATS}}}
with create_figure(JobFiles({{}}, outputs, []), {STYLE}, aspect=0.7) as figure:
    axes = figure.subplots()
    axes.plot([1, 10, 1000], [1, 2, 3], "o-")
    axes.set(xscale="log", title="Title $x^2$")
"""
USER_MATPLOTLIBRC = """
backend: svg
text.usetex: True
font.family: serif
figure.autolayout: True
figure.facecolor: red
savefig.bbox: tight
savefig.dpi: 33
pdf.compression: 0
svg.fonttype: none
"""


def draw_in_subprocess(directory, **environment):
    """Run DRAW_SCRIPT in `directory`, and return the bytes of each format."""
    command = [sys.executable, "-c", DRAW_SCRIPT]
    subprocess.run(command, cwd=directory, env=os.environ | environment, check=True)
    return {key: (directory / f"figure.{key}").read_bytes() for key in FILE_FORMATS}


def test_create_figure_writes_equal_bytes_in_any_environment(tmp_path):
    expected = draw_in_subprocess(tmp_path, PYTHONHASHSEED="1", SOURCE_DATE_EPOCH="0")
    (tmp_path / "matplotlibrc").write_text(USER_MATPLOTLIBRC)
    actual = draw_in_subprocess(tmp_path, PYTHONHASHSEED="2", MPLBACKEND="module://not_installed")
    assert actual == expected
    assert actual["png"].startswith(b"\x89PNG")
    assert actual["pdf"].startswith(b"%PDF")
    assert not re.search(rb"/Type3|CreationDate", actual["pdf"])
    assert ElementTree.fromstring(actual["svg"]).tag.endswith("svg")


def test_create_figure_saves_only_requested_formats_and_restores_rc_params(tmp_path):
    files = JobFiles({}, {"png": tmp_path / "figure.png"}, [])
    with mpl.rc_context({"lines.linewidth": 9}):
        with create_figure(files, STYLE, aspect=0.7) as figure:
            figure.subplots()
        assert mpl.rcParams["lines.linewidth"] == 9
    assert [path.name for path in tmp_path.iterdir()] == ["figure.png"]


@pytest.mark.parametrize(
    ("limits", "expected_labels"),
    [((0.009, 11), ["10⁻²", "10⁻¹", "10⁰", "10¹"]), ((0.15, 2), ["0.2", "0.5", "1", "2"])],
)
def test_create_figure_labels_log_ticks(limits, expected_labels):
    with create_figure(JobFiles({}, {}, []), STYLE, aspect=0.7) as figure:
        axes = figure.subplots()
        set_log_axes(axes)
        axes.set_ylim(limits)
    assert [label.get_text() for label in axes.get_yticklabels()] == expected_labels


@pytest.mark.parametrize("text", ["$5 to $7", r"$\unknown{$", r"a\$b$", "$", "_beam", "<b> & 5%"])
def test_escape_text_renders_titles_and_legend_labels_literally(text, tmp_path):
    files = JobFiles({}, {"svg": tmp_path / "figure.svg"}, [])
    with create_figure(files, STYLE, aspect=0.7) as figure:
        mpl.rcParams["svg.fonttype"] = "none"  # write text elements, not outlines
        axes = figure.subplots()
        axes.plot([0, 1], label=escape_text(text))
        axes.set_title(escape_text(text))
        add_shared_legend(figure, columns=1)
    elements = ElementTree.parse(files.outputs["svg"]).findall(".//{*}text")
    rendered = [element.text.lstrip("\N{ZERO WIDTH SPACE}") for element in elements]
    assert rendered.count(text) == 2
