"""The exact expected errors of the sampled constructions.

Each network is the mean of m independent, unbiased samples, so m · E‖f − F‖² is one sample's
variance. At a point that is known in closed form; Sobol points average it over the domain.
Nothing here draws a sample or builds a network, so it can check the code that does.
"""

import math
from collections.abc import Callable
from functools import cache, lru_cache

import numpy as np
from scipy.stats import qmc

from logbarron.constructions.second_order import (
    compute_second_order_weights,
    compute_squared_h2_errors,
)
from logbarron.constructions.shallow import normalize_modes
from logbarron.core.box import Box, resolve_domain
from logbarron.core.spectrum import compute_spectral_weight
from logbarron.core.types import Array, Norm
from logbarron.core.validation import get_sobolev_order
from logbarron.kernels.periodic import PeriodicInterpolant
from logbarron.kernels.ridge_loops import compute_cosines
from logbarron.metrics.measured import evaluate_with_derivatives
from logbarron.targets.protocol import Target, validate_target

PI = math.pi
BLOCK_ENTRIES = 2**16
MIN_NORM = 1e-150  # the square of a smaller norm is near the underflow limit of float64


@lru_cache(maxsize=4)
def _generate_sobol_points(domain: Box, count: int) -> Array:
    return domain.map_from_unit_cube(qmc.Sobol(domain.dimension, bits=53, rng=0).random(count))


def average_over_domain(integrand: Callable[[Array], Array], domain: Box, terms: int) -> Array:
    """Return the mean over `domain` of an integrand that sums `terms` terms at each point."""
    # More terms need fewer points, because their quadrature errors average out.
    point_count = 2 ** min(max(22 - int(math.log2(terms)), 10), 14)
    points = _generate_sobol_points(domain, point_count)
    block_size = max(BLOCK_ENTRIES // terms, 32)
    block_sums = []
    for start in range(0, point_count, block_size):
        # A copy keeps a user's target from modifying the cached points.
        terms_at_points = integrand(points[start : start + block_size].copy())
        block_sums.append(np.einsum("n...->...", terms_at_points))
    return np.sum(block_sums, axis=0) / point_count


def _compute_sines(turns: Array) -> Array:
    """Return sin(2π · turns), with an absolute error at the level of round-off."""
    return compute_cosines((turns - 0.25).ravel()).reshape(turns.shape)


def _sum_squares(rows: Array) -> Array:
    return np.einsum("ni,ni->n", rows, rows)


def compute_gamma_moment(tau: Array, derivative: int) -> Array:
    """Return E G² or E (∂G/∂τ)², for G = −2π² cos(2πr) γ(τ, r), r uniform and τ in [0, 1/2]."""
    if derivative:
        return 4 * PI**4 * tau + PI**3 * np.sin(4 * PI * tau)
    return PI**4 / 12 + PI**2 / 8 + 2 * PI**4 * tau**3 + PI**2 / 2 * tau * np.sin(2 * PI * tau) ** 2


@cache
def _interpolate_moment(
    compute_moment: Callable[[Array, int], Array], derivative: int
) -> PeriodicInterpolant:
    return PeriodicInterpolant(lambda tau: compute_moment(tau, derivative))


def compute_gamma_variances(
    target: Target, norm: Norm, domain: Box, importance_weights: Array
) -> Array:
    """Return one γ sample's variance for each column k of `importance_weights`.

    Column k describes modes that are drawn ∝ amplitudes · importance_weights[:, k].
    """
    order = get_sobolev_order(norm)
    frequencies, amplitudes, phases, _ = target.modes(order=order)
    # a²/p for a mode that is drawn with probability p.
    value_factors = (amplitudes @ importance_weights) * amplitudes[:, None] / importance_weights
    gradient_factors = value_factors * np.square(frequencies).sum(axis=1, keepdims=True)

    def compute_variance(points: Array) -> Array:
        turns = points @ frequencies.T + phases
        second_moment = _interpolate_moment(compute_gamma_moment, 0)(turns) @ value_factors
        if order:
            second_moment += _interpolate_moment(compute_gamma_moment, 1)(turns) @ gradient_factors
        mean = evaluate_with_derivatives(target, points, order)
        return second_moment - _sum_squares(mean)[:, None]

    return average_over_domain(compute_variance, domain, max(len(amplitudes), 1))


def sample_variance(target: Target, norm: Norm = "L2", domain: Box | None = None) -> float:
    """Return m times the expected mean squared error of `construct(target, m, norm, domain)`.

    The value does not depend on m. It is exact at each point, and Sobol points average it over the
    domain.

    Args:
        target: The function to approximate.
        norm: "L2" or "H1". It selects both the sampling distribution and the error.
        domain: The box on which the error is measured. None is the unit cube.

    Returns:
        The variance of one sample. The expected root mean square error is √(variance / m).

    Raises:
        ValueError: If an argument is invalid, or if the target's norm is below 1e-150, where the
            variance underflows.

    Example:
        >>> from logbarron.targets.cosine_sum import CosineSum
        >>> round(sample_variance(CosineSum([[1.0]], [1.0])), 3)
        15.556
    """
    validate_target(target)
    order = get_sobolev_order(norm)
    box = resolve_domain(domain, target.dimension)
    if 0 < target.norm(order) < MIN_NORM:
        raise ValueError(
            f"target must have a norm of at least {MIN_NORM:g} for its variance not to underflow, "
            f"not {target.norm(order):.3g}. Rescale the amplitudes"
        )
    importance_weights = compute_spectral_weight(target.modes(order=order).radii, order)
    return float(compute_gamma_variances(target, norm, box, importance_weights[:, None])[0])


def compute_depth_moments(target: Target, norm: Norm, domain: Box) -> tuple[float, float]:
    """Return the mean and variance of L + 1, the layers that one sample of `construct` takes."""
    order = get_sobolev_order(norm)
    modes = target.modes(order=order)
    sampling_weights = modes.amplitudes * compute_spectral_weight(modes.radii, order)
    # This deliberately does not call `count_folds`: it is the independent oracle that checks it.
    layer_counts = np.ceil(np.log2(2 + domain.compute_phase_spans(modes.frequencies))) + 1
    mean = np.average(layer_counts, weights=sampling_weights)
    variance = np.average((layer_counts - mean) ** 2, weights=sampling_weights)
    return float(mean), float(variance)


def compute_barron_variance(target: Target, domain: Box) -> float:
    """Return the L² variance of one sample of `barron`, with exact steps in place of ramps.

    The ramps change it by a fraction of order 1/m.
    """
    amplitudes, radii, start_phases, directions, origins = normalize_modes(target.modes(), domain)
    total_weight = (amplitudes * radii).sum()
    constant = amplitudes @ np.cos(2 * PI * start_phases)
    start_sines = _compute_sines(2 * start_phases)

    def compute_variance(points: Array) -> Array:
        u = points @ directions.T + origins
        sine_change = _compute_sines(2 * (radii * u + start_phases)) - start_sines
        integrals = radii * u / 2 - sine_change / (8 * PI)  # R ∫₀ᵘ sin² 2π(Rb + φ) db
        second_moment = 4 * PI**2 * total_weight * (integrals @ amplitudes)
        return second_moment - (target(points) - constant) ** 2

    return float(average_over_domain(compute_variance, domain, len(amplitudes)))


def compute_siegel_xu_variance(target: Target, domain: Box, norm: Norm = "H1") -> float:
    """Return the variance of one sample of `siegel_xu`. Table 1 states its error only in H¹.

    Each mode is a cos 2π(Ru + φ) with u in [0, 1]. A sample is −4π² (Σ aR²) cos 2π(Rb + φ)
    ReLU(u − b), with the mode drawn ∝ aR² and b uniform.
    """
    order = get_sobolev_order(norm)
    amplitudes, radii, start_phases, directions, origins = normalize_modes(target.modes(), domain)
    sampling_weights = amplitudes * radii**2
    gradient_weights = sampling_weights * np.square(directions).sum(axis=1)
    slopes = -2 * PI * amplitudes * radii * np.sin(2 * PI * start_phases)
    omega = 4 * PI * np.where(radii > 0, radii, 1)
    start_sines, start_cosines = _compute_sines(2 * start_phases), np.cos(4 * PI * start_phases)

    def compute_variance(points: Array) -> Array:
        u = points @ directions.T + origins
        cosine_integrals = (_compute_sines(2 * (radii * u + start_phases)) - start_sines) / omega
        # ∫₀ᵘ cos² 2π(Rb + φ) db, with the weight (u − b)² for values and without it for gradients.
        polynomials = u * (start_cosines / omega**2 + u * (u / 6 - start_sines / (2 * omega)))
        weighted_sum = (polynomials - cosine_integrals / omega**2) @ sampling_weights

        # The affine part is exact, so the samples estimate only the remainder.
        mean = evaluate_with_derivatives(target, points, order)
        mean[:, 0] -= amplitudes @ np.cos(2 * PI * start_phases) + u @ slopes
        if order:
            mean[:, 1:] -= slopes @ directions
            weighted_sum += (u + cosine_integrals) @ gradient_weights / 2
        return 16 * PI**4 * sampling_weights.sum() * weighted_sum - _sum_squares(mean)

    return float(average_over_domain(compute_variance, domain, len(amplitudes)))


def compute_second_order_moment(tau: Array, derivative: int) -> Array:
    """Return E (∂ᵏG/∂τᵏ)² for k = `derivative`, with G and r as in `second_order`.

    The integrand is smooth on each side of r = τ, so Gauss quadrature is exact to round-off.
    """
    abscissae, quadrature_weights = np.polynomial.legendre.leggauss(16)
    tau = tau[..., None]
    moment = np.zeros(tau.shape[:-1])
    for start, stop, is_active in ((0.0, tau, 1), (tau, 0.5, 0)):
        r = start + (stop - start) * (1 + abscissae) / 2
        derivatives = (
            1 + 8 * PI**2 * (is_active * (tau - r) ** 2 / 2 - (0.5 - r) * tau**2),
            8 * PI**2 * (is_active * (tau - r) - (1 - 2 * r) * tau),
            8 * PI**2 * (is_active - (1 - 2 * r)),
        )
        integrand = derivatives[derivative] ** 2 * PI * np.sin(2 * PI * r)
        moment += ((stop - start) / 2 * integrand) @ quadrature_weights
    return moment


def compute_second_order_variance(target: Target, domain: Box) -> float:
    """Return m times the expected mean squared H² error of `construct_second_order`."""
    modes = target.modes()
    importance_weights = compute_second_order_weights(modes)
    factors = (modes.amplitudes @ importance_weights) * modes.amplitudes / importance_weights
    squared_lengths = np.square(modes.frequencies).sum(axis=1)

    def compute_variance(points: Array) -> Array:
        turns = points @ modes.frequencies.T + modes.phases
        second_moment = np.zeros(len(points))
        for derivative in range(3):
            moments = _interpolate_moment(compute_second_order_moment, derivative)(turns)
            second_moment += moments @ (factors * squared_lengths**derivative)
        return second_moment - compute_squared_h2_errors(target, None, points)

    return float(average_over_domain(compute_variance, domain, len(factors)))
