"""A thread pool that does not compete with the threads of BLAS."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from threading import Lock
from typing import TypeVar

import scipy.linalg.cython_blas  # noqa: F401  Numba's BLAS, which must be loaded to be limited
from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")

_blas_limit_lock = Lock()


@cache
def _get_blas_controller() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


@cache
def _count_available_cpus() -> int:
    """Return the number of CPUs that the affinity mask and the cgroup quota allow."""
    import joblib  # The import is slow, so only calls that would start threads pay for it.

    return joblib.cpu_count()


def get_thread_limit() -> int:
    """Return the number of threads that BLAS may use."""
    libraries = _get_blas_controller().lib_controllers
    if libraries:
        return min(library.num_threads for library in libraries)
    # threadpoolctl does not detect Apple's Accelerate, so read the usual variables directly.
    settings = [os.environ.get(name, "") for name in ("VECLIB_MAXIMUM_THREADS", "OMP_NUM_THREADS")]
    limits = [int(setting) for setting in settings if setting.isdecimal()]
    return min(limits, default=os.cpu_count() or 1)


def map_in_parallel(function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """Apply `function` to `items` on as many threads as BLAS may use, within the CPU quota.

    BLAS is limited to one thread during the call.
    """
    thread_limit = get_thread_limit()
    # The BLAS limit is global: a second caller that also set it could restore the wrong value.
    if thread_limit < 2 or not _blas_limit_lock.acquire(blocking=False):
        return [function(item) for item in items]
    try:
        # Also for one item: idle threads of NumPy's BLAS busy-wait, and delay those of Numba's.
        with _get_blas_controller().limit(limits=1):
            if len(items) < 2:
                return [function(item) for item in items]
            with ThreadPoolExecutor(min(thread_limit, _count_available_cpus())) as pool:
                return list(pool.map(function, items))
    finally:
        _blas_limit_lock.release()
