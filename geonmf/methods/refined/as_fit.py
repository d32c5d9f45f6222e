"""The memberships of any stage become a whole Fit, which can be scored and drawn."""

import numpy as np
from scipy.sparse import csr_array, triu

from geonmf._support.arrays import Floats, Indices
from geonmf.graph.graph import Graph
from geonmf.methods.bethe_hessian import eigenpairs_within
from geonmf.methods.fit_record import Fit
from geonmf.methods.refined.posterior import Parameters
from geonmf.methods.refined.simplex_start import outermost
from geonmf.methods.simplex import split_rates
from geonmf.model.dirichlet import dirichlet_by_moments
from geonmf.model.sampler import pair_products

RATE_STEPS = 3


def as_fit(
    graph: Graph,
    memberships: Floats,
    variances: Floats | None = None,
    *,
    parameters: Parameters | None = None,
    degree_factors: Floats | None = None,
    eigenpairs: tuple[Floats, Floats] | None = None,
) -> Fit:
    """The Fit with these memberships. What is not given is worked out from them.

    Parameters
    ----------
    graph : Graph
    memberships : (n, K) array
        Θ̂. A row of zeros is an unplaced node, which gets the average membership.
    variances : (n, K) array, optional
        Of Θ̂. Without them the fit has no intervals.
    parameters : Parameters, optional
        ρB and α. By default they come from `likeliest_rates` and from the moments of Θ̂.
    degree_factors : (n,) array, optional
        Those that go with `parameters`.
    eigenpairs : (K,) and (n, K) arrays, optional
        What Θ̂ was read from. By default, the eigenpairs that Θ̂ accounts for.

    Returns
    -------
    Fit

    Examples
    --------
    >>> import geonmf, networkx as nx, numpy as np
    >>> fit = as_fit(geonmf.as_graph(nx.barbell_graph(5, 0)), np.eye(2).repeat(5, axis=0))
    >>> fit.block.round(2).tolist()
    [[1.0, 0.05], [0.05, 1.0]]
    """
    unplaced, memberships = memberships @ np.ones(memberships.shape[1]) == 0, memberships.copy()
    if parameters is None:
        rates, degree_factors = likeliest_rates(graph, memberships)
        alpha = dirichlet_by_moments(memberships[~unplaced])
    else:
        rates, alpha = parameters.rates, parameters.alpha
    values, vectors = eigenpairs or eigenpairs_within(graph, memberships)
    deviations = None if variances is None else np.sqrt(np.minimum(variances, 0.25))
    if unplaced.any():
        memberships[unplaced] = average = memberships[~unplaced].mean(axis=0)
        if deviations is not None:
            deviations[unplaced] = np.sqrt(average * (1 - average) / (alpha.sum() + 1))
    pure_nodes, candidates = _purest(memberships, np.diff(graph.adjacency.indptr) * ~unplaced)
    block, rho = split_rates(rates)
    return Fit(
        memberships=memberships,
        coordinates=memberships,
        block=block,
        rho=rho,
        pure_nodes=pure_nodes,
        candidates=candidates,
        embedding=vectors * np.sqrt(np.abs(values)),
        eigenvalues=values,
        unplaced=unplaced,
        alpha=alpha,
        deviations=deviations,
        degree_factors=degree_factors,
        nodes=graph.nodes,
        sides=graph.sides,
    )


def likeliest_rates(graph: Graph, memberships: Floats) -> tuple[Floats, Floats]:
    """R = ρB and the degree factors s of P_ij = s_i s_j θ_i R θ_j, by Poisson likelihood.

    R starts at the observed density between communities, which blurs them, and a few steps of EM
    sharpen it. Unlike least squares, that keeps it positive and bounded for any memberships.
    """
    degrees, edges, sparse = graph.degrees, triu(graph.adjacency), csr_array(memberships)
    # On each side, a community's mean degree factor is about 1, so R is on the scale of a density.
    factors = np.empty(len(degrees))
    for side in [slice(None)] if graph.sides is None else [graph.sides == 0, graph.sides == 1]:
        own, shares = degrees[side], memberships[side]
        typical = shares @ (own @ shares / (shares.sum(axis=0) + 1e-300))
        factors[side] = own / np.where(typical > 0, typical, own.mean())
    rows = memberships * factors[:, None]
    pairs = _pair_sums(graph, rows) + 1e-12

    def between_communities(weights: Floats) -> Floats:
        upper = (sparse.T @ (csr_array((weights, edges.coords), edges.shape) @ sparse)).toarray()
        return upper + upper.T

    rates = between_communities(edges.data) / pairs
    for _ in range(RATE_STEPS):
        expected = pair_products(sparse @ rates, memberships, *edges.coords)
        rates *= between_communities(edges.data / (expected + 1e-300)) / pairs
    return rates, factors


def _pair_sums(graph: Graph, rows: Floats) -> Floats:
    """Σ y_i y_jᵀ over the ordered pairs of nodes that could have an edge."""
    if graph.sides is None:
        return np.outer(rows.sum(axis=0), rows.sum(axis=0))
    across = np.outer(rows[graph.sides == 0].sum(axis=0), rows[graph.sides == 1].sum(axis=0))
    return across + across.T


def _purest(memberships: Floats, edges: Indices) -> tuple[Indices, Indices]:
    """A node for each community, and the runners-up. A share counts for less on few edges."""
    purities = np.multiply(memberships.T, edges / (edges + 1), order="C")
    purities[:, edges == 0] = -1
    runners_up, pure_nodes = outermost(purities).ravel(), np.zeros(len(purities), int)
    for a, row in enumerate(purities):
        pure_nodes[a] = row.argmax()
        purities[:, pure_nodes[a]] = -np.inf
    return pure_nodes, np.flatnonzero(np.bincount(np.append(runners_up, pure_nodes)))
