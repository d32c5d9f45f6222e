"""The one compiled loop: a Newton step towards each node's posterior mean.

The symbols, and the numbered equations, are those of "The posterior update" in docs/refined.md.
tests/methods/test_refined_parts.py holds this loop to the same equations in plain NumPy.

The inner loops run along a node's edges in single precision, padded to whole vectors, so that the
compiler can take eight edges at a time whatever K is.
"""

from contextlib import suppress
from typing import NamedTuple

import numpy as np
from numba import njit

from geonmf._support.arrays import Floats, Indices

ZERO, ONE, TINY = np.float32(0), np.float32(1), np.float32(1e-30)
MIN_MEMBERSHIP = 1e-9  # a membership of exactly zero could never grow

_inlined = njit(inline="always")


# Numba's cache holds the names of these records: to rename one, rename `step_nodes` too.
class Adjacency(NamedTuple):
    """A, in compressed rows."""

    starts: Indices
    neighbours: Indices
    weights: Floats


class Given(NamedTuple):
    """What one update holds fixed."""

    memberships: Floats  # θ before the step, n × K
    rates: Floats  # f_j = s_j R θ_j, n × K
    exposure: Floats  # h = Σ_j f_j
    bernoulli: float  # 1 if an edge is a coin toss, 0 if it is a count
    rate_products: Floats  # Q = Σ_j f_j f_jᵀ for coin tosses, else zeros
    alpha: Floats
    factor_shape: float  # ν
    damping: float


class Moved(NamedTuple):
    """The arrays that an update fills."""

    memberships: Floats
    degree_factors: Floats
    variances: Floats


@njit(nogil=True, fastmath=True, error_model="numpy")
def step_nodes(first: int, last: int, edges: Adjacency, given: Given, new: Moved) -> None:
    """Fill rows `first` to `last` of `new`."""
    k, theta, alpha, shape = len(given.alpha), given.memberships, given.alpha, given.factor_shape
    rates, exposure, products = given.rates, given.exposure, given.rate_products
    starts, neighbours, edge_weights = edges
    memberships, factors, variances = new
    longest, alpha_sum = 0, 0.0
    for i in range(first, last):
        longest = max(longest, starts[i + 1] - starts[i])
    for a in range(k):
        alpha_sum += alpha[a]
    factor_curvature = max(shape - alpha_sum, 0.0)
    shares = np.zeros((k + 2, longest + 8), np.float32)  # r_ja, with an edge to a column
    weights, totals = shares[k], shares[k + 1]
    matrix = np.zeros((k + 3, k))  # H, and then Σ
    gradient, scratch, residual = matrix[k], matrix[k + 1], matrix[k + 2]

    for i in range(first, last):
        start, size = np.uint64(starts[i]), starts[i + 1] - starts[i]
        padded = (size + 7) // 8 * 8

        # Each community's part θ_a f_ja in each edge's rate, and the degree factor (1).
        degree, expected = ZERO, 0.0
        for e in range(padded):
            totals[e], weights[e] = TINY, ZERO
        for e in range(size):
            weights[e] = edge_weights[start + np.uint64(e)]
            degree += weights[e]
        for a in range(k):
            own, on_edges = np.float32(theta[i, a]), ZERO
            for e in range(size):
                shares[a, e] = rates[neighbours[start + np.uint64(e)], a]
            for e in range(padded):
                shares[a, e] *= own
                totals[e] += shares[a, e]
                on_edges += weights[e] * shares[a, e]
            gradient[a] = given.bernoulli * on_edges
            expected += theta[i, a] * (exposure[a] - rates[i, a])
        factors[i] = (shape + degree) / (shape + expected)

        # The shares r (2), the gradient G of the absent edges (3), and the curvature H (4).
        for e in range(padded):
            totals[e] = ONE / totals[e]
        for a in range(k):
            for e in range(padded):
                shares[a, e] *= totals[e]
            for b in range(a + 1):
                overlap = ZERO
                for e in range(padded):
                    overlap += weights[e] * shares[a, e] * shares[b, e]
                absent = theta[i, a] * theta[i, b] * (products[a, b] + factor_curvature)
                matrix[a, b] = matrix[b, a] = overlap + absent
            matrix[a, a] += alpha[a] + theta[i, a]
            gradient[a] -= theta[i, a] * factors[i] * (exposure[a] - rates[i, a])
            for b in range(k):
                gradient[a] -= theta[i, a] * theta[i, b] * products[a, b]

        # The covariance Σ of log θ (5).
        _invert(matrix, k)
        _remove_scale(matrix, theta, i, scratch)

        # Each edge shared out by what the node's other edges say (6).
        for e in range(padded):
            totals[e] = TINY
        for a in range(k):
            own = np.float32(theta[i, a])
            variance = np.float32(matrix[a, a] / max(1 - theta[i, a], 0.1))
            for e in range(padded):
                moved = weights[e] * variance * (shares[a, e] - own)
                shares[a, e] *= (ONE - min(moved, ZERO)) / (ONE + max(moved, ZERO))
                totals[e] += shares[a, e]
        for e in range(padded):
            weights[e] /= totals[e]

        # The residual (7), and the step that would bring it into proportion with θ (8).
        for a in range(k):
            count = ZERO
            for e in range(padded):
                count += weights[e] * shares[a, e]
            residual[a] = alpha[a] + count + gradient[a]
            for b in range(k):
                residual[a] -= (
                    theta[i, a] * matrix[a, b] * (gradient[b] + theta[i, b] * products[a, b])
                )
        total = 0.0
        for a in range(k):
            step = 0.0
            for b in range(k):
                step += given.damping * matrix[a, b] * residual[b]
            growth = 1 + step if step > 0 else 1 / (1 - step)
            memberships[i, a] = max(theta[i, a] * growth, MIN_MEMBERSHIP)
            total += memberships[i, a]
        for a in range(k):
            memberships[i, a] /= total
            variances[i, a] = theta[i, a] * memberships[i, a] * max(matrix[a, a], 0.0)


@_inlined
def _invert(matrix: Floats, k: int) -> None:
    """Gauss–Jordan in place. A call to LAPACK for each node would cost more than the whole step."""
    for c in range(k):
        pivot, matrix[c, c] = 1 / matrix[c, c], 1.0
        for b in range(k):
            matrix[c, b] *= pivot
        for a in range(k):
            if a != c:
                ratio, matrix[a, c] = matrix[a, c], 0.0
                for b in range(k):
                    matrix[a, b] -= ratio * matrix[c, b]


@_inlined
def _remove_scale(matrix: Floats, theta: Floats, i: int, with_scale: Floats) -> None:
    """Turn the covariance of log(sθ) into that of log θ, where log s moves as θ · log(sθ)."""
    k, scale_variance = len(with_scale), 0.0
    for a in range(k):
        with_scale[a] = 0.0
        for b in range(k):
            with_scale[a] += matrix[a, b] * theta[i, b]
        scale_variance += with_scale[a] * theta[i, a]
    for a in range(k):
        for b in range(k):
            matrix[a, b] += scale_variance - with_scale[a] - with_scale[b]


with suppress(RuntimeError):  # with no folder to write to, each process compiles it afresh
    step_nodes.enable_caching()
