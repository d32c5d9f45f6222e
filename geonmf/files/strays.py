"""Rows among the edges that may be none: a title, a second header, a comment or a footer.

An edge's names mostly come up again, and look like the other names. A row is asked about only if
it fails on both counts.
"""

from collections.abc import Iterator
from itertools import takewhile

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from geonmf._support.arrays import Indices, Mask
from geonmf._support.lazy import lazy_property
from geonmf.files.rows import MAX_TITLE_ROWS
from geonmf.files.tables import GAPS, Table, after_blank_row, has_more_words
from geonmf.graph.ambiguity import ChoiceNeeded
from geonmf.graph.column_names import TOTAL, named_ends
from geonmf.graph.modes import FEW_EDGES


class Strays:
    """The rows of an edge list, whose ends are positions in `names`, or -1 for an empty cell."""

    def __init__(self, table: Table, sources: Indices, targets: Indices, names: pa.Array) -> None:
        self.table, self.ends, self.names = table, (sources, targets), names
        self.worded = not pc.all(pc.ascii_is_decimal(names), min_count=0).as_py()

    def check(self) -> None:
        """Ask about the first row that may be no edge."""
        for row, sign in self._doubts():
            cells = " ".join(self.table.row(row)).strip()[:60]
            problem = f"{self.table.place(row)} ({cells!r}) {sign}"
            raise ChoiceNeeded(problem, {"every row is meant as it is": {"layout": "edges"}})

    def notes(self) -> list[str]:
        """Warnings of what is read as it stands, since only its meaning could tell otherwise."""
        if not self.worded:
            return []
        gaps = self.names.filter(pc.is_in(self.names, pa.array(GAPS, self.names.type)))
        notes = [f"{x!r} is a node. If it means none, empty its cells." for x in gaps.to_pylist()]
        apart = np.flatnonzero(self._apart & (self.ends[0] >= 0) & (self.ends[1] >= 0))
        if len(self.table) >= FEW_EDGES and apart.tolist() in ([0], [len(self.table) - 1]):
            pair = " and ".join(repr(name[:60]) for name in self._names_in(apart[0]))
            notes.append(f"{pair} are in no other row. If theirs is no edge, remove it.")
        return notes

    def _doubts(self) -> Iterator[tuple[int, str]]:
        sources, targets = self.ends
        # A row with one name declares a node, which one that has edges does not need.
        if (bare := (sources < 0) & (targets >= 0)).any():
            needless = bare & np.isin(targets, [sources[~bare], targets[~bare]])
            if np.count_nonzero(needless) > max(1, len(sources) / 10):
                yield int(needless.argmax()), "has no source. If the one above is meant, repeat it."
        if not self.worded:
            return
        yield from self._unlike_the_rest()
        if len(sources) >= FEW_EDGES:
            for row in np.flatnonzero(self._apart)[:1000].tolist():
                if named_ends(self._names_in(row), plain=True):
                    yield row, "seems to be the header of another table. If so, remove it."
        last_rows = range(len(sources) - 1, max(0, len(sources) - MAX_TITLE_ROWS), -1)
        for row in takewhile(self._apart.__getitem__, last_rows):
            if self._reads_as_remark(row):
                yield row, "stands alone below the edges. If it is a remark, remove it."

    def _unlike_the_rest(self) -> Iterator[tuple[int, str]]:
        advice = "If it is a title, a header or a remark, remove it."
        number = self._matching(r"^[-+]?[\d.]+(e\+\d+)?$")
        word, mark = np.append(~number[:-1], False), self._matching(r"^#|\s#\s|^[-=]{3,}$")
        for end in self.ends:
            for row in self._odd_rows(end, word, number):
                # A remark starts with a label of its own, which is longer than the ids x and y.
                letters = all(len(x) == 1 and x.isalpha() for x in self._names_in(row))
                if self._once[self.ends[0][row]] and not letters:
                    yield row, f"has a word among ids that are numbers. {advice}"
            for row in self._odd_rows(end, mark, ~mark):
                yield row, "seems to hold a comment or a rule. If so, remove that."
            for row in self._odd_rows(end, number, word):  # which may well be a name, such as 1984
                if self._apart[row] and row in (0, len(end) - 1):
                    yield row, f"has a number among names that are words. {advice}"

    def _odd_rows(self, end: Indices, odd: Mask, usual: Mask) -> Iterator[int]:
        """If few rows have an odd name at this end, those whose odd names come nowhere else."""
        if not (odd.any() and usual.any()):
            return
        found = np.flatnonzero(odd[end])
        if 0 < len(found) <= min(MAX_TITLE_ROWS, np.count_nonzero(usual[end]) / 4):
            for row in found.tolist():
                once = all(self._once[x[row]] for x in self.ends if odd[x[row]])
                if self._apart[row] or (once and len(end) >= FEW_EDGES):
                    yield row

    def _reads_as_remark(self, row: int) -> bool:
        cells = self._names_in(row)
        if not cells or cells[0].isdecimal():
            return False
        others = [self.names.take(end[:row][end[:row] >= 0]) for end in self.ends]
        return (
            TOTAL.fullmatch(cells[0].split()[0]) is not None
            or after_blank_row(self.table.data, cells[0])
            or any(has_more_words(cell, others, len(cells)) for cell in cells)
        )

    def _names_in(self, row: int) -> list[str]:
        return [self.names[end[row]].as_py() for end in self.ends if end[row] >= 0]

    def _matching(self, pattern: str) -> Mask:
        """For each name, whether it matches. The last entry is for empty cells."""
        found = pc.match_substring_regex(self.names, pattern).to_numpy(zero_copy_only=False)
        return np.append(found, False)

    @lazy_property
    def _once(self) -> Mask:
        """For each name, whether it is in only one row. The last entry is for empty cells."""
        sources, targets = self.ends
        counts = np.bincount(np.concatenate([sources, targets[targets != sources]]) + 1)
        return np.append(counts[1:] == 1, True)

    @lazy_property
    def _apart(self) -> Mask:
        """For each row, whether its names are in no other."""
        return self._once[self.ends[0]] & self._once[self.ends[1]]
