"""The variational MMSB: mean-field updates of each node's Dirichlet and each pair's roles.

The model is written with a sparsity parameter, so that an update costs edges × K and not n²K. A
pair meets Poisson(ρ s_i s_j) times, with every degree factor s at 1 unless the graph has hubs. At a
meeting, i takes a role a ~ θ_i and j a role b ~ θ_j, and an edge is made with chance B_ab.

Let q(θ_i) = Dirichlet(γ_i) and t_i = s_i exp E log θ_i. The roles of an edge are (a, b) with chance
φ_ij(a, b) ∝ t_ia B_ab t_jb, and a pair has ρ t_ia (1 − B_ab) t_jb meetings in those roles that make
no edge. Then γ_ia is α_a plus i's meetings in role a.
"""

import numpy as np
from scipy.sparse import csr_array, triu
from scipy.special import digamma

from geonmf._support.arrays import Floats, Mask
from geonmf.errors import FitError, InputError, real_number, whole_number
from geonmf.graph.graph import Graph
from geonmf.graph.noise_free import Network, NoiseFree
from geonmf.methods.clustering import best_centres
from geonmf.methods.fit_record import Fit
from geonmf.methods.rates import least_squares_rates
from geonmf.methods.reach import reached_nodes
from geonmf.methods.simplex import (
    in_basis,
    onto_simplex,
    split_rates,
    successive_projection,
)
from geonmf.methods.spectral import leading_eigenpairs
from geonmf.model.dirichlet import dirichlet_by_moments
from geonmf.model.sampler import pair_products

START_CENTRES = 3  # for each community
START_FLOOR = 0.05  # the start's share that is spread evenly, since an update cannot leave zero
HUB_SPREAD = 0.2  # the relative spread of degrees, beyond memberships and chance, that means hubs
NON_EDGE_UPDATES = 5  # for each update of the edges' roles, which costs far more


def estimate(
    network: Network,
    k: int,
    random: np.random.Generator,
    *,
    alpha: float | None = None,
    assortative: bool = False,
    degree_correction: bool | None = None,
    max_iterations: int = 100,
    tolerance: float = 1e-3,
) -> Fit:
    """Fit the MMSB by variational EM, from a spectral start.

    Parameters
    ----------
    network : Graph
        Weights count as numbers of edges, in units of their mean.
    k : int
        The number of communities.
    random : numpy.random.Generator
    alpha : float, optional
        Each α_k of the prior. By default α is estimated, by the moments of the memberships.
    assortative : bool
        Whether B is held diagonal, as in Gopalan and Blei's form.
    degree_correction : bool, optional
        Whether each node has a degree factor. By default it has if the graph has hubs, on which
        the plain MMSB spends a community. Gopalan and Blei's link sampling also ignores degrees.
    max_iterations : int
    tolerance : float
        A relative change in Θ̂ that is smaller than this ends the iteration.

    Returns
    -------
    Fit
        Its memberships are the means of q.

    References
    ----------
    Airoldi, Blei, Fienberg and Xing, "Mixed Membership Stochastic Blockmodels", JMLR 2008.

    Gopalan and Blei, "Efficient discovery of overlapping communities in massive networks", PNAS
    2013.

    Examples
    --------
    >>> import geonmf
    >>> sample = geonmf.simulate(n=500, rho=0.5)
    >>> geonmf.score(geonmf.fit(sample, 3, "variational", alpha=0.3), sample).error < 0.12
    True
    """
    prior = np.full(k, 1 / k if alpha is None else real_number("alpha", alpha, 1e-3, 1e3))
    max_iterations = whole_number("max_iterations", max_iterations, 1)
    tolerance = real_number("tolerance", tolerance, 0)
    for name, value in (("assortative", assortative), ("degree_correction", degree_correction)):
        if value not in (True, False, None):
            raise InputError(f"{name} must be True or False, not {repr(value)[:60]}.")
    if isinstance(network, NoiseFree):
        raise FitError("The variational MMSB gives roles to edges, and a noise-free P has none.")
    unit = network.adjacency.data.mean()
    graph = Graph(network.adjacency / unit, network.nodes)
    values, embedding, reached = regularized_embedding(graph, k, random, not assortative)
    means = starting_memberships(embedding, reached, random)
    if degree_correction is None:
        degree_correction = has_hubs(graph, means)
    factors = graph.degrees / graph.degrees.mean() if degree_correction else np.ones(len(means))
    rates = least_squares_rates(graph, means, factors)
    rates = np.maximum(rates, 0.01 * rates.max())
    if assortative:
        rates = np.diag(rates.diagonal())

    edges, notes = triu(graph.adjacency, format="csr"), []
    heaviest = edges.data.max()
    dirichlets = prior + rates.max() * len(means) * factors[:, None] * means
    for _ in range(max_iterations):
        edge_roles, edge_counts = roles_of_edges(edges, geometric_means(dirichlets), rates)
        rows = factors[:, None] * means
        sizes = rows.sum(axis=0)
        rates = edge_counts / np.maximum(np.outer(sizes, sizes) - rows.T @ rows, 1e-12)
        if degree_correction:  # the factors could absorb any community's scale, so those are equal
            scales = np.sqrt(rates.max(axis=0)) + 1e-50
            rates *= scales.mean() ** 2 / np.outer(scales, scales)
        else:  # a chance is at most 1
            rates = np.minimum(rates, heaviest)
        for _ in range(NON_EDGE_UPDATES):
            shares = factors[:, None] * geometric_means(dirichlets)
            dirichlets = prior + edge_roles + roles_of_non_edges(shares, rates)
        before, means = means, dirichlets / dirichlets.sum(axis=1, keepdims=True)
        if degree_correction:
            factors = graph.degrees / (means @ rates @ sizes)
        if alpha is None:
            prior = dirichlet_by_moments(means[reached])
        if np.linalg.norm(means - before) <= tolerance * np.linalg.norm(means):
            break
    else:
        notes.append(f"The memberships were still changing after {max_iterations} iterations.")

    memberships, coordinates, unplaced = onto_simplex(means, reached)
    block, rho = split_rates(rates * unit * factors.mean() ** 2)
    pure_nodes = memberships.argmax(axis=0)
    return Fit(
        memberships=memberships,
        coordinates=coordinates,
        block=block,
        rho=rho,
        pure_nodes=pure_nodes,
        candidates=np.unique(pure_nodes),
        embedding=embedding,
        eigenvalues=values,
        unplaced=unplaced,
        alpha=prior,
        degree_factors=factors / factors.mean() if degree_correction else None,
        notes=tuple(notes),
    )


def regularized_embedding(
    graph: Graph, k: int, random: np.random.Generator, by_magnitude: bool
) -> tuple[Floats, Floats, Mask]:
    """The eigenvalues, the eigenvectors' rows at unit length, and the nodes that they reach.

    The matrix is (D + d̄)^(−1/2) A (D + d̄)^(−1/2), in which a strong community's noise does not
    hide a weak community, as it does in A.
    """
    scale = (graph.degrees + graph.degrees.mean()) ** -0.5
    values, vectors = leading_eigenpairs(graph, k, random, by_magnitude=by_magnitude, scale=scale)
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return values, vectors / np.maximum(lengths, 1e-100), reached_nodes(graph, vectors)


def starting_memberships(embedding: Floats, reached: Mask, random: np.random.Generator) -> Floats:
    """Each row in the basis of the K outermost of several centres of k-means."""
    k = embedding.shape[1]
    centres = best_centres(embedding[reached], START_CENTRES * k, 3, random)
    weights = in_basis(embedding, centres[successive_projection(centres, k)])
    return (1 - START_FLOOR) * onto_simplex(weights, reached)[0] + START_FLOOR / k


def has_hubs(graph: Graph, memberships: Floats) -> bool:
    """Whether degrees vary well beyond what the memberships and chance explain."""
    degrees = np.diff(graph.adjacency.indptr)
    explained = memberships @ np.linalg.lstsq(memberships, degrees)[0]
    return bool(np.var(degrees - explained) > degrees.mean() + (HUB_SPREAD * degrees.mean()) ** 2)


def roles_of_edges(edges: csr_array, shares: Floats, rates: Floats) -> tuple[Floats, Floats]:
    """Sums of φ over the edges, without forming it.

    Parameters
    ----------
    edges : (n, n) sparse array
        The upper triangle of A.
    shares : (n, K) array
        t. The scale of a row does not matter.
    rates : (K, K) array
        ρB.

    Returns
    -------
    (n, K) array
        For each node, the expected number of its edges in each role.
    (K, K) array
        The expected number of edges between each two roles, counted from both ends.
    """
    totals = pair_products(shares @ rates, shares, *edges.tocoo(copy=False).coords)
    scaled = csr_array((edges.data / totals, edges.indices, edges.indptr), shape=edges.shape)
    neighbours = scaled @ shares + scaled.T @ shares
    return shares * (neighbours @ rates), rates * (shares.T @ neighbours)


def roles_of_non_edges(shares: Floats, rates: Floats) -> Floats:
    """For each node and role, the expected number of its meetings that made no edge."""
    return shares * ((shares.sum(axis=0) - shares) @ (rates.max() - rates))


def geometric_means(dirichlets: Floats) -> Floats:
    """exp E log θ under each row's Dirichlet, kept above zero."""
    return np.exp(digamma(dirichlets) - digamma(dirichlets.sum(axis=1, keepdims=True))) + 1e-50
