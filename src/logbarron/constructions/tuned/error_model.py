"""The predicted error of each mode, as a function of its number of knots."""

import math

import numpy as np

from logbarron.constructions.tuned.profiles import CosineSegments
from logbarron.core.box import Box
from logbarron.core.types import Array, ErrorNorm
from logbarron.targets.protocol import Modes


def compute_mode_norms(modes: Modes, norm: ErrorNorm) -> Array:
    """Return the norm of each mode over a whole period."""
    if norm == "Linf":
        return modes.amplitudes
    order = int(norm == "H1")
    gradient_factors = order * math.tau**2 * np.square(modes.frequencies).sum(axis=1)
    return modes.amplitudes * np.sqrt((1 + gradient_factors) / 2)


class ErrorModel:
    """The loss of a mode with m pieces is quartic_terms / m⁴ + quadratic_terms / m².

    A loss is relative to the largest mode, and the losses of the modes add up. For L² and H¹ it is
    the squared error, and for L∞ the error itself. In arrays of two rows, row 0 is for the unfolded
    mode and row 1 for the folded one.
    """

    def __init__(self, modes: Modes, domain: Box, norm: ErrorNorm) -> None:
        mode_norms = compute_mode_norms(modes, norm)
        mode_count = len(mode_norms)
        self.scale = mode_norms.max()
        self.loss_exponent = 1 if norm == "Linf" else 2
        self.zero_network_losses = (mode_norms / self.scale) ** self.loss_exponent
        unfolded = CosineSegments.from_modes(modes, domain, norm)
        folded = CosineSegments.create_half_periods(1)

        factors = (modes.amplitudes / self.scale) ** self.loss_exponent
        self.quartic_terms = np.zeros((2, mode_count))
        self.quadratic_terms = np.zeros((2, mode_count))
        if norm == "Linf":
            self.quadratic_terms = factors * _stack_options(
                unfolded.compute_sup_error_constants(), folded.compute_sup_error_constants()
            )
        else:
            self.quartic_terms = factors * _stack_options(
                unfolded.compute_error_constants(0), folded.compute_error_constants(0)
            )
        if norm == "H1":
            constants = _stack_options(
                unfolded.compute_error_constants(1), folded.compute_error_constants(1)
            )
            self.quadratic_terms = np.square(modes.frequencies).sum(axis=1) * (factors * constants)

        # The optimal m for a knot cost of 1. The allocation's bisection rescales them many times.
        self._quartic_roots = (4 * self.quartic_terms) ** 0.2
        self._quadratic_roots = np.cbrt(2 * self.quadratic_terms)

        # m = knots + piece_offsets. At few knots the asymptotic errors are too large, by about half
        # a piece for a bell-shaped density.
        unfolded_offsets = 0.57 * (1 - 1 / (1 + unfolded.exponent))
        self.piece_offsets = 1 + _stack_options(unfolded_offsets, np.array([0.3]))
        # A dropped mode still contributes its affine part. The factor breaks ties between modes.
        self.dropped_losses = np.minimum(self.zero_network_losses, self.predict_losses(0.0)[0])
        self.dropped_losses *= np.linspace(1, 1 - 1e-3, mode_count)

    def predict_losses(self, knot_counts: Array | float) -> Array:
        inverse_square = 1 / np.square(knot_counts + self.piece_offsets)
        return (self.quartic_terms * inverse_square + self.quadratic_terms) * inverse_square

    def convert_to_error(self, loss: float) -> float:
        """Return the error, in the target's units, that corresponds to a total `loss`."""
        return self.scale * (loss if self.loss_exponent == 1 else math.sqrt(loss))

    def predict_rounding_losses(self, phase_errors: Array) -> Array:
        """Return the loss of each mode if its phase is wrong by `phase_errors` turns."""
        return self.zero_network_losses * (math.tau * phase_errors) ** self.loss_exponent

    def optimize_knot_counts(self, knot_costs: Array) -> Array:
        """Return the real knot counts that minimise loss + knot_costs · knots."""
        quartic_optimum = self._quartic_roots / knot_costs**0.2
        quadratic_optimum = self._quadratic_roots / np.cbrt(knot_costs)
        piece_counts = np.minimum(np.maximum(quartic_optimum, quadratic_optimum), 1e9)
        return piece_counts - self.piece_offsets

    def estimate_coarse_knot_counts(self) -> Array:
        """Return the knot counts that reduce each mode's loss by a factor of 100."""
        allowed_losses = np.maximum(self.dropped_losses / 100, 1e-300)
        piece_counts = np.maximum(
            (self.quartic_terms / allowed_losses) ** 0.25,
            (self.quadratic_terms / allowed_losses) ** 0.5,
        )
        return np.maximum(piece_counts - 1, 1)


def _stack_options(unfolded_values: Array, folded_value: Array) -> Array:
    return np.stack(np.broadcast_arrays(unfolded_values, folded_value))
