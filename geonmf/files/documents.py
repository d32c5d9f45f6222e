"""The formats that declare their nodes: what a parser found in one becomes a graph."""

import io
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from geonmf._support.arrays import Floats, Indices
from geonmf.errors import InputError
from geonmf.files.columns import Column, Columns, named_weight, position
from geonmf.files.limits import Limits
from geonmf.files.names import tidy_name
from geonmf.graph.edges import Edges
from geonmf.graph.graph import Graph
from geonmf.graph.modes import from_declared

_NOT_EDGE_VALUES = ("id", "key", "source", "target", "from", "to", "networkx_key")


@dataclass(frozen=True, eq=False, repr=False)
class Document:
    """Edge records between positions in `nodes`, and the values that each edge carries."""

    format: str
    nodes: Sequence[str]
    attributes: Mapping[str, Sequence[Any]]
    sources: Indices
    targets: Indices
    values: Mapping[str, Sequence[Any] | Floats]
    ordered: bool = True  # False: which end of an edge comes first means nothing
    notes: tuple[str, ...] = ()


def matrix_document(kind: str, found: Mapping[str, Any], arrays: bytes) -> Document:
    records = np.load(io.BytesIO(arrays), allow_pickle=False)
    start = 0 if kind == "npz" else 1  # as each format counts its rows
    ids = list(map(str, range(start, start + found["count"])))
    nodes, attributes, notes = _named(ids, found["nodes"])
    sources, targets, entries = (records[key] for key in ("sources", "targets", "weights"))
    linked = entries != 0  # a sparse matrix may store zeros
    values = {"value": entries[linked]} if found["weighted"] else {}
    notes = [*found["notes"], *notes]
    return Document(
        kind, nodes, attributes, sources[linked], targets[linked], values, True, tuple(notes)
    )


def graph_document(found: Mapping[str, Any], limits: Limits) -> Document:
    if "links" in found:
        ids, ends = _linked(found["nodes"], found["links"])
    else:
        ids, ends = list(map(tidy_name, found["ids"])), found["ends"]
    limits.check("nodes", len(ids))
    limits.check("edges", len(ends))
    nodes, attributes, notes = _named(ids, found["nodes"])
    sources, targets = np.array(ends, dtype=np.int64).reshape(-1, 2).T
    values = {
        key: column
        for key, column in found["edges"].items()
        if key not in _NOT_EDGE_VALUES and not _is_nested(column)
    }
    notes += found.get("notes", [])
    if found["directed"]:
        notes.append("The file's edges have a direction, which is dropped.")
    kind, ordered = found["format"], found["directed"] or "links" in found
    return Document(kind, nodes, attributes, sources, targets, values, ordered, tuple(notes))


def _is_nested(values: Sequence[Any]) -> bool:
    return all(isinstance(value, dict | list | None) for value in values)


def _linked(
    nodes: Mapping[str, Sequence[Any]], links: Sequence[Sequence[Any]]
) -> tuple[list[str], list[int]]:
    """JSON's ids, and its links as positions. A link gives an id, or in older D3 a position."""
    ends = [end.get("id") if isinstance(end, dict) else end for link in links for end in link]
    for index, end in enumerate(ends):
        if end is None or end == "":
            raise InputError(f"Link {index // 2 + 1:,} has no {('source', 'target')[index % 2]}.")
    names = list(map(tidy_name, ends))
    key = next((key for key in ("id", "key", "name", "label") if key in nodes), None)
    ids = list(map(tidy_name, nodes[key])) if key else []
    positional = all(type(end) is int for end in ends)
    if not nodes:
        ids = list(dict.fromkeys(names))
    elif key is None or (positional and (key != "id" or set(names).isdisjoint(ids))):
        ids = list(map(str, range(len(next(iter(nodes.values()))))))
    elif None in nodes[key]:
        raise InputError(f"Node {list(nodes[key]).index(None) + 1:,} has no {key!r}.")
    rows = {name: row for row, name in enumerate(ids)}
    if len(rows) < len(ids):
        raise InputError(f"Two nodes have the {key} {Counter(ids).most_common(1)[0][0][:60]!r}.")
    for index, name in enumerate(names):
        if name not in rows:
            raise InputError(f"Link {index // 2 + 1:,} names {name[:60]!r}, which is not a node.")
    return ids, [rows[name] for name in names]


def _named(
    ids: list[str], columns: Mapping[str, Sequence[Any]]
) -> tuple[list[str], dict[str, list[Any]], list[str]]:
    """Distinct names from labels or ids, the attributes that are left, and notes."""
    attributes: dict[str, list[Any]] = {
        key: [None if isinstance(x, dict | list) or x != x else x for x in column]
        for key, column in columns.items()
        if key != "id" and not _is_nested(column)
    }
    names, notes = ids, []
    keys = [key for wanted in ("label", "name") for key in attributes if key.lower() == wanted]
    for key in keys:
        labels = ["" if value is None else tidy_name(value) for value in attributes[key]]
        counts = Counter(filter(None, labels))
        if labels == ids:
            del attributes[key]
        elif 2 * len(counts) <= counts.total():
            notes.append(f"The {key!r} of nodes repeats too often to name them.")
        elif names is ids:
            names = [
                f"{label} ({id})" if counts[label] > 1 else label or id
                for label, id in zip(labels, ids, strict=True)
            ]
            if shared := sum(count for count in counts.values() if count > 1):
                notes.append(f"Nodes that share a {key} stay apart, with ids added: {shared:,}.")
            del attributes[key]
    if len(set(names)) < len(names):  # a label can be another node's id
        names = [f"{name} ({row})" for row, name in enumerate(names, 1)]
    if names is not ids:
        attributes["id"] = ids
    return names, attributes, notes


def choose_weight(document: Document, weight: Column | None, weighted: bool) -> Columns:
    names = tuple(document.values)
    chosen = named_weight(names) if weight is None else names[position(names, weight)]
    return Columns(names, weight=chosen if weighted else None)


def from_document(
    document: Document, columns: Columns, directed: bool, two_mode: bool | None, mutual: str
) -> Graph:
    sources, targets, weights = document.sources, document.targets, None
    notes = list(document.notes)
    if columns.weight is not None:
        given = document.values[columns.weight]
        if isinstance(given, np.ndarray):
            weights = given
        else:
            weights = np.array([1 if value is None else _number(value) for value in given], float)
            if np.isnan(weights).any():
                row = int(np.isnan(weights).argmax())
                u, v = document.nodes[sources[row]], document.nodes[targets[row]]
                raise InputError(
                    f"Edge {row + 1:,}, from {u!r} to {v!r}, has a {columns.weight!r} that is "
                    f"missing or not a number: {repr(given[row])[:40]}."
                )
            notes.append(f"Weights are from the edges' {columns.weight!r}.")
            if 0 < (zeros := np.count_nonzero(weights == 0)) < len(weights):
                # These formats declare an edge apart from its weight, and A can't hold a zero.
                weights[weights == 0] = 1e-6 * np.abs(weights[weights != 0]).min()
                notes.append(
                    f"Edges of weight 0 kept, at a millionth of the smallest weight: {zeros:,}."
                )
            if absent := given.count(None):
                notes.append(f"Edges that give no weight, and so have weight 1: {absent:,}.")
    if unused := [repr(name) for name in columns.names if name != columns.weight]:
        notes.append(f"Values on the edges not used: {', '.join(unused)[:200]}.")
    if not document.ordered:
        sources, targets = _as_listed(sources, targets, weights)
    graph = from_declared(
        Edges(sources, targets, weights, document.nodes, document.attributes),
        directed,
        two_mode,
        mutual,
    )
    return replace(graph, notes=(*notes, *graph.notes))


def _number(value: Any) -> float:
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        return math.nan


def _as_listed(
    sources: Indices, targets: Indices, weights: Floats | None
) -> tuple[Indices, Indices]:
    """If every edge comes just twice, with one weight, the file listed it in both directions."""
    low, high = np.minimum(sources, targets), np.maximum(sources, targets)
    records = np.array([low, high] if weights is None else [weights, low, high])
    order = np.lexsort(records)
    order = order[low[order] != high[order]]
    first, second = order[::2], order[1::2]
    twice = np.array_equal(records[:, first], records[:, second])
    if twice and np.diff(records[-2:, first]).any(axis=0).all():
        low[second], high[second] = high[second], low[second]
    return low, high
