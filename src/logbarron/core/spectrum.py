"""The ℓ¹ norm of frequencies, and the weights that define the Barron norms."""

import numpy as np

from logbarron.core.types import Array
from logbarron.core.validation import validate_boolean, validate_nonnegative


def compute_l1_norms(frequencies: Array) -> Array:
    """Return |ξ|₁ for each row ξ of `frequencies`."""
    return np.einsum("ni->n", np.abs(frequencies))  # `sum` is slow along a short axis


def compute_spectral_weight(radii: Array, s: float = 0, log: bool = False) -> Array:
    """Return the weight on |f̂| at |ξ|₁ = `radii`.

    The weight is 1 + |ξ|₁ˢ, or 1 at s = 0. With `log`, it is multiplied by log₂(2 + |ξ|₁).
    """
    s = validate_nonnegative("s", s)
    weight = np.ones_like(radii) if s == 0 else 1 + radii**s
    return weight * np.log2(2 + radii) if validate_boolean("log", log) else weight
