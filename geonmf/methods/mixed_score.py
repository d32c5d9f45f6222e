"""Mixed-SCORE: divide the eigenvectors by the first, which cancels each node's degree.

Jin, Ke and Luo, "Mixed Membership Estimation for Social Networks", Journal of Econometrics 2024.
"""

import numpy as np
from scipy.sparse.csgraph import connected_components

from geonmf._support.arrays import Floats, Mask
from geonmf.errors import FitError
from geonmf.graph.noise_free import Network, NoiseFree
from geonmf.methods.fit_record import Fit
from geonmf.methods.simplex import (
    in_basis,
    k_means_centres,
    nearest,
    onto_simplex,
    split_rates,
    squared_norms,
    successive_projection,
)
from geonmf.methods.spectral import leading_eigenpairs

MIN_CENTRES, MAX_CENTRES = 3, 10  # L / K
MIN_ROWS_PER_CENTRE = 20  # with fewer, a centre is nearly as noisy as a row
MAX_ROWS_PER_CENTRE = 200  # enough to place it
UNSOUND = (
    "Mixed-SCORE scales each community by the links inside it, and one of the corners that it "
    "found has none, so the memberships are distorted."
)


def estimate(network: Network, k: int, random: np.random.Generator) -> Fit:
    noisy = not isinstance(network, NoiseFree)
    reached = largest_component(network)
    values, vectors = component_eigenpairs(network, reached, k, random)
    ratios = eigenvector_ratios(vectors, reached, noisy)
    rows = np.flatnonzero(reached)

    centres = local_centres(ratios[rows], k, random) if noisy else ratios[rows]
    chosen = successive_projection(centres, k)
    corners = centres[chosen]
    barycentric = in_basis(ratios, corners)
    rates = (corners * (values / values[0])) @ corners.T
    strengths = np.sqrt(np.abs(rates.diagonal()) + 1e-12)  # 1 / b_k, in units of √λ₁
    sound = bool((rates.diagonal() > 1e-12).all())
    weights = barycentric * strengths
    memberships, coordinates, unplaced = onto_simplex(weights, reached)

    # The model gives every node its own degree, so the corners fix B only up to a scale for each
    # community. The paper takes B's diagonal to be 1; ρ is then the scale that fits A's total.
    block, _ = split_rates(rates / np.outer(strengths, strengths))
    totals = memberships[rows].sum(axis=0)
    pure_nodes = rows[nearest(corners, ratios[rows])]
    grouped = rows[np.isin(nearest(ratios[rows], centres), chosen)] if noisy else pure_nodes
    return Fit(
        memberships=memberships,
        coordinates=coordinates,
        block=block,
        rho=float(network.degrees[rows].sum() / (totals @ block @ totals)),
        pure_nodes=pure_nodes,
        candidates=np.union1d(grouped, pure_nodes),
        embedding=ratios,
        eigenvalues=values,
        unplaced=unplaced,
        corners_found=sound,
        notes=() if sound else (UNSOUND,),
    )


def largest_component(network: Network) -> Mask:
    """The first eigenvector lives on one component, so the method can be run on one only."""
    if isinstance(network, NoiseFree):
        return network.degrees > 0
    labels = connected_components(network.adjacency, connection="strong")[1]
    return labels == np.bincount(labels).argmax()


def component_eigenpairs(
    network: Network, component: Mask, k: int, random: np.random.Generator
) -> tuple[Floats, Floats]:
    """The k eigenpairs of largest magnitude, with the positive (Perron) one first."""
    if (size := np.count_nonzero(component)) < k:
        raise FitError(
            f"Cannot find {k} corners: Mixed-SCORE works on the largest connected component, "
            f"which has {size} nodes."
        )
    values, vectors = leading_eigenpairs(
        network, k, random, by_magnitude=k > 1, scale=component.astype(float)
    )
    order = np.argsort(-values)
    return values[order], vectors[:, order]


def eigenvector_ratios(vectors: Floats, reached: Mask, noisy: bool) -> Floats:
    """Rows (1, ξ₂/ξ₁, …, ξ_K/ξ₁), cut off at ±log n where noise could make them arbitrary."""
    first = np.abs(vectors[:, :1])
    if not noisy and first[reached].min() < 1e-9 * first.max():
        raise FitError("Mixed-SCORE needs a connected network, and no node joins these groups.")
    ratios = vectors / np.maximum(first, 1e-100) * reached[:, None]
    ratios[:, 0] = 1
    limit = max(1, np.log(len(vectors))) if noisy else np.inf
    return ratios.clip(-limit, limit)


def local_centres(rows: Floats, k: int, random: np.random.Generator) -> Floats:
    """L centres of k-means, which trace the simplex with far less noise than the rows do."""
    count = np.clip(len(rows) // MIN_ROWS_PER_CENTRE, MIN_CENTRES * k, MAX_CENTRES * k)
    few = rows[random.permutation(len(rows))[: MAX_ROWS_PER_CENTRE * count]]
    seeds, gaps = [0], squared_norms(few - few[0])
    while len(seeds) < count and gaps.any():  # k-means++
        seeds.append(random.choice(len(few), p=gaps / gaps.sum()))
        gaps = np.minimum(gaps, squared_norms(few - few[seeds[-1]]))
    return k_means_centres(few, few[seeds])
