"""Edge records become a symmetric matrix.

Each record makes two entries, one of them turned round. The entries are dealt into bands of rows
that fit in the processor's cache, and each band is sorted. That beats a transposition, and grows
no faster than the records.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array, csr_array

from geonmf._support.arrays import Floats, Indices
from geonmf._support.threads import spread

BAND_ENTRIES = 1 << 16
SAME_WEIGHT = 1e-5  # a relative difference that is only rounding


class Pairs(NamedTuple):
    adjacency: csr_array
    repeats: int  # records that came before, in the same direction
    mutual: int  # pairs that came in both directions
    uneven: int  # those of them whose two weights differ
    loops: int  # nodes that were joined to themselves


@dataclass(frozen=True)
class _Layout:
    """An entry's key has these bits: its row in the band, its column, and whether it is turned."""

    row_bits: int
    column_bits: int
    place_bits: int  # a weighted key gets these too, so that its weight can be found after a sort
    bands: int

    @classmethod
    def of(cls, n: int, entries: int) -> "_Layout":
        column_bits, place_bits = n.bit_length(), entries.bit_length()
        rows = max(1, min(n, BAND_ENTRIES * n // max(entries, 1)))
        row_bits = min(rows.bit_length() - 1, 62 - column_bits - place_bits)
        if 0 <= (narrow := 30 - column_bits) < row_bits <= narrow + 2:
            row_bits = narrow  # smaller bands are worth it for keys of 32 bits
        return cls(row_bits, column_bits, place_bits, (n >> row_bits) + 1)


def merge_pairs(sources: Indices, targets: Indices, weights: Floats | None, n: int) -> Pairs:
    """The matrix of the records that join two distinct nodes with a weight above zero.

    Repeats add their weights, and a pair in both directions gets the larger. With none, all get 1.
    """
    left_out = np.flatnonzero(sources == targets)
    looped = left_out if weights is None else left_out[weights[left_out] > 0]
    loops = len(np.unique(sources[looped]))
    if weights is not None:
        left_out = np.concatenate([left_out, np.flatnonzero(weights == 0)])
    layout, ends = _Layout.of(n, 2 * len(sources)), (sources, targets)
    halves = spread(lambda x: _dealt(ends, weights, left_out, x, layout), (0, 1), 2 * len(sources))

    bounds = np.add(halves[0].indptr, halves[1].indptr, dtype=np.int64)
    columns = np.empty(bounds[layout.bands], np.int32)
    values = np.empty(len(columns))
    starts = np.zeros((layout.bands << layout.row_bits) + 1, np.int64)
    sizes = starts[1:].reshape(layout.bands, -1)

    def fill(band: int) -> tuple[int, int, int]:
        pairs, merged, tallies = _merged(*_sorted(halves, band, weights is not None, layout))
        place = slice(bounds[band], bounds[band] + len(pairs))
        np.bitwise_and(pairs, (1 << layout.column_bits) - 1, out=columns[place])
        values[place] = merged
        sizes[band] = np.bincount(pairs >> layout.column_bits, minlength=sizes.shape[1])
        return tallies

    tallies = np.sum(spread(fill, range(layout.bands), len(columns)), axis=0) // 2
    starts.cumsum(out=starts)
    packed = starts[:: 1 << layout.row_bits]
    spread(lambda array: _close_gaps(array, bounds, packed), (columns, values), len(columns))
    pointers = starts[: n + 1].astype(np.int32 if starts[-1] < 2**31 else np.int64)
    adjacency = csr_array((values, columns, pointers), shape=(n, n))
    adjacency.has_canonical_format = True
    repeats, mutual, uneven = tallies.tolist()
    return Pairs(adjacency, repeats + len(looped) - loops, mutual, uneven, loops)


def _dealt(
    ends: tuple[Indices, Indices],
    weights: Floats | None,
    left_out: Indices,
    turned: int,
    layout: _Layout,
) -> csr_array:
    """A row for each band, with its keys as the columns, and a last row for those left out."""
    rows, columns = ends[turned], ends[1 - turned]
    kind = np.int32 if layout.row_bits + layout.column_bits < 31 else np.int64
    keys = np.bitwise_and(rows, (1 << layout.row_bits) - 1, dtype=kind)
    keys <<= layout.column_bits
    keys |= columns
    keys <<= 1
    keys |= turned
    bands = np.right_shift(rows, layout.row_bits, dtype=kind)
    bands[left_out] = layout.bands
    data = np.ones(len(keys), bool) if weights is None else weights
    entries = coo_array((data, (bands, keys)), shape=(layout.bands + 1, np.iinfo(kind).max))
    entries.has_canonical_format = True  # so that SciPy only deals them, and keeps the repeats
    return entries.tocsr()


def _sorted(
    halves: list[csr_array], band: int, weighted: bool, layout: _Layout
) -> tuple[Indices, Floats | None]:
    """One band's keys in rising order, and their weights."""
    parts = [(half, slice(*half.indptr[band : band + 2])) for half in halves]
    keys = np.concatenate([half.indices[part] for half, part in parts])
    if not weighted:
        keys.sort()
        return keys, None
    keys = np.left_shift(keys, layout.place_bits, dtype=np.int64)
    keys |= np.arange(len(keys))
    keys.sort()
    weights = np.concatenate([half.data[part] for half, part in parts])
    return keys >> layout.place_bits, weights[keys & ((1 << layout.place_bits) - 1)]


def _merged(
    keys: Indices, weights: Floats | None
) -> tuple[Indices, Floats | float, tuple[int, int, int]]:
    """Each pair once, its weight, and how many entries were repeats, mutual and uneven."""
    pairs = keys >> 1
    first = np.ones(len(keys), bool)
    np.not_equal(pairs[1:], pairs[:-1], out=first[1:])
    again = np.flatnonzero(~first)
    if not len(again):
        return pairs, 1.0 if weights is None else weights, (0, 0, 0)
    turned = again[keys[again] != keys[again - 1]]  # where a pair's other direction begins
    counts = len(again) - len(turned), len(turned)
    if weights is None:
        return pairs[first], 1.0, (*counts, 0)

    # A run of one key adds up at its start. Then a pair's second run, if any, meets its first.
    repeated = again[keys[again] == keys[again - 1]]
    forth = pairs.searchsorted(pairs[turned])
    with np.errstate(over="ignore", invalid="ignore"):  # the caller looks for an infinite sum
        np.add.at(weights, keys.searchsorted(keys[repeated]), weights[repeated])
        gaps = np.abs(weights[forth] - weights[turned])
    weights[forth] = np.maximum(weights[forth], weights[turned])
    uneven = int(np.count_nonzero(gaps > SAME_WEIGHT * weights[forth]))
    return pairs[first], weights[first], (*counts, uneven)


def _close_gaps(array: Floats, bounds: Indices, packed: Indices) -> None:
    """Merging leaves room at the end of each band: move band i from bounds[i] to packed[i]."""
    for start, to, stop in zip(bounds, packed, packed[1:], strict=False):
        array[to:stop] = array[start : start + stop - to]
    array.resize(packed[-1], refcheck=False)
