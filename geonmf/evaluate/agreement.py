"""How a fit agrees with known groups, and with the fits that came before it."""

from dataclasses import dataclass

import numpy as np

from geonmf._support.arrays import Floats, Mask
from geonmf.evaluate.scores import guessing_error, rank_correlation, recovery_error
from geonmf.methods.matching import best_matching, match_columns, widened


@dataclass(frozen=True)
class Agreement:
    error: float
    guessing: float
    rank_correlation: float
    same_main: float  # the share of nodes whose main community is paired with their main group


def agreement(estimate: Floats, groups: Floats, known: Mask) -> Agreement:
    """Scores over the nodes whose group is `known`."""
    estimated, true = widened(estimate[known], groups.shape[1]), groups[known]
    main = estimated[:, match_columns(estimated, true)].argmax(axis=1)
    right = widened(true, estimated.shape[1])[np.arange(len(true)), main] == true.max(axis=1)
    return Agreement(
        recovery_error(estimated, true),
        guessing_error(true),
        rank_correlation(estimated, true),
        float(right.mean()),
    )


def matching_slots(columns: Floats, holders: Floats, shown: list[int]) -> list[int]:
    """For each column, the slot whose last holder is most like it; a new slot if all are taken.

    Slots that are `shown` now are taken first, so that what is on screen keeps its colour.
    """
    count = max(columns.shape[1], holders.shape[1])
    ours, theirs = (x / np.maximum(np.linalg.norm(x, axis=0), 1e-30) for x in (columns, holders))
    likeness = widened(ours.T @ theirs, count)
    likeness[:, shown] += 2
    return best_matching(likeness)[: columns.shape[1]].tolist()
