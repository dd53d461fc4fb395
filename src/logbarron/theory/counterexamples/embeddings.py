"""Corrections to the proof of Proposition 4.5."""

import math

from logbarron.theory.counterexamples.correction import PROOF_GAP, Correction, Inequality
from logbarron.theory.shells import compute_log2_support_fraction

MAX_DIMENSION = 128
SHELL_COUNT = 8
REPAIR = "Start the sum at the shell k = max(2, ⌈log₂ d⌉)"
TESTED_RANGE = f"over the first {SHELL_COUNT} shells for d = 1 to {MAX_DIMENSION}"


def compute_first_shell_index(dimension: int) -> int:
    """From this k on, 2^(kd) ≥ d!, so that every shell has a volume of at least 2."""
    return max(2, math.ceil(math.log2(dimension)))


def correct_shell_measure() -> Correction:
    example_dimension = 20
    log2_fractions = [compute_log2_support_fraction(k, d) for k, d in _list_repaired_shells()]
    return Correction(
        id="shell-measure",
        location="Proof of Proposition 4.5",
        kind=PROOF_GAP,
        claim_ids=("proposition-4.5",),
        example=f"Measure of the first set Eₖ over that of its shell, at d = {example_dimension}",
        printed=Inequality(float(2 ** compute_log2_support_fraction(1, example_dimension)), 1),
        repair=REPAIR,
        repair_test=f"Largest such ratio {TESTED_RANGE}",
        repaired=Inequality(float(2 ** max(log2_fractions)), 1),
    )


def correct_shell_logarithm() -> Correction:
    ratios = [_compute_largest_weight(k) / (2 * k) for k, _ in _list_repaired_shells()]
    return Correction(
        id="shell-logarithm",
        location="Proof of Proposition 4.5",
        kind=PROOF_GAP,
        claim_ids=("proposition-4.5",),
        example="Largest log₂(2 + |ξ|₁) on the shell k = 1, against 2k",
        printed=Inequality(_compute_largest_weight(1), 2),
        repair=REPAIR,
        repair_test=f"Largest ratio of the two {TESTED_RANGE}",
        repaired=Inequality(max(ratios), 1),
    )


def _list_repaired_shells() -> list[tuple[int, int]]:
    """Return the tested pairs of a shell index and a dimension."""
    return [
        (compute_first_shell_index(dimension) + offset, dimension)
        for dimension in range(1, MAX_DIMENSION + 1)
        for offset in range(SHELL_COUNT)
    ]


def _compute_largest_weight(k: int) -> float:
    return math.log2(2 + 2 ** (k + 1))


EMBEDDING_CORRECTIONS = (correct_shell_measure, correct_shell_logarithm)
