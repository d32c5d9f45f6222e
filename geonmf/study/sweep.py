"""`geonmf.sweep`: run a study to its end."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack, closing
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from geonmf._support.threads import core_count
from geonmf.errors import InputError, whole_number
from geonmf.settings import DEFAULTS, Settings
from geonmf.study.cost import graph_seconds
from geonmf.study.design import Grid, Study, axis, design
from geonmf.study.runs import Results, perform
from geonmf.study.schedule import as_finished, tasks
from geonmf.study.table import csv_lines, resume, to_table
from geonmf.study.workers import Workers

MAX_WORKERS = 1024
START_SECONDS = 0.5  # about what a new process takes to import the package
AHEAD = 2 * MAX_WORKERS  # tasks submitted at a time: an executor does not tell its size


def sweep(
    grid: Grid | Sequence[Grid],
    *,
    methods: Iterable[str] = (DEFAULTS.method,),
    repeats: int = 3,
    seed: int = 0,
    floor: bool = False,
    executor: Executor | None = None,
    workers: int | None = None,
    file: str | PathLike[str] | None = None,
    **fixed: Any,
) -> pd.DataFrame:
    """Fit each of `methods` to `repeats` graphs at each point of `grid`: a row for every run.

    `grid` gives lists of values, such as {"rho": [0.1, 0.3], "alpha": [0.1, 1]}, and every
    combination is a point. A list of grids joins their points. `fixed` sets other parameters, such
    as n=1000. With `floor`, each graph also gets a row whose method is "bayes-floor".

    The runs go to `workers` processes (by default one for each core), or to `executor`. With
    `file`, rows are added to that CSV file as they finish, and those already in it are not run
    again. A failed fit keeps its row, with `failed` true and no error, and raises a warning.
    """
    for name in fixed:
        axis(name)
    study = design(grid, Settings(seed=seed, **fixed), methods, repeats, floor)
    check_varied(study, fixed)
    table = to_table(study, complete(study, executor, workers, file))
    if words := failures(table):
        warnings.warn(words, stacklevel=2)
    return table


def check_varied(study: Study, fixed: Iterable[str]) -> None:
    """Refuse a fixed value that no run would use."""
    for name in fixed:
        if all(name in grid for grid in study.grids):
            raise InputError(f"{name} is both varied and fixed. Leave out one of the two.")


def complete(
    study: Study,
    executor: Executor | None = None,
    workers: int | None = None,
    file: str | PathLike[str] | None = None,
    progress: Callable[[int], object] = lambda done: None,
) -> Results:
    """All of the study's results. `progress` is told how many there are, first before any work."""
    size = core_count() if workers is None else whole_number("workers", workers, 1, MAX_WORKERS)
    if executor is not None and not isinstance(executor, Executor):
        raise InputError(
            "executor must be a concurrent.futures.Executor, such as a Dask client's "
            f"get_executor(), not {repr(executor)[:60]}."
        )
    if executor is not None and workers is not None:
        raise InputError(f"An executor has its own workers, so leave out workers={workers}.")

    results = {} if file is None else resume(Path(file), study)
    progress(len(results))
    with ExitStack() as stack:
        rows = None if file is None else stack.enter_context(Path(file).open("a", encoding="utf-8"))
        pool: Any = executor or stack.enter_context(_workers_for(study, size))
        arriving = as_finished(tasks(study, results), partial(pool.submit, perform), AHEAD)
        for new in stack.enter_context(closing(arriving)):
            results |= new
            if rows:
                rows.write(csv_lines(new))
                rows.flush()
            progress(len(results))
    return results


def _workers_for(study: Study, size: int) -> Workers:
    """Light runs cannot exhaust the memory or delay Ctrl+C, so this process makes its share."""
    costs = [graph_seconds(point, study.estimators) for point in study.points.values()]
    brief = sum(costs) * study.repeats < START_SECONDS
    return Workers(1 if brief else size, joining_in=max(costs) < START_SECONDS)


def failures(table: pd.DataFrame) -> str:
    """A sentence on the runs that failed, if any did."""
    reasons = table.failure[table.failed]
    if reasons.empty:
        return ""
    return f"{len(reasons):,} of {len(table):,} runs failed, most often with: {reasons.mode()[0]}"
