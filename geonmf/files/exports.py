"""Results as the bytes of a file. docs/files.md gives each layout, which is at version 1."""

import gzip
import io
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv
from scipy.sparse import save_npz, triu

from geonmf._support.arrays import Floats
from geonmf.errors import InputError
from geonmf.files.gephi import gexf, graphml
from geonmf.files.names import guarded
from geonmf.files.workbook import workbook
from geonmf.graph.conversion import as_graph
from geonmf.graph.graph import Graph
from geonmf.methods.fit_record import Fit
from geonmf.model.mmsb import Sample

FIT_FORMATS = ("csv", "xlsx", "graphml", "gexf")
SAMPLE_FORMATS = ("csv", "csv.gz", "npz", "graphml", "gexf")
MAIN_COLUMN = "main community"


Names = Sequence[str] | None


def memberships_csv(fit: Fit, names: Names = None, level: float = 0.9) -> bytes:
    """A row for each node: its shares, their intervals if the method has them, its main one."""
    return _csv({"node": _text(fit.nodes), **_fit_columns(fit, names, level)})


def memberships_xlsx(fit: Fit, names: Names = None, level: float = 0.9) -> bytes:
    """The same table as a workbook, in which every name is a cell of text."""
    return workbook("memberships", {"node": _text(fit.nodes), **_fit_columns(fit, names, level)})


def fit_graphml(graph: Graph, fit: Fit, names: Names = None, level: float = 0.9) -> bytes:
    """The graph with its own node attributes and the columns of `memberships_csv`."""
    return graphml(graph, _node_columns(graph, fit, names, level))


def fit_gexf(graph: Graph, fit: Fit, names: Names = None, level: float = 0.9) -> bytes:
    return gexf(graph, _node_columns(graph, fit, names, level))


def export_fit(
    format: str, graph: Graph, fit: Fit, names: Names = None, level: float = 0.9
) -> bytes:
    """The fit in one of `FIT_FORMATS`."""
    _check_format(format, FIT_FORMATS)
    if format in ("csv", "xlsx"):
        return (memberships_csv if format == "csv" else memberships_xlsx)(fit, names, level)
    return (fit_graphml if format == "graphml" else fit_gexf)(graph, fit, names, level)


def export_sample(format: str, sample: Sample) -> bytes:
    """A simulated graph in one of `SAMPLE_FORMATS`. Each reads back to the very same matrix."""
    _check_format(format, SAMPLE_FORMATS)
    if format in ("graphml", "gexf"):
        truth = {f"true {name}": shares for name, shares in _truth_columns(sample).items()}
        return (graphml if format == "graphml" else gexf)(as_graph(sample), truth)
    if format == "npz":
        output = io.BytesIO()
        save_npz(output, sample.adjacency)
        return output.getvalue()
    edges = triu(sample.adjacency)
    isolated = np.flatnonzero(np.diff(sample.adjacency.indptr) == 0).astype(edges.row.dtype)
    targets = pa.array(edges.col)
    data = _csv(
        {
            "source": np.concatenate([edges.row, isolated]),
            "target": pa.chunked_array([targets, pa.nulls(len(isolated), targets.type)]),
        }
    )
    return data if format == "csv" else gzip.compress(data, compresslevel=1, mtime=0)


def truth_csv(sample: Sample) -> bytes:
    """The true memberships, as `read_groups` reads them."""
    return _csv({"node": np.arange(len(sample.memberships)), **_truth_columns(sample)})


def _check_format(format: str, known: Sequence[str]) -> None:
    if format not in known:
        raise InputError(f"format must be one of {', '.join(known)}, not {format!r}.")


def _text(nodes: Sequence[Hashable]) -> list[str]:
    return list(map(str, nodes))


def _community_names(k: int) -> list[str]:
    return [f"community {a + 1}" for a in range(k)]


def _normal(shares: Floats) -> Floats:
    """Subnormal numbers become 0, since igraph refuses a file that has one."""
    return np.where(shares < 1e-300, 0, shares)


def _truth_columns(sample: Sample) -> dict[str, Any]:
    return dict(
        zip(_community_names(len(sample.block)), _normal(sample.memberships).T, strict=True)
    )


def _fit_columns(fit: Fit, names: Names, level: float) -> dict[str, Any]:
    names = _community_names(fit.k) if names is None else [str(name).strip() for name in names]
    if len(names) != fit.k or not all(names):
        raise InputError(f"The {fit.k} communities each need a name, not {str(names)[:200]}.")
    columns: list[tuple[str, Any]] = list(zip(names, _normal(fit.memberships).T, strict=True))
    if fit.has_intervals:
        bounds = dict(zip(("low", "high"), map(_normal, fit.intervals(level)), strict=True))
        columns += [
            (f"{name} {side} {100 * level:g}%", bound[:, a])
            for a, name in enumerate(names)
            for side, bound in bounds.items()
        ]
    main = np.where(fit.unplaced, fit.k, fit.memberships.argmax(axis=1))
    columns.append((MAIN_COLUMN, np.array([*names, None], dtype=object)[main].tolist()))
    name, count = Counter(["node", *(name for name, _ in columns)]).most_common(1)[0]
    if count > 1:
        raise InputError(f"Two columns would be called {name!r}: rename a community.")
    return dict(columns)


def _node_columns(graph: Graph, fit: Fit, names: Names, level: float) -> dict[str, Any]:
    if list(graph.nodes) != list(fit.nodes):
        raise InputError("The fit is of another graph: their nodes differ.")
    fitted = _fit_columns(fit, names, level)
    columns: dict[str, Any] = {}
    for name, values in graph.attributes.items():
        while name in fitted or name in columns:
            name = f"original {name}"
        columns[name] = values
    return columns | fitted


def _csv(columns: Mapping[str, Any]) -> bytes:
    """Lists are text, and are guarded. Numbers are written so as to read back exactly."""
    table = pa.table(
        [
            pa.array([x and guarded(x) for x in values], pa.string())
            if isinstance(values, list)
            else values
            for values in columns.values()
        ],
        names=list(map(guarded, columns)),
    )
    output = io.BytesIO()
    pyarrow.csv.write_csv(table, output)
    data = output.getvalue()
    return data if data.isascii() else b"\xef\xbb\xbf" + data  # Excel needs the mark to see UTF-8
