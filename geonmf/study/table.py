"""A study's results as a tidy table, and as the lines of a CSV file."""

import csv
import io
from collections.abc import Iterable
from typing import Any

import pandas as pd

from geonmf.study.design import KEY_COLUMNS, Study, column_defaults
from geonmf.study.outcome import OUTCOME_COLUMNS, Key, Outcome, Results

COLUMNS = (*KEY_COLUMNS, *OUTCOME_COLUMNS)


def columns_of(study: Study) -> tuple[str, ...]:
    """The usual columns, then one for each of the user's measures."""
    return (*COLUMNS, *study.measures)


def to_table(study: Study, results: Results) -> pd.DataFrame:
    """A row for every run. One that is yet to come has no error, and has not failed."""
    blank = Outcome()
    rows = [_row(study, key, results.get(key, blank)) for key in study.runs()]
    return pd.DataFrame(rows, columns=columns_of(study))


def to_csv(study: Study, results: Results) -> str:
    """The finished runs, as a file that `resume` takes."""
    finished = {key: results[key] for key in study.runs() if key in results}
    return csv_line(columns_of(study)) + csv_lines(study, finished)


def csv_lines(study: Study, results: Results) -> str:
    """A line for each of these results, with no header."""
    return "".join(csv_line(_row(study, *result)) for result in results.items())


def csv_line(values: Iterable[object]) -> str:
    """Numbers have all their digits, and NaN is blank."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerow(x if x == x else "" for x in values)
    return text.getvalue()


def with_all_controls(table: pd.DataFrame) -> pd.DataFrame:
    """A table from before some controls existed, with their columns at their defaults."""
    return table.assign(**column_defaults(table))


def _row(study: Study, key: Key, outcome: Outcome) -> tuple[Any, ...]:
    *usual, measured = outcome
    return (*key, *usual, *(measured or [float("nan")] * len(study.measures)))
