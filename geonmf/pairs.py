"""Unweighted edge records become a symmetric matrix by one sort, which beats a transposition."""

from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from geonmf.arrays import Indices
from geonmf.threads import ENTRIES_PER_THREAD, thread_count


class Pairs(NamedTuple):
    adjacency: csr_array
    repeats: int  # records that came before, in the same direction
    mutual: int  # pairs that came in both directions
    loops: int  # nodes that were joined to themselves


def merge_pairs(sources: Indices, targets: Indices, n: int) -> Pairs:
    """The matrix with a 1 for each pair of distinct nodes that some record joins."""
    looped = np.flatnonzero(sources == targets)
    loops = len(np.unique(sources[looped]))
    keys = _sorted_keys(sources, targets, looped)
    low, rows = keys.view("<u4").reshape(-1, 2).T
    columns = (low >> 1).view(np.int32)
    again = np.flatnonzero(columns[1:] == columns[:-1]) + 1
    again = again[rows[again] == rows[again - 1]]
    repeats = int(np.count_nonzero(low[again] == low[again - 1])) // 2
    starts = np.searchsorted(keys, np.arange(n + 1, dtype=np.int64) << 32)
    starts -= np.searchsorted(again, starts)
    del keys, low, rows  # before the entries take as much again

    columns = np.delete(columns, again) if len(again) else columns
    starts = starts.astype(np.int32) if len(columns) < 2**31 else starts
    adjacency = csr_array((np.ones(len(columns)), columns, starts), shape=(n, n))
    adjacency.has_canonical_format = True
    return Pairs(adjacency, repeats + len(looped) - loops, len(again) // 2 - repeats, loops)


def _sorted_keys(sources: Indices, targets: Indices, looped: Indices) -> Indices:
    """Two keys a record, whose bits are: the row, the column, and whether it was turned round."""
    halves = np.empty((2, len(sources)), "<i8")
    keys = halves.ravel()

    def fill(turned: int) -> None:
        rows, columns = (targets, sources) if turned else (sources, targets)
        half = np.multiply(rows, 1 << 31, out=halves[turned], dtype=np.int64, casting="unsafe")
        half += columns
        half <<= 1
        half += turned
        half[looped] = -1

    count = min(thread_count(), 1 + len(keys) // ENTRIES_PER_THREAD)
    with ThreadPoolExecutor(count) as pool:
        spread = pool.map if count > 1 else map
        list(spread(fill, (0, 1)))
        cuts = np.arange(1, count) * (len(keys) // count)
        for start, cut in pairwise([0, *cuts]):
            keys[start:].partition(cut - start)
        list(spread(np.ndarray.sort, np.split(keys, cuts)))
    return keys[2 * len(looped) :]
