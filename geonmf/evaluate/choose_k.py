"""How many communities a graph has: by a cliff in its spectrum, or else by description length."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from geonmf._support.arrays import Floats, Indices
from geonmf._support.blas import serial_blas
from geonmf.errors import whole_number
from geonmf.graph.conversion import as_graph
from geonmf.graph.graph import Graph
from geonmf.methods import bethe_hessian
from geonmf.methods.bethe_hessian import CLEAR_CLIFF, SLOPE
from geonmf.methods.partitions import Leiden, description_length_saved, merge_steps, run_count
from geonmf.methods.spectral import eigenpairs
from geonmf.methods.triangles import extra_common_neighbours, most_for_communities
from geonmf.methods.weights import normalize_weights
from geonmf.model.mmsb import MAX_COMMUNITIES

DEFAULT_MAX_K = 100  # the most that the default method fits
TOLERANCE = 0.01
# Eigenvalues within the noise are the slow ones to find, and in a large graph they are all alike.
LARGE_EDGES, FEW_WITHIN_NOISE, ROUGH_TOLERANCE = 100_000, 2, 0.02
RESOLUTION_GROWTH = 1.2  # from one run of Leiden to the next
NEARLY_BEST = 0.97  # of the largest saving: more communities would add only detail


@dataclass(frozen=True, eq=False)
class Choice:
    """A suggested K with its evidence.

    Attributes
    ----------
    k : int
    runners_up : tuple of int
        Up to three others, best first.
    reason : str
        Why, in one sentence.
    strengths : array
        The magnitudes of the leading eigenvalues: entry i is about K = i + 1. Only as many are
        computed as the choice needs, which on a real network may be fewer than `k`.
    threshold : float
        The strength that noise alone seldom passes.
    cliffs : array
        The drop after each eigenvalue, over the next eight drops. A cliff is above 1.
    """

    k: int
    runners_up: tuple[int, ...]
    reason: str
    strengths: Floats
    threshold: float
    cliffs: Floats

    @property
    def summary(self) -> str:
        """The suggestion and its reason."""
        return f"K = {self.k} is suggested. Why: {self.reason}"

    @property
    def candidates(self) -> Indices:
        """The K that each entry of `strengths` and `cliffs` is about."""
        return np.arange(1, len(self.strengths) + 1)


def choose_k(graph: Any, max_k: int = DEFAULT_MAX_K, seed: int = 0) -> Choice:
    """Suggest a number of communities.

    If a few eigenvalues stand above the noise and end in a cliff, as in a block model, K is their
    number. A real network has a long slope of them instead. Then K is the fewest groups that
    shorten the graph's description by nearly as much as any number does.

    Parameters
    ----------
    graph : Graph, or anything that `as_graph` takes
    max_k : int
        The search starts small, and widens up to this as the evidence asks.
    seed : int

    Returns
    -------
    Choice
        Its `k` is 1 if the graph shows no communities.

    References
    ----------
    Saade, Krzakala and Zdeborová, "Spectral Clustering of Graphs with the Bethe Hessian", 2014.

    Examples
    --------
    >>> import geonmf
    >>> geonmf.choose_k(geonmf.simulate(n=600, k=4, rho=0.5)).k
    4
    """
    max_k = whole_number("max_k", max_k, 2, MAX_COMMUNITIES)
    random = np.random.default_rng(whole_number("seed", seed, 0))
    given = as_graph(graph)
    if not given.edge_count:
        return Choice(1, (), "The graph has no edges.", np.zeros(1), 1.0, np.zeros(1))

    network = normalize_weights(given)
    threshold = bethe_hessian.noise_threshold(network)
    with serial_blas:
        strengths = leading_strengths(network, threshold, max_k, random)
    cliffs, above = bethe_hessian.cliff_heights(strengths), int(np.sum(strengths > threshold))
    others = sorted(range(2, min(above + 1, max_k, len(cliffs)) + 1), key=lambda k: -cliffs[k - 1])
    clear = [k for k in others if k <= above and cliffs[k - 1] > CLEAR_CLIFF]
    if above <= 1:
        k, reason = 1, "No eigenvalue after the first stands above the noise: no communities show."
    elif above in others and (above == 2 or cliffs[above - 1] > 1):
        k, reason = above, f"{above} eigenvalues stand above the noise, and the rest lie within it."
    elif clear:
        k = max(clear)
        reason = f"More eigenvalues stand above the noise, but their last cliff comes after {k}."
    else:
        at_most = min(above, max_k) if above < len(strengths) else max_k
        k, *others = _ranked(savings_by_k(network, at_most, random))
        reason = (
            f"The eigenvalues above the noise end in no cliff, and {k} groups describe the graph "
            "about as briefly as any number."
        )
        if above > max_k and k >= NEARLY_BEST * max_k:
            reason = f"More than {max_k} eigenvalues stand above the noise: K is at its limit."
    runners_up = tuple(other for other in others if other != k)[:3]
    return Choice(k, runners_up, reason, strengths[:max_k], threshold, cliffs[:max_k])


def leading_strengths(
    graph: Graph, threshold: float, max_k: int, random: np.random.Generator
) -> Floats:
    """The leading eigenvalues' magnitudes, with more taken until they are well into the noise.

    They would not soon reach it in a graph with more triangles than `max_k` communities explain.
    """
    large, one_mode = graph.edge_count > LARGE_EDGES, graph.sides is None
    within, tolerance = (FEW_WITHIN_NOISE, ROUGH_TOLERANCE) if large else (SLOPE + 1, TOLERANCE)
    scale, count = bethe_hessian.bethe_scale(graph), 4 + within
    while True:
        values, vectors = eigenpairs(
            graph, count, random, by_magnitude=one_mode, scale=scale, tolerance=tolerance
        )
        strengths = bethe_hessian.strengths(graph, values if one_mode else values.clip(0), vectors)
        above = int(np.count_nonzero(strengths > threshold))
        if count >= min(above, max_k) + within:
            return strengths
        bound = most_for_communities(graph, max_k)
        if count > SLOPE and above == count and extra_common_neighbours(graph, bound, random):
            return strengths
        count = min(above if above < count else 2 * count, max_k) + within


def savings_by_k(graph: Graph, max_k: int, random: np.random.Generator) -> Floats:
    """Entry K is the best `description_length_saved` found with K groups, or −∞.

    Each of a few Leiden partitions, ever finer, is merged step by step, which tries every K.
    """
    leiden, savings = Leiden(graph, random), np.full(max_k + 1, -np.inf)
    for run in range(run_count(graph)):
        partition = leiden.partition(RESOLUTION_GROWTH**run)
        sizes = np.bincount(partition)
        for merged in merge_steps(graph, partition):
            if 2 <= (k := np.count_nonzero(merged.volumes)) <= max_k:
                savings[k] = max(savings[k], description_length_saved(graph, merged, sizes))
    return savings


def _ranked(savings: Floats) -> list[int]:
    """The fewest groups that save nearly the most; then the best, and a coarser and a finer K."""
    best = max(2, int(savings.argmax()))

    def fewest(share: float) -> int:
        return max(2, int(np.argmax(savings >= savings[best] - (1 - share) * abs(savings[best]))))

    k = fewest(NEARLY_BEST) if np.isfinite(savings[best]) else 2
    return list(dict.fromkeys([k, best, fewest(0.9), min(k + 1, len(savings) - 1)]))
