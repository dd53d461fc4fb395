"""Corrections to the construction of Sections 5 and 6."""

from itertools import product

import numpy as np

from logbarron.constructions.paper import construct, count_folds
from logbarron.constructions.pieces import UNIT_INTERVAL
from logbarron.core.spectrum import compute_spectral_weight
from logbarron.core.types import Array
from logbarron.networks.explicit import ExplicitNetwork
from logbarron.networks.merge import merge
from logbarron.networks.protocol import run_layers
from logbarron.targets.cosine_sum import CosineSum
from logbarron.theory.bounds import paper_bounds
from logbarron.theory.counterexamples.correction import (
    PROOF_GAP,
    ROUNDING_TOLERANCE,
    Correction,
    Inequality,
)
from logbarron.theory.two_unit_sample import build_two_unit_sample

GRID = ((np.arange(1000) + 0.5) / 1000)[:, None]
COSINE = CosineSum([[1.0]], [1.0])
ACCUMULATOR_REPAIR = (
    "Start the accumulator above the magnitude of every partial sum, and subtract that offset in "
    "the readout"
)


def correct_zero_order_norm() -> Correction:
    sample_count = 2**16
    values = construct(COSINE, sample_count)(GRID)
    bound = paper_bounds(COSINE, sample_count)[0].error
    # Definition (1) at s = 0. The network and its bound are both proportional to this norm.
    printed_norm = float(COSINE.amplitudes @ (1 + COSINE.modes().radii ** 0))
    return Correction(
        id="norm",
        location="Definition (1) at s = 0",
        kind=PROOF_GAP,
        claim_ids=("theorem-5.2",),
        example=f"Squared error for cos 2πx at m = {sample_count:,}, against Theorem 5.2's bound",
        printed=Inequality(
            _compute_squared_error(printed_norm * values), (printed_norm * bound) ** 2
        ),
        repair="Read the B⁰ norm as ∫|f̂|; definition (1) gives twice that",
        repair_test="The same example",
        repaired=Inequality(_compute_squared_error(values), bound**2),
    )


def correct_output_bias() -> Correction:
    offset = 0.25
    expected = _evaluate_gamma(GRID[:, 0], offset)
    # γ has three kinks, so each unit must be at one of them. Only the directions are free.
    fit_errors = []
    for directions in product((1, -1), repeat=3):
        units = np.maximum(np.array(directions) * (GRID - [offset, 0.5, 1 - offset]), 0)
        residuals = units @ np.linalg.lstsq(units, expected)[0] - expected
        fit_errors.append(np.sqrt(np.mean(residuals**2)))

    repair_errors = []
    for offset, fold_count in product(np.linspace(-0.5, 0.5, 21), range(7)):
        actual = run_layers(build_two_unit_sample(offset, fold_count), GRID)
        expected = _evaluate_gamma(2**fold_count * GRID[:, 0], offset)
        repair_errors.append(np.abs(actual - expected).max())
    return Correction(
        id="output-bias",
        location="Proofs of Theorems 5.2 and 6.1",
        kind=PROOF_GAP,
        claim_ids=("theorem-5.2", "theorem-6.1"),
        example="Smallest root mean square error of one layer of three units for γ(·, 1/4)",
        printed=Inequality(min(fit_errors), ROUNDING_TOLERANCE),
        repair="Networks have no output bias. Write γ = r₊ + ReLU(β/2 − |r|), with r₊ as a "
        "constant unit: a sample then has width 2 and L + 2 layers",
        repair_test=f"Largest error of that network over {len(repair_errors)} pairs of r and L",
        repaired=Inequality(max(repair_errors), ROUNDING_TOLERANCE),
    )


def correct_accumulator() -> Correction:
    members = [
        ExplicitNetwork.from_layers([([[1]], [0])], [sign], UNIT_INTERVAL) for sign in (-1, 1)
    ]
    point = np.ones((1, 1))
    printed_mean = _compute_clipped_mean([member(point) for member in members])
    return Correction(
        id="accumulator",
        location="Proof of Lemma 5.1",
        kind=PROOF_GAP,
        claim_ids=("lemma-5.1",),
        example="Magnitude of the merged mean of −ReLU(x) and ReLU(x) at x = 1",
        printed=Inequality(abs(printed_mean[0]), ROUNDING_TOLERANCE),
        repair=ACCUMULATOR_REPAIR,
        repair_test="The same example",
        repaired=Inequality(abs(run_layers(merge(members), point)[0]), ROUNDING_TOLERANCE),
    )


def correct_accumulator_on_cosine() -> Correction:
    network = construct(COSINE, 2000)
    constants = network.samples * network.weights * np.maximum(network.offsets, 0)
    member_values = [
        member(GRID) + constant
        for member, constant in zip(network.members(), constants, strict=True)
    ]
    bound = paper_bounds(COSINE, network.samples)[-1].error ** 2
    return Correction(
        id="accumulator-cosine",
        location="Proof of Lemma 5.1",
        kind=PROOF_GAP,
        claim_ids=("lemma-5.1",),
        example=f"Squared error for cos 2πx at m = {network.samples:,}, against Corollary 5.4",
        printed=Inequality(_compute_squared_error(_compute_clipped_mean(member_values)), bound),
        repair=ACCUMULATOR_REPAIR,
        repair_test="The same example",
        repaired=Inequality(_compute_squared_error(run_layers(network, GRID)), bound),
    )


def correct_depth_count() -> Correction:
    target = CosineSum([[0.1]], [1.0])
    norm_ratio = target.norm(log=True) / target.norm()

    # With probability above 1/2, Σ(L + 2) < m(2E(L − 1) + 3). This bound and the theorems' 5mρ
    # are both linear in the sampling distribution, so single frequencies cover every spectrum.
    radii = np.append(0, np.geomspace(1e-3, 2**40, 4095))
    fold_counts = count_folds(radii[:, None], UNIT_INTERVAL)
    depth_constants = (2 * (fold_counts - 1) + 3) / compute_spectral_weight(radii, log=True)
    return Correction(
        id="depth",
        location="Proofs of Theorems 5.2 and 6.1",
        kind=PROOF_GAP,
        claim_ids=("theorem-5.2", "theorem-6.1"),
        example="Mean depth of a sample of cos(2πx/10), against the proof's bound on it",
        printed=Inequality(construct(target, 1).depth, 2 * norm_ratio),
        repair="The proofs count only a sample's L folds. Apply Markov's inequality to L − 1, "
        "which keeps the constant 5 even for L + 2 layers",
        repair_test=f"Largest depth constant that this gives over {len(radii):,} frequencies",
        repaired=Inequality(float(depth_constants.max()), 5),
    )


def _evaluate_gamma(phases: Array, offset: float) -> Array:
    return max(offset, 0) + np.maximum(np.abs(phases - np.rint(phases)) - abs(offset), 0)


def _compute_squared_error(values: Array) -> float:
    return float(np.mean((values - COSINE(GRID)) ** 2))


def _compute_clipped_mean(member_values: list[Array]) -> Array:
    """Evaluate Lemma 5.1 as printed: the running sum passes through ReLU until the readout."""
    member_count = len(member_values)
    total = np.zeros_like(member_values[0])
    for values in member_values[:-1]:
        total = np.maximum(total + values / member_count, 0)
    return total + member_values[-1] / member_count


CONSTRUCTION_CORRECTIONS = (
    correct_zero_order_norm,
    correct_output_bias,
    correct_accumulator,
    correct_accumulator_on_cosine,
    correct_depth_count,
)
