"""Edge weights as evidence: how much of it a weight is, whatever the weights' scale."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from geonmf._support.arrays import Floats
from geonmf.graph.graph import Graph

ALWAYS_KEPT = 0.9  # no weight is capped below this quantile of the weights
MAX_UNITS = 1e6  # that one edge can weigh, which keeps the sweeps within single precision


@dataclass(frozen=True, eq=False)
class Evidence:
    graph: Graph  # with weights in units of one edge's evidence
    unit: float  # in the weights that were given
    notes: tuple[str, ...] = ()


def as_evidence(graph: Graph) -> Evidence:
    """Equal weights become 1. Others are divided by their dispersion Σ A_ij² / Σ A_ij, which gives
    a pair's weight the variance of a count. Terms are divided by d_i d_j to keep hubs out of it."""
    given = graph.adjacency.data
    largest = float(given.max())
    if given.min() == largest:
        return Evidence(graph if largest == 1 else _weighted(graph, given / largest), largest)
    capped = _capped(_weighted(graph, np.maximum(given / largest, 1e-100)))
    matrix, inverse = capped.adjacency, 1 / np.maximum(capped.degrees, 1e-100)
    dispersion = inverse @ (matrix.power(2) @ inverse) / (inverse @ (matrix @ inverse))
    unit = max(float(dispersion), matrix.data.max() / MAX_UNITS)
    note = f"Edge weights were used: a weight of {unit * largest:.3g} counts as one edge."
    if count := np.count_nonzero(matrix.data < given / largest) // 2:
        note += f" Heavy edges capped, so that none passes for a community: {count:,}."
    return Evidence(_weighted(graph, matrix.data / unit), unit * largest, (note,))


def _capped(graph: Graph) -> Graph:
    """An entry above a typical row's length gets an eigenvector to itself. Cap them at half that,
    in the matrix that is embedded, and again as capping shortens the rows."""
    matrix, lowest = graph.adjacency, np.quantile(graph.adjacency.data, ALWAYS_KEPT)
    for _ in range(3):
        weights, roots = graph.adjacency.data, np.sqrt(graph.degrees + graph.degrees.mean())
        scales = np.repeat(roots, np.diff(matrix.indptr)) * roots[matrix.indices]
        length = np.linalg.norm(weights / scales) / np.sqrt(np.count_nonzero(graph.degrees))
        caps = np.maximum(scales * (length / 2), lowest)
        if (weights <= caps).all():
            break
        graph = _weighted(graph, np.minimum(weights, caps))
    return graph


def _weighted(graph: Graph, weights: Floats) -> Graph:
    matrix = graph.adjacency
    return replace(
        graph, adjacency=csr_array((weights, matrix.indices, matrix.indptr), matrix.shape)
    )
