"""The server calls the library from many threads at once."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from driving import ROOT
from threadpoolctl import threadpool_info, threadpool_limits

from geonmf._support.blas import serial_blas
from geonmf._support.lazy import lazy_property
from geonmf._support.threads import spread


def blas_threads():
    return {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}


def test_blas_is_serial_until_the_last_thread_leaves_and_then_as_it_was():
    with threadpool_limits(2), ThreadPoolExecutor(1) as first, ThreadPoolExecutor(1) as second:
        before = blas_threads()
        first.submit(serial_blas.__enter__).result()
        second.submit(serial_blas.__enter__).result()
        first.submit(serial_blas.__exit__).result()
        during = blas_threads()
        second.submit(serial_blas.__exit__).result()
        assert during <= {1} and blas_threads() == before


@pytest.mark.parametrize("threads", [1, 4])
def test_spread_keeps_the_order_and_raises_what_any_thread_raised(threads, monkeypatch):
    monkeypatch.setattr("geonmf._support.threads.thread_count", lambda: threads)
    assert spread(str, range(5000), 10**9) == list(map(str, range(5000)))
    with pytest.raises(ZeroDivisionError):
        spread(lambda x: 1 / x, range(-50, 50), 10**9)


def test_a_lazy_property_is_made_once_and_never_waits_for_another_instance():
    together = Barrier(2, timeout=60)

    class Slow:
        @lazy_property
        def value(self):
            return [together.wait()]

    with ThreadPoolExecutor(2) as pool:
        both = [Slow(), Slow()]
        values = list(pool.map(lambda each: each.value, both))
    assert sorted(values) == [[0], [1]] and both[0].value is values[0]


def test_refined_loads_where_nothing_can_be_cached():
    no_folder = {"NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator", "NUMBA_CACHE_DIR": ""}
    check = (
        "from geonmf.methods.refined.newton import step_nodes as f; assert not f.stats.cache_path"
    )
    subprocess.run([sys.executable, "-c", check], cwd=ROOT, env=os.environ | no_folder, check=True)
