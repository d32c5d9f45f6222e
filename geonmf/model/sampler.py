"""An exact Bernoulli draw of edges with probabilities P = Θ R Θᵀ, without forming P. R is ρB.

Links depend on every random number used here, and on the two constants.
"""

import numpy as np
from scipy.sparse import csr_array

from geonmf._support.arrays import Floats, Indices
from geonmf.graph.pairs import as_floats, summed

PAIRS_PER_PROPOSAL = 50  # tossing this many coins costs about as much as thinning one proposal
CHUNK = 1 << 17  # numbers handled at once: a size that stays in the processor's cache


def _expected_edges(memberships: Floats, rates: Floats) -> float:
    """The sum of P_ij over pairs i < j."""
    totals = memberships.sum(axis=0)
    return float(totals @ rates @ totals - np.vdot(memberships @ rates, memberships)) / 2


def pair_products(left: Floats, right: Floats, rows: Indices, columns: Indices) -> Floats:
    """Entries (rows, columns) of left · rightᵀ."""
    products = np.empty(len(rows))
    step = max(1, CHUNK // left.shape[1])
    for start in range(0, len(rows), step):
        part = slice(start, start + step)
        ends = left.take(rows[part], axis=0), right.take(columns[part], axis=0)
        products[part] = np.einsum("ij,ij->i", *ends)
    return products


def draw_edges(
    memberships: Floats,
    rates: Floats,
    random: np.random.Generator,
    degree_factors: Floats | None = None,
) -> csr_array:
    """A symmetric 0/1 matrix, in time and memory proportional to nodes plus edges.

    Parameters
    ----------
    memberships : (n, K) array
        Θ.
    rates : (K, K) array
        R = ρB.
    degree_factors : (n,) array, optional
        s, for P_ij = min(1, s_i s_j θ_i R θ_jᵀ).
    """
    n, weights = len(memberships), with_factors(memberships, degree_factors)
    if degree_factors is None:
        proposals = _rate_bound(rates.max()) * _expected_edges(memberships, rates)
    else:
        # Factors are cut to where the cap at 1 starts, or a few hubs would decide this.
        cut = np.minimum(degree_factors, 1 / np.sqrt(max(rates.max(), 1e-300)))
        proposals = 2 * _expected_edges(with_factors(memberships, cut), rates)
    if n * n / 2 <= PAIRS_PER_PROPOSAL * proposals:
        rows, columns = toss_every_pair(weights, rates, random)
        starts = np.searchsorted(rows, np.arange(n + 1, dtype=np.int32)).astype(np.int32)
        return _symmetric(csr_array((np.ones(len(rows), bool), columns, starts), shape=(n, n)))
    if degree_factors is None:
        rows, columns = propose_and_thin(memberships, rates, random)
    else:
        rows, columns = thin_or_toss(weights, degree_factors, rates, frozen(random))
    return undirected(rows, columns, n)


def with_factors(memberships: Floats, degree_factors: Floats | None) -> Floats:
    """The weights s_i θ_ia, which are Θ itself if there are no hubs."""
    return memberships if degree_factors is None else memberships * degree_factors[:, None]


def undirected(rows: Indices, columns: Indices, n: int) -> csr_array:
    """The adjacency matrix of pairs in any order, without their repeats and self-loops."""
    distinct = rows != columns
    return _symmetric(summed(rows[distinct], columns[distinct], None, (n, n)))


def _symmetric(edges: csr_array) -> csr_array:
    """The adjacency matrix of a boolean matrix that has each edge in one direction or both."""
    return as_floats(edges + edges.T)


def toss_every_pair(
    memberships: Floats, rates: Floats, random: np.random.Generator
) -> tuple[Indices, Indices]:
    """The sorted edges i < j of a dense graph, from one uniform number for each pair.

    The numbers don't depend on P, so raising ρ only adds edges.
    """
    n = len(memberships)
    weighted_rates, others = memberships @ rates, np.ascontiguousarray(memberships.T)
    step = max(1, CHUNK // n)
    rows, columns = [], []
    for start in range(0, n, step):
        chances = weighted_rates[start : start + step] @ others[:, start:]
        hits = np.flatnonzero(random.random(chances.shape) < chances).astype(np.int32)
        row = hits // (n - start)
        column = hits - row * (n - start)
        above = column > row
        rows.append(row[above] + start)
        columns.append(column[above] + start)
    return np.concatenate(rows), np.concatenate(columns)


def propose_and_thin(
    memberships: Floats, rates: Floats, random: np.random.Generator
) -> tuple[Indices, Indices]:
    """The edges of a sparse graph, in no order and with repeats and self-loops.

    A pair that comes up at the Poisson rate −log(1 − P) comes up at least once with chance P. So
    propose pairs at a rate cP that bounds it, which can be done for one cell of R at a time, and
    thin them.
    """
    bound, legacy = _rate_bound(rates.max()), frozen(random)
    totals = memberships.sum(axis=0)
    counts = legacy.poisson(bound * rates * np.outer(totals, totals) / 2)
    sources = np.concatenate(_endpoints(memberships, counts, legacy, True))
    by_cell = [
        np.split(nodes, np.cumsum(counts[:, b])[:-1])
        for b, nodes in enumerate(_endpoints(memberships, counts.T, legacy, False))
    ]
    targets = np.concatenate([nodes for row in zip(*by_cell, strict=True) for nodes in row])
    del by_cell

    # Accept with probability −log(1 − P) / (cP). That is at least 1/c, so only the rest need P.
    rest = random.choice(len(sources), legacy.binomial(len(sources), 1 - 1 / bound), False)
    chances = pair_products(memberships @ rates, memberships, sources[rest], targets[rest])
    rejected = rest[-np.expm1(-legacy.uniform(1, bound, len(rest)) * chances) > chances]
    return np.delete(sources, rejected), np.delete(targets, rejected)


def thin_or_toss(
    weights: Floats, degree_factors: Floats, rates: Floats, random: np.random.RandomState
) -> tuple[Indices, Indices]:
    """The edges of a sparse graph with hubs, in no order and with repeats. `weights` is sΘ.

    No finite Poisson rate gives P = 1. So pairs whose factors allow P > 1/2 toss a coin each, and
    only the rest are proposed and thinned. With the nodes in rising order of s, those are a prefix
    of each node's pairs.
    """
    order = np.argsort(degree_factors, kind="stable").astype(np.int32)
    factors, weights, nodes = degree_factors[order], weights[order], np.arange(len(order))
    weighted_rates, bound = weights @ rates, _rate_bound(0.5)
    largest = 0.5 / np.maximum(rates.max() * factors, 1e-300)
    prefixes = np.minimum(nodes, np.searchsorted(factors, largest))
    sources, targets = [], []
    for own, other in zip(weighted_rates.T, weights.T, strict=True):
        running = np.cumsum(other)
        rows = np.repeat(nodes, random.poisson(bound * own * np.append(0, running)[prefixes]))
        columns = in_proportion(running, prefixes[rows], random)
        chances = pair_products(weighted_rates, weights, rows, columns)
        accepted = random.random(len(rows)) * bound * chances < -np.log1p(-chances)
        sources.append(order[rows[accepted]])
        targets.append(order[columns[accepted]])
    for row in nodes[prefixes < nodes]:
        others = slice(prefixes[row], row)
        chances = weights[others] @ weighted_rates[row]
        targets.append(order[others][random.random(len(chances)) < chances])
        sources.append(np.full_like(targets[-1], order[row]))
    return np.concatenate(sources), np.concatenate(targets)


def in_proportion(running: Floats, stops: Indices, random: np.random.RandomState) -> Indices:
    """For each stop, an index below it, drawn in proportion to weights with this running sum."""
    drawn = np.empty(len(stops), np.int32)
    for start in range(0, len(stops), CHUNK):
        part = stops[start : start + CHUNK]
        places = (1 - random.random(len(part))) * running[part - 1]
        order = places.argsort()  # in rising order, the searches are four times as quick
        drawn[start + order] = np.searchsorted(running, places[order])
    return drawn


def frozen(random: np.random.Generator) -> np.random.RandomState:
    """The same stream of bits, read by NumPy's frozen algorithms. A Generator's may change."""
    return np.random.RandomState(random.bit_generator)


def _rate_bound(largest: float) -> float:
    """The least c with 1 − exp(−cP) ≥ P for every P up to `largest`; at 1, true to rounding."""
    largest = np.clip(largest, 1e-300, 1 - 2.0**-53)
    return max(1.0, float(-np.log1p(-largest) / largest))


def _endpoints(
    memberships: Floats, counts: Indices, random: np.random.RandomState, shuffle: bool
) -> list[Indices]:
    """For each community a, as many nodes as row a of `counts` sums to, in proportion to θ_ia.

    A row with one nonzero cell needs no shuffling, if the pairs' other endpoints have had it.
    """
    endpoints = []
    for column, row in zip(memberships.T, counts, strict=True):
        nodes = np.empty(0, np.int32)
        if row.any():
            chances = column / column.sum()
            # NumPy's versions disagree on whether a chance of 0 uses up a random number. The last
            # entry never does: it takes what is left.
            nodes = np.append(np.flatnonzero(chances[:-1]), len(chances) - 1).astype(np.int32)
            nodes = np.repeat(nodes, random.multinomial(row.sum(), chances[nodes]))
        if shuffle or np.count_nonzero(row) > 1:
            random.shuffle(nodes)
        endpoints.append(nodes)
    return endpoints
