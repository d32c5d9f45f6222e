"""An exact Bernoulli draw of edges with probabilities P = Θ R Θᵀ, without forming P. R is ρB."""

import numpy as np
from scipy.sparse import csr_array

from geonmf._support.arrays import Floats, Indices
from geonmf.graph.pairs import merge_pairs

PAIRS_PER_PROPOSAL = 50  # tossing this many coins costs about as much as thinning one proposal
CHUNK = 1 << 17  # numbers handled at once: a size that stays in the processor's cache


def expected_edges(memberships: Floats, rates: Floats) -> float:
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
    n = len(memberships)
    if degree_factors is None:
        weights, proposals = memberships, _boost(rates.max()) * expected_edges(memberships, rates)
    else:
        weights = memberships * degree_factors[:, None]
        # Factors are cut to where min(1, ·) starts to bite, or a few hubs would decide this.
        cut = np.minimum(degree_factors, 1 / np.sqrt(max(rates.max(), 1e-300)))
        proposals = 2 * expected_edges(memberships * cut[:, None], rates)
    if n * n / 2 > PAIRS_PER_PROPOSAL * proposals:
        if degree_factors is None:
            pairs = propose_and_thin(memberships, rates, random)
        else:
            pairs = thin_or_toss(weights, degree_factors, rates, frozen(random))
        return merge_pairs(*pairs, None, n).adjacency
    rows, columns = toss_every_pair(weights, rates, random)
    starts = np.searchsorted(rows, np.arange(n + 1, dtype=np.int32)).astype(np.int32)
    upper = csr_array((np.ones(len(rows), dtype=np.int8), columns, starts), shape=(n, n))
    both = upper + upper.T
    return csr_array((np.ones(both.nnz), both.indices, both.indptr), shape=(n, n))


def toss_every_pair(
    memberships: Floats, rates: Floats, random: np.random.Generator
) -> tuple[Indices, Indices]:
    """Sorted edges i < j, from a coin a pair. The coins ignore P, so raising ρ only adds edges."""
    n = len(memberships)
    pulls, others = memberships @ rates, np.ascontiguousarray(memberships.T)
    step = max(1, CHUNK // n)
    rows, columns = [], []
    for start in range(0, n, step):
        chances = pulls[start : start + step] @ others[:, start:]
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
    """Poisson proposals at rate cP, thinned to the rate −log(1 − P), at which a pair comes up at
    least once with chance P. The pairs are in no order, and include repeats and self-loops."""
    boost = _boost(rates.max())
    totals = memberships.sum(axis=0)
    counts = random.poisson(boost * rates * np.outer(totals, totals) / 2)
    firsts = np.concatenate(_ends(memberships, counts, random, True))
    seconds = [
        np.split(ends, np.cumsum(counts[:, b])[:-1])
        for b, ends in enumerate(_ends(memberships, counts.T, random, False))
    ]
    partners = np.concatenate([ends for row in zip(*seconds, strict=True) for ends in row])
    del seconds

    # That rate is at least P, so a coin under 1/c keeps a proposal whatever P is.
    doubtful = random.choice(len(firsts), random.binomial(len(firsts), 1 - 1 / boost), False)
    chances = pair_products(memberships @ rates, memberships, firsts[doubtful], partners[doubtful])
    coins = random.uniform(1, boost, len(doubtful))
    dropped = doubtful[-np.expm1(-coins * chances) > chances]
    return np.delete(firsts, dropped), np.delete(partners, dropped)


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
    weighted_rates, boost = weights @ rates, _boost(0.5)
    largest = 0.5 / np.maximum(rates.max() * factors, 1e-300)
    prefixes = np.minimum(nodes, np.searchsorted(factors, largest))
    sources, targets = [], []
    for own, other in zip(weighted_rates.T, weights.T, strict=True):
        running = np.cumsum(other)
        rows = np.repeat(nodes, random.poisson(boost * own * np.append(0, running)[prefixes]))
        columns = in_proportion(running, prefixes[rows], random)
        chances = pair_products(weighted_rates, weights, rows, columns)
        accepted = random.random(len(rows)) * boost * chances < -np.log1p(-chances)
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
    places = (1 - random.random(len(stops))) * running[stops - 1]
    return np.searchsorted(running, places).astype(np.int32)


def frozen(random: np.random.Generator) -> np.random.RandomState:
    """The same stream of bits, read by the algorithms that NumPy promises never to change."""
    return np.random.RandomState(random.bit_generator)


def _boost(largest: float) -> float:
    """The least c with 1 − exp(−cP) ≥ P for every P up to `largest`; at 1, true to rounding."""
    largest = np.clip(largest, 1e-300, 1 - 2.0**-53)
    return max(1.0, float(-np.log1p(-largest) / largest))


def _ends(
    memberships: Floats, counts: Indices, random: np.random.Generator, shuffled: bool
) -> list[Indices]:
    """For each community a, the ends in row a of `counts`: nodes with chances in ratio to θ_ia.

    Ends that all go to one community need no shuffling, if their partners have had it.
    """
    nodes = np.arange(len(memberships), dtype=np.int32)
    ends = []
    for shares, row in zip(memberships.T, counts, strict=True):
        repeats = random.multinomial(row.sum(), shares / shares.sum()) if row.any() else 0
        ends.append(np.repeat(nodes, repeats))
        if shuffled or np.count_nonzero(row) > 1:
            random.shuffle(ends[-1])
    return ends
