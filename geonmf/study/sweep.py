"""`geonmf.sweep`: run a study to its end."""

import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack, closing
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from geonmf._support.threads import core_count
from geonmf.errors import InputError, whole_number
from geonmf.settings import DEFAULTS
from geonmf.study.cost import graph_seconds
from geonmf.study.design import Grid, Study, axis, design
from geonmf.study.estimators import Measures, Methods
from geonmf.study.outcome import Results
from geonmf.study.resuming import locked, resume
from geonmf.study.runs import perform
from geonmf.study.schedule import as_finished, tasks
from geonmf.study.table import csv_lines, to_table
from geonmf.study.workers import Workers

MAX_WORKERS = 1024
START_SECONDS = 0.5  # about what a new process takes to import the package
AHEAD = 2 * MAX_WORKERS  # tasks submitted at a time: an executor does not tell its size


def sweep(
    grid: Grid | Sequence[Grid],
    *,
    methods: Methods = (DEFAULTS.method,),
    repeats: int = 3,
    seed: int = 0,
    floor: bool = False,
    measures: Measures = (),
    executor: Executor | None = None,
    workers: int | None = None,
    file: str | PathLike[str] | None = None,
    **fixed: Any,
) -> pd.DataFrame:
    """Fit methods to simulated graphs over a grid of settings, and score each fit.

    All methods get the same graphs. A run's result depends on its settings and seed alone.

    Parameters
    ----------
    grid : dict, or list of dicts
        Lists of values by parameter, such as ``{"rho": [0.1, 0.3], "alpha": [0.1, 1]}``. Every
        combination is a point. A list of grids joins their points.
    methods : list or dict
        Each is a name in `METHODS`, a function ``f(adjacency, k)`` that returns an n × K array, or
        a pair of either and a dict of its options. A function's rows go under its ``__name__``; the
        keys of a dict give other names.
    repeats : int
        How many graphs are drawn at each point.
    seed : int
        Of the first graph at each point. The others' seeds are made from it.
    floor : bool
        Whether each graph also gets a row for its Bayes floor, under the method "bayes-floor".
    measures : list or dict
        Functions ``f(fit, sample)`` that return a number. Each gets a column, named as methods are.
        The fit's communities are in the truth's order.
    executor : concurrent.futures.Executor, optional
        Makes the runs in place of our workers, such as a Dask client's ``get_executor()``.
    workers : int, optional
        How many processes make the runs. By default, one for each core.
    file : str or path, optional
        A CSV file that gets each row as it finishes. Rows that it holds are not made again.
    **fixed
        Values of the parameters that are not varied, such as ``n=1000``, or ``block=B`` for a
        matrix, which also sets K.

    Returns
    -------
    pandas.DataFrame
        A row for each point, draw and method: its settings, `error` and the other measures, and
        `failed` with the reason in `failure`. docs/sweeps.md lists the columns.

    Warns
    -----
    UserWarning
        If any run failed, since pandas leaves its blank error out of a mean.

    Examples
    --------
    >>> import geonmf
    >>> table = geonmf.sweep({"rho": [0.2, 1]}, n=300, methods=["geonmf", "spacl"], repeats=2)
    >>> len(table)
    8
    >>> float(table.groupby("rho").error.mean().idxmin())
    1.0
    """
    for name in fixed:
        axis(name)
    study = design(grid, {**fixed, "seed": seed}, methods, repeats, floor, measures)
    table = to_table(study, complete(study, executor, workers, file))
    if words := failures(table):
        warnings.warn(words, stacklevel=2)
    return table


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

    with ExitStack() as stack:
        results, rows = {}, None
        if file is not None:
            stack.enter_context(locked(path := Path(file)))
            results = resume(path, study)
            rows = stack.enter_context(path.open("a", encoding="utf-8", newline=""))
        progress(len(results))
        pool: Any = executor or stack.enter_context(closing(_workers_for(study, size)))
        arriving = as_finished(tasks(study, results), partial(pool.submit, perform), AHEAD)
        for new in map(study.with_fingerprints, stack.enter_context(closing(arriving))):
            results |= new
            if rows:
                rows.write(csv_lines(study, new))
                rows.flush()
            progress(len(results))
    return results


def _workers_for(study: Study, size: int) -> Workers:
    """Light runs cannot exhaust the memory or delay Ctrl+C, so this process makes its share."""
    if study.measures or any(each.is_function for each in study.methods.values()):
        return Workers(size)  # what a user's code will do is not known
    costs = [graph_seconds(point, study.names) for point in study.points.values()]
    brief = sum(costs) * study.repeats < START_SECONDS
    return Workers(1 if brief else size, including_caller=max(costs) < START_SECONDS)


def failures(table: pd.DataFrame) -> str:
    """A sentence on the runs that failed, if any did."""
    reasons = table.failure[table.failed]
    if reasons.empty:
        return ""
    methods = ", ".join(table.method[table.failed].unique())
    count = f"{len(reasons):,} of {len(table):,} runs failed ({methods})"
    return f"{count}, most often with: {reasons.mode()[0]}"


def missing_floors(table: pd.DataFrame) -> str:
    """Why some of the floor's rows are blank, if any are."""
    return " ".join(table.failure[~table.failed & (table.failure != "")].unique())
