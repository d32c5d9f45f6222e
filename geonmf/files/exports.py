"""Results as the bytes of a file. docs/files.md gives each layout, which is at version 1."""

import gzip
import io
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv
from scipy.sparse import save_npz, triu

from geonmf._support.arrays import Floats
from geonmf.errors import InputError
from geonmf.evaluate.attributes import as_text
from geonmf.evaluate.members import close_seconds, main_communities
from geonmf.evaluate.same_nodes import in_order_of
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
SECOND_COLUMN = "close second"
SIDE_COLUMN = "side"
ID_COLUMN = "id on its side"
MAX_EXACT = 1e15  # a spreadsheet would round a longer number

Names = Sequence[str] | None


def export_fit(format: str, graph: Any, fit: Fit, names: Names = None, level: float = 0.9) -> bytes:
    """A fit as a table, or as a graph with that table's columns on its nodes.

    Parameters
    ----------
    format : {"csv", "xlsx", "graphml", "gexf"}
    graph : Graph, or anything that `as_graph` takes
        The graph that was fitted. Its node attributes are written too.
    fit : Fit
    names : sequence of K strings, optional
        For the communities, which are otherwise "community 1" and so on.
    level : float
        Of the intervals, which are written if the method gives them.

    Returns
    -------
    bytes

    Examples
    --------
    >>> import geonmf, networkx
    >>> graph = networkx.karate_club_graph()
    >>> data = export_fit("csv", graph, geonmf.fit(graph, 2, "spacl"), ["left", "right"])
    >>> data.decode().splitlines()[0]
    '"node","left","right","main community","close second","club"'
    """
    _check_format(format, FIT_FORMATS)
    graph = in_order_of(fit, graph)
    columns = with_attributes(_fit_columns(fit, names, level), graph)
    if format in ("graphml", "gexf"):
        del columns["node"]
        if graph.sides is not None:  # by which networkx and `read_graph` know the sides
            columns["bipartite"] = graph.sides.tolist()
        return (graphml if format == "graphml" else gexf)(graph, columns)
    columns = {name: _cells(values) for name, values in columns.items()}
    return _csv(columns) if format == "csv" else workbook("memberships", columns)


def memberships_csv(fit: Fit, names: Names = None, level: float = 0.9) -> bytes:
    """The CSV of `export_fit`, without the columns that come from the graph."""
    return _csv(_fit_columns(fit, names, level))


def export_sample(format: str, sample: Sample) -> bytes:
    """A simulated graph as a file that reads back to the very same matrix.

    Parameters
    ----------
    format : {"csv", "csv.gz", "npz", "graphml", "gexf"}
        The last two hold the true memberships as well.
    sample : Sample

    Returns
    -------
    bytes

    Examples
    --------
    >>> import geonmf
    >>> geonmf.read_graph(export_sample("csv", geonmf.simulate(50, 2))).adjacency.shape
    (50, 50)
    """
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
    """A sample's true memberships, as `read_groups` reads them.

    Examples
    --------
    >>> import geonmf
    >>> truth_csv(geonmf.simulate(50, 2)).decode().splitlines()[0]
    '"node","community 1","community 2"'
    """
    return _csv({"node": np.arange(len(sample.memberships)), **_truth_columns(sample)})


def main_columns(fit: Fit, names: Sequence[str]) -> dict[str, list[str | None]]:
    """The name of each node's main community, and of the runner-up where that is about as large."""
    named = np.array([*names, None], dtype=object)
    return {
        MAIN_COLUMN: named[main_communities(fit)].tolist(),
        SECOND_COLUMN: named[close_seconds(fit)].tolist(),
    }


def with_attributes(columns: Mapping[str, Any], graph: Graph) -> dict[str, Any]:
    """The columns, then a two-mode graph's sides and the node attributes, renamed if they clash."""
    added, joined = list(graph.attributes.items()), dict(columns)
    if graph.sides is not None:
        sides = [graph.side_names[side] for side in graph.sides.tolist()]
        added = [(SIDE_COLUMN, sides), (ID_COLUMN, list(map(str, graph.given_names))), *added]
    for name, values in added:
        while name in joined:
            name = f"original {name}"
        joined[name] = list(values)
    return joined


def _check_format(format: str, known: Sequence[str]) -> None:
    if format not in known:
        raise InputError(f"format must be one of {', '.join(known)}, not {format!r}.")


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
    columns = [("node", list(map(str, fit.nodes))), *columns, *main_columns(fit, names).items()]
    name, count = Counter(name for name, _ in columns).most_common(1)[0]
    if count > 1:
        raise InputError(f"Two columns would be called {name!r}: rename a community.")
    return dict(columns)


def _cells(values: Any) -> Any:
    """A column for a spreadsheet: an array of numbers or else a list of text, None if missing."""
    if isinstance(values, np.ndarray) or set(map(type, values)) <= {str, type(None)}:
        return values
    values = [x if as_text(x) else None for x in values]
    if all(x is None or (type(x) in (int, float) and abs(x) < MAX_EXACT) for x in values):
        return np.array(values, dtype=object)
    return [as_text(x) or None for x in values]


def _csv(columns: Mapping[str, Any]) -> bytes:
    """Lists are text, and are guarded. Numbers are written so as to read back exactly."""
    table = pa.table(
        [
            pa.array([x if not x or x[0].isalnum() else guarded(x) for x in values], pa.string())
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
