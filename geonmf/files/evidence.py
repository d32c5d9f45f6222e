"""What the values of a list say about which columns are the ends of its edges.

- Dates, times, fractions, row numbers and weights are not names.
- The ends are the two columns that share their names. If none do, they are the first two.
- If the first column never repeats, and its names fill the others, the rows list neighbors.
- The header breaks ties, and when two readings remain, the user is asked.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations, pairwise
from typing import Any, Self, TypeAlias

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from geonmf._support.lazy import lazy_property
from geonmf.files.names import MISSING
from geonmf.files.rows import is_number
from geonmf.files.tables import numbers
from geonmf.graph.ambiguity import ChoiceNeeded
from geonmf.graph.column_names import name_one_kind, named_ends, words
from geonmf.graph.modes import FEW_EDGES

SAMPLE_ROWS = 50_000
MAX_CANDIDATES = 12  # columns that are compared with each other
FEW_VALUES = 10  # a column of so few numbers may hold ratings or counts

_WEIGHT = re.compile(
    r"(?![pq]value|.*account)"
    r"(.*(weight|value|count|strength|score|freq|frequency|amount|similarity)s?|w|wt|n)"
)
_DATE = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{1,4}\b|\d\d?:\d\d")


class ColumnValues:
    """One column's cells, in rows spread evenly over the table. `title` may be empty."""

    def __init__(self, name: str, title: str, column: pa.ChunkedArray) -> None:
        self.name, self.title, self._column = name, title, column

    @lazy_property
    def cells(self) -> NDArray[Any]:
        """Floats if every cell is a number or missing, and otherwise text. A gap is NaN."""
        height = len(self._column)
        sample = self._column.take(np.arange(0, height, height // SAMPLE_ROWS + 1))
        values, texts = numbers(sample), sample.to_numpy()
        numeric = MISSING.issuperset(texts[np.isnan(values)])
        return values if numeric else np.where(texts == "", np.nan, texts)

    @lazy_property
    def filled(self) -> NDArray[Any]:
        """The cells without the gaps."""
        return self.cells[self.cells == self.cells]

    @lazy_property
    def distinct(self) -> set[object]:
        """The values that occur."""
        return set(self.filled.tolist())

    @property
    def numeric(self) -> bool:
        """Whether the column holds numbers."""
        return self.cells.dtype == float

    @property
    def repeats(self) -> bool:
        """Whether any value comes twice."""
        return len(self.distinct) < len(self.filled)

    @property
    def rises(self) -> bool:
        """Whether the column counts up, as row numbers and clocks do."""
        return self.numeric and len(self.distinct) > 1 and (np.diff(self.filled) >= 0).all().item()

    @property
    def dated(self) -> bool:
        """Whether the column holds dates or times of day, written as text."""
        return all(_DATE.match(cell) for cell in self._column[:5].to_pylist())

    @property
    def fractional(self) -> bool:
        """Whether the column holds numbers that are not whole."""
        return self.numeric and (self.filled != self.filled.round()).any().item()

    @property
    def timed(self) -> bool:
        """Whether it holds years, dates like 20240131, or Unix times from 1985 on, in any unit."""
        if not self.numeric or not self.distinct:
            return False
        spans = [(5e8 * unit, 4e9 * unit) for unit in (1, 1e3, 1e6, 1e9)]
        spans += [] if self.fractional else [(1800, 2100), (18000101, 21001231)]
        return any(low <= self.filled.min() and self.filled.max() <= high for low, high in spans)

    def sharing(self, other: Self) -> float:
        """Jaccard's index of the two sets of values, less for the rows that would be self-loops."""
        if not (shared := len(self.distinct & other.distinct)):
            return 0
        jaccard = shared / len(self.distinct | other.distinct)
        return jaccard * float(np.mean(self.cells != other.cells)) ** 2


Ends: TypeAlias = tuple[ColumnValues, ColumnValues]


def named_weight(names: Sequence[str]) -> str | None:
    """The name that is most like "weight", if any is like it."""
    found = [name for name in names if _WEIGHT.fullmatch("".join(words(name)))]
    return min(found, key=lambda name: words(name) != ["weight"], default=None)


def find_ends(columns: Sequence[ColumnValues]) -> Ends:
    """The named columns, or else the first two that can hold names, unless the values disagree."""
    named = named_ends(["" if column.dated else column.title for column in columns[:100]])
    usable = _could_be_ends(columns[:MAX_CANDIDATES])
    plain = (columns[named[0]], columns[named[1]]) if named else (usable[0], usable[1])
    if not named and (weight := named_weight([column.title for column in plain])):
        problem = f"An edge list needs two columns of names, and {weight!r} seems to hold weights."
        raise ChoiceNeeded(problem, options=["columns"])
    rival, certain = _rival(usable, plain) if len(usable) > 2 else (None, False)
    if rival is None or (named and not certain):
        return plain
    if certain and (not named or named_ends([column.title for column in rival])):
        return rival
    raise ChoiceNeeded(
        "Two pairs of columns could be the ends of the edges.",
        {
            f"edges join {u.name!r} and {v.name!r}": {"columns": (u.name, v.name)}
            for u, v in (rival, plain)
        },
    )


def _could_be_ends(columns: Sequence[ColumnValues]) -> list[ColumnValues]:
    """The columns that can hold names. Others are left out only while two remain."""
    usable = list(columns)

    def is_weight(column: ColumnValues) -> bool:
        return bool(named_weight([column.title])) or words(column.title) == ["rating"]

    def is_measure(column: ColumnValues) -> bool:
        around = columns[max(columns.index(column) - 1, 0) : columns.index(column) + 2]
        time = column.timed and sum(x.timed for x in around) == 1  # two together may be long ids
        return time or column.dated or column.fractional or not column.distinct

    def is_relation(column: ColumnValues) -> bool:  # as in a -> b, or SIF's a pp b
        constant = column is usable[1] and len(column.distinct) == 1
        return constant and re.fullmatch(r"\W+|[a-z]{2}", str(column.filled[0])) is not None

    def names_rows(column: ColumnValues) -> bool:
        first, second, third = usable[:3]
        if column is not first or column.repeats:
            return False
        paired = name_one_kind(second.title, third.title)
        if second.title and (not first.title or paired):
            unlike = first.title.lower() in ("", "id") or not name_one_kind(
                first.title, second.title
            )
            return unlike or (first.rises and not first.sharing(second))
        # Numbered children of a tree count up too, but are also its parents.
        steady = (
            first.rises and len(first.cells) >= FEW_EDGES and not np.diff(first.filled, 2).any()
        )
        apart = steady and first.sharing(second) < 0.3 and len(third.distinct) > FEW_VALUES
        return apart or (first.rises and not second.numeric and not third.numeric)

    for unfit in (is_weight, is_measure, is_relation, names_rows):
        for column in usable[::-1]:
            if len(usable) > 2 and unfit(column):
                usable.remove(column)
    return usable


def _rival(usable: list[ColumnValues], plain: Ends) -> tuple[Ends | None, bool]:
    """The pair that could be the ends in place of `plain`, if any, and whether that is certain."""

    def strength(pair: Ends) -> float:
        one, other = pair
        between = usable[usable.index(one) + 1 : usable.index(other)]
        paired = one.title and name_one_kind(one.title, other.title)
        if one.numeric and not paired and any(column.numeric for column in between):
            return 0  # as a weight shares small numbers with the source
        return one.sharing(other) * np.log1p(len(one.distinct & other.distinct))

    best = one, other = max(combinations(usable, 2), key=strength)
    displaced = [column for column in plain if column not in best]
    share, usual = one.sharing(other), plain[0].sharing(plain[1])
    fewer = min(len(one.distinct), len(other.distinct))
    if share and not plain[0].numeric:  # a few words, such as roles, are easily shared
        usual *= min(1, np.log1p(len(plain[0].distinct)) / np.log1p(fewer))
    if not displaced or share <= 1.25 * usual:
        return None if usual else _rival_of_two_modes(*usable[:3]), False
    return _judged(best, displaced, share, usual)


def _judged(
    pair: Ends, displaced: list[ColumnValues], share: float, usual: float
) -> tuple[Ends | None, bool]:
    """As `_rival`, for a pair with this `share` of names in common, against the `usual` pair's."""
    one, other = pair
    first, many = displaced[0], len(one.cells) >= FEW_EDGES
    counter = len(displaced) == 1 and first.rises and not first.repeats
    # Two columns of countries share their names too, but only describe the ends before them.
    smaller = all(len(x.distinct) > len(one.distinct | other.distinct) for x in displaced)
    describing = smaller and (len(displaced) > 1 or (first.repeats and not first.rises))
    certain = not describing and (share > 2 * usual or (counter and many))
    if not one.numeric:
        return pair if share > 2 * usual else None, certain
    # Numbers are also shared by chance, but then some rows have the same one twice.
    if np.mean(one.cells == other.cells) > 0.05 and len(other.distinct) <= FEW_VALUES:
        return None, False
    alone = not usual and len(first.distinct) > 1
    enough = 0.3 if alone and first.rises and not many else 0.4
    if certain and share >= enough and (many or alone):
        return pair, True
    fewer, more = sorted([len(one.distinct), len(other.distinct)])
    possible = share > (0.1 if many else 0.6 if counter else 1) and 3 * fewer > more
    return pair if possible else None, False


def _rival_of_two_modes(
    first: ColumnValues, middle: ColumnValues, last: ColumnValues
) -> Ends | None:
    """Where no names are shared, only the columns' sizes hint at another pair."""
    if middle.numeric or first.numeric != last.numeric:
        return None
    if len(first.distinct) >= len(middle.distinct) < len(last.distinct):
        return first, last  # as in drug, relation, protein
    unique = len(first.cells) >= FEW_EDGES and not first.repeats
    return (middle, last) if unique else None  # as in ticket, customer, product


def holds_times(column: ColumnValues, ends: Ends) -> bool:
    """Whether the values look like times, or count up while the same pairs come again and again."""
    if column.timed or not column.rises or len(column.distinct) <= FEW_VALUES:
        return column.timed
    pairs = set(zip(*(end.cells.tolist() for end in ends), strict=True))
    return len(pairs) < 0.9 * len(column.cells)


def first_neighbor(columns: Sequence[ColumnValues], uneven: bool) -> int | None:
    """The column from which each row lists its node's neighbors, or None if a row is one edge."""
    nodes, *rest = columns[:MAX_CANDIDATES]
    titles = [column.title for column in columns]
    if len(rest) < 2 or named_ends(titles) or named_weight(titles):
        return None
    if uneven and not rest[0].numeric and not rest[0].distinct & nodes.distinct:
        # In SIF, a word for the relation comes before any number of targets.
        alike = all(column.numeric == nodes.numeric for column in rest[1:])
        return 2 if alike and any(map(nodes.sharing, rest)) else None
    if nodes.repeats or any(2 * len(x.distinct & nodes.distinct) <= len(x.distinct) for x in rest):
        return None
    degrees = np.sum([column.cells == column.cells for column in rest], axis=0)
    if len(set(degrees)) > 2 or not (nodes.numeric or uneven):
        return 1
    # Rows of numbers, all of one length, may as well be edges with a row number or a weight.
    listed = nodes.distinct & set().union(*(column.distinct for column in rest))
    enough = len(nodes.cells) >= (FEW_EDGES if len(rest) == 2 else 5)
    if enough and len(listed) > 0.75 * len(nodes.cells) and min(map(nodes.sharing, rest)) > 0.3:
        raise edges_or_neighbors("Each row starts with another node, and has several more.")
    return None


def name_with_space(head: Sequence[Sequence[str]]) -> str | None:
    """In rows that were split at spaces, two words that seem to be one name, if many pairs do.

    They come together more than once, and one of them never comes without the other.
    """
    counts, places = Counter(word for row in head for word in row), defaultdict(list)
    for row in head:
        if len(row) > 2 and not is_number(row[2]):
            for place, pair in enumerate(pairwise(row)):
                places[pair].append(place)
    moving, fixed = [], []
    for (one, other), found in places.items():
        if not is_number(one) and 1 < len(found) == min(counts[one], counts[other]):
            if len(set(found)) > 1:
                moving.append(f"{one} {other}")
            elif counts[one] == counts[other]:
                fixed.append(f"{one} {other}")
    names = moving + fixed * (len(fixed) > 1)
    return names[0] if 6 * len(names) > sum(count > 1 for count in counts.values()) else None


def cell_of_names(sources: Sequence[str], targets: Sequence[str]) -> str | None:
    """A target that is a list of sources, such as "Bo; Cy", if many are."""
    known = set(sources)
    lists = [x for x in targets if x not in known and len(known & {*re.split(r"[;,| ]+", x)}) > 1]
    return lists[0] if 4 * len(lists) > len(targets) else None


def edges_or_neighbors(problem: str) -> ChoiceNeeded:
    """The question whether a row is one edge."""
    neighbors, edges = "each row is a node and all its neighbors", "each row is one edge"
    return ChoiceNeeded(problem, {neighbors: {"layout": "neighbors"}, edges: {"layout": "edges"}})
