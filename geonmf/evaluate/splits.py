"""How communities split as K rises, and which of them survive a resampling of the edges."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import product
from math import ceil

import numpy as np

from geonmf._support.arrays import Floats, Indices
from geonmf.errors import FitError
from geonmf.evaluate.held_out import hidden_edge_score
from geonmf.evaluate.members import leaders, main_communities
from geonmf.evaluate.resampling import without_edges
from geonmf.graph.graph import Graph
from geonmf.methods import MethodLike, run_method
from geonmf.methods.fit_record import Fit
from geonmf.methods.matching import best_matching

RESAMPLES = 3
LEFT_OUT = 0.2  # of the edges, in each resample
STABLE = 0.6  # the least Jaccard index that Hennig takes for a pattern in the data
LEVELS = 10
NAMED = 3  # leaders kept for each community


@dataclass(frozen=True, eq=False)
class Level:
    """What is kept of the fit at one K."""

    k: int
    main: Indices  # each node's main community, or −1
    leaders: list[Indices]
    similarities: tuple[Floats, ...] = ()  # for each resample, each community's Jaccard index
    scores: tuple[float, ...] = ()  # for each resample, the AUC on the edges left out

    @property
    def evidence(self) -> float | None:
        """How well this K predicts the edges left out: 0.5 is luck. None until it is known."""
        return float(np.mean(self.scores)) if self.scores else None

    @property
    def stability(self) -> Floats | None:
        """For each community, from 0 to 1; None until a resample has been fitted."""
        return np.mean(self.similarities, axis=0) if self.similarities else None


def ks_around(k: int, most: int, *suggested: int) -> list[int]:
    """About ten values from 2 to twice `k` or `most`, with `k`, its neighbours and `suggested`.

    Examples
    --------
    >>> ks_around(3, 50), ks_around(30, 50)
    ([2, 3, 4, 5, 6, 7, 8], [2, 3, 5, 8, 13, 20, 29, 30, 31, 32, 50])
    """
    top = max(8, 2 * k)
    steps = np.geomspace(2, max(2, min(top, most)), LEVELS - 2).round().astype(int).tolist()
    ks = {*(range(2, top + 1) if top <= LEVELS + 2 else steps), k - 1, k, k + 1, *suggested}
    return sorted(x for x in ks if 2 <= x <= most)


def split_steps(ks: Sequence[int], resamples: int = RESAMPLES) -> int:
    """How many items `split_levels` yields."""
    return len(ks) * (1 + resamples)


def split_levels(
    graph: Graph,
    ks: Sequence[int],
    method: MethodLike = "refined",
    seed: int = 0,
    resamples: int = RESAMPLES,
    known: Sequence[Fit] = (),
) -> Iterator[tuple[Level, ...]]:
    """Fit each K, then fit each again with a fifth of the edges left out, yielding after every fit.

    A community's stability is the Jaccard index between its members and those of the community
    that it is paired with in a refit, averaged over the resamples. The evidence for a K is the
    chance that its refits rank an edge that was left out above a pair with no edge.

    Parameters
    ----------
    graph : Graph
    ks : sequence of int
        A K at which the method has no answer is left out.
    method, seed
        As for `fit`.
    resamples : int
    known : sequence of Fit
        Fits of this graph that need not be made again.

    Yields
    ------
    tuple of Level
        All that is known so far, by rising K.

    References
    ----------
    Hennig (2007). Cluster-wise assessment of cluster stability.
    Zappia and Oshlack (2018). Clustering trees.

    Examples
    --------
    >>> import geonmf
    >>> graph = geonmf.as_graph(geonmf.simulate(300, 2, rho=0.3, alpha=0.05))
    >>> *_, (two, three) = split_levels(graph, [2, 3], resamples=1)
    >>> bool(two.stability.min() > 0.9 > three.stability.min())
    True
    """
    levels: dict[int, Level] = {}
    ks, fits = sorted(ks), {fit.k: fit for fit in known}
    for k in ks:
        with suppress(FitError):
            fit = fits.get(k) or run_method(graph, k, method, seed)
            named = leaders(fit, graph.degrees, NAMED, side=1)
            levels[k] = Level(k, main_communities(fit), named)
        yield tuple(levels.values())

    for resample, k in product(range(resamples), ks):
        if k in levels:
            random = np.random.default_rng([seed, resample])  # the same edges and pairs at every K
            levels[k] = _with_resample(levels[k], graph, method, seed, random)
        yield tuple(levels.values())


def _with_resample(
    level: Level, graph: Graph, method: MethodLike, seed: int, random: np.random.Generator
) -> Level:
    hidden = random.permutation(graph.edge_count)[: ceil(LEFT_OUT * graph.edge_count)]
    k, rest = level.k, without_edges(graph, hidden)
    found, scores = np.zeros(k), level.scores
    with suppress(FitError):  # the method has no answer, or the graph has no pair without an edge
        fit = run_method(rest, k, method, seed)
        jaccard = jaccard_indices(shared_members(level.main, main_communities(fit), (k, k)))
        found = jaccard[np.arange(k), best_matching(jaccard)]
        scores += (hidden_edge_score(graph, hidden, rest, fit, random),)
    return replace(level, similarities=(*level.similarities, found), scores=scores)


def shared_members(first: Indices, second: Indices, shape: tuple[int, int]) -> Floats:
    """How many nodes have each pair of main communities in two fits."""
    both = (first >= 0) & (second >= 0)
    cells = np.ravel_multi_index((first[both], second[both]), shape)
    return np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape).astype(float)


def jaccard_indices(shared: Floats) -> Floats:
    """From `shared_members`: the members of both communities, over the members of either."""
    return shared / (shared.sum(axis=1, keepdims=True) + shared.sum(axis=0) - shared).clip(1)
