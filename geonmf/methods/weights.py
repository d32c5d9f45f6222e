"""Edge weights in units of one edge's evidence, whatever their scale and their tail."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from geonmf._support.arrays import Floats
from geonmf.graph.graph import Graph

MAX_LOG_DEVIATION = 0.4  # weights this uneven still carry 85% of the evidence of equal ones
MAX_LOG_WEIGHT = 1.0  # above the mean: a heavier edge could get an eigenvector to itself


def normalize_weights(graph: Graph) -> Graph:
    """The graph with weights that have the variance of a count, Σw² = Σw.

    Equal weights become 1. Very uneven ones are first raised to a power below 1 and capped, so
    that a few heavy edges don't outweigh all the others. Their order is kept.

    Examples
    --------
    >>> import geonmf
    >>> graph = geonmf.as_graph(7 * geonmf.simulate(50).adjacency)
    >>> float(normalize_weights(graph).adjacency.max())
    1.0
    """
    given = graph.adjacency.data
    if given.min() == given.max():
        return graph if given[0] == 1 else _with_weights(graph, np.ones(len(given)))
    logs = np.log(given)
    logs = (logs - logs.mean()) / max(1, logs.std() / MAX_LOG_DEVIATION)
    weights = np.exp(logs.clip(-20, MAX_LOG_WEIGHT))
    return _with_weights(graph, weights * (weights.sum() / (weights @ weights)))


def _with_weights(graph: Graph, weights: Floats) -> Graph:
    matrix = graph.adjacency
    weighted = csr_array((weights, matrix.indices, matrix.indptr), matrix.shape)
    return replace(graph, adjacency=weighted)
