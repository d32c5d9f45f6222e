"""A study's CSV file, which grows as runs finish, and from which the study goes on later."""

import csv
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from geonmf.errors import InputError
from geonmf.files.writing import check_outputs, write_whole
from geonmf.settings import CONTROLS
from geonmf.study.design import FIRST_HEADER, KEY_COLUMNS, Study, column_defaults
from geonmf.study.outcome import OUTCOME_COLUMNS, Key, Outcome, Results
from geonmf.study.table import COLUMNS, columns_of, csv_line, csv_lines

MAX_HEADER_LENGTH = 100_000
_NUMBERS = OUTCOME_COLUMNS[: OUTCOME_COLUMNS.index("failed")]


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other studies from this file. Raises InputError if one has it, or it is unwritable."""
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not a file, so a study cannot be kept in it.")
    check_outputs([path])
    marker = path.resolve().with_name(f".{path.resolve().name}.lock")
    try:
        held = FileLock(marker).acquire(blocking=False)
    except Timeout:
        raise InputError(
            f"Another sweep is writing {path}. Wait, or choose another file."
        ) from None
    with held:
        try:
            yield
        finally:
            with suppress(OSError):  # Windows refuses while it is open
                marker.unlink()


def resume(path: Path, study: Study) -> Results:
    """The runs that the file holds. It is left with today's columns and whole lines only.

    Runs that did not finish or were cut short as they were written, and failures of a user's own
    code, are taken out to be made again. A file that holds anything other than runs of this study
    is refused, and left as it is.
    """
    with path.open("a+", encoding="utf-8-sig", errors="replace") as file:
        file.seek(0)
        header = file.readline(MAX_HEADER_LENGTH)
        columns = _checked_columns(header, study, path)
        *lines, cut = file.read().split("\n")

    found, wanted = {}, set(study.runs())
    for number, line in enumerate(lines, 2):
        key, outcome = _parsed(line, columns, study, f"Line {number:,} of {path}")
        if key not in wanted:
            raise InputError(
                f"{path} holds another study: line {number:,} is not a run of this one. "
                "Choose another file, or a study that includes all of its runs."
            )
        if outcome.unfinished or (outcome.failed and outcome.fingerprint):
            continue
        if outcome.fingerprint != study.fingerprints[key[-1]]:
            raise InputError(
                f"{path} holds runs of {key[-1]} that were made with other code, options or "
                "measures. Choose another file, or delete those rows to make them again."
            )
        found[key] = outcome
    if cut and not _starts_a_run(cut, columns, study):
        raise InputError(f"The last line of {path} is not a run of this study.")
    current = csv_line(columns_of(study))
    if header != current or cut or len(found) < len(lines):
        write_whole(path, (current + csv_lines(study, found)).encode())
    return found


def _checked_columns(header: str, study: Study, path: Path) -> list[str]:
    if any(whole.startswith(header) for whole in (FIRST_HEADER, csv_line(columns_of(study)))):
        return list(columns_of(study))  # today's header, or one that was cut short
    columns = next(csv.reader([header]))
    if not set(FIRST_HEADER.split(",")) <= set(columns):
        raise InputError(f"{path} is not a sweep's table. Choose another file.")
    if others := (set(columns) - set(COLUMNS)) ^ set(study.measures):
        raise InputError(
            f"{path} holds another study: only one of the two has the column {min(others)[:60]!r}. "
            "Choose another file, or the same measures."
        )
    return columns


def _parsed(line: str, columns: list[str], study: Study, where: str) -> tuple[Key, Outcome]:
    try:
        cells = dict(zip(columns, next(csv.reader([line])), strict=True))
        values = column_defaults(cells) | {
            name: CONTROLS[name].parsed(name, cells[name])
            for name in KEY_COLUMNS[:-1]
            if name in cells
        }
        numbers = {name: float(cells[name] or "nan") for name in _NUMBERS}
        measured = tuple(float(cells[name] or "nan") for name in study.measures)
    except (ValueError, csv.Error) as error:
        raise InputError(f"{where} is not a row of a sweep's table: {line[:60]!r}.") from error
    outcome = Outcome(
        **numbers,
        failed=cells["failed"].lower() == "true",
        failure=cells["failure"],
        fingerprint=cells.get("fingerprint", ""),
        measured=measured,
    )
    return (*(values[name] for name in KEY_COLUMNS[:-1]), cells["method"]), outcome


def _starts_a_run(text: str, columns: list[str], study: Study) -> bool:
    positions = [KEY_COLUMNS.index(name) for name in columns if name in KEY_COLUMNS]
    starts = (csv_line(key[at] for at in positions).replace("\n", ",") for key in study.runs())
    return any(start.startswith(text[: len(start)]) for start in starts)
