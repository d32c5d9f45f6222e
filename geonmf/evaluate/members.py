"""The nodes of a fit: which lead a community, which bridge, and why each is where it is."""

from dataclasses import dataclass

import numpy as np

from geonmf._support.arrays import Floats, Indices
from geonmf.errors import real_number, whole_number
from geonmf.graph.graph import Graph
from geonmf.methods.fit_record import Fit
from geonmf.methods.simplex import squared_norms

PROMINENCE = 0.6  # the weight that Sievert and Shirley found best for naming topics
CLEAR_LEAD = 0.1  # of the largest share over the second
CLOSE_RATIO = 2 / 3  # of the second share to the largest
SMALL_SHARE = 0.05  # a node's story leaves out communities below this


def main_communities(fit: Fit) -> Indices:
    """Each node's community of largest share, or −1 if no community reaches it."""
    return np.where(fit.unplaced, -1, fit.memberships.argmax(axis=1))


def close_seconds(fit: Fit) -> Indices:
    """Each node's runner-up community if its main one is no clearer than that, and otherwise −1.

    That is so if the main one leads by under 0.1. It is also so if the runner-up has two thirds of
    its share, and the lead is under the sum of their standard deviations. Wide deviations alone
    are not enough: they show that the shares are uncertain, and not that this runner-up is close.
    """
    rows, main = np.arange(len(fit.memberships)), fit.memberships.argmax(axis=1)
    others = np.where(np.arange(fit.k) == main[:, None], -np.inf, fit.memberships)
    second = others.argmax(axis=1)
    largest, runner_up = fit.memberships[rows, main], others[rows, second]
    close = largest - runner_up < CLEAR_LEAD
    if fit.deviations is not None:
        error = fit.deviations[rows, main] + fit.deviations[rows, second]
        close |= (runner_up >= CLOSE_RATIO * largest) & (largest - runner_up < error)
    return np.where(close & ~fit.unplaced, second, -1)


def relevance(fit: Fit, degrees: Floats, prominence: float = PROMINENCE) -> Floats:
    """d_i^λ θ_ia for each node's main community a, where λ is `prominence`. See `leaders`."""
    return degrees ** real_number("prominence", prominence, 0, 1) * fit.memberships.max(axis=1)


def leaders(
    fit: Fit, degrees: Floats, count: int, prominence: float = PROMINENCE, side: int | None = None
) -> list[Indices]:
    """For each community, the members that are both prominent and particular to it.

    Node i holds a part d_i θ_ia of community a's edges, as a term holds a part of a topic. The
    relevance that pyLDAvis ranks terms by is then λ log d_i + log θ_ia, plus a constant.

    Parameters
    ----------
    fit : Fit
    degrees : array of shape (n,)
        Such as `graph.degrees`.
    count : int
        The most members to give for one community.
    prominence : float
        λ, from 0 to 1. At 0 the purest nodes lead, however few their edges.
    side : 0, 1 or None
        Of a two-mode fit, to rank that side's nodes alone.

    Returns
    -------
    list of K arrays
        Rows of the nodes whose main community it is, the most relevant first.

    References
    ----------
    Sievert and Shirley (2014). LDAvis: a method for visualizing and interpreting topics.

    Examples
    --------
    >>> import geonmf, networkx
    >>> graph = geonmf.as_graph(networkx.karate_club_graph())
    >>> fit = geonmf.fit(graph, 2)
    >>> sorted(int(rows[0]) for rows in leaders(fit, graph.degrees, 1))
    [0, 33]
    """
    count = whole_number("count", count, 0)
    main = main_communities(fit)
    if side is not None and fit.sides is not None:
        main[fit.sides != side] = -1
    scores = relevance(fit, degrees, prominence)
    return [_top(np.flatnonzero(main == a), scores, degrees, count) for a in range(fit.k)]


def bridging(fit: Fit, degrees: Floats) -> Floats:
    """A node's degree × the chance that two of its edges are in different communities."""
    return np.where(fit.unplaced, 0, degrees * (1 - squared_norms(fit.memberships)))


def bridges(fit: Fit, degrees: Floats, count: int) -> Indices:
    """The nodes that bridge most, among those with a tenth or more outside their main community."""
    scores = bridging(fit, degrees)
    mixed = np.flatnonzero((fit.memberships.max(axis=1) <= 0.9) & (scores > 0))
    return _top(mixed, scores, degrees, count)


def _top(rows: Indices, scores: Floats, degrees: Floats, count: int) -> Indices:
    """The rows of highest score, and among equals of highest degree, without sorting them all."""
    if len(rows) > count:
        rows = rows[scores[rows] >= np.partition(scores[rows], -count)[-count]]
    return rows[np.lexsort((-degrees[rows], -scores[rows]))[:count]]


@dataclass(frozen=True, eq=False)
class Pull:
    """What draws one node towards one community."""

    community: int
    share: float  # θ̂_ia
    low: float | None  # its 90% interval, if the method gives one
    high: float | None
    neighbours: Indices  # rows of neighbours whose main community this is, the strongest first
    edge_share: float  # the share of the node's edge weight that goes to all such neighbours


def story(fit: Fit, graph: Graph, row: int, count: int = 5) -> list[Pull]:
    """One node's shares, largest first, each with up to `count` neighbours that pull it that way.

    A community is left out if it has under a twentieth of both the node and its edges.
    """
    row = whole_number("row", row, 0, len(graph.nodes) - 1)
    edges = graph.adjacency[[row]]
    theirs, shares = fit.memberships[edges.indices], fit.memberships[row]
    # Among neighbours that pull about as hard, the best connected are the best known.
    order = np.lexsort((-graph.degrees[edges.indices], -edges.data * theirs.max(axis=1).round(1)))
    neighbours, weights = edges.indices[order], edges.data[order] / edges.data.sum()
    main = np.where(fit.unplaced[neighbours], -1, theirs.argmax(axis=1)[order])
    low = high = [None] * fit.k
    if fit.has_intervals:
        low, high = (ends[0].tolist() for ends in fit.intervals(0.9, [row]))
    pulls = [
        Pull(a, shares[a], low[a], high[a], neighbours[main == a][:count], weights[main == a].sum())
        for a in np.argsort(-shares, kind="stable").tolist()
    ]
    return pulls[:1] + [x for x in pulls[1:] if max(x.share, x.edge_share) >= SMALL_SHARE]
