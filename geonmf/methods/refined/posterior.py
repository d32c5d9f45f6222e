"""Each node's posterior, given the parameters and its neighbours' posterior means."""

from dataclasses import dataclass

import numpy as np

from geonmf._support.arrays import Floats
from geonmf._support.sparse_product import row_bands
from geonmf._support.threads import spread
from geonmf.graph.graph import Graph

DAMPING = 0.75  # all nodes move at once, and full steps would oscillate
CONVERGED = 0.1  # of a posterior deviation: a move so small changes the error by under 1%
MAX_UPDATES = 20
EQUAL_FACTORS = 1e8  # the degree factors' shape ν when they are all 1
EDGE_COST = 8  # of an update, against a matrix product


@dataclass(frozen=True, eq=False)
class Parameters:
    """A pair's expected weight is s_i s_j θ_i R θ_j, with θ ~ Dirichlet(α) and s ~ Gamma(ν, ν)."""

    rates: Floats  # R = ρB
    alpha: Floats
    factor_shape: float  # ν


@dataclass(frozen=True, eq=False)
class Posterior:
    """The posterior means of θ (n × K) and s (n), and the variances of θ."""

    memberships: Floats
    degree_factors: Floats
    variances: Floats
    updates: int = 0
    converged: bool = False


def update_posterior(
    graph: Graph, parameters: Parameters, start: Posterior, max_updates: int = MAX_UPDATES
) -> Posterior:
    """Move every node to its posterior mean, by Newton steps. docs/refined.md derives the step.

    Parameters
    ----------
    graph : Graph
    parameters : Parameters
        They are held fixed.
    start : Posterior
    max_updates : int
        The steps end sooner once nodes move by under a tenth of their posterior deviation.

    Returns
    -------
    Posterior

    Examples
    --------
    >>> import geonmf, numpy as np
    >>> sample = geonmf.simulate(500, k=2, rho=0.5)
    >>> known = Parameters(sample.rho * sample.block + 1e-6, sample.alpha, EQUAL_FACTORS)
    >>> rough = Posterior(sample.memberships / 2 + 0.25, np.ones(500), np.zeros((500, 2)))
    >>> found = update_posterior(geonmf.as_graph(sample), known, rough)
    >>> geonmf.recovery_error(found.memberships, sample.memberships) < 0.1
    True
    """
    posterior = start
    while not posterior.converged and posterior.updates < max_updates:
        posterior = update_once(graph, parameters, posterior)
    return posterior


def update_once(
    graph: Graph, parameters: Parameters, posterior: Posterior, side: int | None = None
) -> Posterior:
    """One step for every node, or for one `side` of a two-mode graph.

    Each node reads only the old means, so order and threads don't matter.
    """
    from geonmf.methods.refined import newton  # Numba is slow to load, and not always needed

    matrix, old = graph.adjacency, np.ascontiguousarray(posterior.memberships)
    factors, first, last = posterior.degree_factors, 0, len(old)
    if side is not None and graph.sides is not None:
        factors = factors * (graph.sides != side)
        first, last = np.searchsorted(graph.sides, [side, side + 1]).tolist()
    rates = old @ parameters.rates
    rates *= factors[:, None]
    # With degree factors a rate can pass 1, and so can a weight.
    bernoulli = float(
        parameters.factor_shape >= EQUAL_FACTORS and (side is None or rates.max() < 1)
    )
    edges = newton.Adjacency(
        matrix.indptr.astype(np.int64),
        matrix.indices.astype(np.int32, copy=False).view(np.uint32),
        np.require(matrix.data, requirements=["C", "W"]),
    )
    given = newton.Given(
        memberships=old,
        rates=rates.astype(np.float32),
        exposure=np.einsum("ia->a", rates),
        bernoulli=bernoulli,
        rate_products=bernoulli * (rates.T @ rates),
        alpha=parameters.alpha,
        factor_shape=float(parameters.factor_shape),
        damping=DAMPING if posterior.updates else 1.0,
    )
    new = newton.Moved(old.copy(), posterior.degree_factors.copy(), posterior.variances.copy("C"))
    cost = EDGE_COST * matrix.nnz
    bands = [(max(start, first), min(stop, last)) for start, stop in row_bands(matrix, cost)]
    spread(lambda rows: newton.step_nodes(*rows, edges, given, new), bands, cost)
    moves = new.memberships - old
    converged = np.einsum("ia,ia", moves, moves) <= CONVERGED**2 * new.variances.sum()
    return Posterior(*new, posterior.updates + 1, bool(converged))
