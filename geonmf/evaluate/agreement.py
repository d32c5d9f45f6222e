"""How a fit agrees with known groups."""

from dataclasses import dataclass

import numpy as np

from geonmf._support.arrays import Floats, Mask
from geonmf.evaluate.scores import guessing_error, rank_correlation, recovery_error
from geonmf.methods.matching import match_columns, widened


@dataclass(frozen=True)
class Agreement:
    """Scores of a fit against known groups. `scores.py` defines the first three."""

    error: float
    guessing: float
    rank_correlation: float
    same_main: float  # the share of nodes whose main community is paired with their main group


def agreement(estimate: Floats, groups: Floats, known: Mask) -> Agreement:
    """Score n × K memberships against n × G groups, over the nodes whose group is `known`.

    K and G may differ: communities are paired with groups, and those left over count as wrong.
    """
    estimated, true = widened(estimate[known], groups.shape[1]), groups[known]
    main = estimated[:, match_columns(estimated, true)].argmax(axis=1)
    right = widened(true, estimated.shape[1])[np.arange(len(true)), main] == true.max(axis=1)
    return Agreement(
        recovery_error(estimated, true),
        guessing_error(true),
        rank_correlation(estimated, true),
        float(right.mean()),
    )
