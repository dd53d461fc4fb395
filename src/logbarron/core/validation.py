"""Validation of arguments, and the library's size limits. Each message names its parameter."""

import math
import os
from numbers import Integral, Real
from pathlib import Path
from typing import Any, get_args

import numpy as np
from numpy.typing import ArrayLike

from logbarron.core.types import Array, Norm, Seed

MAX_DIMENSION = 4096
MAX_ENTRIES = 10**8  # modes, samples or points, times the dimension


def _format_value(value: Any) -> str:
    """Return `repr(value)`, or the name of its type if that is too long for a message."""
    text = repr(value)
    return text if len(text) <= 60 and "\n" not in text else f"a {type(value).__name__}"


def validate_array(name: str, value: ArrayLike, shape: tuple[int | str, ...]) -> Array:
    """Return `value` as a finite float64 array of `shape`, in which a string matches any size."""
    try:
        array = np.asarray(value).astype(np.float64, casting="same_kind", copy=False)
    except (TypeError, ValueError):
        raise ValueError(
            f"{name} must be a rectangular array of real numbers, not {_format_value(value)}"
        ) from None
    if array.ndim != len(shape) or any(
        isinstance(expected, int) and expected != actual
        for expected, actual in zip(shape, array.shape, strict=True)
    ):
        expected_shape = str(shape).replace("'", "")
        raise ValueError(f"{name} must have shape {expected_shape}, not {array.shape}")
    if not np.isfinite(array).all():
        raise ValueError(f"{name} must be finite, but holds NaN or infinity")
    return array


def copy_read_only(array: Array) -> Array:
    """Return a read-only copy, so that cached results derived from it stay valid."""
    copy = np.array(array, order="C")
    copy.flags.writeable = False
    return copy


def validate_integer(name: str, value: Any, low: int = 1, high: float = math.inf) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < low:
        raise ValueError(f"{name} must be an integer of at least {low}, not {_format_value(value)}")
    if int(value) > high:
        raise ValueError(f"{name} is {value:,}, past the limit of {int(high):,}")
    return int(value)


def validate_positive(name: str, value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 < float(value) < math.inf:
        raise ValueError(f"{name} must be a positive, finite number, not {_format_value(value)}")
    return float(value)


def validate_nonnegative(name: str, value: Any) -> float:
    if not isinstance(value, Real) or not 0 <= float(value) < math.inf:
        raise ValueError(f"{name} must be a nonnegative, finite number, not {_format_value(value)}")
    return float(value)


def validate_boolean(name: str, value: Any) -> bool:
    if not isinstance(value, Integral | np.bool_) or value not in (0, 1):
        raise ValueError(f"{name} must be True or False, not {_format_value(value)}")
    return bool(value)


def validate_choice(name: str, value: Any, choices: tuple[str, ...]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(choices)}, not {_format_value(value)}")


def validate_path(name: str, value: Any) -> Path:
    if not isinstance(value, str | os.PathLike):
        raise ValueError(f"{name} must be a string or a Path, not {_format_value(value)}")
    return Path(value)


def validate_size(name: str, rows: int, dimension: int) -> None:
    """Raise ValueError if an array (rows, dimension) exceeds the library's limits."""
    validate_integer(f"the dimension of {name}", dimension, high=MAX_DIMENSION)
    validate_integer(f"{name} times the dimension", rows * dimension, low=0, high=MAX_ENTRIES)


def get_sobolev_order(norm: str) -> int:
    """Return 0 for "L2" and 1 for "H1". Any other norm, including "Linf", is an error."""
    validate_choice("norm", norm, get_args(Norm))
    return int(norm == "H1")


def validate_generator(name: str, value: Any) -> None:
    if not isinstance(value, np.random.Generator):
        raise ValueError(f"{name} must be a NumPy Generator, not {_format_value(value)}")


def create_rng(seed: Seed) -> np.random.Generator:
    """Return a generator for an integer `seed`, or `seed` itself if it is a generator."""
    if isinstance(seed, np.random.Generator):
        return seed
    return np.random.default_rng(validate_integer("seed", seed, low=0))
