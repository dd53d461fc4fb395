"""The paper's Table 1 with our measurements, in CSV, Markdown and LaTeX."""

import math
import shutil
from typing import NamedTuple

import pandas as pd

from logbarron.jobs.files import JobFiles
from logbarron.jobs.tables import Row, read_table, write_table


class Formula(NamedTuple):
    text: str
    latex: str


class PaperRow(NamedTuple):
    """A row as the paper prints it."""

    name: str
    weight: Formula
    width: str
    depth: str
    rate: Formula


LOG_WEIGHT = Formula("log₂(2+‖ξ‖₁)", r"\log_2(2+|\xi|_1)")
RATE_IN_WIDTH = Formula("n^(-1/2)", "n^{-1/2}")
RATE_IN_DEPTH = Formula("m^(-1/2)", "m^{-1/2}")
PAPER_ROWS = {
    "barron": PaperRow(
        name="Barron", weight=Formula("‖ξ‖₁", r"|\xi|_1"), width="n", depth="2", rate=RATE_IN_WIDTH
    ),
    "siegel-xu": PaperRow(
        name="Siegel and Xu",
        weight=Formula("‖ξ‖₁²", r"|\xi|_1^2"),
        width="n",
        depth="2",
        rate=RATE_IN_WIDTH,
    ),
    "liao-ming": PaperRow(
        name="Liao and Ming",
        weight=Formula("1+‖ξ‖₁^s", r"1+|\xi|_1^s"),
        width="N",
        depth="L",
        rate=Formula("N^(-sL)", "N^{-sL}"),
    ),
    "section-5": PaperRow(
        name="Section 5", weight=LOG_WEIGHT, width="d+4", depth="m", rate=RATE_IN_DEPTH
    ),
    "section-6": PaperRow(
        name="Section 6",
        weight=Formula(f"(1+‖ξ‖₁) {LOG_WEIGHT.text}", rf"(1+|\xi|_1){LOG_WEIGHT.latex}"),
        width="d+4",
        depth="m",
        rate=RATE_IN_DEPTH,
    ),
}
SECTION_BY_NORM = {"L2": "section-5", "H1": "section-6"}
LATEX_NORMS = {"L2": "L^2", "H1": "H^1"}
HEADINGS = ["Row", "Weight", "Width", "Depth", "Norm", "Rate", "Slope (95%)", "Against", "Constant"]
NOT_MEASURED = "not measured"
NOTE = (
    "The last three columns are measured with the {preset} preset, on a lacunary target with "
    "d = {dimension} and {octaves} octaves, from {draws} draws of each network size. The constant "
    "is the error times the square root of the size, divided by the target's total amplitude A. "
    "The rows for earlier work are our constructions of a special case (Siegel and Xu: s = 1; "
    "Liao and Ming: sL = 1/2), so their constants are not those of the original authors. The "
    "first two rows count one hidden layer as depth 2."
)


def run_job(files: JobFiles, *, preset: str) -> None:
    shutil.copyfile(files.inputs["rivals"][0], files.outputs["rivals"])
    fits = read_table(files, "baseline_slopes").to_dict("records")
    rows = [_build_row(fit) | {"preset": preset} for fit in fits]
    write_table(files, "table1", rows)
    note = NOTE.format(**rows[0])
    files.outputs["md"].write_text(_render_markdown(rows, note), encoding="utf-8", newline="\n")
    files.outputs["tex"].write_text(_render_latex(rows, note), encoding="utf-8", newline="\n")


def format_table_rows(table: pd.DataFrame) -> tuple[list[str], list[list[str]]]:
    """Return the headings and the rows of plain-text cells for the contents of table1.csv.

    The last column says whose construction was measured. Markdown and LaTeX say so in a note.
    """
    rows = [[*_format_text_cells(row), row["construction"]] for row in table.to_dict("records")]
    return [*HEADINGS, "Construction"], rows


def _build_row(fit: Row) -> Row:
    """Join a fitted slope and constant to the paper's description of their method."""
    is_paper_method = fit["method"] == "paper"
    row_key = SECTION_BY_NORM[fit["norm"]] if is_paper_method else fit["method"]
    paper_row = PAPER_ROWS[row_key]
    description = {
        "row": row_key,
        "name": paper_row.name,
        "weight": paper_row.weight.text,
        "width": paper_row.width,
        "depth": f"L={fit['layers']}" if row_key == "liao-ming" else paper_row.depth,
        "rate": paper_row.rate.text,
        "construction": "the paper's, repaired" if is_paper_method else "ours, of a special case",
    }
    return description | {column: value for column, value in fit.items() if column != "method"}


def _format_slope(row: Row) -> str:
    """Format the slope. It needs two network sizes, and its interval needs two draws."""
    if not math.isfinite(row["slope"]):
        return NOT_MEASURED
    if not math.isfinite(row["slope_high"] - row["slope_low"]):
        return f"{row['slope']:.3f}"
    return f"{row['slope']:.3f} [{row['slope_low']:.3f}, {row['slope_high']:.3f}]"


def _format_constant(row: Row) -> str:
    """Format the constant. Its standard error needs two draws."""
    if not math.isfinite(row["constant"]):
        return NOT_MEASURED
    if not math.isfinite(row["constant_stderr"]):
        return f"{row['constant']:.3g}"
    return f"{row['constant']:.3g} ± {row['constant_stderr']:.2f}"


def _format_text_cells(row: Row) -> list[str]:
    cells = [str(row[column]) for column in ("name", "weight", "width", "depth", "norm", "rate")]
    return [*cells, _format_slope(row), row["against"], _format_constant(row)]


def _format_latex_cells(row: Row) -> list[str]:
    paper_row = PAPER_ROWS[row["row"]]
    return [
        row["name"],
        f"${paper_row.weight.latex}$",
        f"${row['width']}$",
        f"${row['depth']}$",
        f"${LATEX_NORMS[row['norm']]}$",
        f"${paper_row.rate.latex}$",
        _convert_measurement_to_latex(_format_slope(row)),
        row["against"],
        _convert_measurement_to_latex(_format_constant(row)),
    ]


def _convert_measurement_to_latex(text: str) -> str:
    if text == NOT_MEASURED:
        return text
    return "$" + text.replace(" [", r"\ [").replace("±", r"\pm") + "$"


def _render_markdown(rows: list[Row], note: str) -> str:
    table = [HEADINGS, ["---"] * len(HEADINGS), *map(_format_text_cells, rows)]
    lines = [f"| {' | '.join(cells)} |" for cells in table]
    return "\n".join([*lines, "", note, ""])


def _render_latex(rows: list[Row], note: str) -> str:
    """Return a table environment that needs no LaTeX package."""
    lines = [
        r"\begin{table}",
        r"\centering\scriptsize\setlength{\tabcolsep}{2pt}",
        rf"\caption{{{note}}}",
        rf"\begin{{tabular}}{{{'l' * len(HEADINGS)}}}",
        r"\hline",
        " & ".join(HEADINGS).replace("%", r"\%") + r" \\ \hline",
        *(" & ".join(_format_latex_cells(row)) + r" \\" for row in rows),
        r"\hline",
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"
