"""The ids in a second file, of groups or of attributes, are matched to a graph's nodes."""

from collections.abc import Hashable, Sequence
from typing import Any, TypeAlias

import numpy as np

from geonmf._support.arrays import Indices
from geonmf.errors import InputError
from geonmf.files.names import node_rows
from geonmf.graph.ambiguity import ChoiceNeeded
from geonmf.graph.column_names import words
from geonmf.graph.graph import Graph

Nodes: TypeAlias = Graph | Sequence[Hashable]


def matched_rows(ids: Sequence[Any], nodes: Nodes) -> Indices:
    """For each node, the first position of its id, or -1. An id may match a node of each side."""
    if not isinstance(nodes, Graph):
        return node_rows(ids, nodes)
    rows = node_rows(ids, nodes.nodes)
    return rows if nodes.sides is None or (rows >= 0).any() else node_rows(ids, nodes.given_names)


def check_numbering(ids: Sequence[Any], nodes: Nodes, file: str) -> None:
    """Raise InputError if one of the file and the graph counts from 0, and the other from 1."""
    listed = set(map(str, ids))
    names = set(map(str, nodes.given_names if isinstance(nodes, Graph) else nodes))
    n = len(names)
    if len(listed) == n > 2 and listed ^ names == {"0", str(n)} and all(map(str.isdecimal, listed)):
        ours, theirs = (0, 1) if "0" in listed else (1, 0)
        raise InputError(
            f"The {file} numbers its {n:,} nodes from {ours}, but the graph from {theirs}, so "
            "each would get another's row. Number them alike."
        )


def side_of(graph: Nodes, rows: Indices, count: int, heading: str, side: str | None) -> int | None:
    """The side of a two-mode graph that a file's ids belong to, or None if not to just one.

    Parameters
    ----------
    graph : Graph, or sequence of n names
    rows : ndarray of shape (n,)
        From `matched_rows`.
    count : int
        How many ids the file has.
    heading : str
        The name of their column.
    side : str, optional
        The user's choice, one of `graph.side_names`.
    """
    if not isinstance(graph, Graph) or graph.sides is None or graph.directed:
        return None
    named = [
        set(words(x)) - {"id"} == set(words(side or heading)) - {"id"} for x in graph.side_names
    ]
    first, second = (np.setdiff1d(rows[graph.sides == index], [-1]) for index in (0, 1))
    shared = np.intersect1d(first, second).size
    if side in graph.side_names:
        return graph.side_names.index(side)
    if sum(named) == 1 and (shared or side):
        return named.index(True)
    if side:
        raise InputError(f"side must be one of {', '.join(graph.side_names)}, not {side!r}.")
    if not shared:
        return None if len(first) and len(second) else int(not len(first))
    # Both sides have these ids, so the file must list just about the nodes of one side.
    sizes, found = np.bincount(graph.sides), np.array([len(first), len(second)])
    if len(fitting := np.flatnonzero(found >= 0.95 * (sizes + count - found))) == 1:
        return int(fitting[0])
    raise ChoiceNeeded(
        "Both sides of the graph have the ids in this table.",
        {f"it is about the {name} side": {"side": name} for name in graph.side_names},
    )
