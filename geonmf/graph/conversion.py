"""The one way in: a matrix, a table of edges or another library's graph becomes a Graph."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse

from geonmf._support.arrays import Floats
from geonmf.errors import InputError
from geonmf.graph.ambiguity import ChoiceNeeded
from geonmf.graph.column_names import named_ends
from geonmf.graph.edges import (
    SAME_WEIGHT,
    Edges,
    bad_weight,
    direction_note,
    first_bad_weight,
    tally,
    unused_note,
)
from geonmf.graph.graph import Graph, plain_values
from geonmf.graph.modes import EdgeChoices, from_declared, from_list, from_table, without_totals
from geonmf.graph.noise_free import Network, NoiseFree


def as_graph(
    source: Any,
    weight: Hashable | None = "weight",
    directed: bool = False,
    two_mode: bool | None = None,
) -> Graph:
    """Make a Graph from whatever holds one in memory. `read_graph` does the same for a file.

    Self-loops and direction are dropped. Repeated edges add their weights, and a pair joined in
    both directions keeps the larger weight.

    Parameters
    ----------
    source : graph, matrix or table of edges
        A Graph, a sample, or a networkx or igraph graph; a NumPy or SciPy matrix; a pandas matrix,
        whose rows and columns are matched by name; or a pandas, polars or Arrow table of edges,
        with columns such as `source` and `target`.
    weight : str or None
        The edge attribute or column that holds weights. None gives every edge the weight 1.
    directed : bool
        Keep direction, as the two-mode graph of senders against receivers.
    two_mode : bool or None
        Whether edges join two kinds of node. By default they do in a matrix that is not square,
        a graph with the attribute `bipartite` (in igraph, `type`), and a table of edges whose two
        columns share no names. An m × 2 or m × 3 array is a list of edges if this is False.

    Returns
    -------
    Graph
        Its `notes` say all that was done to the input.

    Raises
    ------
    InputError
        If the source is no graph. Where it can be read in two ways, the message names both.

    Examples
    --------
    >>> import pandas as pd
    >>> from geonmf import as_graph
    >>> calls = pd.DataFrame({"source": ["Ana", "Bo", "Bo"], "target": ["Bo", "Ana", "Cy"]})
    >>> as_graph(calls)
    Graph(3 nodes, 2 edges)
    >>> as_graph(calls, directed=True).nodes[::3]
    ['sender Ana', 'receiver Ana']
    >>> as_graph([[1, 0, 1, 1], [0, 1, 1, 0]]).sides.tolist()
    [0, 0, 1, 1, 1, 1]
    """
    source = source.as_graph() if hasattr(type(source), "as_graph") else source
    choices = EdgeChoices(weight is not None, two_mode, directed)
    if isinstance(source, Graph):
        return _from_graph(source, choices)
    if hasattr(type(source), "is_directed"):
        if directed and not source.is_directed():
            raise InputError("This graph is undirected, so it has no senders and receivers.")
        edges = _library_edges(source, weight)
        return from_declared(edges if source.is_directed() else edges.without_order(), choices)
    if hasattr(source, "columns"):
        return _from_frame(source, weight, choices)
    return _from_array(source, choices)


def as_network(
    source: Any,
    k: int,
    weight: Hashable | None = "weight",
    directed: bool = False,
    two_mode: bool | None = None,
) -> Network:
    """As `as_graph`, but a symmetric matrix that has a diagonal and a rank of at most k is taken
    to be the noise-free P, and is kept whole."""
    if isinstance(source, NoiseFree):
        return source
    plain = weight is not None and not directed and not two_mode
    if plain and (isinstance(source, np.ndarray) or issparse(source)) and source.ndim == 2:
        square = source.shape[0] == source.shape[1]
        if square and source.diagonal().any() and (found := _noise_free(_matrix(source), k)):
            return found
    return as_graph(source, weight, directed, two_mode)


def _from_graph(graph: Graph, choices: EdgeChoices) -> Graph:
    if graph.sides is None and (choices.directed or choices.two_mode):
        raise InputError(
            "This graph has one mode and no direction. Give directed or two_mode to the read_graph "
            "or as_graph that makes it."
        )
    if choices.two_mode is False and graph.sides is not None:
        graph = replace(graph, sides=None, directed=False)
    return graph if choices.weighted else replace(graph, adjacency=graph.adjacency.sign())


def _library_edges(graph: Any, weight: Hashable | None) -> Edges:
    """The edges of a networkx or an igraph graph."""
    if hasattr(graph, "vs"):
        attributes = {name: graph.vs[name] for name in graph.vs.attributes()}
        nodes = list(range(graph.vcount()))
        if len(set(attributes.get("name", ())) - {None}) == len(nodes):
            nodes = attributes.pop("name", [])
        ends = graph.get_edgelist()
        given = graph.es[weight] if weight in graph.es.attributes() else []
    else:
        nodes = list(graph)
        names = dict.fromkeys(name for _, data in graph.nodes(data=True) for name in data)
        attributes = {str(name): [graph.nodes[node].get(name) for node in nodes] for name in names}
        position = {node: row for row, node in enumerate(nodes)}
        records = list(graph.edges(data=True))
        ends = [(position[u], position[v]) for u, v, _ in records]
        given = [data.get(weight) for _, _, data in records]
    weights = None
    if any(value is not None for value in given):
        weights = np.empty(len(ends))
        for row, value in enumerate(given):
            try:
                weights[row] = 1 if value is None else value
            except (TypeError, ValueError):
                raise bad_weight(nodes[ends[row][0]], nodes[ends[row][1]], repr(value)) from None
    elif ends and weight not in (None, "weight"):
        raise InputError(f"No edge has the attribute {weight!r}.")
    sources, targets = np.array(ends, int).reshape(-1, 2).T
    attributes = {name: plain_values(values) for name, values in attributes.items()}
    return Edges(sources, targets, weights, nodes, attributes)


def _from_frame(frame: Any, weight: Hashable | None, choices: EdgeChoices) -> Graph:
    """A pandas, polars or Arrow table, as a list of edges or as a matrix."""
    import pandas as pd
    import pyarrow as pa

    frame = frame if isinstance(frame, pd.DataFrame) else pa.table(frame).to_pandas()
    numeric = [pd.api.types.is_numeric_dtype(kind) for kind in frame.infer_objects().dtypes]
    unlabelled = pd.api.types.is_integer_dtype(frame.index) and frame.index.name is None
    if ends := _frame_ends(frame, numeric, unlabelled, weight):
        return _from_edge_table(frame, ends, weight, choices)
    if not all(numeric):
        raise InputError(
            f"The column {frame.columns[numeric.index(False)]!r} does not hold numbers. A table of "
            "edges needs the columns source and target, and a matrix has its rows' names as index."
        )
    values = frame.to_numpy(float, na_value=np.nan)
    rows, columns = list(frame.index), list(frame.columns)
    counted = unlabelled and rows == list(range(len(rows)))
    if frame.empty or (counted and columns == list(range(len(columns)))):
        return _from_array(values, choices)
    if counted and len(rows) == len(columns) and not choices.two_mode:
        rows = rows if set(map(str, columns)) == set(map(str, rows)) else columns
    header = None
    if frame.index.name is not None and frame.columns.name is not None:
        header = str(frame.index.name), str(frame.columns.name)
        header = ("", "") if header == ("row_0", "col_0") else header  # crosstab makes these up
        values = np.nan_to_num(values, posinf=np.inf)  # pivot leaves NaN where there is no edge
    matrix, rows, columns, notes = without_totals(_matrix(values, rows, columns), rows, columns)
    return from_table(matrix, rows, columns, header, choices).with_earlier_notes(notes)


def _frame_ends(
    frame: Any, numeric: list[bool], unlabelled: bool, weight: Hashable | None
) -> tuple[int, int] | None:
    """The columns that are the ends of edges, or None if the frame is a matrix."""
    names = list(map(str, frame.columns))
    if all(numeric) and len(names) > 20:  # documents and words may have the columns from and to
        return None
    if (ends := named_ends(names)) or len(names) < 2:
        return ends
    if numeric[1]:
        plain = unlabelled and all(numeric) and not all(map(str.isdecimal, names))
        if not plain or not _could_be_edges(frame.iloc[:, :3].to_numpy(float, na_value=np.nan)):
            return None
        if len(names) > 3:
            if len(frame) <= len(names) or (frame.iloc[:, :2].nunique() <= 10).any():
                return None
            raise InputError(
                "This DataFrame could list edges or be a matrix. Call the ends' columns source "
                "and target, or give the matrix's index a name."
            )
    if len(names) > 2 and weight not in (names[2], names[2].lower()):
        first, second, third = (set(frame.iloc[:, index]) for index in range(3))
        usual, rival = (len(second & x) / max(len(second | x), 1) for x in (first, third))
        if rival > max(0.3, 1.25 * usual):
            raise InputError(
                f"The ends could be {names[0]!r} and {names[1]!r}, or {names[1]!r} and "
                f"{names[2]!r}, which share their names. Call them source and target."
            )
    return 0, 1


def _from_edge_table(
    frame: Any, ends: tuple[int, int], weight: Hashable | None, choices: EdgeChoices
) -> Graph:
    import pandas as pd

    both = pd.concat([frame.iloc[:, end] for end in ends])
    codes, names = pd.factorize(both, sort=pd.api.types.is_numeric_dtype(both))
    if (codes < 0).any():
        raise InputError(f"Row {both.index[codes.argmin()]} of the edges lacks a node's name.")
    header = str(frame.columns[ends[0]]), str(frame.columns[ends[1]])
    others = [name for index, name in enumerate(frame.columns) if index not in ends]
    weights = None
    if found := [name for name in others if weight in (name, str(name).lower())]:
        weights = pd.to_numeric(frame[found[0]], errors="coerce").to_numpy(float, na_value=np.nan)
        others.remove(found[0])
    elif weight not in (None, "weight"):
        raise InputError(f"There is no column {weight!r} of weights, only {str(others)[:200]}.")
    edges = Edges(codes[: len(frame)], codes[len(frame) :], weights, names.tolist())
    return from_list(edges, header, choices).with_earlier_notes(unused_note("Columns", others))


def _could_be_edges(array: Floats) -> bool:
    """Whether the rows are two ids and perhaps a weight. Zeros and ones are marks, not ids."""
    (height, width), ids = array.shape, array[:, :2]
    if width not in (2, 3) or not (ids == np.abs(ids).round()).all():
        return False
    if height == width:
        # A small square is a matrix if it is a typical one, or would be an odd list.
        typical = (array == array.T).all() and not array.diagonal().any()
        if typical or (ids[:, 0] == ids[:, 1]).any() or not array[:, 2:].all():
            return False
    return bool(ids.max(initial=0) > 1 or height == 1)


def _listed_edges(array: Floats, source: Any) -> Floats | None:
    """The array with a row for each edge, if it could list edges."""
    # PyTorch Geometric keeps edges in columns, but a tuple is an edge.
    by_columns = len(array) == 2 and array.shape[1] > 2
    tuples = isinstance(source, list | tuple) and all(isinstance(x, tuple) for x in source[:2])
    ways = [array] if not by_columns else [array, array.T] if tuples else [array.T, array]
    return next(filter(_could_be_edges, ways), None)


def _from_array(source: Any, choices: EdgeChoices) -> Graph:
    try:
        array = source if issparse(source) else np.asarray(source)
    except ValueError:
        raise InputError("The rows of a matrix must all have one length.") from None
    matrix, two_mode = _matrix(array), choices.two_mode
    height, width = matrix.shape
    listed = None if two_mode or issparse(array) else _listed_edges(array, source)
    if listed is not None:
        if two_mode is None and (height == width or not choices.directed):
            square = " If it is an adjacency matrix, make it a scipy.sparse.csr_array."
            raise ChoiceNeeded(
                f"An array of shape {array.shape} could be a list of edges or a table."
                + (square if height == width else ""),
                {
                    "it lists edges by the ids of their ends": {"two_mode": False},
                    "its rows and columns are two kinds of node": {"two_mode": True},
                },
            )
        ids, ends = np.unique(listed[:, :2].astype(np.int64).T, return_inverse=True)
        sources, targets = ends.reshape(2, -1)
        weights = listed[:, 2].astype(float) if listed.shape[1] == 3 and choices.weighted else None
        note = f"Each {'row' if listed is array else 'column'} of the array is read as an edge."
        graph = Edges(sources, targets, weights, ids.tolist()).one_mode(choices.directed)
        return graph.with_earlier_notes([note])
    if height == width and not choices.directed and not two_mode:
        return _tidied(matrix if choices.weighted else matrix.sign())
    if height != width and two_mode is False:
        raise InputError(f"A matrix of one mode must be square, not of shape {array.shape}.")
    choices = replace(choices, two_mode=two_mode or height != width)
    return from_table(matrix, range(height), range(width), None, choices)


def _matrix(array: Any, rows: Sequence[Hashable] = (), columns: Sequence[Hashable] = ()) -> Any:
    """The array as canonical CSR, once its shape and entries are checked."""
    if array.ndim != 2 or array.dtype.kind not in "biuf":
        given = repr(array.item())[:60] if array.ndim == 0 else f"{array.dtype} {array.shape}"
        raise InputError(
            "A graph must be a matrix of real numbers, a networkx or igraph graph, a DataFrame of "
            f"edges or a sample (read_graph reads files), not {given}. Pairs of names can be "
            "given as networkx.Graph(pairs)."
        )
    matrix = csr_array(array.astype(float, copy=False))
    if not matrix.has_canonical_format:
        matrix = matrix.copy()  # the caller's arrays stay as they are
        matrix.sum_duplicates()
    if (bad := first_bad_weight(matrix.data)) is not None:
        u, v = int(np.searchsorted(matrix.indptr, bad, side="right")) - 1, int(matrix.indices[bad])
        raise bad_weight(rows[u] if rows else u, columns[v] if columns else v, matrix.data[bad])
    return matrix


def _tidied(matrix: csr_array) -> Graph:
    """Drop self-loops and direction. A matrix that has neither is not copied."""
    n, loops = matrix.shape[0], int(np.count_nonzero(matrix.diagonal()))
    notes = tally("Self-loops removed", loops)
    if loops or matrix.data.min(initial=1) == 0:
        matrix = matrix.copy()
        rows = np.repeat(np.arange(n, dtype=np.int32), np.diff(matrix.indptr))
        matrix.data[rows == matrix.indices] = 0
        matrix.eliminate_zeros()
    if not _symmetric(matrix):
        given, matrix = matrix, matrix.maximum(matrix.T)
        if matrix.nnz > given.nnz or not np.allclose(given.data, matrix.data, SAME_WEIGHT, atol=0):
            notes.append(direction_note(matrix.nnz // 2, given.nnz - matrix.nnz // 2))
    return Graph(matrix, range(n), tuple(notes))


def _symmetric(matrix: csr_array) -> bool:
    """Compare xᵀAy with yᵀAx for random x and y, which is far quicker than transposing A."""
    x, y = np.random.default_rng(0).random((2, matrix.shape[0])) - 0.5
    forward, backward = x * (matrix @ y), y * (matrix @ x)
    return bool(abs((forward - backward).sum()) <= 1e-13 * np.abs(forward).sum())


def _noise_free(matrix: csr_array, k: int) -> NoiseFree | None:
    """The matrix in factored form, if it is symmetric and its rank is at most k and n/2."""
    n = matrix.shape[0]
    probes = min(k, n // 2) + 1
    if matrix.nnz * probes < n * n or not _symmetric(matrix):  # too sparse for so low a rank
        return None
    basis, triangle = np.linalg.qr(matrix @ np.random.default_rng(0).standard_normal((n, probes)))
    if abs(triangle[-1, -1]) > 1e-11 * abs(triangle[0, 0]):
        return None
    factored = NoiseFree.from_factors(basis, basis.T @ (matrix @ basis))
    note = f"The matrix has rank {len(factored.values)}, so it is taken as noise-free P."
    return replace(factored, notes=(note,))
