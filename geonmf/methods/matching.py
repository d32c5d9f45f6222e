"""Communities have no order of their own: pair those of one estimate with those of another."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from geonmf._support.arrays import Floats, Indices


def best_matching(agreement: Floats) -> Indices:
    """An order of all columns: those paired with rows, for the most agreement, then the rest."""
    paired = linear_sum_assignment(agreement, maximize=True)[1]
    return np.concatenate([paired, np.setdiff1d(np.arange(agreement.shape[1]), paired)])


def widened(memberships: Floats, k: int) -> Floats:
    """With empty communities added, up to k."""
    return np.pad(memberships, ((0, 0), (0, max(0, k - memberships.shape[1]))))


def matched_places(estimate: Floats, reference: Floats) -> tuple[Indices, tuple[int, ...]]:
    """The estimate's own columns in the reference's order, and the place of each in that order."""
    order = match_columns(estimate, reference)
    places = np.flatnonzero(order < estimate.shape[1])
    return order[places], tuple(places.tolist())


def match_columns(estimate: Floats, reference: Floats) -> Indices:
    """The order Π of the estimate's columns that brings it nearest to the reference.

    Parameters
    ----------
    estimate : (n, K̂) array
    reference : (n, K) array
        The truth, or another estimate.

    Returns
    -------
    (max(K̂, K),) array of int
        For `Fit.reordered`, or ``estimate[:, order]``. Spare columns come last. An estimate with
        fewer columns counts as `widened`, so the order then names empty ones too.

    Examples
    --------
    >>> import numpy as np, geonmf
    >>> geonmf.match_columns(np.array([[0.1, 0.9], [0.8, 0.2]]), np.eye(2)).tolist()
    [1, 0]
    """
    return best_matching(reference.T @ widened(estimate, reference.shape[1]))
