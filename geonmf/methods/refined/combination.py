"""Several starts become one estimate, which is only as sharp as they agree."""

from collections.abc import Sequence

import numpy as np

from geonmf._support.arrays import Floats, Mask
from geonmf.graph.components import component_labels
from geonmf.graph.graph import Graph
from geonmf.methods.matching import best_matching
from geonmf.methods.partitions import indicators

WALK_STEPS = 15
MIN_SMOOTHING, MAX_SMOOTHING = 0.3, 0.95
BACKGROUND = 0.6  # of a community's mean share: a long walk leaves about this much on any node
DIRECT_LINKS = 0.1  # of a node's edges, which bear out a share however small it is
MIN_COMPONENT = 0.1  # of the largest part of some community, for a component to be placed


def combine(
    graph: Graph, starts: Sequence[Floats], smoothing: float | None = None
) -> tuple[Floats, Floats]:
    """Average the starts, then let each node's neighbourhood have a say.

    The first start has half of the weight in the average Z, and the others may put a node only in
    communities that the first has within two edges of it. Then `smoothed` spreads Z along the
    edges, and shares that are only `background` are set to zero.

    Parameters
    ----------
    graph : Graph
    starts : sequence of (n, K) arrays
    smoothing : float, optional
        c of `smoothed`. By default the walk is just long enough to shrink the differences between
        nodes to the share of their variance on which the starts agree.

    Returns
    -------
    memberships : (n, K) array
        Zero for isolated nodes, and in components too small to hold a community.
    variances : (n, K) array
        Of the average, from the starts' differences.

    Examples
    --------
    >>> import geonmf, networkx as nx, numpy as np
    >>> halves = np.eye(2).repeat(5, axis=0)
    >>> memberships, _ = combine(geonmf.as_graph(nx.barbell_graph(5, 0)), [halves, halves])
    >>> memberships[[0, 4, 5, 9], 0].round(2).tolist()
    [1.0, 0.94, 0.06, 0.0]
    """
    starts = aligned(graph, starts)
    first, agreed = starts[0], agreement(graph, starts) ** 2
    others = _kept_near(graph, first, starts[1:])
    average = (first + np.mean(others, axis=0)) / 2 if others else first
    average = _normalized(average * _in_large_components(graph, average)[:, None])
    if smoothing is None:
        # A walk shrinks differences by (1 − c) / (1 − cλ), with λ the assortativity. Where λ is
        # low, a node's neighbours say little about it, so the walk stays short.
        correlation = np.clip(assortativity(graph, average), 0, 0.999)
        wanted = min((1 - agreed) / (1 - agreed * correlation), 2 * correlation)
        smoothing = float(np.clip(wanted, MIN_SMOOTHING, MAX_SMOOTHING))
    memberships = smoothed(graph, average, smoothing)
    # A long walk would hand every node to the largest community.
    memberships = _normalized(memberships * (memberships.mean(axis=0) + 1e-12) ** (agreed - 1))
    memberships = _normalized(memberships * ~background(graph, average, memberships, agreed))
    return memberships, np.var([first, *others], axis=0) / len(starts)


def smoothed(graph: Graph, rows: Floats, smoothing: float) -> Floats:
    """Θ = (1 − c) Z + c D⁻¹AΘ, personalised PageRank, in which a share travels only along edges."""
    result, restart = rows, (1 - smoothing) * rows
    steps = min(WALK_STEPS, int(np.log(0.01) / np.log(max(smoothing, 0.01))))
    for _ in range(steps):
        result = restart + smoothing * neighbours_mean(graph, result)
    return _normalized(result)


def background(graph: Graph, average: Floats, memberships: Floats, agreed: float) -> Mask:
    """The shares that nothing in a node's surroundings bears out.

    One kind is no more than a walk leaves anywhere, and has few direct edges. The other is of a
    community with no member within two edges, and is small for starts that agree this well.
    """
    members = _main_members(average)
    direct = neighbours_mean(graph, members)
    thin = (memberships <= BACKGROUND * memberships.mean(axis=0)) & (direct <= DIRECT_LINKS)
    far = (graph.multiply(members + direct) == 0) & (memberships <= agreed / 2)
    return (thin | far) & (memberships < memberships.max(axis=1, keepdims=True))


def aligned(graph: Graph, starts: Sequence[Floats]) -> list[Floats]:
    """The starts with their communities in one order: that of the first, then of their mean."""
    reference = starts[0]
    for _ in range(2):
        weighted = reference.T * graph.degrees
        matched = [start[:, best_matching(weighted @ start)] for start in starts]
        reference = np.mean(matched, axis=0)
    return matched


def agreement(graph: Graph, starts: Sequence[Floats]) -> float:
    """The mean correlation between two aligned starts, each averaged with its neighbours."""
    if len(starts) == 1:
        return 1.0
    averaged = (start + neighbours_mean(graph, start) for start in starts)
    centred = np.array([(start - start.mean(axis=0)).ravel() for start in averaged])
    products = centred @ centred.T
    shared = (products.sum() - products.trace()) / (len(starts) - 1)
    return float(np.clip(shared / max(products.trace(), 1e-300), 0, 1))


def assortativity(graph: Graph, memberships: Floats) -> float:
    """The correlation of the memberships at the two ends of an edge."""
    centred = memberships - graph.degrees @ memberships / graph.degrees.sum()
    variance = graph.degrees @ np.vecdot(centred, centred)
    return float(np.vdot(centred, graph.multiply(centred)) / max(variance, 1e-300))


def neighbours_mean(graph: Graph, rows: Floats) -> Floats:
    """D⁻¹A times the rows: one step of a random walk."""
    return graph.multiply(rows) / np.maximum(graph.degrees, 1e-300)[:, None]


def _kept_near(graph: Graph, first: Floats, others: list[Floats]) -> list[Floats]:
    """A share of a community with no member within two edges in `first` goes to `first`'s own."""
    if not others:
        return []
    members = _main_members(first)
    near = graph.multiply(members + graph.multiply(members)) > 0
    return [
        start * near + (1 - np.vecdot(start, near))[:, None].clip(0) * first for start in others
    ]


def _main_members(rows: Floats) -> Floats:
    return indicators(np.where(rows.any(axis=1), rows.argmax(axis=1), -1), rows.shape[1]).toarray()


def _in_large_components(graph: Graph, memberships: Floats) -> Mask:
    labels = component_labels(graph)
    volumes = indicators(labels).T @ (memberships * graph.degrees[:, None])
    return (volumes > MIN_COMPONENT * volumes.max(axis=0)).any(axis=1)[labels]


def _normalized(rows: Floats) -> Floats:
    return rows / np.maximum(rows.sum(axis=1, keepdims=True), 1e-300)
