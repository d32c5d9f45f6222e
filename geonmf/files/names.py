"""Names of nodes: how they are compared, numbered, and kept as text in a spreadsheet."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from geonmf.arrays import Indices

_FORMULA = r"'*[=+\-@\t\r]"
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
    return unicodedata.normalize("NFC", str(value).strip())


def numbered(columns: Sequence[pa.ChunkedArray], csv: bool) -> tuple[list[Indices], list[str]]:
    """Each column as positions in a list of distinct names, and that list. Empty cells are -1.

    Whole numbers come in rising order, and other names in the order of the columns.
    """
    cells = pa.chunked_array([chunk for column in columns for chunk in column.chunks], pa.string())
    encoded = cells.dictionary_encode()
    codes = np.concatenate([chunk.indices.to_numpy() for chunk in encoded.chunks])
    names = encoded.chunk(0).dictionary
    if pc.any(pc.match_substring_regex(names, r"^[^!-&(-~]|[^!-~]$|[^\x00-\x7f]|^$")).as_py():
        tidied = (tidy_name(unguarded(x.strip()) if csv else x) for x in names.to_pylist())
        merged = pa.array((name or None for name in tidied), pa.string()).dictionary_encode()
        codes, names = merged.indices.fill_null(-1).to_numpy()[codes], merged.dictionary
    if pc.all(pc.match_substring_regex(names, _WHOLE)).as_py():
        order = np.argsort(names.cast(pa.int64()).to_numpy())
        codes, names = np.append(np.argsort(order), -1).astype(np.int32)[codes], names.take(order)
    return np.split(codes, len(columns)), names.to_pylist()


def case_notes(names: Sequence[str]) -> list[str]:
    """A warning of names that may be one node typed in two ways."""
    if len(set(map(str.lower, names))) == len(names):
        return []
    seen: dict[str, str] = {}
    twin = next(name for name in names if seen.setdefault(name.lower(), name) != name)
    return [f"Names that differ only in case stay apart, as {seen[twin.lower()]!r} and {twin!r}."]
