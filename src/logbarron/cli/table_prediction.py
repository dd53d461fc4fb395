"""The steps of `logbarron predict`: match a table's columns to a network, and evaluate it."""

from pathlib import Path

import numpy as np

from logbarron.cli.output_files import ColumnRecord
from logbarron.core.types import Array
from logbarron.io.columns import find_columns, format_labels
from logbarron.io.number_table import Table, open_table
from logbarron.io.user_files import select_point_columns
from logbarron.networks.base import ReluNetwork


def predict_table(
    network: ReluNetwork,
    record: ColumnRecord | None,
    path: Path,
    columns: str | None,
    allow_outside: bool,
) -> tuple[Array, str]:
    """Return the value of `network` for each row at `path`, and the input columns' labels."""
    domain = network.domain
    with open_table(path) as table:
        indices = _select_input_columns(table, record, columns)
        if len(indices) != domain.dimension:
            raise ValueError(
                f"the network has {domain.dimension} inputs, not {len(indices)} "
                f"({format_labels(table, indices)}); list them in order with --columns"
            )
        points = table.read_numbers(indices)

    is_outside = (points < domain.lower) | (points > domain.upper)
    is_row_outside = is_outside.any(axis=1)
    if is_row_outside.any() and not allow_outside:
        row = int(is_row_outside.argmax())
        column = int(is_outside[row].argmax())
        raise ValueError(
            f"{path}: {is_row_outside.sum():,} of {len(points):,} points are outside the "
            f"network's domain. In point {row + 1}, column {table.get_label(indices[column])} is "
            f"{points[row, column]:.12g}, and the domain spans [{domain.lower[column]:.12g}, "
            f"{domain.upper[column]:.12g}]. Pass --allow-outside to write nan for these points"
        )
    points[is_row_outside] = domain.centre
    return np.where(is_row_outside, np.nan, network(points)), format_labels(table, indices)


def _select_input_columns(
    table: Table, record: ColumnRecord | None, columns: str | None
) -> list[int]:
    if columns is not None or record is None:
        return select_point_columns(table, columns)
    if record.has_header and table.names:
        try:
            return find_columns(table, record.input_names)
        except ValueError:
            raise ValueError(
                f"the network's inputs are {','.join(record.input_names)}, and the table's columns "
                f"are {format_labels(table, range(table.column_count))}; "
                "list the matching columns in order with --columns"
            ) from None
    if not table.names and table.column_count == record.column_count:
        return record.input_indices
    return select_point_columns(table, None)
