"""The `Target` protocol, and the representations of a spectrum that it returns."""

from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike

from logbarron.core.spectrum import compute_l1_norms, compute_spectral_weight
from logbarron.core.types import Array, Indices
from logbarron.core.validation import validate_generator, validate_integer, validate_nonnegative


class Modes(NamedTuple):
    """A spectrum as a list of modes: the sum Σ a cos 2π(ξ·x + θ), with every a > 0.

    Attributes:
        frequencies: The ξ, of shape (N, d).
        amplitudes: The a, of shape (N,).
        phases: The θ in turns, of shape (N,).
        exact: False if the modes are a quadrature of a continuous spectrum.
        radii: The norms |ξ|₁, of shape (N,).
    """

    frequencies: Array
    amplitudes: Array
    phases: Array
    exact: bool = True

    @property
    def radii(self) -> Array:
        return compute_l1_norms(self.frequencies)

    def norm(self, s: float = 0, log: bool = False) -> float:
        """Return the norm of the sum, as defined by `Target.norm`."""
        return float(self.amplitudes @ compute_spectral_weight(self.radii, s, log))

    def select_rows(self, index: Indices) -> "Modes":
        """Return the modes at `index`."""
        return Modes(
            self.frequencies[index], self.amplitudes[index], self.phases[index], self.exact
        )


class Draws(NamedTuple):
    """Random samples of a spectrum. Sample i is cos 2π(ξ·x + θ), with ξ and θ from row rows[i].

    Attributes:
        frequencies: The ξ, of shape (N, d).
        phases: The θ in turns, of shape (N,).
        rows: For each sample, its row index in `frequencies` and `phases`.
    """

    frequencies: Array
    phases: Array
    rows: Indices

    def drop_unused_rows(self) -> "Draws":
        """Return the same samples, without the rows that none of them uses."""
        is_used = np.zeros(len(self.phases), bool)
        is_used[self.rows] = True
        if is_used.all():
            return self
        new_row_indices = np.cumsum(is_used) - 1
        return Draws(self.frequencies[is_used], self.phases[is_used], new_row_indices[self.rows])


@runtime_checkable
class Target(Protocol):
    """A function with a known spectrum. Any object with these members is a `Target`.

    The function is written f(x) = ∫ cos 2π(ξ·x + θ(ξ)) |f̂|(dξ), where |f̂| is a density or a sum
    of point masses. Its B⁰ norm is A = ∫|f̂|. Definition (1) of arXiv:2601.01295 would give 2A, but
    its Section 5 requires A.

    Attributes:
        dimension: The number of inputs, d.
    """

    @property
    def dimension(self) -> int: ...

    def __call__(self, x: ArrayLike) -> Array:
        """Return the values (n,) at the points `x` (n, d)."""

    def gradient(self, x: ArrayLike) -> Array:
        """Return the gradients (n, d) at the points `x` (n, d)."""

    def norm(self, s: float = 0, log: bool = False) -> float:
        """Return the norm of B^s, which is ∫ (1 + |ξ|₁ˢ) |f̂|, or A for s = 0.

        With `log`, the integrand has the extra factor log₂(2 + |ξ|₁), which gives the norm of
        B^{s,log}, or of B^log for s = 0.
        """

    def draw(self, count: int, rng: np.random.Generator, order: int = 0) -> Draws:
        """Draw `count` independent frequencies ∝ |f̂| (`order` 0) or ∝ (1 + |ξ|₁)|f̂| (`order` 1)."""

    def modes(self, count: int = 4096, order: int = 0) -> Modes:
        """Return all modes of a finite sum, or about `count` quadrature nodes of a density.

        The nodes are distributed like the samples of `draw` for this `order`.
        """


def validate_target(target: object) -> None:
    if isinstance(target, type) or not isinstance(target, Target):
        raise ValueError(
            f"target must be a Target, such as a CosineSum, not a {type(target).__name__}"
        )


def validate_draw_arguments(count: int, rng: np.random.Generator, order: int) -> None:
    validate_integer("count", count, low=0)
    validate_generator("rng", rng)
    validate_integer("order", order, low=0, high=1)


def norms(target: Target, s: float = 1) -> dict[str, float]:
    """Compute a target's Barron and log-Barron norms.

    Args:
        target: The function.
        s: The smoothness index of the last two norms.

    Returns:
        The norms of B⁰, B^log, B^s and B^{s,log}, by name.

    Raises:
        ValueError: If `target` is not a `Target`, or `s` is negative.

    Example:
        >>> import logbarron as lb
        >>> lb.norms(lb.CosineSum([[2]], [1]))
        {'B0': 1.0, 'Blog': 2.0, 'B1': 3.0, 'B1,log': 6.0}
    """
    validate_target(target)
    s = validate_nonnegative("s", s)
    return {
        "B0": target.norm(),
        "Blog": target.norm(log=True),
        f"B{s:g}": target.norm(s),
        f"B{s:g},log": target.norm(s, log=True),
    }
