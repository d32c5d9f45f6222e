"""The edges that were observed between communities."""

import numpy as np
from scipy.sparse import csr_array

from geonmf._support.arrays import Floats
from geonmf.evaluate.members import main_communities
from geonmf.graph.graph import Graph
from geonmf.methods.fit_record import Fit


def observed_flows(fit: Fit, graph: Graph) -> Floats:
    """The total weight of the edges between each two communities, by the ends' main communities.

    B̂ describes pure nodes, so it can be near 0 between two communities that mixed nodes join by
    many edges. These totals count every edge.

    Parameters
    ----------
    fit : Fit
    graph : Graph
        In the fit's order.

    Returns
    -------
    array of shape (K, K)
        Symmetric, with each edge inside a community counted once. For a two-mode graph, entry
        (a, b) is from the first side's members of a to the second side's members of b.

    Examples
    --------
    >>> import geonmf, networkx
    >>> graph = geonmf.as_graph(networkx.barbell_graph(5, 0))
    >>> observed_flows(geonmf.fit(graph, 2), graph).tolist()
    [[10.0, 1.0], [1.0, 10.0]]
    """
    main = main_communities(fit)

    def members(rows: np.ndarray) -> csr_array:
        rows = np.flatnonzero(rows & (main >= 0))
        return csr_array((np.ones(len(rows)), (main[rows], rows)), (fit.k, len(main)))

    if graph.sides is not None:
        return (members(graph.sides == 0) @ graph.adjacency @ members(graph.sides == 1).T).toarray()
    everyone = members(main >= 0)
    return (everyone @ graph.adjacency @ everyone.T).toarray() / (1 + np.eye(fit.k))
