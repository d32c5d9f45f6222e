"""The formats that declare their nodes: what a parser found in one becomes a graph."""

import io
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.sparse import coo_array

from geonmf._support.arrays import Floats
from geonmf.errors import InputError
from geonmf.files.choices import ReadingChoices
from geonmf.files.columns import Columns, position
from geonmf.files.evidence import named_weight
from geonmf.files.limits import Limits
from geonmf.files.names import tidy_name
from geonmf.graph.ambiguity import ChoiceNeeded
from geonmf.graph.conversion import as_graph
from geonmf.graph.edges import Edges, tally, unused_note
from geonmf.graph.graph import Graph
from geonmf.graph.modes import from_declared

_NOT_EDGE_VALUES = ("id", "key", "networkx_key")


@dataclass(frozen=True, eq=False, repr=False)
class Document:
    """A file's edges, and the values that each carries, from which weights are yet to be chosen."""

    format: str
    edges: Edges
    values: Mapping[str, Sequence[Any] | Floats]
    directed: bool | None  # None: the file does not say
    notes: tuple[str, ...] = ()
    parts: tuple[str, ...] = ()  # the file's matrices
    part: str | None = None
    rows: int | None = None  # of a matrix whose columns are other nodes, which come after them
    array: Floats | None = None  # a matrix that could be a list of edges


def read_document(found: Mapping[str, Any], arrays: bytes, limits: Limits) -> Document:
    """The document that a parser describes. A matrix comes with `arrays` of its entries."""
    if arrays:
        return _matrix_document(found, np.load(io.BytesIO(arrays), allow_pickle=False))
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
    edges, notes = Edges(sources, targets, None, nodes, attributes), notes + found.get("notes", [])
    directed = found["directed"] or (None if "links" in found else False)
    return Document(found["format"], edges, values, directed, tuple(notes))


def _matrix_document(found: Mapping[str, Any], records: Mapping[str, Any]) -> Document:
    (height, width), entries = found["shape"], records["weights"]
    start = 0 if found["format"] == "npz" else 1  # as each format counts its rows
    rows, columns = (
        [*labels[:size], *map(str, range(start + len(labels), start + size))]
        for labels, size in zip(found.get("labels", ([], [])), (height, width), strict=True)
    )
    nodes, attributes, notes = _named(rows, found.get("nodes", {}))
    sources, targets = records["ends"][:, entries != 0]  # a sparse matrix may store zeros
    values = {} if entries.dtype == bool else {"value": entries[entries != 0].astype(float)}
    array, two_mode = None, height != width or found.get("two_mode")
    if two_mode:
        if found.get("dense") and min(height, width) <= 3:
            array = coo_array((entries, records["ends"]), shape=(height, width)).toarray()
        nodes, targets = nodes + columns, targets + height
        attributes = {key: column + [None] * width for key, column in attributes.items()}
    return Document(
        found["format"],
        Edges(sources, targets, None, nodes, attributes),
        values,
        None,
        (*found.get("notes", ()), *notes),
        tuple(found.get("parts", ())),
        found.get("part"),
        height if two_mode else None,
        array,
    )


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


def choose_weight(document: Document, choices: ReadingChoices) -> Columns:
    """The names of the edges' values, and which of them is the weight."""
    names, weight = tuple(document.values), choices.weight
    chosen = named_weight(names) if weight is None else names[position(names, weight)]
    return Columns(names, weight=chosen if choices.weighted else None)


def from_document(document: Document, columns: Columns, choices: ReadingChoices) -> Graph:
    """The document's graph, with the weights that `columns` names."""
    edges, notes = document.edges, list(document.notes)
    if columns.weight is not None:
        edges = replace(edges, weights=_weights(document, columns.weight, notes))
    notes += unused_note("Values on the edges", [x for x in columns.names if x != columns.weight])
    if document.directed and not choices.directed:
        notes.append("The file's edges have a direction, which is dropped.")
    if document.directed is False:
        if choices.directed:
            problem = "The file says that its edges have no direction."
            raise ChoiceNeeded(problem, {"that is so": {"directed": False}})
        edges = _as_listed(edges)
    if document.rows is None and document.parts and choices.two_mode:
        everyone = np.arange(len(edges.nodes))
        graph = edges.two_mode(everyone, everyone, ("row", "column"))
    elif document.rows is None:
        graph = from_declared(edges, choices)
    elif document.array is not None and not choices.two_mode:
        graph = as_graph(document.array, columns.weight, choices.directed, choices.two_mode)
        graph = replace(graph, nodes=list(map(str, graph.nodes)))
    else:
        first, second = np.split(np.arange(len(edges.nodes)), [document.rows])
        graph = edges.two_mode(first, second, ("row", "column"))
    return graph.with_earlier_notes(notes)


def _weights(document: Document, name: str, notes: list[str]) -> Floats:
    if isinstance(given := document.values[name], np.ndarray):
        return given
    weights = np.array([1 if value is None else _number(value) for value in given], float)
    if np.isnan(weights).any():
        row, edges = int(np.isnan(weights).argmax()), document.edges
        raise InputError(
            f"Edge {row + 1:,}, from {edges.nodes[edges.sources[row]]!r} to "
            f"{edges.nodes[edges.targets[row]]!r}, has a {name!r} that is missing or not a "
            f"number: {repr(given[row])[:40]}."
        )
    notes.append(f"Weights are from the edges' {name!r}.")
    if 0 < (zeros := np.count_nonzero(weights == 0)) < len(weights):
        # These formats declare an edge apart from its weight, and A can't hold a zero.
        weights[weights == 0] = 1e-6 * np.abs(weights[weights != 0]).min()
        notes += tally("Edges of weight 0 kept, at a millionth of the smallest weight", zeros)
    notes += tally("Edges that give no weight, and so have weight 1", given.count(None))
    return weights


def _number(value: Any) -> float:
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        return math.nan


def _as_listed(edges: Edges) -> Edges:
    """If every edge comes just twice, with one weight, the file listed it in both directions."""
    edges = edges.without_order()
    low, high = edges.sources, edges.targets
    records = np.array([low, high] if edges.weights is None else [edges.weights, low, high])
    order = np.lexsort(records)
    order = order[low[order] != high[order]]
    first, second = order[::2], order[1::2]
    twice = np.array_equal(records[:, first], records[:, second])
    if twice and np.diff(records[-2:, first]).any(axis=0).all():
        low[second], high[second] = high[second], low[second]
    return edges
