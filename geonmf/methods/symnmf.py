"""SymNMF: minimise ‖A − WWᵀ‖_F over W ≥ 0, and read the memberships off W's rows."""

import numpy as np

from geonmf._support.arrays import Floats
from geonmf.errors import FitError, real_number, whole_number
from geonmf.graph.noise_free import Network
from geonmf.methods.fit_record import Fit
from geonmf.methods.reach import reached_nodes
from geonmf.methods.simplex import (
    nearest_rotation,
    onto_simplex,
    split_rates,
    successive_projection,
)
from geonmf.methods.spectral import leading_eigenpairs

ROTATIONS = 20


def estimate(
    network: Network,
    k: int,
    random: np.random.Generator,
    *,
    max_iterations: int = 300,
    tolerance: float = 1e-3,
) -> Fit:
    """Fit SymNMF from a spectral start, and scale W's columns so that its rows sum to about 1.

    Parameters
    ----------
    network : Graph or NoiseFree
    k : int
        The number of communities.
    random : numpy.random.Generator
        Starts the eigensolver.
    max_iterations : int
    tolerance : float
        A full step that is smaller than this share of W ends the descent.

    Returns
    -------
    Fit
        With a diagonal B̂. Its embedding is W.

    References
    ----------
    Kuang, Yun and Park, "SymNMF: Nonnegative Low-Rank Approximation of a Similarity Matrix for
    Graph Clustering", Journal of Global Optimization 2015.

    Examples
    --------
    >>> import geonmf
    >>> sample = geonmf.simulate(n=300)
    >>> geonmf.score(geonmf.fit(sample.noise_free(), 3, "symnmf"), sample).error < 1e-7
    True
    """
    max_iterations = whole_number("max_iterations", max_iterations, 1)
    tolerance = real_number("tolerance", tolerance, 0)
    values, vectors = leading_eigenpairs(network, k, random)
    # In units of λ₁, so that no weight is too large or too small to square.
    start = nonnegative_start(vectors * np.sqrt(values / values[0]))
    factor, converged = descend(network, values[0], start, max_iterations, tolerance)
    if not factor.any(axis=0).all():
        raise FitError(f"Cannot find {k} communities: SymNMF left one of them empty.")
    reached = reached_nodes(network, factor / np.linalg.norm(factor, axis=0))
    scales = column_scales(factor)
    weights = factor * scales
    memberships, coordinates, unplaced = onto_simplex(weights, reached)
    block, rho = split_rates(np.diag(values[0] / scales**2))
    pure_nodes = (weights * memberships).argmax(axis=0)
    return Fit(
        memberships=memberships,
        coordinates=coordinates,
        block=block,
        rho=rho,
        pure_nodes=pure_nodes,
        candidates=np.unique(pure_nodes),
        embedding=factor * np.sqrt(values[0]),
        eigenvalues=values,
        unplaced=unplaced,
        notes=() if converged else (f"SymNMF had not converged in {max_iterations} steps.",),
    )


def nonnegative_start(root: Floats) -> Floats:
    """Signs aside, any rotation of V E^(1/2) is a best W: take the least negative."""
    corners = root[successive_projection(root, root.shape[1])]
    rotation = nearest_rotation(corners.T)
    for _ in range(ROTATIONS):
        rotation = nearest_rotation(root.T @ np.maximum(root @ rotation, 0))
    return np.maximum(root @ rotation, 0)


def descend(
    network: Network, unit: float, factor: Floats, max_iterations: int, tolerance: float
) -> tuple[Floats, bool]:
    """(W, whether it converged) for A / unit, by projected gradient steps with Nesterov's momentum.

    A step that would raise the loss is undone: the momentum goes, or else the step is halved.
    """
    product = network.multiply(factor) / unit
    loss, length, streak = _loss(factor, product), 0.5, 0
    before, product_before = factor, product
    for _ in range(max_iterations):
        momentum = streak / (streak + 3)
        ahead = factor + momentum * (factor - before)
        gram = ahead.T @ ahead
        gradient = ahead @ gram - product - momentum * (product - product_before)
        # The row sums of WᵀW set each column's curvature, so weak communities move as fast.
        moved = np.maximum(ahead - length * gradient / (np.abs(gram).sum(axis=0) + 1e-300), 0)
        if np.linalg.norm(moved - ahead) <= tolerance * length * np.linalg.norm(factor):
            return moved, True
        moved_product = network.multiply(moved) / unit
        if (moved_loss := _loss(moved, moved_product)) < loss:
            before, product_before = factor, product
            factor, product, loss, streak = moved, moved_product, moved_loss, streak + 1
        else:
            length, streak = length if streak else length / 2, 0
    return factor, False


def column_scales(factor: Floats) -> Floats:
    """The scales that bring W's row sums nearest to 1, which are 1/√(ρβ_a).

    None is so small that its community's strongest member has a weight under 1/K.
    """
    scales = np.linalg.lstsq(factor.T @ factor, factor.sum(axis=0))[0]
    return np.maximum(scales, 1 / (len(scales) * factor.max(axis=0)))


def _loss(factor: Floats, product: Floats) -> float:
    """‖A − WWᵀ‖² less the constant ‖A‖², from W and AW."""
    return float(np.square(factor.T @ factor).sum() - 2 * np.vdot(factor, product))
