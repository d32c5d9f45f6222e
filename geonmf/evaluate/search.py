"""Finding nodes by name, whatever the accents and the case."""

import unicodedata
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from geonmf._support.arrays import Indices

# Unicode does not take these for a plain letter with an accent, but people type them as one.
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})


@dataclass(frozen=True, eq=False)
class Found:
    """The rows that a search found. The first `exact` of them have the text as a whole name."""

    rows: Indices
    exact: int
    total: int  # of matches, which may be more than `rows` holds

    @property
    def remark(self) -> str:
        """Says so if the search stopped short, and is otherwise empty."""
        if self.total == len(self.rows):
            return ""
        return f"The first {len(self.rows):,} of {self.total:,} matches. Type more to see others."


def folded(name: object) -> str:
    """A name in lower case and without accents."""
    text = str(name)
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text).casefold().translate(_PLAIN_LETTERS)
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def search_nodes(text: str, *names: Sequence[Hashable], count: int = 200) -> Found:
    """Up to `count` nodes that have `text` in any of their `names`, whole names first.

    Examples
    --------
    >>> search_nodes("zurich", ["BSL", "ZRH"], ["Basel", "Zürich Airport"]).rows.tolist()
    [1]
    """
    wanted = folded(text).strip()
    matches = [
        (name != wanted, row)
        for column in names
        for row, name in enumerate(map(folded, column))
        if wanted and wanted in name
    ]
    rows = list(dict.fromkeys(row for _, row in sorted(matches)))
    exact = len({row for partial, row in matches if not partial})
    return Found(np.array(rows[:count], dtype=int), min(exact, count), len(rows))
