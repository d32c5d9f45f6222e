"""Which runs a study holds, checked before any of them starts."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product
from typing import Any, TypeAlias

import numpy as np

from geonmf._support.lazy import lazy_property
from geonmf.errors import InputError, whole_number
from geonmf.methods import checked_method
from geonmf.model.mmsb import MAX_EDGES, MAX_MEMBERSHIPS
from geonmf.settings import CONTROLS, Control, Settings, written

FLOOR = "bayes-floor"  # stands in a table where a method's name would
MAX_RUNS = 2_000_000
AXES = {name: row for name, row in CONTROLS.items() if row.kind != "method" and name != "seed"}
KEY_COLUMNS = (*AXES, "seed", "method")

Grid: TypeAlias = Mapping[str, Iterable[Any]]
Key: TypeAlias = tuple[Any, ...]  # all that a run's result depends on, in KEY_COLUMNS' order


@dataclass(frozen=True)
class Study:
    """Each method on `repeats` graphs at each point of the grids. `base` fixes what they don't."""

    grids: tuple[dict[str, tuple[Any, ...]], ...]
    base: Settings
    methods: tuple[str, ...]
    repeats: int
    floor: bool

    @lazy_property
    def points(self) -> dict[Key, Settings]:
        """Each point once, by its values of all the axes, in the grids' order."""
        points = (
            replace(self.base, **dict(zip(grid, values, strict=True)))
            for grid in self.grids
            for values in product(*grid.values())
        )
        return {_place(point): point for point in points}

    @lazy_property
    def seeds(self) -> list[int]:
        """The base's own seed, then others made from it, so that two studies share no draws."""
        random, seeds = np.random.default_rng([self.base.seed, 1]), {self.base.seed: None}
        while len(seeds) < self.repeats:
            seeds[int(random.integers(int(CONTROLS["seed"].high)))] = None
        return list(seeds)

    @property
    def estimators(self) -> tuple[str, ...]:
        return (*self.methods, FLOOR) if self.floor else self.methods

    @property
    def size(self) -> int:
        return len(self.points) * self.repeats * len(self.estimators)

    def runs(self) -> Iterator[Key]:
        """In the order of the table's rows."""
        for place, seed, method in product(self.points, self.seeds, self.estimators):
            yield (*place, seed, method)


def design(
    grid: Grid | Sequence[Grid],
    base: Settings,
    methods: str | Iterable[str],
    repeats: int,
    floor: bool = False,
) -> Study:
    """A study, or an InputError that names what is wrong with it."""
    listed = grid if isinstance(grid, list | tuple) and grid else [grid]
    grids = tuple(map(_checked_grid, listed))
    names = _values("methods", [methods] if isinstance(methods, str) else methods)
    chosen = tuple(dict.fromkeys(map(checked_method, names)))
    study = Study(grids, base, chosen, whole_number("repeats", repeats, 1), bool(floor))
    points = sum(math.prod(map(len, each.values())) for each in grids)
    if (size := points * study.repeats * len(study.estimators)) > MAX_RUNS:
        raise InputError(f"This study has {size:,} runs; the limit is {MAX_RUNS:,}. Split it up.")
    for point in study.points.values():
        check_point(point)
    return study


def axis(name: object) -> Control:
    if name not in AXES:
        raise InputError(
            f"{repr(name)[:60]} is not a parameter of a study. Choose from {', '.join(AXES)}; "
            "methods and draws are set by methods and repeats."
        )
    return AXES[str(name)]


def check_point(point: Settings) -> None:
    """Refuse values that the model allows one by one, but not together."""
    point.check_enough_nodes()
    n, k = point.n, point.k
    if n * k > MAX_MEMBERSHIPS:
        raise InputError(f"n={n:,} times k={k} is above the limit of {MAX_MEMBERSHIPS:,}.")
    if n * n > MAX_EDGES and point.expected_edges > MAX_EDGES:
        raise InputError(
            f"n={n:,} and rho={written(point.rho)} give {point.expected_edges:,.0f} edges; "
            f"the limit is {MAX_EDGES:,}."
        )


def settings_of(row: Mapping[Any, Any]) -> Settings:
    """The settings that repeat a row of a table. The floor's row takes the default method."""
    values = {name: row[name] for name in KEY_COLUMNS if row[name] != FLOOR}
    if values["fitted_k"] == values["k"]:
        del values["fitted_k"]
    return Settings(**values)


def _place(point: Settings) -> Key:
    # A table shows the K that was fitted: pandas would leave a blank out of its groups.
    values = vars(point) | {"fitted_k": point.fitted_k or point.k}
    return tuple(values[name] for name in AXES)


def _checked_grid(grid: object) -> dict[str, tuple[Any, ...]]:
    if not isinstance(grid, Mapping):
        raise InputError(f'A grid looks like {{"rho": [0.1, 0.3]}}, not {repr(grid)[:60]}.')
    checked = {}
    for name, values in grid.items():
        control = axis(name)
        checked[name] = tuple(
            dict.fromkeys(control.checked(name, x) for x in _values(name, values))
        )
    return checked


def _values(name: str, values: Any) -> list[Any]:
    if isinstance(values, str) or not np.iterable(values):
        raise InputError(f"{name} needs a list of values, not {repr(values)[:60]}.")
    listed = list(islice(values, MAX_RUNS + 1))
    if not 0 < len(listed) <= MAX_RUNS:
        raise InputError(f"{name} needs 1 to {MAX_RUNS:,} values, not {repr(values)[:60]}.")
    return listed
