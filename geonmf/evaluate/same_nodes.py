"""Pairing a graph's nodes with the rows of its fit."""

from dataclasses import replace
from typing import Any

import numpy as np

from geonmf.errors import InputError
from geonmf.graph.conversion import as_graph
from geonmf.graph.graph import Graph
from geonmf.methods.fit_record import Fit


def in_order_of(fit: Fit, graph: Any) -> Graph:
    """The graph that was fitted, with its nodes matched by name to the fit's rows.

    A matrix has no names, so where the names don't match it is taken to be in the fit's order.
    """
    given = as_graph(graph)
    if fit.sides is not None and given.sides is None:  # the fit was told how to read this input
        given = as_graph(graph, two_mode=True) if _same_size(fit, given) else given
        given = given if _same_size(fit, given) else as_graph(graph, directed=True)
    if given.nodes is fit.nodes or list(given.nodes) == list(fit.nodes):
        return given
    problem = f"graph must be the one that was fitted, not {given!r}"
    if not _same_size(fit, given):
        raise InputError(f"{problem}: the fit has {len(fit.nodes):,} nodes.")
    rows_of = {str(node): row for row, node in enumerate(given.nodes)}  # a file's 7 is "7"
    rows = np.array([rows_of.get(str(node), -1) for node in fit.nodes])
    if np.array_equal(np.sort(rows), np.arange(len(rows))):
        given = given.restricted(rows)
        given.adjacency.sort_indices()
    elif not isinstance(given.nodes, range) and not isinstance(fit.nodes, range):
        raise InputError(f"{problem}: it has no node {str(fit.nodes[rows.argmin()])[:60]!r}.")
    return replace(given, nodes=fit.nodes)


def _same_size(fit: Fit, graph: Graph) -> bool:
    return len(graph.nodes) == len(fit.nodes)
