"""Holding BLAS at one thread, so that results don't depend on the number of cores."""

from contextlib import ExitStack
from functools import cache
from threading import Lock

import scipy.linalg  # noqa: F401  (SciPy's own BLAS must be loaded before it can be limited)
from threadpoolctl import ThreadpoolController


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


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")
