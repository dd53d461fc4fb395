"""The base classes of the library's networks."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, ClassVar, Self, get_args

import numpy as np
from numpy.typing import ArrayLike

from logbarron.core.box import Box
from logbarron.core.spectrum import compute_l1_norms
from logbarron.core.types import Array, Dtype, PathLike
from logbarron.core.validation import validate_boolean, validate_choice, validate_positive
from logbarron.networks.files import write_archive
from logbarron.networks.onnx_export import validate_onnx_export, write_onnx
from logbarron.networks.precision import validate_float32_export
from logbarron.networks.protocol import (
    Layer,
    bound_output_magnitude,
    count_nonzeros,
    evaluate_dense_layers,
)
from logbarron.networks.ridges import RidgeSum
from logbarron.networks.torch_export import build_torch_module, validate_torch_export

EPSILON = float(np.finfo(np.float64).eps)


@dataclass(frozen=True, eq=False, repr=False)
class ReluNetwork(ABC):
    """A `Network` that can be saved and exported. Its file holds its dataclass fields."""

    kind: ClassVar[str]
    domain: Box

    @property
    @abstractmethod
    def width(self) -> int: ...

    @property
    @abstractmethod
    def depth(self) -> int: ...

    @property
    @abstractmethod
    def readout(self) -> Array: ...

    @abstractmethod
    def layers(self) -> Iterator[Layer]: ...

    @abstractmethod
    def _evaluate_points(self, points: Array, differentiate: bool) -> tuple[Array, Array]:
        """Return values and gradients at validated points. Gradients need `differentiate`."""

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of width {self.width} and depth {self.depth}>"

    def __call__(self, x: ArrayLike) -> Array:
        return self._evaluate_points(self.domain.validate_points(x), differentiate=False)[0]

    def gradient(self, x: ArrayLike) -> Array:
        return self.value_and_gradient(x)[1]

    def value_and_gradient(self, x: ArrayLike) -> tuple[Array, Array]:
        """Return the values (n,) and the gradients (n, d) at the points `x` (n, d), in one pass."""
        return self._evaluate_points(self.domain.validate_points(x), differentiate=True)

    def evaluate_layers(self, points: Array, differentiate: bool) -> tuple[Array, Array]:
        """Return values and gradients from the explicit layers, with their rounding errors."""
        return evaluate_dense_layers(self, points, differentiate)

    @cached_property
    def nonzeros(self) -> int:
        """The number of nonzero weights and biases."""
        return count_nonzeros(self)

    @cached_property
    def magnitude(self) -> float:
        """A bound on |F| over the domain."""
        return bound_output_magnitude(self)

    @property
    def rounding(self) -> float:
        """A bound on the float64 rounding difference between the explicit layers and `self(x)`."""
        return 16 * EPSILON * (self.depth + self.width) * self.magnitude

    @property
    def gradient_rounding(self) -> float:
        """The counterpart of `rounding` for gradients, or infinity if it is unknown."""
        return math.inf

    def save(self, path: PathLike) -> None:
        """Write the network to a .npz archive that `load` reads.

        Args:
            path: The file to write. An existing file is replaced atomically.

        Raises:
            ValueError: If `path` ends in .onnx, or its directory does not exist.
        """
        write_archive(path, self.kind, self.domain, self._to_arrays())

    def to_onnx(
        self,
        path: PathLike,
        *,
        dtype: Dtype = "float64",
        check_domain: bool = True,
        error: float | None = None,
    ) -> None:
        """Write the explicit layers as an ONNX model from `x` (n, d) to `y` (n,).

        The model's metadata holds the domain, as `lower` and `upper`.

        Args:
            path: The file to write. An existing file is replaced atomically.
            dtype: "float64" or "float32". float32 is accepted if the RMS error that it adds to
                the values is at most a quarter of the network's own error.
            check_domain: Whether the model returns NaN outside the domain. Without the check, it
                holds only Gemm and Relu nodes and a final Squeeze.
            error: The network's own L² error, from `measure_error`. It is used for float32 only.
                The default is a low estimate from the network's weights.

        Raises:
            ValueError: If `path` ends in .npz, the model exceeds 2 GiB, or float32 is too coarse.
        """
        _validate_export_options(dtype, check_domain, error)
        validate_onnx_export(self, path, dtype)
        if dtype == "float32":
            validate_float32_export(self, error)
        write_onnx(self, path, dtype, check_domain)

    def to_torch(
        self, *, dtype: Dtype = "float64", check_domain: bool = True, error: float | None = None
    ) -> Any:
        """Convert the explicit layers to a PyTorch module.

        Args:
            dtype: "float64" or "float32", as for `to_onnx`.
            check_domain: Whether a forward hook returns NaN outside the domain.
            error: The network's own L² error, as for `to_onnx`.

        Returns:
            A `torch.nn.Sequential` of `Linear` and `ReLU` layers and a final `Flatten`. It maps a
            tensor (n, d) of that dtype to a tensor (n,).

        Raises:
            ModuleNotFoundError: If PyTorch is not installed.
            ValueError: If the layers exceed 8 GiB, or float32 is too coarse.
        """
        _validate_export_options(dtype, check_domain, error)
        validate_torch_export(self, dtype)
        if dtype == "float32":
            validate_float32_export(self, error)
        return build_torch_module(self, dtype, check_domain)

    def _to_arrays(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)[1:]}

    @classmethod
    def from_arrays(cls, domain: Box, arrays: dict[str, Any]) -> Self:
        """Build the network from the arrays of its archive."""
        return cls(domain, **{name: array[()] for name, array in arrays.items()})


def _validate_export_options(dtype: Dtype, check_domain: bool, error: float | None) -> None:
    validate_choice("dtype", dtype, get_args(Dtype))
    validate_boolean("check_domain", check_domain)
    if error is not None:
        validate_positive("error", error)


class RidgeNetwork(ReluNetwork):
    """A network whose layers compute a `RidgeSum`, and which is evaluated as that sum."""

    @property
    @abstractmethod
    def ridges(self) -> RidgeSum: ...

    def _evaluate_points(self, points: Array, differentiate: bool) -> tuple[Array, Array]:
        return self.ridges.evaluate_points(points, differentiate)

    @cached_property
    def magnitude(self) -> float:
        ridges = self.ridges
        affine_bound = abs(ridges.constant) + self.domain.bound_phase_magnitudes(ridges.slope)
        return float(affine_bound + np.abs(ridges.weights).sum() / 2)

    @property
    def rounding(self) -> float:
        # A phase of size 2ᴸ has lost L bits when it is folded.
        ridges = self.ridges
        phase_bounds = (
            2
            + self.domain.bound_phase_magnitudes(ridges.frequencies)
            + self.domain.compute_phase_spans(ridges.frequencies)
        )
        weighted_phase_bound = float(np.abs(ridges.weights) @ phase_bounds[ridges.index])
        return super().rounding + 16 * EPSILON * weighted_phase_bound

    @property
    def gradient_rounding(self) -> float:
        highest_frequency = compute_l1_norms(self.ridges.frequencies).max(initial=1)
        return self.rounding * math.tau * float(highest_frequency)
