"""The Dirichlet distribution of memberships: draws from it, and its parameter from its moments."""

import numpy as np

from geonmf._support.arrays import Floats

CHUNK = 1 << 17  # numbers drawn at once, so that the temporary arrays stay small


def draw_memberships(n: int, alpha: Floats, random: np.random.Generator) -> Floats:
    """Draw n rows of Dirichlet(α) that never underflow and that move smoothly with α.

    A row is K Gamma(α_k) numbers over their sum. Gamma(α) is Gamma(α + 1) · U^(1/α), taken in
    logarithms. Gamma(α + 1) is one try of Marsaglia and Tsang's method on numbers that don't
    depend on α; only its few rejections are drawn afresh.
    """
    normals, trials, powers, retries = random.spawn(4)
    memberships = np.empty((n, len(alpha)))
    centre, step = alpha + 2 / 3, max(1, CHUNK // len(alpha))
    for rows in np.split(memberships, range(step, n, step)):
        normal = normals.standard_normal(rows.shape)
        cube = np.maximum(1 + normal / np.sqrt(9 * centre), 1e-100) ** 3
        bound = normal**2 / 2 + centre * (1 - cube + np.log(cube))
        rejected = -trials.standard_exponential(rows.shape) >= bound
        gamma = centre * cube
        gamma[rejected] = retries.standard_gamma(np.broadcast_to(alpha + 1, rows.shape)[rejected])
        logs = np.log(gamma) - powers.standard_exponential(rows.shape) / np.maximum(alpha, 1e-300)
        weights = np.exp(logs - logs.max(axis=1, keepdims=True))
        np.divide(weights, weights.sum(axis=1, keepdims=True), out=rows)
    return memberships


def dirichlet_by_moments(memberships: Floats) -> Floats:
    """The α whose Dirichlet has the mean and the total variance of these n × K rows.

    With mean m, the variances sum to m · (1 − m) / (α₀ + 1). α₀ is kept from 0.01 to 100.
    """
    mean = np.maximum(memberships.mean(axis=0), 1e-6)
    variance = max(memberships.var(axis=0).sum(), 1e-12)
    return mean * np.clip(mean @ (1 - mean) / variance - 1, 0.01, 100)
