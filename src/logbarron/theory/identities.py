"""Tests of the paper's identities: symbolic, in rational arithmetic, or through explicit layers."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from itertools import pairwise, product
from typing import NamedTuple

import mpmath
import numpy as np
import sympy

from logbarron.constructions.paper import PaperNetwork, construct
from logbarron.constructions.pieces import UNIT_INTERVAL, build_fold_network
from logbarron.core.box import Box
from logbarron.networks.explicit import ExplicitNetwork
from logbarron.networks.merge import merge
from logbarron.networks.protocol import Network, run_layers
from logbarron.targets.families import lacunary
from logbarron.theory.two_unit_sample import build_two_unit_sample

HALF = Fraction(1, 2)


class Identity(NamedTuple):
    """The largest residual over `cases` cases. The identity holds if it is at most `tolerance`."""

    test: str
    cases: int
    residual: float
    tolerance: float = 0


def evaluate_gamma(t: Fraction, r: Fraction) -> Fraction:
    """Evaluate equation (5), case by case as it is printed."""
    if t > HALF:
        return evaluate_gamma(1 - t, r)
    if t <= abs(r):
        return max(Fraction(0), r)
    return t - max(Fraction(0), -r)


def evaluate_beta(t: Fraction) -> Fraction:
    return max(2 * t, Fraction(0)) - 2 * max(2 * t - 1, Fraction(0))


def run_layers_exactly(network: Network, point: list[Fraction]) -> Fraction:
    """Evaluate the network's layers in rational arithmetic."""
    to_fractions = np.vectorize(Fraction, otypes=[object])
    activations = np.array(point, object)
    for weights, bias in network.layers():
        activations = np.maximum(to_fractions(weights) @ activations + to_fractions(bias), 0)
    return to_fractions(network.readout) @ activations


def verify_cosine_symbolically() -> Identity:
    """Lemma 3.1 for n = 1 and t ≤ 1/2. Symmetry and periodicity give the other cases."""
    t, r = sympy.symbols("t r", real=True)
    pieces = [(t + r, -t, 0), (t, 0, t), (r, t, sympy.Rational(1, 2))]
    cosine = sympy.cos(2 * sympy.pi * r)
    integral = sum(sympy.integrate(cosine * piece, (r, low, high)) for piece, low, high in pieces)
    difference = sympy.expand(-2 * sympy.pi**2 * integral - sympy.cos(2 * sympy.pi * t))
    return Identity("lemma-3.1.symbolic", 1, float(difference != 0))


def verify_cosine_through_layers() -> Identity:
    """Lemma 3.1, with Gauss quadrature in r between the kinks, as one network for each t."""
    nodes, node_weights = np.polynomial.legendre.leggauss(12)
    residuals = []
    for n, t in product((1, 2, 5, 64), (0.03, 0.29, 0.52, 0.86)):
        tau = abs(n * t - round(n * t))
        intervals = list(pairwise([-0.5, -tau, 0, tau, 0.5]))
        offsets = np.concatenate([(a + b) / 2 + (b - a) / 2 * nodes for a, b in intervals])
        weights = np.concatenate([(b - a) / 2 * node_weights for a, b in intervals])
        weights *= -2 * math.pi**2 * np.cos(math.tau * offsets)
        network = PaperNetwork(
            UNIT_INTERVAL,
            frequencies=np.array([[float(n)]]),
            phases=np.zeros(1),
            index=np.zeros(len(offsets), np.intp),
            offsets=offsets,
            weights=weights,
        )
        residuals.append(abs(run_layers(network, np.array([[t]]))[0] - math.cos(math.tau * n * t)))
    return Identity("lemma-3.1.layers", len(residuals), max(residuals), 1e-11)


def verify_sawtooth_composition() -> Identity:
    """Lemma 3.2, for g = β and several g = γ(·, r)."""
    offsets = Fraction(-1, 3), Fraction(0), Fraction(2, 7)
    functions: list[Callable[[Fraction], Fraction]] = [evaluate_beta]
    functions += [partial(evaluate_gamma, r=offset) for offset in offsets]
    points = [Fraction(k, 60) for k in range(61)] + [Fraction(k, 37) for k in range(1, 37)]
    residuals = [
        abs(g(outer * evaluate_beta(inner * t % 1) % 1) - g(2 * inner * outer * t % 1))
        for g, inner, outer, t in product(functions, (1, 2, 3, 5), (1, 2, 3, 7), points)
    ]
    return Identity("lemma-3.2", len(residuals), float(max(residuals)))


def verify_gamma_network() -> Identity:
    """Remark 5.3, which sets no depth: two layers of two units give γ(·, r)."""
    residuals = []
    for r in (Fraction(k, 16) for k in range(-8, 9)):
        network = build_two_unit_sample(float(r), fold_count=0)
        for t in (Fraction(k, 24) for k in range(25)):
            residuals.append(abs(run_layers_exactly(network, [t]) - evaluate_gamma(t, r)))
    return Identity("remark-5.3", len(residuals), float(max(residuals)))


def verify_merged_mean() -> Identity:
    return _verify_random_merges("lemma-5.1", max_width=4, max_depth=3)


def verify_merged_units() -> Identity:
    """Remark 5.8: N single units merge into width d + 2 and depth N."""
    return _verify_random_merges("remark-5.8", max_width=1, max_depth=1)


def _verify_random_merges(test: str, max_width: int, max_depth: int) -> Identity:
    """Merge random networks. A wrong width or depth adds 1 to the residual."""
    rng = np.random.default_rng(0)
    residuals = []
    for _ in range(20):
        dimension = int(rng.integers(1, 4))
        member_count = int(rng.integers(1, 6))
        members = [
            _draw_rational_network(dimension, max_width, max_depth, member_count, rng)
            for _ in range(member_count)
        ]
        merged = merge(members)
        expected_width = dimension + max(member.width for member in members) + 1
        expected_depth = sum(member.depth for member in members)
        widths = [len(bias) for _, bias in merged.layers()]
        has_wrong_shape = widths != [expected_width] * expected_depth
        for _ in range(4):
            point = [Fraction(int(k), 7) for k in rng.integers(-14, 8, dimension)]
            total = sum((run_layers_exactly(member, point) for member in members), Fraction(0))
            residual = abs(run_layers_exactly(merged, point) - total / member_count)
            residuals.append(residual + has_wrong_shape)
    return Identity(test, len(residuals), float(max(residuals)))


def _draw_rational_network(
    dimension: int, max_width: int, max_depth: int, member_count: int, rng: np.random.Generator
) -> ExplicitNetwork:
    """Draw weights in eighths, and a readout that `member_count` divides exactly in float64."""
    sizes = [dimension, *rng.integers(1, max_width + 1, rng.integers(1, max_depth + 1))]
    layers = [
        (rng.integers(-8, 9, (outputs, inputs)) / 8, rng.integers(-8, 9, outputs) / 8)
        for inputs, outputs in pairwise(sizes)
    ]
    readout = member_count * rng.integers(-4, 5, sizes[-1])
    box = Box(np.full(dimension, -2), np.full(dimension, 1))
    return ExplicitNetwork.from_layers(layers, readout, box)


def verify_logarithm_symbolically() -> Identity:
    """Each step of the proof of Lemma 5.6, with a = log₂(2 + c) and u = 2 + t."""
    c, a, u = sympy.symbols("c a u", positive=True)
    phi = u**a - c * (u - 2) - 2
    psi = sympy.log(2 + c, 2) * (2 + c) / 2 - c
    steps = [
        sympy.simplify(phi.subs({u: 2, a: sympy.log(2 + c, 2)}) - c) == 0,
        sympy.diff(phi + c * u, u, 2).subs(a, 1 + c).factor().is_positive,  # φ″ > 0 for a > 1
        sympy.simplify(sympy.diff(phi, u).subs({u: 2, a: sympy.log(2 + c, 2)}) - psi) == 0,
        sympy.simplify(sympy.diff(psi, c, 2)).is_positive,
        sympy.diff(psi, c).subs(c, 0).is_positive,
        psi.subs(c, 0).is_positive,
    ]
    return Identity("lemma-5.6.symbolic", len(steps), float(sum(not step for step in steps)))


def verify_logarithm_on_grid() -> Identity:
    with mpmath.workdps(50):
        values = [mpmath.mpf(0), *(mpmath.mpf(10) ** k for k in range(-12, 13))]
        differences = [
            mpmath.log(2 + c * t, 2) - mpmath.log(2 + c, 2) * mpmath.log(2 + t, 2)
            for c, t in product(values, values)
        ]
    return Identity("lemma-5.6.grid", len(differences), float(max(0, *differences)), 1e-45)


def verify_barron_inclusion() -> Identity:
    """log₂(2 + R)/(1 + Rˢ) is continuous and tends to 0 for every s > 0, so it is bounded."""
    radius, s = sympy.symbols("R s", positive=True)
    limit = sympy.limit(sympy.log(2 + radius, 2) / (1 + radius**s), radius, sympy.oo)
    return Identity("barron-in-log-barron", 1, float(limit != 0))


def verify_gradient_bound() -> Identity:
    """Remark 6.2: Σ|DⱼF| of one sample is at most 2π²‖f‖_B¹."""
    target = lacunary(5, octaves=10, order=1)
    rng = np.random.default_rng(0)
    points = rng.random((64, 5))
    gradient_norms = [
        np.abs(construct(target, 1, "H1", seed=rng).gradient(points)).sum(axis=1).max()
        for _ in range(200)
    ]
    excess = max(gradient_norms) / (2 * math.pi**2 * target.norm(1)) - 1
    return Identity("remark-6.2", len(gradient_norms), max(excess, 0))


def verify_smoothness_symbolically() -> Identity:
    """The Conclusion: cos(πnβ(t)) = cos(2πnt) on both pieces of β, for every integer n."""
    t = sympy.Symbol("t", real=True)
    n = sympy.Symbol("n", integer=True)
    differences = [
        sympy.cos(sympy.expand(sympy.pi * n * piece)) - sympy.cos(2 * sympy.pi * n * t)
        for piece in (2 * t, 2 - 2 * t)
    ]
    failure_count = sum(sympy.simplify(difference) != 0 for difference in differences)
    return Identity("conclusion.smooth.symbolic", len(differences), float(failure_count))


def verify_smoothness_through_layers() -> Identity:
    """The Conclusion: cos(πβᵏ(t)) = cos(2ᵏπt), with β evaluated by its ReLU layer."""
    fold = build_fold_network()
    points = np.linspace(0, 1, 101)
    folded, residuals = points, []
    for fold_count in range(1, 9):
        folded = run_layers(fold, folded[:, None])
        expected = np.cos(2**fold_count * math.pi * points)
        residuals.extend(np.abs(np.cos(math.pi * folded) - expected))
    return Identity("conclusion.smooth.layers", len(residuals), max(residuals), 1e-11)


IDENTITIES = (
    verify_cosine_symbolically,
    verify_cosine_through_layers,
    verify_sawtooth_composition,
    verify_gamma_network,
    verify_merged_mean,
    verify_merged_units,
    verify_logarithm_symbolically,
    verify_logarithm_on_grid,
    verify_barron_inclusion,
    verify_gradient_bound,
    verify_smoothness_symbolically,
    verify_smoothness_through_layers,
)
