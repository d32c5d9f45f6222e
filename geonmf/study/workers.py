"""A pool of worker processes.

The standard one runs the caller's script again in each worker, and both it and loky's fail every
waiting call when one worker dies. Here each process has a thread that feeds it and replaces it.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from heapq import heappop, heappush
from itertools import count
from pathlib import Path
from threading import Condition, Thread, Timer
from typing import Any, Self

IDLE_SECONDS = 30.0
GRACE_SECONDS = 2.0  # a cancelled call may end by itself in this time, which saves a restart
# Numerical libraries read these as they load.
ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)


class Worker:
    """One process, which makes one call at a time."""

    def __init__(self, niceness: int) -> None:
        self.process: Any = subprocess.Popen(
            [sys.executable, "-P", Path(__file__).with_name("worker.py"), str(niceness)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, **ONE_THREAD, "PYTHONPATH": os.pathsep.join(map(str, sys.path))},
        )
        self._serving: Future[Any] | None = None

    def answer(self, call: bytes, future: Future[Any]) -> Any:
        """The call's value or its exception."""
        self._serving = future
        future.add_done_callback(self._abandon)
        try:
            pickle.dump(call, self.process.stdin)
            self.process.stdin.flush()
            return pickle.load(self.process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            self.close()
            return ChildProcessError(f"its worker died with exit code {self.process.returncode}.")
        finally:
            self._serving = None

    def _abandon(self, future: Future[Any]) -> None:
        if future.cancelled():
            timer = Timer(GRACE_SECONDS, lambda: self._serving is future and self.process.kill())
            timer.daemon = True
            timer.start()

    def close(self) -> None:
        self.process.kill()
        with suppress(OSError), self.process:  # closes the pipes, and waits
            pass


class Workers:
    """At most `size` processes, which start when there is work and end when there is none.

    With `joining_in`, this process is one of them. It needs no start, but can't be cut short.
    """

    def __init__(
        self,
        size: int,
        niceness: int = 0,
        idle_seconds: float = IDLE_SECONDS,
        joining_in: bool = False,
    ) -> None:
        self.size, self._niceness, self._idle_seconds = size, niceness, idle_seconds
        self._own_seat = 0 if joining_in else None
        self._changed, self._closed = Condition(), False
        self._waiting: list[tuple[float, int, bytes, Future[Any]]] = []
        self._arrivals = count()
        self._feeders: dict[int, Thread] = {}  # by seat
        self._workers: dict[int, Worker] = {}

    @property
    def backlog(self) -> int:
        return len(self._waiting)

    def submit(self, function: Callable[[Any], Any], argument: Any, rank: float = 0) -> Future[Any]:
        """Calls of low `rank` go first. The future can be cancelled even while its call runs."""
        call = pickle.dumps((function, argument))
        future: Future[Any] = Future()
        with self._changed:
            heappush(self._waiting, (rank, next(self._arrivals), call, future))
            self._changed.notify()
            if len(self._feeders) < self.size:
                seat = min(set(range(self.size)) - set(self._feeders))
                self._feeders[seat] = Thread(target=self._feed, args=(seat,), daemon=True)
                self._feeders[seat].start()
        return future

    def _feed(self, seat: int) -> None:
        while waiting := self._next(seat):
            call, future = waiting
            if future.cancelled():
                continue
            try:
                if seat == self._own_seat:
                    function, argument = pickle.loads(call)
                    answer = function(argument)
                else:
                    answer = self._worker(seat).answer(call, future)
            except Exception as error:  # such as no room for another process
                answer = error
            settle = future.set_exception if isinstance(answer, Exception) else future.set_result
            with suppress(InvalidStateError):  # cancelled meanwhile
                settle(answer)

    def _next(self, seat: int) -> tuple[bytes, Future[Any]] | None:
        """The next call. If none comes in time, the seat is given up."""
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._closed, self._idle_seconds)
            if self._waiting and not self._closed:
                return heappop(self._waiting)[2:]
            worker = self._workers.pop(seat, None)
            if not self._closed:
                del self._feeders[seat]
        if worker:
            worker.close()
        return None

    def _worker(self, seat: int) -> Worker:
        with self._changed:
            if self._closed:
                raise ChildProcessError("the workers were closed.")
            worker = self._workers.get(seat)
            if worker and worker.process.poll() is None:
                return worker
            if worker:
                worker.close()
            self._workers[seat] = Worker(self._niceness)
            return self._workers[seat]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
            for worker in self._workers.values():
                worker.process.kill()
        for feeder in self._feeders.values():
            feeder.join()
