"""Do the communities predict edges that the fit never saw, better than degrees alone do?"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import triu

from geonmf._support.arrays import Floats, Indices
from geonmf.errors import FitError
from geonmf.evaluate.resampling import without_edges
from geonmf.graph.graph import Graph
from geonmf.methods import MethodLike, run_method
from geonmf.methods.fit_record import Fit
from geonmf.model.sampler import pair_products

FOLDS = 10
ENOUGH_EDGES = 1000  # no more folds are run once this many have been held out
MAX_SCORED_EDGES = 20_000  # scored in one fold
STANDARD_ERRORS = 2.5


@dataclass(frozen=True)
class Prediction:
    """Each score is the chance that a hidden edge outranks a pair with no edge (the AUC)."""

    communities: float
    degrees: float
    standard_error: float  # of their difference
    edges: int  # how many were hidden

    @property
    def structure(self) -> bool:
        """Whether the communities do better by more than luck would explain."""
        return self.communities - self.degrees > STANDARD_ERRORS * self.standard_error

    @property
    def verdict(self) -> str:
        """The answer in a sentence, with its figures."""
        gain = (
            f"{self.communities - self.degrees:+.3f} ± {max(self.standard_error, 0.001):.3f} on "
            f"{self.edges:,} hidden edges"
        )
        if self.structure:
            return f"Yes: the communities predict better than degrees alone ({gain})."
        return (
            "No sign of structure: these communities predict no better than degrees alone "
            f"({gain}). They may be noise, or the graph may be too small to tell."
        )


def predict_held_out(graph: Graph, k: int, method: MethodLike, seed: int = 0) -> Prediction:
    """Hide a tenth of the edges, fit the rest, and rank the hidden ones against non-edges.

    The degrees-only model scores a pair d_i d_j. The communities multiply that by θ_i B θ_j over
    what those two rows would give with the average node, so they add only who links to whom. A
    fit's own `edge_probability` would instead fail on hubs for any method that ignores degrees.

    Parameters
    ----------
    graph : Graph
        If it is two-mode, only pairs across its sides count as non-edges.
    k, method, seed
        As for `fit`.

    Returns
    -------
    Prediction

    Raises
    ------
    FitError
        If the graph has too few edges or non-edges, or the method fails.

    Examples
    --------
    >>> import geonmf
    >>> graph = geonmf.as_graph(geonmf.simulate(400, 2, rho=0.2, alpha=0.1))
    >>> bool(predict_held_out(graph, 2, "refined").structure)
    True
    """
    edges, random = graph.edge_count, np.random.default_rng(seed)
    if edges < 2 * FOLDS:
        raise FitError(f"This check needs {2 * FOLDS} edges or more; the graph has {edges}.")
    wins, losses = [], []
    for hidden in np.array_split(random.permutation(edges), FOLDS):
        rest = without_edges(graph, hidden)
        scores = _pair_scores(graph, hidden, rest, run_method(rest, k, method, seed), random)
        wins.append([_share_below(high, low) for high, low in scores])
        losses.append([_share_below(low, high) for high, low in scores])
        if sum(len(fold[0]) for fold in wins) >= ENOUGH_EDGES:
            break

    # DeLong's variance for the difference of two areas under the curve.
    won, lost = np.hstack(wins), np.hstack(losses)
    variance = sum(np.var(ours - theirs) / len(ours) for ours, theirs in (won, lost))
    return Prediction(won[0].mean(), won[1].mean(), float(np.sqrt(variance)), won.shape[1])


def hidden_edge_score(
    graph: Graph, hidden: Indices, rest: Graph, fit: Fit, random: np.random.Generator
) -> float:
    """The AUC of `predict_held_out` for one fit of `rest = without_edges(graph, hidden)`."""
    with_communities, _ = _pair_scores(graph, hidden, rest, fit, random)
    return float(_share_below(*with_communities).mean())


def _pair_scores(
    graph: Graph, hidden: Indices, rest: Graph, fit: Fit, random: np.random.Generator
) -> list[list[Floats]]:
    """With the communities and then without: the scores of hidden edges, and of non-edges."""
    edges, scored = triu(graph.adjacency), hidden[:MAX_SCORED_EDGES]
    present = edges.row[scored], edges.col[scored]
    absent = _non_edges(graph, 5 * len(scored), random)
    degrees = np.diff(rest.adjacency.indptr)[:, None] + 1.0
    models = _factors(fit, degrees), (degrees, degrees)
    return [[pair_products(*model, *pairs) for pairs in (present, absent)] for model in models]


def _factors(fit: Fit, degrees: Floats) -> tuple[Floats, Floats]:
    """Two n × K matrices whose rows i and j have the pair's score as their product."""
    ends = degrees * fit.memberships
    first, second = (ends, ends) if fit.sides is None else (ends[fit.sides == x] for x in (0, 1))
    rows = ends @ fit.block / (fit.memberships @ fit.block @ second.sum(axis=0) + 1e-300)[:, None]
    return rows, ends / (fit.memberships @ (first.sum(axis=0) @ fit.block) + 1e-300)[:, None]


def _non_edges(graph: Graph, count: int, random: np.random.Generator) -> tuple[Indices, Indices]:
    n, size = len(graph.nodes), 4 * count + 100
    if graph.sides is None:
        rows, columns = random.integers(n, size=(2, size))
    else:
        rows, columns = (random.choice(np.flatnonzero(graph.sides == x), size) for x in (0, 1))
    absent = np.flatnonzero((rows != columns) & (graph.adjacency[rows, columns] == 0))[:count]
    if len(absent) < 5:
        raise FitError("Nearly every pair of nodes is joined, so there are no edges to predict.")
    return rows[absent], columns[absent]


def _share_below(scores: Floats, others: Floats) -> Floats:
    """For each score, the share of the others that it beats, with ties as a half."""
    ranked = np.sort(others)
    below = np.searchsorted(ranked, scores, "left") + np.searchsorted(ranked, scores, "right")
    return below / (2 * len(others))
