"""Whether an edge list has a header, and which of its columns are source, target and weight."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from geonmf.errors import InputError
from geonmf.files.names import numbered
from geonmf.files.rows import HEAD_ROWS, is_number
from geonmf.files.tables import Table, numbers

Column = str | int  # a name, or a position counted from 0

_NODE = "node|vertex|id|name|label|user|gene|protein|author|person|actor|character|item|page"
_SOURCE = re.compile(rf"({_NODE})?(source|src|from|sender|origin|ego|citing|follower)({_NODE})*")
_TARGET = re.compile(
    rf"({_NODE})?(target|tgt|trg|dst|dest|destination|to|receiver|recipient|alter|cited|followee)"
    rf"({_NODE})*"
)
_WEIGHT = re.compile(
    r"(?![pq]value|.*account)"
    r"(.*(weight|value|count|strength|score|freq|frequency|amount|similarity)s?|w|wt|n)"
)
_ARROWS = {"->", "-->", "--", "-", "<->", "→", "↔", "pp"}  # the last is from Cytoscape's SIF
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
    layout: str | None = None


def word(text: str) -> str:
    """A column's name without case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", text.lower())


def named_ends(cells: Sequence[str]) -> tuple[int, int] | None:
    """Where the row has words for source and target, if it has both."""
    words = [word(cell[:100]) for cell in cells[:100]]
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
    cells = table.row(0) if header else table.heading or [""] * len(table.columns)
    for index, cell in enumerate(cells, 1):
        name = cell or f"column {index}"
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
        asked = any(x in first and not is_number(str(x)) for x in [*(columns or ()), weight])
        header = asked or bool(offset) or _has_header(table)
    names = column_names(table, header)
    if columns is None:
        source, target = named_ends(names) or _unnamed_ends(table, names, offset)
    else:
        source, target = (position(names, column) for column in columns)
    if source == target:
        raise InputError(f"The source and the target are both {names[source]!r}.")

    ends = (names[source], names[target])
    others = [name for name in names[offset:] if name not in ends]
    notes = [] if header else ["There is no header, so the first row is an edge."]
    if table.heading and not header:
        notes = ["The columns take their names from the comment above them."]
    chosen = None
    if weighted and weight is not None:
        if (chosen := names[position(names, weight)]) in ends:
            raise InputError(f"The column {chosen!r} can't be both a node and the weight.")
    elif weighted and (header or table.heading) and not all(map(is_number, names[offset:])):
        chosen = named_weight(others)
    elif weighted and (after := max(source, target) + 1) < len(names):
        if _are_times(values := numbers(table.columns[after][header:])):
            notes.append(f"The values in {names[after]!r} look like times, not weights.")
        elif not np.isnan(values).all() or is_number(first[after]):
            chosen = names[after]
    notes.append(
        f"Edges join {ends[0]!r} and {ends[1]!r} in no direction, with "
        + (f"weights from {chosen!r}." if chosen else "no weights.")
    )
    if unused := [repr(name) for name in others if name != chosen]:
        notes.append(f"Columns not used: {', '.join(unused)[:200]}.")
    return Columns(tuple(names), *ends, chosen, header, tuple(notes), "edges")


def _unnamed_ends(table: Table, names: Sequence[str], offset: int) -> tuple[int, int]:
    """The first two columns, unless that is plainly wrong."""
    if named_weight(names[offset : offset + 2]):
        raise InputError(
            f"The columns {str(names)[:200]} don't show which are the source and the target."
        )
    last = table.row(len(table) - 1)
    if last[0][:1] in ("(", "[") and last[0][-1] not in ")]" and last[-1][-1:] in (")", "]"):
        raise InputError("Take the brackets off the edges, and give each a line such as a,b.")
    if len(names) > 2 and {x.strip() for x in table.columns[1][:HEAD_ROWS].to_pylist()} <= _ARROWS:
        return 0, 2
    return offset, offset + 1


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
    below = [column[1:HEAD_ROWS].to_pylist() for column in table.columns]
    numeric = [any(cells) and all(map(is_number, filter(None, cells))) for cells in below]
    over_numbers = any(
        is_numeric and not is_number(cell) and cell.lower() not in _MISSING
        for is_numeric, cell in zip(numeric, first, strict=True)
    )
    named = named_ends(first) is not None
    if _is_plain_header(first) or (over_numbers and (named or named_weight(first[2:]))):
        return True
    for row, cells in enumerate(zip(*below, strict=True), 1):
        if _is_plain_header(cells):
            raise InputError(
                f"{table.place(row)} looks like a header, but the rows above it look like edges. "
                "Remove them, or say whether the file has a header."
            )
    if is_number(first[0]) or is_number(first[1]):
        return False
    if {*first[:2]} & {cell.strip() for cell in below[0] + below[1]}:
        return False  # the early rows nearly always settle it
    ends, _ = numbered(table.columns[:2], csv=False)
    once = np.bincount(np.concatenate(ends) + 1) == 1
    alone = once[ends[0] + 1] & once[ends[1] + 1]  # edges whose names come nowhere else
    if not alone[0] or (any(map(is_number, first)) and not (numeric[0] and numeric[1])):
        return False
    one, two = (word(name[:100]) for name in first[:2])
    paired = re.fullmatch(rf"({_NODE}|v|col|column)+[1aiu]?", one) and one[:-1] == two[:-1]
    if over_numbers or named or paired:
        return True
    if (one, two) in (("u", "v"), ("i", "j"), ("x", "y")):
        if below[0] and all(len(cell) != 1 for cell in below[0]):
            return True
    elif all(len(name) < 2 or re.search(r"\d\d|[03-9]", name) for name in first[:2]):
        return False
    if alone.mean() > 0.5:
        return False
    raise InputError(
        f"{table.place(0)} ({first[0][:40]!r}, {first[1][:40]!r}) could be a header or an edge, "
        "as neither name comes up again. Say whether the file has a header, or begin it with "
        "the row source,target."
    )


def _is_plain_header(cells: Sequence[str]) -> bool:
    return {"source", "target"} <= set(map(word, cells[:100]))
