"""Which columns of a list hold the ends of its edges, and whether its first row is a header.

The values decide, and the header breaks ties:

- The two ends are the columns that share their names. If none do, they are the first two.
- Dates, times, fractions, row numbers and weights are not names.
- If the first column never repeats, and its names fill the others, the rows list neighbors.
- A first row is an edge if one of its names comes up again, and a header if it is unlike the rest.

When two readings remain, the user is asked.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from geonmf._support.lazy import lazy_property
from geonmf.errors import InputError
from geonmf.files.choices import Column, ReadingChoices
from geonmf.files.names import MISSING, numbered
from geonmf.files.rows import HEAD_ROWS, is_number
from geonmf.files.tables import Table, numbers
from geonmf.graph.ambiguity import ChoiceNeeded
from geonmf.graph.modes import FEW_EDGES, name_one_kind, named_ends, words

SAMPLE_ROWS = 50_000
MAX_CANDIDATES = 12  # columns that are compared with each other

_WEIGHT = re.compile(
    r"(?![pq]value|.*account)"
    r"(.*(weight|value|count|strength|score|freq|frequency|amount|similarity)s?|w|wt|n)"
)
_NOUN = re.compile(
    r"(node|vertex|id|name|user|item|person|actor|author|event|paper|film|movie|gene|word)(id)?"
)
_DATE = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{1,4}\b|\d\d?:\d\d")

Ends = tuple[int, int]


@dataclass(frozen=True)
class Columns:
    """How a file is read: the user's choices, and what was worked out for the rest.

    `source`, `target` and `weight` are among `names`. `layout` is one of `LAYOUTS` for a table.
    Only the layouts "edges" and "neighbors" have ends; a node's neighbors start at `target`.
    """

    names: tuple[str, ...] = ()
    source: str | None = None
    target: str | None = None
    weight: str | None = None
    header: bool = False
    notes: tuple[str, ...] = ()
    layout: str | None = None


class _Sample:
    """One column's cells, in rows spread evenly over the table."""

    def __init__(self, column: pa.ChunkedArray) -> None:
        self.column = column

    @lazy_property
    def cells(self) -> np.ndarray:
        """Floats if all are numbers or missing, and otherwise text. Only NaN is not itself."""
        cells = self.column.take(
            np.arange(0, len(self.column), len(self.column) // SAMPLE_ROWS + 1)
        )
        values, texts = numbers(cells), cells.to_numpy()
        if MISSING.issuperset(texts[np.isnan(values)]):
            return values
        return np.where(texts == "", np.nan, texts)

    @lazy_property
    def filled(self) -> np.ndarray:
        return self.cells[self.cells == self.cells]

    @lazy_property
    def names(self) -> set[object]:
        return set(self.filled.tolist())

    @property
    def numeric(self) -> bool:
        return self.cells.dtype == float

    @property
    def repeats(self) -> bool:
        return len(self.names) < len(self.filled)

    @property
    def rises(self) -> bool:
        return self.numeric and len(self.names) > 1 and bool((np.diff(self.filled) >= 0).all())

    @property
    def has_dates(self) -> bool:
        return all(_DATE.match(cell) for cell in self.column[:5].to_pylist())

    @property
    def has_times(self) -> bool:
        """Years, dates like 20240131, or Unix times from 1985 on, in seconds or a finer unit."""
        if not self.numeric or not self.names:
            return False
        low, high = self.filled.min(), self.filled.max()
        dated = (low >= 1800 and high <= 2100) or (low >= 18000101 and high <= 21001231)
        timed = any(5e8 * unit <= low and high < 4e9 * unit for unit in (1, 1e3, 1e6, 1e9))
        return timed or (dated and self.has_names)

    @property
    def has_names(self) -> bool:
        return bool(self.names) and not (
            self.has_dates or (self.numeric and (self.filled != self.filled.round()).any())
        )

    def sharing(self, other: "_Sample") -> float:
        """Jaccard's index of the two sets of names, less for each row that would be a self-loop."""
        if not (shared := len(self.names & other.names)):
            return 0
        return shared / len(self.names | other.names) * np.mean(self.cells != other.cells) ** 2


def named_weight(names: Sequence[str]) -> str | None:
    """The name that is most like "weight", if any is like it."""
    found = [name for name in names if _WEIGHT.fullmatch("".join(words(name)))]
    return min(found, key=lambda name: words(name) != ["weight"], default=None)


def position(names: Sequence[str], column: Column) -> int:
    """Where a column is, given its position or its name in any case."""
    if isinstance(column, int) and 0 <= column < len(names):
        return column
    for same in (str, str.lower):
        if (name := same(str(column))) in (known := list(map(same, names))):
            return known.index(name)
    raise InputError(f"There is no column {column!r}; there are {str(list(names))[:200]}.")


def choose_columns(table: Table, choices: ReadingChoices) -> Columns:
    """Settle each choice about a list of edges or of neighbors that the user has left open."""
    first, last, header = table.row(0), table.row(len(table) - 1), choices.header
    if len(first) < 2:
        raise InputError(
            f"An edge list needs two columns of names, but {table.place(0).lower()} has only "
            f"{first[0][:60]!r}. Separate them with commas, tabs, semicolons or spaces."
        )
    if last[0][:1] in ("(", "[") and last[0][-1] not in ")]" and last[-1][-1:] in (")", "]"):
        raise InputError("Take the brackets off the edges, and give each a line such as a,b.")
    if header is None:
        asked = [x for x in (*(choices.columns or ()), choices.weight) if not is_number(str(x))]
        header = any(name in first for name in asked) or _has_header(table)
    if header and len(table) == 1:
        raise InputError("The file has a header but no edges.")
    names, samples = table.names(header), list(map(_Sample, table.body(header).columns))
    # The titles are the names that mean something: pandas writes 0,1,2 above unnamed columns.
    titles = [*(first if header else table.heading or [""] * len(names))]
    titles = ["" if is_number(title) else title for title in titles]

    layout = choices.layout
    if choices.columns:
        source, target = (position(names, column) for column in choices.columns)
    elif layout == "neighbors" or (not layout and _lists_neighbors(table, samples, titles)):
        layout, (source, target) = "neighbors", (0, 1)
    elif not layout and table.widths is not None and _has_relations(samples):
        layout, (source, target) = "neighbors", (0, 2)
    else:
        taken = [] if choices.weight is None else [position(names, choices.weight)]
        source, target = _ends(samples, titles, names, taken)
    if source == target:
        raise InputError(f"The source and the target are both {names[source]!r}.")
    if not layout and table.widths is not None:
        # Under a header, a row may leave out the cells that come after its ends.
        widest = header and table.widths[0] == table.widths.max()
        if not widest or table.widths.min() <= max(source, target):
            raise _edges_or_neighbors(table.unevenness())

    ends = names[source], names[target]
    notes = [] if header else ["There is no header, so the first row is an edge."]
    if table.heading and not header:
        notes = ["The columns take their names from the comment above them."]
    if layout == "neighbors":
        notes.append(f"Each row lists a node, and from {ends[1]!r} on its neighbors.")
        return Columns(tuple(names), *ends, None, header, tuple(notes), layout)
    others, weight = [name for name in names if name not in ends], None
    if choices.weighted and choices.weight is not None:
        if (weight := names[position(names, choices.weight)]) in ends:
            raise InputError(f"The column {weight!r} can't be both a node and the weight.")
    elif choices.weighted and any(titles):
        weight = named_weight(others)
    elif choices.weighted and (after := max(source, target) + 1) < len(names):
        if _are_times(samples[after], samples[source], samples[target]):
            notes.append(f"The values in {names[after]!r} look like times, not weights.")
        elif any(map(is_number, table.columns[after][header:HEAD_ROWS].to_pylist())):
            weight = names[after]
    weights = f"weights from {weight!r}" if weight else "no weights"
    notes.append(f"Edges join {ends[0]!r} and {ends[1]!r}, with {weights}.")
    if unused := [repr(name) for name in others if name != weight]:
        notes.append(f"Columns not used: {', '.join(unused)[:200]}.")
    return Columns(tuple(names), *ends, weight, header, tuple(notes), "edges")


def _ends(samples: list[_Sample], titles: list[str], names: list[str], taken: list[int]) -> Ends:
    """The named columns, or else the first two that can hold names, unless the values disagree."""
    named = named_ends(
        ["" if x.has_dates else y for x, y in zip(samples[:100], titles[:100], strict=True)]
    )
    usable = _could_be_ends(samples, titles, taken)
    plain = named or (usable[0], usable[1])
    if len(usable) == 2:
        return plain
    rival, certain = _rival(samples, titles, usable, plain)
    if rival is None or set(rival) == set(plain):
        return plain
    if certain and (not named or named_ends([titles[index] for index in rival])):
        return rival
    if named and not certain:
        return plain
    readings = [(names[i], names[j]) for i, j in (rival, plain)]
    raise ChoiceNeeded(
        "Two pairs of columns could be the ends of the edges.",
        {f"edges join {u!r} and {v!r}": {"columns": (u, v)} for u, v in readings},
    )


def _rival(
    samples: list[_Sample], titles: list[str], usable: list[int], plain: Ends
) -> tuple[Ends | None, bool]:
    """The pair of columns that could be the ends in place of `plain`, and whether that is sure."""

    def evidence(pair: Ends) -> float:
        (i, j), shared = pair, len(samples[pair[0]].names & samples[pair[1]].names)
        apart = samples[i].numeric and any(samples[x].numeric for x in usable if i < x < j)
        if apart and not (titles[i] and name_one_kind(titles[i], titles[j])):
            return 0  # as a weight shares small numbers with the source
        return samples[i].sharing(samples[j]) * np.log1p(shared)

    best = max(combinations(usable, 2), key=evidence)
    (one, other), left = (samples[x] for x in best), [samples[x] for x in plain if x not in best]
    share, usual = one.sharing(other), samples[plain[0]].sharing(samples[plain[1]])
    many, sizes = len(one.cells) >= FEW_EDGES, sorted([len(one.names), len(other.names)])
    if not samples[plain[0]].numeric and share:  # a few words, such as roles, are easily shared
        usual *= min(1, np.log1p(len(samples[plain[0]].names)) / np.log1p(sizes[0]))
    if left and share > 1.25 * usual:
        counter = len(left) == 1 and left[0].rises and not left[0].repeats
        # Columns of a few roles or countries share names too, but only describe the ends.
        fewer = all(len(x.names) > len(one.names | other.names) for x in left)
        describing = fewer and (len(left) > 1 or (left[0].repeats and not left[0].rises))
        certain = not describing and (share > 2 * usual or (counter and many))
        if not one.numeric:
            return best if share > 2 * usual else None, certain
        # Numbers are shared by chance, above all in a few rows, but then some rows have one twice.
        if np.mean(one.cells == other.cells) > 0.05 and len(other.names) <= 10:
            return None, False
        if certain and share >= 0.4 and (many or (not usual and len(left[0].names) > 1)):
            return best, True
        possible = share > (0.1 if many else 0.6 if counter else 1) and 3 * sizes[0] > sizes[1]
        return best if possible else None, False

    # No columns share names, so there are two modes, and which two is told only by their sizes.
    first, middle, last = (samples[index] for index in usable[:3])
    if usual or middle.numeric or first.numeric != last.numeric:
        return None, False
    if len(middle.names) < min(len(first.names), len(last.names)):
        return (usable[0], usable[2]), False  # as in drug, relation, protein
    return (usable[1], usable[2]) if many and not first.repeats else None, False


def _could_be_ends(samples: list[_Sample], titles: list[str], taken: list[int]) -> list[int]:
    """At least two columns. Those that can't hold names are left out while two others remain."""
    usable = list(range(min(len(samples), MAX_CANDIDATES)))

    def is_time(index: int) -> bool:  # two such columns side by side may be long ids
        around = samples[max(index - 1, 0) : index + 2]
        return samples[index].has_times and sum(x.has_times for x in around) == 1

    def is_relation(index: int) -> bool:  # as in a -> b, or a pp b in Cytoscape's SIF
        mark = all(re.fullmatch(r"\W+|[a-z]{2}", str(x)) for x in samples[index].names)
        return index == 1 and len(samples[1].names) == 1 and mark

    def counts_rows(index: int) -> bool:
        if index != usable[0] or not samples[index].rises or samples[index].repeats:
            return False
        this, one, other = (samples[place] for place in usable[:3])
        texts = not one.numeric and not other.numeric
        steady = len(this.cells) >= FEW_EDGES and np.ptp(np.diff(this.filled)) == 0
        paired = name_one_kind(titles[usable[1]], titles[usable[2]])
        unnamed = any(titles) and (paired or not titles[index])
        return unnamed or texts or (steady and this.sharing(one) < 0.3 and len(other.names) > 10)

    for unfit in (
        lambda index: (
            index in taken or named_weight([titles[index]]) or words(titles[index]) == ["rating"]
        ),
        lambda index: not samples[index].has_names,
        is_time,
        is_relation,
        counts_rows,
    ):
        for index in usable[::-1]:
            if len(usable) > 2 and unfit(index):
                usable.remove(index)
    return usable


def _are_times(column: _Sample, source: _Sample, target: _Sample) -> bool:
    """Whether the values look like times, or never fall while pairs come again and again."""
    if column.rises and len(column.names) >= FEW_EDGES / 2:
        pairs = set(zip(source.cells.tolist(), target.cells.tolist(), strict=True))
        if len(pairs) < 0.9 * len(column.cells):
            return True
    return column.has_times


def _lists_neighbors(table: Table, samples: list[_Sample], titles: list[str]) -> bool:
    """Whether each node has one row, and the later columns hold the same nodes."""
    nodes, *rest = samples[:MAX_CANDIDATES]
    if len(rest) < 2 or named_ends(titles) or named_weight(titles) or nodes.repeats:
        return False
    if any(2 * len(column.names & nodes.names) <= len(column.names) for column in rest):
        return False
    lengths = set(sum(column.cells == column.cells for column in rest).tolist())  # type: ignore[union-attr]
    if len(lengths) > 2 or (not nodes.numeric and table.widths is None):
        return True
    # Rows of numbers that are all as long may as well be edges after a row number, or weighted.
    covered = len(nodes.names & set().union(*(x.names for x in rest))) > 0.75 * len(nodes.names)
    enough = len(nodes.cells) >= (FEW_EDGES if len(rest) == 2 else 5)
    if table.widths is None and enough and covered and min(map(nodes.sharing, rest)) > 0.3:
        raise _edges_or_neighbors("Each row starts with another node, and has several more.")
    return False


def _has_relations(samples: list[_Sample]) -> bool:
    """Whether each row is a node, a word for a relation, and any number of nodes, as in SIF."""
    nodes, relations, *rest = samples[:4]
    shared = nodes.names & set().union(*(column.names for column in rest))
    alike = all(column.numeric == nodes.numeric for column in rest)
    return bool(shared) and alike and not relations.numeric and not relations.names & nodes.names


def _edges_or_neighbors(problem: str) -> ChoiceNeeded:
    return ChoiceNeeded(
        problem,
        {
            "each row is a node and all its neighbors": {"layout": "neighbors"},
            "each row is one edge": {"layout": "edges"},
        },
    )


def _has_header(table: Table) -> bool:
    """Tell a header from a first edge, or raise if nothing tells."""
    first = table.row(0)[:MAX_CANDIDATES]
    below = [column[1:HEAD_ROWS].to_pylist() for column in table.columns[:MAX_CANDIDATES]]
    if {"source", "target"} <= {"".join(words(cell)) for cell in table.row(0)[:100]}:
        return True
    if table.heading or (len(table) == 1 and not named_ends(first)):
        return False
    if not first[0] and len(first) > 2 and below[0] and all(below[0]):
        return True  # pandas and R leave the corner empty
    texts = [cell for cell in first if cell not in MISSING and not is_number(cell)]
    if not texts:
        return _counts_what_follows(table)
    # Where the first row's names come up again, other than in a copy of that row.
    again = np.array(
        [pc.is_in(x[1:], pa.array(texts, x.type)).to_numpy() for x in table.columns[: len(first)]]
    )
    if len(texts) > 1 and again.any() and named_ends(first) is not None:
        again &= ~np.all(
            [pc.equal(x[1:], y).to_numpy() for x, y in zip(table.columns, first, strict=False)],
            axis=0,
        )
    if again.any():
        return False
    numeric = [
        any(map(is_number, x)) and all(is_number(y) or y in MISSING or y in first for y in x)
        for x in below
    ]
    over_numbers = [
        is_numeric for is_numeric, cell in zip(numeric, first, strict=True) if cell in texts
    ]
    if any(map(is_number, first)) and not (
        named_ends(first) or (len(texts) > 1 and all(over_numbers))
    ):
        return False
    if any(over_numbers) or named_ends(first):
        return True
    shapes = [{_shape(cell) for cell in column if cell} for column in below]
    alike = [_shape(cell) in shapes[0] | shapes[1] for cell in first[:2]]
    if all(alike) and all(len(cell) == 1 or re.search(r"\d", cell) for cell in first[:2]):
        return False  # names like n17 or a, above others like them
    if any(map(name_one_kind, first, first[1:])) or any(
        _NOUN.fullmatch("".join(words(cell))) for cell in first
    ):
        return True
    if len(table) > 3 and not any(alike) and len(shapes[0] | shapes[1]) <= 2:
        return True
    ends, _ = numbered(table.columns[:2], table.format)
    once = np.bincount(np.concatenate(ends) + 1) == 1
    alone = once[ends[0] + 1] & once[ends[1] + 1]  # edges whose names come nowhere else
    if table.widths is not None or not alone[0] or alone.mean() > 0.5:
        return False
    raise _header_or_edge(table, "as neither name comes up again")


def _shape(name: str) -> str:
    """The kinds of letter in a name: Ann and Bob have one shape, and n17 and n4 another."""
    name = re.sub(r"[a-z]+", "aa" if len(name) > 1 else "a", re.sub(r"[A-Z]+", "A", name))
    return re.sub(r"\d+", "9", name)


def _counts_what_follows(table: Table) -> bool:
    """Whether a first row of numbers gives the numbers of nodes and of edges."""
    first = table.row(0)
    if len(table) < 4 or str(len(table) - 1) not in first[1:] or not first[0].isdecimal():
        return False
    nodes = np.unique([numbers(column[1:]) for column in table.columns[:2]])
    if not len(nodes) <= int(first[0]) <= nodes[-1] + 1:
        return False
    if len(table) - 1 in nodes and int(first[0]) in nodes:
        raise _header_or_edge(table, "as it counts the nodes and the edges below it")
    return True


def _header_or_edge(table: Table, reason: str) -> ChoiceNeeded:
    one, other = (cell[:40] for cell in table.row(0)[:2])
    return ChoiceNeeded(
        f"{table.place(0)} ({one!r}, {other!r}) could be a header or an edge, {reason}.",
        {"the first row is a header": {"header": True}, "it is an edge": {"header": False}},
    )
