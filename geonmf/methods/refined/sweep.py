"""One pass over the edges."""

import numpy as np
from numba import njit

from geonmf.arrays import Floats, Indices


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def count_shares(
    starts: Indices, neighbours: Indices, counts: Floats, memberships: Floats, pulls: Floats
) -> Floats:
    """Share each node's edges among its communities, leaving each edge out of its own evidence."""
    n, k = memberships.shape
    totals, shares = np.zeros((n, k)), np.zeros(k)
    for i in range(n):
        for j in neighbours[starts[i] : starts[i + 1]]:
            chance, total = 1e-300, 1e-300
            for a in range(k):
                shares[a] = memberships[i, a] * pulls[j, a]
                chance += shares[a]
            for a in range(k):
                shares[a] /= 1 + shares[a] / (chance * counts[i, a] + 1e-300)
                total += shares[a]
            for a in range(k):
                totals[i, a] += shares[a] / total
    return totals
