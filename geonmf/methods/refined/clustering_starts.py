"""Starts that take communities to be densely linked groups, and assume nothing else of the edges.

Each returns n × K memberships. A row of zeros is a node that the start says nothing about.
"""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import hstack

from geonmf._support.arrays import Floats, Indices
from geonmf.graph.graph import Graph
from geonmf.methods.clustering import best_centres, evenly_spaced, nearest
from geonmf.methods.matching import best_matching
from geonmf.methods.partitions import Leiden, group_weights, indicators, merged_to, run_count
from geonmf.methods.simplex import nearest_rotation, squared_norms, successive_projection

LOWEST_RESOLUTION = 0.3  # Leiden merges better than `merge_steps`, so it should leave few groups
RESOLUTION_STEP = 1.1  # from each run to the next, so that the runs differ
SMALL_GROUP = 0.1  # of the average community's volume
K_MEANS_RUNS = 4
MIN_COSINE = 0.1  # between two runs' groups, for them to count as one community


def leiden_start(graph: Graph, k: int, random: np.random.Generator) -> Floats:
    """The average of several Leiden partitions, each merged down to K groups.

    Examples
    --------
    >>> import geonmf, networkx as nx, numpy as np
    >>> graph = geonmf.as_graph(nx.ring_of_cliques(3, 10))
    >>> leiden_start(graph, 3, np.random.default_rng(0)).sum(axis=0).tolist()
    [10.0, 10.0, 10.0]
    """
    leiden, resolution = Leiden(graph, random), max(LOWEST_RESOLUTION, k / 100)
    while (count := _group_count(graph, first := leiden.partition(resolution), k)) < k:
        if first.max() + 1 == len(first):  # every node is alone
            break
        resolution *= np.clip(k / max(count, 1), 1.3, 2)
    later = (resolution * RESOLUTION_STEP**run for run in range(1, run_count(graph)))
    merged = [merged_to(graph, each, k) for each in (first, *map(leiden.partition, later))]
    return average_partition(merged, k)


def k_means_start(
    graph: Graph, values: Floats, vectors: Floats, k: int, random: np.random.Generator
) -> Floats:
    """The average of several runs of k-means on the directions of many eigenvectors.

    More than K eigenvectors are given, since the first few may describe only some dense knots.
    Each is weighted by its squared eigenvalue, as two steps of a random walk would weight it.
    """
    rows = _directions(vectors * np.maximum(values, 0) ** 2)
    centres = (best_centres(rows[graph.degrees > 0], k, 1, random) for _ in range(K_MEANS_RUNS))
    return average_partition([nearest(rows, each) for each in centres], k)


def rotation_start(graph: Graph, values: Floats, vectors: Floats, k: int) -> Floats:
    """The first K eigenvectors, rotated so that each node lies along few axes, as in varimax.

    The axes maximise Σ max(cosine, 0)⁴, and a node's positive coordinates are its memberships.
    """
    points = vectors[:, :k] * np.sqrt(np.abs(values[:k]))
    directions = _directions(evenly_spaced(points[graph.degrees > 0], k))
    targets = _directions(points[successive_projection(points, k)])
    for _ in range(30):
        axes = nearest_rotation(targets)
        cosines = np.maximum(axes @ directions.T, 0)
        targets = (cosines * cosines * cosines) @ directions
    weights = np.maximum(points @ axes.T, 0)
    weights *= weights.sum(axis=0)
    return weights / np.maximum(weights.sum(axis=1, keepdims=True), 1e-300)


def average_partition(partitions: Sequence[Indices], k: int) -> Floats:
    """The mean of several partitions, in the K groups of the one that is most like the others.

    A group that has next to no node in common with its match is a different community, and is
    shared among those that its nodes are in. Otherwise two far ends of a graph could share a label.
    """
    runs = [indicators(each, k) for each in partitions]
    every = hstack(runs, format="csc")
    overlaps = (every.T @ every).toarray().reshape(len(runs), k, len(runs), k).swapaxes(1, 2)
    typical = overlaps.max(axis=3).sum(axis=(1, 2)).argmax()
    translations = []
    for counts in overlaps[:, typical]:
        own, sizes = counts.sum(axis=1), counts.sum(axis=0)
        matched = np.eye(k)[best_matching(counts)]
        same = np.vecdot(counts, matched) >= MIN_COSINE * np.sqrt(own * (matched @ sizes))
        translations.append(np.where(same[:, None], matched, counts / np.maximum(own, 1)[:, None]))
    return every.tocsr() @ np.vstack(translations) / len(runs)


def _group_count(graph: Graph, partition: Indices, k: int) -> float:
    """A small group counts as half, and a small component, which never merges, not at all."""
    weights = group_weights(graph, partition)
    volumes = weights.sum(axis=1)
    linked = volumes > weights.diagonal() * (1 + 1e-9)
    return float(np.where(volumes > SMALL_GROUP * volumes.sum() / k, 1, linked / 2).sum())


def _directions(rows: Floats) -> Floats:
    return rows / np.sqrt(np.maximum(squared_norms(rows), 1e-300))[:, None]
