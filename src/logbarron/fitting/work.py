"""Counted work, on which the fit stops. A timer would make its result depend on the machine."""

from collections.abc import Callable
from typing import TypeVar

from logbarron.kernels.threads import map_in_parallel

Result = TypeVar("Result")

CALL_OVERHEAD = 3e6  # the interpreter's share of one counted step


class WorkCounter:
    """Estimated work, in units of one float64 operation of a matrix product."""

    def __init__(self, budget: float, report_fraction: Callable[[float], None]) -> None:
        self.budget = budget
        self.spent = 0.0
        self.report_fraction = report_fraction

    @property
    def remaining(self) -> float:
        return self.budget - self.spent

    def add_work(self, operation_count: float) -> None:
        previous_percent = 100 * self.spent // self.budget
        self.spent += operation_count + CALL_OVERHEAD
        if 100 * self.spent // self.budget > previous_percent:
            self.report_fraction(min(self.spent / self.budget, 1.0))


def call_single_threaded(function: Callable[..., Result], *arguments: object) -> Result:
    """Call `function` with one BLAS thread, so that its rounding ignores the thread count."""
    return map_in_parallel(lambda _: function(*arguments), [None])[0]
