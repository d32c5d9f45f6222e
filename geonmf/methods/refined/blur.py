"""The simplex and the α under which a noisy cloud of points is most likely.

The farthest points are there by noise, and say little about the corners. Each face of the simplex
is an edge of the cloud, which all the points near it help to place: at a distance y from face a, a
Dirichlet's density goes as y^(α_a − 1), blurred by the noise across that face.
"""

import numpy as np
from scipy.optimize import minimize
from scipy.special import digamma, gammaln

from geonmf.arrays import Floats

ALPHA_RANGE = (0.005, 20.0)
FARTHEST_MOVE = 0.45  # of a face in one search, as a fraction of the simplex
MAX_EVALUATIONS = 40
STIFFNESS = 100.0  # of the penalty on negative entries of B

# Distances are in deviations of the noise. Beyond the grid, the blur no longer matters.
_LOW, _HIGH, _STEP = -6.0, 10.0, 0.25
_GRID = np.arange(_LOW, _HIGH + 2 * _STEP, _STEP)
_KNOTS = 18 * np.linspace(0, 1, 65) ** 1.5
_BELL = np.exp(-((_KNOTS[:, None] - _GRID) ** 2) / 2) / np.sqrt(2 * np.pi)


def likeliest_simplex(
    points: Floats, spreads: Floats, face_noise: Floats, alpha: Floats, block: Floats
) -> tuple[Floats, Floats]:
    """(W, α): the change of barycentric coordinates y → Wy, and the Dirichlet, that fit best.

    `points` is K × n, `spreads` holds each one's noise across each face, and `face_noise[a]` is the
    noise's covariance at the middle of face a. `block` is B in the present coordinates: corners so
    far out that it would turn negative are penalised.
    """
    k, n = points.shape
    middle = np.sqrt(np.einsum("aaa->a", face_noise))
    stride = min(2 * middle.mean(), 0.3)  # makes the search's steps in W like those in log α
    precisions = middle[:, None] / spreads
    mean_log, mean_square = -np.log(precisions).mean(axis=1), (precisions**-2).mean(axis=1)

    def unpacked(parameters: Floats) -> tuple[Floats, Floats]:
        change = stride * parameters[k:].reshape(k, k)
        return np.eye(k) + change - change.mean(axis=0), np.exp(parameters[:k])

    def loss(parameters: Floats) -> tuple[float, Floats]:
        """Minus the log-likelihood per point, and its gradient."""
        basis, alpha = unpacked(parameters)
        total, inverse = alpha.sum(), np.linalg.inv(basis)
        leaning = np.einsum("abc,ac->ab", face_noise, basis)
        variances = (basis * leaning).sum(axis=1)
        deviations = np.sqrt(variances)[:, None]
        distances = (basis / deviations) @ points * precisions
        values, slopes, by_alpha = blurred_power(distances, alpha)
        logs = np.log(variances) / 2 + mean_log
        # Blurring the faces one by one adds the mass exp(bend × blur), which is taken out again.
        bend, blur = (total - 1) * (total - 2) / 2, mean_square @ variances
        moved = inverse.T @ block @ inverse
        negative = np.minimum(moved, 0)

        likelihood = values.sum() + (alpha - 1) @ logs - bend * blur
        likelihood += gammaln(total) - gammaln(alpha).sum() + np.linalg.slogdet(basis)[1]
        likelihood -= STIFFNESS * (negative**2).sum() / 2
        by_alpha += logs + digamma(total) - digamma(alpha) - (total - 1.5) * blur
        by_variance = (alpha - 1 - np.einsum("ai,ai->a", slopes, distances) / n) / variances
        by_basis = (slopes * precisions) @ points.T / (n * deviations) + inverse.T
        by_basis += leaning * (by_variance - 2 * bend * mean_square)[:, None]
        by_basis += 2 * STIFFNESS * moved @ negative @ inverse.T
        by_basis -= by_basis.mean(axis=0)
        return -likelihood, -np.concatenate([by_alpha * alpha, stride * by_basis.ravel()])

    reach = FARTHEST_MOVE / stride
    found = minimize(
        loss,
        np.concatenate([np.log(np.clip(alpha, *ALPHA_RANGE)), np.zeros(k * k)]),
        jac=True,
        method="L-BFGS-B",
        bounds=[np.log(ALPHA_RANGE)] * k + [(-reach, reach)] * k**2,
        options={"maxfun": MAX_EVALUATIONS, "gtol": 1e-3, "ftol": 0.02 / n},
    )
    return unpacked(found.x)


def blurred_power(distances: Floats, alpha: Floats) -> tuple[Floats, Floats, Floats]:
    """log ∫ t^(α_a − 1) φ(z − t) dt over t > 0, at K × n distances z.

    Returns its mean over each row, its slope in z at each entry, and each row's mean slope in α.
    """
    table = _tabulated(alpha)
    table_by_alpha = (_tabulated(alpha * 1.0001) - table) / (0.0001 * alpha[:, None])
    places = (np.minimum(distances, _HIGH) - _LOW) / _STEP
    cells = np.maximum(places, 0).astype(np.intp)
    places -= cells  # negative below the grid, where the first cell's line goes on
    cells += len(_GRID) * np.arange(len(alpha))[:, None]
    hits = np.bincount(cells.ravel(), minlength=table.size).reshape(table.shape)
    parts = np.bincount(cells.ravel(), places.ravel(), table.size).reshape(table.shape)

    def mean_of(entries: Floats) -> Floats:
        return (hits * entries + parts * np.diff(entries, append=0)).sum(axis=1) / cells.shape[1]

    far = np.maximum(distances, _HIGH)
    tail = np.log(far).mean(axis=1) - np.log(_HIGH)
    slopes = (np.diff(table, append=0) / _STEP).take(cells)
    slopes = np.where(distances > _HIGH, (alpha[:, None] - 1) / far, slopes)
    return mean_of(table) + (alpha - 1) * tail, slopes, mean_of(table_by_alpha) + tail


def _tabulated(alpha: Floats) -> Floats:
    """A row for each α. The power is integrated exactly, against φ drawn straight between knots."""
    powers = _KNOTS ** alpha[:, None]
    masses = np.diff(powers) / alpha[:, None]
    moments = np.diff(powers * _KNOTS) / (alpha[:, None] + 1)
    upper = (moments - masses * _KNOTS[:-1]) / np.diff(_KNOTS)
    return np.log((masses - upper) @ _BELL[:-1] + upper @ _BELL[1:])
