"""What a worker does: draw one graph, and measure some methods on it."""

from collections.abc import Iterable, Mapping
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from time import perf_counter

from geonmf._support.blas import serial_blas
from geonmf.evaluate.floor import UnknownFloorError, bayes_floor
from geonmf.evaluate.scores import guessing_error, rank_correlation
from geonmf.methods import Method
from geonmf.model.mmsb import Sample
from geonmf.run import run
from geonmf.run.theory import signal_to_noise
from geonmf.settings import Settings
from geonmf.study.estimators import FLOOR, Estimator, MeasureFunction
from geonmf.study.outcome import Key, Outcome, Results

_signal_to_noise = lru_cache(4096)(signal_to_noise)  # the same for every draw of a point


@dataclass(frozen=True)
class Task:
    """The runs on one graph, which is `point`'s with another seed."""

    place: Key  # the point's values of all the axes
    point: Settings
    seed: int
    methods: tuple[str, ...]  # names in `estimators`, or the floor's
    estimators: Mapping[str, Estimator] = field(compare=False)
    measures: Mapping[str, MeasureFunction] = field(compare=False)

    def key(self, method: str) -> Key:
        """Of that method's row."""
        return (*self.place, self.seed, method)

    def stopped_by(self, error: BaseException) -> Results:
        """Its results, if this error kept it from giving any."""
        return {self.key(method): Outcome.stopped_by(error) for method in self.methods}


def perform(task: Task) -> Results:
    """Draw the task's graph, and run each of its methods."""
    settings, results = replace(task.point, seed=task.seed), {}
    with serial_blas:  # the number of its threads would change the rounding
        sample = settings.draw()
        guessing, signal = guessing_error(sample.memberships), _signal_to_noise(task.point)
        for name in task.methods:
            try:
                if name == FLOOR:
                    outcome = _floor(settings, sample)
                else:
                    outcome = _fit(settings, sample, task.estimators[name], task.measures)
            except Exception as error:  # such as no memory: the other methods keep their results
                outcome = Outcome.stopped_by(error)
            results[task.key(name)] = outcome._replace(guessing=guessing, signal_to_noise=signal)
    return results


_recent = lru_cache(2048)(perform)


def perform_or_recall(task: Task) -> Results:
    """For a worker that serves a class, in which many will ask for the same study."""
    results = _recent(task)
    if any(outcome.unfinished for outcome in results.values()):
        _recent.cache_clear()
    return results


@lru_cache(2048)
def floor_at(settings: Settings) -> float:
    """The Bayes floor of these settings' graph."""
    return bayes_floor(settings.draw())


def prepare(estimators: Iterable[Estimator]) -> None:
    """Load our methods among these in this process."""
    for estimator in estimators:
        if not estimator.is_function:
            _warm_up(estimator.method)


@cache
def _warm_up(method: Method) -> None:
    """A first fit imports and compiles, which should not count in a run's seconds."""
    run(Settings(n=300), method=method)


def _fit(
    settings: Settings,
    sample: Sample,
    estimator: Estimator,
    measures: Mapping[str, MeasureFunction],
) -> Outcome:
    prepare([estimator])
    result = run(settings, sample, estimator.method, **estimator.options)
    if result.fit is None or result.scores is None:
        return Outcome.failing(result.failure)
    outcome = Outcome(
        error=result.scores.error,
        block_error=result.scores.block_error,
        rho_error=result.scores.rho_error,
        rank_correlation=rank_correlation(result.fit.memberships, sample.memberships),
        purity=result.scores.purity,
        seconds=result.seconds,
    )
    measured = []
    for name, measure in measures.items():
        try:  # on copies, since other methods are still to be given this sample
            measured.append(float(measure(deepcopy(result.fit), deepcopy(sample))))
        except (Exception, SystemExit) as error:
            return Outcome.failing(f"The measure {name} raised {type(error).__name__}: {error}")
    return outcome._replace(measured=tuple(measured))


def _floor(settings: Settings, sample: Sample) -> Outcome:
    started = perf_counter()
    try:
        floor = 0.0 if settings.noise_free else bayes_floor(sample)
    except UnknownFloorError as error:  # no method is at fault, so this is not a failed run
        return Outcome(failure=str(error))
    return Outcome(error=floor, seconds=perf_counter() - started)
