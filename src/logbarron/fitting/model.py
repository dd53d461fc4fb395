"""Samples and fitted models, both in standardised units."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from logbarron.core.spectrum import compute_l1_norms, compute_spectral_weight
from logbarron.core.types import Array, Mask
from logbarron.fitting.loops import compute_phase_derivatives, evaluate_features

BLOCK_ROWS = 2048
GRADIENT_ROWS = 512


class Samples:
    """Points and values in random order, so that the first rows are a random subset.

    The points of a large table are float32; `iter_blocks` converts them.
    """

    def __init__(self, points: Array, values: Array) -> None:
        self.points, self.values = points, values
        self.row_count, self.dimension = points.shape

    def iter_blocks(self) -> Iterator[tuple[slice, Array]]:
        """Yield each block's rows, and its points in float64."""
        for start in range(0, self.row_count, BLOCK_ROWS):
            rows = slice(start, start + BLOCK_ROWS)
            yield rows, np.ascontiguousarray(self.points[rows], np.float64)

    def select_rows(self, rows: slice | Mask) -> "Samples":
        return Samples(self.points[rows], self.values[rows])


class Model(NamedTuple):
    """intercept + slope·x + Σₖ aₖ cos 2πξₖ·x + bₖ sin 2πξₖ·x."""

    parameters: Array  # a column for each mode; the rows are a, b and the coordinates of ξ
    intercept: float
    slope: Array

    @property
    def mode_count(self) -> int:
        return self.parameters.shape[1]

    @property
    def nonlinear_inputs(self) -> Mask:
        return np.asarray(self.parameters[2:].any(axis=1))

    def predict_values(self, points: Array) -> Array:
        coefficients = np.concatenate([self.parameters[:2].ravel(), self.slope, [self.intercept]])
        return coefficients @ evaluate_features(self.parameters, points)

    def compute_gradients(self, points: Array) -> Array:
        """Return the gradient at each of the first points, with a row for each input."""
        subset = np.ascontiguousarray(points[:GRADIENT_ROWS], np.float64)
        features = evaluate_features(self.parameters, subset)
        slopes = compute_phase_derivatives(self.parameters, features, np.ones(len(subset)))
        return self.parameters[2:] @ slopes + self.slope[:, None]


def create_constant_model(dimension: int, value: float) -> Model:
    return Model(np.empty((dimension + 2, 0)), value, np.zeros(dimension))


def compute_amplitudes(parameters: Array) -> Array:
    return np.hypot(parameters[0], parameters[1])


def compute_log_weights(parameters: Array) -> Array:
    """Return log₂(2 + |ξ|₁) for each mode."""
    return compute_spectral_weight(compute_l1_norms(parameters[2:].T), log=True)


def average_models(models: list[Model]) -> Model:
    parameters = np.hstack([model.parameters for model in models])
    parameters[:2] /= len(models)
    intercept = float(np.mean([model.intercept for model in models]))
    return Model(parameters, intercept, np.mean([model.slope for model in models], axis=0))
