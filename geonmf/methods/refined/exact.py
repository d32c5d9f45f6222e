"""A noise-free P needs no likelihood: its rows fill a simplex exactly."""

import numpy as np

from geonmf.graph.noise_free import NoiseFree
from geonmf.methods.fit_record import Fit
from geonmf.methods.simplex import in_basis, onto_simplex, split_rates, successive_projection
from geonmf.methods.spectral import leading_eigenpairs
from geonmf.model.dirichlet import dirichlet_by_moments

OFF_PLANE = 1e-6  # rows farther than this from one plane have degree factors


def exact_fit(network: NoiseFree, k: int, random: np.random.Generator) -> Fit:
    """The corners by successive projection, and each node as a mixture of them.

    With hubs the rows fill a cone, which is first cut by a plane. The cone does not say how far
    along its rays the corners lie, so B is then taken to have an equal diagonal.
    """
    values, vectors = leading_eigenpairs(network, k, random, by_magnitude=True)
    linked, degrees = network.degrees > 0, network.degrees
    heights = vectors[linked] @ np.linalg.lstsq(vectors, linked.astype(float))[0]
    hubs = len(network.values) == k and np.abs(heights - 1).max() > OFF_PLANE
    rows = vectors / np.where(linked, degrees, np.inf)[:, None] if hubs else vectors
    pure_nodes = successive_projection(rows, k)
    corners = vectors[pure_nodes]
    if hubs:
        corners = corners / np.sqrt(np.abs(np.vecdot(corners * values, corners)) + 1e-300)[:, None]
    weights = in_basis(vectors, corners)
    factors = np.maximum(weights.sum(axis=1), 0)
    memberships, coordinates, unplaced = onto_simplex(weights, linked)
    block, rho = split_rates(corners * values @ corners.T)
    return Fit(
        memberships=memberships,
        coordinates=coordinates,
        block=block,
        rho=rho * factors.mean() ** 2 if hubs else rho,
        pure_nodes=pure_nodes,
        candidates=np.sort(pure_nodes),
        embedding=vectors * np.sqrt(np.abs(values)),
        eigenvalues=values,
        unplaced=unplaced,
        alpha=dirichlet_by_moments(memberships),
        deviations=np.zeros_like(memberships),
        degree_factors=factors / factors.mean() if hubs else None,
    )
