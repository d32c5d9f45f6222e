"""Worker processes whose calls are ranked, can be cancelled as they run, and fail one by one.

A loky pool fails every waiting call when one of its processes dies, and cannot end just one. So
each process here is a pool of its own, and is given one call at a time unless all are brief.
"""

import math
import os
import signal
import sys
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, InvalidStateError, wait
from contextlib import suppress
from itertools import count
from queue import PriorityQueue
from threading import Lock, Thread
from typing import Any

import psutil
from loky import ProcessPoolExecutor

IDLE_SECONDS = 30.0
GRACE_SECONDS = 1.5  # a cancelled call has this long to end by itself, which saves a restart
BRIEF_CALLS_QUEUED = 3  # in each process, which would otherwise wait for the busy caller's GIL
ENVIRONMENT = {
    **{f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")},
    "VECLIB_MAXIMUM_THREADS": "1",
    "PYTHONSAFEPATH": "1",  # a file in the current folder must not hide a standard module
    "PYTHONUNBUFFERED": "1",  # what a user's method prints is not lost when its process is ended
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e18",  # a larger graph than the last is no leak
}


class Workers:
    """At most `size` processes, which start when there is work and end when there is none.

    Parameters
    ----------
    size : int
        How many calls run at once.
    low_priority : bool
        Whether the processes give way to all others.
    including_caller : bool
        For brief calls: a thread of this process stands in for one of the processes. It needs no
        time to start, but its calls cannot be cut short. The others keep their next calls queued,
        and lose those too if they die.
    """

    def __init__(self, size: int, low_priority: bool = False, including_caller: bool = False):
        self.size, self._low_priority = size, low_priority
        self._waiting: PriorityQueue[tuple[float, int, Any]] = PriorityQueue()
        self._arrivals, self._lock, self._closed = count(), Lock(), False
        # A process is listed once for each call that it can take, or has taken.
        self._idle: list[ProcessPoolExecutor] = []  # the last one used is the likeliest to be warm
        self._busy: list[ProcessPoolExecutor] = []
        self._calls_each = BRIEF_CALLS_QUEUED if including_caller else 1
        self._threads = including_caller + (size - including_caller) * self._calls_each
        for number in range(self._threads):
            here = including_caller and number == 0
            Thread(target=self._serve, args=(here,), daemon=True).start()

    @property
    def backlog(self) -> int:
        """How many calls are waiting."""
        return self._waiting.qsize()

    def submit(self, function: Callable[[Any], Any], argument: Any, rank: float = 0) -> Future[Any]:
        """Calls of low `rank` go first. The future can be cancelled even while its call runs."""
        future: Future[Any] = Future()
        self._waiting.put((rank, next(self._arrivals), (future, function, argument)))
        return future

    def _serve(self, here: bool) -> None:
        while call := self._waiting.get()[2]:
            future, function, argument = call
            if future.cancelled():
                continue
            with suppress(InvalidStateError):  # cancelled meanwhile
                try:
                    future.set_result(function(argument) if here else self._in_process(*call))
                except BaseException as error:
                    future.set_exception(error)

    def _in_process(self, future: Future[Any], function: Any, argument: Any) -> Any:
        process, running = self._start(function, argument)
        cancelled = False
        while not wait([running], GRACE_SECONDS).done and not cancelled:
            cancelled = future.cancelled()
        with self._lock:
            self._busy.remove(process)
            if running.done():
                self._idle.append(process)
            else:
                process.shutdown(kill_workers=True)
        return running.result()

    def _start(self, function: Any, argument: Any) -> tuple[ProcessPoolExecutor, Future[Any]]:
        with self._lock:
            while not self._closed:
                self._idle = self._idle or [self._new_process()] * self._calls_each
                process = self._idle.pop()
                with suppress(BrokenExecutor):  # it has died, and is dropped
                    running = process.submit(function, argument)
                    self._busy.append(process)
                    return process, running
        raise ChildProcessError("The workers were closed.")

    def _new_process(self) -> ProcessPoolExecutor:
        return ProcessPoolExecutor(
            max_workers=1,
            timeout=IDLE_SECONDS,
            initializer=_set_up_worker,
            initargs=(os.getpid(), self._low_priority),
            env=ENVIRONMENT,
        )

    def close(self) -> None:
        """End the processes now. Calls that are waiting are never made."""
        for _ in range(self._threads):
            self._waiting.put((-math.inf, next(self._arrivals), None))
        with self._lock:
            self._closed = True
            for process in {*self._idle, *self._busy}:
                process.shutdown(kill_workers=True)


def _set_up_worker(parent: int, low_priority: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to handle
    if low_priority:
        psutil.Process().nice(psutil.IDLE_PRIORITY_CLASS if sys.platform == "win32" else 19)
    Thread(target=_end_with, args=(parent,), daemon=True).start()


def _end_with(parent: int) -> None:
    """A parent that is killed cannot end its workers, so each watches for that."""
    with suppress(psutil.NoSuchProcess):
        psutil.Process(parent).wait()
    os._exit(0)
