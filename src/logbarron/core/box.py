"""The box on which a network is built, evaluated and measured."""

import numpy as np
from numpy.typing import ArrayLike

from logbarron.core.statistics import compute_binary_scale
from logbarron.core.types import Array
from logbarron.core.validation import copy_read_only, validate_array, validate_integer

# Each fold costs one bit. At 2⁴¹, float64 keeps about four digits of a phase.
MAX_PHASE = 2.0**41


class Box:
    """The points x with lower ≤ x ≤ upper in every coordinate.

    Args:
        lower: The lower bounds, of shape (d,).
        upper: The upper bounds, of shape (d,).

    Attributes:
        lower: The lower bounds.
        upper: The upper bounds.
        dimension: The number of coordinates, d.
        sides: The side lengths, upper − lower.
        centre: The midpoint.
        diameter: The Euclidean length of the diagonal.

    Raises:
        ValueError: If a bound is not finite, or `lower` is not below `upper` in every coordinate.

    Example:
        >>> Box([-1, 0], [1, 4]).centre.tolist()
        [0.0, 2.0]
    """

    def __init__(self, lower: ArrayLike, upper: ArrayLike) -> None:
        self.lower = copy_read_only(validate_array("lower", lower, ("d",)))
        self.upper = copy_read_only(validate_array("upper", upper, self.lower.shape))
        self.dimension = validate_integer("the length of lower", len(self.lower))
        with np.errstate(over="ignore"):
            self.sides = self.upper - self.lower
        is_invalid = (self.sides <= 0) | np.isinf(self.sides)
        if is_invalid.any():
            axis = is_invalid.argmax()
            raise ValueError(
                f"lower must be below upper by a finite amount, but lower[{axis}] = "
                f"{self.lower[axis]} and upper[{axis}] = {self.upper[axis]}"
            )
        self.centre = self.lower + self.sides / 2
        scale = compute_binary_scale(self.sides)
        self.diameter = scale * float(np.linalg.norm(self.sides / scale))

    def __repr__(self) -> str:
        return f"Box({self.lower.tolist()}, {self.upper.tolist()})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Box) and repr(self) == repr(other)

    def __hash__(self) -> int:
        return hash(repr(self))

    def map_from_unit_cube(self, unit_points: Array) -> Array:
        """Map points of the unit cube affinely into the box."""
        return np.minimum(self.lower + unit_points * self.sides, self.upper)

    def sample_points(self, count: int, rng: np.random.Generator) -> Array:
        """Draw `count` uniform points."""
        return self.map_from_unit_cube(rng.random((count, self.dimension)))

    def validate_points(self, x: ArrayLike) -> Array:
        """Return `x` as an array (n, d), or raise ValueError if a point is outside the box."""
        points = validate_array("x", x, ("n", self.dimension))
        if points.size and self.lower.max() <= points.min() and points.max() <= self.upper.min():
            return points  # For a cube, this is several times faster than a test for each axis.
        is_outside = (points < self.lower) | (points > self.upper)
        if is_outside.any():
            row, column = np.argwhere(is_outside)[0]
            raise ValueError(
                f"x[{row}, {column}] = {points[row, column]} is outside the domain, "
                f"which spans [{self.lower[column]}, {self.upper[column]}] in that coordinate"
            )
        return points

    def compute_phase_spans(self, frequencies: Array) -> Array:
        """Return the range of each ξ·x on the box, in turns. On the unit cube it is |ξ|₁."""
        return np.abs(frequencies) @ self.sides

    def compute_phase_minima(self, frequencies: Array) -> Array:
        """Return the minimum of each ξ·x on the box."""
        return frequencies @ self.lower + np.minimum(frequencies, 0) @ self.sides

    def bound_phase_magnitudes(self, frequencies: Array) -> Array:
        """Bound each |ξ·x| and its partial sums on the box. Rounding errors scale with this."""
        return np.abs(frequencies) @ np.maximum(np.abs(self.lower), np.abs(self.upper))

    def validate_precision(self, frequencies: Array) -> None:
        """Raise ValueError if a phase ξ·x can exceed `MAX_PHASE` on the box."""
        phase_bound = self.bound_phase_magnitudes(frequencies).max(initial=0)
        if phase_bound > MAX_PHASE:
            raise ValueError(
                f"frequencies are past the precision limit: a phase can reach {phase_bound:.3g} "
                "on the domain, and float64 resolves phases only up to 2^41"
            )


def resolve_domain(domain: Box | None, dimension: int) -> Box:
    """Return the validated `domain`, or the unit cube if it is None."""
    if domain is None:
        return Box(np.zeros(dimension), np.ones(dimension))
    if not isinstance(domain, Box):
        raise ValueError(f"domain must be a Box or None, not a {type(domain).__name__}")
    if domain.dimension != dimension:
        raise ValueError(f"domain must have dimension {dimension}, not {domain.dimension}")
    return domain
