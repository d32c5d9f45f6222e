"""The connected components of a graph."""

from dataclasses import replace

import numpy as np
from scipy.sparse.csgraph import connected_components

from geonmf._support.arrays import Indices
from geonmf.graph.graph import Graph


def component_labels(graph: Graph) -> Indices:
    """The number of each node's component, from 0."""
    # A is symmetric, so its strong components are its components, and need no transpose.
    return connected_components(graph.adjacency, connection="strong")[1]


def undirected_labels(graph: Graph) -> Indices:
    """As `component_labels`, but the two rows of a directed graph's node are in one component."""
    if not graph.directed:
        return component_labels(graph)
    n = len(graph.nodes) // 2
    return np.tile(connected_components(graph.adjacency[:n, n:], directed=False)[1], 2)


def largest_component_rows(graph: Graph) -> Indices:
    """The rows of the component with the most nodes; among equals, the one that starts first."""
    labels = undirected_labels(graph)
    return np.flatnonzero(labels == labels[np.bincount(labels)[labels].argmax()])


def keep_largest_component(graph: Graph) -> Graph:
    """The graph among `largest_component_rows`, with a note if any node is left out."""
    rows = largest_component_rows(graph)
    if len(rows) == len(graph.nodes):
        return graph
    kept, total = (len(nodes) // (1 + graph.directed) for nodes in (rows, graph.nodes))
    note = f"Kept the largest component: {kept:,} of {total:,} nodes."
    return replace(graph.restricted(rows), notes=(*graph.notes, note))
