"""What a lesson is made of. Each file in `lessons` defines one, as LESSON."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

from geonmf._support.blas import serial_blas
from geonmf.settings import CONTROLS, Control, Settings
from geonmf.teaching.exhibit import Exhibit

Values = Mapping[str, float]


def changed(settings: Settings, values: Mapping[str, Any]) -> Settings:
    """The settings, with those of the values that name one."""
    return replace(settings, **{name: values[name] for name in values if name in CONTROLS})


@dataclass(frozen=True)
class Trial:
    """A lesson's experiment at one position of its knobs."""

    settings: Settings
    values: Values  # of every knob
    measured: dict[Settings, Any]  # the part of the lesson's series that is done


class ReadingsAt(Protocol):
    def __call__(self, **values: float) -> dict[str, Any]:
        """The readings on screen, by name, with these knobs moved from their defaults."""


@dataclass(frozen=True)
class Claim:
    """A sentence that the page shows, and the check that the tests run on it."""

    text: str
    holds: Callable[[ReadingsAt], bool]


@dataclass(frozen=True)
class Series:
    """The slow part of an experiment: graphs to measure one by one, while the chart fills in."""

    plan: Callable[[Settings, Values], Sequence[Settings]]
    measure: Callable[[Settings], Any]  # its result is kept, so it should be small


@dataclass(frozen=True, kw_only=True)
class Lesson:
    place: int  # in the list of lessons
    question: str
    setup: str
    prediction: str
    choices: tuple[str, ...]
    answer: str  # one of the choices
    settings: Settings
    knobs: tuple[Control, ...]  # one that has a setting's name changes that setting
    task: str  # what to do with the knobs
    experiment: Callable[[Trial], Exhibit]
    source: str  # of the result, in the paper
    result: str
    formula: str = ""  # LaTeX
    assumes: str
    claims: tuple[Claim, ...]
    series: Series | None = None
    arrange: Callable[[Settings, Values], Settings] | None = None  # other effects of the knobs
    presets: Mapping[str, Values] = field(default_factory=dict)  # knobs moved, by preset's name
    simulated: bool = True  # False: `settings` only describe a graph like the one that is studied

    def trial(
        self, moved: Values, seed: int = 0, measured: dict[Settings, Any] | None = None
    ) -> Trial:
        values = {knob.name: knob.default for knob in self.knobs} | dict(moved)
        settings = changed(self.settings, {**values, "seed": seed})
        settings = self.arrange(settings, values) if self.arrange else settings
        return Trial(settings, values, {} if measured is None else measured)

    def plan(self, trial: Trial) -> Sequence[Settings]:
        return self.series.plan(trial.settings, trial.values) if self.series else ()

    def measure(self, settings: Settings) -> Any:
        assert self.series is not None
        with serial_blas:
            return self.series.measure(settings)

    def exhibit(self, trial: Trial) -> Exhibit:
        with serial_blas:
            return self.experiment(trial)
