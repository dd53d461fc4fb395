"""Piecewise-linear approximations of one mode's cosine: their knots, weights and errors.

With m pieces, curvature g″ and a phase of density p, the least squared error tends to
(∫(p g″²)^(1/5))⁵ / (720 m⁴) for values, and to (∫(p g″²)^(1/3))³ / (12 m²) for derivatives.
The least L∞ error tends to (∫|g″|^(1/2))² / (16 m²).
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.linalg import solveh_banded
from scipy.special import beta

from logbarron.core.box import Box
from logbarron.core.types import Array, ErrorNorm, Indices
from logbarron.targets.protocol import Modes

CELL_COUNT = 64  # cells of the grid on which the knot density is tabulated
TAIL_CUTOFF = 8  # standard deviations of the phase, beyond which a profile is extrapolated
MAX_TABULATED_PERIODS = 8  # the grid aliases the cosine of a segment with more periods
BLOCK_SIZE = 4096  # segments tabulated at a time
LEGENDRE_QUADRATURE = np.polynomial.legendre.leggauss(10)
# Least squares with the Chebyshev weight gives the minimax line of a parabola.
CHEBYSHEV_QUADRATURE = np.polynomial.chebyshev.chebgauss(10)
# The optimal density of knots is (p g″²) to this power.
KNOT_DENSITY_POWERS = {"L2": 1 / 5, "H1": 1 / 3, "Linf": 1 / 4}


class CosineSegments(NamedTuple):
    """The functions cos 2π(centre + half_span · s) on s in [−1, 1], one for each mode.

    The density of s is proportional to (1 − (coverage · s)²)^exponent. `coverage` is the fraction
    of the phase's range on the domain that the segment covers.
    """

    centre: Array
    half_span: Array
    coverage: Array
    exponent: Array

    @classmethod
    def from_modes(cls, modes: Modes, domain: Box, norm: ErrorNorm) -> "CosineSegments":
        """Return the segments of unfolded modes.

        A phase is a sum of uniform variables. It is modelled by the Beta distribution with the
        same range and variance. For L∞ all phases count equally, so the density is uniform.
        """
        half_span = np.maximum(domain.compute_phase_spans(modes.frequencies) / 2, 1e-100)
        coordinate_fractions = modes.frequencies * domain.sides / (2 * half_span[:, None])
        relative_variance = np.maximum(np.square(coordinate_fractions).sum(axis=1) / 3, 1e-9)
        if norm == "Linf":
            relative_variance = np.full(len(half_span), 1 / 3)
        coverage = np.minimum(TAIL_CUTOFF * np.sqrt(relative_variance), 1)
        return cls(
            centre=(modes.frequencies @ domain.centre + modes.phases) % 1,
            half_span=half_span * coverage,
            coverage=coverage,
            exponent=np.maximum((1 / relative_variance - 3) / 2, 0),
        )

    @classmethod
    def create_half_periods(cls, count: int) -> "CosineSegments":
        """Return the segments of `count` folded modes: half a period, with uniform density."""
        return cls(
            centre=np.full(count, 0.25),
            half_span=np.full(count, 0.25),
            coverage=np.ones(count),
            exponent=np.zeros(count),
        )

    def select_rows(self, index: Indices | slice) -> "CosineSegments":
        return CosineSegments(*(field[index] for field in self))

    def evaluate_cosine_and_density(self, s: Array) -> tuple[Array, Array]:
        """Return the cosine and the density at `s`, whose last axis indexes the segments."""
        density = (1 - np.square(self.coverage * s)) ** self.exponent + 1e-30
        return np.cos(math.tau * (self.centre + self.half_span * s)), density

    def compute_knot_density(self, power: float) -> Array:
        """Return (p g″²)^power at the cell midpoints, with shape (CELL_COUNT, segments)."""
        midpoints = (np.arange(CELL_COUNT) + 0.5) * 2 / CELL_COUNT - 1
        cosine, density = self.evaluate_cosine_and_density(midpoints[:, None])
        mean_power = beta(power + 0.5, 0.5) / math.pi  # of (cos²)^power over one period
        is_aliased = 2 * self.half_span > MAX_TABULATED_PERIODS
        squared_cosine = np.where(is_aliased, mean_power ** (1 / power), cosine**2 + 1e-12)
        return (density / density.mean(axis=0) * squared_cosine) ** power

    def compute_error_constants(self, order: int) -> Array:
        """Return m⁴ times the squared error of values, or m² times that of derivatives."""
        mean_density = self._average_knot_density(1 / (5 - 2 * order))
        scale = (2 * self.half_span) ** (4 - 2 * order) / (12 if order else 720)
        return math.tau**4 * scale * mean_density ** (5 - 2 * order)

    def compute_sup_error_constants(self) -> Array:
        """Return m² times the L∞ error."""
        mean_density = self._average_knot_density(KNOT_DENSITY_POWERS["Linf"])
        return (math.tau * 2 * self.half_span * mean_density) ** 2 / 16

    def _average_knot_density(self, power: float) -> Array:
        means = []
        for start in range(0, len(self.centre), BLOCK_SIZE):
            block = self.select_rows(slice(start, start + BLOCK_SIZE))
            means.append(block.compute_knot_density(power).mean(axis=0))
        return np.concatenate(means)


class Profiles(NamedTuple):
    """Profile j is start_values[j] + Σ weights · ReLU(s − knots) over the hinges of segment j.

    The first hinge of each segment has its knot at s = −1.
    """

    start_values: Array
    segment_indices: Indices
    knots: Array
    weights: Array


def fit_profiles(segments: CosineSegments, knot_counts: Indices, norm: ErrorNorm) -> Profiles:
    """Fit all segments by weighted least squares, in one tridiagonal system.

    `knot_counts` holds the number of interior knots of each segment. The same fit serves H¹: to
    leading order its derivatives are optimal for the given knots.
    """
    node_counts = knot_counts + 2
    segment_indices = np.repeat(np.arange(len(node_counts)), node_counts)
    first_nodes = np.cumsum(node_counts) - node_counts
    node_ranks = np.arange(len(segment_indices)) - first_nodes[segment_indices]
    quantiles = node_ranks / (node_counts[segment_indices] - 1)

    knot_density = segments.compute_knot_density(KNOT_DENSITY_POWERS[norm])
    nodes = _invert_distributions(knot_density, segment_indices, quantiles)
    # The distribution function can be constant in a far tail, so the end nodes are set explicitly.
    nodes[first_nodes] = -1
    nodes[first_nodes + node_counts - 1] = 1

    left_nodes = np.flatnonzero(quantiles < 1)
    pieces = segments.select_rows(segment_indices[left_nodes])
    quadrature = CHEBYSHEV_QUADRATURE if norm == "Linf" else LEGENDRE_QUADRATURE
    values = _solve_node_values(pieces, nodes, left_nodes, quadrature)

    piece_widths = nodes[left_nodes + 1] - nodes[left_nodes]
    slopes = (values[left_nodes + 1] - values[left_nodes]) / piece_widths
    weights = np.where(quantiles[left_nodes] == 0, slopes, np.diff(slopes, prepend=0))
    return Profiles(values[first_nodes], segment_indices[left_nodes], nodes[left_nodes], weights)


def _invert_distributions(densities: Array, segment_indices: Indices, quantiles: Array) -> Array:
    """Return the s at each of `quantiles` of the density in column `segment_indices`."""
    segment_count = densities.shape[1]
    cumulative = np.pad(np.cumsum(densities, axis=0), [(1, 0), (0, 0)])
    # With an offset of 2 per segment, all distribution functions form one increasing sequence.
    concatenated = (cumulative / cumulative[-1] + 2 * np.arange(segment_count)).T.ravel()
    grid = np.tile(np.linspace(-1, 1, CELL_COUNT + 1), segment_count)
    return np.interp(quantiles + 2 * segment_indices, concatenated, grid)


def _solve_node_values(
    pieces: CosineSegments, nodes: Array, left_nodes: Indices, quadrature: tuple[Array, Array]
) -> Array:
    """Solve the normal equations in the basis of hat functions at `nodes`."""
    piece_widths = nodes[left_nodes + 1] - nodes[left_nodes]
    bands = np.zeros((2, len(nodes)))
    right_hand_side = np.zeros(len(nodes))
    for abscissa, weight in zip(*quadrature, strict=True):
        fraction = (1 + abscissa) / 2
        cosine, density = pieces.evaluate_cosine_and_density(
            nodes[left_nodes] + fraction * piece_widths
        )
        mass = weight * piece_widths * density
        bands[1, left_nodes] += mass * fraction * (1 - fraction)
        for node_indices, hat in ((left_nodes, 1 - fraction), (left_nodes + 1, fraction)):
            bands[0, node_indices] += mass * hat**2
            right_hand_side[node_indices] += mass * hat * cosine
    return solveh_banded(bands, right_hand_side, lower=True)
