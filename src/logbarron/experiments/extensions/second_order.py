"""The H² error of networks of ReLU folds and ReLU² units, against the number of samples."""

from collections.abc import Sequence

import numpy as np

from logbarron.constructions.second_order import (
    SecondOrderNetwork,
    compute_squared_h2_errors,
    construct_second_order,
)
from logbarron.core.spectrum import compute_l1_norms
from logbarron.core.statistics import estimate_root_mean
from logbarron.experiments.checks import LAYER_CHECK_POINT_COUNT, check_expectation
from logbarron.jobs.files import Check, JobFiles
from logbarron.jobs.seeds import derive_rng
from logbarron.jobs.tables import write_table
from logbarron.metrics.slopes import fit_slope
from logbarron.targets.cosine_sum import CosineSum
from logbarron.targets.families import lacunary
from logbarron.theory.expected import compute_second_order_variance

OCTAVES = 20
TEST_POINTS, NORM_POINTS = 256, 4096


def run_job(
    files: JobFiles, *, dimensions: Sequence[int], samples: Sequence[int], draws: int, seed: int
) -> list[Check]:
    rows, checks = [], []
    for dimension in dimensions:
        rng = derive_rng(seed, "second-order", dimension)
        target = create_second_order_target(dimension, rng)
        norm_points = rng.random((NORM_POINTS, dimension))
        squared_norm = compute_squared_h2_errors(target, None, norm_points).mean()

        squared_errors, depths = np.empty((2, draws, len(samples)))
        for draw, index in np.ndindex(depths.shape):
            network = construct_second_order(target, samples[index], seed=rng)
            points = rng.random((TEST_POINTS, dimension))
            squared_errors[draw, index] = compute_squared_h2_errors(target, network, points).mean()
            depths[draw, index] = network.depth
        slope = fit_slope(np.tile(samples, (draws, 1)), squared_errors, power=0.5)

        for index, sample_count in enumerate(samples):
            error = estimate_root_mean(squared_errors[:, index] / squared_norm)
            rows.append(
                {
                    "dimension": dimension,
                    "samples": sample_count,
                    "draws": draws,
                    "depth": depths[:, index].mean(),
                    "relative_rmse": error.value,
                    "relative_stderr": error.stderr,
                    "slope": slope.slope,
                    "slope_stderr": slope.slope_stderr,
                }
            )
        ratios = squared_errors * samples / compute_second_order_variance(target, network.domain)
        checks.append(check_expectation(f"second-order.d{dimension}", "second-order", ratios))
        smallest_network = construct_second_order(target, samples[0], seed=rng)
        checks.append(check_squared_layers(smallest_network, rng))
    write_table(files, "second_order", rows)
    return checks


def create_second_order_target(dimension: int, rng: np.random.Generator) -> CosineSum:
    """Return a lacunary sum with amplitudes 4⁻ᵏk⁻³, whose limit is in B^{2,log} but no B^{2+s}."""
    modes = lacunary(dimension, OCTAVES, seed=rng)
    amplitudes = modes.amplitudes / compute_l1_norms(modes.frequencies) ** 2
    return CosineSum(modes.frequencies, amplitudes, modes.phases)


def check_squared_layers(network: SecondOrderNetwork, rng: np.random.Generator) -> Check:
    """Check that the explicit layers and the closed form have the same values at random points."""
    points = network.domain.sample_points(LAYER_CHECK_POINT_COUNT, rng)
    activations = points
    for weights, bias, exponents in network.iter_layers():
        activations = np.maximum(activations @ weights.T + bias, 0) ** exponents
    mismatch = np.abs(activations @ network.readout - network(points)).max() / network.rounding
    return Check(
        id=f"layers.second-order.d{network.domain.dimension}",
        subject="second-order",
        passed=mismatch <= 1,
        measured=f"explicit layers and closed form differ by {mismatch:.1g} of the rounding bound",
        criterion="at most 1, in values",
    )
