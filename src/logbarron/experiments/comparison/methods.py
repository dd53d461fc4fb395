"""The constructions of Table 1 behind one interface: a builder, a variance and a cost."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from logbarron.constructions.barron import barron
from logbarron.constructions.liao_ming import (
    LiaoMingNetwork,
    compute_importance_weights,
    count_sawtooth_periods,
)
from logbarron.constructions.paper import construct, count_folds, draw_offsets
from logbarron.constructions.siegel_xu import siegel_xu
from logbarron.core.box import Box, resolve_domain
from logbarron.core.spectrum import compute_spectral_weight
from logbarron.core.types import Array, Norm
from logbarron.core.validation import get_sobolev_order
from logbarron.experiments.sweep import Sweep, measure_sweep
from logbarron.kernels.sampling import draw_weighted_indices
from logbarron.networks.base import ReluNetwork
from logbarron.targets.protocol import Modes, Target
from logbarron.theory.expected import (
    compute_barron_variance,
    compute_gamma_variances,
    compute_siegel_xu_variance,
    sample_variance,
)


class Method(NamedTuple):
    """One construction for one target on the unit cube.

    `variance`, `units` and `nonzeros` are expectations for one sample.
    """

    name: str
    norm: Norm
    layers: int  # hidden layers if the depth is fixed; 0 if it grows with the sample count
    build: Callable[[int, np.random.Generator], ReluNetwork]
    variance: float
    units: float
    nonzeros: float


def measure_method(
    method: Method,
    target: Target,
    *,
    sample_counts: Sequence[int],
    draw_count: int,
    point_count: int,
    rng: np.random.Generator,
) -> Sweep:
    return measure_sweep(
        target,
        lambda sample_count, _: method.build(sample_count, rng),
        norm=method.norm,
        domain=resolve_domain(None, target.dimension),
        sample_counts=sample_counts,
        draw_count=draw_count,
        point_count=point_count,
        rng=rng,
    )


def create_paper_method(target: Target, cube: Box, norm: Norm) -> Method:
    modes, d = target.modes(), target.dimension
    mode_weights = modes.amplitudes * compute_spectral_weight(modes.radii, get_sobolev_order(norm))
    fold_count = np.average(count_folds(modes.frequencies, cube), weights=mode_weights)
    carried_nonzeros = (fold_count + 1) * (d + 1)  # the inputs and the accumulator
    fold_nonzeros = (2 * d + 2) + 5 * (fold_count - 1)  # the first fold, then the others
    gamma_nonzeros = 9 + 3  # the γ layer, then its output weights
    return Method(
        name="paper",
        norm=norm,
        layers=0,
        build=lambda sample_count, rng: construct(target, sample_count, norm, seed=rng),
        variance=sample_variance(target, norm),
        units=(d + 4) * (fold_count + 1),
        nonzeros=carried_nonzeros + fold_nonzeros + gamma_nonzeros,
    )


def create_shallow_method(target: Target, cube: Box, norm: Norm) -> Method:
    """Return Table 1's row with one hidden layer: Barron's in L², and Siegel and Xu's in H¹."""
    if norm == "L2":
        return create_barron_method(target, cube)
    return create_siegel_xu_method(target, cube, norm)


def create_barron_method(target: Target, cube: Box) -> Method:
    """Barron's construction in L². Its H¹ error does not decrease with the sample count."""
    return Method(
        name="barron",
        norm="L2",
        layers=1,
        build=lambda sample_count, rng: barron(target, sample_count, seed=rng),
        variance=compute_barron_variance(target, cube),
        units=2,
        nonzeros=2 * (target.dimension + 2),
    )


def create_siegel_xu_method(target: Target, cube: Box, norm: Norm) -> Method:
    return Method(
        name="siegel-xu",
        norm=norm,
        layers=1,
        build=lambda sample_count, rng: siegel_xu(target, sample_count, seed=rng),
        variance=compute_siegel_xu_variance(target, cube, norm),
        units=1,
        nonzeros=target.dimension + 2,
    )


def create_liao_ming_methods(
    target: Target, cube: Box, depths: list[int], norm: Norm = "L2"
) -> list[Method]:
    """Return one method for each depth. H¹ multiplies the sampling weights by 1 + |ξ|₁."""
    modes = target.modes()
    norm_weights = compute_spectral_weight(modes.radii, get_sobolev_order(norm))
    weights_by_depth = [
        norm_weights * compute_importance_weights(modes.radii, depth) for depth in depths
    ]
    variances = compute_gamma_variances(target, norm, cube, np.column_stack(weights_by_depth))

    methods = []
    for depth, importance_weights, variance in zip(
        depths, weights_by_depth, variances, strict=True
    ):
        periods = count_sawtooth_periods(modes.radii, depth).astype(float)
        nonzeros = _count_liao_ming_nonzeros(periods, depth, target.dimension)
        mode_weights = modes.amplitudes * importance_weights
        methods.append(
            Method(
                name="liao-ming",
                norm=norm,
                layers=depth,
                build=partial(_build_liao_ming_network, modes, cube, depth, importance_weights),
                variance=variance,
                units=np.average((2 * depth + 1) * periods, weights=mode_weights),
                nonzeros=np.average(nonzeros, weights=mode_weights),
            )
        )
    return methods


def _build_liao_ming_network(
    modes: Modes,
    cube: Box,
    depth: int,
    importance_weights: Array,
    sample_count: int,
    rng: np.random.Generator,
) -> LiaoMingNetwork:
    """Like `liao_ming`, with modes drawn in proportion to amplitude times `importance_weights`."""
    mode_weights = modes.amplitudes * importance_weights
    index = draw_weighted_indices(mode_weights, sample_count, rng)
    scales = mode_weights.sum() / (sample_count * importance_weights[index])
    offsets, weights = draw_offsets(scales, rng)
    return LiaoMingNetwork(
        cube, modes.frequencies, modes.phases, index, offsets, weights, hidden_layers=depth
    )


def _count_liao_ming_nonzeros(periods: Array, depth: int, dimension: int) -> Array:
    """Count the nonzero parameters of a sample whose sawtooth layers have `periods` periods."""
    if depth == 1:
        return 3 * periods * (dimension + 2)
    first_layer = 2 * periods * (dimension + 1)
    sawtooth_layers = (depth - 2) * (4 * periods**2 + 2 * periods - 1)
    gamma_layer = 6 * periods**2 + 6 * periods  # with its output weights
    return first_layer + sawtooth_layers + gamma_layer
