"""The Bayes floor: the recovery error that would remain if only one node at a time were unknown.

Given B, ρ, α and all the other nodes, the best estimate of a row is its posterior mean, and the
squared error to expect is the posterior's variance. That is found by Markov chain Monte Carlo, for
many test nodes drawn from the prior, all at once. The sample's nodes are put in groups, and each
group is replaced by copies of one representative, so the chains cost the same at any n.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
from scipy.special import ndtri

from geonmf._support.arrays import Floats, Indices
from geonmf._support.blas import serial_blas
from geonmf.errors import InputError, whole_number
from geonmf.evaluate.scores import guessing_error
from geonmf.model.dirichlet import draw_memberships
from geonmf.model.mmsb import Sample
from geonmf.model.sampler import frozen

MAX_FLOOR_COMMUNITIES = 64  # time grows as K² to K³
TEST_ENTRIES = 3300  # test nodes × K: a row with more entries has a steadier error
MIN_TEST_NODES = 400
DRAWS_PER_TEST_NODE = 20
GROUPS_PER_COMMUNITY = 20
MIN_GROUPS = 120
DEGREE_STRATA = 6
CANDIDATES = 32  # members of a group that may become its representative
ITERATIONS, MAX_ITERATIONS = 18, 36  # of K moves; each community adds two, as it slows the mixing
WINDOW = 4.0  # the narrowest proposal, in standard deviations
CERTAIN = 1 - 1e-5  # stands for a chance of 1, in a logarithm
NO_FLOOR_WITH_TEAMS = "No floor is known with teams, because their edges are not independent."


class UnknownFloorError(InputError):
    """No Bayes floor is known for this kind of sample. The message says why."""


@dataclass(frozen=True, eq=False)
class EdgeCounts:
    """The test nodes' edges to each group. Single precision halves the time and is ample."""

    rates: Floats  # K × groups: the chance of an edge from a pure node whose s is 1
    present: Floats  # test nodes × groups: edges
    absent: Floats  # likewise, pairs with no edge

    def log_likelihood(self, rows: Floats, log_factors: Floats) -> Floats:
        """For each test node, if it had this θ and this log s."""
        chances = _chances(rows, log_factors, self.rates)
        return np.vecdot(self.present, np.log(chances)) + np.vecdot(
            self.absent, np.log(1 - chances)
        )


def bayes_floor(sample: Sample) -> float:
    """The least error ‖Θ̂ − Θ‖_F / ‖Θ‖_F that any method can expect on graphs like this one.

    It is the error of each node's posterior mean when everything else is known: B, ρ, α and all
    the other nodes. With hubs, the node's own degree factor is unknown too. Planted pure nodes
    count as known.

    Parameters
    ----------
    sample : Sample
        From `simulate`, with at most 64 communities.

    Returns
    -------
    float
        A Monte Carlo estimate. The same sample always gives the same figure.

    Raises
    ------
    UnknownFloorError
        An InputError, for a sample with teams or with a Θ of your own.

    Examples
    --------
    >>> import geonmf
    >>> round(geonmf.bayes_floor(geonmf.simulate(1000, rho=0.1)), 1)
    0.2
    """
    if not isinstance(sample, Sample):
        raise InputError(f"The Bayes floor needs a sample from simulate, not {repr(sample)[:60]}.")
    if sample.team_counts is not None:
        raise UnknownFloorError(NO_FLOOR_WITH_TEAMS)
    if sample.own_memberships:
        raise UnknownFloorError("No floor is known for your own Θ, because its prior is unknown.")
    truth = sample.memberships
    k = whole_number("For the Bayes floor, k", truth.shape[1], 1, MAX_FLOOR_COMMUNITIES)
    unknown = len(truth) - sample.pure * k
    if k == 1 or not unknown:
        return 0.0
    # Seeded by the sample, so that the Monte Carlo error averages out over draws.
    random = np.random.default_rng([sample.seed, 1])
    with serial_blas:
        squared_error = unknown * mean_variance(sample, random)
        # Guessing is a method too, so only Monte Carlo error could put the floor above it.
        return min(float(np.sqrt(squared_error) / np.linalg.norm(truth)), guessing_error(truth))


def mean_variance(sample: Sample, random: np.random.Generator) -> float:
    """The posterior variance to expect of a node's row, summed over its communities."""
    k = len(sample.alpha)
    rows, log_factors, weights = _test_nodes(sample, max(MIN_TEST_NODES, TEST_ENTRIES // k), random)
    counts = _draw_edge_counts(sample, rows, log_factors, random)
    # The truth is itself a draw from the posterior, so a chain that starts there needs no burn-in.
    chains = _metropolis(rows, log_factors, counts, sample, random)
    states = np.array(list(islice(chains, min(MAX_ITERATIONS, ITERATIONS + 2 * k))))
    # The variance is half the mean squared distance between independent draws, such as one from
    # the chain's first third and one from its last.
    early, _, late = np.array_split(states, 3)
    squares = early.var(axis=0) + late.var(axis=0) + (early.mean(axis=0) - late.mean(axis=0)) ** 2
    return float(weights @ squares.sum(axis=1) / 2)


def _chances(rows: Floats, log_factors: Floats, rates: Floats) -> Floats:
    # Adding 1e-15 keeps out denormal numbers, which are slow.
    chances = (rows * np.exp(log_factors)[:, None] + 1e-15).astype(np.float32) @ rates
    return np.minimum(chances, CERTAIN, out=chances) if log_factors.any() else chances


def _test_nodes(
    sample: Sample, count: int, random: np.random.Generator
) -> tuple[Floats, Floats, Floats]:
    """(θ, log s, weight) by importance sampling of the prior: mixed rows hold most of the error."""
    pool = draw_memberships(DRAWS_PER_TEST_NODE * count, sample.alpha, random)
    mixing = np.sqrt(np.maximum(1 - pool.max(axis=1), 1e-12))
    importance = mixing + mixing.mean() / 2
    order = np.argsort(2 * pool.argmax(axis=1) + mixing)
    totals = np.cumsum(importance[order])
    picks = order[np.searchsorted(totals, (np.arange(count) + 0.5) / count * totals[-1])]
    # Steps of the golden ratio give each run of similar rows the whole range of s.
    normal = ndtri((0.5 + np.arange(count) * (np.sqrt(5) - 1) / 2) % 1)
    log_factors = sample.hubs * (normal - sample.hubs / 2)
    return pool[picks], log_factors, importance.mean() / importance[picks] / count


def _groups(memberships: Floats, factors: Floats, count: int) -> tuple[Indices, Indices]:
    """(each node's group, each group's representative), for at most `count` groups.

    Nodes are sorted by main community, s and purity, and cut into groups of equal weight, so small
    communities and hubs get smaller groups. The representatives are chosen so that, together, they
    have the second moments of all the nodes.
    """
    shares = memberships / np.maximum(memberships.sum(axis=0), 1)
    main = shares.argmax(axis=1)
    cuts = np.arange(1, DEGREE_STRATA) / DEGREE_STRATA
    strata = np.quantile(factors, cuts, weights=factors, method="inverted_cdf").searchsorted(
        factors
    )
    order = np.argsort(
        2 * (main * DEGREE_STRATA + strata) + memberships[np.arange(len(main)), main]
    )
    totals = np.cumsum((factors * shares.sum(axis=1))[order])
    _, starts, labels, sizes = np.unique(np.ceil(totals / totals[-1] * count), True, True, True)
    groups = np.empty_like(labels)
    groups[order] = labels

    roots = np.sqrt(shares)  # a small chance of an edge tells as much as a large one
    weights, places = np.bincount(groups, factors), (np.arange(CANDIDATES) + 0.5) / CANDIDATES
    candidates = order[starts[:, None] + (sizes[:, None] * places).astype(int)]
    chosen = candidates[:, CANDIDATES // 2].copy()
    excess = (roots[chosen].T * weights) @ roots[chosen] - (roots.T * factors) @ roots
    for group in np.tile(np.arange(len(sizes)), 2):
        current, rows, weight = roots[chosen[group]], roots[candidates[group]], weights[group]
        excess -= weight * np.outer(current, current)
        best = (2 * np.vecdot(rows @ excess, rows) + weight * np.vecdot(rows, rows) ** 2).argmin()
        chosen[group] = candidates[group, best]
        excess += weight * np.outer(rows[best], rows[best])
    return groups, chosen


def _draw_edge_counts(
    sample: Sample, rows: Floats, log_factors: Floats, random: np.random.Generator
) -> EdgeCounts:
    """Put each test node in the place of one of the sample's nodes, and draw its edges."""
    truth, k = sample.memberships, len(sample.alpha)
    factors, count = np.ones(len(truth)), max(MIN_GROUPS, GROUPS_PER_COMMUNITY * k)
    if sample.degree_factors is not None:
        factors, count = sample.degree_factors, 2 * count
    groups, representatives = _groups(truth, factors, count)
    # As many copies, and such an s, that a group keeps its Σs and its Σs².
    totals = np.bincount(groups, factors)
    copies = np.rint(totals**2 / np.bincount(groups, factors**2)).astype(int)
    rates = (sample.rho * sample.block @ truth[representatives].T).clip(1e-15, CERTAIN)
    rates = (rates * totals / copies).astype(np.float32)
    replaced = random.choice(groups[sample.pure * k :], (len(rows), 1))
    pairs = copies - (replaced == np.arange(len(copies))) * (sample.degree_factors is None)
    present = frozen(random).binomial(pairs, _chances(rows, log_factors, rates))
    return EdgeCounts(rates, present.astype(np.float32), (pairs - present).astype(np.float32))


def _metropolis(
    rows: Floats,
    log_factors: Floats,
    counts: EdgeCounts,
    sample: Sample,
    random: np.random.Generator,
) -> Iterator[Floats]:
    """Chains on each test node's posterior. Yields all the rows after every K moves.

    A move shares θ_a + θ_b anew between a and b. The pair is picked in proportion to that sum,
    which the move keeps, so that no time goes on pairs of empty communities. With hubs it also
    moves log s, by a random step and by what keeps the expected degree near the observed one.
    """
    (count, k), alpha, hubs = rows.shape, sample.alpha, max(sample.hubs, 1e-6)
    each, running = np.arange(count), np.triu(np.ones((k, k)))
    deviations = _pair_deviations(rows, log_factors, counts, alpha)
    pure_degrees = counts.rates @ (counts.present + counts.absent).mean(axis=0)
    information = counts.present.sum(axis=1, dtype=float)  # about log s, from the degree
    factor_variance = 1 / (information + hubs**-2)

    def log_density(rows: Floats, log_factors: Floats) -> Floats:  # but for the Dirichlet prior
        return counts.log_likelihood(rows, log_factors) - (log_factors / hubs + hubs / 2) ** 2 / 2

    density = log_density(rows, log_factors)
    while True:
        for pick, other, stretch, trial in random.random((k, 4, count)):
            a = (rows @ running < pick[:, None]).sum(axis=1).clip(max=k - 1)
            b = (a + 1 + (other * (k - 1)).astype(int)) % k
            total = rows[each, a] + rows[each, b]
            width = WINDOW * deviations[each, a, b] / total / np.sqrt(1 - stretch)
            share, log_ratio = _propose(rows[each, a] / total, width, alpha[a], alpha[b], random)
            new_rows, new_factors = rows.copy(), log_factors
            new_rows[each, a], new_rows[each, b] = total * share, total * (1 - share)
            if sample.hubs:
                rise = np.log((new_rows @ pure_degrees) / (rows @ pure_degrees))
                step = np.sqrt(factor_variance / 2) * random.standard_normal(count)
                new_factors = log_factors + step - information * factor_variance * rise
            proposed = log_density(new_rows, new_factors)
            accepted = np.log1p(-trial) < proposed - density + log_ratio
            rows = np.where(accepted[:, None], new_rows, rows)
            log_factors = np.where(accepted, new_factors, log_factors)
            density = np.where(accepted, proposed, density)
        yield rows


def _pair_deviations(
    rows: Floats, log_factors: Floats, counts: EdgeCounts, alpha: Floats
) -> Floats:
    """For each test node, a and b: about how much the posterior lets move from θ_a to θ_b."""
    pairs, chances = counts.present + counts.absent, _chances(rows, log_factors, counts.rates)
    one_edge = rows.shape[1] / pairs.sum(axis=1, keepdims=True)  # no smaller chance can be told
    precisions = pairs / (chances * (1 - chances) + one_edge)
    if log_factors.any():  # a chance that is capped at 1 does not move with θ
        precisions *= np.exp(2 * log_factors)[:, None] * (chances < CERTAIN)
    information = [precisions @ np.square(counts.rates - own).T for own in counts.rates]
    prior = np.maximum(alpha - 1, 0) / (alpha / alpha.sum() + 1e-12) ** 2
    return 1 / np.sqrt(np.stack(information, axis=1) + prior + prior[:, None] + 1e-6)


def _propose(
    share: Floats, width: Floats, first: Floats, second: Floats, random: np.random.Generator
) -> tuple[Floats, Floats]:
    """A new share t under the prior Beta(first, second), and the log of its Hastings factor.

    It is drawn in a window laid at random over the old one, with density ∝ t^(p−1) + (1−t)^(q−1).
    With p and q the prior's parameters capped at 1, that has the prior's spikes at both ends,
    which no random walk would enter or leave.
    """
    offset, side, place = random.random((3, len(share)))
    low, high = np.maximum(share - offset * width, 0), np.minimum(share + (1 - offset) * width, 1)
    p, q = np.minimum(first, 1), np.minimum(second, 1)
    left_start, right_start = low**p, (1 - high) ** q
    left_span, right_span = high**p - left_start, (1 - low) ** q - right_start
    left = side * (left_span / p + right_span / q) < left_span / p
    powered = np.where(left, left_start + place * left_span, right_start + place * right_span)
    distance = powered ** (1 / np.where(left, p, q))
    new = np.where(left, distance, 1 - distance)

    def prior_over_proposal(t: Floats) -> Floats:
        near, far = np.log(t + 1e-300), np.log(1 - t + 1e-300)
        spikes = np.exp((1 - p) * near) + np.exp((1 - q) * far)
        return (first - p) * near + (second - q) * far - np.log(spikes)

    return new, prior_over_proposal(new) - prior_over_proposal(share)
