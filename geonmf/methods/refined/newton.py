"""The one compiled loop: a Newton step towards each node's posterior mean.

Node j pulls with f_j = s_j R θ_j, and h = Σ_j f_j. Integrating node i's posterior by parts gives

    α_a + N_a − E[θ_a (s h_a − s θ·h)] = (α₀ + d) E[θ_a],

where N_a is community a's share of the node's d edges. Each edge is shared out as θ_a f_a, with θ
the mean given the node's *other* edges: the full mean would count that edge twice.

The inner loops run along a node's edges in single precision, padded to whole vectors, so that the
compiler can take eight edges at a time whatever K is.
"""

from contextlib import suppress

import numpy as np
from numba import njit

from geonmf._support.arrays import Floats, Indices

ZERO, ONE, TINY = np.float32(0), np.float32(1), np.float32(1e-30)
FAINTEST = 1e-9  # a membership of exactly zero could never grow


@njit(nogil=True, fastmath=True, error_model="numpy")
def move_nodes(
    first: int,
    last: int,
    starts: Indices,
    neighbours: Indices,
    weights: Floats,
    pulls: Floats,
    exposure: Floats,
    crowding: float,
    crowd: Floats,
    alpha: Floats,
    shape: float,
    damping: float,
    old: Floats,
    memberships: Floats,
    factors: Floats,
    variances: Floats,
) -> None:
    """Fill rows `first` to `last` of the last three arrays.

    `exposure` is Σ f_j, and `crowd` is `crowding` × Σ f_j f_jᵀ. With `crowding` 1, a pair is
    weighed by 1/p + 1, which is near a coin's 1/(p(1 − p)); with 0, by a count's 1/p.
    """
    k, longest, stiffness = len(alpha), 0, shape
    for i in range(first, last):
        longest = max(longest, starts[i + 1] - starts[i])
    for a in range(k):
        stiffness -= alpha[a]
    stiffness = max(stiffness, 0.0)
    shares = np.zeros((k + 2, longest + 8), np.float32)
    counts, totals = shares[k], shares[k + 1]
    matrix = np.zeros((k + 3, k))  # the curvature in log θ, and later its inverse
    force, leaning, excess = matrix[k], matrix[k + 1], matrix[k + 2]

    for i in range(first, last):
        start, size = np.uint64(starts[i]), starts[i + 1] - starts[i]
        padded = (size + 7) // 8 * 8

        # Each edge's weight, and each community's part θ_a f_a in its chance.
        degree, expected = ZERO, 0.0
        for e in range(padded):
            totals[e], counts[e] = TINY, ZERO
        for e in range(size):
            counts[e] = weights[start + np.uint64(e)]
            degree += counts[e]
        for a in range(k):
            own, pulled = np.float32(old[i, a]), ZERO
            for e in range(size):
                shares[a, e] = pulls[neighbours[start + np.uint64(e)], a]
            for e in range(padded):
                shares[a, e] *= own
                totals[e] += shares[a, e]
                pulled += counts[e] * shares[a, e]
            force[a] = crowding * pulled
            expected += old[i, a] * (exposure[a] - pulls[i, a])
        factors[i] = (shape + degree) / (shape + expected)

        # The shares r; the curvature, from the prior and Σ r rᵀ; the force of the absent edges.
        for e in range(padded):
            totals[e] = ONE / totals[e]
        for a in range(k):
            for e in range(padded):
                shares[a, e] *= totals[e]
            for b in range(a + 1):
                overlap = ZERO
                for e in range(padded):
                    overlap += counts[e] * shares[a, e] * shares[b, e]
                held = old[i, a] * old[i, b] * (crowd[a, b] + stiffness)
                matrix[a, b] = matrix[b, a] = overlap + held
            matrix[a, a] += alpha[a] + old[i, a]
            force[a] -= old[i, a] * factors[i] * (exposure[a] - pulls[i, a])
            for b in range(k):
                force[a] -= old[i, a] * old[i, b] * crowd[a, b]

        # Invert it in place (Gauss–Jordan), and take out s: the covariance of log θ is left.
        for c in range(k):
            pivot, matrix[c, c] = 1 / matrix[c, c], 1.0
            for b in range(k):
                matrix[c, b] *= pivot
            for a in range(k):
                if a != c:
                    ratio, matrix[a, c] = matrix[a, c], 0.0
                    for b in range(k):
                        matrix[a, b] -= ratio * matrix[c, b]
        common = 0.0
        for a in range(k):
            leaning[a] = 0.0
            for b in range(k):
                leaning[a] += matrix[a, b] * old[i, b]
            common += leaning[a] * old[i, a]
        for a in range(k):
            for b in range(k):
                matrix[a, b] += common - leaning[a] - leaning[b]

        # Share out each edge again, undoing the move that it had caused in log θ.
        for e in range(padded):
            totals[e] = TINY
        for a in range(k):
            own = np.float32(old[i, a])
            pliancy = np.float32(matrix[a, a] / max(1 - old[i, a], 0.1))
            for e in range(padded):
                moved = counts[e] * pliancy * (shares[a, e] - own)
                shares[a, e] *= (ONE - min(moved, ZERO)) / (ONE + max(moved, ZERO))
                totals[e] += shares[a, e]
        for e in range(padded):
            counts[e] /= totals[e]

        # The equation's left side, and the step that would bring it into proportion with θ.
        for a in range(k):
            count = ZERO
            for e in range(padded):
                count += counts[e] * shares[a, e]
            excess[a] = alpha[a] + count + force[a]
            for b in range(k):
                excess[a] -= old[i, a] * matrix[a, b] * (force[b] + old[i, b] * crowd[a, b])
        total = 0.0
        for a in range(k):
            step = 0.0
            for b in range(k):
                step += damping * matrix[a, b] * excess[b]
            growth = 1 + step if step > 0 else 1 / (1 - step)  # so that θ stays positive
            memberships[i, a] = max(old[i, a] * growth, FAINTEST)
            total += memberships[i, a]
        for a in range(k):
            memberships[i, a] /= total
            variances[i, a] = old[i, a] * memberships[i, a] * max(matrix[a, a], 0.0)


with suppress(RuntimeError):  # with no folder to write to, each process compiles it afresh
    move_nodes.enable_caching()
