"""How the rows of each result table are identified, and how closely two runs must agree."""

from collections.abc import Mapping
from typing import NamedTuple


class Tolerance(NamedTuple):
    """Two numbers agree within `absolute` + `relative` times the smaller magnitude."""

    relative: float
    absolute: float = 0


# Another processor rounds differently. The effect is small, unless rounding steers a search.
DETERMINISTIC = Tolerance(1e-4, 1e-12)
SLOPE = Tolerance(0, 1e-4)
SEARCH = Tolerance(0.03)
NOISY = Tolerance(0.5)
# Rounding can steer a fit to other modes, which changes its error about as much as a new seed does.
FIT = Tolerance(1.0)


class TableSchema(NamedTuple):
    """The columns that identify a row, and the tolerances other than DETERMINISTIC.

    A tolerance of None excludes the column. Without `keys`, rows are matched by position.
    """

    keys: tuple[str, ...] = ()
    tolerances: Mapping[str, Tolerance | None] = {}


# The standard error of a column COLUMN is COLUMN_stderr, except for these.
STDERR_COLUMNS = {
    "error": "stderr",
    "measured": "stderr",
    "search_mean": "stderr",
    "relative_rmse": "relative_stderr",
}
CASE_KEYS = ("family", "dimension", "domain", "norm")
TABLE_SCHEMAS = {
    "claims": TableSchema(("id",), {"measured": None}),
    "conclusion": TableSchema(("topic",), {"sentence": None}),
    "checks": TableSchema(("id",), {"measured": None}),
    "corrections": TableSchema(("id",), {"repaired": Tolerance(1e-4, 1e-9)}),
    "identities": TableSchema(("test",), {"residual": Tolerance(0, 1e-11)}),
    "errors": TableSchema((*CASE_KEYS, "samples")),
    "bounds": TableSchema((*CASE_KEYS, "samples", "claim")),
    "slopes": TableSchema(
        (*CASE_KEYS, "against"), dict.fromkeys(["slope", "slope_low", "slope_high"], SLOPE)
    ),
    "table1": TableSchema(("row", "layers")),
    "rivals": TableSchema(("method", "norm", "layers", "samples")),
    "comparison": TableSchema(("norm", "power", "method", "counting", "error")),
    "norms": TableSchema(("norm", "power", "octaves")),
    "improvement": TableSchema(
        ("family", "dimension", "norm", "depth"),
        {
            **dict.fromkeys(["ours", "ours_depth", "gain", "gain_refitted", "ours_slope"], SEARCH),
            "ours_stderr": None,
        },
    ),
    "rademacher": TableSchema(
        ("dimension", "count"),
        {
            **dict.fromkeys(["search_mean", "certificate_mean", "barron"], SEARCH),
            **dict.fromkeys(["lower", "upper"], Tolerance(0.1)),
            **dict.fromkeys(["stderr", "barron_stderr"], NOISY),
            "explicit": Tolerance(0.01),
        },
    ),
    "effort": TableSchema(("dimension", "count", "effort"), {"share": Tolerance(0.1)}),
    "training": TableSchema(
        ("dimension", "lowest", "replicate", "model", "depth", "long"),
        {"rmse": NOISY, "relative_rmse": NOISY, "relative_stderr": None},
    ),
    "fitted": TableSchema(
        ("dimension", "depth"),
        {"rmse": FIT, "relative_rmse": FIT, "fit_relative_rmse": FIT, "relative_stderr": None},
    ),
    "learning": TableSchema(
        ("dimension", "count"),
        {
            "relative_rmse": FIT,
            "gap": Tolerance(1.0, 0.05),
            "slope": Tolerance(0, 0.4),
            # The norm of a fit is dominated by slow modes whose amplitudes are poorly determined.
            **dict.fromkeys(["norm", "bound"]),
            **dict.fromkeys(["relative_stderr", "gap_stderr", "slope_stderr"]),
        },
    ),
    "planted": TableSchema(("dimension", "radius"), {"found": Tolerance(0.25, 2)}),
    "two_unit": TableSchema(("dimension", "norm")),
    "width_depth": TableSchema(
        ("family", "width", "depth"), {"relative_rmse": NOISY, "relative_stderr": None}
    ),
    "sup_norm": TableSchema(
        ("method", "dimension", "size"),
        {
            **dict.fromkeys(["found", "least_ratio", "greatest_ratio"], NOISY),
            **dict.fromkeys(["depth", "bound"], Tolerance(0.1)),
            **dict.fromkeys(["found_slope", "bound_slope"], Tolerance(0, 0.15)),
            **dict.fromkeys(["found_stderr", "found_slope_stderr"]),
        },
    ),
    "second_order": TableSchema(("dimension", "samples"), {"slope": SLOPE}),
    "faster_rates": TableSchema(
        ("dimension", "regularity"),
        {
            "relative_rmse": NOISY,
            "slope": Tolerance(0, 0.15),
            **dict.fromkeys(["relative_stderr", "slope_stderr"]),
        },
    ),
    "spectrum": TableSchema(
        ("dimension", "long"), dict.fromkeys(["magnitude", "envelope"], Tolerance(1e-6))
    ),
}
