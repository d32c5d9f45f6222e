"""Whether a graph has more triangles than independent edges would give it."""

from collections.abc import Callable

import numpy as np

from geonmf._support.arrays import Floats, Indices
from geonmf.graph.graph import Graph

FEW_PATHS, PATHS = 3000, 40_000  # in a large graph, a few come first and often settle it
MATERIAL = 0.1  # a rise in the log-odds that a path closes, below which the model will do
SIGNIFICANT = 4  # standard errors


def extra_common_neighbours(
    graph: Graph, expected: Callable[[Indices, Indices], Floats], random: np.random.Generator
) -> float:
    """How many more common neighbours the two ends of an edge have than a model predicts.

    Random paths i – j – l are drawn, and those that an edge i – l closes are counted.

    Parameters
    ----------
    graph : Graph
    expected : function
        Of two arrays of rows: the model's expected weight between them.
    random : numpy.random.Generator

    Returns
    -------
    float
        0 unless the excess is both significant and material. For cliques of m, about m − 2.

    Examples
    --------
    >>> import geonmf, networkx as nx, numpy as np
    >>> graph, random = geonmf.as_graph(nx.caveman_graph(200, 5)), np.random.default_rng(0)
    >>> round(extra_common_neighbours(graph, most_for_communities(graph, 2), random))
    3
    """
    matrix, heaviest = graph.adjacency, graph.adjacency.data.max()
    sizes = np.diff(matrix.indptr).astype(float)
    looks = [(FEW_PATHS, SIGNIFICANT / 2)] if graph.edge_count > PATHS else []
    for count, errors in [*looks, (PATHS, SIGNIFICANT)]:
        firsts, middles, lasts = _random_paths(graph, count, random)
        if not len(firsts):
            return 0.0
        chances = np.minimum(expected(firsts, lasts) / heaviest, 1)
        excess = matrix[firsts, lasts] / heaviest - chances
        variance = 1 + chances @ np.maximum(1 - chances, 0.25)  # a chance near 1 is not that sure
        repeats = 1 + 6 * len(firsts) / (sizes @ (sizes - 1))  # draws of any one triangle
        if excess.sum() < max(errors * np.sqrt(repeats * variance), MATERIAL * variance):
            return 0.0
    return float(max(excess @ sizes[middles] / count, MATERIAL))


def most_for_communities(graph: Graph, k: int) -> Callable[[Indices, Indices], Floats]:
    """K d_i d_l / Σd: how often paths close if K communities have no edges between them."""
    degrees = graph.degrees
    return lambda firsts, lasts: k * degrees[firsts] * degrees[lasts] / degrees.sum()


def _random_paths(
    graph: Graph, count: int, random: np.random.Generator
) -> tuple[Indices, Indices, Indices]:
    """A random edge and a random edge after it, unless that leads back."""
    matrix = graph.adjacency
    entries = np.sort(random.integers(matrix.nnz, size=count, dtype=matrix.indptr.dtype))
    firsts, middles = np.searchsorted(matrix.indptr, entries, "right") - 1, matrix.indices[entries]
    lasts = matrix.indices[random.integers(matrix.indptr[middles], matrix.indptr[middles + 1])]
    onward = firsts != lasts
    return firsts[onward], middles[onward], lasts[onward]
