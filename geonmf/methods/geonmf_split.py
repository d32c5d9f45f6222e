"""GeoNMF as proved: the paper's Algorithm 1, which embeds each half by the other's eigenvectors."""

from dataclasses import dataclass

import numpy as np

from geonmf._support.arrays import Floats, Indices
from geonmf.errors import FitError
from geonmf.graph.noise_free import Network
from geonmf.methods.clustering import nearest
from geonmf.methods.fit_record import Fit
from geonmf.methods.geonmf import (
    MAX_CONDITION,
    Corners,
    Embedding,
    change_basis,
    choose_pure_nodes,
    condition_notes,
    degree_normalized,
    row_noise,
    search_slack,
    select_candidates,
)
from geonmf.methods.matching import best_matching
from geonmf.methods.reach import reached_nodes
from geonmf.methods.simplex import (
    nearest_rotation,
    onto_simplex,
    split_rates,
    squared_norms,
)
from geonmf.methods.spectral import leading_eigenpairs


def estimate(
    network: Network, k: int, random: np.random.Generator, *, slack: float | None = None
) -> Fit:
    """Fit the paper's Algorithm 1, with its own estimates of ρ and of a diagonal B.

    The split makes a node's edges independent of the eigenvectors that embed it, as the proofs
    need. It costs accuracy, and the paper's ρ̂ runs high on a noisy graph.

    Parameters
    ----------
    network : Graph or NoiseFree
    k : int
        The number of communities.
    random : numpy.random.Generator
        Splits the nodes, and starts the eigensolver.
    slack : float from 0 to 1, optional
        ε₀. By default, `search_slack` chooses one for each half.

    Returns
    -------
    Fit

    References
    ----------
    Mao, Sarkar and Chakrabarti, "On Mixed Memberships and Symmetric Nonnegative Matrix
    Factorizations", ICML 2017.

    Examples
    --------
    Without noise it is exact, if each half has a pure node of each community:

    >>> import geonmf
    >>> sample = geonmf.simulate(n=300, pure=20)
    >>> geonmf.score(geonmf.fit(sample.noise_free(), 3, "geonmf-split"), sample).error < 1e-9
    True
    """
    first, second = (
        solve_half(embedded, search_slack(embedded, cover_corners, slack))
        for embedded in embed_halves(network, k, random)
    )
    return join(network, first, second)


def embed_halves(network: Network, k: int, random: np.random.Generator) -> tuple[Embedding, ...]:
    """Step 1. Split the nodes at random, and embed each half by the other's eigenvectors.

    Parameters
    ----------
    network, k, random
        As for `estimate`.

    Returns
    -------
    tuple of two Embedding

    Examples
    --------
    >>> import numpy as np, geonmf
    >>> halves = embed_halves(geonmf.simulate(n=301).as_graph(), 3, np.random.default_rng(0))
    >>> [half.embedding.shape for half in halves]
    [(151, 3), (150, 3)]
    """
    n = len(network.nodes)
    if n < 2 * k:
        raise FitError(f"k={k} is too large to split {n} nodes: each half needs k of them.")
    one, other = split_nodes(n, random)
    return embed_half(network, one, other, k, random), embed_half(network, other, one, k, random)


def split_nodes(n: int, random: np.random.Generator) -> list[Indices]:
    """The rows of two random halves, each in rising order."""
    return [np.sort(rows) for rows in np.array_split(random.permutation(n), 2)]


def embed_half(
    network: Network, rows: Indices, others: Indices, k: int, random: np.random.Generator
) -> Embedding:
    """X = D₂₁^(−1/2) A₂₁ V₁ E₁^(−1/2) for the nodes at `rows` (S̄), from those at `others` (S)."""
    source = network.restricted(others)
    values, vectors = leading_eigenpairs(source, k, random)
    reached = reached_nodes(source, vectors)
    padded = np.zeros((len(network.nodes), k + 1))
    padded[others[reached]] = np.column_stack([vectors, np.ones(len(others))])[reached]
    products = network.multiply(padded)[rows]
    degrees = np.maximum(products[:, k], 0)
    embedding = degree_normalized(products[:, :k] / np.sqrt(values), degrees)
    return Embedding(rows, values, embedding, degrees, row_noise(source, values))


def cover_corners(embedded: Embedding, slack: float) -> Corners:
    """Steps 2 and 3. Cluster the candidates at radius τ, and take one pure node from each cluster.

    On a finite graph a corner can be wider than τ, so the cover stops at K clusters, and each
    remaining candidate joins the nearest.

    Parameters
    ----------
    embedded : Embedding
    slack : float
        ε₀.

    Returns
    -------
    Corners

    Examples
    --------
    >>> import numpy as np, geonmf
    >>> half, _ = embed_halves(geonmf.simulate(n=600).as_graph(), 3, np.random.default_rng(0))
    >>> len(cover_corners(half, 0.3).pure_nodes)
    3
    """
    candidates = select_candidates(embedded.embedding, slack)
    rows = embedded.embedding[candidates]
    centres = cover(rows, cluster_radius(embedded, candidates), rows.shape[1])
    return choose_pure_nodes(embedded, slack, candidates, nearest(rows, centres))


def cluster_radius(embedded: Embedding, candidates: Indices) -> float:
    """τ = √(K/(4n) · min_F D / max_F D) of Theorem 4.4, for a half of n/2 nodes."""
    half, k = embedded.embedding.shape
    degrees = embedded.degrees[candidates]
    spread = degrees.min() / max(degrees.max(), 1e-300)
    return float(np.sqrt(k / (8 * half) * spread))


def cover(rows: Floats, radius: float, count: int) -> Floats:
    """The centres of a cover of the rows by balls of this radius, which stops at `count` of them.

    The longest row is the first centre, and the row farthest from all centres is the next.
    """
    centres = [int(squared_norms(rows).argmax())]
    distances = squared_norms(rows - rows[centres[0]])
    while len(centres) < count and distances.max() > radius**2:
        centres.append(int(distances.argmax()))
        distances = np.minimum(distances, squared_norms(rows - rows[centres[-1]]))
    return rows[centres]


@dataclass(frozen=True, eq=False)
class Half:
    """The estimate for one half of the nodes (S̄), from the eigenvectors of the others (S)."""

    embedded: Embedding
    corners: Corners
    weights: Floats  # Θ̂(S̄) before clipping
    rates: Floats  # ρ̂β̂


def solve_half(embedded: Embedding, corners: Corners) -> Half:
    """Step 4 for one half: change to the basis of its pure nodes."""
    return Half(embedded, corners, *change_basis(embedded, corners.pure_nodes))


def join(network: Network, first: Half, second: Half) -> Fit:
    """One estimate from the two halves, with the second's communities in the first's order.

    Parameters
    ----------
    network : Graph or NoiseFree
    first, second : Half

    Returns
    -------
    Fit
        Its pure nodes are the first half's, and its ρ̂β̂ is the mean of the two.
    """
    one, other = first.embedded.rows, second.embedded.rows
    order = align(network, first, second)
    n, k = len(network.nodes), len(order)

    weights, embedding, degrees = np.empty((n, k)), np.empty((n, k)), np.empty(n)
    weights[one], weights[other] = first.weights, second.weights[:, order]
    degrees[one], degrees[other] = first.embedded.degrees, second.embedded.degrees
    embedding[one], embedding[other] = first.embedded.embedding, _rotated(second, order, onto=first)
    memberships, coordinates, unplaced = onto_simplex(weights, degrees > 0)
    block, rho = split_rates(np.diag(first.rates + second.rates[order]) / 2)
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
        corners_found=condition <= MAX_CONDITION,
        notes=condition_notes(condition, k),
    )


def align(network: Network, first: Half, second: Half) -> Indices:
    """Pair the halves' communities so that the edges between halves fall inside communities."""
    ours, theirs = np.maximum(first.weights, 0), np.maximum(second.weights, 0)
    padded = np.zeros((len(network.nodes), theirs.shape[1]))
    padded[second.embedded.rows] = theirs
    links = ours.T @ network.multiply(padded)[first.embedded.rows]
    return best_matching(links / np.outer(ours.sum(axis=0), theirs.sum(axis=0)))


def _rotated(half: Half, order: Indices, onto: Half) -> Floats:
    """An embedding is known only up to a rotation: turn one half's corners onto the other's."""
    embedding = half.embedded.embedding
    corners = embedding[half.corners.pure_nodes[order]]
    targets = onto.embedded.embedding[onto.corners.pure_nodes]
    return embedding @ nearest_rotation(corners.T @ targets)
