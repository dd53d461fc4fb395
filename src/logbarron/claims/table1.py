"""Table 1's rates, and Remark 5.5's comparison of parameter counts."""

from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from logbarron.claims import sources
from logbarron.claims.text import format_estimate, format_number, format_range, join_sentences
from logbarron.claims.verdicts import MAIN, MIN_DRAW_COUNT, SIDE, Claim, Tables, decide_verdict


class Rate(NamedTuple):
    statement: str
    check_subject: str
    is_cited: bool


RATES = {
    "barron": Rate(
        "One hidden layer of width n reaches an L² error of order n^(−1/2) on B¹.",
        check_subject="barron",
        is_cited=True,
    ),
    "siegel-xu": Rate(
        "One hidden layer of width n reaches an H¹ error of order n^(−1/2) on B².",
        check_subject="siegel-xu",
        is_cited=True,
    ),
    "liao-ming": Rate(
        "Depth L and width N reach an L² error of order N^(−sL) on B^s; tested at sL = 1/2.",
        check_subject="liao-ming",
        is_cited=True,
    ),
    "section-5": Rate(
        "Width d + 4 and depth m reach an L² error of order m^(−1/2) on B^log.",
        check_subject="paper-L2",
        is_cited=False,
    ),
    "section-6": Rate(
        "Width d + 4 and depth m reach an H¹ error of order m^(−1/2) on B^{1,log}.",
        check_subject="paper-H1",
        is_cited=False,
    ),
}
STANDARD_ERRORS = 4  # a false refutation in any row has a probability of about 1 in 5000
CLAIMED_SLOPE = -0.5
MAX_SLOPE = -0.4


def iter_claims(tables: Tables) -> Iterator[Claim]:
    for row_name, rate in RATES.items():
        yield _build_rate_claim(row_name, rate, tables["table1"])
    yield _build_parameter_claim(tables["table1"])


def _is_significantly_below(rows: pd.DataFrame, slope: float) -> pd.Series:
    is_below = rows.slope + STANDARD_ERRORS * rows.slope_stderr <= slope
    return is_below & (rows.draws >= MIN_DRAW_COUNT)


def _is_significantly_above(rows: pd.DataFrame, slope: float) -> pd.Series:
    is_above = rows.slope - STANDARD_ERRORS * rows.slope_stderr > slope
    return is_above & (rows.draws >= MIN_DRAW_COUNT)


def _build_rate_claim(row_name: str, rate: Rate, table: pd.DataFrame) -> Claim:
    rows = table[table.row == row_name]
    findings = [
        f"The slope in {row.against} is {format_estimate(row.slope, row.slope_stderr)}, and the "
        f"constant is {format_number(row.constant)}"
        for row in rows.itertuples()
    ]
    return Claim(
        id=f"table-1.{row_name}",
        statement=rate.statement,
        group=SIDE if rate.is_cited else MAIN,
        verdict=decide_verdict(
            supported=_is_significantly_below(rows, MAX_SLOPE).all(),
            refuted=_is_significantly_above(rows, CLAIMED_SLOPE).any(),
        ),
        evidence="statistical",
        measured=join_sentences(*findings, f"The construction is {rows.construction.iloc[0]}"),
        criterion=f"Holds if the slope is below {MAX_SLOPE} (our threshold) by {STANDARD_ERRORS} "
        f"standard errors; fails if it is above {CLAIMED_SLOPE} by as many",
        source=sources.TABLE1,
        required_checks=(rate.check_subject,),
        is_cited=rate.is_cited,
    )


def _build_parameter_claim(table: pd.DataFrame) -> Claim:
    """Parameter counts follow from the shapes alone, so test the error that they achieve."""
    in_parameters = table.assign(
        slope=table.slope / table.parameter_exponent,
        slope_stderr=table.slope_stderr / table.parameter_exponent,
    )
    narrow = in_parameters[table.row == "section-5"]
    wide = in_parameters[table.row == "liao-ming"]
    return Claim(
        id="remark-5.5",
        statement="The narrow network reaches an error of order m^(−1/2) with O(m) parameters, "
        "where one of width N and depth L needs O(N²L) for N^(−1/2).",
        group=SIDE,
        verdict=decide_verdict(
            supported=_is_significantly_below(narrow, MAX_SLOPE).all()
            and _is_significantly_above(wide, MAX_SLOPE).all(),
            refuted=_is_significantly_above(narrow, CLAIMED_SLOPE).any()
            or _is_significantly_below(wide, MAX_SLOPE).any(),
        ),
        evidence="statistical",
        measured=join_sentences(
            "The error's slope in the number of weights and biases is "
            f"{format_range(narrow.slope, '.2f')} for the narrow network and "
            f"{format_range(wide.slope, '.2f')} for Liao and Ming's row",
            "The count includes zeros, which fill most of the latter's layers",
        ),
        criterion=f"Holds if the first slope is below {MAX_SLOPE} (our threshold) and the second "
        f"above it, each by {STANDARD_ERRORS} standard errors; fails if by as many the first is "
        f"above {CLAIMED_SLOPE} or the second below {MAX_SLOPE}",
        source=sources.TABLE1,
        required_checks=("paper-L2", "liao-ming"),
    )
