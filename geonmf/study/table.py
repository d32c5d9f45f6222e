"""A study's results as a tidy table, and as a CSV file that grows while the study runs."""

import csv
import io
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from geonmf.errors import InputError
from geonmf.files.writing import write_whole
from geonmf.settings import CONTROLS
from geonmf.study.design import KEY_COLUMNS, Key, Study
from geonmf.study.runs import Outcome, Results

COLUMNS = (*KEY_COLUMNS, *Outcome._fields)
HEADER = ",".join(COLUMNS) + "\n"


def to_table(study: Study, results: Results) -> pd.DataFrame:
    """A row for every run. One that is yet to come has no error, and has not failed."""
    blank = Outcome()
    return pd.DataFrame([key + results.get(key, blank) for key in study.runs()], columns=COLUMNS)


def to_csv(study: Study, results: Results) -> str:
    """The finished runs, as a file that `resume` takes."""
    return HEADER + csv_lines({key: results[key] for key in study.runs() if key in results})


def csv_lines(results: Results) -> str:
    return "".join(_line(key + outcome) for key, outcome in results.items())


def resume(path: Path, study: Study) -> Results:
    """The runs that the file holds. It is left with whole lines only, ready to be added to.

    Runs that were lost, or cut short as they were written, are taken out to be made again. A file
    that holds anything other than runs of this study is refused, and left as it is.
    """
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not a file, so a study cannot be kept in it.")
    with path.open("a+", encoding="utf-8", errors="replace") as file:
        file.seek(0)
        if not HEADER.startswith(header := file.readline(len(HEADER))):
            raise InputError(f"{path} is not a sweep's table. Choose another file.")
        *lines, cut = file.read().split("\n")

    found, wanted = {}, set(study.runs())
    for number, line in enumerate(lines, 2):
        key, outcome = _parsed(line, f"Line {number:,} of {path}")
        if key not in wanted:
            raise InputError(
                f"{path} holds another study: line {number:,} is not a run of this one. "
                "Choose another file, or a study that includes all of its runs."
            )
        if not outcome.lost:
            found[key] = outcome
    starts = (_line(key).replace("\n", ",") for key in study.runs())
    if not any(start.startswith(cut[: len(start)]) for start in starts):
        raise InputError(f"The last line of {path} is not a run of this study.")
    if header != HEADER or cut or len(found) < len(lines):
        write_whole(path, (HEADER + csv_lines(found)).encode())
    return found


def _line(values: Iterable[object]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerow(x if x == x else "" for x in values)
    return text.getvalue()


def _parsed(line: str, where: str) -> tuple[Key, Outcome]:
    try:
        cells = dict(zip(COLUMNS, next(csv.reader([line])), strict=True))
        key = [CONTROLS[name].parsed(name, cells[name]) for name in KEY_COLUMNS[:-1]]
        numbers = {name: float(cells[name] or "nan") for name in Outcome._fields[:-2]}
    except (ValueError, csv.Error) as error:
        raise InputError(f"{where} is not a row of a sweep's table: {line[:60]!r}.") from error
    outcome = Outcome(**numbers, failed=cells["failed"].lower() == "true", failure=cells["failure"])
    return (*key, cells["method"]), outcome
