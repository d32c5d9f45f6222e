"""Names of nodes: how they are compared, numbered, and kept as text in a spreadsheet."""

import re
import unicodedata
from collections.abc import Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from typing import Any, cast

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from geonmf.arrays import Indices, Mask
from geonmf.threads import thread_count

_FORMULA = r"'*[=+\-@\t\r]"
_UNTIDY = r"^[^!-&(-~]|[^!-~]$|[^\x00-\x7f]|^$"  # all that unguarding or tidying could change
_WHOLE = r"^(0|[1-9][0-9]{0,17})$"


def guarded(name: str) -> str:
    """The name, behind an apostrophe if a spreadsheet would take it for a formula."""
    return f"'{name}" if re.match(_FORMULA, name) else name


def unguarded(name: str) -> str:
    return name[1:] if name[:1] == "'" and re.match(_FORMULA, name[1:]) else name


def tidy_name(value: Any) -> str:
    """As text, without outer spaces, and with one spelling for each accented letter."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    text = str(value).encode(errors="replace").decode()  # JSON can hold half a surrogate pair
    return unicodedata.normalize("NFC", text.strip())


def numbered(columns: Sequence[pa.ChunkedArray], csv: bool) -> tuple[list[Indices], pa.Array]:
    """Each column as positions in an array of distinct names, and that array. Empty cells are -1.

    Whole numbers come in rising order, and other names in the order of the columns.
    """
    with ThreadPoolExecutor(thread_count()) as pool:
        values = list(pool.map(_small_numbers, columns))
        if all(column is not None for column in values):
            return _by_value(cast(list[Indices], values), pool)
        encoded = list(pool.map(_encoded, columns))
    names = pa.concat_arrays([column.dictionary for column in encoded])
    if pc.any(pc.match_substring_regex(names, _UNTIDY)).as_py():
        tidied = (tidy_name(unguarded(x.strip()) if csv else x) for x in names.to_pylist())
        names = pa.array((name or None for name in tidied), pa.string())
    merged = names.dictionary_encode()
    codes, names = merged.indices.fill_null(-1).to_numpy(), merged.dictionary
    if pc.all(pc.match_substring_regex(names, _WHOLE)).as_py():
        order = np.argsort(names.cast(pa.int64()).to_numpy())
        codes, names = np.append(np.argsort(order), -1).astype(np.int32)[codes], names.take(order)
    parts = np.split(codes, np.cumsum([len(column.dictionary) for column in encoded]))
    return [part.take(x.indices.to_numpy()) for part, x in zip(parts, encoded, strict=False)], names


def _encoded(column: pa.ChunkedArray) -> pa.DictionaryArray:
    chunks = column.dictionary_encode().chunks  # they share one dictionary
    indices = pa.concat_arrays([chunk.indices for chunk in chunks])
    return pa.DictionaryArray.from_arrays(indices, chunks[0].dictionary, safe=False)


def _small_numbers(column: pa.ChunkedArray) -> Indices | None:
    """The cells as integers, if all are plain and small enough to index a table: no hashing."""
    values, start = np.full(len(column), -1, np.int32), 0
    for chunk in filter(len, column.chunks):
        _, offsets, text = chunk.buffers()
        bounds = np.frombuffer(offsets, np.int32, len(chunk) + 1, 4 * chunk.offset)
        part, start = values[start : start + len(chunk)], start + len(chunk)
        lengths = np.diff(bounds)
        filled: slice | Mask = slice(None)
        if not lengths.all():
            filled = lengths > 0
            chunk = chunk.filter(filled)
        first = np.frombuffer(text or b"", np.uint8).take(bounds[:-1][filled])
        if (first < ord("0") + (lengths[filled] > 1).view(np.uint8)).any():  # 007, 0x7, +7, -7
            return None
        try:
            chunk[:1].cast(pa.int32())  # Arrow is slow to fail on a whole chunk of words
            part[filled] = chunk.cast(pa.int32()).to_numpy()
        except pa.ArrowInvalid:
            return None
    return values if values.max(initial=0) < 10 * len(values) + 1000 else None


def _by_value(values: list[Indices], pool: Executor) -> tuple[list[Indices], pa.Array]:
    used = np.zeros(max(column.max(initial=0) for column in values) + 2, bool)
    list(pool.map(lambda column: used.__setitem__(column, True), values))
    used[-1] = False  # where the empty cells went
    if not used[:-1].all():
        rank = np.cumsum(used, dtype=np.int32) - 1
        rank[-1] = -1
        values = list(pool.map(rank.__getitem__, values))
    return values, pa.array(np.flatnonzero(used)).cast(pa.string())


def lookalike_notes(names: pa.Array) -> list[str]:
    """A warning of names that may be one node typed in two ways."""
    wide = not pc.all(pc.string_is_ascii(names), min_count=0).as_py()
    plain = pc.utf8_lower(pc.utf8_normalize(names, "NFKC")) if wide else pc.ascii_lower(names)
    plain = pc.ascii_rtrim(plain, ".")
    if plain.equals(names):
        return []
    codes = plain.dictionary_encode().indices.to_numpy()
    twins = np.flatnonzero(codes == np.bincount(codes).argmax())
    if len(twins) < 2:
        return []
    one, other = (names[row].as_py()[:60] for row in twins[:2])
    return [f"Names that look alike stay apart, such as {one!r} and {other!r}."]
