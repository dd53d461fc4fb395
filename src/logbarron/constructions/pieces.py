"""The paper's two building blocks on [0, 1], as networks of their own."""

from logbarron.constructions.paper import (
    FOLD_BIAS,
    FOLD_GAINS,
    FOLD_OUTPUT,
    GAMMA_GAINS,
    GAMMA_OUTPUT,
    compute_gamma_bias,
)
from logbarron.core.box import Box
from logbarron.networks.explicit import ExplicitNetwork

UNIT_INTERVAL = Box([0], [1])


def build_fold_network() -> ExplicitNetwork:
    """Return the fold β as a network of two units."""
    layer = FOLD_GAINS[:2, None], FOLD_BIAS[:2]
    return ExplicitNetwork.from_layers([layer], FOLD_OUTPUT[:2], UNIT_INTERVAL)


def build_gamma_network(offset: float) -> ExplicitNetwork:
    """Return γ(·, r) − r₊ for r = `offset`, as a network of three units."""
    layer = GAMMA_GAINS[:, None], compute_gamma_bias(offset)
    return ExplicitNetwork.from_layers([layer], GAMMA_OUTPUT, UNIT_INTERVAL)
