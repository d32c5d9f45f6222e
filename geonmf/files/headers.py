"""Whether a list's first row is a header: an edge's names come up again, and a header's don't."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from geonmf.files.evidence import MAX_CANDIDATES
from geonmf.files.names import MISSING, numbered
from geonmf.files.rows import HEAD_ROWS, is_number
from geonmf.files.tables import Table, numbers
from geonmf.graph.ambiguity import ChoiceNeeded
from geonmf.graph.column_names import name_one_kind, named_ends, words

_NOUN = re.compile("(node|id|name|user|item|person|actor|author|event|paper|film|gene|word)(id)?")


def has_header(table: Table) -> bool:
    """Tell a header from a first edge by the strongest evidence that there is, or else ask."""
    first = table.row(0)[:MAX_CANDIDATES]
    below = [column[1:HEAD_ROWS].to_pylist() for column in table.columns[:MAX_CANDIDATES]]
    for evidence in (_by_convention, _by_recurrence, _by_numbers, _by_spelling):
        if (verdict := evidence(table, first, below)) is not None:
            return verdict
    ends, _ = numbered(table.columns[:2], table.format)
    once = np.bincount(np.concatenate(ends) + 1) == 1
    alone = once[ends[0] + 1] & once[ends[1] + 1]  # edges whose names come nowhere else
    if table.widths is not None or not alone[0] or alone.mean() > 0.5:
        return False
    raise _ask(table, "as neither name comes up again")


def _by_convention(table: Table, first: list[str], below: list[list[str]]) -> bool | None:
    """What programs write: source and target, an empty corner, numbered columns, or counts."""
    empty_corner = not first[0] and len(first) > 2 and all(below[0])
    if empty_corner or {"source", "target"} <= set(_keys(table)):
        return True
    if table.heading or (len(table) == 1 and not named_ends(first)):
        return False
    if _texts(first):
        return None
    numbered_by_pandas = first == list(map(str, range(len(first))))
    over_words = not any(map(is_number, below[0] + below[1]))
    return (numbered_by_pandas and over_words) or _counts_what_follows(table)


def _by_recurrence(table: Table, first: list[str], _: list[list[str]]) -> bool | None:
    """A word that comes up again is a node's name, unless it is in a copy of the header."""
    texts, named = pa.array(_texts(first)), bool(named_ends(first))
    again = np.array([pc.is_in(x[1:], texts).to_numpy() for x in table.columns[: len(first)]])
    if (again.any(axis=0) & ~(again.all(axis=0) & named)).any():
        return False
    return True if named else None


def _by_numbers(_: Table, first: list[str], below: list[list[str]]) -> bool | None:
    """A word above numbers is a heading, and a number above numbers is not."""
    texts, columns = _texts(first), list(zip(first, below, strict=True))
    over_numbers = [
        any(map(is_number, cells)) and all(is_number(x) or x in {*MISSING, top} for x in cells)
        for top, cells in columns
        if top in texts
    ]
    if len(texts) > 1 and all(over_numbers):
        return True
    if any(is_number(top) and any(map(is_number, cells)) for top, cells in columns):
        return False
    return True if any(over_numbers) else None


def _by_spelling(table: Table, first: list[str], below: list[list[str]]) -> bool | None:
    """Whether the first row is spelled as headings are, or as the names below it are."""
    names, stem = below[0] + below[1], first[0].removesuffix("1")
    if first[1] == f"{stem}2" and not any(name.startswith(stem) for name in names):
        return True  # node1,node2 above names of another kind
    shapes = {_shape(name) for name in names if name}
    alike = [_shape(cell) in shapes for cell in first[:2]]
    if all(alike) and all(re.search(r"^.$|\d", cell) for cell in first[:2]):
        return False  # names like n17 or a, above others like them
    unlike = len(table) > 3 and not any(alike) and len(shapes) <= 2
    paired = any(map(name_one_kind, first, first[1:]))
    return True if unlike or paired or any(map(_NOUN.fullmatch, _keys(table))) else None


def _texts(cells: list[str]) -> list[str]:
    return [cell for cell in cells if cell not in MISSING and not is_number(cell)]


def _keys(table: Table) -> list[str]:
    """The first row's cells, without case or punctuation."""
    return ["".join(words(cell)) for cell in table.row(0)[:100]]


def _shape(name: str) -> str:
    """The kinds of letter in a name: Ann and Bob have one shape, and n17 and n4 another."""
    name = re.sub(r"[a-z]+", "aa" if len(name) > 1 else "a", re.sub(r"[A-Z]+", "A", name))
    return re.sub(r"\d+", "9", name)


def _counts_what_follows(table: Table) -> bool:
    """Whether a first row of numbers gives the numbers of nodes and of edges."""
    (n, *others), m = table.row(0), len(table) - 1
    if m < 3 or str(m) not in others or not n.isdecimal():
        return False
    nodes = np.unique([numbers(column[1:]) for column in table.columns[:2]])
    counts = bool(len(nodes) <= float(n) <= nodes[-1] + 1)
    if counts and m in nodes and float(n) in nodes:
        raise _ask(table, "as it counts the nodes and the edges below it")
    return counts


def _ask(table: Table, reason: str) -> ChoiceNeeded:
    one, other = (cell[:40] for cell in table.row(0)[:2])
    return ChoiceNeeded(
        f"{table.place(0)} ({one!r}, {other!r}) could be a header or an edge, {reason}.",
        {"the first row is a header": {"header": True}, "it is an edge": {"header": False}},
    )
