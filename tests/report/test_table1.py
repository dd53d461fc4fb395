import math

import pandas as pd
import pytest

from logbarron.jobs.files import JobFiles
from logbarron.report import table1

FIT = {
    "method": "paper",
    "norm": "H1",
    "layers": 0,
    "dimension": 11,
    "octaves": 4,
    "against": "depth",
    "draws": 128,
    "slope": -0.4841,
    "slope_low": -0.4972,
    "slope_high": -0.4704,
    "constant": 17.23,
    "constant_stderr": 0.238,
}
ONE_DRAW = dict.fromkeys(["slope_low", "slope_high", "constant_stderr"], math.nan)
ONE_SIZE = dict.fromkeys(["slope", "slope_low", "slope_high"], math.nan)


def write_tables(directory, fit):
    """Run the job on one fitted slope, and return the paths of its outputs."""
    source = directory / "source.csv"
    pd.DataFrame([fit]).to_csv(source, index=False)
    outputs = {key: directory / key for key in ("rivals", "table1", "md", "tex")}
    files = JobFiles({"rivals": [source], "baseline_slopes": [source]}, outputs, [])
    table1.run_job(files, preset="default")
    return outputs


def test_format_table_rows_returns_one_text_cell_for_each_heading(tmp_path):
    table = pd.read_csv(write_tables(tmp_path, FIT)["table1"])
    headings, [cells] = table1.format_table_rows(table)
    assert dict(zip(headings, cells, strict=True)) == {
        "Row": "Section 6",
        "Weight": "(1+‖ξ‖₁) log₂(2+‖ξ‖₁)",
        "Width": "d+4",
        "Depth": "m",
        "Norm": "H1",
        "Rate": "m^(-1/2)",
        "Slope (95%)": "-0.484 [-0.497, -0.470]",
        "Against": "depth",
        "Constant": "17.2 ± 0.24",
        "Construction": "the paper's, repaired",
    }


@pytest.mark.parametrize(
    ("changes", "expected_markdown", "expected_latex"),
    [
        (
            {},
            "| -0.484 [-0.497, -0.470] | depth | 17.2 ± 0.24 |",
            r"& $-0.484\ [-0.497, -0.470]$ & depth & $17.2 \pm 0.24$ \\",
        ),
        (ONE_DRAW, "| -0.484 | depth | 17.2 |", r"& $-0.484$ & depth & $17.2$ \\"),
        (ONE_SIZE, "| not measured | depth |", "& not measured & depth &"),
        ({"constant": math.nan}, "| depth | not measured |", r"& depth & not measured \\"),
    ],
)
def test_table1_omits_missing_measurements(tmp_path, changes, expected_markdown, expected_latex):
    outputs = write_tables(tmp_path, FIT | changes)
    markdown, latex = (outputs[key].read_text(encoding="utf-8") for key in ("md", "tex"))
    assert "nan" not in markdown + latex
    assert expected_markdown in markdown
    assert expected_latex in latex
    _, [cells] = table1.format_table_rows(pd.read_csv(outputs["table1"]))
    assert " | ".join(cells[:-1]) in markdown
