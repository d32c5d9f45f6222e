"""The Sensitivity page's choices, as the URL holds them, and the study that they ask for."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from geonmf.errors import InputError
from geonmf.methods import METHODS
from geonmf.settings import Settings, written
from geonmf.study.cost import in_words, study_seconds
from geonmf.study.design import Grid, Study, design
from geonmf.study.estimators import FLOOR
from geonmf.study.ranges import SLIDING, halved_and_doubled, on_stops, unused_controls
from geonmf.study.summary import MEASURES
from geonmf.ui.limits import check_size

MAX_APP_RUNS = 5000
MAX_SECONDS = 300  # of one core, as estimated

VIEWS = {"curve": "One parameter", "phase": "Two parameters", "ranking": "What matters most"}
DETAILS = {"coarse": 7, "medium": 13, "fine": 25}  # the most values on an axis
DRAWS = (1, 3, 5, 9, 15, 25)  # odd, so that the median is one of them
# An axis starts with this range, or else with the whole of its slider.
RANGES = {"k": (2, 8), "rho": (0.01, 1), "alpha": (0.03, 3), "n": (200, 6000), "cross": (0, 0.8),
          "beta_min": (0.1, 1), "fitted_k": (2, 8), "teams_per_node": (1, 20)}  # fmt: skip


@dataclass(frozen=True)
class Plan:
    """What the visitor has chosen."""

    base: Settings
    view: str
    ranges: dict[str, tuple[Any, Any]]  # of the parameters on the axes, x first
    detail: str
    draws: int
    methods: tuple[str, ...]  # only the curves show more than the first
    versus: str | None
    measure: str
    log: bool
    problems: tuple[str, ...]  # with the URL

    @property
    def teams(self) -> tuple[float, float]:
        """The fewest and the most teams a node, over the study's points."""
        return self.ranges.get("teams_per_node", (self.base.teams_per_node,) * 2)

    @property
    def divisors(self) -> list[str]:
        """What a phase diagram can be divided by. The floor is 0 with no noise."""
        floor = self.measure == "error" and not self.base.noise_free and not self.teams[1]
        others = [*[FLOOR] * floor, *(name for name in METHODS if name != self.methods[0])]
        return others if self.view == "phase" and MEASURES[self.measure].is_loss else []


def read_plan(query: Mapping[str, str], base: Settings) -> Plan:
    """A bad value takes its default, and adds to the problems."""
    problems = []

    def choice(name: str, options: Collection[str], default: str, text: str | None = None) -> str:
        text = query.get(name, default) if text is None else text
        known = {option.lower(): option for option in options}  # links are written in lower case
        if text.lower() not in known:
            listed = ", ".join(options)
            problems.append(f"{name} must be one of {listed}, not {text[:60]!r}. Using {default}.")
        return known.get(text.lower(), default)

    def end(name: str, side: str, default: Any) -> Any:
        try:
            text = query.get(f"{name}_{side}", written(default))
            return replace(SLIDING[name], unset="").parsed(f"{name}_{side}", text)
        except InputError as error:
            problems.append(f"{error} Using {written(default)}.")
            return default

    view = choice("view", VIEWS, "curve")
    density = "teams_per_node" if base.teams_per_node else "rho"
    names = [] if view == "ranking" else [choice("x", SLIDING, density)]
    if view == "phase":
        others = [name for name in SLIDING if name != names[0]]
        names.append(choice("y", others, "alpha" if "alpha" in others else density))
    starts = _starting_ranges(names, base)
    ranges = {x: (end(x, "from", low), end(x, "to", high)) for x, (low, high) in starts.items()}

    listed = query.get("methods", ",".join(filter(None, (base.method, base.rival))))
    methods = [choice("methods", METHODS, base.method, text) for text in listed.split(",")[:20]]
    versus = choice("versus", ["none", *METHODS, FLOOR], "none")
    plan = Plan(
        base=base,
        view=view,
        ranges=ranges,
        detail=choice("detail", DETAILS, "medium"),
        draws=int(choice("draws", list(map(str, DRAWS)), "3" if view == "phase" else "5")),
        methods=tuple(dict.fromkeys(methods)),
        versus=None,
        measure=choice("measure", MEASURES, "error"),
        log=choice("log", ("true", "false"), "true") == "true",
        problems=tuple(dict.fromkeys(problems)),
    )
    return replace(plan, versus=versus) if versus in plan.divisors else plan


def unused_axes(plan: Plan) -> str:
    """A sentence on any parameter that the plan varies to no effect."""
    ends = (unused_controls(replace(plan.base, teams_per_node=teams)) for teams in plan.teams)
    labels = [SLIDING[name].label for name in sorted(set(plan.ranges).intersection(*ends))]
    reason = "edges come from teams alone" if plan.teams[0] else "there are no teams"
    return " ".join(f"“{label}” has no effect here, because {reason}." for label in labels)


def study_of(plan: Plan) -> Study:
    """Raises InputError for a range that is empty or reversed, or that leaves the model."""
    if plan.view == "ranking":
        return design(_steps(plan.base), plan.base, plan.methods[:1], plan.draws)
    grid = {name: on_stops(name, *ends, DETAILS[plan.detail]) for name, ends in plan.ranges.items()}
    if plan.view == "curve":
        floor = plan.measure == "error" and not plan.base.noise_free and not plan.teams[0]
        return design(grid, plan.base, plan.methods, plan.draws, floor)
    methods = [name for name in (plan.methods[0], plan.versus) if name in METHODS]
    return design(grid, plan.base, methods, plan.draws, plan.versus == FLOOR)


def refusal(study: Study) -> str:
    """Why the app will not run this study, if it will not."""
    seconds = study_seconds(study)
    cost = f"This study has {study.size:,} runs, about {in_words(seconds)} of work for one core."
    try:
        for point in study.points.values():
            check_size(point)
    except InputError as error:
        return f"{cost} One of its graphs is too large. {error}"
    if study.size > MAX_APP_RUNS or seconds > MAX_SECONDS:
        return (
            f"{cost} The app's budget is {MAX_APP_RUNS:,} runs and {in_words(MAX_SECONDS)}. "
            "Choose fewer draws or methods, less detail, or smaller graphs."
        )
    return ""


def _starting_ranges(names: list[str], base: Settings) -> dict[str, tuple[Any, Any]]:
    """They take in the visitor's settings, and end before graphs that the app would not draw."""
    ranges = {}
    for name in names:
        stops, value = SLIDING[name].stops, getattr(base, name)
        low, high = RANGES.get(name, (stops[0], stops[-1]))
        if value is not None:
            low, high = min(low, value), max(high, value)
        offered = sorted({low, high, *(stop for stop in stops if low < stop < high)})
        first = next((x for x in offered if _allowed(base, {name: x})), high)
        last = next((x for x in offered[::-1] if _allowed(base, {name: x})), low)
        ranges[name] = (first, last) if first < last else (low, high)
    return ranges


def _steps(base: Settings) -> list[Grid]:
    """Each parameter alone. The first grid also holds the starting point."""
    grids = [
        {name: [x for x in halved_and_doubled(name, base) if _allowed(base, {name: x})]}
        for name in SLIDING
    ]
    grids[0] = {name: sorted([getattr(base, name), *grids[0][name]]) for name in grids[0]}
    return [grid for grid in grids if all(grid.values())]


def _allowed(base: Settings, changes: dict[str, Any]) -> bool:
    with suppress(InputError):
        check_size(replace(base, **changes))
        return True
    return False
