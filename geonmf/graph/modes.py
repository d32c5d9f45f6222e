"""Whether edges join things of one kind, or of two: people and events, users and films.

There are three ways to know. A graph may declare each node's side. A table has rows and columns.
A list has only its values and its header, and where those leave doubt, the user is asked.
"""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
from scipy.sparse import csr_array

from geonmf._support.arrays import Floats, Indices, Mask
from geonmf.errors import InputError
from geonmf.graph.ambiguity import ChoiceNeeded
from geonmf.graph.column_names import TOTAL, name_one_kind, words
from geonmf.graph.edges import Edges
from geonmf.graph.graph import Graph
from geonmf.graph.pairs import summed

Header: TypeAlias = tuple[str, str] | None  # what the sources and the targets are called

FEW_EDGES = 20  # with fewer, a pattern in the ids may be chance


@dataclass(frozen=True)
class EdgeChoices:
    """How edges are taken: the keywords of `read_graph` that apply to every kind of input."""

    weighted: bool = True
    two_mode: bool | None = None
    directed: bool = False
    mutual: str = "max"


def from_declared(edges: Edges, choices: EdgeChoices) -> Graph:
    """The graph of edges whose nodes may declare a side, as networkx and igraph mark it."""
    for key in ("bipartite", "type") if choices.two_mode is not False else ():
        values = edges.attributes.get(key, ())
        kinds = sorted(set(map(str, values)))
        if len(kinds) != 2 or None in values or (key == "type" and values[0] not in (0, 1)):
            continue
        second = np.array([str(value) == kinds[1] for value in values])
        if (second[edges.sources] != second[edges.targets]).all():
            turned = second[edges.sources]
            ends = np.where(turned, [edges.targets, edges.sources], [edges.sources, edges.targets])
            attributes = {name: x for name, x in edges.attributes.items() if name != key}
            edges = replace(edges, sources=ends[0], targets=ends[1], attributes=attributes)
            named = isinstance(values[0], str) and not kinds[0].isdigit()
            names = (kinds[0], kinds[1]) if named else ("left", "right")
            return edges.two_mode(np.flatnonzero(~second), np.flatnonzero(second), names)
    if choices.two_mode and np.intersect1d(edges.sources, edges.targets).size:
        raise ChoiceNeeded(
            "The nodes don't say which side they are on, by an attribute `bipartite` of 0 or 1.",
            {"the graph has one mode": {"two_mode": False}},
        )
    return from_list(edges, None, replace(choices, two_mode=bool(choices.two_mode)))


def from_list(
    edges: Edges, header: Header, choices: EdgeChoices, lone_targets: Indices | None = None
) -> Graph:
    """The graph of an edge list. A node with no edge is on the first side, or in `lone_targets`."""
    sends, receives = np.zeros((2, len(edges.nodes)), bool)
    sends[edges.sources] = receives[edges.targets] = True
    if (two_mode := choices.two_mode) is None:
        two_mode = not choices.directed and _are_two_modes(edges, header, sends, receives)
    if not two_mode:
        return edges.one_mode(choices.directed, choices.mutual)
    if lone_targets is not None:
        receives[lone_targets] = True
    first, second = np.flatnonzero(sends | ~receives), np.flatnonzero(receives)
    return edges.two_mode(first, second, header or ("left", "right"))


def from_table(
    table: csr_array,
    rows: Sequence[Hashable],
    columns: Sequence[Hashable],
    header: Header,
    choices: EdgeChoices,
) -> Graph:
    """The graph of a matrix with labelled rows and columns, which are matched by name.

    A `header` shows that the matrix was counted from a list. Its names may be empty.
    """
    for labels, side in ((rows, "rows"), (columns, "columns")):
        if len(set(labels)) < len(labels):
            twice = next(x for row, x in enumerate(labels) if x in labels[:row])
            raise InputError(f"Two {side} of the table have the same name, {twice!r}.")
    entries, notes, titles = table.tocoo(), [], header if header and all(header) else None
    weights = entries.data if choices.weighted else np.sign(entries.data)
    two_mode = choices.two_mode
    if not two_mode:
        settled = two_mode is False or choices.directed
        matched = _matched_labels(table, rows, columns, header, settled)
        if list(map(str, matched)) != list(map(str, columns)):
            notes.append(f"Columns take their rows' names: {columns[0]!r} is {matched[0]!r}.")
        position = {name: row for row, name in enumerate(dict.fromkeys([*rows, *matched]))}
        targets = np.array([position[name] for name in matched], int)
        edges = Edges(entries.row, targets[entries.col], weights, list(position))
        if not settled:
            everyone = np.arange(len(position))
            sends, receives = everyone < len(rows), np.isin(everyone, targets)
            # Unless its labels say otherwise, a table that is not square has two kinds of node.
            kinds = None if header or len(rows) == len(columns) else ("row", "column")
            kinds = titles or kinds
            two_mode = not (sends & receives).any() or _are_two_modes(edges, kinds, sends, receives)
        if not two_mode:
            return edges.one_mode(choices.directed, choices.mutual).with_earlier_notes(notes)
    edges = Edges(entries.row, len(rows) + entries.col, weights, [*rows, *columns])
    first, second = np.split(np.arange(len(edges.nodes)), [len(rows)])
    return edges.two_mode(first, second, titles or ("row", "column"))


def without_totals(
    table: csr_array, rows: list[Any], columns: list[Any]
) -> tuple[csr_array, list[Any], list[Any], list[str]]:
    """The table and its labels without outer rows or columns of totals, and notes of that."""
    notes = []
    if totals := _totals(table, list(map(str, columns))):
        notes += [f"The column {columns[x]!r} sums up the others, and is left out." for x in totals]
        kept = np.delete(np.arange(len(columns)), totals)
        table, columns = table[:, kept], [columns[x] for x in kept]
    if totals := _totals(table.T.tocsr(), list(map(str, rows))):
        notes += [f"The row {rows[x]!r} sums up the others, and is left out." for x in totals]
        kept = np.delete(np.arange(len(rows)), totals)
        table, rows = table[kept], [rows[x] for x in kept]
    return table, rows, columns, notes


def _totals(table: csr_array, labels: list[str]) -> list[int]:
    """The outer columns that hold totals or means: by their names, or the last by its values."""
    last = len(labels) - 1
    if last < 2:
        return []
    named = {x for x in (0, last - 1, last) if TOTAL.fullmatch(labels[x]) or _is_mean(labels[x])}
    return [
        index
        for index in sorted({*named, last})
        if _sums_up(
            table[:, [index]].toarray().ravel(),
            table[:, np.delete(np.arange(len(labels)), [*named, index])],
            labels[index],
        )
    ]


def _is_mean(label: str) -> bool:
    return label.lower() in ("mean", "average")


def _sums_up(column: Floats, rest: csr_array, label: str) -> bool:
    if not rest.shape[1]:
        return False
    several = np.count_nonzero(np.diff(rest.indptr) > 1) > 1 and any(map(str.isalpha, label))
    if _is_mean(label):
        fits = np.isclose(column, rest.mean(axis=1), atol=0.05)  # it may be rounded
    elif TOTAL.fullmatch(label):
        fits = column >= rest.max(axis=1).toarray()
    else:
        fits = np.isclose(column, rest.sum(axis=1)) & (several or label == "All")
    empty_corner = column[-1] == 0 and len(column) > 4  # where a row of totals meets the column
    return bool(column.any() and fits[:-1].all() and (fits[-1] or empty_corner))


def _matched_labels(
    table: csr_array,
    rows: Sequence[Hashable],
    columns: Sequence[Hashable],
    header: Header,
    one_mode: bool,
) -> Sequence[Hashable]:
    """The columns' labels, as the rows spell them wherever they stand for the same nodes."""
    exact = {str(name): name for name in rows}
    matched = [exact.get(str(name), name) for name in columns]
    if len(rows) != len(columns) or set(matched) == set(rows):
        return matched
    plain = {"".join(words(str(name))): name for name in rows}
    keys = ["".join(words(str(name))) for name in columns]
    if len(plain) == len(rows) and set(keys) == set(plain):
        return [plain[key] for key in keys]
    if header:  # as pandas.crosstab gives: the labels are values, and their order means nothing
        return matched
    # R writes the column of 101 as X101, and unnamed columns as V1, V2 and so on.
    alike = sum(
        key in (row, f"x{row}", f"v{place}", f"x{place}")
        for place, (row, key) in enumerate(zip(plain, keys, strict=False), 1)
    )
    looped, n = table.diagonal().any(), len(rows)
    symmetric = table.nnz > looped * n and not (table != table.T).nnz
    if 2 * alike > n or (symmetric and n > (5 if looped else 2)):
        return rows
    if not set(matched).isdisjoint(rows) or (looped and not one_mode):
        return matched
    if one_mode or table.nnz >= 5 * n:  # by chance, about five entries would be on the diagonal
        return rows
    names = f"such as {rows[0]!r} and {columns[0]!r}"
    raise _ask(f"The table is square, but its rows and columns have different names, {names}.")


def _are_two_modes(edges: Edges, header: Header, sends: Mask, receives: Mask) -> bool:
    """Weigh the evidence, given which nodes are among the sources and among the targets."""
    two_kinds = header is not None and not name_one_kind(*header)
    counts, shared = (int(x.sum()) for x in (sends, receives)), sends & receives
    fewer, more = sorted(counts)
    if not shared.any():
        # A star or a few separate edges share no names either, but in those one end never repeats.
        repeats = len(edges.sources) - more, 2 * len(edges.sources) - fewer - more
        repeated = repeats[0] > 0 and repeats[1] > 2
        return fewer > 1 and (two_kinds or (repeated and not _in_one_series(edges)))
    if header is not None and not two_kinds:
        return False
    one, other = map(repr, header) if header else ("The first column", "the second")
    problem = f"{one} and {other} share ids, such as {edges.nodes[int(shared.argmax())]!r}."
    try:
        ids = np.array([int(str(name)) for name in edges.nodes], float)
    except (ValueError, OverflowError):
        # Names rarely collide by chance, so a shared name is one node, unless very few are shared.
        if two_kinds and 10 * np.count_nonzero(shared) < fewer:
            raise _ask(problem) from None
        return False
    if (verdict := _numbered_apart(edges, ids, sends, receives, two_kinds)) is None:
        raise _ask(problem)
    return verdict


def _in_one_series(edges: Edges) -> bool:
    """Whether sources and targets are mixed in one order of names, and so differ only by chance.

    That shows in pairs that are all sorted, or in a few names such as n1, n2 and n3.
    """
    u, v, stems = edges.sources, edges.targets, set()
    if len(u) < FEW_EDGES:
        names = [re.sub(r"\d+", lambda x: x[0].zfill(20), str(name)) for name in edges.nodes]
        ranks = np.unique(names, return_inverse=True)[1]
        u, v, stems = ranks[u], ranks[v], {name.rstrip("0123456789") for name in names}
    mixed = u.max() > v.min() and v.max() > u.min()
    return bool(mixed or any(stems) if len(stems) == 1 else mixed and (u < v).all())


def _numbered_apart(
    edges: Edges, ids: Floats, sends: Mask, receives: Mask, two_kinds: bool
) -> bool | None:
    """Whether sources and targets that share numbers are two kinds; None if it is unclear."""
    shared, more = sends & receives, int(np.maximum(sends.sum(), receives.sum()))
    # Two kinds that are each numbered from 1 share their low numbers, and one of them stops short.
    last = min(ids[sends].max(), ids[receives].max())
    stops_short = np.mean(ids > last) > 0.1 and np.mean(shared[ids <= last]) > 0.3
    m = len(edges.sources)
    if not two_kinds and not (stops_short and m >= max(FEW_EDGES, more + 1)):
        return False
    u, v = ids[edges.sources], ids[edges.targets]
    rising = (u < v)[np.maximum(u, v) <= last]
    loops = int(np.count_nonzero(u == v))
    if not loops and len(set(rising)) < 2 and (len(rising) >= FEW_EDGES / 2 or not two_kinds):
        return False  # each pair is written in order, which makes sense only within one kind
    # If the numberings are unrelated, user 18 rates film 18 as often as chance has it.
    degrees = [np.bincount(end, minlength=len(ids)) for end in (edges.sources, edges.targets)]
    chance = float(degrees[0] @ degrees[1]) / max(m, 1)
    listed = summed(edges.sources, edges.targets, None, (len(ids),) * 2)
    returned = (listed.multiply(listed.T).nnz - listed.diagonal().sum()) / max(len(rising), 1)
    if m >= FEW_EDGES and not loops and returned > (0.9 if stops_short else 0.3):
        return False  # pairs come back in the other direction
    if chance >= 5 and loops < chance / 10 and not (two_kinds and stops_short):
        return False
    if stops_short and m >= FEW_EDGES and loops >= max(3, chance / 3) and returned < 0.9:
        return True
    return None


def _ask(problem: str) -> ChoiceNeeded:
    return ChoiceNeeded(
        problem,
        {
            "they are two kinds of node, such as users and films": {"two_mode": True},
            "they are the same nodes": {"two_mode": False},
        },
    )
