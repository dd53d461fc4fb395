"""Our own construction, which is not in the paper: a far smaller error, at any width from d + 2.

Heavy modes are resolved by piecewise-linear profiles, whose error falls as depth⁻² in L² and L∞,
and as depth⁻¹ in H¹. Light modes are sampled, at depth^(−1/2), or dropped except for their affine
part. Several candidate networks are built, and the one with the least error is returned.

The gain comes from resolving the heavy modes. It is no better rate on the whole of B^log.
"""

import math
from typing import get_args

import numpy as np

from logbarron.constructions.sup_bound import bound_sup_error
from logbarron.constructions.tuned.candidates import DEFAULT_UNIT_COUNT, CandidateBuilder
from logbarron.constructions.tuned.network import TunedNetwork
from logbarron.core.box import Box, resolve_domain
from logbarron.core.types import ErrorNorm, Norm, Seed
from logbarron.core.validation import (
    MAX_ENTRIES,
    create_rng,
    validate_choice,
    validate_integer,
    validate_positive,
)
from logbarron.metrics.measured import ErrorEstimator
from logbarron.networks.base import EPSILON
from logbarron.targets.protocol import Target, validate_target

MAX_DEPTH = 2**20
MAX_WORKING_UNITS = 3 * MAX_DEPTH  # in all layers together
PILOT_DEPTH = 256  # at the default width
MIN_PILOT_DEPTH = 16
SELECTION_POINTS = 4096
CONFIRMATION_POINTS = 16384
# An error is refused if rounding in the layers alone exceeds this fraction of it.
MAX_ROUNDING_FRACTION = 0.8


def approximate(
    target: Target,
    depth: int | None = None,
    norm: ErrorNorm = "L2",
    domain: Box | None = None,
    seed: Seed = 0,
    *,
    error: float | None = None,
    width: int | None = None,
) -> TunedNetwork:
    """Build our most accurate ReLU network within a depth, or the shallowest one for an error.

    Args:
        target: The function to approximate.
        depth: The largest number of hidden layers. Give either `depth` or `error`.
        norm: "L2", "H1" or "Linf", the norm in which the error is minimised.
        domain: The box on which the network is valid. None is the unit cube.
        seed: A non-negative integer or a NumPy generator.
        error: The error that the explicit layers must reach in float64. For "L2" and "H1" it is a
            root mean square, which is confirmed on fresh points with a margin of three standard
            errors. For "Linf" it is met by `bound_sup_error`, which needs a finite sum of cosines.
        width: The number of units in each hidden layer, at least d + 2. None is d + 4. Of these,
            d carry the inputs and one accumulates the output. The error depends mainly on
            depth · (width − d − 1), which may be at most 3 · 2²⁰.

    Returns:
        A network of the given width. With `error`, its depth is within 3% of the least depth at
        which this function meets the error.

    Raises:
        ValueError: If an argument is invalid, if a phase can exceed 2⁴¹ on the domain, or if
            `error` cannot be reached.

    Example:
        >>> from logbarron.targets.cosine_sum import CosineSum
        >>> approximate(CosineSum([[3.0, 1.0]], [1.0]), depth=50)
        <TunedNetwork of width 6 and depth 50>
        >>> approximate(CosineSum([[3.0, 1.0]], [1.0]), error=1e-4, width=64)
        <ScheduledNetwork of width 64 and depth 2>
    """
    validate_target(target)
    if (depth is None) == (error is None):
        raise ValueError(f"give either depth or error, not depth={depth!r} and error={error!r}")
    search = _NetworkSearch(target, norm, domain, width, seed)
    if error is None:
        name = "depth" if width is None else f"depth at width={width}"
        return search.build_for_depth(validate_integer(name, depth, high=search.max_depth))[0]
    return search.build_for_error(validate_positive("error", error))


def _count_working_units(width: int | None, dimension: int) -> int:
    if width is None:
        return DEFAULT_UNIT_COUNT
    max_width = min(MAX_WORKING_UNITS, MAX_ENTRIES // dimension)
    return validate_integer("width", width, low=dimension + 2, high=max_width) - dimension - 1


def _compute_max_depth(unit_count: int, dimension: int) -> int:
    if (dimension + unit_count + 1) ** 2 > MAX_ENTRIES:
        return 1  # a second layer's weight matrix would be too large
    return min(MAX_WORKING_UNITS // unit_count, MAX_DEPTH)


class _NetworkSearch:
    """Selects among candidate networks, and searches for the least depth that meets an error."""

    def __init__(
        self, target: Target, norm: ErrorNorm, domain: Box | None, width: int | None, seed: Seed
    ) -> None:
        validate_choice("norm", norm, get_args(ErrorNorm))
        self.target = target
        self.norm = norm
        self.estimator_norm: Norm = "L2" if norm == "Linf" else norm
        self.domain = resolve_domain(domain, target.dimension)
        self.rng = create_rng(seed)
        unit_count = _count_working_units(width, target.dimension)
        self.max_depth = _compute_max_depth(unit_count, target.dimension)
        pilot_depth = max(PILOT_DEPTH * DEFAULT_UNIT_COUNT // unit_count, MIN_PILOT_DEPTH)
        self.pilot_depth = min(pilot_depth, self.max_depth)
        self.builder = CandidateBuilder(target, self.domain, norm, unit_count, self.rng)
        self.estimator = ErrorEstimator(
            target, self.domain, self.estimator_norm, SELECTION_POINTS, self.rng
        )

    def build_for_depth(self, depth: int) -> tuple[TunedNetwork, float]:
        """Return the candidate with the least error, and that error."""
        candidates = self.builder.iter_candidates(depth)
        scored = ((network, self._score_network(network)) for network in candidates)
        return min(scored, key=lambda pair: pair[1])

    def _score_network(self, network: TunedNetwork) -> float:
        if self.builder.is_certified:
            return bound_sup_error(self.target, network)
        if self.norm == "Linf":
            return float(np.abs(self.estimator.compute_residuals(network)).max())
        return self.estimator.estimate_error(network).value

    def build_for_error(self, error: float) -> TunedNetwork:
        """Return a network that meets `error`, within 3% of the least depth that does."""
        if self.norm == "Linf" and not self.builder.is_certified:
            raise ValueError(
                "target must be a finite sum of cosines for error= with norm='Linf', "
                f"not a {type(self.target).__name__}"
            )
        depth = self.pilot_depth
        network, measured_error = self.build_for_depth(depth)
        if measured_error > error:
            self._validate_reachable(error, network, measured_error)
        goal = error if self.builder.is_certified else 0.95 * error
        least_error = measured_error
        failing_depth, passing_depth = 0, math.inf
        rate = 2.0 - self.builder.order  # the error is modelled as a multiple of depth^(−rate)
        while True:
            if measured_error <= goal:
                passing_depth, passing_network = depth, network
            else:
                failing_depth = depth
            if passing_depth <= max(1.03 * failing_depth, failing_depth + 1):
                confirmed_error, rounding_error = self._confirm_error(passing_network)
                if confirmed_error <= error:
                    return passing_network
                if rounding_error > MAX_ROUNDING_FRACTION * error:
                    raise self._create_refusal(error, 1.5 * rounding_error)
                goal = 0.95 * min(goal, _subtract_in_quadrature(error, rounding_error))
                failing_depth, passing_depth = int(passing_depth), math.inf
            if failing_depth >= self.max_depth:
                raise self._create_refusal(error, 1.1 * max(least_error, error))

            # A secant step on the power law, far enough inside the bracket to shrink it.
            error_ratio = min(measured_error / goal, 32**rate)  # a larger one could overflow
            predicted_depth = depth * error_ratio ** (1 / rate)
            lowest = max(1.02 * failing_depth, failing_depth + 1)
            highest = min(passing_depth / 1.02, passing_depth - 1, 16 * depth, self.max_depth)
            next_depth = round(min(max(predicted_depth, lowest), highest))
            network, next_error = self.build_for_depth(next_depth)
            log_step = math.log(next_depth / depth)
            if next_error > 0 and measured_error > 0 and abs(log_step) > 0.1:
                observed_rate = math.log(measured_error / next_error) / log_step
                rate = min(max(observed_rate, 0.4), 2.5)
            elif (next_error > goal) == (measured_error > goal):
                rate /= 2  # the error is constant or noisy here, so take longer steps
            depth, measured_error = next_depth, next_error
            least_error = min(least_error, next_error)

    def _confirm_error(self, network: TunedNetwork) -> tuple[float, float]:
        """Return an upper limit on the error of the layers, and the part due to rounding."""
        if self.builder.is_certified:
            return self._score_network(network), 0.0
        estimator = ErrorEstimator(
            self.target, self.domain, self.estimator_norm, CONFIRMATION_POINTS, self.rng
        )
        layer_error = estimator.estimate_layer_error(network)
        formula_error = estimator.estimate_error(network)
        rounding_error = _subtract_in_quadrature(layer_error.value, formula_error.value)
        return layer_error.value + 3 * layer_error.stderr, rounding_error

    def _validate_reachable(
        self, error: float, pilot_network: TunedNetwork, pilot_error: float
    ) -> None:
        """Refuse an `error` that is out of reach, before any large network is built."""
        modes, mode_norms = self.builder.modes, self.builder.mode_norms
        least_error = pilot_error * math.sqrt(self.pilot_depth / self.max_depth)
        if self.builder.is_certified:
            # The prediction includes the bound on phase rounding, but not that on the accumulator.
            least_error = self.builder.allocate_modes(modes, self.max_depth)[1].predicted_error
            rounding_error = EPSILON * 2e6 * mode_norms.sum()
        else:
            if error < least_error and modes.exact and len(mode_norms) <= MAX_DEPTH // 8:
                _, allocation = self.builder.allocate_modes(modes, self.max_depth)
                least_error = min(least_error, allocation.predicted_error)
            phase_magnitudes = self.domain.bound_phase_magnitudes(modes.frequencies)
            phase_rounding = math.tau * math.hypot(*(mode_norms * phase_magnitudes))
            rounding_error = EPSILON * (phase_rounding + 1e4 * mode_norms.sum())
        limit = 1.5 * math.hypot(least_error, rounding_error)
        if error < limit:
            # The rounding estimate is conservative, so the pilot network can be below the limit.
            pilot_limit = 1.5 * self._confirm_error(pilot_network)[0]
            raise self._create_refusal(error, max(min(1.1 * limit, pilot_limit), 1.1 * error))

    def _create_refusal(self, error: float, reachable_error: float) -> ValueError:
        return ValueError(
            f"error={error:g} cannot be reached in float64 within the depth limit of "
            f"{self.max_depth:,}: the smallest reachable error is about {reachable_error:.2g}"
        )


def _subtract_in_quadrature(total: float, part: float) -> float:
    """Return √(total² − part²), or 0 if that is not real, without squaring either argument."""
    return total * math.sqrt(1 - (part / total) ** 2) if part < total else 0.0
