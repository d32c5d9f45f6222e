"""Mixed-SCORE: divide the eigenvectors by the first, which cancels each node's degree."""

from contextlib import suppress

import numpy as np
from scipy.special import chdtri

from geonmf._support.arrays import Floats, Mask
from geonmf.errors import FitError, real_number, whole_number
from geonmf.graph.components import largest_component_rows
from geonmf.graph.graph import Graph
from geonmf.graph.noise_free import Network, NoiseFree
from geonmf.methods.clustering import best_centres, nearest
from geonmf.methods.fit_record import Fit
from geonmf.methods.rates import block_and_rho
from geonmf.methods.simplex import (
    in_basis,
    onto_simplex,
    squared_norms,
    successive_projection,
)
from geonmf.methods.spectral import leading_eigenpairs

CENTRES_PER_COMMUNITY = (2, 3, 4, 6, 10)  # the values of L / K that are tried after L = K + 1
MIN_ROWS_PER_CENTRE = 10  # past L = 3K
KEPT_RATIOS = 0.99  # the default threshold cuts no more than the rest, lest it cut a whole corner
CORNER_VARIANCE = 1.7  # times the noise's: a corner's cluster with more still holds mixed nodes
NO_INNER_LINKS = (
    "Mixed-SCORE scales each community by the links inside it, and one of the corners that it "
    "found has none, so the memberships are distorted."
)


def estimate(
    network: Network,
    k: int,
    random: np.random.Generator,
    *,
    centres: int | None = None,
    starts: int = 4,
    threshold: float | None = None,
) -> Fit:
    """Fit Mixed-SCORE on the largest connected component.

    The ratios of eigenvectors fill a simplex. k-means reduces them to L centres, K of which are
    taken as its corners v_k. A node's weights on the corners are divided by
    b_k = (λ₁ + v_kᵀ diag(λ₂…λ_K) v_k)^(−1/2), clipped at zero and scaled to sum to 1.

    Parameters
    ----------
    network : Graph or NoiseFree
    k : int
        The number of communities.
    random : numpy.random.Generator
    centres : int, optional
        L, at least k. By default, `local_centres` chooses it. A noise-free P is not clustered.
    starts : int
        The number of runs of k-means for each L, of which the best is kept.
    threshold : float, optional
        The largest size of a ratio. By default log n, or more if that would cut over 1% of
        them, and no limit for a noise-free P.

    Returns
    -------
    Fit
        With degree factors, and a B̂ whose diagonal is constant. Its pure nodes are those nearest
        to the corners.

    References
    ----------
    Jin, Ke and Luo, "Mixed Membership Estimation for Social Networks", Journal of Econometrics
    2024.

    Examples
    --------
    >>> import geonmf
    >>> sample = geonmf.simulate(n=300, hubs=0.5)
    >>> geonmf.score(geonmf.fit(sample.noise_free(), 3, "mixed-score"), sample).error < 1e-9
    True
    """
    starts, exact = whole_number("starts", starts, 1), isinstance(network, NoiseFree)
    if isinstance(network, NoiseFree):
        rows = np.flatnonzero(network.degrees)
    else:
        rows = largest_component_rows(network)
    reached = np.isin(np.arange(len(network.nodes)), rows)
    values, vectors = component_eigenpairs(network, reached, k, random)
    first = np.maximum(np.abs(vectors[:, 0]), 1e-100)
    ratios = vectors * (reached / first)[:, None]
    if threshold is None and not exact:
        threshold = max(1, np.log(len(rows)), np.quantile(np.abs(ratios[rows]), KEPT_RATIOS))
    if threshold is not None:
        ratios = ratios.clip(-real_number("threshold", threshold, 1), threshold)
    ratios[:, 0] = 1

    if isinstance(network, NoiseFree):
        points = ratios[rows]
    elif centres is None:
        noise = entry_variances(network, values, vectors)[rows] / first[rows] ** 2
        points = local_centres(ratios[rows], noise, starts, random)
    else:
        points = best_centres(ratios[rows], whole_number("centres", centres, k), starts, random)
    chosen = successive_projection(points, k)
    corners = points[chosen]
    rates = (corners * (values / values[0])) @ corners.T
    scales = np.sqrt(np.abs(rates.diagonal()) + 1e-12)  # 1 / b_k, in units of √λ₁
    weights = in_basis(ratios, corners) * scales
    memberships, coordinates, unplaced = onto_simplex(weights, reached)

    # With a degree factor for each node, the corners fix B only up to a scale for each community.
    # The paper takes B's diagonal to be 1.
    factors = first * np.maximum(weights, 0).sum(axis=1) * reached
    factors /= factors.mean()
    block, rho = block_and_rho(
        rates / np.outer(scales, scales), factors @ memberships, network.degrees[reached].sum()
    )
    pure_nodes = rows[nearest(corners, ratios[rows])]
    at_corners = pure_nodes if exact else rows[np.isin(nearest(ratios[rows], points), chosen)]
    linked_inside = bool((rates.diagonal() > 1e-12).all())
    return Fit(
        memberships=memberships,
        coordinates=coordinates,
        block=block,
        rho=rho,
        pure_nodes=pure_nodes,
        candidates=np.union1d(at_corners, pure_nodes),
        embedding=ratios,
        eigenvalues=values,
        unplaced=unplaced,
        degree_factors=factors,
        corners_found=linked_inside,
        notes=() if linked_inside else (NO_INNER_LINKS,),
    )


def component_eigenpairs(
    network: Network, component: Mask, k: int, random: np.random.Generator
) -> tuple[Floats, Floats]:
    """The k eigenpairs of largest magnitude, with the positive (Perron) one first.

    That eigenvector is zero outside one component, so the method can be run on only one.
    """
    if (size := np.count_nonzero(component)) < k:
        raise FitError(
            f"Cannot find {k} corners: Mixed-SCORE works on the largest connected component, "
            f"which has {size} nodes."
        )
    scale = component.astype(float)
    values, vectors = leading_eigenpairs(network, k, random, by_magnitude=k > 1, scale=scale)
    if isinstance(network, Graph) and values[-1] < 0:
        # Noise reaches 2√(Σ_i ξ_i² Σ_j A_ij²). A negative eigenvalue within that can outrank a
        # weak community's positive one.
        squares = (network.adjacency / values[-1]).power(2).sum(axis=1)
        if 4 * squares @ vectors[:, -1] ** 2 > 1 and (values[:-1] > 0).all():
            with suppress(FitError):
                values, vectors = leading_eigenpairs(network, k, random, scale=scale)
    order = np.argsort(-values)
    first = np.abs(vectors[component, order[0]])
    if isinstance(network, NoiseFree) and first.min() < 1e-9 * first.max():
        raise FitError("Mixed-SCORE needs a connected network, and no node joins these groups.")
    return values[order], vectors[:, order]


def entry_variances(graph: Graph, values: Floats, vectors: Floats) -> Floats:
    """The summed variance of each node's entries in eigenvectors 2 to K.

    That is Σ_jk var(A_ij) ξ_k(j)² / λ_k², where var(A_ij) is taken as A_ij² − P̂_ij².
    """
    rows = vectors * (values / values[0])  # P̂ = rows · vectorsᵀ, in units of λ₁
    weights = squared_norms(vectors[:, 1:] / (values[1:] / values[0]))
    fitted = np.einsum("ij,ij->i", rows @ (vectors.T * weights @ vectors), rows)
    return np.maximum((graph.adjacency / values[0]).power(2) @ weights - fitted, 0)


def local_centres(rows: Floats, noise: Floats, starts: int, random: np.random.Generator) -> Floats:
    """The centres of k-means for the smallest L at which the corners' clusters are only noise.

    Fewer centres average mixed nodes into the corners, and more follow the noise outwards.

    Parameters
    ----------
    rows : (n, K) array
        The ratios.
    noise : (n,) array
        Each row's expected squared error.
    starts, random
        As for `estimate`.

    Returns
    -------
    (L, K) array
    """
    n, k = rows.shape
    most, dimensions = max(3 * k, n // MIN_ROWS_PER_CENTRE), max(1, k - 1)
    typical = np.maximum(noise, 1e-100) * chdtri(dimensions, 0.5) / dimensions  # χ²'s median
    for count in (k + 1, *(k * each for each in CENTRES_PER_COMMUNITY if k * each <= most)):
        centres = best_centres(rows, count, starts, random)
        clusters = nearest(rows, centres)
        at_corners = np.isin(clusters, successive_projection(centres, k))
        spreads = squared_norms(rows - centres[clusters]) / typical
        if np.median(spreads[at_corners]) <= CORNER_VARIANCE:
            break
    return centres
