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
    error: float  # ‖Θ̂Π − Θ‖ / ‖Θ‖
    block_error: float  # ‖ΠᵀB̂Π − B‖ / ‖B‖
    rho_error: float  # |ρ̂ − ρ| / ρ
    purity: float  # the mean true membership of the chosen pure nodes in their communities


def recovery_error(estimate: ArrayLike, truth: ArrayLike) -> float:
    """‖Θ̂Π − Θ‖_F / ‖Θ‖_F for the best permutation Π. A missing community counts as empty."""
    estimated, true = _same_width(estimate, truth)
    return _relative(estimated[:, match_columns(estimated, true)], true)


def guessing_error(truth: Floats) -> float:
    """The recovery error of giving every node the average membership."""
    return _relative(truth.mean(axis=0), truth)


def rank_correlation(estimate: ArrayLike, truth: ArrayLike) -> float:
    """Spearman's correlation of each true column with its estimate, averaged, for the best Π."""
    estimated, true = _same_width(estimate, truth)
    correlations = _unit_ranks(true).T @ _unit_ranks(estimated)
    return float(np.trace(correlations[:, best_matching(correlations)]) / np.shape(truth)[1])


def score(fit: Fit, sample: Sample) -> Scores:
    """The errors of Θ̂, B̂ and ρ̂, all under the matching that is best for Θ̂."""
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
    ranks = np.empty(columns.shape)
    for a, column in enumerate(columns.T):
        _, positions, counts = np.unique(column, return_inverse=True, return_counts=True)
        ranks[:, a] = (np.cumsum(counts) - counts / 2 - len(column) / 2)[positions]
    return ranks / np.maximum(np.linalg.norm(ranks, axis=0), 1e-300)
