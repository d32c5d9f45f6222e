"""What the static site holds: each page's words, its controls, and what those show."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from itertools import product
from typing import Any, Literal

from geonmf.charts.heatmaps import membership_heatmaps
from geonmf.charts.simplex import simplex_chart
from geonmf.charts.view import view_of
from geonmf.errors import FitError
from geonmf.evaluate.floor import bayes_floor
from geonmf.evaluate.scores import guessing_error
from geonmf.run import Run, run
from geonmf.run.diagnosis import diagnose
from geonmf.settings import CONTROLS, DEFAULTS, Control, Settings
from geonmf.teaching import glossary, story
from geonmf.teaching.catalogue import lessons
from geonmf.teaching.exhibit import Exhibit, Reading, setting_knob
from geonmf.teaching.lesson import Lesson, Values, changed
from geonmf.teaching.stages import SPLIT, WHOLE, Stages
from geonmf.teaching.steps import SLACK, STEPS, Step

MAX_STOPS = 22  # of a setting's slider on a card
MAX_CARD_NODES = 5000  # likewise
PLAYGROUND = Settings(n=600)
PLAYGROUND_CONTROLS = (
    setting_knob("k", (2, 3, 4, 5, 6), 3),
    setting_knob("rho", (0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 1), 0.3),
    setting_knob("alpha", (0.03, 0.1, 0.3, 1, 3), 0.3),
)


@dataclass(frozen=True)
class Page:
    """One page of the site.

    Attributes
    ----------
    file : str
    section : str
        Its tab, which also chooses its part of page.html.
    title : str
    words : dict
        What that part needs.
    controls : tuple of Control
    exhibit : function, optional
        Takes the controls' values by name, and returns what they show.
    """

    file: str
    section: Literal["The model", "Step by step", "Lessons", "Playground", "Glossary"]
    title: str
    words: Mapping[str, Any] = field(default_factory=dict)
    controls: tuple[Control, ...] = ()
    exhibit: Callable[[Values], Exhibit] | None = None

    @property
    def grid(self) -> list[Values]:
        """Every position of the controls, with the last control changing fastest."""
        names = [control.name for control in self.controls]
        positions = product(*(control.stops for control in self.controls)) if self.exhibit else ()
        return [dict(zip(names, values, strict=True)) for values in positions]


def course_pages() -> list[Page]:
    """All of the site's pages, in the order of its tabs. No frame is computed yet."""
    numbers = range(1, len(STEPS) + 1)
    return [
        Page(
            "index.html",
            "The model",
            story.TITLE,
            {"story": story},
            (story.MOMENT,),
            lambda values: story.story(int(values[story.MOMENT.name])),
        ),
        *(_step_page(number, method) for method in (WHOLE, SPLIT) for number in numbers),
        *(_lesson_page(name, lesson) for name, lesson in lessons().items()),
        Page(
            "playground.html",
            "Playground",
            "Playground",
            {"settings": PLAYGROUND},
            PLAYGROUND_CONTROLS,
            _playground,
        ),
        Page("glossary.html", "Glossary", "Glossary", {"glossary": glossary, "file_of": _file_of}),
    ]


def _file_of(shown_in: int | str, split: bool = False) -> str:
    if isinstance(shown_in, str):
        return f"lesson-{shown_in}.html"
    return "index.html" if shown_in == glossary.STORY else f"step-{shown_in}{'-split' * split}.html"


def _step_page(number: int, method: str) -> Page:
    settings, split = replace(DEFAULTS, method=method), method == SPLIT
    step = STEPS[number - 1].for_graph(settings)
    if isinstance(step.moves, Control):
        control = step.moves
    elif step.moves == SLACK.name:
        own = round(_stages(settings).own_corners().slack, 3)
        control = replace(SLACK, stops=tuple(sorted({*SLACK.stops, own})), default=own)
    else:
        control = _with_fewer_stops(CONTROLS[step.moves])
    words = {"step": step, "number": number, "split": split, "steps": STEPS, "file_of": _file_of}
    title, exhibit = f"{number}. {step.title}", partial(_step, step, settings)
    return Page(_file_of(number, split), "Step by step", title, words, (control,), exhibit)


def _with_fewer_stops(control: Control) -> Control:
    stops = [stop for stop in control.stops if stop <= MAX_CARD_NODES]
    stride = -(-len(stops) // MAX_STOPS)
    kept = {*stops[::stride], stops[-1], control.default}
    return replace(control, stops=tuple(sorted(kept)))


@lru_cache(maxsize=1)
def _stages(settings: Settings) -> Stages:
    return Stages(settings, settings.draw())


def _step(step: Step, settings: Settings, values: Values) -> Exhibit:
    stages = replace(_stages(changed(settings, values)), slack=values.get(SLACK.name))
    try:
        exhibit = step.exhibit(stages, *values.values())
    except FitError as error:
        return Exhibit({}, remark=str(error))
    return _judged(stages.run, exhibit) if step.name == STEPS[-1].name else exhibit


def _lesson_page(name: str, lesson: Lesson) -> Page:
    measured: dict[Settings, Any] = {}

    def exhibit(values: Values) -> Exhibit:
        trial = lesson.trial(values, measured=measured)
        measured.update({x: lesson.measure(x) for x in lesson.plan(trial) if x not in measured})
        return lesson.exhibit(trial)

    words = {"lesson": lesson}
    return Page(_file_of(name), "Lessons", lesson.question, words, lesson.knobs, exhibit)


def _playground(values: Values) -> Exhibit:
    result = run(changed(PLAYGROUND, values))
    if result.fit is None:
        return Exhibit({}, remark=diagnose(result))
    view = view_of(result)
    charts = {
        "The simplex · placed by the estimate, coloured by the truth": simplex_chart(view),
        "Memberships · a column for each node": membership_heatmaps(view),
    }
    return _judged(result, Exhibit(charts))


def _judged(result: Run, exhibit: Exhibit) -> Exhibit:
    assert result.scores is not None
    readings = {
        "error": Reading("Recovery error", result.scores.error),
        "guessing": Reading("Guessing", guessing_error(result.sample.memberships)),
        "floor": Reading("Bayes floor", bayes_floor(result.sample)),
    }
    return replace(exhibit, readings=readings, remark=diagnose(result))
