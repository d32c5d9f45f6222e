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
    """Tell a header from a first edge, or ask if nothing tells."""
    first, columns = table.row(0)[:MAX_CANDIDATES], table.columns[:MAX_CANDIDATES]
    below = [column[1:HEAD_ROWS].to_pylist() for column in columns]
    keys, named = ["".join(words(cell)) for cell in table.row(0)[:100]], named_ends(first)
    if {"source", "target"} <= set(keys) or (not first[0] and len(first) > 2 and all(below[0])):
        return True  # pandas and R leave the corner empty
    if table.heading or (len(table) == 1 and not named):
        return False
    if not (texts := [cell for cell in first if cell not in MISSING and not is_number(cell)]):
        numbered_by_pandas = first == list(map(str, range(len(first))))
        over_words = not any(map(is_number, below[0] + below[1]))
        return (numbered_by_pandas and over_words) or _counts_what_follows(table)
    again = np.array([pc.is_in(x[1:], pa.array(texts)).to_numpy() for x in columns])
    if (again.any(axis=0) & ~(again.all(axis=0) & bool(named))).any():  # a copy of it is no sign
        return False

    over_numbers = [
        any(map(is_number, cells)) and all(is_number(x) or x in {*MISSING, top} for x in cells)
        for top, cells in zip(first, below, strict=True)
        if top in texts
    ]
    if named or (len(texts) > 1 and all(over_numbers)):
        return True
    if any(is_number(top) and any(map(is_number, x)) for top, x in zip(first, below, strict=True)):
        return False
    if any(over_numbers):
        return True
    stem = first[0].removesuffix("1")
    if first[1] == f"{stem}2" and not any(cell.startswith(stem) for cell in below[0] + below[1]):
        return True  # node1,node2 above names of another kind
    shapes = {_shape(cell) for cell in below[0] + below[1] if cell}
    alike = [_shape(cell) in shapes for cell in first[:2]]
    if all(alike) and all(re.search(r"^.$|\d", cell) for cell in first[:2]):
        return False  # names like n17 or a, above others like them
    unlike = len(table) > 3 and not any(alike) and len(shapes) <= 2
    if unlike or any(map(name_one_kind, first, first[1:])) or any(map(_NOUN.fullmatch, keys)):
        return True
    ends, _ = numbered(columns[:2], table.format)
    once = np.bincount(np.concatenate(ends) + 1) == 1
    alone = once[ends[0] + 1] & once[ends[1] + 1]  # edges whose names come nowhere else
    if table.widths is not None or not alone[0] or alone.mean() > 0.5:
        return False
    raise _ask(table, "as neither name comes up again")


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
