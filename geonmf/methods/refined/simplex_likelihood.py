"""The simplex and the α under which the noisy embedded nodes are most likely.

The farthest points are there by noise, and say little about the corners. Each face of the simplex
is placed by all the points near it: at a distance y from face a, a
Dirichlet's density goes as y^(α_a − 1), blurred by the noise across that face.
"""

import math
from functools import cache

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.optimize import minimize
from scipy.special import digamma, gammaln, pbdv

from geonmf._support.arrays import Floats

ALPHA_RANGE = (0.005, 20.0)
MAX_MOVE = 0.45  # of a face in one search, as a fraction of the simplex
MAX_EVALUATIONS = 40

# Distances are in deviations of the noise. Beyond the grid, two terms of a series will do.
_LOW, _HIGH, _STEP = -6.0, 10.0, 0.25
_GRID = np.arange(_LOW, _HIGH + 2 * _STEP, _STEP)


def likeliest_simplex(
    points: Floats, point_noise: Floats, face_noise: Floats, alpha: Floats, tolerance: float
) -> tuple[Floats, Floats]:
    """(W, α): the change of barycentric coordinates y → Wy, and the Dirichlet, that fit best.

    `points` is K × n, `point_noise` holds each one's deviation across each face, and
    `face_noise[a]` is the noise's covariance at the middle of face a. The search starts at `alpha`,
    and ends at a step that gains less than about `tolerance` in log-likelihood.
    """
    k, n = points.shape
    middle = np.sqrt(np.einsum("aaa->a", face_noise))
    step_unit = min(2 * middle.mean(), 0.3)  # makes the search's steps in W like those in log α
    precisions = middle[:, None] / point_noise
    mean_log, mean_square = -np.log(precisions).mean(axis=1), (precisions**-2).mean(axis=1)

    def unpacked(parameters: Floats) -> tuple[Floats, Floats]:
        change = step_unit * parameters[k:].reshape(k, k)
        return np.eye(k) + change - change.mean(axis=0), np.exp(parameters[:k])

    def loss(parameters: Floats) -> tuple[float, Floats]:
        """Minus the log-likelihood per point, and its gradient."""
        basis, alpha = unpacked(parameters)
        total, inverse = alpha.sum(), np.linalg.inv(basis)
        noise_by_basis = np.einsum("abc,ac->ab", face_noise, basis)
        variances = (basis * noise_by_basis).sum(axis=1)
        deviations = np.sqrt(variances)[:, None]
        distances = (basis / deviations) @ points * precisions
        values, slopes, by_alpha = blurred_power(distances, alpha)
        logs = np.log(variances) / 2 + mean_log
        blur = mean_square @ variances
        mass = _log_mass(total, blur)
        mass_by_total = (_log_mass(total + 1e-6, blur) - mass) / 1e-6
        mass_by_blur = (_log_mass(total, blur * (1 + 1e-6)) - mass) / (1e-6 * blur)

        likelihood = values.sum() + (alpha - 1) @ logs - mass
        likelihood += gammaln(total) - gammaln(alpha).sum() + np.linalg.slogdet(basis)[1]
        by_alpha += logs + digamma(total) - digamma(alpha) - mass_by_total
        by_variance = (alpha - 1 - np.einsum("ai,ai->a", slopes, distances) / n) / variances
        by_basis = (slopes * precisions) @ points.T / (n * deviations) + inverse.T
        by_basis += noise_by_basis * (by_variance - 2 * mass_by_blur * mean_square)[:, None]
        by_basis -= by_basis.mean(axis=0)
        return -likelihood, -np.concatenate([by_alpha * alpha, step_unit * by_basis.ravel()])

    bound = MAX_MOVE / step_unit
    found = minimize(
        loss,
        np.concatenate([np.log(np.clip(alpha, *ALPHA_RANGE)), np.zeros(k * k)]),
        jac=True,
        method="L-BFGS-B",
        bounds=[np.log(ALPHA_RANGE)] * k + [(-bound, bound)] * k**2,
        options={"maxfun": MAX_EVALUATIONS, "gtol": 0, "ftol": tolerance / n},
    )
    return unpacked(found.x)


def _log_mass(total: float, blur: float) -> float:
    """Blurring the faces one by one gives the density the mass E(1 + ε)^(α₀ − 1), with ε of
    variance `blur`. This is its logarithm, by Laplace's method, with the pole at ε = −1 apart."""
    power = total - 1
    if power <= 0:
        pole = math.exp(-0.5 / blur) / math.sqrt(2 * math.pi * blur) * (1 / total - 1)
        return math.log1p(power * (power - 1) * blur / 2 + pole)
    shift = 2 * power * blur / (1 + math.sqrt(1 + 4 * power * blur))
    narrowing = math.log1p(shift / (1 + shift))
    return power * math.log1p(shift) - (shift**2 / blur + narrowing) / 2


def blurred_power(distances: Floats, alpha: Floats) -> tuple[Floats, Floats, Floats]:
    """log ∫ t^(α_a − 1) φ(z − t) dt over t > 0, at K × n distances z.

    Returns its mean over each row, its slope in z at each entry, and each row's mean slope in α.
    """
    table, table_by_alpha = _table()(np.log(alpha)), _table()(np.log(alpha), 1) / alpha[:, None]
    places = (np.minimum(distances, _HIGH) - _LOW) / _STEP
    cells = np.maximum(places, 0).astype(np.intp)
    places -= cells  # negative below the grid, where the first cell's line goes on
    cells += len(_GRID) * np.arange(len(alpha))[:, None]
    hits = np.bincount(cells.ravel(), minlength=table.size).reshape(table.shape)
    parts = np.bincount(cells.ravel(), places.ravel(), table.size).reshape(table.shape)

    def mean_of(entries: Floats) -> Floats:
        return (hits * entries + parts * np.diff(entries, append=0)).sum(axis=1) / cells.shape[1]

    near = 1 / np.maximum(distances, _HIGH)
    squares, second_order = near * near, (alpha - 1) * (alpha - 2) / 2
    first, second = -np.log(near * _HIGH).mean(axis=1), squares.mean(axis=1) - _HIGH**-2
    slopes = np.where(
        distances > _HIGH,
        (alpha[:, None] - 1 - 2 * second_order[:, None] * squares) * near,
        (np.diff(table, append=0) / _STEP).take(cells),
    )
    values = mean_of(table) + (alpha - 1) * first + second_order * second
    return values, slopes, mean_of(table_by_alpha) + first + (alpha - 1.5) * second


@cache
def _table() -> CubicSpline:
    """The integral on the grid, as a function of log α.

    It is Γ(α) exp(−z²/4) D_{−α}(−z) / √(2π), with D the parabolic cylinder function. Calling that
    at every step of the search would double the time of a fit.
    """
    logs = np.log(np.geomspace(*ALPHA_RANGE, 40))
    alpha = np.exp(logs)[:, None]
    exact = gammaln(alpha) - _GRID**2 / 4 + np.log(pbdv(-alpha, -_GRID)[0] / np.sqrt(2 * np.pi))
    return CubicSpline(logs, exact)
