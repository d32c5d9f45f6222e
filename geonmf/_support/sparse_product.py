"""A sparse matrix's product, with a band of rows for each core."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from geonmf._support.arrays import Floats
from geonmf._support.threads import threads_for


def row_bands(matrix: csr_array, entries: int) -> list[tuple[int, int]]:
    """A span of rows for each thread that a job of this many entries is worth, evenly loaded."""
    count = threads_for(entries)
    cuts = np.searchsorted(matrix.indptr, np.arange(count) * (matrix.nnz // count))
    return list(pairwise([*cuts.tolist(), matrix.shape[0]]))


@contextmanager
def shared_product(matrix: csr_array) -> Iterator[Callable[[Floats], Floats]]:
    """A function x ↦ matrix · x that gives each core a band of rows."""
    if len(bands := row_bands(matrix, matrix.nnz)) < 2:
        yield matrix.__matmul__
        return
    first, *rest = (_band(matrix, *rows) for rows in bands)
    with ThreadPoolExecutor(len(rest)) as pool:

        def multiply(columns: Floats) -> Floats:
            others = [pool.submit(band.__matmul__, columns) for band in rest]
            return np.concatenate([first @ columns, *(other.result() for other in others)])

        yield multiply


def _band(matrix: csr_array, start: int, stop: int) -> csr_array:
    """Rows start to stop. Slicing, and the constructor too, would copy them."""
    entries = slice(matrix.indptr[start], matrix.indptr[stop])
    band = csr_array((stop - start, matrix.shape[1]), dtype=matrix.dtype)
    band.data, band.indices = matrix.data[entries], matrix.indices[entries]
    band.indptr = matrix.indptr[start : stop + 1] - matrix.indptr[start]
    return band
