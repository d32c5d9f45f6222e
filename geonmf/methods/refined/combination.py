"""Several starts become one estimate, which is only as sharp as they agree."""

from collections.abc import Sequence

import numpy as np

from geonmf._support.arrays import Floats
from geonmf.graph.components import component_labels
from geonmf.graph.graph import Graph
from geonmf.methods.matching import best_matching
from geonmf.methods.partitions import indicators

WALK_STEPS = 15
MIN_SMOOTHING, MAX_SMOOTHING = 0.5, 0.95
BACKGROUND = 0.6  # of a community's mean share: a long walk leaves about this much on any node
MIN_COMPONENT = 0.1  # of the largest part of some community, for a component to be placed


def combine(
    graph: Graph, starts: Sequence[Floats], smoothing: float | None = None
) -> tuple[Floats, Floats]:
    """Average the starts, then let each node's neighbourhood have a say.

    The average Z gives half its weight to the first start. The memberships solve
    Θ = (1 − c) Z + c D⁻¹AΘ, which is personalised PageRank, so a share travels only along edges.
    What the walk spreads thinly over the whole graph is then set to zero, as is the share of a
    community with no member within two edges.

    Parameters
    ----------
    graph : Graph
    starts : sequence of (n, K) arrays
    smoothing : float, optional
        c, from 0 to 1. By default the walk is just long enough to shrink the differences between
        nodes to the share of their variance on which the starts agree.

    Returns
    -------
    memberships : (n, K) array
        Zero for isolated nodes, and in components too small to hold a community.
    variances : (n, K) array
        The starts' mean squared distance from the memberships.

    Examples
    --------
    >>> import geonmf, networkx as nx, numpy as np
    >>> halves = np.eye(2).repeat(5, axis=0)
    >>> memberships, _ = combine(geonmf.as_graph(nx.barbell_graph(5, 0)), [halves, halves])
    >>> memberships[[0, 4, 5, 9], 0].round(1).tolist()
    [1.0, 0.9, 0.1, 0.0]
    """
    starts = aligned(graph, starts)
    average = (starts[0] + np.mean(starts[1:] or starts, axis=0)) / 2
    average = _normalized(average * _in_large_components(graph, average)[:, None])
    agreed = agreement(graph, starts) ** 2
    if smoothing is None:  # a walk shrinks differences by (1 − c) / (1 − c × assortativity)
        wanted = (1 - agreed) / max(1 - agreed * assortativity(graph, average), 1e-9)
        smoothing = float(np.clip(wanted, MIN_SMOOTHING, MAX_SMOOTHING))
    memberships, restart = average, (1 - smoothing) * average
    for _ in range(WALK_STEPS):
        memberships = restart + smoothing * neighbours_mean(graph, memberships)
    memberships = _normalized(memberships)
    background = BACKGROUND * min(1, 3 * (1 - agreed)) * memberships.mean(axis=0)
    memberships = _normalized(memberships * (memberships > background) * _near(graph, memberships))
    return memberships, np.mean([(start - memberships) ** 2 for start in starts], axis=0)


def aligned(graph: Graph, starts: Sequence[Floats]) -> list[Floats]:
    """The starts with their communities in one order: that of the first, then of their mean."""
    reference, matched = starts[0], list(starts)
    for _ in range(2):
        weighted = reference.T * graph.degrees
        matched = [start[:, best_matching(weighted @ start)] for start in matched]
        reference = np.mean(matched, axis=0)
    return matched


def agreement(graph: Graph, starts: Sequence[Floats]) -> float:
    """The mean correlation between two aligned starts, each averaged with its neighbours."""
    if len(starts) == 1:
        return 1.0
    smoothed = (start + neighbours_mean(graph, start) for start in starts)
    centred = np.array([(start - start.mean(axis=0)).ravel() for start in smoothed])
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


def _near(graph: Graph, memberships: Floats) -> Floats:
    """For each node and community, whether a node that is mainly in it lies within two edges."""
    main = np.where(memberships.any(axis=1), memberships.argmax(axis=1), -1)
    reach = indicators(main, memberships.shape[1]).toarray()
    for _ in range(2):
        reach += graph.multiply(reach)
    return reach > 0


def _in_large_components(graph: Graph, memberships: Floats) -> Floats:
    labels = component_labels(graph)
    volumes = indicators(labels).T @ (memberships * graph.degrees[:, None])
    return (volumes > MIN_COMPONENT * volumes.max(axis=0)).any(axis=1)[labels]


def _normalized(rows: Floats) -> Floats:
    return rows / np.maximum(rows.sum(axis=1, keepdims=True), 1e-300)
