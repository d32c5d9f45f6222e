"""The nodes as points near a simplex, with the noise that the graph's sampling gives them."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import diags_array

from geonmf._support.arrays import Floats, Indices, Mask
from geonmf.graph.graph import Graph
from geonmf.methods.reach import reached_nodes
from geonmf.methods.spectral import leading_eigenpairs

NOISY = 1.15  # the growth of an eigenvector that is 15% noise
SMALL = 1000  # nodes, above which the diagonal is too little of the matrix to matter
THIRD = 1 / 3
SAMPLED_PER_COMMUNITY = 800  # nodes that place the corners: more would gain under 1% of the error


@dataclass(frozen=True, eq=False)
class Embedding:
    """A ≈ X diag(E) Xᵀ, from the eigenpairs (V, E) of D_τ^(−1/2) A D_τ^(−1/2), with D_τ = D + τ."""

    values: Floats  # E
    points: Floats  # Xᵀ = (D_τ^(1/2) V)ᵀ, which is K × n
    padded_degrees: Floats  # D_τ
    reached: Mask


@dataclass(frozen=True, eq=False)
class Cloud:
    """A sample of the points. Each is x_i = Σ_j A_ij g_j, with noise Σ_j Var(A_ij) g_j g_jᵀ."""

    embedding: Embedding
    rows: Indices
    points: Floats  # x, K × sampled
    terms: Floats  # g, scaled so that sums of g gᵀ over the sample stand for sums over all nodes
    level: Floats  # the plane of the simplex: level · x = 1, were there no noise or degree factor
    dispersion: float  # the points' variance about that plane, over what noise explains
    growth: Floats  # of each eigenvector's noise, from being computed on that noise: 1 to 2
    trust: Floats  # in each: 1 if a third of it is signal, down to 0 for pure noise
    lightly_padded: bool = False  # with the second, smaller τ


def clearest_cloud(graph: Graph, k: int, random: np.random.Generator) -> Cloud:
    """τ is the mean degree, so that no small clique passes for a community. But that drowns a
    community of low degrees, so if an eigenvector is noisy a τ of the lowest degrees is tried."""
    degrees, mean = graph.degrees, graph.degrees.mean()
    cloud = _sampled(embed(graph, k, random, mean, signed=True), degrees, random)
    if cloud.growth.max() > NOISY:
        low = max(np.quantile(degrees[degrees > 0], 0.01), 2 * np.sqrt(mean))
        if low < mean / 2:
            second = _sampled(embed(graph, k, random, low, signed=True), degrees, random)
            if second.growth.sum() < cloud.growth.sum():
                return replace(second, lightly_padded=True)
    return cloud


def embed(
    graph: Graph, k: int, random: np.random.Generator, padding: float, signed: bool
) -> Embedding:
    """τ is `padding`. If `signed`, large negative eigenvalues count too."""
    padded = graph.degrees + padding
    scale = padded**-0.5
    filled, n = graph, len(padded)
    if signed and n <= SMALL:  # an empty diagonal would favour negative eigenvalues
        filled = replace(graph, adjacency=graph.adjacency + diags_array(graph.degrees / (n - 1)))
    values, vectors = leading_eigenpairs(filled, k, random, by_magnitude=signed, scale=scale)
    reached = reached_nodes(graph, vectors)
    points = np.multiply(vectors.T, reached / scale, order="C")
    return Embedding(values, points, padded, reached)


def _sampled(embedding: Embedding, degrees: Floats, random: np.random.Generator) -> Cloud:
    values, rows = embedding.values[:, None], np.flatnonzero(embedding.reached)
    size = min(
        len(rows),
        max(SAMPLED_PER_COMMUNITY * len(values), int(degrees.sum()) // (100 * len(values))),
    )
    each = len(rows) / size
    if each > 1:
        rows = np.sort(random.choice(rows, size, replace=False))
    points = embedding.points.take(rows, axis=1)
    terms = points / (embedding.padded_degrees[rows] * values)
    gram = points @ points.T

    # An eigenvector leans towards the noise that it was computed from. In units of that noise, a
    # signal t shows as the eigenvalue t + 1/t, and the noise in the vector grows by 1 + 1/t².
    edge = 4 - 2 / max(degrees[rows].mean(), 1)  # t = 1; sparse noise falls short of its limit, 4
    growth = np.ones(len(values))
    for _ in range(2):  # Var(A_ij) = P_ij − P_ij² depends in turn on how much is signal
        signal = values * (2 - growth[:, None]) * points
        variances = degrees[rows] - each * np.einsum("ai,ai->i", gram @ signal, signal)
        noise = (terms * np.maximum(variances, degrees[rows] / 10)) @ terms.T
        strengths = np.diag(gram) / np.maximum(np.diag(noise), 1e-300)
        growth = 2 / (1 + np.sqrt(1 - edge / np.maximum(strengths, edge)))
    trust = np.minimum((2 - growth) / THIRD, 1)  # the signal's share of the vector is 1 − 1/t²
    trust[embedding.values.argmax()] = 1  # a graph's mean degree is never noise

    # Near the edge that growth is unsure, and too much would leave no signal to fit.
    assumed = np.minimum(growth, np.sqrt(THIRD * strengths))
    level = np.linalg.lstsq(gram - noise * np.outer(assumed, assumed), points.sum(axis=1))[0]
    scatter = ((level @ points - 1) ** 2).sum()
    dispersion = scatter / max((level * growth) @ noise @ (level * growth), 1e-300)
    terms *= np.sqrt(each) * assumed[:, None]
    return Cloud(embedding, rows, points, terms, level, float(dispersion), growth, trust)
