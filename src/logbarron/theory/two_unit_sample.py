"""A sample of Theorem 5.2 as a network of width 2 in the paper's class, with no output bias.

On [0, 1], γ(t, r) = r₊ + ReLU(β(t)/2 − |r|). So L + 1 folds and one more layer give γ(2ᴸt, r), and
the second unit of that layer is the constant 1.
"""

import numpy as np

from logbarron.constructions.paper import FOLD_BIAS, FOLD_GAINS, FOLD_OUTPUT
from logbarron.constructions.pieces import UNIT_INTERVAL
from logbarron.networks.explicit import ExplicitNetwork


def build_two_unit_sample(offset: float, fold_count: int) -> ExplicitNetwork:
    """Return t ↦ γ(2ᴸt mod 1, r) for r = `offset` and L = `fold_count`, in L + 2 layers."""
    gains, bias, output = FOLD_GAINS[:2], FOLD_BIAS[:2], FOLD_OUTPUT[:2]
    first_fold = gains[:, None], bias
    next_fold = np.outer(gains, output), bias
    last_layer = np.array([output / 2, [0, 0]]), np.array([-abs(offset), 1])
    layers = [first_fold, *[next_fold] * fold_count, last_layer]
    return ExplicitNetwork.from_layers(layers, [1, max(offset, 0)], UNIT_INTERVAL)
