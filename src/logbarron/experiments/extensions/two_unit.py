"""Width d + 3 against the paper's d + 4, through the explicit layers in rational arithmetic."""

import dataclasses
from collections.abc import Sequence
from fractions import Fraction
from itertools import product

import numpy as np

from logbarron.constructions.paper import PaperNetwork, construct
from logbarron.core.types import Array, Norm
from logbarron.core.validation import get_sobolev_order
from logbarron.jobs.files import JobFiles
from logbarron.jobs.seeds import derive_rng, derive_seed
from logbarron.jobs.tables import Row, write_table
from logbarron.networks.protocol import Network
from logbarron.targets.cosine_sum import CosineSum
from logbarron.targets.families import lacunary

DIMENSIONS = (1, 3, 11)
NORMS: tuple[Norm, ...] = ("L2", "H1")
OCTAVES, SAMPLE_COUNT, RANDOM_POINT_COUNT = 8, 16, 4
POWER = 1  # a slow decay, so that a few samples have many different fold counts
DENOMINATOR = 1009  # of the points; a prime, so that they are not binary fractions
FRACTION_BITS = 16


def run_job(files: JobFiles, *, seed: int) -> None:
    rows = [compare_widths(dimension, norm, seed) for dimension, norm in product(DIMENSIONS, NORMS)]
    write_table(files, "two_unit", rows)


def compare_widths(dimension: int, norm: Norm, seed: int) -> Row:
    """Build the same samples at both widths, and count the points where the values differ."""
    rng = derive_rng(seed, "two-unit", dimension, norm)
    modes = lacunary(dimension, OCTAVES, POWER, order=get_sobolev_order(norm), seed=rng)
    target = CosineSum(_round_bits(modes.frequencies), modes.amplitudes, _round_bits(modes.phases))
    sample_seed = derive_seed(seed, "two-unit-samples", dimension, norm)
    paper, narrow = (
        _round_parameters(construct(target, SAMPLE_COUNT, norm, seed=sample_seed, width=width))
        for width in (dimension + 4, dimension + 3)
    )

    numerators = rng.integers(DENOMINATOR, size=(RANDOM_POINT_COUNT, dimension)).tolist()
    numerators += [[0] * dimension, [DENOMINATOR] * dimension]
    points = [[Fraction(numerator, DENOMINATOR) for numerator in row] for row in numerators]
    values = zip(evaluate_exactly(paper, points), evaluate_exactly(narrow, points), strict=True)
    layer_widths = [len(bias) for _, bias in narrow.layers()]
    return {
        "dimension": dimension,
        "norm": norm,
        "samples": SAMPLE_COUNT,
        "width": max(layer_widths),
        "depth": len(layer_widths),
        "paper_depth": sum(1 for _ in paper.layers()),
        "points": len(points),
        "mismatches": sum(expected != actual for expected, actual in values),
    }


def evaluate_exactly(network: Network, points: list[list[Fraction]]) -> list[Fraction]:
    """Return the value of the explicit layers at each point, without rounding."""
    activations = points
    for weights, bias in network.layers():
        activations = [
            [
                max(_compute_dot_product(row, inputs) + Fraction(offset), Fraction(0))
                for row, offset in zip(weights, bias, strict=True)
            ]
            for inputs in activations
        ]
    return [_compute_dot_product(network.readout, inputs) for inputs in activations]


def _compute_dot_product(weights: Array, values: Sequence[Fraction]) -> Fraction:
    pairs = zip(weights.tolist(), values, strict=True)
    return sum((Fraction(weight) * value for weight, value in pairs if weight), start=Fraction(0))


def _round_bits(values: Array) -> Array:
    return np.round(values * 2**FRACTION_BITS) / 2**FRACTION_BITS


def _round_parameters(network: PaperNetwork) -> PaperNetwork:
    """Shorten the parameters, so that float64 holds every derived weight and bias exactly."""
    return dataclasses.replace(
        network, offsets=_round_bits(network.offsets), weights=_round_bits(network.weights)
    )
