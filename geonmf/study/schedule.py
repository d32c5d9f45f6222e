"""The order in which a study's runs are made, and their results as they arrive."""

from collections.abc import Callable, Container, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from itertools import islice, product
from queue import Empty, SimpleQueue

from geonmf.study.design import AXES, Study
from geonmf.study.estimators import FLOOR
from geonmf.study.outcome import Key, Results
from geonmf.study.runs import Task

POLL_SECONDS = 0.2


def tasks(study: Study, done: Container[Key]) -> Iterator[Task]:
    """What is left to do: a first draw from coarse to fine, then the other draws."""
    places = coarse_to_fine(list(study.points))
    if len(study.grids) > 1:  # the others are read against the point that they start from
        places.sort(key=lambda place: study.points[place] != study.base)
    # The floor is slow. A curve can do without it for a while, but a diagram of ratios cannot.
    floor_last = study.floor and len(study.grids[0]) == 1
    stages = [study.methods, (FLOOR,)] if floor_last else [study.names]
    # A user's function has a task to itself, so that a crash of its process costs no other run.
    functions = [name for name, each in study.methods.items() if each.is_function]
    for stage, seed, place in product(stages, study.seeds, places):
        left = [name for name in stage if (*place, seed, name) not in done]
        together = tuple(name for name in left if name not in functions)
        for names in filter(None, [together, *((name,) for name in left if name in functions)]):
            estimators = {name: study.methods[name] for name in names if name != FLOOR}
            yield Task(place, study.points[place], seed, names, estimators, study.measures)


def coarse_to_fine(places: list[Key]) -> list[Key]:
    """The corners of the grid first, then the points halfway between those so far, and so on."""
    depths = [_depths(sorted({place[column] for place in places})) for column in range(len(AXES))]
    return sorted(places, key=lambda place: max(map(dict.__getitem__, depths, place)))


def _depths(values: list[float], depth: int = 0) -> dict[float, int]:
    """For each value, how many halvings of the list it takes to reach it."""
    ends, middle = dict.fromkeys((values[0], values[-1]), depth), len(values) // 2
    if len(values) <= 2:
        return ends
    return _depths(values[: middle + 1], depth + 1) | _depths(values[middle:], depth + 1) | ends


def as_finished(
    work: Iterable[Task], submit: Callable[[Task], Future[Results]], ahead: int
) -> Generator[Results]:
    """Keep `ahead` tasks submitted, and yield results as they come. Closing cancels the rest.

    During a wait it yields empty results, which lets the caller stop.
    """
    remaining = iter(work)
    pending: dict[Future[Results], Task] = {}
    finished: SimpleQueue[Future[Results]] = SimpleQueue()
    try:
        while True:
            for task in islice(remaining, ahead - len(pending)):
                future = _submitted(task, submit)
                pending[future] = task
                future.add_done_callback(finished.put)
            if not pending:
                return
            try:
                future = finished.get(timeout=POLL_SECONDS)
            except Empty:
                yield {}
            else:
                yield _results(pending.pop(future), future)
    finally:
        for future in pending:
            future.cancel()


def _submitted(task: Task, submit: Callable[[Task], Future[Results]]) -> Future[Results]:
    try:
        return submit(task)
    except BrokenExecutor as error:  # the runs that it finished must still reach the caller
        refused: Future[Results] = Future()
        refused.set_exception(error)
        return refused


def _results(task: Task, future: Future[Results]) -> Results:
    try:
        return future.result()
    except Exception as error:  # each executor has its own way to say that a worker died
        return task.stopped_by(error)
