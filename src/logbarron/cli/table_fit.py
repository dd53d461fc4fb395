"""The steps of `logbarron fit`: hold out rows, fit, compile to a network, and summarise."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from logbarron.cli.approximation_summary import format_estimate
from logbarron.cli.output_files import ColumnRecord
from logbarron.constructions.tuned.network import TunedNetwork
from logbarron.constructions.tuned.search import approximate
from logbarron.core.box import Box
from logbarron.core.statistics import Estimate, estimate_rms
from logbarron.core.types import Array
from logbarron.fitting.fit import FitResult, fit_cosine_sum
from logbarron.fitting.holdout import extend_domain, split_rows
from logbarron.io.number_table import open_table
from logbarron.io.user_files import select_sample_columns
from logbarron.metrics.measured import measure_error
from logbarron.networks.protocol import count_dense_parameters
from logbarron.targets.cosine_sum import CosineSum

BLOCK_ROWS = 2**14
DEFAULT_WIDTHS = (32, 64, 128, 256, 512)
# An independent error of this fraction of the fit's error raises the total by 0.5%.
NEGLIGIBLE_ERROR_FRACTION = 0.1


class TableFit(NamedTuple):
    """A fit and its network. Each row of the two arrays holds the inputs, then the value."""

    result: FitResult
    network: TunedNetwork
    training_rows: Array
    test_rows: Array


def read_sample_table(
    path: Path, value_column: str | None, columns: str | None
) -> tuple[Array, ColumnRecord]:
    """Return the selected columns, with the values last, and a record of their names."""
    with open_table(path) as table:
        input_indices, value_index = select_sample_columns(table, value_column, columns)
        record = ColumnRecord(
            input_names=[table.get_label(index) for index in input_indices],
            value_name=table.get_label(value_index),
            input_indices=input_indices,
            column_count=table.column_count,
            has_header=bool(table.names),
        )
        return table.read_numbers([*input_indices, value_index]), record


def fit_table(
    rows: Array, *, depth: int, width: int | None, test_fraction: float, effort: float, seed: int
) -> TableFit:
    """Fit and compile a network for `rows`, which are reordered in place."""
    # An invalid size must fail before the fit, which can take minutes.
    approximate(CosineSum(np.zeros((1, rows.shape[1] - 1)), [1.0]), depth, width=width)

    training_rows, test_rows = split_rows(rows, test_fraction, np.random.default_rng([seed, 1]))
    result = fit_cosine_sum(training_rows[:, :-1], training_rows[:, -1], seed, effort=effort)

    # The network must also accept held-out points that lie beyond the training points.
    domain = extend_domain(result.domain, rows[:, :-1])
    network = _compile_network(result, domain, depth, width, seed)
    return TableFit(result, network, training_rows, test_rows)


def predict_affine(training_rows: Array, points: Array) -> Array:
    """Return the values at `points` of the affine least-squares fit to `training_rows`."""
    means = training_rows.mean(axis=0)
    ranges = np.ptp(training_rows, axis=0)
    # An infinite scale removes a constant column, whose centred values are rounding noise.
    scales = np.where(ranges > 0, ranges, np.inf)
    gram = np.zeros((len(means), len(means)))
    for start in range(0, len(training_rows), BLOCK_ROWS):
        block = (training_rows[start : start + BLOCK_ROWS] - means) / scales
        gram += block.T @ block
    slope = np.linalg.lstsq(gram[:-1, :-1], gram[:-1, -1])[0]
    return means[-1] + ranges[-1] * (((points - means[:-1]) / scales[:-1]) @ slope)


def summarize_fit(fit: TableFit, columns: ColumnRecord) -> dict[str, str]:
    """Return the labelled lines that `logbarron fit` prints."""
    result, network = fit.result, fit.network
    prefix = "" if columns.has_header else "column "
    lines = {
        "inputs": ", ".join(prefix + name for name in columns.input_names),
        "value": prefix + columns.value_name,
        "rows": f"{len(fit.training_rows):,} fitted, {len(fit.test_rows):,} held out",
        "fitted sum": f"{len(result.target.amplitudes) - 2:,} modes and an affine part",
        "log-Barron norm": f"{result.log_barron_norm:.4g} (on the domain scaled to the unit cube)",
        "network": f"width {network.width:,}, depth {network.depth:,}, "
        f"{count_dense_parameters(network):,} parameters ({network.nonzeros:,} nonzero)",
    }
    if len(fit.test_rows) > 0:
        lines |= _summarize_test_errors(fit)
    else:
        lines["validation RMSE, sum"] = f"{result.validation_rmse:.3g} (on rows that tuned the fit)"
        lines["RMSE, network to sum"] = format_estimate(measure_error(result.target, network))
    lines["relevance"] = ", ".join(
        f"{prefix}{columns.input_names[index]} {result.relevance[index]:.1%}"
        for index in np.argsort(-result.relevance, kind="stable")
    )
    return lines


def _compile_network(
    result: FitResult, domain: Box, depth: int, width: int | None, seed: int
) -> TunedNetwork:
    if width is not None:
        return approximate(result.target, depth, domain=domain, seed=seed, width=width)
    tolerance = NEGLIGIBLE_ERROR_FRACTION * result.validation_rmse
    for candidate_width in DEFAULT_WIDTHS:
        if candidate_width < domain.dimension + 4:
            continue
        network = approximate(result.target, depth, domain=domain, seed=seed, width=candidate_width)
        if measure_error(result.target, network, seed=seed).value <= tolerance:
            break
    return network


def _summarize_test_errors(fit: TableFit) -> dict[str, str]:
    points, values = fit.test_rows[:, :-1], fit.test_rows[:, -1]
    value_std = float(values.std()) if np.ptp(values) > 0 else 0.0

    def format_error(error: Estimate) -> str:
        if value_std == 0:
            return format_estimate(error)
        return f"{format_estimate(error)} ({error.value / value_std:.3g} of the values' std)"

    network_error = measure_error((points, values), fit.network)
    sum_error = estimate_rms((values - fit.result.target(points))[:, None])
    affine_error = estimate_rms((values - predict_affine(fit.training_rows, points))[:, None])
    lines = {
        "held-out RMSE, network": format_error(network_error),
        "held-out RMSE, fitted sum": format_error(sum_error),
        "held-out RMSE, affine fit": format_error(affine_error),
    }
    if network_error.value > 1.5 * sum_error.value > 0:
        lines["note"] = "the network's size limits its accuracy; increase --depth or --width"
    return lines
