"""Known groups, from a second file or a node attribute, to colour plots and to score a fit."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from geonmf._support.arrays import Floats, Indices, Mask
from geonmf.errors import InputError
from geonmf.files.columns import Column, column_names, named_weight, position, word
from geonmf.files.exports import MAIN_COLUMN
from geonmf.files.formats import Source
from geonmf.files.limits import LIBRARY_LIMITS, Limits
from geonmf.files.names import numbered, tidy_name, unguarded
from geonmf.files.reading import parse_file
from geonmf.files.rows import HEAD_ROWS, is_number
from geonmf.files.tables import Table, checked_amounts
from geonmf.graph.graph import Graph
from geonmf.model.mmsb import MAX_COMMUNITIES

_NODE = re.compile(r"(node|vertex)(id|name)?|id|name|label")
_GROUP = re.compile(r"group|community|(modularity)?class|cluster|category|label|type|faction")


@dataclass(frozen=True, eq=False)
class Groups:
    """`memberships` is n × G in the graph's order. `known` rows sum to 1, and the rest are 0."""

    names: tuple[str, ...]
    memberships: Floats
    known: Mask
    notes: tuple[str, ...] = ()


def group_attributes(graph: Graph, most: int = 50) -> list[str]:
    """The attributes that could be groups: those with a few values, which repeat."""
    return [
        name
        for name, values in graph.attributes.items()
        if 2 <= len({str(x) for x in values if x is not None}) <= min(most, len(values) // 2)
    ]


def groups_from_attribute(graph: Graph, name: str, limits: Limits = LIBRARY_LIMITS) -> Groups:
    if name not in graph.attributes:
        raise InputError(f"There is no node attribute {name!r}, only {list(graph.attributes)}.")
    labels = ["" if x is None or x != x else tidy_name(x) for x in graph.attributes[name]]
    names = sorted(set(labels) - {""}, key=lambda x: (int(x) if x.isdecimal() else np.inf, x))
    index = {label: column for column, label in enumerate(names)}
    groups = np.array([index.get(label, -1) for label in labels], dtype=int)
    memberships = _zeros(len(labels), len(names), limits)
    memberships[groups >= 0, groups[groups >= 0]] = 1
    return _groups(names, memberships, [])


def read_groups(
    source: Source,
    nodes: Sequence[Hashable],
    *,
    name: str | None = None,
    column: Column | None = None,
    encoding: str = "utf-8",
    limits: Limits = LIBRARY_LIMITS,
) -> Groups:
    """Read a table of node,group or node,group,weight, or of nodes with a column for each group.

    `column` names the group's column, in a table that has several which could be it.
    """
    table = parse_file(source, name=name, encoding=encoding, limits=limits, is_header=_is_header)
    if not isinstance(table, Table) or len(table.columns) < 2:
        raise InputError("Groups must be a table with a column of nodes and one of groups.")
    rows_of = {tidy_name(node): row for row, node in enumerate(nodes)}
    first, csv = table.row(0), table.format == "text"
    header = _is_header(first) or not (
        tidy_name(unguarded(first[0])) in rows_of or is_number(first[0])
    )
    if header and not _is_header(first):  # it may only be a node that the graph lacks
        header = first[1] not in (cell.strip() for cell in table.columns[1][1:].to_pylist())
    names = column_names(table, header)
    table = table.without_first_row() if header else table
    if not len(table):
        raise InputError("The groups file has a header but no rows.")

    def matched(index: int) -> Indices:
        (codes,), listed = numbered([table.columns[index]], csv)
        return np.array([*(rows_of.get(node, -1) for node in listed.to_pylist()), -1])[codes]

    # Gephi's tables have both an Id and a Label; the one that names more of the graph is taken.
    keys = [i for i, x in enumerate(names[:3]) if _NODE.fullmatch(word(x))] or [0]
    if len(names) == 2 and word(names[1]) == "label":
        keys = [0]
    key, rows = max(((i, matched(i)) for i in keys), key=lambda pair: (pair[1] >= 0).sum())
    if not (rows >= 0).any():
        raise InputError(
            f"No node of the groups file, such as {table.row(0)[key][:60]!r}, is in the graph, "
            f"whose nodes are like {str(next(iter(nodes), ''))[:60]!r}."
        )
    notes = list(table.notes)
    if strangers := np.count_nonzero(rows < 0):
        notes.append(f"Rows of the groups file whose node is not in the graph: {strangers:,}.")
    others = [index for index in range(len(names)) if index != key]
    others = [index for index in others if index not in keys] or others
    if column is None and (shares := _share_columns(table, names, others, header)):
        memberships = _zeros(len(nodes), len(shares), limits)
        for group, index in enumerate(shares):
            amounts = checked_amounts(table, index, "share")[rows >= 0]
            memberships[:, group] = np.bincount(rows[rows >= 0], amounts, len(nodes))
        labels = [unguarded(names[index]) if csv else names[index] for index in shares]
        return _groups(labels, memberships, notes)

    index = _group_column(names, others, header) if column is None else position(names, column)
    (groups,), labels = numbered([table.columns[index]], csv)
    kept = (rows >= 0) & (groups >= 0)
    weight = named_weight([names[i] for i in others if i != index])
    if not header and len(names) == 3 and index == 1 and is_number(first[2]):
        weight = names[2]
    amounts = np.ones(len(table))
    if weight is not None:
        amounts = checked_amounts(table, names.index(weight), "weight", groups >= 0)
    used, groups = np.unique(groups[kept], return_inverse=True)
    memberships = _zeros(len(nodes), len(used), limits)
    np.add.at(memberships, (rows[kept], groups), amounts[kept])
    notes.append(f"Groups are from {names[index]!r}.")
    return _groups(labels.take(used).to_pylist(), memberships, notes)


def _is_header(cells: list[str]) -> bool:
    return len(cells) > 1 and all(cells[:2]) and _NODE.fullmatch(word(cells[0][:100])) is not None


def _share_columns(table: Table, names: list[str], others: list[int], header: bool) -> list[int]:
    """The columns of a table that has one for each group, without our own intervals."""
    shares = [
        index
        for index in others
        if names[index] != MAIN_COLUMN and not re.search(r" (low|high) [\d.]+%$", names[index])
    ]
    cells = [table.columns[index][:HEAD_ROWS].to_pylist() for index in shares]
    if names[0] == "node" and MAIN_COLUMN in names and shares:  # our own table
        return [index for index in shares if index < names.index(MAIN_COLUMN)]
    if len(shares) < 2 or not all(is_number(cell) for column in cells for cell in column):
        return []
    whole = all(cell.strip().isdigit() for cell in cells[0])
    if len(shares) == 2 and whole and not (header and named_weight([names[shares[1]]]) is None):
        return []  # node, group, weight
    return [] if any(_GROUP.fullmatch(word(names[i])) and whole for i in shares) else shares


def _group_column(names: list[str], others: list[int], header: bool) -> int:
    known = [index for index in others if _GROUP.fullmatch(word(names[index]))]
    known = [index for index in known if word(names[index]) != "label"] or known
    rest = [index for index in others if not named_weight([names[index]])] or others
    if header and len(known or rest) > 1:
        raise InputError(f"Several columns could be the group; choose one of {str(names)[:200]}.")
    return (known or rest)[0]


def _zeros(n: int, count: int, limits: Limits) -> Floats:
    most = min(MAX_COMMUNITIES, limits.unpacked_bytes // (8 * max(n, 1)))
    if not 1 <= count <= most:
        raise InputError(f"There are {count:,} groups; {n:,} nodes can have from 1 to {most:,}.")
    return np.zeros((n, count))


def _groups(names: Sequence[str], amounts: Floats, notes: list[str]) -> Groups:
    totals = amounts.sum(axis=1, keepdims=True)
    known = totals[:, 0] > 0
    if not known.any() or not np.isfinite(totals).all():
        raise InputError("The groups' weights must add up to a finite number above 0.")
    if unknown := np.count_nonzero(~known):
        notes.append(f"Nodes with no known group: {unknown:,}.")
    return Groups(tuple(names), amounts / np.where(totals > 0, totals, 1), known, tuple(notes))
