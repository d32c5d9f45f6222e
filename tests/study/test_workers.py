import os
import sys
import time
from concurrent.futures import Future
from contextlib import closing

import psutil
import pytest
from waiting import until

from geonmf.settings import Settings
from geonmf.study import job as jobs
from geonmf.study import runs, workers
from geonmf.study.design import design
from geonmf.study.job import Job
from geonmf.study.runs import perform, perform_or_recall
from geonmf.study.schedule import tasks
from geonmf.study.workers import Workers

PID = "__import__('os').getpid()"


@pytest.fixture(autouse=True)
def jobs_that_outlast_a_slow_machine(monkeypatch):
    monkeypatch.setattr(jobs, "OVERDUE_SECONDS", 600)


def test_a_death_an_error_or_an_exit_costs_only_its_own_call():
    with closing(Workers(1)) as pool:
        calls = [(abs, -1), (os._exit, 3), (int, "x"), (sys.exit, 1), (lambda x: -x, -2)]
        first, died, raised, exited, last = [pool.submit(*call) for call in calls]
        assert (first.result(), last.result()) == (1, 2) and exited.exception().code == 1
        assert "EXIT(3)" in str(died.exception()) and isinstance(raised.exception(), ValueError)
        worker = psutil.Process(pool.submit(eval, PID).result())
        worker.kill()
        until(lambda: pool._idle[-1]._flags.broken)  # loky has noticed
        assert pool.submit(abs, -3).result() == 3  # it died between calls, and so lost none


def test_workers_are_bounded_and_go_with_the_pool_even_mid_call():
    with closing(Workers(2)) as pool:
        ids = {call.result() for call in [pool.submit(eval, PID) for _ in range(20)]}
        pool.submit(time.sleep, 600)
    assert len(ids) <= 2 and not any(map(psutil.pid_exists, ids))


def test_a_process_keeps_brief_calls_queued(tmp_path):
    def pid_once_there(path):
        while not path.exists():
            time.sleep(0.01)
        return os.getpid()

    with closing(Workers(2, including_caller=True)) as pool:
        calls = [pool.submit(pid_once_there, tmp_path / "go") for _ in range(10)]
        until(lambda: len(pool._busy) == workers.BRIEF_CALLS_QUEUED)
        (tmp_path / "go").touch()
        assert len({call.result() for call in calls} - {os.getpid()}) == 1


@pytest.mark.filterwarnings("ignore:A worker stopped")  # if a call comes just as it leaves
@pytest.mark.skipif(not hasattr(os, "nice"), reason="needs priorities")
def test_workers_have_low_priority_and_one_thread_and_leave_when_idle(monkeypatch):
    monkeypatch.setattr(workers, "IDLE_SECONDS", 0.1)
    with closing(Workers(1, low_priority=True)) as pool:
        blas = "__import__('numpy') and __import__('threadpoolctl').threadpool_info()"
        pid, niceness, libraries = pool.submit(
            eval, f"{PID}, __import__('os').nice(0), {blas}"
        ).result()
        assert niceness == 19 and {library["num_threads"] for library in libraries} <= {1}
        until(lambda: not psutil.pid_exists(pid))
        assert pool.submit(abs, -1).result() == 1


def test_a_cancelled_call_is_cut_short_and_low_ranks_go_first(monkeypatch, tmp_path):
    monkeypatch.setattr(workers, "GRACE_SECONDS", 0.01)
    begun, order = tmp_path / "begun", []
    with closing(Workers(1)) as pool:
        endless = pool.submit(exec, f"import time; open({str(begun)!r}, 'w'); time.sleep(600)")
        until(begun.exists)
        for rank in (5, 1, 9, 3):
            pool.submit(abs, rank, rank).add_done_callback(lambda call: order.append(call.result()))
        assert endless.cancel()
        until(lambda: len(order) == 4)
    assert order == [1, 3, 5, 9]


class Held:
    """Stands in for the workers, and makes a call only when the test says so."""

    size = 1
    backlog = 0

    def __init__(self):
        self.calls = []

    def submit(self, function, argument, rank):
        future = Future()
        if function is perform_or_recall:
            self.calls.append((rank, argument, future))
        else:
            future.set_result(None)
        return future

    def waiting(self):
        return [call for call in self.calls if not call[2].done()]

    def serve(self, job):
        job.keep_going()
        for _, task, future in self.waiting():
            future.set_result(perform(task))
        return job.finished


def study(rhos, repeats=2, n=200):
    return design({"rho": rhos}, Settings(n=n), "geonmf", repeats)


def test_a_larger_study_reuses_runs_and_makes_unfinished_ones_again():
    pool = Held()
    first = Job(study([0.2, 0.4]), pool)
    first.keep_going()
    until(pool.waiting)
    pool.calls[0][2].set_exception(ChildProcessError("died"))
    until(lambda: pool.serve(first))
    assert sum(outcome.unfinished for outcome in first.results.values()) == 1

    detour = Job(study([0.9]), pool, first)
    larger = Job(study([0.2, 0.3, 0.4], repeats=3), pool, detour)
    assert larger.done == 3
    until(lambda: pool.serve(larger))
    assert len(pool.calls) == 4 + 6 and not any(x.failed for x in larger.results.values())


@pytest.mark.parametrize("how", ["stopped", "forgotten"])
def test_work_ends_when_it_is_stopped_or_nobody_asks(how, monkeypatch):
    monkeypatch.setattr(jobs, "OVERDUE_SECONDS", 0.5 if how == "forgotten" else 600)
    pool = Held()
    job = Job(study([0.2, 0.4], repeats=9), pool)
    until(lambda: job.keep_going() or pool.calls)
    if how == "stopped":
        job.stop()
    until(lambda: not pool.waiting())
    assert all(future.cancelled() for *_, future in pool.calls) and job.done == 0
    if how == "forgotten":
        monkeypatch.setattr(jobs, "OVERDUE_SECONDS", 600)
        until(lambda: pool.serve(job))


def test_light_studies_go_before_heavy_ones_that_came_first():
    pool = Held()
    heavy, light = Job(study([0.2, 0.4], n=5000), pool), Job(study([0.2, 0.4]), pool)
    until(lambda: heavy.keep_going() or len(pool.waiting()) == 2)
    until(lambda: light.keep_going() or len(pool.waiting()) == 4)
    queue = sorted(pool.waiting(), key=lambda call: call[0])
    assert [task.point.n for _, task, _ in queue] == [200, 200, 5000, 5000]
    heavy.stop()
    light.stop()


def test_the_first_points_do_not_wait_for_the_workers():
    pool = Held()
    pool.submit = lambda *_, rank: Future()  # they never answer
    job = Job(study([0.2, 0.4], repeats=200), pool)
    until(lambda: job.keep_going() or job.done >= 4)
    job.stop()
    assert not job.finished


def test_a_worker_recalls_a_result_but_not_an_unfinished_run(monkeypatch):
    first, second = tasks(study([0.123, 0.456], repeats=1), {})
    assert perform_or_recall(first) is perform_or_recall(first)
    with monkeypatch.context() as patch:
        patch.setattr(runs, "run", None)
        assert all(outcome.unfinished for outcome in perform_or_recall(second).values())
    assert not any(outcome.failed for outcome in perform_or_recall(second).values())


def test_a_crowd_refreshes_less_often():
    job = Job(study([0.2]), pool := Held())
    alone, pool.backlog = job.refresh_seconds, 30 * jobs.AHEAD
    assert alone < 0.5 and 30 / job.refresh_seconds <= jobs.REFRESHES_A_SECOND
