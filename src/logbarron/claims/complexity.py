"""Section 4.2: the Rademacher complexity."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from logbarron.claims import sources
from logbarron.claims.text import (
    format_estimate,
    format_number,
    format_range,
    join_sentences,
)
from logbarron.claims.verdicts import MAIN, MIN_DRAW_COUNT, Claim, Tables, decide_verdict
from logbarron.metrics.slopes import estimate_log_slope, fit_log_slope
from logbarron.theory.generalisation import PROVED_CONSTANT

STANDARD_ERRORS = 5


def iter_claims(tables: Tables) -> Iterator[Claim]:
    rows = tables["rademacher"]
    rates = np.sqrt(rows.dimension / rows["count"])
    explicit_constants = rows.explicit / rates
    search_constants = (rows.search_mean - STANDARD_ERRORS * rows.stderr) / rates
    has_enough_draws = rows.draws.min() >= MIN_DRAW_COUNT
    yield Claim(
        id="theorem-4.8",
        statement="The Rademacher complexity of the log-Barron ball of radius Q is at most "
        "CQ√(d/n).",
        group=MAIN,
        verdict=decide_verdict(
            supported=has_enough_draws and (explicit_constants <= PROVED_CONSTANT).all(),
            refuted=has_enough_draws and (search_constants > PROVED_CONSTANT).any(),
        ),
        evidence="statistical",
        measured=join_sentences(
            f"For d = {format_range(rows.dimension, 'd')} and n = "
            f"{format_range(rows['count'], ',d')}, the explicit bound is at most "
            f"{format_number(explicit_constants.max(), '.2f')}√(d/n)",
            f"The two points ±1 show exactly that C is at least {format_witness(tables)}",
            *_describe_exponents(rows),
        ),
        criterion=f"Holds if the explicit bound is at most {PROVED_CONSTANT}√(d/n) in every case; "
        f"fails if a search exceeds that by {STANDARD_ERRORS} standard errors",
        source=sources.RADEMACHER,
        required_checks=("rademacher",),
    )


def format_witness(tables: Tables) -> str:
    """Format the exact lower bound on C. The largest simulated mean would be biased upwards."""
    witness = tables["constants"].set_index("constant").low["Rademacher witness"]
    return format_number(np.floor(1000 * witness) / 1000, ".3f")  # a lower bound is rounded down


def _describe_exponents(rows: pd.DataFrame) -> Iterator[str]:
    sweeps = [
        (f"n at d = {dimension}", sweep["count"], sweep)
        for dimension, sweep in rows[rows.in_count_sweep].groupby("dimension")
    ]
    dimension_sweep = rows[rows.in_dimension_sweep]
    sweeps.append(("d", dimension_sweep.dimension, dimension_sweep))
    for variable, sizes, sweep in sweeps:
        if sizes.nunique() < 2:
            continue
        search_slope = estimate_log_slope(sizes.to_numpy(), sweep.search_mean.to_numpy())
        explicit_slope = fit_log_slope(sizes.to_numpy(), sweep.explicit.to_numpy())
        yield (
            f"The exponent of {variable} is {format_estimate(*search_slope)} for the search and "
            f"{format_number(explicit_slope, '.3f')} for the explicit bound"
        )
