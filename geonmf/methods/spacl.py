"""SPACL: prune the eigenvectors' outlying rows, then find corners by successive projection."""

import numpy as np
from scipy.spatial import KDTree

from geonmf._support.arrays import Floats, Indices
from geonmf.errors import real_number, whole_number
from geonmf.graph.noise_free import Network, NoiseFree
from geonmf.methods.fit_record import Fit
from geonmf.methods.rates import block_and_rho, least_squares_rates
from geonmf.methods.reach import reached_nodes
from geonmf.methods.simplex import (
    in_basis,
    onto_simplex,
    squared_norms,
    successive_projection,
)
from geonmf.methods.spectral import leading_eigenpairs

EXACT_SEARCH = 5_000  # rows; past this an exact search in many dimensions would outlast the fit


def estimate(
    network: Network,
    k: int,
    random: np.random.Generator,
    *,
    neighbours: int = 10,
    long_quantile: float = 0.75,
    pruned_share: float = 0.05,
) -> Fit:
    """Fit SPACL: Θ̂ = V V_p⁻¹, for the K eigenvectors V of largest magnitude.

    Successive projection chooses the corners V_p, after the long rows that lie farthest from their
    neighbours have been set aside. The defaults are the authors'.

    Parameters
    ----------
    network : Graph or NoiseFree
        A noise-free P is not pruned, since its outlying rows are the pure nodes.
    k : int
        The number of communities.
    random : numpy.random.Generator
        Starts the eigensolver.
    neighbours : int
        r: how many of the nearest rows a row's distance is averaged over, counting itself.
    long_quantile : float
        q: the quantile of length above which a row is long.
    pruned_share : float
        ε: the share of the long rows that is set aside. 0 gives plain successive projection.

    Returns
    -------
    Fit
        With B̂ and ρ̂ by least squares.

    References
    ----------
    Mao, Sarkar and Chakrabarti, "Estimating Mixed Memberships With Sharp Eigenvector Deviations",
    JASA 2021.

    Examples
    --------
    >>> import geonmf
    >>> sample = geonmf.simulate(n=300, k=2, block=[[0.1, 1], [1, 0.2]])
    >>> geonmf.score(geonmf.fit(sample.noise_free(), 2, "spacl"), sample).error < 1e-9
    True
    """
    neighbours = whole_number("neighbours", neighbours, 2)
    long_quantile = real_number("long_quantile", long_quantile, 0, 1)
    pruned_share = real_number("pruned_share", pruned_share, 0, 1)
    # A bipartite graph's −λ₁ ties with λ₁, and must not be the only one taken.
    values, vectors = leading_eigenpairs(network, k, random, by_magnitude=k > 1)
    reached = reached_nodes(network, vectors)
    candidates = np.flatnonzero(reached)
    if not isinstance(network, NoiseFree):
        pruned = outliers(vectors[candidates], neighbours, long_quantile, pruned_share)
        candidates = np.delete(candidates, pruned)
    pure_nodes = candidates[successive_projection(vectors[candidates], k)]
    weights = in_basis(vectors, vectors[pure_nodes])
    memberships, coordinates, unplaced = onto_simplex(weights, reached)
    rates = least_squares_rates(network, memberships)
    block, rho = block_and_rho(rates, memberships.sum(axis=0), network.degrees.sum())
    long = candidates[long_rows(vectors[candidates], long_quantile)]
    return Fit(
        memberships=memberships,
        coordinates=coordinates,
        block=block,
        rho=rho,
        pure_nodes=pure_nodes,
        candidates=np.union1d(long, pure_nodes),
        embedding=vectors,
        eigenvalues=values,
        unplaced=unplaced,
    )


def long_rows(rows: Floats, quantile: float) -> Indices:
    """The rows above this quantile of length, among which the corners are expected."""
    lengths = squared_norms(rows)
    return np.flatnonzero(lengths > np.quantile(lengths, quantile))


def outliers(rows: Floats, neighbours: int, quantile: float, share: float) -> Indices:
    """Of the long rows, the share that lies farthest from its nearest neighbours."""
    long = long_rows(rows, quantile)
    if len(rows) < neighbours or not len(long):
        return long[:0]
    inexact = 0 if len(rows) <= EXACT_SEARCH else 1
    distances = KDTree(rows).query(rows[long], neighbours, eps=inexact)[0].mean(axis=1)
    return long[distances > np.quantile(distances, 1 - share)]
