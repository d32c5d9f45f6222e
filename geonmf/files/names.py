"""Names of nodes: how they are compared, numbered, and kept as text in a spreadsheet."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from geonmf._support.arrays import Indices
from geonmf._support.threads import spread

MISSING = frozenset(["", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "<NA>", r"\N"])

_FORMULA = r"'*[=+\-@\t\r]"
_UNTIDY = r"^[^!-&(-~]|[^!-~]$|[^\x00-\x7f]|^$"  # all that unguarding or tidying could change
_WHOLE = r"0|[1-9][0-9]{0,17}"
# As pandas, R and NumPy write an id. 1.000 may be a thousand.
_WHOLE_FLOAT = r"(0|[1-9][0-9]{0,14})\.(00?|0{4,})|[0-9](\.[0-9]+)?[eE]\+0[0-9]"


def guarded(name: str) -> str:
    """The name, behind an apostrophe if a spreadsheet would take it for a formula."""
    return f"'{name}" if re.match(_FORMULA, name) else name


def unguarded(name: str) -> str:
    """The name as it was before `guarded`."""
    return name[1:] if name[:1] == "'" and re.match(_FORMULA, name[1:]) else name


def tidy_name(value: Any) -> str:
    """As text, without outer spaces, and with one spelling for each accented letter."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    text = str(value).encode(errors="replace").decode()  # JSON can hold half a surrogate pair
    return unicodedata.normalize("NFC", text.strip())


def cell_name(cell: str, format: str) -> str:
    """The name in a table's cell. Only text files guard their names."""
    return tidy_name(unguarded(cell) if format == "text" else cell)


def loose_name(name: str) -> str:
    """The name without its case, its letters' width or a final period, and with 3.0 as 3."""
    if re.fullmatch(_WHOLE_FLOAT, name):
        return tidy_name(float(name))
    return unicodedata.normalize("NFKC", name).casefold().removesuffix(".")


def node_rows(names: Sequence[Any], nodes: Sequence[Any]) -> Indices:
    """For each of `nodes`, the first position of its name in `names`, or -1.

    A node whose exact name is not there takes a name with the same `loose_name`, unless that is
    another node's.
    """
    position = {tidy_name(name): row for row, name in reversed([*enumerate(names)])}
    wanted = list(map(tidy_name, nodes))
    spare = sorted(position.keys() - set(wanted), key=position.__getitem__, reverse=True)
    loose = {loose_name(name): position[name] for name in spare}
    return np.array(
        [position[x] if x in position else loose.get(loose_name(x), -1) for x in wanted], int
    )


def numbered(columns: Sequence[pa.ChunkedArray], format: str) -> tuple[list[Indices], pa.Array]:
    """Each column as positions in an array of distinct names, and that array. Empty cells are -1.

    Whole numbers come in rising order, and other names in the order of the columns. If every name
    is a whole number, 3.0 is 3 and NA is an empty cell.
    """
    return _by_value(columns) or _by_text(columns, format)


def _by_value(columns: Sequence[pa.ChunkedArray]) -> tuple[list[Indices], pa.Array] | None:
    """Small whole ids need no hashing, which would double the time to read a list."""
    cells = sum(map(len, columns))
    values = [x for x in spread(_whole_numbers, columns, cells) if x is not None]
    if len(values) < len(columns) or (largest := max(map(np.max, values))) > 10 * cells:
        return None
    used = np.zeros(largest + 1, bool)
    for column in values:
        used[column] = True
    ranks = np.cumsum(used, dtype=np.int32) - 1
    return [ranks[column] for column in values], pa.array(np.flatnonzero(used)).cast(pa.string())


def _whole_numbers(cells: pa.ChunkedArray) -> Indices | None:
    if not pc.all(pc.ascii_is_decimal(cells)).as_py():
        return None
    padded = not _all_match(cells.filter(pc.starts_with(cells, "0")), "0")  # 007 is not 7
    if padded or pc.max(pc.binary_length(cells)).as_py() > 9:
        return None
    return cells.cast(pa.int32()).to_numpy()


def _by_text(columns: Sequence[pa.ChunkedArray], format: str) -> tuple[list[Indices], pa.Array]:
    hashed = spread(pc.dictionary_encode, columns, sum(map(len, columns)))
    encoded, gaps = [column.combine_chunks() for column in hashed], MISSING | {"-"}
    names = pa.concat_arrays([column.dictionary for column in encoded])
    floats = "|".join([_WHOLE, _WHOLE_FLOAT, *map(re.escape, gaps)])
    if not _all_match(names, _WHOLE) and _all_match(names, floats):
        names = pa.array([None if x in gaps else loose_name(x) for x in names.tolist()], names.type)
    elif pc.any(pc.match_substring_regex(names, _UNTIDY)).as_py():
        names = pa.array([cell_name(x, format) or None for x in names.tolist()], names.type)
    merged = names.dictionary_encode()
    codes, names = merged.indices.fill_null(-1).to_numpy(), merged.dictionary
    if _all_match(names, _WHOLE):
        order = np.argsort(names.cast(pa.int64()).to_numpy())
        codes, names = np.append(np.argsort(order), -1).astype(np.int32)[codes], names.take(order)
    parts = np.split(codes, np.cumsum([len(column.dictionary) for column in encoded])[:-1])
    return [part[x.indices.to_numpy()] for part, x in zip(parts, encoded, strict=True)], names


def _all_match(names: pa.Array, pattern: str) -> bool:
    return pc.all(pc.match_substring_regex(names, f"^({pattern})$"), min_count=0).as_py()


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
