"""Names of nodes: how they are compared, numbered, and kept as text in a spreadsheet."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from geonmf._support.arrays import Indices, Mask
from geonmf._support.threads import spread
from geonmf.files.tables import text_bytes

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
    cells = sum(map(len, columns))
    if by_value := _by_value(columns, cells):
        return by_value
    encoded = spread(_encoded, columns, cells)
    names = pa.concat_arrays([column.dictionary.cast(pa.large_string()) for column in encoded])
    if pc.any(pc.match_substring_regex(names, _UNTIDY)).as_py():
        tidied = (tidy_name(unguarded(x.strip()) if csv else x) for x in names.to_pylist())
        names = pa.array((name or None for name in tidied), pa.large_string())
    merged = names.dictionary_encode()
    codes, names = merged.indices.fill_null(-1).to_numpy(), merged.dictionary
    if pc.all(pc.match_substring_regex(names, _WHOLE)).as_py():
        order = np.argsort(names.cast(pa.int64()).to_numpy())
        codes, names = np.append(np.argsort(order), -1).astype(np.int32)[codes], names.take(order)
    parts = np.split(codes, np.cumsum([len(column.dictionary) for column in encoded]))
    each = range(len(columns))
    return spread(lambda x: parts[x].take(encoded[x].indices.to_numpy()), each, cells), names


def _encoded(column: pa.ChunkedArray) -> pa.DictionaryArray:
    chunks = column.dictionary_encode().chunks  # they share one dictionary
    indices = pa.concat_arrays([chunk.indices for chunk in chunks])
    return pa.DictionaryArray.from_arrays(indices, chunks[0].dictionary, safe=False)


def _by_value(
    columns: Sequence[pa.ChunkedArray], cells: int
) -> tuple[list[Indices], pa.Array] | None:
    """As `numbered`, if every name is a plain number small enough to index a table: no hashing."""
    bound = min(10 * cells + 1000, 2**31)
    try:
        read = spread(lambda column: _plain_numbers(column, bound), columns, cells)
    except ValueError:
        return None
    values, used = [numbers for numbers, _ in read], np.zeros(max(len(x) for _, x in read), bool)
    for _, seen in read:
        used[: len(seen)] |= seen
    if not used.all():
        rank = np.append(np.cumsum(used, dtype=np.int32) - 1, np.int32(-1))  # the last for empties
        values = spread(rank.__getitem__, values, cells)
    return values, pa.array(np.flatnonzero(used)).cast(pa.string())


def _plain_numbers(column: pa.ChunkedArray, bound: int) -> tuple[Indices, Mask]:
    """The cells as numbers under `bound`, and which numbers occur; or else a ValueError."""
    values, seen = np.empty(len(column), np.int32), np.zeros(bound, bool)
    start = largest = 0
    for chunk in column.chunks:
        part, start = values[start : start + len(chunk)], start + len(chunk)
        text, lengths = text_bytes(chunk), pc.binary_length(chunk).to_numpy()
        if text.max(initial=0) > ord("9"):  # Arrow would take 0x7, and is slow to fail on words
            raise ValueError("not all digits")
        filled: slice | Mask = slice(None)
        if not lengths.all():
            filled, part[:] = lengths > 0, -1
            chunk = chunk.filter(filled)
        numbers = chunk.cast(pa.uint64()).to_numpy()
        if (largest := max(largest, int(numbers.max(initial=0)))) >= bound:
            raise ValueError("too large for the table")
        seen[numbers.view(np.int64)], part[filled] = True, numbers
        tens = (10**power for power in range(1, len(str(largest))))
        if len(chunk) + sum(np.count_nonzero(part >= ten) for ten in tens) != len(text):
            raise ValueError("007 is another name than 7")
    return values, seen[: largest + 1]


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


def node_rows(names: Sequence[Any], nodes: Sequence[Any]) -> Indices:
    """For each of `nodes`, the position of its name in `names`, or -1."""
    position = {tidy_name(name): row for row, name in enumerate(names)}
    return np.array([position.get(tidy_name(node), -1) for node in nodes], int)
