"""The checks of fit: whether K communities with independent edges explain a graph."""

import numpy as np

from geonmf._support.arrays import Floats, Indices
from geonmf.graph.graph import Graph
from geonmf.methods import bethe_hessian
from geonmf.methods.bethe_hessian import CLEAR_CLIFF
from geonmf.methods.fit_record import Fit
from geonmf.methods.refined.combination import assortativity
from geonmf.methods.refined.embedding import NoisyEmbedding
from geonmf.methods.refined.posterior import Parameters, Posterior
from geonmf.methods.spectral import eigenpairs
from geonmf.methods.triangles import extra_common_neighbours, most_for_communities

TINY_COMMUNITY = 0.25  # of the average community's main members
NEARLY_ACCOUNTED = 0.9  # of an eigenvalue: memberships are not quite linear in the eigenvectors
ROUGH_TOLERANCE = 0.05  # of the eigensolver: telling apart eigenvalues in the noise is slow
MOSTLY_CLEAR = 0.65  # of the K eigenvalues: with fewer above the noise, the corners are unsound
MIN_CORRELATION = 0.1  # so that an excess of triangles always shows in the design effect


def may_be_independent(graph: Graph, k: int, random: np.random.Generator) -> bool:
    """Whether any K communities with independent edges could give this many triangles.

    This needs no fit. A two-mode graph has no triangles to tell by, so it does not pass.
    """
    bound = most_for_communities(graph, k)
    return graph.sides is None and not extra_common_neighbours(graph, bound, random)


def design_effect(
    graph: Graph, parameters: Parameters, posterior: Posterior, random: np.random.Generator
) -> float:
    """By what factor cliques raise the variance of a membership: 1 if the fit explains them.

    The m − 1 edges that a node has in a clique of m partly repeat each other. As in a cluster
    sample (Kish, 1965), the factor is 1 + (m − 2) × the correlation between linked nodes.
    """
    theta, factors = posterior.memberships, posterior.degree_factors

    def expected(i: Indices, j: Indices) -> Floats:
        return factors[i] * factors[j] * np.vecdot(theta[i] @ parameters.rates, theta[j])

    if extra := extra_common_neighbours(graph, expected, random):
        return 1 + extra * max(assortativity(graph, theta), MIN_CORRELATION)
    return 1.0


def ends_in_cliff(graph: Graph, values: Floats, vectors: Floats, k: int) -> bool:
    """Whether the first K eigenvalues stand far from the rest.

    If fewer are above the noise, it is enough that those do, if they are most of the K.
    """
    last = min(k, count_positive(graph, values, vectors))
    return last >= max(2, MOSTLY_CLEAR * k) and bool(
        bethe_hessian.cliff_heights(values)[last - 1] > CLEAR_CLIFF
    )


def has_collapsed(graph: Graph, fit: Fit) -> bool:
    """Whether the graph has communities, but so many fewer than K that the simplex lost them."""
    if fit.corners_found:
        return False
    accounted = count_accounted(graph, *bethe_hessian.eigenpairs_within(graph, fit.memberships))
    enough = fit.k * (0.5 if fit.degree_factors is None else MOSTLY_CLEAR)  # hubs make it worse
    return accounted > 1 and (accounted < enough or int(np.count_nonzero(_sizes(fit))) < accounted)


def misses_structure(graph: Graph, fit: Fit, random: np.random.Generator) -> bool:
    """Whether more positive eigenvalues stand above the noise than the fit accounts for.

    That takes an eigensolver, so it is asked only where triangles are a weak test: with hubs,
    whose paths close anyway, or with a tiny community, which may be one dense knot.
    """
    sizes = _sizes(fit)
    if fit.degree_factors is None and sizes.min() >= TINY_COMMUNITY * sizes.mean():
        return False

    accounted = count_accounted(graph, *bethe_hessian.eigenpairs_within(graph, fit.memberships))
    scale = bethe_hessian.bethe_scale(graph)
    found = eigenpairs(graph, accounted + 1, random, scale=scale, tolerance=ROUGH_TOLERANCE)
    return count_positive(graph, *found) > accounted


def count_positive(graph: Graph, values: Floats, vectors: Floats) -> int:
    """How many of these eigenvalues are positive and above the noise."""
    return bethe_hessian.count_above_noise(graph, values[values > 0], vectors[:, values > 0])


def count_accounted(graph: Graph, values: Floats, vectors: Floats) -> int:
    """As `count_positive`, for the `eigenpairs_within` a fit, which fall a little short."""
    return count_positive(graph, values / NEARLY_ACCOUNTED, vectors)


def count_clear(graph: Graph, embedding: NoisyEmbedding, hubs: bool) -> int:
    """How many of the embedding's eigenvectors stand above the noise.

    Large hubs can pass for a community in the embedding, so with `hubs` there is a second test.
    """
    clear = int(np.count_nonzero(embedding.reliability == 1))
    if not hubs:
        return clear
    per_edge = embedding.points / np.maximum(graph.degrees, 1e-300)
    accounted = bethe_hessian.eigenpairs_within(graph, per_edge.T)
    return min(clear, bethe_hessian.count_above_noise(graph, *accounted))


def _sizes(fit: Fit) -> Floats:
    return np.bincount(fit.memberships.argmax(axis=1), ~fit.unplaced, fit.k)
