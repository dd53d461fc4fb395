import threading
import time

import joblib
import pytest
from threadpoolctl import ThreadpoolController, threadpool_info, threadpool_limits

from logbarron.kernels import threads
from logbarron.kernels.threads import map_in_parallel


@pytest.fixture
def set_cpu_quota(monkeypatch):
    threads._count_available_cpus.cache_clear()
    yield lambda cpu_count: monkeypatch.setattr(joblib, "cpu_count", lambda: cpu_count)
    threads._count_available_cpus.cache_clear()


def count_worker_threads():
    def get_thread_id(_):
        time.sleep(0.05)
        return threading.get_ident()

    return len(set(map_in_parallel(get_thread_id, range(6))))


def get_blas_thread_limits(_=None):
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


@pytest.mark.skipif(not get_blas_thread_limits(), reason="threadpoolctl does not detect this BLAS")
@pytest.mark.parametrize("task_count", [1, 3])
def test_map_in_parallel_limits_blas_to_one_thread(task_count):
    with threadpool_limits(2):
        previous_limits = get_blas_thread_limits()
        assert map_in_parallel(get_blas_thread_limits, range(task_count)) == [{1}] * task_count
        assert get_blas_thread_limits() == previous_limits


@pytest.mark.parametrize("quota", [1, 2])
def test_map_in_parallel_respects_cpu_quota(quota, set_cpu_quota):
    set_cpu_quota(quota)
    with threadpool_limits(4):
        assert count_worker_threads() == quota


@pytest.mark.parametrize(("setting", "expected"), [("", 3), ("2", 2), ("1", 1)])
def test_map_in_parallel_uses_threads_with_undetected_blas(
    setting, expected, set_cpu_quota, monkeypatch
):
    set_cpu_quota(3)
    empty_controller = ThreadpoolController().select(user_api="none")
    monkeypatch.setattr(threads, "_get_blas_controller", lambda: empty_controller)
    monkeypatch.setattr("os.cpu_count", lambda: 8)
    monkeypatch.delenv("VECLIB_MAXIMUM_THREADS", raising=False)
    monkeypatch.setenv("OMP_NUM_THREADS", setting)
    assert count_worker_threads() == expected
