"""GeoNMF on the whole graph, in the paper's order.

1. `embed_graph`: X = D^(−1/2) V E^(1/2), in which the pure nodes have the longest rows.
2. `select_candidates`: the rows F that are within a factor 1 − ε₀ of the longest.
3. `find_corners`: cluster F, and take one pure node from each cluster. `search_slack` chooses ε₀.
4. `recover`: change to the basis of the pure nodes, which gives Θ̂.
5. `refit_rates`, which is not in the paper: B̂ and ρ̂ by least squares, and a check of the fit.

This is the form that the authors run. `geonmf_split` is the one that they prove things about.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg.blas import dnrm2

from geonmf._support.arrays import Floats, Indices
from geonmf.errors import FitError, real_number
from geonmf.graph.noise_free import Network, NoiseFree
from geonmf.methods.clustering import evenly_spaced, k_means, nearest
from geonmf.methods.fit_record import Fit
from geonmf.methods.noise_check import checked_against_noise
from geonmf.methods.rates import block_and_rho, least_squares_rates
from geonmf.methods.reach import reached_nodes
from geonmf.methods.simplex import (
    condition_number,
    in_basis,
    onto_simplex,
    split_rates,
    squared_norms,
    successive_projection,
)
from geonmf.methods.spectral import leading_eigenpairs

# Two allowances for noise, at their largest. Both shrink with the noise, as in the theory.
FIRST_SLACK = 1 - 0.75**0.5  # the authors' first ε₀: squared lengths within 1/4 of the largest
OUTERMOST_SHARE = 0.25  # of a cluster, from which its pure node is taken

SLACK_STEP = 0.04
GOOD_CONDITION = 1.5  # of X_p: the search for ε₀ stops here
MAX_CONDITION = 3.0  # past this, the fit is doubtful
PATIENCE = 4  # steps of ε₀ with no gain, after which the search stops below MAX_CONDITION


def estimate(
    network: Network, k: int, random: np.random.Generator, *, slack: float | None = None
) -> Fit:
    """Fit GeoNMF, and then B̂ and ρ̂ by least squares given Θ̂.

    Parameters
    ----------
    network : Graph or NoiseFree
    k : int
        The number of communities.
    random : numpy.random.Generator
        Starts the eigensolver.
    slack : float from 0 to 1, optional
        ε₀. By default, `search_slack` chooses it.

    Returns
    -------
    Fit

    References
    ----------
    Mao, Sarkar and Chakrabarti, "On Mixed Memberships and Symmetric Nonnegative Matrix
    Factorizations", ICML 2017.

    Examples
    --------
    >>> import geonmf
    >>> sample = geonmf.simulate(n=300)
    >>> exact = geonmf.fit(sample.noise_free(), 3, "geonmf")
    >>> geonmf.score(exact, sample).error < 1e-9
    True
    """
    embedded = embed_graph(network, k, random)
    corners = search_slack(embedded, find_corners, slack)
    return refit_rates(network, recover(embedded, corners))


@dataclass(frozen=True, eq=False)
class Embedding:
    """The result of step 1.

    Attributes
    ----------
    rows : (m,) array of int
        The nodes that were embedded: all of them, or one half in `geonmf_split`.
    eigenvalues : (K,) array
        E, largest first.
    embedding : (m, K) array
        X.
    degrees : (m,) array
        D, and zero for a node that the eigenvectors do not reach.
    noise : float
        The relative error to expect in a row of X.
    """

    rows: Indices
    eigenvalues: Floats
    embedding: Floats
    degrees: Floats
    noise: float


def embed_graph(network: Network, k: int, random: np.random.Generator) -> Embedding:
    """Step 1. X = D^(−1/2) V E^(1/2), from the K largest eigenvalues E of A and their vectors V.

    Parameters
    ----------
    network, k, random
        As for `estimate`.

    Returns
    -------
    Embedding

    Examples
    --------
    The planted pure nodes, which come first, have the longest rows (Lemma 4.1):

    >>> import numpy as np, geonmf
    >>> exact = geonmf.simulate(n=300, alpha=1).noise_free()
    >>> embedded = embed_graph(exact, 3, np.random.default_rng(0))
    >>> int(np.linalg.norm(embedded.embedding, axis=1).argmax()) in (0, 1, 2)
    True
    """
    values, vectors = leading_eigenpairs(network, k, random)
    degrees = np.where(reached_nodes(network, vectors), network.degrees, 0)
    embedding = degree_normalized(vectors * np.sqrt(values), degrees)
    return Embedding(
        np.arange(len(degrees)), values, embedding, degrees, row_noise(network, values)
    )


def degree_normalized(rows: Floats, degrees: Floats) -> Floats:
    """D^(−1/2) times the rows, which gives pure nodes one length whatever their community's β."""
    return rows / np.sqrt(np.where(degrees > 0, degrees, np.inf))[:, None]


def row_noise(network: Network, values: Floats) -> float:
    """The relative error to expect in a row of X: noise √(Σ_j A_ij²) against signal λ_K."""
    if isinstance(network, NoiseFree):
        return 0.0
    return float(dnrm2(network.adjacency.data) / values[-1] / len(network.nodes) ** 0.5)


def select_candidates(embedding: Floats, slack: float) -> Indices:
    """Step 2. F = {i : ‖X_i‖ ≥ (1 − ε₀) max_j ‖X_j‖}, which holds only nearly pure nodes.

    Parameters
    ----------
    embedding : (n, K) array
        X.
    slack : float
        ε₀.

    Returns
    -------
    array of int
        F, as rising rows of X.

    Examples
    --------
    >>> import numpy as np
    >>> select_candidates(np.array([[1, 0], [0.5, 0.5], [0, 0.95]]), 0.1).tolist()
    [0, 2]
    """
    lengths = squared_norms(embedding)
    return np.flatnonzero(lengths >= (1 - slack) ** 2 * lengths.max())


@dataclass(frozen=True, eq=False)
class Corners:
    """The result of steps 2 and 3 at one ε₀. Nodes are given as rows of the embedding.

    Attributes
    ----------
    slack : float
        ε₀.
    candidates : array of int
        F.
    clusters : array of int
        Each candidate's cluster.
    pure_nodes : array of int
        One candidate from each cluster. Their rows are X_p.
    condition : float
        The condition number of X_p, which is infinite unless it has K independent rows.
    """

    slack: float
    candidates: Indices
    clusters: Indices
    pure_nodes: Indices
    condition: float


def find_corners(embedded: Embedding, slack: float) -> Corners:
    """Step 3. Cluster the candidates by k-means, and take one pure node from each cluster.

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
    >>> exact = geonmf.simulate(n=300, alpha=1).noise_free()
    >>> corners = find_corners(embed_graph(exact, 3, np.random.default_rng(0)), 0.1)
    >>> sorted(corners.pure_nodes.tolist())
    [0, 1, 2]
    """
    k = len(embedded.eigenvalues)
    candidates = select_candidates(embedded.embedding, slack)
    rows = embedded.embedding[candidates]
    centres, _ = k_means(evenly_spaced(rows, k), rows[successive_projection(rows, k)])
    return choose_pure_nodes(embedded, slack, candidates, nearest(rows, centres))


def choose_pure_nodes(
    embedded: Embedding, slack: float, candidates: Indices, clusters: Indices
) -> Corners:
    """From each cluster, the node nearest to the mean of its outermost nodes by d_i‖X_i‖².

    The single outermost node is there by chance, so the share that is averaged is of the order of
    the noise. Without noise it is one node, the longest, which is exactly pure.
    """
    embedding, degrees, noise = embedded.embedding, embedded.degrees, embedded.noise
    rows = embedding[candidates]
    lengths = squared_norms(rows) * (degrees[candidates] if noise else 1)
    chosen = []
    for cluster in np.flatnonzero(np.bincount(clusters)):
        members = np.flatnonzero(clusters == cluster)
        count = 1 + 2 * int(min(OUTERMOST_SHARE / 2, noise) * len(members))  # odd: 2 would tie
        outermost = members[np.argpartition(-lengths[members], count - 1)[:count]]
        points = rows[outermost] * np.sqrt(degrees[candidates[outermost]])[:, None]
        chosen.append(outermost[squared_norms(points - points.mean(axis=0)).argmin()])
    pure_nodes = candidates[chosen]
    complete = len(pure_nodes) == embedding.shape[1]
    condition = condition_number(embedding[pure_nodes]) if complete else np.inf
    return Corners(slack, candidates, clusters, pure_nodes, condition)


def search_slack(
    embedded: Embedding,
    corners_at: Callable[[Embedding, float], Corners],
    fixed: float | None = None,
) -> Corners:
    """Raise ε₀ from the order of the noise until X_p is well conditioned, or else take the best.

    Parameters
    ----------
    embedded : Embedding
    corners_at : function
        Steps 2 and 3 at a given ε₀, such as `find_corners`.
    fixed : float, optional
        The only ε₀ to try.

    Returns
    -------
    Corners
        With K independent pure nodes. If no ε₀ gives those, FitError is raised.

    Examples
    --------
    >>> import numpy as np, geonmf
    >>> embedded = embed_graph(geonmf.simulate(n=600).as_graph(), 3, np.random.default_rng(0))
    >>> search_slack(embedded, find_corners).condition < 1.5
    True
    """
    slacks = np.arange(min(embedded.noise, FIRST_SLACK), 1, SLACK_STEP).tolist()
    attempts, k = [], len(embedded.eigenvalues)
    for slack in slacks if fixed is None else [real_number("slack", fixed, 0, 1)]:
        attempts.append(corners_at(embedded, slack))
        best = min(attempts, key=lambda corners: corners.condition)
        stalled = best.condition <= MAX_CONDITION and best not in attempts[-PATIENCE:]
        if best.condition <= GOOD_CONDITION or stalled:
            break
    if best.condition == np.inf:
        tried = "any ε₀" if fixed is None else f"ε₀ = {fixed:g}"
        raise FitError(f"Cannot find {k} corners: the candidates form no {k} clusters at {tried}.")
    return best


def recover(embedded: Embedding, corners: Corners) -> Fit:
    """Step 4. Θ̂ from `change_basis`, clipped at zero and with rows scaled to sum to 1.

    Parameters
    ----------
    embedded : Embedding
    corners : Corners

    Returns
    -------
    Fit
        With the paper's estimates of ρ and of a diagonal B.

    Examples
    --------
    >>> import numpy as np, geonmf
    >>> exact = geonmf.simulate(n=300, rho=0.4).noise_free()
    >>> embedded = embed_graph(exact, 3, np.random.default_rng(0))
    >>> round(recover(embedded, search_slack(embedded, find_corners)).rho, 6)
    0.4
    """
    weights, rates = change_basis(embedded, corners.pure_nodes)
    memberships, coordinates, unplaced = onto_simplex(weights, embedded.degrees > 0)
    block, rho = split_rates(np.diag(rates))
    return Fit(
        memberships=memberships,
        coordinates=coordinates,
        block=block,
        rho=rho,
        pure_nodes=corners.pure_nodes,
        candidates=corners.candidates,
        embedding=embedded.embedding,
        eigenvalues=embedded.eigenvalues,
        unplaced=unplaced,
        corners_found=corners.condition <= MAX_CONDITION,
        notes=condition_notes(corners.condition, len(rates)),
    )


def change_basis(embedded: Embedding, pure_nodes: Indices) -> tuple[Floats, Floats]:
    """Θ̂ = D^(1/2) X X_p⁻¹ D_p^(−1/2) before clipping, and each community's ρ̂β̂_a = d_p‖X_p‖²."""
    rows = degree_scaled(embedded)
    return in_basis(rows, rows[pure_nodes]), squared_norms(rows[pure_nodes])


def degree_scaled(embedded: Embedding) -> Floats:
    """D^(1/2) X = V E^(1/2), whose rows are linear in θ."""
    return embedded.embedding * np.sqrt(embedded.degrees)[:, None]


def condition_notes(condition: float, k: int) -> tuple[str, ...]:
    """Why a fit is doubtful, if its X_p has this condition number."""
    if condition <= MAX_CONDITION:
        return ()
    return (
        f"GeoNMF could not find {k} well-separated corners. The best that it found, used here, "
        f"have condition number {condition:.3g}; true corners have about 1.",
    )


def refit_rates(network: Network, fit: Fit) -> Fit:
    """Step 5. Fit B̂ and ρ̂ by least squares given Θ̂, and check Θ̂ against the noise.

    The paper's ρ̂ runs high, because it is read from rows that were chosen for their length.

    Parameters
    ----------
    network : Graph or NoiseFree
    fit : Fit
        From `recover`.

    Returns
    -------
    Fit
        With the same memberships. B̂ need not be diagonal.

    Examples
    --------
    >>> import numpy as np, geonmf
    >>> graph = geonmf.simulate(rho=0.3).as_graph()
    >>> embedded = embed_graph(graph, 3, np.random.default_rng(0))
    >>> papers = recover(embedded, search_slack(embedded, find_corners))
    >>> round(papers.rho, 1), round(refit_rates(graph, papers).rho, 1)
    (0.4, 0.3)
    """
    rates = least_squares_rates(network, fit.memberships)
    block, rho = block_and_rho(rates, fit.memberships.sum(axis=0), network.degrees.sum())
    return checked_against_noise(network, replace(fit, block=block, rho=rho), rates)
