"""Edge records become a sparse matrix."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array, csr_array

from geonmf._support.arrays import Floats, Indices


class Pairs(NamedTuple):
    """A symmetric matrix, and what was merged to make it."""

    adjacency: csr_array
    listed: csr_array  # the same edges in their own directions


def summed(
    rows: Indices, columns: Indices, weights: Floats | None, shape: tuple[int, int]
) -> csr_array:
    """The matrix in which repeats add their weights. With no weights, it is boolean."""
    values = np.ones(len(rows), bool) if weights is None else weights
    places = rows.astype(np.int32, copy=False), columns.astype(np.int32, copy=False)
    return coo_array((values, places), shape=shape).tocsr()


def merge_pairs(sources: Indices, targets: Indices, weights: Floats | None, n: int) -> Pairs:
    """The n × n matrix of the records that join two distinct nodes with a weight above zero.

    Repeats add their weights, and a pair in both directions gets the larger. With none, all get 1.
    """
    kept = sources != targets if weights is None else (sources != targets) & (weights > 0)
    if not kept.all():
        sources, targets = sources[kept], targets[kept]
        weights = None if weights is None else weights[kept]
    listed = summed(sources, targets, weights, (n, n))
    both = listed.maximum(listed.T)
    both.data = both.data.astype(float, copy=False)
    return Pairs(both, listed)
