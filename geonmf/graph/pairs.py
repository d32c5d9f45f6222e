"""Edge records become a sparse matrix."""

import numpy as np
from scipy.sparse import coo_array, csr_array

from geonmf._support.arrays import Floats, Indices


def summed(
    rows: Indices, columns: Indices, weights: Floats | None, shape: tuple[int, int]
) -> csr_array:
    """The matrix in which repeats add their weights. With no weights, it is boolean."""
    values = np.ones(len(rows), bool) if weights is None else weights
    places = rows.astype(np.int32, copy=False), columns.astype(np.int32, copy=False)
    return coo_array((values, places), shape=shape).tocsr()


def as_floats(matrix: csr_array) -> csr_array:
    """The matrix with float64 entries. Unlike `astype`, this does not copy the indices."""
    values = matrix.data.astype(float, copy=False)
    return csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)
