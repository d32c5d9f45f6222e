"""The Bayes floor: the recovery error that would remain if only one node at a time were unknown.

Given B, ρ, α and all the other rows, the best estimate of a row is its posterior mean, and the
squared error to expect is the posterior's variance. That is found by Markov chains, one for each
of many *subjects* drawn from the prior, all run at once. A subject's edges go to a few *partners*,
which each stand for many similar nodes of the sample, so the chains cost the same at any n.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from geonmf._support.arrays import Floats, Indices
from geonmf._support.blas import serial_blas
from geonmf.errors import InputError, whole_number
from geonmf.evaluate.scores import guessing_error
from geonmf.model.dirichlet import draw_memberships
from geonmf.model.mmsb import Sample

MAX_K = 64  # time grows as K² to K³
SUBJECT_COLUMNS = 3300  # subjects × K: a row with more entries has a steadier error
MIN_SUBJECTS = 400
POOL_PER_SUBJECT = 20
PARTNERS_PER_COMMUNITY = 20
MIN_PARTNERS = 120
OPTIONS = 32  # members of a group that may become its partner
SWEEPS, MAX_SWEEPS = 18, 36  # of K moves; each community adds two, as it slows the mixing
WINDOW = 4.0  # the narrowest proposal, in standard deviations
NO_FLOOR_WITH_TEAMS = "No floor is known with teams, because their edges are not independent."


class UnknownFloorError(InputError):
    """No Bayes floor is known for this kind of sample. The message says why."""


@dataclass(frozen=True, eq=False)
class EdgeCounts:
    """What the subjects' edges say. Single precision halves the time and is ample."""

    rates: Floats  # K × partners: the chance of an edge from a pure node of each community
    present: Floats  # subjects × partners: edges to the nodes that a partner stands for
    absent: Floats  # likewise, pairs with no edge

    def chances(self, rows: Floats) -> Floats:
        # Adding a trace keeps out denormal numbers, which are slow.
        return (rows + 1e-15).astype(np.float32) @ self.rates

    def log_likelihood(self, rows: Floats) -> Floats:
        chances = self.chances(rows)
        return np.vecdot(self.present, np.log(chances)) + np.vecdot(
            self.absent, np.log(1 - chances)
        )


def bayes_floor(sample: Sample) -> float:
    """The least ‖Θ̂ − Θ‖_F / ‖Θ‖_F that any method can expect on graphs like this sample's.

    Planted pure nodes count as known. The same sample always gives the same figure.
    """
    if not isinstance(sample, Sample):
        raise InputError(f"The Bayes floor needs a sample from simulate, not {repr(sample)[:60]}.")
    if sample.team_counts is not None:
        raise UnknownFloorError(NO_FLOOR_WITH_TEAMS)
    if sample.own_memberships:
        raise UnknownFloorError("No floor is known for your own Θ, because its prior is unknown.")
    truth = sample.memberships
    k = whole_number("For the Bayes floor, k", truth.shape[1], 1, MAX_K)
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
    """The posterior variance to expect of a node, summed over its communities."""
    k = len(sample.alpha)
    subjects, weights = draw_subjects(sample.alpha, max(MIN_SUBJECTS, SUBJECT_COLUMNS // k), random)
    evidence = draw_edge_counts(sample, subjects, random)
    # The truth is itself a draw from the posterior, so a chain that starts there needs no burn-in.
    chain = walk(subjects, evidence, sample.alpha, random)
    states = np.array([next(chain) for _ in range(min(MAX_SWEEPS, SWEEPS + 2 * k))])
    # The variance is half the mean squared distance between independent draws, such as one from
    # the chain's first third and one from its last.
    early, _, late = np.array_split(states, 3)
    squares = early.var(axis=0) + late.var(axis=0) + (early.mean(axis=0) - late.mean(axis=0)) ** 2
    return float(weights @ squares.sum(axis=1) / 2)


def draw_subjects(alpha: Floats, count: int, random: np.random.Generator) -> tuple[Floats, Floats]:
    """Rows and weights that stand for the prior. Mixed rows hold most error, so get most picks."""
    pool = draw_memberships(POOL_PER_SUBJECT * count, alpha, random)
    mixing = np.sqrt(np.maximum(1 - pool.max(axis=1), 1e-12))
    importance = mixing + mixing.mean() / 2
    order = np.argsort(2 * pool.argmax(axis=1) + mixing)
    totals = np.cumsum(importance[order])
    picks = order[np.searchsorted(totals, (np.arange(count) + 0.5) / count * totals[-1])]
    return pool[picks], importance.mean() / importance[picks] / count


def group_partners(memberships: Floats, count: int) -> tuple[Indices, Indices]:
    """(each node's group, each group's partner), for at most `count` groups of like nodes.

    Nodes are lined up by main community and purity, and small communities get smaller groups. The
    partners are chosen so that, together, they have the second moments of all the nodes.
    """
    shares = memberships / np.maximum(memberships.sum(axis=0), 1)
    main = shares.argmax(axis=1)
    order = np.argsort(2 * main + memberships[np.arange(len(main)), main])
    totals = np.cumsum(shares.sum(axis=1)[order])
    cuts = np.ceil(totals / totals[-1] * count)
    _, starts, labels, sizes = np.unique(cuts, True, True, True)
    groups = np.empty_like(labels)
    groups[order] = labels

    roots = np.sqrt(shares)  # a small chance of an edge tells as much as a large one
    spread = (np.arange(OPTIONS) + 0.5) / OPTIONS
    options = order[starts[:, None] + (sizes[:, None] * spread).astype(int)]
    partners = options[:, OPTIONS // 2].copy()
    excess = (roots[partners].T * sizes) @ roots[partners] - roots.T @ roots
    for group in np.tile(np.arange(len(sizes)), 2):
        held, rows, size = roots[partners[group]], roots[options[group]], sizes[group]
        excess -= size * np.outer(held, held)
        best = (2 * np.vecdot(rows @ excess, rows) + size * np.vecdot(rows, rows) ** 2).argmin()
        partners[group] = options[group, best]
        excess += size * np.outer(rows[best], rows[best])
    return groups, partners


def draw_edge_counts(sample: Sample, subjects: Floats, random: np.random.Generator) -> EdgeCounts:
    """Put each subject in the place of one of the sample's nodes, and draw its edges."""
    truth, k = sample.memberships, len(sample.alpha)
    groups, partners = group_partners(truth, max(MIN_PARTNERS, PARTNERS_PER_COMMUNITY * k))
    rates = (sample.rho * sample.block @ truth[partners].T).clip(1e-15, 1 - 1e-5)
    replaced = random.choice(groups[sample.pure * k :], (len(subjects), 1))
    pairs = np.bincount(groups) - (replaced == np.arange(len(partners)))
    present = random.binomial(pairs, subjects @ rates)
    return EdgeCounts(*(part.astype(np.float32) for part in (rates, present, pairs - present)))


def walk(
    rows: Floats, evidence: EdgeCounts, alpha: Floats, random: np.random.Generator
) -> Iterator[Floats]:
    """Metropolis chains on each row's posterior. Yields all the rows after every K moves.

    A move shares θ_a + θ_b anew between a and b. The pair is picked in proportion to that sum,
    which the move keeps, so that no time goes on pairs of empty communities.
    """
    count, k = rows.shape
    each, running = np.arange(count), np.triu(np.ones((k, k)))
    deviations = pair_deviations(rows, evidence, alpha)
    likelihood = evidence.log_likelihood(rows)
    while True:
        for pick, other, stretch, trial in random.random((k, 4, count)):
            a = (rows @ running < pick[:, None]).sum(axis=1).clip(max=k - 1)
            b = (a + 1 + (other * (k - 1)).astype(int)) % k
            total = rows[each, a] + rows[each, b]
            width = WINDOW * deviations[each, a, b] / total / np.sqrt(1 - stretch)
            share, prior_gain = propose(rows[each, a] / total, width, alpha[a], alpha[b], random)
            moved = rows.copy()
            moved[each, a], moved[each, b] = total * share, total * (1 - share)
            proposed = evidence.log_likelihood(moved)
            accepted = np.log1p(-trial) < proposed - likelihood + prior_gain
            rows = np.where(accepted[:, None], moved, rows)
            likelihood = np.where(accepted, proposed, likelihood)
        yield rows


def pair_deviations(rows: Floats, evidence: EdgeCounts, alpha: Floats) -> Floats:
    """For each subject, a and b: about how much the posterior lets move from θ_a to θ_b."""
    pairs, chances = evidence.present + evidence.absent, evidence.chances(rows)
    one_edge = rows.shape[1] / pairs.sum(axis=1, keepdims=True)  # no smaller chance can be told
    precisions = pairs / (chances * (1 - chances) + one_edge)
    information = [precisions @ np.square(evidence.rates - own).T for own in evidence.rates]
    prior = np.maximum(alpha - 1, 0) / (alpha / alpha.sum() + 1e-12) ** 2
    return 1 / np.sqrt(np.stack(information, axis=1) + prior + prior[:, None] + 1e-6)


def propose(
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
