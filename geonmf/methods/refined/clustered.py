"""Graphs whose edges come in cliques, which the model's independent edges cannot describe.

Two things go wrong on them. The leading eigenvectors may describe a few cliques and not the
communities, so several fits are averaged. And a node's own edges may all tell one story (one paper,
one household), so its wider neighbourhood gets a say.
"""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from geonmf._support.arrays import Floats, Mask
from geonmf._support.threads import spread
from geonmf.graph.graph import Graph
from geonmf.methods.matching import best_matching
from geonmf.methods.refined.cloud import Embedding, embed
from geonmf.methods.refined.corners import dirichlet_by_moments
from geonmf.methods.refined.posterior import EDGE_COST, Beliefs, Model, balanced, sweep
from geonmf.methods.simplex import nearest_rotation, squared_norms, successive_projection

GLANCE, PATHS = 3000, 40_000  # paths sampled to count triangles: in a large graph, a few first
MATERIAL = 0.1  # a rise in the log-odds that a path closes, below which the model will do
SIGNIFICANT = 4  # standard errors
PADDINGS = (1, 4, 16, 64)  # τ over the mean degree: larger ones look past small cliques
SWEEPS = 6
CROSS_LINKS = 0.01  # B off its diagonal, while the communities are being sought
LONGEST_WALK = 20


@dataclass(frozen=True, eq=False)
class Consensus:
    model: Model
    beliefs: Beliefs
    reached: Mask
    steps: int  # of the walk


def triangle_excess(
    graph: Graph, model: Model, beliefs: Beliefs, random: np.random.Generator
) -> float | None:
    """How many times more often than the model says a path i – j – l closes, if clearly more."""
    looks = [(GLANCE, SIGNIFICANT / 2)] if graph.edge_count > PATHS else []
    for count, errors in [*looks, (PATHS, SIGNIFICANT)]:
        closed, chances, repeats = _closed_paths(graph, model, beliefs, count, random)
        excess = closed - chances.sum()
        variance = 1 + np.sum(chances * np.maximum(1 - chances, 0.25))  # p̂ near 1 is not that sure
        if excess < max(errors * np.sqrt(repeats * variance), MATERIAL * variance):
            return None
    return float(closed / chances.sum())


def _closed_paths(
    graph: Graph, model: Model, beliefs: Beliefs, count: int, random: np.random.Generator
) -> tuple[float, Floats, float]:
    """Of `count` random paths: how many are closed, each one's chance of it, and how often the
    sample is expected to meet any one triangle that it meets."""
    matrix = graph.adjacency
    entries = np.sort(random.integers(matrix.nnz, size=count, dtype=matrix.indptr.dtype))
    firsts, middles = np.searchsorted(matrix.indptr, entries, "right") - 1, matrix.indices[entries]
    lasts = matrix.indices[random.integers(matrix.indptr[middles], matrix.indptr[middles + 1])]
    firsts, lasts = firsts[firsts != lasts], lasts[firsts != lasts]
    if not len(firsts):
        return 0, np.zeros(0), 1
    ends = [beliefs.memberships[rows] * beliefs.factors[rows, None] for rows in (firsts, lasts)]
    heaviest = matrix.data.max()
    chances = np.minimum(np.einsum("ia,ia->i", ends[0] @ model.rates, ends[1]) / heaviest, 1)
    sizes = np.diff(matrix.indptr).astype(float)
    repeats = 1 + 6 * len(firsts) / np.einsum("i,i", sizes, sizes - 1)
    return float(matrix[firsts, lasts].sum() / heaviest), chances, float(repeats)


def consensus(graph: Graph, k: int, random: np.random.Generator) -> Consensus:
    """Raises FitError unless the graph has k positive eigenvalues."""
    degrees = graph.degrees
    factors = degrees / degrees.mean()
    shape = 1 / max(factors.var() - 1 / degrees.mean(), 1e-3)
    model = Model(np.eye(k), np.full(k, 1 / k), shape)
    embeddings = [embed(graph, k, random, x * degrees.mean(), signed=False) for x in PADDINGS]
    reached = np.any([embedding.reached for embedding in embeddings], axis=0)
    cost = SWEEPS * EDGE_COST * graph.adjacency.nnz
    fits = spread(partial(_assortative_fit, graph, model), embeddings, cost)
    best = max(fits, key=lambda fit: _persistence(graph, fit.memberships)).memberships
    orders = [best_matching(best.T * degrees @ fit.memberships) for fit in fits]
    rows = np.array([fit.memberships[:, order] for fit, order in zip(fits, orders, strict=True)])
    average = rows.mean(axis=0)

    # A lazy walk leaves its community after about this many steps.
    steps = round(2 / max(1 - _persistence(graph, average), 2 / LONGEST_WALK))
    walked = average
    for _ in range(steps):
        walked = (walked + _neighbours_mean(graph, walked)) / 2
    memberships = _stretched(walked, np.vdot(average, average))

    within = [fit.variances[:, order] for fit, order in zip(fits, orders, strict=True)]
    variances = (within + (rows - memberships) ** 2).mean(axis=0)
    factors = (shape + degrees) / (shape + degrees.mean())
    model = replace(
        model,
        rates=_fitted_rates(graph, memberships, factors),
        alpha=dirichlet_by_moments(memberships),
    )
    return Consensus(model, Beliefs(memberships, factors, variances, SWEEPS, True), reached, steps)


def _assortative_fit(graph: Graph, model: Model, embedding: Embedding) -> Beliefs:
    """Sweeps with degree factors and a nearly diagonal B, from axes along the cloud's arms."""
    degrees, k = graph.degrees, len(model.alpha)
    points = embedding.points.T * np.sqrt(embedding.values)
    axes = _arms(points / np.sqrt(embedding.padded_degrees)[:, None])
    weights = np.maximum(points @ axes.T, 1e-30)
    weights *= weights.sum(axis=0)
    counts = weights * (degrees / weights.sum(axis=1))[:, None] + model.alpha
    memberships = counts / counts.sum(axis=1, keepdims=True)
    beliefs = Beliefs(memberships, degrees / degrees.mean(), np.zeros_like(memberships))
    for _ in range(SWEEPS):
        roots = np.sqrt(degrees @ beliefs.memberships) / (beliefs.factors @ beliefs.memberships)
        rates = np.outer(roots, roots) * (np.eye(k) + CROSS_LINKS)
        beliefs = sweep(graph, replace(model, rates=rates), beliefs)
    return beliefs


def _arms(points: Floats) -> Floats:
    """Orthonormal axes that the points' directions lie along: they maximise Σ max(cosine, 0)⁴."""
    directions = points / np.sqrt(np.maximum(squared_norms(points), 1e-300))[:, None]
    targets = directions[successive_projection(points, points.shape[1])]
    for _ in range(30):
        axes = nearest_rotation(targets)
        cosines = np.maximum(axes @ directions.T, 0)
        targets = (cosines * cosines * cosines) @ directions
    return axes


def _neighbours_mean(graph: Graph, rows: Floats) -> Floats:
    degrees = graph.degrees[:, None]
    return np.divide(graph.multiply(rows), degrees, out=rows.copy(), where=degrees > 0)


def _persistence(graph: Graph, memberships: Floats) -> float:
    """The correlation of the memberships at the two ends of an edge."""
    centred = memberships - graph.degrees @ memberships / graph.degrees.sum()
    variance = graph.degrees @ squared_norms(centred)
    return float(np.vdot(centred, graph.multiply(centred)) / max(variance, 1e-300))


def _stretched(rows: Floats, purity: float) -> Floats:
    """Averaging draws rows inwards: move them out, within the simplex, until Σθ² = `purity`."""
    middle = rows.mean(axis=0)
    low, high = 1.0, 10.0
    for _ in range(10):
        stretch = (low + high) / 2
        moved = _nearest_on_simplex(middle + stretch * (rows - middle))
        low, high = (stretch, high) if np.vdot(moved, moved) < purity else (low, stretch)
    return moved


def _nearest_on_simplex(rows: Floats) -> Floats:
    """The Euclidean projection: lower each row until its positive part sums to 1."""
    sums = np.sort(rows, axis=1)[:, ::-1].cumsum(axis=1)
    drops = ((sums - 1) / np.arange(1, rows.shape[1] + 1)).max(axis=1, keepdims=True)
    return np.maximum(rows - drops, 0)


def _fitted_rates(graph: Graph, memberships: Floats, factors: Floats) -> Floats:
    """The full R by least squares, given the memberships."""
    inverse = np.linalg.pinv(memberships.T * factors @ memberships, 1e-6)
    rates = inverse @ memberships.T @ graph.multiply(memberships) @ inverse
    totals = factors @ memberships + 1e-9
    return balanced(
        rates, totals, (graph.degrees @ memberships + 1e-9 * graph.degrees.mean()) / totals
    )
