"""Which runs a study holds, checked before any of them starts."""

import math
import warnings
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, product
from typing import Any, TypeAlias

import numpy as np

from geonmf._support.lazy import lazy_property
from geonmf.errors import InputError, whole_number
from geonmf.methods import METHODS
from geonmf.settings import CONTROLS, DEFAULTS, Control, Settings, from_values
from geonmf.study.estimators import (
    FLOOR,
    Estimator,
    MeasureFunction,
    Measures,
    Methods,
    named_estimators,
    named_measures,
)
from geonmf.study.fingerprint import fingerprint
from geonmf.study.outcome import OUTCOME_COLUMNS, Key, Results

MAX_RUNS = 2_000_000
AXES = {name: row for name, row in CONTROLS.items() if row.kind != "method" and name != "seed"}
KEY_COLUMNS = (*AXES, "seed", "method")
# The first release's. A control that was added since has a default that leaves graphs as they were.
FIRST_HEADER = (
    "k,rho,alpha,n,beta_min,cross,imbalance,pure,fitted_k,noise_free,twin,seed,method,error,"
    "block_error,rho_error,rank_correlation,purity,seconds,guessing,signal_to_noise,failed,failure"
)
ADDED_AXES = tuple(name for name in AXES if name not in FIRST_HEADER.split(","))

Grid: TypeAlias = Mapping[str, Iterable[Any]]


@dataclass(frozen=True)
class Study:
    """Each method on `repeats` graphs at each point of the grids. `fixed` sets what they don't."""

    grids: tuple[dict[str, tuple[Any, ...]], ...]
    fixed: dict[str, Any]  # K may be left out, for a matrix or a list of sizes to set
    methods: dict[str, Estimator]  # by their names in the table
    repeats: int
    floor: bool
    measures: dict[str, MeasureFunction]  # the user's own, by their columns

    @lazy_property
    def base(self) -> Settings:
        """The fixed values, with defaults for the rest."""
        return from_values(self.fixed)

    @lazy_property
    def points(self) -> dict[Key, Settings]:
        """Each point once, by its values of all the axes, in the grids' order."""
        points = (
            from_values(self.fixed | dict(zip(grid, values, strict=True)))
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

    @lazy_property
    def fingerprints(self) -> dict[str, str]:
        """For each of `names`, a digest of the user's code and options in its rows, or nothing."""
        digests = dict.fromkeys(self.names, "")
        for name, each in self.methods.items():
            if name not in METHODS or each.is_function or self.measures:
                digests[name] = fingerprint(each.method.source, each.options, self.measures)
        return digests

    @property
    def names(self) -> tuple[str, ...]:
        """What the table's column `method` holds: the methods, then the floor."""
        return (*self.methods, *[FLOOR] * self.floor)

    @property
    def varied(self) -> list[str]:
        """The parameters in any of the grids."""
        return list(dict.fromkeys(name for grid in self.grids for name in grid))

    @property
    def size(self) -> int:
        """How many runs there are."""
        return len(self.points) * self.repeats * len(self.names)

    def runs(self) -> Iterator[Key]:
        """In the order of the table's rows."""
        for place, seed, method in product(self.points, self.seeds, self.names):
            yield (*place, seed, method)

    def with_fingerprints(self, results: Results) -> Results:
        """New results, each marked with the code that made it."""
        marks = self.fingerprints
        return {key: new._replace(fingerprint=marks[key[-1]]) for key, new in results.items()}


def design(
    grid: Grid | Sequence[Grid],
    fixed: Settings | Mapping[str, Any],
    methods: Methods,
    repeats: int,
    floor: bool = False,
    measures: Measures = (),
) -> Study:
    """A study, or an InputError that names what is wrong with it."""
    listed = grid if isinstance(grid, list | tuple) and grid else [grid]
    grids = tuple(map(_checked_grid, listed))
    for name in () if isinstance(fixed, Settings) else fixed:
        if all(name in each for each in grids):
            raise InputError(f"{name} is both varied and fixed. Leave out one of the two.")
    values = vars(fixed) if isinstance(fixed, Settings) else fixed
    study = Study(
        grids,
        # Not the settings' methods: a worker does not know those that this process has registered.
        {name: values[name] for name in KEY_COLUMNS[:-1] if name in values},
        named_estimators(methods),
        whole_number("repeats", repeats, 1),
        bool(floor),
        named_measures(measures, taken=(*KEY_COLUMNS, *OUTCOME_COLUMNS)),
    )
    points = sum(math.prod(map(len, each.values())) for each in grids)
    if (size := points * study.repeats * len(study.names)) > MAX_RUNS:
        raise InputError(f"This study has {size:,} runs; the limit is {MAX_RUNS:,}. Split it up.")
    for point in study.points.values():
        point.check_limits()
    return study


def axis(name: object) -> Control:
    """The control of a parameter that a study can vary or fix, or an InputError."""
    if name not in AXES:
        raise InputError(
            f"{repr(name)[:60]} is not a parameter of a study. Choose from {', '.join(AXES)}; "
            "methods and draws are set by methods and repeats."
        )
    return AXES[str(name)]


def settings_of(row: Mapping[Any, Any]) -> Settings:
    """The settings that repeat a row of a sweep's table.

    Parameters
    ----------
    row : Series or dict
        From a table of any release. A control that it lacks takes its default.

    Returns
    -------
    Settings
        The floor's row gives the default method. So does, with a warning, the row of a method that
        is not in `METHODS`: pass that method to `run` yourself.

    Examples
    --------
    >>> import geonmf
    >>> from geonmf.run import run
    >>> from geonmf.study.design import settings_of
    >>> row = geonmf.sweep({"rho": [0.5]}, n=200, repeats=1).iloc[0]
    >>> bool(run(settings_of(row)).scores.error == row.error)
    True
    """
    cells = {**row, **column_defaults(row)}
    values = {name: cells[name] for name in KEY_COLUMNS}
    if values["fitted_k"] == values["k"]:
        del values["fitted_k"]
    if values["method"] not in METHODS and (name := values.pop("method")) != FLOOR:
        words = f"These settings repeat the row's graph, but not its method: pass {name} to run."
        warnings.warn(words, stacklevel=2)
    return Settings(**values)


def column_defaults(columns: Container[str]) -> dict[str, Any]:
    """The controls that an earlier release's table lacks. Its runs had these default values."""
    return {name: getattr(DEFAULTS, name) for name in ADDED_AXES if name not in columns}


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
