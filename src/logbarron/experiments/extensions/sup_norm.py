"""L∞ errors of the paper's networks and of ours, between a search and a certified bound."""

from collections.abc import Iterator, Sequence

import numpy as np

from logbarron.constructions.paper import construct
from logbarron.constructions.sup_bound import bound_sup_error
from logbarron.constructions.tuned.search import approximate
from logbarron.core.statistics import estimate_mean
from logbarron.jobs.files import Check, JobFiles
from logbarron.jobs.seeds import derive_rng
from logbarron.jobs.tables import Row, write_table
from logbarron.metrics.measured import measure_error
from logbarron.metrics.slopes import fit_slope
from logbarron.networks.protocol import Network
from logbarron.targets.cosine_sum import CosineSum
from logbarron.targets.families import lacunary

OCTAVES = 20  # few enough that rounding in the layers is a negligible part of the bound
SEARCH_POINTS = 2048
SEARCHED_DRAW_COUNT = 8  # a search costs about ten times as much as a bound
STD_POINTS = 16384


def run_job(
    files: JobFiles,
    *,
    dimensions: Sequence[int],
    samples: Sequence[int],
    depths: Sequence[int],
    draws: int,
    seed: int,
) -> list[Check]:
    rows: list[Row] = []
    for dimension in dimensions:
        rng = derive_rng(seed, "sup-norm", dimension)
        target = lacunary(dimension, OCTAVES, seed=rng)
        std = float(target(rng.random((STD_POINTS, dimension))).std())
        paper_networks = [
            [construct(target, count, seed=rng) for count in samples] for _ in range(draws)
        ]
        our_networks = [approximate(target, depth, "Linf", seed=rng) for depth in depths]
        rows += _iter_rows("paper", samples, paper_networks, target, std, rng)
        rows += _iter_rows("ours", depths, [our_networks], target, std, rng)
    write_table(files, "sup_norm", rows)

    least_ratio = min(row["least_ratio"] for row in rows)
    return [
        Check(
            id="certificate.sup-norm",
            subject="sup-norm",
            passed=least_ratio >= 1,
            measured=f"the certified bound is at least {least_ratio:.3f} times the error found",
            criterion="at least 1, for every searched network",
        )
    ]


def _iter_rows(
    method: str,
    sizes: Sequence[int],
    networks: Sequence[Sequence[Network]],
    target: CosineSum,
    std: float,
    rng: np.random.Generator,
) -> Iterator[Row]:
    """Yield a row for each of `sizes`. `networks` has one list of those sizes for each draw.

    The slope of the bound uses all draws, and the other columns use the searched draws.
    """

    def search_error(network: Network) -> float:
        return measure_error(target, network, "Linf", SEARCH_POINTS, rng).value

    depths = np.array([[network.depth for network in draw] for draw in networks])
    bounds = np.array([[bound_sup_error(target, net) for net in draw] for draw in networks]) / std
    bound_slope = fit_slope(depths, bounds)

    searched = slice(SEARCHED_DRAW_COUNT)
    depths, bounds = depths[searched], bounds[searched]
    errors = np.array([[search_error(net) for net in draw] for draw in networks[searched]]) / std
    error_slope = fit_slope(depths, errors)
    ratios = bounds / errors
    for index, size in enumerate(sizes):
        error = estimate_mean(errors[:, index])
        yield {
            "method": method,
            "dimension": target.dimension,
            "size": size,
            "draws": len(networks),
            "depth": depths[:, index].mean(),
            "found": error.value,
            "found_stderr": error.stderr if len(networks) > 1 else np.nan,
            "bound": bounds[:, index].mean(),
            "least_ratio": ratios[:, index].min(),
            "greatest_ratio": ratios[:, index].max(),
            "found_slope": error_slope.slope,
            "found_slope_stderr": error_slope.slope_stderr,
            "bound_slope": bound_slope.slope,
            "bound_slope_stderr": bound_slope.slope_stderr,
        }
