"""Each node's posterior, given the model and its neighbours' posteriors."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from geonmf._support.arrays import Floats
from geonmf._support.sparse_product import row_bands
from geonmf._support.threads import spread
from geonmf.graph.graph import Graph
from geonmf.methods.refined.newton import move_nodes

DAMPING = 0.75  # all nodes move at once, and full steps would swing to and fro
SETTLED = 0.1  # of a posterior deviation: a move so small changes the error by under 1%
MAX_SWEEPS = 20
RIGID = 1e8  # the degree factors' shape ν when they are all 1
EDGE_COST = 8  # of a sweep, against a matrix product


@dataclass(frozen=True, eq=False)
class Model:
    """A pair's expected weight is s_i s_j θ_i R θ_j, with θ ~ Dirichlet(α) and s ~ Gamma(ν, ν)."""

    rates: Floats  # R = ρB
    alpha: Floats
    shape: float  # ν


@dataclass(frozen=True, eq=False)
class Beliefs:
    memberships: Floats  # the posterior means of θ, n × K
    factors: Floats  # and of s
    variances: Floats  # of θ
    sweeps: int = 0
    settled: bool = False


def settle(graph: Graph, model: Model, beliefs: Beliefs) -> Beliefs:
    while not beliefs.settled and beliefs.sweeps < MAX_SWEEPS:
        beliefs = sweep(graph, model, beliefs)
    return beliefs


def sweep(graph: Graph, model: Model, beliefs: Beliefs) -> Beliefs:
    """Move every node once. Each reads only the old beliefs, so order and threads don't matter."""
    matrix, old = graph.adjacency, np.ascontiguousarray(beliefs.memberships)
    pulls = old @ model.rates
    crowding = float(model.shape >= RIGID)  # with degree factors, expected weights can pass 1
    if not crowding:
        pulls *= beliefs.factors[:, None]
    memberships, factors, variances = np.empty_like(old), np.empty(len(old)), np.empty_like(old)
    arguments: tuple[Any, ...] = (
        matrix.indptr.astype(np.int64),
        matrix.indices.astype(np.int32, copy=False).view(np.uint32),
        np.require(matrix.data, requirements=["C", "W"]),
        pulls.astype(np.float32),
        np.einsum("ia->a", pulls),
        crowding,
        crowding * (pulls.T @ pulls),
        model.alpha,
        model.shape,
        DAMPING if beliefs.sweeps else 1.0,
        old,
        memberships,
        factors,
        variances,
    )
    cost = EDGE_COST * matrix.nnz
    spread(lambda rows: move_nodes(*rows, *arguments), row_bands(matrix, cost), cost)
    moves = memberships - old
    settled = np.einsum("ia,ia", moves, moves) <= SETTLED**2 * variances.sum()
    return Beliefs(memberships, factors, variances, beliefs.sweeps + 1, bool(settled))


def balanced(rates: Floats, totals: Floats, degrees: Floats) -> Floats:
    """`rates` made positive, then scaled on both sides so that pure nodes expect these degrees."""
    rates = np.maximum(rates + rates.T, 1e-4 * np.abs(rates).max())
    for _ in range(20):
        scale = np.sqrt(degrees / (rates @ totals))
        rates = rates * np.outer(scale, scale)
    return rates
