"""GeoNMF as proved: the paper's Algorithm 1, which embeds each half by the other's eigenvectors."""

from dataclasses import dataclass

import numpy as np

from geonmf._support.arrays import Floats, Indices
from geonmf.errors import FitError
from geonmf.graph.noise_free import Network
from geonmf.methods.fit_record import Fit
from geonmf.methods.geonmf import (
    USABLE,
    Corners,
    Embedding,
    change_basis,
    choose_pure_nodes,
    doubts,
    embed,
    row_noise,
    select_candidates,
    widen,
)
from geonmf.methods.matching import best_matching
from geonmf.methods.reach import reached_nodes
from geonmf.methods.simplex import (
    nearest,
    nearest_rotation,
    onto_simplex,
    split_rates,
    squared_norms,
)
from geonmf.methods.spectral import leading_eigenpairs


@dataclass(frozen=True, eq=False)
class Half:
    """The estimate for one half of the nodes (S̄), from the eigenvectors of the others (S)."""

    embedded: Embedding
    corners: Corners
    weights: Floats  # Θ̂(S̄) before clipping
    strengths: Floats  # ρ̂β̂


def estimate(network: Network, k: int, random: np.random.Generator) -> Fit:
    halves = embed_halves(network, k, random)
    return join(network, *(solve_half(half, widen(half, cover_corners)) for half in halves))


def embed_halves(network: Network, k: int, random: np.random.Generator) -> tuple[Embedding, ...]:
    """Split the nodes at random, and embed each half by the other."""
    n = len(network.nodes)
    if n < 2 * k:
        raise FitError(f"k={k} is too large to split {n} nodes: each half needs k of them.")
    one, other = split_nodes(n, random)
    return embed_half(network, one, other, k, random), embed_half(network, other, one, k, random)


def split_nodes(n: int, random: np.random.Generator) -> list[Indices]:
    return [np.sort(rows) for rows in np.array_split(random.permutation(n), 2)]


def embed_half(
    network: Network, rows: Indices, others: Indices, k: int, random: np.random.Generator
) -> Embedding:
    """X = D₂₁^(−1/2) A₂₁ V₁ E₁^(−1/2)."""
    source = network.restricted(others)
    values, vectors = leading_eigenpairs(source, k, random)
    reached = reached_nodes(source, vectors)
    padded = np.zeros((len(network.nodes), k + 1))
    padded[others[reached]] = np.column_stack([vectors, np.ones(len(others))])[reached]
    products = network.multiply(padded)[rows]
    degrees = np.maximum(products[:, k], 0)
    embedding = embed(products[:, :k] / np.sqrt(values), degrees)
    return Embedding(rows, values, embedding, degrees, row_noise(source, values))


def solve_half(embedded: Embedding, corners: Corners) -> Half:
    return Half(embedded, corners, *change_basis(embedded, corners.pure_nodes))


def join(network: Network, first: Half, second: Half) -> Fit:
    """One estimate from the two halves, with the second's communities in the first's order."""
    one, other = first.embedded.rows, second.embedded.rows
    order = align(network, first, second)
    n, k = len(network.nodes), len(order)

    weights, embedding, degrees = np.empty((n, k)), np.empty((n, k)), np.empty(n)
    weights[one], weights[other] = first.weights, second.weights[:, order]
    degrees[one], degrees[other] = first.embedded.degrees, second.embedded.degrees
    embedding[one], embedding[other] = first.embedded.embedding, _facing(second, order, onto=first)
    memberships, coordinates, unplaced = onto_simplex(weights, degrees > 0)
    block, rho = split_rates(np.diag(first.strengths + second.strengths[order]) / 2)
    condition = max(first.corners.condition, second.corners.condition)
    return Fit(
        memberships=memberships,
        coordinates=coordinates,
        block=block,
        rho=rho,
        pure_nodes=one[first.corners.pure_nodes],
        candidates=np.union1d(one[first.corners.candidates], other[second.corners.candidates]),
        embedding=embedding,
        eigenvalues=(first.embedded.eigenvalues + second.embedded.eigenvalues) / 2,
        unplaced=unplaced,
        corners_found=condition <= USABLE,
        notes=doubts(condition, k),
    )


def cluster_radius(embedded: Embedding, candidates: Indices) -> float:
    """τ = √(K/(4n) · min_F D / max_F D) of Theorem 4.4, for a half of n/2 nodes."""
    half, k = embedded.embedding.shape
    degrees = embedded.degrees[candidates]
    spread = degrees.min() / max(degrees.max(), 1e-300)
    return float(np.sqrt(k / (8 * half) * spread))


def cover(rows: Floats, radius: float, most: int) -> Floats:
    """The centres of a cover of the rows by balls of this radius, which stops at `most` of them.

    The longest row is the first centre, and the row farthest from all centres is the next.
    """
    centres = [int(squared_norms(rows).argmax())]
    distances = squared_norms(rows - rows[centres[0]])
    while len(centres) < most and distances.max() > radius**2:
        centres.append(int(distances.argmax()))
        distances = np.minimum(distances, squared_norms(rows - rows[centres[-1]]))
    return rows[centres]


def cover_corners(embedded: Embedding, slack: float) -> Corners:
    """Cluster the candidates at radius τ. On a finite graph a corner can be wider than τ, so the
    cover stops at K clusters, and what is left joins the nearest."""
    candidates = select_candidates(embedded.embedding, slack)
    rows = embedded.embedding[candidates]
    centres = cover(rows, cluster_radius(embedded, candidates), rows.shape[1])
    return choose_pure_nodes(embedded, slack, candidates, nearest(rows, centres))


def align(network: Network, first: Half, second: Half) -> Indices:
    """Pair the halves' communities so that the edges between halves fall inside communities."""
    ours, theirs = np.maximum(first.weights, 0), np.maximum(second.weights, 0)
    padded = np.zeros((len(network.nodes), theirs.shape[1]))
    padded[second.embedded.rows] = theirs
    links = ours.T @ network.multiply(padded)[first.embedded.rows]
    return best_matching(links / np.outer(ours.sum(axis=0), theirs.sum(axis=0)))


def _facing(half: Half, order: Indices, onto: Half) -> Floats:
    """An embedding is known only up to a rotation: turn one half's corners onto the other's."""
    embedding = half.embedded.embedding
    corners = embedding[half.corners.pure_nodes[order]]
    targets = onto.embedded.embedding[onto.corners.pure_nodes]
    return embedding @ nearest_rotation(corners.T @ targets)
