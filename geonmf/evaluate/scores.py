"""Errors of an estimate against the truth, for the best matching of their communities."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from geonmf._support.arrays import Floats
from geonmf.errors import InputError
from geonmf.methods.fit_record import Fit
from geonmf.methods.matching import best_matching, match_columns, widened
from geonmf.model.mmsb import Sample


@dataclass(frozen=True)
class Scores:
    """The errors of a fit, under the matching Π of communities that is best for Θ̂.

    Attributes
    ----------
    error : float
        ‖Θ̂Π − Θ‖ / ‖Θ‖, in the Frobenius norm.
    block_error : float
        ‖ΠᵀB̂Π − B‖ / ‖B‖.
    rho_error : float
        |ρ̂ − ρ| / ρ.
    purity : float
        The mean true share of the fit's pure nodes in the communities that they stand for.
    """

    error: float
    block_error: float
    rho_error: float
    purity: float


def recovery_error(estimate: ArrayLike, truth: ArrayLike) -> float:
    """‖Θ̂Π − Θ‖_F / ‖Θ‖_F for the best permutation Π of the communities.

    Parameters
    ----------
    estimate : (n, K̂) array
        Θ̂.
    truth : (n, K) array
        Θ, with its rows in the same order. If K̂ is not K, a missing community counts as empty.

    Returns
    -------
    float
        0 for an exact estimate. `guessing_error` gives the level of knowing nothing.

    Examples
    --------
    >>> import geonmf
    >>> geonmf.recovery_error([[0, 1], [1, 0]], [[1, 0], [0, 1]])
    0.0
    >>> round(geonmf.recovery_error([[0.9, 0.1], [0.1, 0.9]], [[1, 0], [0, 1]]), 3)
    0.141
    """
    estimated, true = _same_width(estimate, truth)
    return _relative(estimated[:, match_columns(estimated, true)], true)


def guessing_error(truth: ArrayLike) -> float:
    """The `recovery_error` of giving every node the average membership.

    Parameters
    ----------
    truth : (n, K) array
        Θ.

    Returns
    -------
    float

    Examples
    --------
    >>> import geonmf
    >>> round(geonmf.guessing_error([[1, 0], [0, 1]]), 3)
    0.707
    """
    true = np.asarray(truth, dtype=float)
    return _relative(true.mean(axis=0), true)


def rank_correlation(estimate: ArrayLike, truth: ArrayLike) -> float:
    """Spearman's correlation of each true column with its estimate, averaged, for the best Π.

    This is the paper's score for real networks, whose true shares are known only roughly.

    Parameters
    ----------
    estimate : (n, K̂) array
        Θ̂.
    truth : (n, K) array
        Θ, with its rows in the same order. If K̂ is not K, a missing community counts as empty.

    Returns
    -------
    float
        From −1 to 1. A constant column has a correlation of 0.

    References
    ----------
    Mao, Sarkar and Chakrabarti, "On Mixed Memberships and Symmetric Nonnegative Matrix
    Factorizations", ICML 2017.

    Examples
    --------
    >>> import geonmf
    >>> truth = [[1, 0], [0.5, 0.5], [0, 1]]
    >>> round(geonmf.rank_correlation([[0.6, 0.4], [0.5, 0.5], [0.1, 0.9]], truth), 3)
    1.0
    """
    estimated, true = _same_width(estimate, truth)
    correlations = _unit_ranks(true).T @ _unit_ranks(estimated)
    return float(np.trace(correlations[:, best_matching(correlations)]) / np.shape(truth)[1])


def score(fit: Fit, sample: Sample) -> Scores:
    """The errors of Θ̂, B̂ and ρ̂, all under the matching that is best for Θ̂.

    Parameters
    ----------
    fit : Fit
        By any method, with any number of communities.
    sample : Sample
        The graph that was fitted, with its truth.

    Returns
    -------
    Scores
        `error`, `block_error`, `rho_error` and `purity`.

    Examples
    --------
    >>> import geonmf
    >>> sample = geonmf.simulate(n=1000)
    >>> scores = geonmf.score(geonmf.fit(sample, 3, "geonmf"), sample)
    >>> scores.error < 0.15, scores.purity > 0.9
    (True, True)
    """
    estimated, true = _same_width(fit.memberships, sample.memberships)
    order, width = match_columns(estimated, true), true.shape[1]
    block = np.pad(fit.block, (0, width - fit.k))[np.ix_(order, order)]
    return Scores(
        error=_relative(estimated[:, order], true),
        block_error=_relative(block, np.pad(sample.block, (0, width - len(sample.block)))),
        rho_error=abs(fit.rho - sample.rho) / sample.rho,
        purity=float(true[fit.pure_nodes, np.argsort(order)[: fit.k]].mean()),
    )


def _relative(estimate: Floats, truth: Floats) -> float:
    return float(np.linalg.norm(estimate - truth) / np.linalg.norm(truth))


def _same_width(estimate: ArrayLike, truth: ArrayLike) -> tuple[Floats, Floats]:
    estimated, true = np.asarray(estimate, dtype=float), np.asarray(truth, dtype=float)
    if estimated.ndim != 2 or true.ndim != 2 or len(estimated) != len(true):
        raise InputError(
            "The estimate and the truth must be tables with a row for each node, not of shapes "
            f"{estimated.shape} and {true.shape}."
        )
    if not (np.isfinite(estimated).all() and np.isfinite(true).all() and true.any()):
        raise InputError("Memberships must be finite, and the true ones not all zero.")
    width = max(estimated.shape[1], true.shape[1])
    return widened(estimated, width), widened(true, width)


def _unit_ranks(columns: Floats) -> Floats:
    """Each column's ranks, with ties averaged, centred and scaled to length 1 (or 0 if flat)."""
    # Importing scipy.stats for rankdata would add half a second to the start of every worker.
    ranks = np.empty(columns.shape)
    for a, column in enumerate(columns.T):
        _, positions, counts = np.unique(column, return_inverse=True, return_counts=True)
        ranks[:, a] = (np.cumsum(counts) - counts / 2 - len(column) / 2)[positions]
    return ranks / np.maximum(np.linalg.norm(ranks, axis=0), 1e-300)
