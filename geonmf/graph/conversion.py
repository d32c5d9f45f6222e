"""The one way in: a matrix, a networkx graph, a sample or a list of edges becomes a Graph."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse

from geonmf._support.arrays import Floats, Indices
from geonmf.errors import InputError
from geonmf.graph.graph import Graph
from geonmf.graph.noise_free import Network, NoiseFree
from geonmf.graph.pairs import merge_pairs

MAX_NOISE_FREE_RANK = 64
SAME_WEIGHT = 1e-5  # a relative difference that is only rounding


def as_network(source: Any) -> Network:
    """As `as_graph`, but a matrix of low rank that has a diagonal is taken to be P, and kept."""
    if isinstance(source, NoiseFree):
        return source
    if isinstance(source, np.ndarray) or issparse(source):
        matrix = _checked_matrix(source)
        looped = bool(matrix.diagonal().any())
        return (looped and _noise_free(matrix)) or _tidied(matrix, range(matrix.shape[0]), looped)
    return as_graph(source)


def as_graph(source: Any) -> Graph:
    """A Graph from a Graph, a sample, a networkx graph, or a SciPy, NumPy or pandas matrix."""
    if isinstance(source, Graph):
        return source
    if hasattr(source, "as_graph"):
        return source.as_graph()
    if hasattr(source, "is_multigraph"):
        return _from_networkx(source)
    framed = hasattr(source, "columns")
    if framed and source.index.is_unique and set(source.columns) == set(source.index):
        source = source[source.index]
    matrix = _checked_matrix(source)
    nodes = list(source.index) if framed else range(matrix.shape[0])
    return _tidied(matrix, nodes, bool(matrix.diagonal().any()))


def from_edges(
    sources: Indices,
    targets: Indices,
    weights: Floats | None,
    nodes: Sequence[Hashable],
    attributes: Mapping[str, Sequence[Any]] | None = None,
) -> Graph:
    """A Graph from edge records, whose ends are positions in `nodes`.

    Repeats of a record add their weights, or count once when there are none. A pair listed in both
    directions gets the larger of its two weights, so that listing both doubles nothing.
    """
    zeros = 0
    if weights is not None:
        weights = np.asarray(weights, dtype=float)
        if (bad := _first_bad_weight(weights)) is not None:
            raise _bad_weight(nodes[sources[bad]], nodes[targets[bad]], weights[bad])
        zeros = int(np.count_nonzero(weights == 0))
    matrix, listed = merge_pairs(sources, targets, weights, len(nodes))
    loops = len(np.unique(sources[(sources == targets) & (weights is None or weights > 0)]))
    repeats, mutual = len(sources) - zeros - loops - listed.nnz, listed.nnz - matrix.nnz // 2
    if repeats and matrix.data.max(initial=0) == np.inf:
        raise InputError("The weights of a repeated edge add up to more than a number can hold.")
    merging = "counted once" if weights is None else "merged by adding their weights"
    notes = [
        *_tally(f"Repeated edges {merging}", repeats),
        *_tally("Edges of weight 0 left out", zeros),
        *_tally("Self-loops removed", loops),
    ]
    if mutual == matrix.nnz // 2 > 0 and np.allclose(listed.data, matrix.data, SAME_WEIGHT, 0):
        notes.append("Each edge is listed in both directions, and counts once.")
    elif mutual:
        notes.append(_direction_note(matrix.nnz // 2, mutual))
    return Graph(matrix, nodes, tuple(notes), attributes or {})


def _tally(what: str, count: int) -> list[str]:
    return [f"{what}: {count:,}."] if count else []


def _direction_note(pairs: int, mutual: int) -> str:
    count = f"{mutual:,} of {pairs:,}"
    return f"Direction dropped. Pairs linked both ways keep the larger weight: {count}."


def _from_networkx(graph: Any) -> Graph:
    nodes = list(graph)
    position = {node: row for row, node in enumerate(nodes)}
    records = list(graph.edges(data="weight"))
    ends = np.array([(position[u], position[v]) for u, v, _ in records], int).reshape(-1, 2)
    if not graph.is_directed():
        ends.sort(axis=1)
    weights = None
    if any(weight is not None for _, _, weight in records):
        weights = np.empty(len(records))
        for row, (u, v, weight) in enumerate(records):
            try:
                weights[row] = 1 if weight is None else weight
            except (TypeError, ValueError):
                raise _bad_weight(u, v, repr(weight)) from None
    names = dict.fromkeys(name for _, data in graph.nodes(data=True) for name in data)
    attributes = {str(name): [graph.nodes[node].get(name) for node in nodes] for name in names}
    return from_edges(ends[:, 0], ends[:, 1], weights, nodes, attributes)


def _checked_matrix(source: Any) -> csr_array:
    array = source if issparse(source) else np.asarray(source)
    if array.ndim == 0 or array.dtype.kind not in "biuf":
        raise InputError(
            "A graph must be a matrix of real numbers, a networkx graph or a sample (read_graph "
            f"reads files), not {repr(source)[:60]}."
        )
    if array.ndim != 2 or array.shape[0] != array.shape[1]:
        raise InputError(f"An adjacency matrix must be square, not of shape {array.shape}.")
    matrix = csr_array(array.astype(float, copy=False))
    if not matrix.has_canonical_format:
        matrix = matrix.copy()  # the caller's arrays stay as they are
        matrix.sum_duplicates()
    if (bad := _first_bad_weight(matrix.data)) is not None:
        row = int(np.searchsorted(matrix.indptr, bad, side="right")) - 1
        raise _bad_weight(row, int(matrix.indices[bad]), matrix.data[bad])
    return matrix


def _first_bad_weight(values: Floats) -> int | None:
    if values.min(initial=0) >= 0 and values.max(initial=0) < np.inf:
        return None
    return int(np.argmin(np.isfinite(values) & (values >= 0)))


def _bad_weight(source: Hashable, target: Hashable, weight: object) -> InputError:
    return InputError(
        f"The edge from {source!r} to {target!r} has weight {weight}; "
        "weights must be finite numbers, zero or above."
    )


def _tidied(matrix: csr_array, nodes: Sequence[Hashable], looped: bool) -> Graph:
    """Drop self-loops and direction."""
    notes = []
    if looped or matrix.data.min(initial=1) == 0:
        if looped:
            notes += _tally("Self-loops removed", int(np.count_nonzero(matrix.diagonal())))
        matrix = matrix.copy()
        rows = np.repeat(np.arange(len(nodes), dtype=np.int32), np.diff(matrix.indptr))
        matrix.data[rows == matrix.indices] = 0
        matrix.eliminate_zeros()
    if not _symmetric(matrix):
        given, matrix = matrix, matrix.maximum(matrix.T)
        if matrix.nnz > given.nnz or not np.allclose(given.data, matrix.data, SAME_WEIGHT, atol=0):
            notes.append(_direction_note(matrix.nnz // 2, given.nnz - matrix.nnz // 2))
    return Graph(matrix, nodes, tuple(notes))


def _symmetric(matrix: csr_array) -> bool:
    """Compare xᵀAy with yᵀAx for random x and y, which is far quicker than transposing A."""
    x, y = np.random.default_rng(0).random((2, matrix.shape[0])) - 0.5
    forward, backward = x * (matrix @ y), y * (matrix @ x)
    return bool(abs((forward - backward).sum()) <= 1e-13 * np.abs(forward).sum())


def _noise_free(matrix: csr_array) -> NoiseFree | None:
    """The matrix in factored form, if it is symmetric and its rank is low."""
    n = matrix.shape[0]
    probes = min(MAX_NOISE_FREE_RANK, n // 2) + 1
    if matrix.nnz * probes < n * n or not _symmetric(matrix):  # too sparse for so low a rank
        return None
    basis, triangle = np.linalg.qr(matrix @ np.random.default_rng(0).standard_normal((n, probes)))
    if abs(triangle[-1, -1]) > 1e-11 * abs(triangle[0, 0]):
        return None
    factored = NoiseFree.from_factors(basis, basis.T @ (matrix @ basis))
    return replace(factored, notes=("The matrix has low rank, so it is taken as noise-free P.",))
