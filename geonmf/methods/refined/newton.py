"""The one compiled loop: a Newton step towards each node's posterior mean.

That mean solves α_a + N_a = θ_a (λ + s h_a). N_a is community a's share of the node's edges,
h = Σ_j f_j is the pull f_j = s_j R θ_j of all other nodes, and λ makes θ sum to 1. An edge is
shared out by what the node's *other* edges say, or it would count twice.

The inner loops run along a node's edges in single precision, padded to whole vectors, so that the
compiler can take eight edges at a time whatever K is.
"""

import numpy as np
from numba import njit

from geonmf.arrays import Floats, Indices

ZERO, ONE, TINY = np.float32(0), np.float32(1), np.float32(1e-30)
FAINTEST = 1e-9  # a membership of exactly zero could never grow


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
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
    curvature = np.zeros((k + 2, k))
    excess, leaning = curvature[k], curvature[k + 1]

    for i in range(first, last):
        start, size = np.uint64(starts[i]), starts[i + 1] - starts[i]
        padded = (size + 7) // 8 * 8

        # Each edge's weight, and each community's part θ_a f_a in its chance.
        degree, expected = 0.0, 0.0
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
            excess[a] = alpha[a] + crowding * pulled
            expected += old[i, a] * (exposure[a] - pulls[i, a])
        factors[i] = (shape + degree) / (shape + expected)

        # The shares r, and the curvature diag(α) + Σ r rᵀ of the posterior in log θ.
        for e in range(padded):
            totals[e] = ONE / totals[e]
        for a in range(k):
            for e in range(padded):
                shares[a, e] *= totals[e]
            for b in range(a + 1):
                overlap = ZERO
                for e in range(padded):
                    overlap += counts[e] * shares[a, e] * shares[b, e]
                curvature[a, b] = curvature[b, a] = overlap
            curvature[a, a] += alpha[a]

        # Leave each edge out: it raised θ_a by the fraction r_a / curvature_aa.
        for e in range(padded):
            totals[e] = TINY
        for a in range(k):
            firmness = np.float32(curvature[a, a])
            for e in range(padded):
                shares[a, e] *= firmness / (firmness + counts[e] * shares[a, e])
                totals[e] += shares[a, e]
        for e in range(padded):
            counts[e] /= totals[e]

        # How far the equation is from holding.
        surplus = 0.0
        for a in range(k):
            count = ZERO
            for e in range(padded):
                count += counts[e] * shares[a, e]
            excess[a] += count - factors[i] * old[i, a] * (exposure[a] - pulls[i, a])
            for b in range(k):
                both = old[i, a] * old[i, b]
                excess[a] -= both * crowd[a, b]
                curvature[a, b] += both * (crowd[a, b] + stiffness)
            surplus += excess[a]

        # Invert the curvature in place (Gauss–Jordan), which gives the step and the variances.
        for c in range(k):
            pivot, curvature[c, c] = 1 / curvature[c, c], 1.0
            for b in range(k):
                curvature[c, b] *= pivot
            for a in range(k):
                if a != c:
                    ratio, curvature[a, c] = curvature[a, c], 0.0
                    for b in range(k):
                        curvature[a, b] -= ratio * curvature[c, b]
        total, common = 0.0, 0.0
        for a in range(k):
            step, leaning[a] = 0.0, 0.0
            for b in range(k):
                step += damping * curvature[a, b] * (excess[b] - surplus * old[i, b])
                leaning[a] += curvature[a, b] * old[i, b]
            common += leaning[a] * old[i, a]
            growth = 1 + step if step > 0 else 1 / (1 - step)  # so that θ stays positive
            memberships[i, a] = max(old[i, a] * growth, FAINTEST)
            total += memberships[i, a]
        for a in range(k):
            memberships[i, a] /= total
            relative = max(curvature[a, a] - 2 * leaning[a] + common, 0.0)
            variances[i, a] = old[i, a] * memberships[i, a] * relative
