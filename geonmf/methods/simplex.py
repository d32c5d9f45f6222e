"""Geometry that the methods share: finding a simplex's corners, and reading memberships off it."""

import numpy as np

from geonmf._support.arrays import Floats, Indices, Mask
from geonmf.errors import FitError

SINGULAR = 1e9  # a condition number past which corners span no simplex


def squared_norms(rows: Floats) -> Floats:
    """The squared length of each row."""
    return np.einsum("ij,ij->i", rows, rows)


def successive_projection(rows: Floats, k: int) -> Indices:
    """SPA: take the longest row, project its direction out of the others, and repeat k times.

    Parameters
    ----------
    rows : (n, d) array
    k : int

    Returns
    -------
    (k,) array of int
        The rows taken. If the rows fill a simplex and include its corners, these are the corners.

    Examples
    --------
    >>> import numpy as np
    >>> successive_projection(np.array([[1, 0.5], [2, 0], [0, 1]]), 2).tolist()
    [1, 2]
    """
    remaining = squared_norms(rows)
    directions = np.zeros((k, rows.shape[1]))
    corners = np.zeros(k, dtype=int)
    for step in range(k):
        corners[step] = remaining.argmax()
        residual = rows[corners[step]] - directions.T @ (directions @ rows[corners[step]])
        directions[step] = residual / max(float(np.linalg.norm(residual)), 1e-300)
        remaining -= (rows @ directions[step]) ** 2
    return corners


def condition_number(corners: Floats) -> float:
    """1 for orthogonal corners of one length; large when they span a flat simplex."""
    spread = np.linalg.svd(corners, compute_uv=False)
    return float(spread[0] / spread[-1]) if spread[-1] > spread[0] / SINGULAR else np.inf


def nearest_rotation(matrix: Floats) -> Floats:
    """The orthogonal matrix nearest to this one. For YᵀZ, it best turns the rows Y onto Z."""
    left, _, right = np.linalg.svd(matrix, full_matrices=False)
    return left @ right


def in_basis(rows: Floats, corners: Floats) -> Floats:
    """Each row as a combination of the K × K corners. Raises FitError if those are dependent."""
    if condition_number(corners) == np.inf:
        raise FitError(f"Cannot find {len(corners)} corners: the embedded nodes span fewer.")
    return rows @ np.linalg.inv(corners)


def onto_simplex(weights: Floats, reached: Mask) -> tuple[Floats, Floats, Mask]:
    """Turn raw weights on the corners into memberships.

    Parameters
    ----------
    weights : (n, K) array
    reached : (n,) array of bool
        Which nodes the weights say anything about.

    Returns
    -------
    memberships : (n, K) array
        The weights, clipped at zero and scaled to sum to 1.
    coordinates : (n, K) array
        The same, not clipped.
    unplaced : (n,) array of bool
        Nodes that are not reached or have no positive weight. They get the average membership.
    """
    k = weights.shape[1]
    memberships = np.maximum(weights, 0)
    totals = memberships @ np.ones(k)
    unplaced = ~reached | (totals <= 1e-9)
    totals[unplaced] = 1
    memberships /= totals[:, None]
    # Weights that nearly cancel would scale to infinity, so they are shifted the rest of the way.
    coordinates = weights / np.maximum(weights @ np.ones(k), totals / 4)[:, None]
    coordinates += ((1 - coordinates @ np.ones(k)) / k)[:, None]
    if unplaced.any():
        memberships[unplaced] = coordinates[unplaced] = memberships[~unplaced].mean(axis=0)
    return memberships, coordinates, unplaced


def split_rates(rates: Floats) -> tuple[Floats, float]:
    """An estimate of ρB as (B̂, ρ̂): symmetric, nonnegative, with largest entry 1."""
    rates = np.maximum(rates + rates.T, 0) / 2
    rho = float(rates.max())
    if not rho > 0:
        raise FitError("The corners that were found have no links among them.")
    return rates / rho, rho
