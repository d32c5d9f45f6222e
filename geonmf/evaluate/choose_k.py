"""How many communities a graph has: the last cliff in its spectrum that is above the noise.

Counting the eigenvalues above the noise is the Bethe Hessian test of Saade, Krzakala and Zdeborová
(2014). It is right on block models, but real networks have a long slope of small structures above
the noise. So, as Onatski (2010) does for factor models, a drop is judged by the slope after it.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from geonmf._support.arrays import Floats, Indices
from geonmf._support.blas import serial_blas
from geonmf.errors import whole_number
from geonmf.graph.conversion import as_graph
from geonmf.graph.graph import Graph
from geonmf.methods.spectral import eigenpairs
from geonmf.model.mmsb import MAX_COMMUNITIES

SLOPE = 8  # a cliff is a drop that is larger than this many following drops together
FIRST_LOOK = 12  # eigenvalues
RESOLUTION = 0.005  # smaller drops are within the eigensolver's error
MAX_DENSITY = 0.75  # past this, missing edges are too rare for the noise to keep falling with them


@dataclass(frozen=True, eq=False)
class Choice:
    """A suggested K with its evidence. Entry i of each array is about K = i + 1."""

    k: int
    runners_up: tuple[int, ...]  # up to three, best first
    reason: str
    strengths: Floats  # the K-th largest eigenvalue's magnitude
    threshold: float  # the strength that noise alone seldom passes
    cliffs: Floats  # the drop after that eigenvalue, over the next eight drops; a cliff is above 1

    @property
    def summary(self) -> str:
        return f"K = {self.k} is suggested. Why: {self.reason}"

    @property
    def candidates(self) -> Indices:
        return np.arange(1, len(self.strengths) + 1)


def choose_k(graph: Any, max_k: int = 30, seed: int = 0) -> Choice:
    """Suggest a number of communities, from 1 to `max_k`, for anything that `as_graph` takes."""
    max_k = whole_number("max_k", max_k, 2, MAX_COMMUNITIES)
    random = np.random.default_rng(whole_number("seed", seed, 0))
    given = as_graph(graph)
    if not given.edge_count:
        return Choice(1, (), "The graph has no edges.", np.zeros(1), 1.0, np.zeros(1))

    network = ranked(given)
    threshold = noise_threshold(network)
    with serial_blas:
        strengths = leading_strengths(network, FIRST_LOOK, random)
        above = int(np.count_nonzero(strengths > threshold))
        needed = (max_k if above == FIRST_LOOK else min(above, max_k)) + 1 + SLOPE
        if needed > FIRST_LOOK:
            strengths = leading_strengths(network, needed, random)
    above = int(np.count_nonzero(strengths > threshold))
    cliffs = cliff_heights(strengths)

    # The first eigenvalue reflects the degrees, so a drop after it says nothing against a second.
    drops = np.round(-np.diff(strengths, append=0) / RESOLUTION)
    eligible = sorted(range(min(above, max_k), 1, -1), key=lambda k: -drops[k - 1])
    at_cliffs = [k for k in eligible if cliffs[k - 1] > 1]
    k = max(at_cliffs or eligible[:1] or [1])
    nearly = [max(above, 1) + 1] if max(above, 1) < min(max_k, len(strengths)) else []
    runners_up = tuple(other for other in eligible + nearly if other != k)[:3]
    reason = explain(k, above, bool(at_cliffs), max_k)
    return Choice(k, runners_up, reason, strengths[:max_k], threshold, cliffs[:max_k])


def ranked(graph: Graph) -> Graph:
    """The linked nodes, with ranks for weights, so that no few heavy edges pass for a community.

    The ranks are scaled so that Σw² = Σw, as for edges of weight 1, whose noise they then share.
    """
    linked = np.flatnonzero(graph.degrees)
    adjacency = graph.adjacency[linked][:, linked]
    levels, counts = np.unique(adjacency.data, return_counts=True)
    ranks = np.cumsum(counts) - counts / 2
    ranks *= (counts @ ranks) / (counts @ ranks**2)
    weights = ranks[np.searchsorted(levels, adjacency.data)]
    matrix = csr_array((weights, adjacency.indices, adjacency.indptr), shape=adjacency.shape)
    return Graph(matrix, range(len(linked)))


def leading_strengths(graph: Graph, count: int, random: np.random.Generator) -> Floats:
    """The largest |eigenvalues| of r D'^(−1/2) A D'^(−1/2), where D' = D + (r² − 1) I.

    With r² = Σd²/Σd − 1 the noise of a sparse graph ends at 1, whatever its hubs. Each eigenvalue
    past ±1 is a negative one of the Bethe Hessian D' ∓ rA.
    """
    degrees = graph.degrees
    r_squared = max(degrees @ degrees / degrees.sum() - 1, 1)
    scale = r_squared**0.25 / np.sqrt(degrees + r_squared - 1)
    values = eigenpairs(graph, count, random, by_magnitude=True, scale=scale)[0]
    # A has no self-loops, which lowers every eigenvalue by about the missing diagonal.
    lift = _density(graph) * np.sqrt(r_squared) / (degrees.mean() + r_squared - 1)
    return -np.sort(-np.abs(values + lift))


def noise_threshold(graph: Graph) -> float:
    """The edge of the noise, √(1 − density), raised to the 99% point of its Tracy–Widom law."""
    edge = np.sqrt(1 - min(_density(graph), MAX_DENSITY))
    return float(edge * (1 + len(graph.nodes) ** (-2 / 3)))


def cliff_heights(strengths: Floats) -> Floats:
    """Each drop over the SLOPE drops after it, with zeros for eigenvalues past the last."""
    padded = np.pad(strengths, (0, SLOPE + 1))
    following = padded[1 : len(strengths) + 1]
    heights = (strengths - following) / np.maximum(following - padded[SLOPE + 1 :], RESOLUTION)
    heights[-1] = 0  # nothing is known to follow the last
    return heights


def explain(k: int, above: int, at_cliff: bool, max_k: int) -> str:
    if k == 1:
        return "No eigenvalue after the first stands above the noise, so no communities show."
    if k == above:
        return f"{k} eigenvalues stand above the noise, and the rest lie within it."
    many = f"More than {max_k}" if above > max_k else str(above)
    if at_cliff:
        return f"{many} eigenvalues stand above the noise, but their last cliff comes after {k}."
    return (
        f"{many} eigenvalues stand above the noise with no cliff among them, so {k}, after "
        "which they drop most, is only a starting point."
    )


def _density(graph: Graph) -> float:
    return float(graph.degrees.mean() / (len(graph.nodes) - 1))
