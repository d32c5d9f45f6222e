"""The nodes as points near a simplex, with the noise that the graph's sampling gives them."""

from dataclasses import dataclass

import numpy as np

from geonmf.arrays import Floats, Indices, Mask
from geonmf.methods.reach import reached_nodes
from geonmf.methods.spectral import leading_eigenpairs
from geonmf.networks import Graph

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

    rows: Indices
    points: Floats  # x, K × sampled
    terms: Floats  # g, scaled so that sums of g gᵀ over the sample stand for sums over all nodes
    level: Floats  # the plane of the simplex: level · x = 1, were there no noise or degree factor
    dispersion: float  # the points' variance about that plane, over what noise explains
    trust: Floats  # in each eigenvector: 1 if it is at least half signal, down to 0 for pure noise


def embed(
    graph: Graph, k: int, random: np.random.Generator, padding: float, signed: bool
) -> Embedding:
    """τ is `padding` times the mean degree. If `signed`, large negative eigenvalues count too."""
    padded = graph.degrees + padding * graph.degrees.mean()
    scale = padded**-0.5
    values, vectors = leading_eigenpairs(graph, k, random, by_magnitude=signed, scale=scale)
    reached = reached_nodes(graph, vectors)
    points = np.multiply(vectors.T, reached / scale, order="C")
    return Embedding(values, points, padded, reached)


def sampled_cloud(embedding: Embedding, degrees: Floats, random: np.random.Generator) -> Cloud:
    values, rows = embedding.values[:, None], np.flatnonzero(embedding.reached)
    size = min(len(rows), SAMPLED_PER_COMMUNITY * len(values))
    each = len(rows) / size
    if each > 1:
        rows = np.sort(random.choice(rows, size, replace=False))
    points = embedding.points.take(rows, axis=1)
    terms = points / (embedding.padded_degrees[rows] * values)
    gram = points @ points.T
    squares = each * np.einsum("ai,ai->i", gram @ (values * points), values * points)  # Σ_j P_ij²
    noise = (terms * np.maximum(degrees[rows] - squares, degrees[rows] / 10)) @ terms.T

    # An eigenvector leans towards the noise that it was computed from. In units of that noise, a
    # signal t shows as the eigenvalue t + 1/t, and the noise in the vector grows by 1 + 1/t².
    strengths = np.diag(gram) / np.maximum(np.diag(noise), 1e-300)
    edge = 4 - 2 / max(degrees[rows].mean(), 1)  # t = 1; sparse noise falls short of its limit, 4
    growth = 2 / (1 + np.sqrt(1 - edge / np.maximum(strengths, edge)))
    noise *= np.outer(growth, growth)

    # Least squares for the plane, less the part of the scatter that is noise (at most half).
    removed = np.minimum(1, np.sqrt(strengths / 2) / growth)
    level = np.linalg.lstsq(gram - noise * np.outer(removed, removed), points.sum(axis=1))[0]
    dispersion = ((level @ points - 1) ** 2).sum() / max(level @ noise @ level, 1e-300)
    trust = np.minimum(2 * (2 - growth), 1)  # the signal's share is 1 − 1/t²
    trust[embedding.values.argmax()] = 1  # a graph's mean degree is never noise
    terms *= np.sqrt(each) * growth[:, None]
    return Cloud(rows, points, terms, level, float(dispersion), trust)
