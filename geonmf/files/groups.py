"""Known groups, from a second file or a node attribute, to colour plots and to score a fit."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from geonmf._support.arrays import Floats, Indices, Mask
from geonmf.errors import InputError
from geonmf.evaluate.attributes import attribute
from geonmf.files.choices import Column
from geonmf.files.columns import check_spaces
from geonmf.files.formats import Source
from geonmf.files.group_columns import listed_memberships, merged_spellings
from geonmf.files.limits import LIBRARY_LIMITS, Limits
from geonmf.files.matching import Nodes, check_numbering, matched_rows, side_of
from geonmf.files.names import node_rows, numbered, tidy_name
from geonmf.files.reading import parse_table, showing_rows
from geonmf.files.rows import is_number
from geonmf.files.tables import Table
from geonmf.graph.column_names import words
from geonmf.graph.edges import tally
from geonmf.graph.graph import Graph
from geonmf.model.mmsb import MAX_COMMUNITIES

_NODE_WORDS = {"node", "vertex", "id", "name", "label"}


@dataclass(frozen=True, eq=False)
class Groups:
    """The groups that nodes are known to belong to.

    Attributes
    ----------
    names : tuple of G str
    memberships : ndarray of shape (n, G)
        Each node's shares, in the graph's order. They sum to 1, or to 0 if it has no known group.
    known : ndarray of n bool
    notes : tuple of str
        All that was done to the input.
    """

    names: tuple[str, ...]
    memberships: Floats
    known: Mask
    notes: tuple[str, ...] = ()


def groups_from_attribute(graph: Graph, name: str, limits: Limits = LIBRARY_LIMITS) -> Groups:
    """Each value of a node attribute as a group.

    Parameters
    ----------
    graph : Graph
    name : str
        One of `graph.attributes`.
    limits : Limits

    Returns
    -------
    Groups
        In alphabetical order, or in rising order if they are numbers.

    Examples
    --------
    >>> import geonmf, networkx
    >>> groups_from_attribute(geonmf.as_graph(networkx.karate_club_graph()), "club").names
    ('Mr. Hi', 'Officer')
    """
    labels = ["" if x is None else tidy_name(x) for x in attribute(graph, name)]
    names = sorted(set(labels), key=lambda x: (int(x) if x.isdecimal() else np.inf, x))
    nodes, notes = np.arange(len(labels)), list[str]()
    groups, names = merged_spellings(node_rows(names, labels), names, notes)
    return _groups(graph, nodes, nodes, groups, 1, names, notes, limits)


def read_groups(
    source: Source,
    nodes: Nodes,
    *,
    column: Column | Sequence[Column] | None = None,
    side: str | None = None,
    limits: Limits = LIBRARY_LIMITS,
    **options: Any,
) -> Groups:
    """Read a file of the groups that nodes are known to belong to.

    A row may hold a node and its groups; a node, a group and a weight; a node and its share of
    each group; or all the nodes of one group, as a column may. `NA` and `-` are no group, and
    `Red` and `red` are one.

    Parameters
    ----------
    source : path, bytes or binary file
    nodes : Graph, or sequence of n names
        Give the Graph if it has two modes or direction.
    column : str or int, or a list of them, optional
        The column of groups, or the columns of shares, where the values leave doubt.
    side : str, optional
        As for `join_nodes`.
    limits : Limits
    **options
        `name`, `part` and `encoding`, as for `read_graph`.

    Returns
    -------
    Groups

    Examples
    --------
    >>> groups = read_groups(b"Ana,red\\nBo,red\\nBo,blue\\nCy,NA", ["Ana", "Bo", "Cy"])
    >>> groups.names, groups.memberships.tolist()
    (('red', 'blue'), [[1.0, 0.0], [0.5, 0.5], [0.0, 0.0]])
    """
    table = parse_table(source, limits=limits, is_header=_is_header, **options)
    if len(table.columns) < 2:
        raise InputError("Groups must be a table with a column of nodes and one of groups.")
    notes, first = list(table.notes), table.row(0)
    candidates = [_Names(cells, table, nodes) for cells in table.columns[:3]]
    if column is None and not _is_header(first):
        lists = _lists_in_rows(table, candidates, notes) or _lists_in_columns(table, candidates)
        if lists:
            notes.append(f"Each {lists.direction} lists the nodes of one group.")
            places, codes = lists.members.on_side("", side), lists.members.codes
            return _groups(nodes, places, codes, lists.groups, 1, lists.labels, notes, limits)

    key, names = _node_column(table, candidates)
    recurs = first[not key] in table.columns[not key][1:].to_pylist()  # a node that the graph lacks
    header = _is_header(first) or not (names.known[0] or is_number(first[key]) or recurs)
    with showing_rows(table):
        if column is None and (table.widths is not None or not header):
            check_spaces(table, ["column"])
        rows, groups, amounts, labels = listed_memberships(table, header, key, column, notes)
        places = names.on_side(first[key] * header, side, header)
    check_numbering(table.columns[key][header:].to_pylist(), nodes, "groups file")
    strangers = np.count_nonzero(~names.known[header:])
    notes += tally("Rows of the groups file whose node is not in the graph", strangers)
    return _groups(
        nodes, places, names.codes[header:][rows], groups, amounts, labels, notes, limits
    )


class _Names:
    """Cells matched to nodes: `codes` for the cells and `places` for the nodes number the names."""

    def __init__(self, cells: pa.ChunkedArray, table: Table, nodes: Nodes) -> None:
        (self.codes,), listed = numbered([cells], table.format)
        self.nodes, self.places = nodes, matched_rows(listed.to_pylist(), nodes)
        matched = np.setdiff1d(self.places, [-1])
        self.known, self.found = np.isin(self.codes, matched), len(matched)

    def on_side(self, heading: str, side: str | None, header: bool = False) -> Indices:
        count = len(np.setdiff1d(self.codes[header:], [-1]))
        if (chosen := side_of(self.nodes, self.places, count, heading, side)) is None:
            return self.places
        return np.where(getattr(self.nodes, "sides", None) == chosen, self.places, -1)


class _Lists(NamedTuple):
    """A file that lists the nodes of each group, which lies along a row or a column."""

    direction: str
    members: _Names
    groups: Indices  # of each of the members
    labels: list[str]


def _lists_in_rows(table: Table, candidates: list[_Names], notes: list[str]) -> _Lists | None:
    if len(table.columns) <= 2:
        return None
    labelled = not candidates[0].found
    rows, cells = table.cells_from(int(labelled))
    members = _Names(cells, table, candidates[0].nodes)
    # A table of nodes has a row for each, and a list of groups has far fewer, or repeats them.
    repeats = table.widths is not None and len(set(candidates[0].codes)) < len(table)
    if not (members.known.mean() > 0.8 and (members.found >= 2 * len(table) or repeats)):
        return None
    labels = table.columns[0].to_pylist() if labelled else map(str, range(1, len(table) + 1))
    return _Lists("row", members, *merged_spellings(rows, list(labels), notes))


def _lists_in_columns(table: Table, candidates: list[_Names]) -> _Lists | None:
    if not all(column.found > 1 and not column.known[0] for column in candidates):
        return None
    _, cells = table.body(True).cells_from(0)
    members = _Names(cells, table, candidates[0].nodes)
    sizes = [pc.sum(pc.not_equal(column[1:], "")).as_py() for column in table.columns]
    if members.found <= 0.9 * len(cells) or sum(sizes) != len(cells):  # each is another node
        return None
    return _Lists("column", members, np.repeat(np.arange(len(sizes)), sizes), table.row(0))


def _node_column(table: Table, candidates: list[_Names]) -> tuple[int, _Names]:
    """The position of the column that names the most nodes, and its cells."""
    first, nodes, keys = table.row(0), candidates[0].nodes, dict(enumerate(candidates))
    # Rows may be numbered as the nodes are, so a column that is named for nodes counts double.
    named = [_is_header([x, x]) and x.lower() != "label" for x in first]
    if not any(named[:3]) and True in named:
        keys[named.index(True)] = _Names(table.columns[named.index(True)], table, nodes)
    key = max(keys, key=lambda i: keys[i].found * (1 + named[i]))
    if keys[key].found < min(2, len(table)) and (matched_rows(first, nodes) >= 0).sum() > 3:
        raise InputError("The groups file has a column for each node: transpose it.")
    if not keys[key].found:
        example = next(iter(nodes.nodes if isinstance(nodes, Graph) else nodes), "")
        raise InputError(
            f"No node of the groups file, such as {table.row(len(table) - 1)[key][:60]!r}, is in "
            f"the graph, whose nodes are like {str(example)[:60]!r}."
        )
    return key, keys[key]


def _is_header(cells: list[str]) -> bool:
    named = [cell for cell in cells[:3] if _NODE_WORDS.issuperset(words(cell) or [""])]
    return len(cells) > 1 and bool(named) and not any(map(is_number, cells[:1]))


def _groups(
    nodes: Nodes,
    places: Indices,
    members: Indices,
    groups: Indices,
    amounts: Floats | int,
    labels: Sequence[str],
    notes: list[str],
    limits: Limits,
) -> Groups:
    """Groups from memberships. A node has those whose entry in `members` is its own in `places`."""
    kept = (groups >= 0) & (members >= 0) & np.isin(members, places)
    used, groups = np.unique(groups[kept], return_inverse=True)
    most = min(MAX_COMMUNITIES, limits.unpacked_bytes // (8 * max(len(places), 1)))
    if not 1 <= len(used) <= most:
        raise InputError(
            f"There are {len(used):,} groups; {len(places):,} nodes can have from 1 to {most:,}."
        )
    listed, rows = np.unique(places, return_inverse=True)
    shares = np.zeros((len(listed), len(used)))
    cells = listed.searchsorted(members[kept]), groups
    np.add.at(shares, cells, np.broadcast_to(amounts, kept.shape)[kept])
    totals = shares.sum(axis=1, keepdims=True)[rows]
    known = totals[:, 0] > 0
    if not known.any() or not np.isfinite(totals).all():
        raise InputError("The groups' weights must add up to a finite number above 0.")
    rows_each = 2 if isinstance(nodes, Graph) and nodes.directed else 1
    notes += tally("Nodes with no known group", np.count_nonzero(~known) // rows_each)
    names = tuple(np.array(labels, object)[used])
    return Groups(names, shares[rows] / np.where(totals > 0, totals, 1), known, tuple(notes))
