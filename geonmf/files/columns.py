"""Whether an edge list has a header, and which of its columns are source, target and weight."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from geonmf.errors import InputError
from geonmf.files.names import numbered
from geonmf.files.tables import HEAD_ROWS, Table, is_number, numbers

Column = str | int  # a name, or a position counted from 0

_NODE = "node|vertex|id|name|label|user|gene|protein|author|person|actor|character|item|page"
_SOURCE = re.compile(rf"({_NODE})?(source|src|from|sender|origin|ego|citing|follower)({_NODE})*")
_TARGET = re.compile(
    rf"({_NODE})?(target|tgt|trg|dst|dest|destination|to|receiver|recipient|alter|cited|followee)"
    rf"({_NODE})*"
)
_WEIGHT = re.compile(
    r"(edge)?weights?|.*(weight|value|count|strength|score|freq|frequency|amount)s?|w|wt|n"
)
_MISSING = {"", "na", "n/a", "nan", "null", "none", "inf", "-inf", "infinity", "?", "-"}


@dataclass(frozen=True)
class Columns:
    """`source`, `target` and `weight` are among `names`. Formats with no columns have no ends."""

    names: tuple[str, ...] = ()
    source: str | None = None
    target: str | None = None
    weight: str | None = None
    header: bool = False
    notes: tuple[str, ...] = ()


def word(text: str) -> str:
    """A column's name without case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", text.lower())


def named_ends(cells: Sequence[str]) -> tuple[int, int] | None:
    """Where the row has words for source and target, if it has both."""
    words = [word(cell[:100]) for cell in cells]
    for patterns in (("source", "target"), (_SOURCE, _TARGET)):
        found = [[i for i, x in enumerate(words) if re.fullmatch(p, x)] for p in patterns]
        if all(found):
            return found[0][0], found[1][0]
    return None


def named_weight(names: Sequence[str]) -> str | None:
    found = [name for name in names if _WEIGHT.fullmatch(word(name[:100]))]
    return min(found, key=lambda name: word(name) != "weight", default=None)


def column_names(table: Table, header: bool) -> list[str]:
    """Distinct names for the columns, made up where the file gives none."""
    names: dict[str, None] = {}
    for index, cell in enumerate(table.row(0), 1):
        name = cell if header and cell else f"column {index}"
        while name in names:
            name += f" ({index})"
        names[name] = None
    return list(names)


def position(names: Sequence[str], column: Column) -> int:
    if isinstance(column, int) and 0 <= column < len(names):
        return column
    for same in (str, str.lower):
        if (name := same(str(column))) in (known := list(map(same, names))):
            return known.index(name)
    raise InputError(f"There is no column {column!r}; there are {str(list(names))[:200]}.")


def choose_columns(
    table: Table,
    columns: Sequence[Column] | None = None,
    weight: Column | None = None,
    header: bool | None = None,
    weighted: bool = True,
) -> Columns:
    """Settle each choice that the caller has left open."""
    first = table.row(0)
    if len(first) < 2:
        raise InputError(
            f"An edge list needs two columns of names, but {table.place(0).lower()} has only "
            f"{first[0][:60]!r}. Separate them with commas, tabs, semicolons or spaces."
        )
    if columns is not None and (isinstance(columns, str) or len(columns) != 2):
        raise InputError(f"columns must be a source and a target, not {columns!r}.")
    offset = int(_starts_with_row_numbers(table))
    if header is None:
        asked = any(column in first for column in [*(columns or ()), weight])
        header = asked or bool(offset) or _has_header(table)
    names = column_names(table, header)
    if columns is not None:
        source, target = (position(names, column) for column in columns)
    else:
        source, target = (header and named_ends(first)) or (offset, offset + 1)
        if header and not named_ends(first) and named_weight([names[source], names[target]]):
            raise InputError(
                f"The columns {str(names)[:200]} don't show which are the source and the target."
            )
    if source == target:
        raise InputError(f"The source and the target are both {names[source]!r}.")

    ends = (names[source], names[target])
    others = [name for name in names[offset:] if name not in ends]
    notes = [] if header else ["There is no header, so the first row is an edge."]
    chosen = None
    if weighted and weight is not None:
        if (chosen := names[position(names, weight)]) in ends:
            raise InputError(f"The column {chosen!r} can't be both a node and the weight.")
    elif weighted and header and not all(map(is_number, names[offset:])):
        chosen = named_weight(others)
    elif weighted and others:
        column = table.columns[names.index(others[0])][header:]
        if _are_times(values := numbers(column)):
            notes.append(f"The values in {others[0]!r} look like times, not weights.")
        elif not np.isnan(values).all() or is_number(first[names.index(others[0])]):
            chosen = others[0]
    notes.append(
        f"Edges join {ends[0]!r} and {ends[1]!r} in no direction, with "
        + (f"weights from {chosen!r}." if chosen else "no weights.")
    )
    if unused := [repr(name) for name in others if name != chosen]:
        notes.append(f"Columns not used: {', '.join(unused)[:200]}.")
    return Columns(tuple(names), *ends, chosen, header, tuple(notes))


def _starts_with_row_numbers(table: Table) -> bool:
    """pandas and R put them in a first column that has no name."""
    first, *rest = table.columns[0][:HEAD_ROWS].to_pylist()
    return len(table.columns) > 2 and not first and bool(rest) and all(map(str.isdigit, rest))


def _are_times(values: np.ndarray) -> bool:
    """Years, dates like 20240131, or Unix times from 1985 on, in seconds or a finer unit."""
    low, high = np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=0)
    if low > high:
        return False
    if any(5e8 * unit <= low and high < 4e9 * unit for unit in (1, 1e3, 1e6, 1e9)):
        return True
    dated = (low >= 1800 and high <= 2100) or (low >= 18000101 and high <= 21001231)
    return bool(dated and not np.nansum(values % 1))


def _has_header(table: Table) -> bool:
    """Tell a header from a first edge, or raise if nothing tells."""
    first = table.row(0)
    if is_number(first[0]) or is_number(first[1]):
        return False
    named = named_ends(first) is not None
    if named and (named_weight(first) or {"source", "target"} <= set(map(word, first))):
        return True
    below = [column[1:HEAD_ROWS].to_pylist() for column in table.columns]
    numeric = [any(cells) and all(map(is_number, filter(None, cells))) for cells in below]
    if numeric[0] and numeric[1]:
        return True
    over_numbers = any(
        is_numeric and not is_number(cell) and cell.lower() not in _MISSING
        for is_numeric, cell in zip(numeric, first, strict=True)
    )
    if over_numbers and (named or named_weight(first[2:])):
        return True
    if _recurs(table, first[:2]) or any(map(is_number, first)):
        return False
    one, two = map(word, first[:2])
    paired = re.fullmatch(rf"({_NODE}|v|col|column)+[1aiu]?", one) and one[:-1] == two[:-1]
    if over_numbers or named or paired:
        return True
    if (one, two) in (("u", "v"), ("i", "j"), ("x", "y")):
        if all(len(cell) != 1 for cell in below[0]):
            return True
    elif all(len(name) < 2 or re.search(r"\d\d|[03-9]", name) for name in first[:2]):
        return False
    ends, _ = numbered(table.columns[:2], csv=False)
    lone = np.bincount(np.concatenate(ends) + 1) == 1
    if (lone[ends[0] + 1] & lone[ends[1] + 1]).mean() > 0.5:  # most edges stand alone as it does
        return False
    raise InputError(
        f"{table.place(0)} ({first[0][:40]!r}, {first[1][:40]!r}) could be a header or an edge, "
        "as neither name comes up again. Say whether the file has a header, or begin it with "
        "the row source,target."
    )


def _recurs(table: Table, names: Sequence[str]) -> bool:
    return any(
        pc.any(pc.equal(pc.utf8_trim_whitespace(column[1:stop]), name)).as_py()
        for stop in (1000, len(table))  # the early rows nearly always settle it
        for column in table.columns[:2]
        for name in filter(None, names)
    )
