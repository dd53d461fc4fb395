"""Section 4: which norms of the paper's examples converge, and the constants of its bounds."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np

from logbarron.jobs.files import JobFiles
from logbarron.jobs.tables import Row, write_table
from logbarron.theory import shells
from logbarron.theory.constants import (
    compute_embedding_constant,
    compute_envelope_norm_ratio,
    compute_rademacher_witness,
)
from logbarron.theory.shells import Interval, Space

DIMENSIONS = (1, 2, 11, 27)
PLOTTED_DIMENSION = 11
PLOTTED_SHELL_COUNT = 64
THRESHOLD_OFFSETS = (-0.25, 0, 0.25, 1)  # the Sobolev order s, minus the embedding's threshold
BARRON_ORDER_OFFSETS = (0.001, 0.25, 1)  # the Barron order, minus that of the log-Barron space


class Series(NamedTuple):
    """The norm of one function in one space, as a series over dyadic shells."""

    function: str
    space: Space
    bound_term: Callable[[Space, int], Interval]
    offset: float = 0


def run_job(files: JobFiles) -> None:
    series_rows, partial_sum_rows = [], []
    for dimension, order in product(DIMENSIONS, (0, 1)):
        for series in _iter_series(dimension, order):
            row = _build_series_row(series, dimension, order)
            series_rows.append(row)
            if dimension == PLOTTED_DIMENSION and order == 0:
                partial_sum_rows += [row | partial_sum for partial_sum in _sum_terms(series)]
    write_table(files, "series", series_rows)
    write_table(files, "shells", partial_sum_rows)
    write_table(files, "constants", _iter_constant_rows())


def _iter_series(d: int, order: int) -> Iterator[Series]:
    log_barron = Space("B", order, log=True)
    for offset in THRESHOLD_OFFSETS:
        s = order + d / 2 + offset
        bound_term = partial(shells.bound_uniform_term, d=d, s=s)
        yield Series("proposition-4.4", Space("H", s), bound_term, offset)
        yield Series("proposition-4.4", log_barron, bound_term, offset)
        yield Series("dual", log_barron, partial(shells.bound_dual_term, d=d, s=s), offset)
        bound_term = partial(shells.bound_dual_term, d=d, s=s + 0.5)
        yield Series("dual", Space("B", order + 0.5), bound_term, offset)

    bound_term = partial(shells.bound_concentrated_term, d=d, order=order)
    for space in (log_barron, Space("H", 0), Space("H", d / 2 + 1)):
        yield Series("proposition-4.5", space, bound_term)

    barron_spaces = [Space("B", order + offset) for offset in BARRON_ORDER_OFFSETS]
    for space in (log_barron, *barron_spaces):
        yield Series("lacunary", space, partial(shells.bound_lacunary_term, order=order))
        if order == 0:
            yield Series("envelope", space, partial(shells.bound_envelope_term, d=d))


def _build_series_row(series: Series, dimension: int, order: int) -> Row:
    labels = {
        "function": series.function,
        "dimension": dimension,
        "order": order,
        "offset": series.offset,
        "space": series.space.name,
    }
    lower_exponents = shells.fit_growth_exponents(lambda k: series.bound_term(series.space, k)[0])
    alpha, beta = shells.fit_growth_exponents(lambda k: series.bound_term(series.space, k)[1])
    converges = shells.is_summable(alpha, beta)
    if converges != shells.is_summable(*lower_exponents):
        raise ValueError(f"only one of the lower and upper series converges for {labels}")
    return labels | {"alpha": alpha, "beta": beta, "finite": converges}


def _sum_terms(series: Series) -> Iterator[Row]:
    """Yield the partial sums of the terms' lower bounds."""
    shell_indices = range(1, PLOTTED_SHELL_COUNT + 1)
    log2_terms = [float(series.bound_term(series.space, k)[0]) for k in shell_indices]
    for k, log2_sum in zip(shell_indices, np.logaddexp2.accumulate(log2_terms), strict=True):
        yield {"shells": k, "log2_sum": log2_sum}


def _iter_constant_rows() -> Iterator[Row]:
    spaces = Space("B", 0, log=True), Space("B", 0.5)
    positive_offsets = [offset for offset in THRESHOLD_OFFSETS if offset > 0]
    for d in DIMENSIONS:
        for space, offset in product(spaces, positive_offsets):
            s = space.s + d / 2 + offset
            yield {
                "constant": f"H^s into {space.name}",
                "dimension": d,
                "s": s,
                "low": compute_embedding_constant(space, d, s, norm_ratio=1),
                "high": compute_embedding_constant(space, d, s, norm_ratio=d**0.5),
            }
        ratio = compute_envelope_norm_ratio(d)
        yield {"constant": "envelope ratio", "dimension": d, "s": 0, "low": ratio, "high": ratio}
    witness = compute_rademacher_witness()
    yield {
        "constant": "Rademacher witness",
        "dimension": 1,
        "s": 0,
        "low": witness,
        "high": witness,
    }
