"""The paper's statement that depth, rather than width, captures high frequencies."""

from collections.abc import Iterator

import pandas as pd

from logbarron.claims import sources
from logbarron.claims.text import format_count, join_sentences
from logbarron.claims.verdicts import NOT_REPRODUCED, SIDE, Claim, Tables, decide_verdict

STANDARD_ERRORS = 4


def iter_claims(tables: Tables) -> Iterator[Claim]:
    table = tables["separation"]
    networks = table[table.method != "lower-bound"]
    reaches_error = networks.measured - STANDARD_ERRORS * networks.stderr <= networks.error
    lower_bounds, units = _get_units_at_highest_frequency(table)
    is_separated = units["paper"] < lower_bounds[1] and units["ours"] < lower_bounds.min()
    yield Claim(
        id="depth-separation",
        statement="Depth, rather than width, is crucial for capturing high frequencies.",
        group=SIDE,
        verdict=decide_verdict(
            supported=reaches_error.all() and is_separated,
            refuted=units.min() >= lower_bounds.max(),
            negative_verdict=NOT_REPRODUCED,
        ),
        evidence="statistical",
        measured=join_sentences(
            describe_separation(table),
            f"The paper's network is smaller than {(units['paper'] < lower_bounds).sum()} of "
            f"these {len(lower_bounds)} lower bounds",
            f"Over all frequencies, {reaches_error.sum()} of {len(networks)} built networks reach "
            "that error on new points",
        ),
        criterion=f"Holds if no built network exceeds the error by {STANDARD_ERRORS} standard "
        "errors and, at the highest frequency, the paper's is below the lower bound for one "
        "hidden layer and ours is below all of them; not reproduced if neither is below any",
        source=sources.SEPARATION,
        required_checks=("paper-L2", "approximate"),
    )


def describe_separation(table: pd.DataFrame) -> str:
    lower_bounds, units = _get_units_at_highest_frequency(table)
    requirements = ", ".join(
        f"{unit_count:,} units with {format_count(depth, 'hidden layer')}"
        for depth, unit_count in lower_bounds.items()
    )
    return (
        f"To approximate cos 2πRx at R = {table.frequency.max():,} within {table.error.min():g} "
        f"std(f), any ReLU network provably needs at least {requirements}; the paper's deep "
        f"network has {units['paper']:,} units and ours has {units['ours']:,}"
    )


def _get_units_at_highest_frequency(table: pd.DataFrame) -> tuple[pd.Series, pd.Series]:
    """Return the lower bounds by depth, and the built networks' units by method."""
    rows = table.query("error == error.min()").query("frequency == frequency.max()")
    is_bound = rows.method == "lower-bound"
    lower_bounds = rows[is_bound].set_index("hidden_layers").units
    return lower_bounds, rows[~is_bound].set_index("method").units
