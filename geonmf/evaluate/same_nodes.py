"""Pairing a graph's nodes with the rows of its fit."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from geonmf._support.arrays import Indices
from geonmf.errors import InputError
from geonmf.graph.conversion import as_graph
from geonmf.graph.graph import Graph
from geonmf.methods.fit_record import Fit


def in_order_of(fit: Fit, graph: Any) -> Graph:
    """The graph that was fitted, with its nodes matched by name to the fit's rows.

    A matrix has no names, so where the names don't match it is taken to be in the fit's order.
    """
    return with_rows_of(fit, graph)[0]


def with_rows_of(fit: Fit, graph: Any) -> tuple[Graph, Indices | slice]:
    """`in_order_of`, and the rows of the given graph that it is made of."""
    given = _read_as_fitted(fit, graph)
    if given.nodes is fit.nodes or list(given.nodes) == list(fit.nodes):
        return given, slice(None)
    problem = f"graph must be the one that was fitted, not {given!r}"
    if len(given.nodes) != len(fit.nodes):
        raise InputError(f"{problem}: the fit has {len(fit.nodes):,} nodes.")
    rows_of = {str(node): row for row, node in enumerate(given.nodes)}  # a file's 7 is "7"
    rows = np.array([rows_of.get(str(node), -1) for node in fit.nodes])
    if np.array_equal(np.sort(rows), np.arange(len(rows))):
        given = given.restricted(rows)
        given.adjacency.sort_indices()
        return replace(given, nodes=fit.nodes), rows
    if not isinstance(given.nodes, range) and not isinstance(fit.nodes, range):
        raise InputError(f"{problem}: it has no node {str(fit.nodes[int(rows.argmin())])!r:.60}.")
    return replace(given, nodes=fit.nodes), slice(None)


def _read_as_fitted(fit: Fit, graph: Any) -> Graph:
    """A fit does not record how it was told to read its input, but its sides and names show it."""
    if fit.sides is None:
        return as_graph(graph, two_mode=False)
    for two_mode, directed in ((None, False), (True, False), (None, True)):
        with suppress(InputError):
            given = as_graph(graph, directed=directed, two_mode=two_mode)
            if given.sides is not None and (given is graph or set(given.nodes) == set(fit.nodes)):
                return given
    return as_graph(graph)
