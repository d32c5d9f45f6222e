"""A graph with values on its nodes, as GraphML or GEXF.

Lines are written as they are made. networkx first builds the whole graph and an XML tree, and
takes 20 times as long: 2 seconds in place of 0.1, for 84,000 edges.
"""

import io
import re
from collections.abc import Iterator, Mapping, Sequence
from numbers import Integral, Real
from typing import Any
from xml.sax.saxutils import escape

import numpy as np
from scipy.sparse import triu

from geonmf.graph.graph import Graph

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_ESCAPES = {'"': "&quot;", "\n": "&#10;", "\r": "&#13;", "\t": "&#9;"}
# Gephi or networkx would take attributes of these names as its own.
_RESERVED = re.compile("(?i)id|label|node_for_adding|[xyzrgb]|[xy]pos|size|color|d3")
_BATCH = 1 << 16

Values = Mapping[str, Sequence[Any]]


def graphml(graph: Graph, values: Values) -> bytes:
    """The graph as GraphML, with each of `values` as an attribute of the nodes."""
    ids, labels = _ids_and_labels(graph)
    columns = _typed(values)
    output = _started('<graphml xmlns="http://graphml.graphdrawing.org/xmlns">')
    output.write('<key id="label" for="node" attr.name="label" attr.type="string"/>\n')
    output.write('<key id="weight" for="edge" attr.name="weight" attr.type="double"/>\n')
    for key, (name, kind, _) in enumerate(columns):
        output.write(f'<key id="a{key}" for="node" attr.name="{name}" attr.type="{kind}"/>\n')
    output.write('<graph edgedefault="undirected">\n')
    for row, (id, label) in enumerate(zip(ids, labels, strict=True)):
        data = "".join(f'<data key="a{key}">{x}</data>' for key, x in _row(columns, row))
        output.write(f'<node id="{id}"><data key="label">{label}</data>{data}</node>\n')
    for u, v, weight in _edges(graph):
        ending = "/>" if weight is None else f'><data key="weight">{weight}</data></edge>'
        output.write(f'<edge source="{ids[u]}" target="{ids[v]}"{ending}\n')
    return _finished(output, "</graph>\n</graphml>")


def gexf(graph: Graph, values: Values) -> bytes:
    """The graph as GEXF, with each of `values` as an attribute of the nodes."""
    ids, labels = _ids_and_labels(graph)
    columns = _typed(values)
    output = _started('<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">')
    output.write('<graph defaultedgetype="undirected" mode="static">\n<attributes class="node">\n')
    for key, (name, kind, _) in enumerate(columns):
        output.write(f'<attribute id="a{key}" title="{name}" type="{kind}"/>\n')
    output.write("</attributes>\n<nodes>\n")
    for row, (id, label) in enumerate(zip(ids, labels, strict=True)):
        data = "".join(f'<attvalue for="a{key}" value="{x}"/>' for key, x in _row(columns, row))
        output.write(f'<node id="{id}" label="{label}"><attvalues>{data}</attvalues></node>\n')
    output.write("</nodes>\n<edges>\n")
    for number, (u, v, weight) in enumerate(_edges(graph)):
        ending = "/>" if weight is None else f' weight="{weight}"/>'
        output.write(f'<edge id="{number}" source="{ids[u]}" target="{ids[v]}"{ending}\n')
    return _finished(output, "</edges>\n</graph>\n</gexf>")


def _started(root: str) -> "io.TextIOWrapper[io.BytesIO]":
    output = io.TextIOWrapper(io.BytesIO(), "utf-8", newline="")
    output.write(f'<?xml version="1.0" encoding="UTF-8"?>\n{root}\n')
    return output


def _finished(output: "io.TextIOWrapper[io.BytesIO]", closing: str) -> bytes:
    output.write(f"{closing}\n")
    return output.detach().getvalue()


def _escaped(value: object) -> str:
    return escape(_NOT_XML.sub("\ufffd", str(value)), _ESCAPES)


def _ids_and_labels(graph: Graph) -> tuple[list[str], list[str]]:
    """Names serve as ids too, unless two of them would be written alike."""
    labels = list(map(_escaped, graph.nodes))
    distinct = len(set(labels)) == len(labels)
    return labels if distinct else [f"n{row}" for row in range(len(labels))], labels


def _typed(values: Values) -> list[tuple[str, str, Sequence[Any]]]:
    """Each column's name, its type, and its values as they can be written."""
    columns = []
    for name, column in values.items():
        if isinstance(column, np.ndarray):
            kind, column = "double", column.tolist()
        else:
            kinds = set(map(type, column)) - {type(None)}
            if bool in kinds or not all(issubclass(kind, Real) for kind in kinds):
                kind, column = "string", [None if x is None else _escaped(x) for x in column]
            else:
                kind = "long" if all(issubclass(kind, Integral) for kind in kinds) else "double"
        title = name
        while _RESERVED.fullmatch(title) or (title != name and title in values):
            title += "_"
        columns.append((_escaped(title), kind, column))
    return columns


def _row(columns: Sequence[tuple[str, str, Sequence[Any]]], row: int) -> Iterator[tuple[int, Any]]:
    return ((key, x[row]) for key, (_, _, x) in enumerate(columns) if x[row] is not None)


def _edges(graph: Graph) -> Iterator[tuple[int, int, float | None]]:
    edges = triu(graph.adjacency)
    weighted = bool((edges.data != 1).any())
    for start in range(0, edges.nnz, _BATCH):
        rows, columns, weights = (
            x[start : start + _BATCH].tolist() for x in (*edges.coords, edges.data)
        )
        yield from zip(rows, columns, weights if weighted else [None] * len(rows), strict=True)
