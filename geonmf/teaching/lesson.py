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
    """A lesson's experiment at one position of its controls.

    Attributes
    ----------
    settings : Settings
        The lesson's, as its controls and the seed change them.
    values : dict
        The value of each control, by name.
    measured : dict
        The part of the lesson's series that is done: each result, by its Settings.
    """

    settings: Settings
    values: Values
    measured: dict[Settings, Any]


class ReadingsAt(Protocol):
    """What a claim's check is given."""

    def __call__(self, **values: float) -> dict[str, Any]:
        """The readings on screen, by name, with these knobs moved from their defaults."""


@dataclass(frozen=True)
class Claim:
    """A sentence that the page shows, and the check that the tests run on it.

    Parameters
    ----------
    text : str
    holds : function
        Takes `at`, where `at(alpha=1)` gives the readings, by name, with that control moved.

    Examples
    --------
    >>> from geonmf.teaching.lesson import Claim
    >>> claim = Claim("Overlap raises the error.", lambda at: at(alpha=1)["error"] > at()["error"])
    >>> claim.holds(lambda alpha=0.1: {"error": alpha / 4})
    True
    """

    text: str
    holds: Callable[[ReadingsAt], bool]


@dataclass(frozen=True)
class Series:
    """The slow part of an experiment: graphs to measure one by one, while the chart fills in."""

    plan: Callable[[Settings, Values], Sequence[Settings]]
    measure: Callable[[Settings], Any]  # its result is kept, so it should be small


@dataclass(frozen=True, kw_only=True)
class Lesson:
    """A question, a prediction, an experiment and its result. Texts are Markdown.

    Parameters
    ----------
    place : int
        Its order among the lessons.
    question, setup, prediction : str
        The title, the situation, and what the student is asked before they experiment.
    choices : tuple of str
        The possible predictions, of which `answer` is the right one.
    settings : Settings
        The graph that the experiment starts from.
    knobs : tuple of Control
        One or two controls. One that has a setting's name changes that setting.
    task : str
        What to do with the controls.
    experiment : function
        Takes a `Trial`, and returns an `Exhibit`.
    source, result, formula, assumes : str
        Where the result is from, its explanation, its LaTeX if any, and its conditions.
    claims : tuple of Claim
        What the student can check on screen. The tests check each over several seeds.
    series : Series, optional
        The slow part of the experiment.
    arrange : function, optional
        Takes the Settings and the controls' values, and returns the Settings to use.
    presets : dict, optional
        For each of the Playground's presets that this lesson adds, the controls to move.
    simulated : bool
        False if `settings` only describe a graph like the one that is studied.
    opens : str
        What the link to the Playground says that it opens.

    Examples
    --------
    >>> from geonmf.teaching.catalogue import lessons
    >>> lesson = lessons()["uniqueness"]
    >>> print(lesson.exhibit(lesson.trial({"cross": 0.5})).readings["room"])
    30
    """

    place: int
    question: str
    setup: str
    prediction: str
    choices: tuple[str, ...]
    answer: str
    settings: Settings
    knobs: tuple[Control, ...]
    task: str
    experiment: Callable[[Trial], Exhibit]
    source: str
    result: str
    formula: str = ""
    assumes: str
    claims: tuple[Claim, ...]
    series: Series | None = None
    arrange: Callable[[Settings, Values], Settings] | None = None
    presets: Mapping[str, Values] = field(default_factory=dict)
    simulated: bool = True
    opens: str = "this graph"

    def trial(
        self, moved: Values, seed: int = 0, measured: dict[Settings, Any] | None = None
    ) -> Trial:
        """The experiment with these controls moved from their defaults."""
        values = {knob.name: knob.default for knob in self.knobs} | dict(moved)
        settings = changed(self.settings, {**values, "seed": seed})
        settings = self.arrange(settings, values) if self.arrange else settings
        return Trial(settings, values, {} if measured is None else measured)

    def plan(self, trial: Trial) -> Sequence[Settings]:
        """The graphs of its series that this trial shows."""
        return self.series.plan(trial.settings, trial.values) if self.series else ()

    def measure(self, settings: Settings) -> Any:
        """The result for one graph of the series."""
        assert self.series is not None
        with serial_blas:
            return self.series.measure(settings)

    def exhibit(self, trial: Trial) -> Exhibit:
        """The charts and readings of this trial."""
        with serial_blas:
            return self.experiment(trial)

    def verdict(self, prediction: str | None) -> str:
        """What to tell a student who made this prediction, or none."""
        if prediction == self.answer:
            return f"You predicted “{prediction}”, and that is right."
        predicted = f"You predicted “{prediction}”. " if prediction else ""
        return f"{predicted}The answer is “{self.answer}”."
