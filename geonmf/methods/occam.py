"""OCCAM: scale the embedded rows to unit length, which cancels degrees, then take K medians."""

import numpy as np
from scipy.cluster.vq import vq

from geonmf._support.arrays import Floats
from geonmf.errors import FitError, real_number, whole_number
from geonmf.graph.noise_free import Network, NoiseFree
from geonmf.methods.clustering import TOLERANCE, best_centres, k_means, nearest
from geonmf.methods.fit_record import Fit
from geonmf.methods.rates import block_and_rho, least_squares_rates
from geonmf.methods.reach import reached_nodes
from geonmf.methods.simplex import in_basis, onto_simplex
from geonmf.methods.spectral import leading_eigenpairs

MAX_STEPS = 100


def estimate(
    network: Network,
    k: int,
    random: np.random.Generator,
    *,
    regularization: float | None = None,
    starts: int = 10,
) -> Fit:
    """Fit OCCAM, the overlapping continuous community assignment model.

    The rows of X = V E^(1/2) become X_i / (‖X_i‖ + regularization). The K medians of those are
    taken as the corners, which is right where most nodes are pure. Θ̂ is the rows in their basis.

    Parameters
    ----------
    network : Graph or NoiseFree
    k : int
        The number of communities.
    random : numpy.random.Generator
    regularization : float, optional
        For A in units of its mean weight. See `default_regularization`.
    starts : int
        The number of runs of K-medians, of which the best is kept.

    Returns
    -------
    Fit
        With degree factors. Its pure nodes are those nearest to the medians.

    References
    ----------
    Zhang, Levina and Zhu, "Detecting Overlapping Communities in Networks Using Spectral Methods",
    SIAM Journal on Mathematics of Data Science 2020.

    Examples
    --------
    >>> import geonmf
    >>> sample = geonmf.simulate(n=600, alpha=0.05, hubs=0.6)
    >>> geonmf.score(geonmf.fit(sample, 3, "occam"), sample).error < 0.1
    True
    """
    starts = whole_number("starts", starts, 1)
    unit = 1 if isinstance(network, NoiseFree) else network.adjacency.data.mean()
    values, vectors = leading_eigenpairs(network, k, random)
    reached, rows = reached_nodes(network, vectors), vectors * np.sqrt(values / unit)
    lengths = np.linalg.norm(rows, axis=1)
    if regularization is None:
        regularization = default_regularization(network, k, lengths[reached])
    lengths += real_number("regularization", regularization, 0)
    embedding = rows / np.where(reached & (lengths > 0), lengths, np.inf)[:, None]
    medians = best_centres(embedding[reached], k, starts, random, k_medians)
    if len(medians) < k:
        raise FitError(f"Cannot find {k} corners: K-medians found only {len(medians)} clusters.")

    # The medians are shorter than 1 by the regularization and the noise, so only directions count.
    weights = in_basis(rows, medians / (np.linalg.norm(medians, axis=1, keepdims=True) + 1e-100))
    memberships, coordinates, unplaced = onto_simplex(weights / weights.max(), reached)
    factors = np.maximum(weights, 0).sum(axis=1) * ~unplaced
    factors /= factors.mean()
    rates = least_squares_rates(network, memberships, factors)
    block, rho = block_and_rho(rates, factors @ memberships, network.degrees[reached].sum())
    pure_nodes = np.flatnonzero(reached)[nearest(medians, embedding[reached])]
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
        degree_factors=factors,
    )


def default_regularization(network: Network, k: int, lengths: Floats) -> float:
    """The paper's 0.1 p^0.2 K^1.5 / n^0.3, where p is the density of edges over K.

    At large K that would outweigh the rows' `lengths`, so it is at most a tenth of their median.
    """
    if isinstance(network, NoiseFree):
        return 0
    n = len(network.nodes)
    density = network.adjacency.nnz / (n * (n - 1))
    return min(0.1 * (density / k) ** 0.2 * k**1.5 / n**0.3, float(np.median(lengths)) / 10)


def k_medians(rows: Floats, start: Floats) -> tuple[Floats, float]:
    """Centres that minimise the rows' mean distance to the nearest, and that distance.

    Each step assigns the rows, and takes one of Weiszfeld's steps to each cluster's geometric
    median: its mean with weights 1 / distance. A centre that loses all of its rows is dropped.
    """
    # Weiszfeld's step cannot leave a row, where the centres start, so k-means moves them first.
    centres, before = k_means(rows, start)[0], np.inf
    for _ in range(MAX_STEPS):
        clusters, distances = vq(rows, centres, check_finite=False)
        if before - distances.mean() <= TOLERANCE * distances.mean():
            break
        weights = (clusters == np.unique(clusters)[:, None]) / np.maximum(distances, 1e-9)
        centres, before = weights @ rows / weights.sum(axis=1)[:, None], distances.mean()
    return centres, float(distances.mean())
