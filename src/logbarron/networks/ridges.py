"""The closed form that evaluates every constructed network:

    F(x) = c + v·x + Σⱼ Pⱼ(τ(ξⱼ·x + θⱼ)),    Pⱼ(τ) = Σ w ReLU(τ − knot),

where τ(t) is the distance from t to the nearest integer. Hinges that share a ridge merge into one
profile Pⱼ, so a point costs one lookup per ridge, for any number of samples.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from logbarron.core.types import Array, Indices
from logbarron.kernels.ridge_loops import Profiles, tabulate_profiles
from logbarron.kernels.tiling import evaluate_ridge_sum, normalize_layout


@dataclass(frozen=True, eq=False)
class RidgeSum:
    """Hinge h belongs to ridge index[h], and has a knot in [0, 1/2] and a weight."""

    frequencies: Array
    phases: Array
    index: Indices
    knots: Array
    weights: Array
    constant: float
    slope: Array

    def __post_init__(self) -> None:
        # The kernels do not check bounds, and these arrays may come from a file.
        ridge_count = len(self.frequencies)
        if (
            self.phases.shape != (ridge_count,)
            or self.frequencies.shape[1:] != self.slope.shape
            or not self.index.shape == self.knots.shape == self.weights.shape
            or self.index.dtype.kind not in "iu"
            or ((self.index < 0) | (self.index >= ridge_count)).any()
        ):
            raise ValueError("the network's hinges do not match its ridges")

    @cached_property
    def _profiles(self) -> Profiles:
        return tabulate_profiles(
            normalize_layout(self.index, np.intp),
            normalize_layout(self.knots),
            normalize_layout(self.weights),
            len(self.phases),
        )

    def evaluate_points(self, points: Array, differentiate: bool) -> tuple[Array, Array]:
        values, gradients = evaluate_ridge_sum(
            self.frequencies, self.phases, points, differentiate, profiles=self._profiles
        )
        values += self.constant
        if self.slope.any():
            values += points @ self.slope
            if differentiate:
                gradients += self.slope
        return values, gradients
