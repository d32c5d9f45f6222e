"""A graph with some of its edges left out."""

from dataclasses import replace

import numpy as np
from scipy.sparse import coo_array, triu

from geonmf._support.arrays import Indices
from geonmf.graph.graph import Graph


def without_edges(graph: Graph, hidden: Indices) -> Graph:
    """The same nodes, less the edges at these positions in `scipy.sparse.triu(graph.adjacency)`."""
    edges = triu(graph.adjacency)
    weights, rows, columns = (np.delete(x, hidden) for x in (edges.data, edges.row, edges.col))
    upper = coo_array((weights, (rows, columns)), edges.shape).tocsr()
    return replace(graph, adjacency=upper + upper.T, notes=())
