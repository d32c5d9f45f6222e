"""The nodes as points near a simplex, and the noise that the graph's sampling gives them."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import diags_array

from geonmf._support.arrays import Floats, Indices, Mask
from geonmf.graph.graph import Graph
from geonmf.methods.reach import reached_nodes
from geonmf.methods.spectral import leading_eigenpairs

NOISY_INFLATION = 1.15  # that of an eigenvector which is 15% noise
FILLED_NODES = 1000  # above this, the diagonal is too little of the matrix to matter
RELIABLE_SIGNAL = 1 / 3  # the share of an eigenvector from which it counts in full
SAMPLED_PER_COMMUNITY = 800  # nodes that place the corners: more would gain under 1% of the error


@dataclass(frozen=True, eq=False)
class NoisyEmbedding:
    """A ≈ X diag(E) Xᵀ, from the eigenpairs (V, E) of D_δ^(−1/2) A D_δ^(−1/2), with D_δ = D + δ.

    Each point is a sum over its node's edges, x_i = Σ_j A_ij g_j with g_j = x_j / (D_δ E), so its
    noise has the covariance Σ_j Var(A_ij) g_j g_jᵀ. A sample of the nodes stands for that sum.

    Attributes
    ----------
    values : (K,) array
        E.
    points : (K, n) array
        Xᵀ = (D_δ^(1/2) V)ᵀ.
    regularization : float
        δ.
    reached : (n,) array of bool
        The nodes that the eigenvectors say anything about.
    sampled : (m,) array of int
        The rows of the sample.
    edge_terms : (K, m) array
        g, scaled so that sums of g gᵀ over the sample stand for sums over all nodes.
    plane : (K,) array
        The simplex lies in plane · x = 1.
    dispersion : float
        The points' variance about that plane, over what noise explains. Hubs raise it above 1.
    inflation : (K,) array
        From 1 to 2: how much an eigenvector's noise grows by being computed from that noise.
    reliability : (K,) array
        1 for an eigenvector that is a third signal or more, down to 0 for pure noise.
    """

    values: Floats
    points: Floats
    regularization: float
    reached: Mask
    sampled: Indices
    edge_terms: Floats
    plane: Floats
    dispersion: float
    inflation: Floats
    reliability: Floats

    @property
    def sampled_points(self) -> Floats:
        return self.points.take(self.sampled, axis=1)


def embed_nodes(
    graph: Graph, k: int, random: np.random.Generator, regularization: float | None = None
) -> NoisyEmbedding:
    """Embed the nodes by the K eigenvalues of largest magnitude, and measure the noise.

    Parameters
    ----------
    graph : Graph
        With the weights of `normalize_weights`.
    k : int
    random : numpy.random.Generator
    regularization : float, optional
        δ. By default it is the mean degree, so that no small clique passes for a community. That
        hides a community of low degrees, so if an eigenvector is noisy a low δ is tried too.

    Returns
    -------
    NoisyEmbedding

    Examples
    --------
    >>> import geonmf, numpy as np
    >>> graph = geonmf.as_graph(geonmf.simulate(500, k=3))
    >>> embed_nodes(graph, 3, np.random.default_rng(0)).reliability.tolist()
    [1.0, 1.0, 1.0]
    """
    if regularization is not None:
        return _embed(graph, k, random, regularization)
    degrees, mean = graph.degrees, graph.degrees.mean()
    tried = [_embed(graph, k, random, mean)]
    if tried[0].inflation.max() > NOISY_INFLATION:
        low = max(np.quantile(degrees[degrees > 0], 0.01), 2 * np.sqrt(mean))
        if low < mean / 2:
            tried.append(_embed(graph, k, random, low))
    return min(tried, key=lambda embedding: embedding.inflation.sum())


def _embed(
    graph: Graph, k: int, random: np.random.Generator, regularization: float
) -> NoisyEmbedding:
    degrees, n, one_mode = graph.degrees, len(graph.nodes), graph.sides is None
    scale, filled = (degrees + regularization) ** -0.5, graph
    if one_mode and n <= FILLED_NODES:  # an empty diagonal would favour negative eigenvalues
        filled = replace(graph, adjacency=graph.adjacency + diags_array(degrees / (n - 1)))
    # A two-mode graph's negative eigenvalues only mirror its positive ones.
    values, vectors = leading_eigenpairs(filled, k, random, by_magnitude=one_mode, scale=scale)
    reached = reached_nodes(graph, vectors)
    points = np.multiply(vectors.T, reached / scale, order="C")

    rows = np.flatnonzero(reached)
    size = min(len(rows), max(SAMPLED_PER_COMMUNITY * k, int(degrees.sum()) // (100 * k)))
    stands_for = len(rows) / size
    if stands_for > 1:
        rows = np.sort(random.choice(rows, size, replace=False))
    sample = points.take(rows, axis=1)
    terms = sample * scale[rows] ** 2 / values[:, None]
    noise, inflation = _noise(values, sample, terms, degrees[rows], stands_for)
    reliability = np.minimum((2 - inflation) / RELIABLE_SIGNAL, 1)
    reliability[values.argmax()] = 1  # a graph's mean degree is never noise

    # Near the edge of the noise the inflation is unsure, and too much would leave no signal to fit.
    gram = sample @ sample.T
    assumed = np.minimum(inflation, np.sqrt(RELIABLE_SIGNAL * _over_noise(sample, noise)))
    plane = np.linalg.lstsq(gram - noise * np.outer(assumed, assumed), sample.sum(axis=1))[0]
    scatter = ((plane @ sample - 1) ** 2).sum()
    dispersion = scatter / max((plane * inflation) @ noise @ (plane * inflation), 1e-300)
    terms *= np.sqrt(stands_for) * assumed[:, None]
    return NoisyEmbedding(
        values=values,
        points=points,
        regularization=regularization,
        reached=reached,
        sampled=rows,
        edge_terms=terms,
        plane=plane,
        dispersion=float(dispersion),
        inflation=inflation,
        reliability=reliability,
    )


def _noise(
    values: Floats, points: Floats, terms: Floats, degrees: Floats, stands_for: float
) -> tuple[Floats, Floats]:
    """The covariance of the noise, summed over the points, and each eigenvector's inflation.

    In units of the noise, a signal t shows as the eigenvalue t + 1/t. The vector is then 1 − 1/t²
    signal, and its noise is inflated by 1 + 1/t².
    """
    edge = 4 - 2 / max(degrees.mean(), 1)  # (t + 1/t)² at t = 1, which sparse noise falls short of
    gram, inflation = points @ points.T, np.ones(len(values))
    for _ in range(2):  # Var(A_ij) = P_ij − P_ij² depends in turn on how much is signal
        signal = (values * (2 - inflation))[:, None] * points
        variances = degrees - stands_for * np.einsum("ai,ai->i", gram @ signal, signal)
        noise = (terms * np.maximum(variances, degrees / 10)) @ terms.T
        inflation = 2 / (1 + np.sqrt(1 - edge / np.maximum(_over_noise(points, noise), edge)))
    return noise, inflation


def _over_noise(points: Floats, noise: Floats) -> Floats:
    return np.vecdot(points, points) / np.maximum(np.diag(noise), 1e-300)
