"""The posterior of a two-mode graph, in which each side has its own α and degree factors."""

from dataclasses import replace

import numpy as np

from geonmf._support.arrays import Floats
from geonmf.graph.graph import Graph
from geonmf.methods.refined.posterior import EQUAL_FACTORS, Parameters, Posterior, update_once
from geonmf.model.dirichlet import dirichlet_by_moments

ROUNDS = 3
HUB_VARIANCE = 1.5  # of a side's degrees, over a count's: past this its nodes keep degree factors


def separate_sides(
    graph: Graph, parameters: Parameters, posterior: Posterior
) -> tuple[Floats, Posterior]:
    """Turn a fit that took both sides for one population into one of P = Θ₁ R Θ₂ᵀ.

    That fit hides each side's scale in its degree factors. Here the scale moves into R, each side
    gets its own prior, and the sides are updated in turn.

    Returns
    -------
    rates : (K, K) array
        R, from the communities of the table's rows to those of its columns.
    posterior : Posterior
    """
    assert graph.sides is not None
    sides = [graph.sides == 0, graph.sides == 1]
    activities = posterior.memberships * posterior.degree_factors[:, None]
    scales = [_community_scales(activities[side]) for side in sides]
    activities /= np.array(scales)[graph.sides]
    # The rates were spread over all pairs, though only those across the sides can have an edge.
    rates = 2 * parameters.rates * np.outer(*scales)
    factors = activities.sum(axis=1)
    memberships = activities / factors[:, None]

    priors = []
    for side, own_rates in zip(sides, (rates.T, rates), strict=True):
        expected = memberships[side] @ (activities[~side].sum(axis=0) @ own_rates)
        misses = (graph.degrees[side] - expected) ** 2
        shape = EQUAL_FACTORS
        if misses.sum() > HUB_VARIANCE * expected.sum():
            shape = expected @ expected / (misses - expected).sum()
        else:
            factors[side] = 1
        alpha = dirichlet_by_moments(memberships[side])
        priors.append(Parameters(own_rates, alpha, shape))

    posterior = replace(posterior, memberships=memberships, degree_factors=factors)
    for _ in range(ROUNDS):
        for side, prior in enumerate(priors):
            posterior = update_once(graph, prior, posterior, side)
    return rates, replace(posterior, converged=True)


def _community_scales(activities: Floats) -> Floats:
    """The divisors of sθ under which a node's degree factor does not depend on its membership."""
    scales = np.ones(activities.shape[1])
    for _ in range(3):
        factors = activities @ (1 / scales)
        memberships = activities / scales / factors[:, None]
        regressed = np.linalg.lstsq(memberships, factors)[0]
        scales *= np.clip(regressed, factors.mean() / 3, factors.mean() * 3)
    return scales
