"""Formats numbers and sentences for claims. A missing number is written in words, never as NaN."""

import math

import numpy as np
from numpy.typing import ArrayLike

NOT_MEASURED = "not measured"


def format_number(value: float, number_format: str = ".3g") -> str:
    """Format `value`. Where the format "g" would give a small positive exponent, write digits."""
    if not math.isfinite(value):
        return NOT_MEASURED
    text = format(value, number_format)
    if "e+" in text and abs(value) < 1e9:
        return f"{float(text):,.0f}"
    return text


def format_range(values: ArrayLike, number_format: str = ".3g") -> str:
    """Format the range of the finite entries of `values`."""
    numbers = np.asarray(values)
    numbers = numbers[np.isfinite(numbers)]
    if not numbers.size:
        return NOT_MEASURED
    low = format_number(numbers.min(), number_format)
    high = format_number(numbers.max(), number_format)
    return low if low == high else f"{low} to {high}"


def format_estimate(value: float, stderr: float, number_format: str = ".3f") -> str:
    text = format_number(value, number_format)
    if math.isfinite(value) and math.isfinite(stderr):
        text += f" ± {format_number(stderr, number_format)}"
    return text


def format_count(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def join_sentences(*sentences: str) -> str:
    """Join the nonempty sentences. The report adds the final full stop."""
    return ". ".join(sentence for sentence in sentences if sentence)
