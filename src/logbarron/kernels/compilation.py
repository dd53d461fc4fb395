"""Numba compilation with a disk cache."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numba


def compile_cached(function: Callable[..., Any] | None = None, /, **options: Any) -> Any:
    """Decorate like `numba.njit(cache=True, **options)`, with or without parentheses.

    If no cache directory is writable, the function is compiled once in each process.

    Call the result with exactly one signature. Two processes that compile different signatures at
    the same time can corrupt Numba's cache index.
    """
    if function is None:
        return partial(compile_cached, **options)
    try:
        return numba.njit(cache=True, **options)(function)
    except RuntimeError:  # Numba raises this when it finds no writable cache directory.
        return numba.njit(**options)(function)
