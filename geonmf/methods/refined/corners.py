"""From the cloud to a model: its corners, and with them α, B and each node's first position."""

from dataclasses import dataclass

import numpy as np

from geonmf._support.arrays import Floats, Indices
from geonmf.methods.refined.blur import likeliest_simplex
from geonmf.methods.refined.cloud import Cloud
from geonmf.methods.refined.posterior import RIGID, Beliefs, Model, balanced
from geonmf.methods.simplex import condition_number, successive_projection

SLACKS = (1, 0.005)  # a rough search comes first, since the noise depends on where the corners are
FLAT = 1e4  # a condition number at which corners are not moved further
FAINTEST_NOISE = 1e-6  # a variance


@dataclass(frozen=True, eq=False)
class Frame:
    """The cloud in the coordinates y = C⁻¹x of some corners C."""

    corners: Floats  # C, a corner to a column
    rates: Floats  # R = Cᵀ E C
    noise: Floats  # for each corner, the K × K covariance of a point there
    factor_variance: float  # 1/ν

    def flattened(self, points: Floats) -> tuple[Floats, Floats]:
        """(y on the plane Σy = 1, s). A point is off the plane by its degree factor s and by noise,
        in proportion to their variances; the noise is taken out along the line that it came by."""
        raw = np.linalg.inv(self.corners) @ points
        heights = raw.sum(axis=0)
        drift = self.noise.sum(axis=2).T @ _clipped(raw)
        variances = drift.sum(axis=0)
        trust = self.factor_variance / (self.factor_variance + variances)
        factors = np.maximum(1 + (heights - 1) * trust, 0.05)
        return (raw - drift * ((heights - factors) / variances)) / factors, factors

    def spreads(self, points: Floats, factors: Floats) -> Floats:
        """For each flattened point and face, the deviation across the face of a point on it."""
        memberships, drift = _clipped(points), self.noise.sum(axis=2)
        others = 1 - np.eye(len(points))
        rest = others @ memberships
        across, shared, upward = (
            (others * at_corners.T) @ memberships / rest
            for at_corners in (np.einsum("caa->ca", self.noise), drift, drift.sum(axis=1)[:, None])
        )
        return np.sqrt(np.maximum(across - shared**2 / upward, FAINTEST_NOISE) / factors)

    def face_noise(self, sizes: Floats) -> Floats:
        """The covariance of a flattened point at the middle of each face."""
        middles = sizes * (1 - np.eye(len(sizes)))
        noise = np.tensordot(middles / middles.sum(axis=1, keepdims=True), self.noise, 1)
        drift = noise.sum(axis=2)
        noise -= drift[:, :, None] * drift[:, None] / drift.sum(axis=1)[:, None, None]
        return noise + FAINTEST_NOISE * (1 + np.abs(noise).max()) * np.eye(len(sizes))


def fit_simplex(cloud: Cloud, degrees: Floats, hubs: bool) -> tuple[Model, Beliefs]:
    """The model, and beliefs to start the sweeps from. With `hubs`, nodes have degree factors."""
    embedding = cloud.embedding
    values = embedding.values * cloud.trust
    lengths = embedding.padded_degrees[cloud.rows] if hubs else 1
    frame = _frame(outermost_means(cloud.points / lengths), cloud, values, hubs)
    alpha = None
    for slack in SLACKS:
        points, factors = frame.flattened(cloud.points)
        alpha = dirichlet_by_moments(_clipped(points).T) if alpha is None else alpha
        spreads, block = frame.spreads(points, factors), frame.rates / np.abs(frame.rates).max()
        basis, alpha = likeliest_simplex(
            points, spreads, frame.face_noise(alpha), alpha, block, slack
        )
        if condition_number(basis) < FLAT:
            frame = _frame(frame.corners @ np.linalg.inv(basis), cloud, values, hubs)
    assert alpha is not None

    # Start each node near its posterior mean under the prior y^α and the noise at the faces.
    points, factors = frame.flattened(embedding.points)
    blur = alpha * np.einsum("aaa->a", frame.face_noise(alpha))
    memberships = _clipped(points + np.sqrt(points**2 + 4 * blur[:, None] / factors))
    sizes = np.maximum(points @ embedding.reached, 1)  # unbiased, as nothing is clipped yet
    sizes /= sizes.sum()
    memberships[:, ~embedding.reached] = sizes[:, None]
    for _ in range(3):
        memberships *= (sizes / memberships.mean(axis=1))[:, None]
        memberships /= memberships.sum(axis=0)

    totals = memberships @ factors
    pure_degrees = frame.corners.T @ (values * embedding.points.sum(axis=1))
    pure_degrees = np.maximum(pure_degrees, degrees.mean() / 1000)
    rates = balanced(frame.rates, totals, pure_degrees * degrees.sum() / (pure_degrees @ totals))
    if not hubs:  # no node links to itself; degree factors make up for that on their own
        rates /= max(1 - np.vdot(rates @ memberships, memberships) / degrees.sum(), 0.5)
    model = Model(rates, alpha, 1 / frame.factor_variance)
    return model, Beliefs(memberships.T, factors, np.zeros(memberships.T.shape))


def outermost_means(points: Floats) -> Floats:
    """Rough corners: those of successive projection, each moved to the mean of the fifth of its
    community that lies farthest its way."""
    whitened = np.linalg.svd(points, full_matrices=False)[2]
    corners = points[:, successive_projection(whitened.T, len(points))]
    for _ in range(4):
        moved = points[:, outermost(np.linalg.pinv(corners) @ points)].mean(axis=2)
        if condition_number(moved) > FLAT:
            break
        corners = moved
    return corners


def outermost(weights: Floats) -> Indices:
    """For each row of K × n weights, the positions of its n / 5K largest."""
    count = max(1, weights.shape[1] // (5 * len(weights)))
    return np.argpartition(-weights, count - 1, axis=1)[:, :count]


def dirichlet_by_moments(memberships: Floats) -> Floats:
    """The α with the mean and the total variance of these n × K rows."""
    sizes = np.maximum(memberships.mean(axis=0), 1e-6)
    spread = max(memberships.var(axis=0).sum(), 1e-12)
    return sizes * np.clip(sizes @ (1 - sizes) / spread - 1, 0.01, 100)


def _frame(corners: Floats, cloud: Cloud, values: Floats, hubs: bool) -> Frame:
    corners = corners / _heights(corners, cloud, hubs)
    inverse = np.linalg.inv(corners)
    points, terms = inverse @ cloud.points, inverse @ cloud.terms
    rates = corners.T * values @ corners
    chances = np.maximum(
        rates @ points, np.abs(rates).max() / 1000
    )  # from each corner to each node
    variances = chances if hubs else chances * np.maximum(1 - chances, 0.1)
    noise = np.array([(terms * row) @ terms.T for row in variances])
    noise += FAINTEST_NOISE * np.eye(len(values))
    unexplained = points.sum(axis=0).var() * (1 - 1 / cloud.dispersion) if hubs else 0
    factor_variance = max(unexplained, 1 / RIGID)
    return Frame(corners, rates, noise, float(factor_variance))


def _heights(corners: Floats, cloud: Cloud, hubs: bool) -> Floats:
    """How far along its ray each corner is: 1 where its community's mean degree factor is 1."""
    heights = cloud.level @ corners
    if not hubs and (heights > 0).all():
        return heights
    points, heights = np.linalg.inv(corners) @ cloud.points, np.ones(len(corners))
    for _ in range(3):
        weights = np.maximum(points * heights[:, None], 0)
        memberships = _clipped(weights)
        totals = memberships @ weights.sum(axis=0)
        means = np.maximum(totals / memberships.sum(axis=1), 1e-9)
        regressed = np.linalg.lstsq(memberships @ memberships.T, totals)[0]
        heights /= np.clip(regressed, means / 3, means * 3)
    return heights


def _clipped(points: Floats) -> Floats:
    """K × n points moved onto the simplex, and just inside it."""
    memberships = np.maximum(points, 1e-6)
    return memberships / memberships.sum(axis=0)
