"""The constants of Section 4."""

import math
from collections.abc import Callable
from itertools import product

import numpy as np
from mpmath import mp
from scipy.integrate import quad

from logbarron.rademacher.process import select_best_frequency
from logbarron.theory.shells import Real, Space, evaluate_envelope


def compute_embedding_constant(space: Space, d: int, s: float, norm_ratio: float) -> float:
    """Return the Cauchy–Schwarz constant of H^s ↪ `space`, taking |ξ|₁ as norm_ratio · |ξ|₂."""

    def evaluate_integrand(radius: Real) -> Real:
        return space.compute_weight(norm_ratio * radius) ** 2 / (1 + radius**2) ** s

    sphere_area = 2 * mp.pi ** (d / 2) / mp.gamma(d / 2)
    return float(mp.sqrt(sphere_area * _integrate_radially(evaluate_integrand, d)))


def compute_envelope_norm_ratio(d: int) -> float:
    """Return ‖f‖_log / A for the function whose |f̂| is Figure 1's envelope."""
    log_barron = Space("B", 0, log=True)
    total_amplitude = _integrate_radially(lambda radius: evaluate_envelope(radius, d), d)
    log_barron_norm = _integrate_radially(
        lambda radius: log_barron.compute_weight(radius) * evaluate_envelope(radius, d), d
    )
    return log_barron_norm / total_amplitude


def compute_rademacher_witness() -> float:
    """Return a lower bound on Theorem 4.8's constant C that involves no sampling.

    For the points ±1, the mean over all four sign vectors of the best ratio at ξ = 0 or ξ = 1/4
    is at most the complexity.
    """
    points = np.array([[-1.0], [1.0]])
    frequencies = np.array([[0.0], [0.25]])
    point_count, dimension = points.shape
    ratios = [
        select_best_frequency(points, np.array(signs), frequencies).value
        for signs in product((-1.0, 1.0), repeat=point_count)
    ]
    return float(np.mean(ratios)) / math.sqrt(dimension / point_count)


def _integrate_radially(integrand: Callable[[Real], Real], d: int) -> float:
    """Return ∫ integrand(r) r^(d−1) dr over r > 0, by quadrature in ln r."""

    def evaluate_at_log_radius(log_radius: float) -> float:
        return float(integrand(mp.exp(log_radius)) * mp.exp(d * mp.mpf(log_radius)))

    intervals = (-np.inf, 0), (0, 4), (4, np.inf)
    return sum(quad(evaluate_at_log_radius, *interval, epsabs=0)[0] for interval in intervals)
