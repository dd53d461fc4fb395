"""Norms as series over dyadic shells, in base-2 logarithms, with exact shell volumes.

Shell k is 2ᵏ ≤ |ξ| < 2ᵏ⁺¹. A `bound_*_term` function returns a lower and an upper bound on log₂ of
the k-th term, from the weight at the shell's inner and outer radius. `order` is 0 for B^log, and
1 for Section 6's B^{1,log}. `norm` is 1 or 2, for shells in the ℓ¹ or the ℓ² norm.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from mpmath import mp

Real = Any  # an mpmath number, because exponents reach 10¹³
Interval = tuple[Real, Real]
POWER = 3  # the p of Proposition 4.5, and of the lacunary series
EXPONENT_TOLERANCE = 1e-6


def compute_log2(x: Real) -> Real:
    return mp.log(x, 2)


def compute_log2_shell_volume(k: int, d: int, norm: int) -> Real:
    if norm == 1:
        unit_ball_volume = mp.mpf(2) ** d / mp.factorial(d)
    else:
        unit_ball_volume = mp.pi ** (d / 2) / mp.gamma(d / 2 + 1)
    return compute_log2(unit_ball_volume) + compute_log2(2**d - 1) + k * d


def compute_log2_support_volume(k: int, order: int = 0) -> Real:
    """Return log₂ |Eₖ| for the sets Eₖ of Proposition 4.5."""
    return -2 * POWER * compute_log2(k) - (1 + 2 * order) * k


def compute_log2_support_fraction(k: int, d: int, order: int = 0) -> Real:
    """Return log₂ of |Eₖ| over the volume of its shell. Eₖ exists only if this is at most 0."""
    return compute_log2_support_volume(k, order) - compute_log2_shell_volume(k, d, norm=1)


class Space(NamedTuple):
    """The space H^s (with its squared norm) or B^s; with `log`, B^{s,log}."""

    kind: str
    s: float
    log: bool = False

    @property
    def name(self) -> str:
        suffix = ",log" if self.log else ""
        return f"{self.kind}^{self.s:g}{suffix}"

    def bound_log2_weight(self, k: int, d: int, norm: int) -> Interval:
        """Bound the weight on shell k. Conversions of the norm use |ξ|₁/√d ≤ |ξ|₂ ≤ |ξ|₁."""
        inner_radius, outer_radius = mp.ldexp(1, k), mp.ldexp(1, k + 1)
        if self.kind == "H":
            if norm == 1:
                inner_radius /= mp.sqrt(d)
            return (
                self.s * compute_log2(1 + inner_radius**2),
                self.s * compute_log2(1 + outer_radius**2),
            )
        if norm == 2:
            outer_radius *= mp.sqrt(d)
        return (
            compute_log2(self.compute_weight(inner_radius)),
            compute_log2(self.compute_weight(outer_radius)),
        )

    def compute_weight(self, radius: Real) -> Real:
        """Return the weight of a Barron space at |ξ|₁ = radius."""
        weight = 1 + radius**self.s if self.s else 1
        return weight * compute_log2(2 + radius) if self.log else weight


def _bound_term(
    space: Space, k: int, d: int, *, norm: int, log2_magnitudes: Interval, log2_volume: Real
) -> Interval:
    """Bound the term of a spectrum whose |f̂| is within `log2_magnitudes` on a subset of shell k."""
    exponent = 2 if space.kind == "H" else 1
    lower_weight, upper_weight = space.bound_log2_weight(k, d, norm)
    return (
        lower_weight + exponent * log2_magnitudes[0] + log2_volume,
        upper_weight + exponent * log2_magnitudes[1] + log2_volume,
    )


def bound_uniform_term(space: Space, k: int, d: int, s: float) -> Interval:
    """Proposition 4.4's function for H^s, whose spectrum is constant on each shell."""
    magnitude = -mp.mpf(d / 2 + s) * k - compute_log2(k)
    volume = compute_log2_shell_volume(k, d, norm=2)
    return _bound_term(
        space, k, d, norm=2, log2_magnitudes=(magnitude, magnitude), log2_volume=volume
    )


def bound_concentrated_term(space: Space, k: int, d: int, order: int) -> Interval:
    """Proposition 4.5's function, without the shells that are too small to contain their Eₖ."""
    if compute_log2_support_fraction(k, d, order) > 0:
        return -mp.inf, -mp.inf
    magnitude = POWER * compute_log2(k) + (1 + order) * k
    volume = compute_log2_support_volume(k, order)
    return _bound_term(
        space, k, d, norm=1, log2_magnitudes=(magnitude, magnitude), log2_volume=volume
    )


def evaluate_envelope(radius: Real, d: int) -> Real:
    return 1 / ((1 + radius**d) * compute_log2(2 + radius) ** 3)


def bound_envelope_term(space: Space, k: int, d: int) -> Interval:
    """The function whose |f̂| is Figure 1's envelope."""
    magnitudes = (
        compute_log2(evaluate_envelope(mp.ldexp(1, k + 1), d)),
        compute_log2(evaluate_envelope(mp.ldexp(1, k), d)),
    )
    volume = compute_log2_shell_volume(k, d, norm=1)
    return _bound_term(space, k, d, norm=1, log2_magnitudes=magnitudes, log2_volume=volume)


def bound_lacunary_term(space: Space, k: int, order: int) -> Interval:
    """The function with one mode of amplitude 2^(−k · order) k^(−p) in each shell."""
    amplitude = -order * k - POWER * compute_log2(k)
    return _bound_term(space, k, 1, norm=1, log2_magnitudes=(amplitude, amplitude), log2_volume=0)


def bound_dual_term(space: Space, k: int, d: int, s: float) -> Interval:
    """The integral ∫ weight² (1 + |ξ|²)^(−s), the squared constant of H^s ↪ `space`."""
    lower_weight, upper_weight = space.bound_log2_weight(k, d, norm=2)
    inner_decay, outer_decay = Space("H", -s).bound_log2_weight(k, d, norm=2)
    volume = compute_log2_shell_volume(k, d, norm=2)
    return 2 * lower_weight + outer_decay + volume, 2 * upper_weight + inner_decay + volume


def fit_growth_exponents(compute_log2_term: Callable[[int], Real]) -> tuple[float, float]:
    """Return α and β of terms ≈ C · 2^(αk) · k^β, from three shells with k near 2⁴⁰."""
    with mp.workdps(60):
        shell_indices = 2**36, 2**38, 2**40
        basis = mp.matrix([[k, compute_log2(k), 1] for k in shell_indices])
        alpha, beta, _ = mp.lu_solve(basis, [compute_log2_term(k) for k in shell_indices])
    # Adding 0.0 turns −0.0 into 0.0.
    return round(float(alpha), 7) + 0.0, round(float(beta), 7) + 0.0


def is_summable(alpha: float, beta: float) -> bool:
    """Return whether Σ 2^(αk) k^β converges."""
    if abs(alpha) <= EXPONENT_TOLERANCE:
        return beta < -1 - EXPONENT_TOLERANCE
    return alpha < 0
