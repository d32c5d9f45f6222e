"""Partitions of a graph into groups: found by Leiden, merged down to K, and scored.

A partition is an array with each node's group, from 0, or −1 for a node that is in none.
"""

import random as standard_random
from collections.abc import Iterator
from threading import Lock
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, triu
from scipy.special import xlogy

from geonmf._support.arrays import Floats, Indices
from geonmf.graph.graph import Graph

MAX_LEIDEN_RUNS, MIN_LEIDEN_RUNS = 12, 2
EDGES_FOR_ALL_RUNS = 400_000  # a large graph gets fewer runs, since its partitions vary less
MAX_MERGED_GROUPS = 400  # each merge looks at every pair of groups
CHANCE_LINKS = 0.25  # added to each pair of groups, so that small unlinked ones merge first

_igraph_random = Lock()  # igraph has one generator for the whole process


def run_count(graph: Graph) -> int:
    """How many runs of Leiden a graph of this size gets."""
    return int(np.clip(EDGES_FOR_ALL_RUNS // graph.edge_count, MIN_LEIDEN_RUNS, MAX_LEIDEN_RUNS))


class Leiden:
    """The Leiden algorithm (Traag, Waltman and van Eck, 2019) on one graph, by igraph."""

    def __init__(self, graph: Graph, random: np.random.Generator) -> None:
        import igraph

        edges = triu(graph.adjacency)
        pairs = zip(edges.row.tolist(), edges.col.tolist(), strict=True)  # quicker than an array
        self._graph = igraph.Graph(len(graph.nodes), pairs)
        self._weights = None if (edges.data == 1).all() else edges.data.tolist()
        self._random = standard_random.Random(int(random.integers(2**63)))

    def partition(self, resolution: float) -> Indices:
        """A partition of high modularity. A higher resolution (γ) gives more groups."""
        import igraph

        with _igraph_random:
            igraph.set_random_number_generator(self._random)
            try:
                found = self._graph.community_leiden(
                    "modularity", self._weights, resolution=resolution, n_iterations=1
                )
            finally:
                igraph.set_random_number_generator(standard_random)
        return np.array(found.membership)


def indicators(partition: Indices, k: int | None = None) -> csr_array:
    """The n × K matrix with a 1 for each node's group."""
    rows = np.flatnonzero(partition >= 0)
    shape = len(partition), k or partition.max() + 1
    return csr_array((np.ones(len(rows)), (rows, partition[rows])), shape)


def group_weights(graph: Graph, partition: Indices) -> csr_array:
    """w_ab, the weight between groups a and b. A row sums to the group's volume v_a."""
    groups = indicators(partition)
    return groups.T.tocsr() @ graph.adjacency @ groups


class Merged(NamedTuple):
    """A stage in the merging of a partition's groups. A group that has gone has volume 0."""

    labels: Indices  # each original group's present group, or −1
    volumes: Floats  # v_a
    inside: float  # the weight within groups, Σ_a w_aa


def merge_steps(graph: Graph, partition: Indices) -> Iterator[Merged]:
    """Merge two groups at a time, down to one. Yields the first stage and each that follows.

    The pair merged has the largest w_ab / (v_a v_b √min(v_a, v_b)): closely linked, and small.
    """
    labels, weights = _largest_groups(group_weights(graph, partition))
    volumes = weights.sum(axis=1)

    def scores_of(a: int) -> Floats:
        others = np.where(volumes > 0, volumes, np.inf)
        links = weights[a] * volumes.sum() / (volumes[a] * others) + CHANCE_LINKS
        scores = links / np.sqrt(np.minimum(volumes[a], others)) * (volumes > 0)
        scores[a] = 0
        return scores

    scores = np.array([scores_of(a) for a in range(len(volumes))])
    yield Merged(labels, volumes.copy(), weights.trace())
    for _ in range(len(volumes) - 1):
        a, b = divmod(int(scores.argmax()), len(scores))
        weights[a] += weights[b]
        weights[:, a] += weights[:, b]
        volumes[a] += volumes[b]
        weights[b] = weights[:, b] = scores[b] = scores[:, b] = volumes[b] = 0
        scores[a] = scores[:, a] = scores_of(a)
        labels = np.where(labels == b, a, labels)
        yield Merged(labels, volumes.copy(), weights.trace())


def merged_to(graph: Graph, partition: Indices, k: int) -> Indices:
    """The partition after `merge_steps` has left at most K groups."""
    stages = merge_steps(graph, partition)
    labels, volumes, _ = next(stage for stage in stages if np.count_nonzero(stage.volumes) <= k)
    return np.where(labels < 0, -1, (np.cumsum(volumes > 0) - 1)[labels])[partition]


def _largest_groups(weights: csr_array) -> tuple[Indices, Floats]:
    """Each of the other groups joins the large one that it has most weight to, if any."""
    volumes = weights.sum(axis=1)
    kept = np.argsort(-volumes, kind="stable")[: min(MAX_MERGED_GROUPS, np.count_nonzero(volumes))]
    to_kept = weights[:, kept]
    labels = np.where(to_kept.sum(axis=1) > 0, to_kept.argmax(axis=1), -1)
    labels[kept] = np.arange(len(kept))
    joined = indicators(labels)
    return labels, (joined.T @ weights @ joined).toarray()


def description_length_saved(graph: Graph, merged: Merged, sizes: Floats) -> float:
    """By how many nats a stage of merging shortens the graph's description, against one group.

    The model is the degree-corrected planted partition: one rate of edges inside groups and one
    between them. The saving is its log-likelihood, less the cost of stating each node's group and
    each group's volume. `sizes` counts the nodes of each group before any merging.

    References
    ----------
    Zhang and Peixoto, "Statistical inference of assortative community structures", Physical
    Review Research, 2020, whose exact description length this approximates.

    Examples
    --------
    >>> import geonmf, networkx as nx, numpy as np
    >>> graph, sizes = geonmf.as_graph(nx.ring_of_cliques(4, 10)), np.full(4, 10)
    >>> by_clique, in_turn = (
    ...     description_length_saved(graph, next(merge_steps(graph, partition)), sizes)
    ...     for partition in (np.arange(40) // 10, np.arange(40) % 4)
    ... )
    >>> by_clique > 0 > in_turn
    True
    """
    labels, volumes, inside = merged
    inside, by_chance = min(inside / volumes.sum(), 1), volumes @ volumes / volumes.sum() ** 2
    likelihood = xlogy(inside, inside / by_chance)
    likelihood += xlogy(1 - inside, (1 - inside) / max(1 - by_chance, 1e-12))
    sizes = np.bincount(labels[labels >= 0], sizes[labels >= 0])
    cost = -xlogy(sizes, sizes / sizes.sum()).sum()
    cost += (np.count_nonzero(sizes) - 1) * np.log(graph.edge_count)
    return float(graph.edge_count * likelihood - cost)
