"""GeoNMF on the whole graph, a step to a function.

Mao, Sarkar and Chakrabarti, "On Mixed Memberships and Symmetric Nonnegative Matrix
Factorizations", ICML 2017. This is the form that its authors run; `geonmf_split` is the one that
they prove things about.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.linalg.blas import dnrm2

from geonmf._support.arrays import Floats, Indices
from geonmf.errors import FitError
from geonmf.graph.noise_free import Network, NoiseFree
from geonmf.methods.fit_record import Fit
from geonmf.methods.reach import reached_nodes
from geonmf.methods.simplex import (
    condition_number,
    in_basis,
    k_means_centres,
    nearest,
    onto_simplex,
    split_rates,
    squared_norms,
    successive_projection,
)
from geonmf.methods.spectral import leading_eigenpairs

WELL_CONDITIONED = 1.5  # the search for corners stops here
USABLE = 3.0  # past this, the best corners that it found are reported as doubtful
# Two hedges against noise, at their largest. Both shrink with the noise, as the theory has it.
FIRST_SLACK = 1 - 0.75**0.5  # the authors' start: squared lengths within a quarter of the largest
OUTERMOST = 0.25  # the share of a group that locates its corner
SLACK_STEP = 0.04
PATIENCE = 4  # steps without a gain, after which usable corners are kept
ROWS_PER_CENTRE = 200  # enough to place a centre of k-means


@dataclass(frozen=True, eq=False)
class Embedding:
    """The outcome of step 1, for the nodes at `rows`."""

    rows: Indices
    eigenvalues: Floats  # E
    embedding: Floats  # X
    degrees: Floats  # D, and zero for a node that the eigenvectors do not reach
    noise: float  # the relative error to expect in a row of X


@dataclass(frozen=True, eq=False)
class Corners:
    """The outcome of steps 2 and 3 at one slack. Indices are rows of the embedding."""

    slack: float  # ε₀
    candidates: Indices  # F
    groups: Indices  # each candidate's cluster
    pure_nodes: Indices  # one candidate a cluster
    condition: float  # of X_p; infinite unless there are exactly K independent corners


def estimate(network: Network, k: int, random: np.random.Generator) -> Fit:
    embedded = embed_graph(network, k, random)
    return read_off(embedded, widen(embedded, find_corners))


def embed_graph(network: Network, k: int, random: np.random.Generator) -> Embedding:
    values, vectors = leading_eigenpairs(network, k, random)
    degrees = np.where(reached_nodes(network, vectors), network.degrees, 0)
    embedding = embed(vectors * np.sqrt(values), degrees)
    return Embedding(
        np.arange(len(degrees)), values, embedding, degrees, row_noise(network, values)
    )


def read_off(embedded: Embedding, corners: Corners) -> Fit:
    """The estimate that these corners give."""
    weights, strengths = change_basis(embedded, corners.pure_nodes)
    memberships, coordinates, unplaced = onto_simplex(weights, embedded.degrees > 0)
    block, rho = split_rates(np.diag(strengths))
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
        corners_found=corners.condition <= USABLE,
        notes=doubts(corners.condition, len(strengths)),
    )


def embed(rows: Floats, degrees: Floats) -> Floats:
    """Step 1. X = D^(−1/2) V E^(1/2): pure nodes get one length, whatever their community's β."""
    return rows / np.sqrt(np.where(degrees > 0, degrees, np.inf))[:, None]


def undivided(embedded: Embedding) -> Floats:
    """D^(1/2) X: the rows before they were divided by √degree, which are linear in θ."""
    return embedded.embedding * np.sqrt(embedded.degrees)[:, None]


def select_candidates(embedding: Floats, slack: float) -> Indices:
    """Step 2. F = {i : ‖X_i‖ ≥ (1 − ε₀) max ‖X_j‖}, since pure nodes are longest (Lemma 4.1)."""
    lengths = squared_norms(embedding)
    return np.flatnonzero(lengths >= (1 - slack) ** 2 * lengths.max())


def find_corners(embedded: Embedding, slack: float) -> Corners:
    """Step 3. Group the candidates by k-means, and take one node from each group."""
    k = len(embedded.eigenvalues)
    candidates = select_candidates(embedded.embedding, slack)
    rows = embedded.embedding[candidates]
    few = rows[:: 1 + len(rows) // (ROWS_PER_CENTRE * k)]
    groups = nearest(rows, k_means_centres(few, rows[successive_projection(rows, k)], rounds=8))
    return choose_pure_nodes(embedded, slack, candidates, groups)


def choose_pure_nodes(
    embedded: Embedding, slack: float, candidates: Indices, groups: Indices
) -> Corners:
    """From each group, the node most typical of its outermost by d_i‖X_i‖².

    The very outermost is there by luck, so the share taken is of the order of the noise. Without
    noise it is one node, the longest, which is exactly pure.
    """
    embedding, degrees, noise = embedded.embedding, embedded.degrees, embedded.noise
    rows = embedding[candidates]
    reach = squared_norms(rows) * (degrees[candidates] if noise else 1)
    chosen = []
    for group in np.flatnonzero(np.bincount(groups)):
        members = np.flatnonzero(groups == group)
        count = 1 + 2 * int(min(OUTERMOST / 2, noise) * len(members))  # never 2, which would tie
        outermost = members[np.argpartition(-reach[members], count - 1)[:count]]
        points = rows[outermost] * np.sqrt(degrees[candidates[outermost]])[:, None]
        chosen.append(outermost[squared_norms(points - points.mean(axis=0)).argmin()])
    pure_nodes = candidates[chosen]
    complete = len(pure_nodes) == embedding.shape[1]
    condition = condition_number(embedding[pure_nodes]) if complete else np.inf
    return Corners(slack, candidates, groups, pure_nodes, condition)


def change_basis(embedded: Embedding, pure_nodes: Indices) -> tuple[Floats, Floats]:
    """Step 4. Θ̂ = D^(1/2) X X_p⁻¹ D_p^(−1/2) before clipping, and ρ̂β̂_a = d_p‖X_p‖²."""
    rows = undivided(embedded)
    return in_basis(rows, rows[pure_nodes]), squared_norms(rows[pure_nodes])


def row_noise(network: Network, values: Floats) -> float:
    """The relative error to expect in a row of X: noise √(Σ_j A_ij²) against signal λ_K."""
    if isinstance(network, NoiseFree):
        return 0.0
    return float(dnrm2(network.adjacency.data) / values[-1] / len(network.nodes) ** 0.5)


def widen(embedded: Embedding, corners_at: Callable[[Embedding, float], Corners]) -> Corners:
    """Raise ε₀ from the order of the noise until X_p is well conditioned, or else take the best."""
    attempts, k = [], len(embedded.eigenvalues)
    for slack in np.arange(min(embedded.noise, FIRST_SLACK), 1, SLACK_STEP):
        attempts.append(corners_at(embedded, float(slack)))
        best = min(attempts, key=lambda corners: corners.condition)
        settled = best.condition <= USABLE and best not in attempts[-PATIENCE:]
        if best.condition <= WELL_CONDITIONED or settled:
            break
    if best.condition == np.inf:
        raise FitError(f"Cannot find {k} corners: the longest rows never form {k} groups.")
    return best


def doubts(condition: float, k: int) -> tuple[str, ...]:
    if condition <= USABLE:
        return ()
    return (
        f"GeoNMF could not find {k} well-separated corners. The best that it found, used here, "
        f"have condition number {condition:.3g}; true corners have about 1.",
    )
