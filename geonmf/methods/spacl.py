"""SPACL: prune the outlying rows of the eigenvectors, then find corners by successive projection.

Mao, Sarkar and Chakrabarti, "Estimating Mixed Memberships With Sharp Eigenvector Deviations",
JASA 2021. The constants are those of the authors' code.
"""

import numpy as np
from scipy.spatial import KDTree

from geonmf._support.arrays import Floats, Indices
from geonmf.graph.noise_free import Network, NoiseFree
from geonmf.methods.fit_record import Fit
from geonmf.methods.rates import block_and_rho
from geonmf.methods.reach import reached_nodes
from geonmf.methods.simplex import (
    in_basis,
    onto_simplex,
    squared_norms,
    successive_projection,
)
from geonmf.methods.spectral import leading_eigenpairs

NEIGHBOURS = 10  # r, counting the row itself
LONG_QUANTILE = 0.75  # q
PRUNED_SHARE = 0.05  # ε
EXACT_SEARCH = 5_000  # rows; past this an exact search in many dimensions would outlast the fit


def estimate(network: Network, k: int, random: np.random.Generator) -> Fit:
    # A bipartite graph's −λ₁ ties with λ₁, and must not be the only one taken.
    values, vectors = leading_eigenpairs(network, k, random, by_magnitude=k > 1)
    reached = reached_nodes(network, vectors)
    candidates = np.flatnonzero(reached)
    if not isinstance(network, NoiseFree):  # without noise, the outlying rows are the pure ones
        candidates = np.delete(candidates, outliers(vectors[candidates]))
    pure_nodes = candidates[successive_projection(vectors[candidates], k)]
    weights = in_basis(vectors, vectors[pure_nodes])
    memberships, coordinates, unplaced = onto_simplex(weights, reached)
    block, rho = block_and_rho(network, memberships * ~unplaced[:, None])
    return Fit(
        memberships=memberships,
        coordinates=coordinates,
        block=block,
        rho=rho,
        pure_nodes=pure_nodes,
        candidates=np.union1d(candidates[long_rows(vectors[candidates])], pure_nodes),
        embedding=vectors,
        eigenvalues=values,
        unplaced=unplaced,
    )


def long_rows(rows: Floats) -> Indices:
    """The longest quarter, among which the corners are expected."""
    lengths = squared_norms(rows)
    return np.flatnonzero(lengths > np.quantile(lengths, LONG_QUANTILE))


def outliers(rows: Floats) -> Indices:
    """Of the long rows, the 5% that lie farthest from their nearest neighbours."""
    long = long_rows(rows)
    if len(rows) < NEIGHBOURS or not len(long):
        return long[:0]
    slack = 0 if len(rows) <= EXACT_SEARCH else 1
    distances = KDTree(rows).query(rows[long], NEIGHBOURS, eps=slack)[0].mean(axis=1)
    return long[distances > np.quantile(distances, 1 - PRUNED_SHARE)]
