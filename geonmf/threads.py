"""How a fit uses the cores: by its own threads, in ways that never change a result."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from itertools import pairwise
from threading import Lock

import numpy as np
import scipy.linalg  # noqa: F401  (SciPy's own BLAS must be loaded before it can be limited)
from scipy.sparse import csr_array
from threadpoolctl import ThreadpoolController

from geonmf.arrays import Floats

ENTRIES_PER_THREAD = 400_000  # with fewer, waking a thread costs more than it saves


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def thread_count() -> int:
    """Every core, unless OMP_NUM_THREADS asks for fewer, as it does of numerical libraries."""
    asked = os.environ.get("OMP_NUM_THREADS", "")
    return max(1, min(int(asked), core_count())) if asked.isdigit() else core_count()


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
    count = min(thread_count(), matrix.nnz // ENTRIES_PER_THREAD)
    if count < 2:
        yield matrix.__matmul__
        return
    cuts = np.searchsorted(matrix.indptr, np.arange(count) * (matrix.nnz // count))
    first, *rest = (_band(matrix, *rows) for rows in pairwise([*cuts, matrix.shape[0]]))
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
