"""One hidden layer of ReLU units, in the form that the first two rows of Table 1 share.

For a mode of radius R, which is |ξ|₁ on the unit cube, write ξ·x + θ = R u + φ with u in [0, 1].
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from logbarron.core.box import Box, resolve_domain
from logbarron.core.types import Array, Indices
from logbarron.core.validation import validate_integer, validate_size
from logbarron.networks.base import RidgeNetwork
from logbarron.networks.protocol import Layer
from logbarron.networks.ridges import RidgeSum
from logbarron.targets.protocol import Modes, Target, validate_target


class NormalizedModes(NamedTuple):
    """Each mode as amplitude · cos 2π(radius · u + start_phase), u = direction · x + origin."""

    amplitudes: Array
    radii: Array
    start_phases: Array
    directions: Array
    origins: Array


def normalize_modes(modes: Modes, domain: Box) -> NormalizedModes:
    """Express each mode in a coordinate u that spans [0, 1] on `domain`."""
    radii = domain.compute_phase_spans(modes.frequencies)
    phase_minima = domain.compute_phase_minima(modes.frequencies)
    divisors = np.where(radii > 0, radii, 1)
    return NormalizedModes(
        amplitudes=modes.amplitudes,
        radii=radii,
        start_phases=(phase_minima + modes.phases) % 1,
        directions=modes.frequencies / divisors[:, None],
        origins=-phase_minima / divisors,
    )


def validate_sampling_arguments(
    target: Target, samples: int, domain: Box | None
) -> tuple[Modes, Box]:
    """Validate the arguments of a construction for finite sums, and return the modes and box."""
    validate_target(target)
    validate_size("samples", validate_integer("samples", samples), target.dimension)
    box = resolve_domain(domain, target.dimension)
    modes = target.modes()
    if not modes.exact:
        raise ValueError(f"target must be a finite sum of cosines, not a {type(target).__name__}")
    if not modes.frequencies.any():
        raise ValueError("target must be a finite sum of cosines with a nonzero frequency")
    box.validate_precision(modes.frequencies)
    return modes, box


@dataclass(frozen=True, eq=False, repr=False)
class ShallowNetwork(RidgeNetwork):
    """constant + Σₕ weights[h] ReLU(u − knots[h]), with u from row index[h]."""

    kind = "shallow"
    directions: Array
    origins: Array
    index: Indices
    knots: Array
    weights: Array
    constant: float

    @property
    def width(self) -> int:
        return len(self.index) + 1  # one unit outputs 1, for the constant

    @property
    def depth(self) -> int:
        return 1

    @property
    def readout(self) -> Array:
        return np.append(self.weights, self.constant)

    def layers(self) -> Iterator[Layer]:
        weights = np.vstack([self.directions[self.index], np.zeros(self.domain.dimension)])
        yield weights, np.append(self.origins[self.index] - self.knots, 1)

    @cached_property
    def ridges(self) -> RidgeSum:
        # The phase 1/8 + u/8 stays inside (0, 1/2), where τ is the identity.
        return RidgeSum(
            self.directions / 8,
            (1 + self.origins) / 8,
            self.index,
            knots=(1 + self.knots) / 8,
            weights=8 * self.weights,
            constant=self.constant,
            slope=np.zeros(self.domain.dimension),
        )
