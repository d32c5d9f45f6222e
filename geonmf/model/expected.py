"""How dense a simulated graph will be, known before anything is drawn."""

import numpy as np
from scipy.special import ndtri

from geonmf._support.arrays import Floats
from geonmf.model.teams import team_rates

_NORMAL_QUANTILES = ndtri((np.arange(64) + 0.5) / 64)


def mean_degree(
    n: int,
    alpha: Floats,
    rates: Floats,
    pure: int,
    hubs: float,
    teams_per_node: float,
    team_size: int,
) -> float:
    """The expected number of edges at a node, for `simulate`'s parameters. `rates` is ρB.

    It is exact for the plain MMSB, and an approximation with hubs or teams.
    """
    k, total = len(alpha), alpha.sum()
    planted = min(1, pure * k / n)
    mean = (1 - planted) * alpha / total + planted / k
    if teams_per_node:
        rates = team_rates(n * mean, n * teams_per_node / team_size, team_size)
    rate = float(mean @ rates @ mean)
    if not (rate and (hubs or teams_per_node)):
        return (n - 1) * rate

    # A pair with x = s_i s_j θ_i R θ_jᵀ has one edge at most. Find the part of Σx that is left,
    # by averaging over pairs weighted by x, with θ_i R θ_jᵀ held at its mean under that weight.
    moments = (np.outer(alpha / total, alpha) + np.diag(alpha / total)) / (total + 1)
    product = rates @ ((1 - planted) * moments + planted * np.eye(k) / k)
    typical = max(np.vdot(product, product.T) / rate, 1e-100)
    x = typical * np.exp(hubs**2 + np.sqrt(2) * hubs * _NORMAL_QUANTILES)
    chances = -np.expm1(-x) if teams_per_node else np.minimum(x, 1)
    return (n - 1) * rate * float(np.mean(chances / x))


def edges_to_draw(n: int, degree: float, teams_per_node: float, team_size: int) -> float:
    """What a draw costs: its edges, with a pair counted once for each team that it shares."""
    return n * (teams_per_node * (team_size - 1) or degree) / 2
