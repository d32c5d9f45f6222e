"""What a worker does: draw one graph, and measure some methods on it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from math import nan
from time import perf_counter
from typing import NamedTuple, TypeAlias

from geonmf._support.blas import serial_blas
from geonmf.evaluate.floor import bayes_floor
from geonmf.evaluate.scores import guessing_error, rank_correlation
from geonmf.model.mmsb import Sample
from geonmf.run import draw, run
from geonmf.run.theory import signal_to_noise
from geonmf.settings import Settings
from geonmf.study.design import FLOOR, Key

LOST = "Not finished:"  # starts a failure that is not the method's answer, and so is tried again

_signal_to_noise = lru_cache(4096)(signal_to_noise)  # the same for every draw of a point


class Outcome(NamedTuple):
    """The columns of a row after its key. The defaults stand for a run that is yet to come."""

    error: float = nan
    block_error: float = nan
    rho_error: float = nan
    rank_correlation: float = nan
    purity: float = nan
    seconds: float = nan
    guessing: float = nan
    signal_to_noise: float = nan
    failed: bool = False
    failure: str = ""

    @property
    def lost(self) -> bool:
        return self.failure.startswith(LOST)


Results: TypeAlias = dict[Key, Outcome]


@dataclass(frozen=True)
class Task:
    """The runs on one graph, which is `point`'s with another seed."""

    place: Key
    point: Settings
    seed: int
    methods: tuple[str, ...]

    def key(self, method: str) -> Key:
        return (*self.place, self.seed, method)

    def lost_to(self, error: BaseException) -> Results:
        return {self.key(method): _lost(error) for method in self.methods}


def perform(task: Task) -> Results:
    settings, results = replace(task.point, seed=task.seed), {}
    with serial_blas:  # the number of its threads would change the rounding
        sample = draw(settings)
        guessing, signal = guessing_error(sample.memberships), _signal_to_noise(task.point)
        for method in task.methods:
            try:
                outcome = (
                    _floor(settings, sample) if method == FLOOR else _fit(settings, sample, method)
                )
            except Exception as error:  # such as no memory: the other methods keep their results
                outcome = _lost(error)
            results[task.key(method)] = outcome._replace(guessing=guessing, signal_to_noise=signal)
    return results


_recent = lru_cache(2048)(perform)


def perform_or_recall(task: Task) -> Results:
    """For a worker that serves a class, in which many will ask for the same study."""
    results = _recent(task)
    if any(outcome.lost for outcome in results.values()):
        _recent.cache_clear()
    return results


@lru_cache(2048)
def floor_at(settings: Settings) -> float:
    return bayes_floor(draw(settings))


def prepare(methods: Iterable[str]) -> None:
    """Load these methods in this process."""
    for method in methods:
        _warm_up(method)


@cache
def _warm_up(method: str) -> None:
    """A first fit imports and compiles, which should not count in a run's seconds."""
    run(Settings(n=300, method=method))


def _fit(settings: Settings, sample: Sample, method: str) -> Outcome:
    _warm_up(method)
    result = run(replace(settings, method=method), sample)
    if result.fit is None or result.scores is None:
        return Outcome(failed=True, failure=" ".join(result.failure.split()))
    return Outcome(
        error=result.scores.error,
        block_error=result.scores.block_error,
        rho_error=result.scores.rho_error,
        rank_correlation=rank_correlation(result.fit.memberships, sample.memberships),
        purity=result.scores.purity,
        seconds=result.seconds,
    )


def _floor(settings: Settings, sample: Sample) -> Outcome:
    started = perf_counter()
    floor = 0.0 if settings.noise_free else bayes_floor(sample)
    return Outcome(error=floor, seconds=perf_counter() - started)


def _lost(error: BaseException) -> Outcome:
    words = f"{LOST} {type(error).__name__}: {error}".split()
    return Outcome(failed=True, failure=" ".join(words)[:300])
