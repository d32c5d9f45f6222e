"""A study that runs in the background for as long as somebody keeps asking after it."""

from concurrent.futures import Future, wait
from contextlib import closing
from functools import cache
from threading import Condition, Lock, Thread
from time import monotonic

from geonmf.study.cost import graph_seconds
from geonmf.study.design import Study
from geonmf.study.outcome import Results
from geonmf.study.runs import Task, perform, perform_or_recall, prepare
from geonmf.study.schedule import as_finished, tasks
from geonmf.study.workers import Workers

REFRESH_SECONDS = 0.4
REFRESHES_A_SECOND = 8  # of all studies together: showing results must leave time to make them
OVERDUE_SECONDS = 2.5  # work ends when a refresh is this late
AHEAD = 2  # tasks that a study keeps submitted, for each worker
KEPT_RUNS = 5000  # of earlier studies
# While the workers start or are busy, this much of a study may be made in this process instead.
HEAD_START_SECONDS = 0.3
_head_start = Lock()  # for one study at a time


class Job:
    """Fills `results`, which begins with those of an `earlier` job. Unfinished runs are redone."""

    def __init__(self, study: Study, workers: Workers, earlier: "Job | None" = None) -> None:
        self.study, self.stopped = study, False
        known = dict(earlier.results if earlier else {})
        own = {key: known.pop(key) for key in study.runs() if key in known}
        own = {key: outcome for key, outcome in own.items() if not outcome.unfinished}
        self.results: Results = dict(list(known.items())[-KEPT_RUNS:]) | own
        self.done = len(own)
        self._workers, self._changed = workers, Condition()
        self._running, self._until = False, 0.0
        self._pace = (0.0, 0.0, 0.0)  # seconds spent, and the estimated cost done and in all

    @property
    def finished(self) -> bool:
        """Whether every run has a result."""
        return self.done == self.study.size

    @property
    def seconds_left(self) -> float | None:
        """At the pace so far, once there is enough of it to go by."""
        spent, made, total = self._pace
        return spent * max(total - made, 0) / made if spent > 1 and made else None

    @property
    def refresh_seconds(self) -> float:
        """How often to ask after this job, given how many others are under way."""
        studies = self._workers.backlog / (AHEAD * self._workers.size)
        return max(REFRESH_SECONDS, studies / REFRESHES_A_SECOND)

    def keep_going(self, refresh: float = 0, timeout: float = 0) -> None:
        """Work until the next `refresh` is overdue. Waits up to `timeout` for first results."""
        with self._changed:
            self._until = monotonic() + refresh + OVERDUE_SECONDS
            if not (self._running or self.finished or self.stopped):
                self._running = True
                Thread(target=self._work, daemon=True).start()
            few = 4 * len(self.study.methods)
            self._changed.wait_for(lambda: self.done >= few or not self._running, timeout)

    def stop(self) -> None:
        """End the work for good. The results so far stay."""
        self.stopped = True

    def _wanted(self) -> bool:
        return not self.stopped and monotonic() < self._until

    def _work(self) -> None:
        try:
            self._start_here()
            self._run_on_workers()
        finally:
            with self._changed:
                self._running = False
                self._changed.notify_all()

    def _start_here(self) -> None:
        methods, workers = list(self.study.methods.values()), self._workers
        ready = [workers.submit(prepare, methods, rank=-1) for _ in range(workers.size)]
        wait(ready, timeout=0.02)
        if any(each.is_function for each in methods) or not _head_start.acquire(blocking=False):
            return
        try:
            allowance = HEAD_START_SECONDS
            for task in tasks(self.study, self.results):
                allowance -= graph_seconds(task.point, task.methods)
                if allowance < 0 or any(each.done() for each in ready) or not self._wanted():
                    return
                self._record(perform(task))
        finally:
            _head_start.release()

    def _run_on_workers(self) -> None:
        work, started = list(tasks(self.study, self.results)), monotonic()
        cost = cache(graph_seconds)
        costs = {task.key(task.methods[0]): cost(task.point, task.methods) for task in work}
        asked, made, total = 0.0, 0.0, sum(costs.values())

        def submit(task: Task) -> Future[Results]:
            """Of all studies, the one that has asked for the least work so far goes next."""
            nonlocal asked
            asked += cost(task.point, task.methods)
            return self._workers.submit(perform_or_recall, task, rank=asked)

        with closing(as_finished(work, submit, AHEAD * self._workers.size)) as arriving:
            while self._wanted() and (new := next(arriving, None)) is not None:
                made += sum(costs.get(key, 0) for key in new)
                self._pace = (monotonic() - started, made, total)
                self._record(new)

    def _record(self, new: Results) -> None:
        with self._changed:
            self.results |= self.study.with_fingerprints(new)
            self.done += len(new)
            self._changed.notify_all()
