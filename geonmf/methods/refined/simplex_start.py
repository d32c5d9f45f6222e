"""The start from geometry: a simplex's corners give α, B and each node's first position."""

from dataclasses import dataclass

import numpy as np

from geonmf._support.arrays import Floats, Indices
from geonmf.graph.graph import Graph
from geonmf.methods.refined.embedding import NoisyEmbedding
from geonmf.methods.refined.posterior import EQUAL_FACTORS, Parameters, Posterior
from geonmf.methods.refined.simplex_likelihood import likeliest_simplex
from geonmf.methods.simplex import condition_number, successive_projection
from geonmf.model.dirichlet import dirichlet_by_moments

TOLERANCES = (1, 0.005)  # a rough search comes first, since the noise depends on the corners
FLAT_CONDITION = 1e4  # corners are not moved to a flatter simplex than this
MIN_VARIANCE = 1e-6


@dataclass(frozen=True, eq=False)
class Simplex:
    """Corners C, with the rates and the noise in their coordinates y = C⁻¹x."""

    corners: Floats  # C, a corner to a column
    rates: Floats  # R = Cᵀ E C
    noise: Floats  # for each corner, the K × K covariance of a point there
    factor_variance: float  # of the degree factors: 1/ν

    def project(self, points: Floats) -> tuple[Floats, Floats]:
        """(y on the plane Σy = 1, s) for K × n points.

        A point is off the plane by its degree factor s and by noise, in proportion to their
        variances. The noise is taken out by regression on the height Σy.
        """
        raw = np.linalg.inv(self.corners) @ points
        heights = raw.sum(axis=0)
        covariances = self.noise.sum(axis=2).T @ _clipped(raw)  # of y with the height
        variances = covariances.sum(axis=0)
        by_factor = self.factor_variance / (self.factor_variance + variances)
        factors = np.maximum(1 + (heights - 1) * by_factor, 0.05)
        return (raw - covariances * ((heights - factors) / variances)) / factors, factors

    def point_noise(self, points: Floats, factors: Floats) -> Floats:
        """For each face and projected point, the deviation across the face of a point on it."""
        memberships, with_height = _clipped(points), self.noise.sum(axis=2)
        others = 1 - np.eye(len(points))
        at_corners = np.einsum("caa->ca", self.noise), with_height, with_height.sum(axis=1)[:, None]
        rest = others @ memberships
        across, shared, height = ((others * each.T) @ memberships / rest for each in at_corners)
        return np.sqrt(np.maximum(across - shared**2 / height, MIN_VARIANCE) / factors)

    def face_noise(self, sizes: Floats) -> Floats:
        """The covariance of a projected point at the middle of each face."""
        middles = sizes * (1 - np.eye(len(sizes)))
        noise = np.tensordot(middles / middles.sum(axis=1, keepdims=True), self.noise, 1)
        shared = noise.sum(axis=2)
        noise -= shared[:, :, None] * shared[:, None] / shared.sum(axis=1)[:, None, None]
        return noise + MIN_VARIANCE * (1 + np.abs(noise).max()) * np.eye(len(sizes))


def simplex_start(
    graph: Graph, embedding: NoisyEmbedding, degree_correction: bool
) -> tuple[Parameters, Posterior]:
    """Fit a simplex to the embedded nodes, and read the model and the memberships off it.

    Parameters
    ----------
    graph : Graph
    embedding : NoisyEmbedding
        From `embed_nodes`.
    degree_correction : bool
        Whether each node has a degree factor of its own.

    Returns
    -------
    parameters : Parameters
        ρB, α and ν.
    start : Posterior
        For `update_posterior` to start from.

    Examples
    --------
    >>> import geonmf, numpy as np
    >>> from geonmf.methods.refined.embedding import embed_nodes
    >>> sample = geonmf.simulate(1000, k=3, rho=0.5)
    >>> graph = geonmf.as_graph(sample)
    >>> _, start = simplex_start(graph, embed_nodes(graph, 3, np.random.default_rng(0)), False)
    >>> geonmf.recovery_error(start.memberships, sample.memberships) < 0.1
    True
    """
    degrees, sample = graph.degrees, embedding.sampled_points
    lengths = degrees[embedding.sampled] + embedding.regularization if degree_correction else 1
    simplex = _simplex(rough_corners(sample / lengths), embedding, degree_correction)
    alpha = dirichlet_by_moments(_clipped(simplex.project(sample)[0]).T)
    for tolerance in TOLERANCES:
        points, factors = simplex.project(sample)
        noise = simplex.point_noise(points, factors), simplex.face_noise(alpha)
        basis, alpha = likeliest_simplex(points, *noise, alpha, tolerance)
        if condition_number(basis) < FLAT_CONDITION:
            simplex = _simplex(simplex.corners @ np.linalg.inv(basis), embedding, degree_correction)

    memberships, factors = _first_memberships(simplex, alpha, embedding)
    totals, values = memberships @ factors, embedding.values * embedding.reliability
    pure_degrees = simplex.corners.T @ (values * embedding.points.sum(axis=1))
    pure_degrees = np.maximum(pure_degrees, degrees.mean() / 1000)
    rates = _balanced(simplex.rates, totals, pure_degrees * degrees.sum() / (pure_degrees @ totals))
    if not degree_correction:  # no node links to itself; degree factors would make up for that
        rates /= max(1 - np.vdot(rates @ memberships, memberships) / degrees.sum(), 0.5)
    parameters = Parameters(rates, alpha, 1 / simplex.factor_variance)
    return parameters, Posterior(memberships.T, factors, np.zeros(memberships.T.shape))


def rough_corners(points: Floats) -> Floats:
    """The corners of successive projection, each moved to the mean of its `outermost` points."""
    whitened = np.linalg.svd(points, full_matrices=False)[2]
    corners = points[:, successive_projection(whitened.T, len(points))]
    for _ in range(4):
        moved = points[:, outermost(np.linalg.pinv(corners) @ points)].mean(axis=2)
        if condition_number(moved) > FLAT_CONDITION:
            break
        corners = moved
    return corners


def outermost(weights: Floats) -> Indices:
    """For each row of K × n weights, the positions of its largest: a fifth of a community."""
    count = max(1, weights.shape[1] // (5 * len(weights)))
    return np.argpartition(-weights, count - 1, axis=1)[:, :count]


def _first_memberships(
    simplex: Simplex, alpha: Floats, embedding: NoisyEmbedding
) -> tuple[Floats, Floats]:
    """Each node near its posterior mean under the prior y^α and the noise at the faces."""
    points, factors = simplex.project(embedding.points)
    variances = alpha * np.einsum("aaa->a", simplex.face_noise(alpha))
    memberships = _clipped(points + np.sqrt(points**2 + 4 * variances[:, None] / factors))
    sizes = np.maximum(points @ embedding.reached, 1)  # unbiased, as nothing is clipped yet
    sizes /= sizes.sum()
    memberships[:, ~embedding.reached] = sizes[:, None]
    for _ in range(3):
        memberships *= (sizes / memberships.mean(axis=1))[:, None]
        memberships /= memberships.sum(axis=0)
    return memberships, factors


def _simplex(corners: Floats, embedding: NoisyEmbedding, degree_correction: bool) -> Simplex:
    corners = corners / _heights(corners, embedding, degree_correction)
    inverse = np.linalg.inv(corners)
    points, terms = inverse @ embedding.sampled_points, inverse @ embedding.edge_terms
    rates = corners.T * (embedding.values * embedding.reliability) @ corners
    chances = np.maximum(rates @ points, np.abs(rates).max() / 1000)  # from corners to nodes
    variances = chances if degree_correction else chances * np.maximum(1 - chances, 0.1)
    noise = np.array([(terms * row) @ terms.T for row in variances])
    noise += MIN_VARIANCE * np.eye(len(corners))
    unexplained = points.sum(axis=0).var() * (1 - 1 / max(embedding.dispersion, 1))
    return Simplex(corners, rates, noise, max(degree_correction * unexplained, 1 / EQUAL_FACTORS))


def _heights(corners: Floats, embedding: NoisyEmbedding, degree_correction: bool) -> Floats:
    """How far along its ray each corner is: 1 where its community's mean degree factor is 1."""
    heights = embedding.plane @ corners
    if not degree_correction and (heights > 0).all():
        return heights
    points, heights = np.linalg.inv(corners) @ embedding.sampled_points, np.ones(len(corners))
    for _ in range(3):
        weights = np.maximum(points * heights[:, None], 0)
        memberships = _clipped(weights)
        totals = memberships @ weights.sum(axis=0)
        means = np.maximum(totals / memberships.sum(axis=1), 1e-9)
        regressed = np.linalg.lstsq(memberships @ memberships.T, totals)[0]
        heights /= np.clip(regressed, means / 3, means * 3)
    return heights


def _balanced(rates: Floats, totals: Floats, degrees: Floats) -> Floats:
    """`rates` made positive, then scaled on both sides so that pure nodes expect these degrees."""
    rates = np.maximum(rates + rates.T, 1e-4 * np.abs(rates).max())
    for _ in range(20):
        scale = np.sqrt(degrees / (rates @ totals))
        rates = rates * np.outer(scale, scale)
    return rates


def _clipped(points: Floats) -> Floats:
    """K × n points moved onto the simplex, and just inside it."""
    memberships = np.maximum(points, 1e-6)
    return memberships / memberships.sum(axis=0)
