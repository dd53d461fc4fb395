"""The data of Figures 2 to 4, computed from real networks."""

from collections.abc import Iterator

import numpy as np

from logbarron.constructions.paper import PaperNetwork, construct
from logbarron.constructions.pieces import build_fold_network, build_gamma_network
from logbarron.core.types import Array
from logbarron.jobs.files import JobFiles
from logbarron.jobs.tables import Row, write_table
from logbarron.networks.protocol import Network
from logbarron.targets.cosine_sum import CosineSum

FIXED_OFFSETS = (-0.35, -0.15, 0.15, 0.35)  # the r of the curves γ(·, r)
FIXED_PHASES = (0.1, 0.25, 0.4)  # the t of the curves γ(t, ·)
GRID = np.linspace(0, 1, 101)
DIAGRAM_OFFSET = 0.2


def run_job(files: JobFiles) -> None:
    write_table(files, "gamma", _iter_gamma_rows())

    merged_network = _build_example_network()
    networks: dict[str, Network] = {
        "beta": build_fold_network(),
        "gamma": build_gamma_network(DIAGRAM_OFFSET),
        "merged": merged_network,
    }
    for number, member in enumerate(merged_network.members(), start=1):
        networks[f"member{number}"] = member
    rows = [row for name, network in networks.items() for row in _iter_weight_rows(name, network)]
    write_table(files, "diagrams", rows)


def _iter_gamma_rows() -> Iterator[Row]:
    for offset in FIXED_OFFSETS:
        for phase, value in zip(GRID, _evaluate_gamma(GRID, offset), strict=True):
            yield {"varies": "t", "fixed": offset, "at": phase, "gamma": value}
    for phase in FIXED_PHASES:
        for offset in GRID - 0.5:
            value = _evaluate_gamma(np.array([phase]), offset)[0]
            yield {"varies": "r", "fixed": phase, "at": offset, "gamma": value}


def _evaluate_gamma(phases: Array, offset: float) -> Array:
    return build_gamma_network(offset)(phases[:, None]) + max(offset, 0)


def _build_example_network() -> PaperNetwork:
    """Return a network that is small enough to plot and has samples of two depths."""
    target = CosineSum([[1.0, -0.5], [2.0, 1.5]], [1.0, 0.5], [0.1, 0.3])
    draws = (construct(target, 3, seed=seed) for seed in range(100))
    return next(network for network in draws if network.index.tolist() == [0, 1, 0])


def _iter_weight_rows(name: str, network: Network) -> Iterator[Row]:
    """Yield every weight. A bias has the source index −1, and the readout is the last layer."""
    layers = [*network.layers(), (network.readout[None], np.zeros(1))]
    for layer, (weights, bias) in enumerate(layers, start=1):
        for (unit, column), value in np.ndenumerate(np.column_stack([bias, weights])):
            yield {
                "network": name,
                "layer": layer,
                "unit": unit,
                "source": column - 1,
                "value": value,
            }
