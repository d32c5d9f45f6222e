"""Geometry for the start, then the likelihood."""

import numpy as np

from geonmf.arrays import Floats
from geonmf.methods.reach import reached_nodes
from geonmf.methods.refined.sweep import count_shares
from geonmf.methods.simplex import (
    in_basis,
    onto_simplex,
    split_rates,
    squared_norms,
    successive_projection,
)
from geonmf.methods.spectral import leading_eigenpairs
from geonmf.networks import Network, NoiseFree
from geonmf.result import Fit

SWEEPS = 15


def estimate(network: Network, k: int, random: np.random.Generator) -> Fit:
    scale = (network.degrees + network.degrees.mean()) ** -0.5
    values, vectors = leading_eigenpairs(network, k, random, by_magnitude=True, scale=scale)
    reached = reached_nodes(network, vectors)
    rows = vectors / scale[:, None] * reached[:, None]
    corners = rows[successive_projection(rows, k)]
    near = 1 if isinstance(network, NoiseFree) else max(1, len(rows) // (10 * k))
    groups = [np.argsort(squared_norms(rows - corner))[:near] for corner in corners]
    corners = np.array([rows[group].mean(axis=0) for group in groups])
    memberships, _, unplaced = onto_simplex(in_basis(rows, corners), reached)
    block, rho = split_rates(corners * values @ corners.T)
    alpha, deviations = _alpha(memberships), np.zeros_like(memberships)
    if not isinstance(network, NoiseFree) and k > 1:
        matrix, block = network.adjacency, block + 1e-6
        counts = alpha + memberships * np.diff(matrix.indptr)[:, None]
        for _ in range(SWEEPS):
            pulls = memberships @ block
            exposure = np.maximum(pulls.sum(axis=0) * rho, 1e-9)
            exposure *= counts.sum(axis=1).mean() / (memberships @ exposure).mean()
            counts = alpha + count_shares(matrix.indptr, matrix.indices, counts, memberships, pulls)
            slack = counts.sum(axis=1) - memberships @ exposure
            weights = counts / np.maximum(slack[:, None] + exposure, counts)
            memberships, _, unplaced = onto_simplex(weights, reached)
        deviations = np.sqrt(
            memberships * (1 - memberships) / (1 + counts.sum(axis=1) / 2)[:, None]
        )
    return Fit(
        memberships=memberships,
        coordinates=memberships,
        block=block / block.max(),
        rho=rho,
        pure_nodes=memberships.argmax(axis=0),
        candidates=np.unique(groups),
        embedding=rows * np.sqrt(np.abs(values)),
        eigenvalues=values,
        unplaced=unplaced,
        alpha=alpha,
        deviations=deviations,
    )


def _alpha(memberships: Floats) -> Floats:
    means = memberships.mean(axis=0)
    total = (means * (1 - means)).sum() / max(memberships.var(axis=0).sum(), 1e-9) - 1
    return means * np.clip(total, 0.01, 1000)
