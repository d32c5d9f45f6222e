"""The program that `isolation.py` starts: a file on stdin, a line of JSON and bytes on stdout.

It imports only the one library that a format needs, and nothing of geonmf, so it starts quickly.
"""

import csv
import gc
import html
import io
import json
import os
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from xml.parsers import expat

Description = dict[str, Any]
Parsed = tuple[Description, bytes]
Values = Callable[[str, list[Element]], list[Description]]  # of "node" or "edge" elements


class Refusal(Exception):
    """Carries the whole description of why a file is not read."""


def refusal(message: str) -> Refusal:
    return Refusal({"error": message})


@dataclass(frozen=True)
class Request:
    kind: str
    part: str | None  # a workbook's sheet, or a matrix among several
    limits: Mapping[str, int]

    def check(self, limit: str, count: int) -> None:
        if count > self.limits[limit]:
            raise Refusal({"limit": limit, "count": count})

    def check_part(self, names: Sequence[str]) -> None:
        if self.part is not None and self.part not in names:
            raise refusal(f"The file has no part {self.part!r}; it has {', '.join(names)[:200]}.")


def by_igraph(request: Request) -> Parsed:
    """GML and Pajek, some of which networkx misreads or rejects."""
    import igraph

    if request.kind == "GML":
        graph = igraph.Graph.Read_GML(sys.stdin.buffer)
        ids = graph.vs["id"] if graph.vcount() else []
    else:
        graph = igraph.Graph.Read_Pajek(sys.stdin.buffer)
        ids = range(1, graph.vcount() + 1)
    request.check("nodes", graph.vcount())
    request.check("edges", graph.ecount())

    labels = graph.vs["label"] if "label" in graph.vs.attributes() else []
    if any(isinstance(x, float) and abs(x) >= 2**53 for x in (*ids, *labels)):
        raise refusal(
            "A node's id or label is a number of 16 digits or more, which would be rounded. Number "
            "the nodes from 0, and put their labels in quotation marks."
        )

    def restored(value: Any) -> Any:  # igraph marks gaps with ""
        if isinstance(value, str):
            return re.sub(r"&#?\w{1,9};", lambda code: html.unescape(code[0]), value) or None
        return value

    edges = {key: graph.es[key] for key in graph.es.attributes()}
    if request.kind == "Pajek":  # where a value that is left out has a default
        edges = {key: [x if x == x else None for x in values] for key, values in edges.items()}
    return {
        "directed": graph.is_directed(),
        "ids": list(ids),
        "nodes": {key: list(map(restored, graph.vs[key])) for key in graph.vs.attributes()},
        "ends": graph.get_edgelist(),
        "edges": edges,
    }, b""


def by_networkx(request: Request) -> Parsed:
    """GraphML and GEXF. networkx decodes the values, but makes no graph: that would lose nested
    graphs and edges that share an id, and refuse a mix of directed and undirected edges."""
    data = sys.stdin.buffer.read()
    if (root := _xml_root(data)) not in ("graphml", "gexf"):
        raise refusal(f"This is a web page or other XML (<{root[:40]}>), not GraphML or GEXF.")
    document = ElementTree.fromstring(data)
    space = document.tag[1:].rpartition("}")[0]
    if not (graphs := document.findall(f"{{{space}}}graph")):
        raise refusal("The file has no <graph> in it.")
    graph, *others = graphs
    if graph.find(f".//{{{space}}}hyperedge") is not None:
        raise refusal("The graph has hyperedges, but only edges between two nodes are read.")
    nodes, edges = (graph.findall(f".//{{{space}}}{tag}") for tag in ("node", "edge"))
    request.check("edges", len(edges))
    values = (_graphml_values if root == "graphml" else _gexf_values)(document, graph, space)

    declared: dict[str, Description] = {}
    for node, row in zip(nodes, values("node", nodes), strict=True):
        declared.setdefault(_required(node, "id"), {}).update(row)
    position = {id: row for row, id in enumerate(declared)}
    ends = [
        position.setdefault(_required(edge, end), len(position))
        for edge in edges
        for end in ("source", "target")
    ]
    notes = [f"Only the first of the file's {1 + len(others):,} graphs is read."] * bool(others)
    if added := len(position) - len(declared):
        notes.append(f"Nodes that an edge names but the file does not declare: {added:,}.")
    usual = "directed" in (graph.get("edgedefault"), graph.get("defaultedgetype"))
    said = (edge.get("directed", edge.get("type")) for edge in edges)
    arcs = [usual if word is None else word in ("true", "directed") for word in said]
    records = values("edge", edges)
    for index in range(len(edges) if any(arcs) else 0):
        if not arcs[index]:  # among arcs, an edge goes both ways
            ends += ends[2 * index + 1], ends[2 * index]
            records.append(records[index])
    edge_values = _columns(records)
    for name, column in edge_values.items():  # GEXF lists (value, start, end) for each period
        if name.lower() == "weight" and any(isinstance(x, list) for x in column):
            column[:] = [sum(y[0] for y in x) if isinstance(x, list) else x for x in column]
            notes.append("A weight that changes over time is the sum of its values.")
    return {
        "format": "GraphML" if root == "graphml" else "GEXF",
        "directed": any(arcs),
        "ids": list(position),
        "nodes": _columns([declared.get(id, {}) for id in position]),
        "ends": ends,
        "edges": edge_values,
        "notes": notes,
    }, b""


def _required(element: Element, attribute: str) -> str:
    if (value := element.get(attribute)) is None:
        tag = element.tag.rpartition("}")[2]
        raise refusal(f"One <{tag}> has no {attribute}: {str(element.attrib)[:80]}.")
    return value


def _graphml_values(document: Element, graph: Element, space: str) -> Values:
    from networkx.readwrite.graphml import GraphMLReader

    reader = GraphMLReader()
    reader.NS_GRAPHML = space
    numbers = dict.fromkeys(("float", "double"), _number)
    reader.python_type = defaultdict(lambda: str, reader.python_type | numbers)
    # Neo4j declares its keys inside the graph, or not at all.
    used = {data.get("key", "") for data in graph.iter(f"{{{space}}}data")}
    declared = Element("keys")
    declared.extend([Element(f"{{{space}}}key", id=id) for id in used])
    declared.extend(document.iter(f"{{{space}}}key"))
    for key in declared:
        key.attrib.setdefault("attr.name", key.get("id", ""))
    keys, defaults = reader.find_graphml_keys(declared)

    def values(kind: str, elements: list[Element]) -> list[Description]:
        usual = {
            keys[id]["name"]: default
            for id, default in defaults.items()
            if keys[id]["for"] in (kind, "all", None)
        }
        return [usual | reader.decode_data_elements(keys, x) if len(x) else usual for x in elements]

    return values


def _number(text: str) -> float:
    return float.fromhex(text) if "0x" in text else float(text)  # graph-tool writes hexadecimal


def _gexf_values(document: Element, graph: Element, space: str) -> Values:
    from networkx.readwrite.gexf import GEXFReader

    reader = GEXFReader()
    reader.NS_GEXF, reader.timeformat = space, "string"
    reader.python_type = defaultdict(lambda: str, reader.python_type | {"short": int, "byte": int})

    def values(kind: str, elements: list[Element]) -> list[Description]:
        weight = {"title": "weight", "type": "double", "mode": "dynamic"}  # needs no declaring
        keys: Description = {"weight": weight} if kind == "edge" else {}
        usual: Description = {}
        for group in graph.findall(f"{{{space}}}attributes[@class='{kind}']"):
            more_keys, defaults = reader.find_gexf_attributes(group)
            keys, usual = more_keys | keys, usual | defaults
        return [
            usual
            | {name: x.attrib[name] for name in ("label", "pid", "weight") if name in x.attrib}
            | (reader.decode_attr_elements(keys, x) if len(x) else {})
            for x in elements
        ]

    return values


def _xml_root(data: bytes) -> str:
    """The root's tag. Declarations before it are refused, since they can expand without end."""

    def doctype(name: str, system: object, public: object, has_declarations: int) -> None:
        if has_declarations:
            raise refusal("This XML file declares entities or a DTD, which is not allowed.")
        if name.lower() == "html":
            raise StopIteration("html")

    def element(tag: str, attributes: object) -> None:
        raise StopIteration(tag.rpartition(":")[2])

    parser = expat.ParserCreate()
    parser.StartDoctypeDeclHandler, parser.StartElementHandler = doctype, element
    try:
        parser.Parse(re.sub(rb"(?i)^\s*<!doctype", b"<!DOCTYPE", data, count=1), True)
    except StopIteration as found:
        return str(found.value)
    return ""


def _columns(rows: Sequence[Mapping[str, Any]]) -> Description:
    keys = dict.fromkeys(key for row in rows for key in row)
    return {key: [row.get(key) for row in rows] for key in keys}


def node_link(request: Request) -> Parsed:
    """JSON as networkx, D3, Cytoscape, Graphology or VOSviewer write it."""
    document = json.load(sys.stdin.buffer)
    document = {"links": document} if isinstance(document, list) else document
    for key in ("elements", "network", "graph"):
        if not document.keys() & {"links", "edges"} and isinstance(document.get(key), dict):
            document = document[key]
    links = document.get("links", document.get("edges"))
    if not isinstance(links, list):
        raise refusal('This JSON has no list called "links" or "edges", so it is not node-link.')

    def flat(item: Any, keys: Iterable[str]) -> Description:
        if not isinstance(item, dict):
            return dict(zip(keys, item if isinstance(item, list) else [item], strict=False))
        inner = item.get("data", item.get("attributes"))
        return {**item, **inner} if isinstance(inner, dict) else item

    nodes = _columns(
        [flat(node, ["id"]) for node in document.get("nodes", document.get("items", []))]
    )
    if any(isinstance(link, list) and len(link) > 3 for link in links):
        raise refusal("A link that is a list must be [source, target] or [source, target, weight].")
    links = [flat(link, ["source", "target", "weight"]) for link in links]
    names = (("source", "from", "source_id"), ("target", "to", "target_id"))
    ends = [[next((x.pop(y) for y in end if y in x), None) for end in names] for x in links]
    # A key that is absent takes the default weight, but a null is a missing value.
    links = [{key: "null" if x is None else x for key, x in link.items()} for link in links]
    return {
        "format": "node-link JSON",
        "directed": document.get("directed") is True,
        "nodes": nodes,
        "links": ends,
        "edges": _columns(links),
    }, b""


def ucinet(request: Request) -> Parsed:
    """UCINET's DL, of which igraph reads neither weighted matrices nor what UCINET itself saves."""
    head, body = re.split(r"(?i)\bdata\s*:", sys.stdin.buffer.read().decode(), maxsplit=1)
    settings, *lists = re.split(r"(?i)\b(?:(row|col|level|matrix)\w*\s+)?labels\s*:", head)
    sizes = {key: int(x) for key, x in re.findall(r"\b(n[rcm]?)[\s=]+(\d+)", settings.lower())}
    form = (re.findall(r"format[\s=]+(\w)", head.lower()) or ["f"])[0]
    if sizes.get("nm", 1) > 1 or "absent" in settings.lower() or form not in "fen":
        raise refusal("Of UCINET DL, only one full matrix, edge list or node list is read.")
    embedded, two_mode = "embedded" in head.lower(), "nr" in sizes
    height, width = (sizes["nr"], sizes["nc"]) if two_mode else (sizes["n"],) * 2
    request.check("nodes", height + two_mode * width)

    def cells(text: str) -> list[str]:
        return [cell.strip('"') for cell in re.findall(r'"[^"]*"|[^\s,]+', text)]

    positions: dict[str, dict[str, int]] = defaultdict(dict)
    for side, text in zip(lists[::2], lists[1::2], strict=True):
        names = cells(re.split(r"(?i)labels embedded|format\s*=", text)[0])
        positions[(side or "row").lower()] = {name: row for row, name in enumerate(names)}
    rows, columns = positions["row"], positions["col" if two_mode else "row"]
    lines = list(filter(None, map(cells, body.splitlines())))
    if form == "n":
        lines = [[node, other] for node, *others in lines for other in others]
    elif form == "f":
        flat = iter(cells(body))
        tops = [next(flat) if embedded else str(column + 1) for column in range(width)]
        sides = (next(flat) if embedded else str(row + 1) for row in range(height))
        lines = [[side, top, next(flat)] for side in sides for top in tops]

    def position(name: str, known: dict[str, int], size: int) -> int:
        if (
            not 0
            <= (row := known.setdefault(name, len(known)) if embedded else int(name) - 1)
            < size
        ):
            raise refusal(f"The node {name[:60]!r} is beyond the number that the first line gives.")
        return row

    sources = [position(line[0], rows, height) for line in lines]
    targets = [position(line[1], columns, width) for line in lines]
    weights = [float(line[2]) if len(line) > 2 else True for line in lines]
    request.check("edges", sum(map(bool, weights)) // 2)
    description = {"labels": [list(rows), list(columns)], "two_mode": two_mode}
    return description | {"shape": [height, width]}, _saved([sources, targets], weights)


def _saved(ends: Any, weights: Any) -> bytes:
    import numpy as np

    np.savez(output := io.BytesIO(), ends=np.array(ends, np.int32), weights=weights)
    return output.getvalue()


def workbook(request: Request) -> Parsed:
    """Each sheet as CSV text, so that it is read by the rules for any other table."""
    from python_calamine import CalamineWorkbook

    book = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    request.check_part(book.sheet_names)
    sheets, size = {}, 0
    for name in book.sheet_names if request.part is None else [request.part]:
        text = io.StringIO()
        writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
        for row in book.get_sheet_by_name(name).to_python(skip_empty_area=False):
            size += writer.writerow(int(x) if type(x) is float and x % 1 == 0 else x for x in row)
            request.check("unpacked_bytes", size)
        sheets[name] = text.getvalue()
    return {"sheets": sheets, "parts": book.sheet_names}, b""


def matrices(request: Request) -> Parsed:
    """One matrix, square if there is any, and whatever else has a value for each of its rows."""
    import numpy as np
    from scipy.sparse import coo_array, issparse

    read = {"Matrix Market": _matrix_market, "MATLAB": _matlab, "npz": _npz}[request.kind]
    found = read(io.BytesIO(sys.stdin.buffer.read()), request)
    parts = [
        name
        for name, x in found.items()
        if x.ndim == 2 and min(x.shape) > 1 and x.dtype.kind in "biuf"
    ]
    request.check_part(parts)
    square = [name for name in parts if len(set(found[name].shape)) == 1] or parts
    usual = [name for name in square if re.search(r"(?i)(^|\.)(a|w|adj\w*|net\w*)$", name)]
    chosen = [request.part] if request.part is not None else usual or square
    if not chosen:
        shapes = ", ".join(f"{name} {x.shape} {x.dtype}" for name, x in found.items())
        raise refusal(f"The file has no matrix of real numbers: it has {shapes[:200]}.")
    if len(chosen) > 1:
        raise Refusal({"choose": chosen[:20]})
    matrix = found[chosen[0]]
    request.check("nodes", max(matrix.shape))
    if issparse(matrix) and matrix.format in ("csr", "csc", "bsr"):
        matrix.check_format()  # native code trusts the indices
    request.check("edges", int(matrix.nnz if issparse(matrix) else np.count_nonzero(matrix)) // 2)
    n = matrix.shape[0]
    description = {
        "shape": list(map(int, matrix.shape)),
        "parts": parts,
        "part": chosen[0],
        "dense": not issparse(matrix),
        "notes": [f"The matrix is {chosen[0]!r}."] if len(found) > 1 else [],
        "nodes": {
            name: x.ravel().tolist()
            for name, x in found.items()
            if not issparse(x) and x.size == n and n in x.shape and x.dtype.kind in "biufU"
        },
    }
    matrix = coo_array(matrix)
    return description, _saved(matrix.coords, matrix.data)


def _matrix_market(stream: io.BytesIO, request: Request) -> Description:
    from scipy.io import mminfo, mmread

    data = stream.getvalue()
    rows, columns, entries, layout, field, _ = mminfo(io.BytesIO(data))
    request.check("nodes", max(rows, columns))
    request.check("edges", entries // 2)
    if layout == "coordinate":  # mirroring would double a pair that is listed both ways
        data = re.sub(rb"(?i)\A([^\n]{0,99}\s)symmetric", rb"\1general", data)
    matrix = mmread(io.BytesIO(data))
    if field == "pattern":
        matrix.data = matrix.data.astype(bool)
    return {"matrix": matrix}


def _matlab(stream: io.BytesIO, request: Request) -> Description:
    from scipy.io import loadmat

    found = {}
    for name, value in loadmat(stream).items():
        if not name.startswith("__"):
            found[name] = value
            if value.dtype.names and value.size == 1:  # SuiteSparse keeps its matrix in Problem.A
                found |= {f"{name}.{field}": value[field].item() for field in value.dtype.names}
    return found


def _npz(stream: io.BytesIO, request: Request) -> Description:
    import numpy as np
    from scipy.sparse import csr_array, load_npz

    archive = np.load(stream, allow_pickle=False)
    if "format" in archive and "shape" in archive:
        request.check("nodes", int(archive["shape"].max()))
        stream.seek(0)
        return {"matrix": load_npz(stream)}
    found = {}
    for name in archive:
        with suppress(ValueError):  # an array of objects, which is never unpickled
            found[name] = archive[name]
    for stem in [name.removesuffix("indptr") for name in found if name.endswith("indptr")]:
        *arrays, shape = (found.pop(stem + key) for key in ("data", "indices", "indptr", "shape"))
        found[stem.rstrip("._") or "matrix"] = csr_array(tuple(arrays), shape=tuple(shape))
    if not found:
        raise refusal("The file holds only pickled objects, which could run code and stay shut.")
    return found


PARSERS: dict[str, Callable[[Request], Parsed]] = {
    "GML": by_igraph,
    "Pajek": by_igraph,
    "XML": by_networkx,
    "JSON": node_link,
    "UCINET DL": ucinet,
    "xlsx": workbook,
    "Matrix Market": matrices,
    "MATLAB": matrices,
    "npz": matrices,
}


def main() -> None:
    gc.disable()  # half the time would go to searching millions of objects that all stay in use
    request = Request(**json.loads(sys.argv[1]))
    with suppress(ImportError, ValueError, OSError):  # Windows and macOS have no such cap
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a core dump would put the file on disk
        resource.setrlimit(resource.RLIMIT_AS, (request.limits["parser_bytes"],) * 2)
    try:
        description, rest = PARSERS[request.kind](request)
        line = json.dumps({"format": request.kind} | description, default=str)
        request.check("unpacked_bytes", len(line))  # the parent has no cap on its memory
    except Refusal as refused:
        line, rest = json.dumps(refused.args[0]), b""
    except MemoryError:
        raise
    except (
        Exception
    ) as error:  # on a file that they can't read, these libraries raise errors of every type
        detail = (
            re.sub(r"^Error at \S+ | -- .*", "", str(error))[:200].rstrip(".") or "it ends too soon"
        )
        message = (
            f"This {request.kind} file is cut short, or has a feature that is not read: {detail}."
        )
        line, rest = json.dumps({"error": message}), b""
    with os.fdopen(sys.stdout.fileno(), "wb") as output:  # buffered, so that no write is short
        output.write(line.encode() + b"\n" + rest)


if __name__ == "__main__":
    main()
