"""How the library uses the cores: by its own threads, in ways that never change a result."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from itertools import pairwise
from threading import Lock
from typing import TypeVar

import numpy as np
import scipy.linalg  # noqa: F401  (SciPy's own BLAS must be loaded before it can be limited)
from scipy.sparse import csr_array
from threadpoolctl import ThreadpoolController

from geonmf.arrays import Floats

ENTRIES_PER_THREAD = 400_000  # with fewer, waking a thread costs more than it saves

Item = TypeVar("Item")
Result = TypeVar("Result")


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def thread_count() -> int:
    """Every core, unless OMP_NUM_THREADS asks for fewer, as it does of numerical libraries."""
    asked = os.environ.get("OMP_NUM_THREADS", "")
    return max(1, min(int(asked), core_count())) if asked.isdigit() else core_count()


def _threads_for(entries: int) -> int:
    return max(1, min(thread_count(), entries // ENTRIES_PER_THREAD))


def row_bands(matrix: csr_array, entries: int) -> list[tuple[int, int]]:
    """A span of rows for each thread that a job of this many entries is worth, evenly loaded."""
    count = _threads_for(entries)
    cuts = np.searchsorted(matrix.indptr, np.arange(count) * (matrix.nnz // count))
    return list(pairwise([*cuts.tolist(), matrix.shape[0]]))


def spread(work: Callable[[Item], Result], items: Iterable[Item], entries: int) -> list[Result]:
    """`work` on each item, by as many threads as a job of this many array entries is worth."""
    if (count := _threads_for(entries)) < 2:
        return list(map(work, items))
    waiting, results = deque(enumerate(items)), {}

    def drain() -> None:
        while True:
            try:
                place, item = waiting.popleft()
            except IndexError:
                return
            results[place] = work(item)

    with ThreadPoolExecutor(count - 1) as pool:
        others = [pool.submit(drain) for _ in range(count - 1)]
        drain()  # this thread has a core already, where a new one may have to wait for one
        for other in others:
            other.result()
    return [results[place] for place in range(len(results))]


class _SerialBlas:
    """Holds BLAS at one thread while any caller is inside.

    On tall thin matrices its threads only get in the way, and their number changes the rounding.
    """

    def __init__(self) -> None:
        self._lock, self._inside, self._limits = Lock(), 0, ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            if not self._inside:
                for library in _libraries().lib_controllers:
                    # In threadpoolctl 3.8 the usual call heeds only the thread that made it
                    # first, but here the last to leave may be another.
                    change = getattr(library, "_real_set_num_threads", library.set_num_threads)
                    self._limits.callback(change, library.num_threads)
                    change(1)
            self._inside += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._inside -= 1
            if not self._inside:
                self._limits.close()


serial_blas = _SerialBlas()


@contextmanager
def shared_product(matrix: csr_array) -> Iterator[Callable[[Floats], Floats]]:
    """A function x ↦ matrix · x that gives each core a band of rows."""
    if len(bands := row_bands(matrix, matrix.nnz)) < 2:
        yield matrix.__matmul__
        return
    first, *rest = (_band(matrix, *rows) for rows in bands)
    with ThreadPoolExecutor(len(rest)) as pool:

        def multiply(columns: Floats) -> Floats:
            others = [pool.submit(band.__matmul__, columns) for band in rest]
            return np.concatenate([first @ columns, *(other.result() for other in others)])

        yield multiply


def _band(matrix: csr_array, start: int, stop: int) -> csr_array:
    """Rows start to stop. Slicing, and the constructor too, would copy them."""
    entries = slice(matrix.indptr[start], matrix.indptr[stop])
    band = csr_array((stop - start, matrix.shape[1]), dtype=matrix.dtype)
    band.data, band.indices = matrix.data[entries], matrix.indices[entries]
    band.indptr = matrix.indptr[start : stop + 1] - matrix.indptr[start]
    return band


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")
