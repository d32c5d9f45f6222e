"""A table of marks or numbers is a matrix: of nodes against themselves, or of two modes."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow.compute as pc
from scipy.sparse import csr_array

from geonmf.errors import InputError
from geonmf.files.choices import ReadingChoices
from geonmf.files.columns import named_weight
from geonmf.files.limits import Limits
from geonmf.files.names import cell_name, loose_name
from geonmf.files.rows import HEAD_ROWS, is_number
from geonmf.files.tables import NO, TOTAL, YES, Table, checked_amounts, marks
from geonmf.graph.ambiguity import ChoiceNeeded
from geonmf.graph.graph import Graph
from geonmf.graph.modes import from_table, name_one_kind, named_ends

_NARROW = 4  # up to this many columns, a table of numbers may well be a few edges
_WIDE = 10  # from this many, columns that are all numbers are hardly an edge list


@dataclass(frozen=True)
class Grid:
    """Where a matrix lies in a table."""

    header: bool
    labels: int | None  # the column that names the rows
    values: list[int]


def _is_value(cell: str) -> bool:
    return is_number(cell) or cell.lower() in YES or cell.lower() in NO


def find_grid(table: Table, header: bool | None, required: bool = False) -> Grid | None:
    """The matrix in a table, or None if the table is a list. With `required`, it is no list."""
    first, height = table.row(0), len(table)
    below = [column[1:HEAD_ROWS].to_pylist() for column in table.columns]
    distinct = [len(set(cells)) == len(cells) > 1 for cells in below[:3]]
    filled = [list(filter(None, cells)) for cells in below]
    valued = [i for i, x in enumerate(filled) if 2 * sum(map(_is_value, x)) >= len(x)]

    # The plainest sign is a column that has the same names as the header.
    matches = {}
    for labels in np.flatnonzero(distinct).tolist() if header is not False else ():
        names = set(map(loose_name, table.columns[labels][1 : 2 * len(first)].to_pylist()))
        shared = [i for i in range(labels + 1, len(first)) if loose_name(first[i]) in names]
        if len(shared) > 1 and shared[0] in valued and not is_number(first[labels]):
            matches[labels] = len(shared)
    if matches and 2 * matches[labels := max(matches, key=matches.__getitem__)] > min(
        height - 1, len(valued)
    ):
        return Grid(True, labels, [index for index in valued if index > labels])
    listed = table.heading or (len(first) <= 2 * _WIDE and named_ends(first)) or len(first) < 2
    if not required and (listed or height < 2 or 3 * len(valued) < 2 * (len(first) - 1)):
        return None

    counted = first in ([str(x + start) for x in range(len(first))] for start in (0, 1))
    if header is None:
        header = not all(map(_is_value, first[1:])) or (not first[0] and distinct[0])
        header |= counted and height == len(first) + 1
    worded = not all(map(_is_value, below[0]))
    labelled = worded or (header and distinct[0] and (height != len(first) + 1 or not first[0]))
    grid = Grid(header, 0 if labelled else None, [index for index in valued if index >= labelled])
    if required:
        return grid
    if labelled and pc.count_distinct(table.columns[0]).as_py() < height:
        return None
    return grid if _looks_like_matrix(table, grid, below, worded) else None


def _looks_like_matrix(table: Table, grid: Grid, below: list[list[str]], worded: bool) -> bool:
    first, width = table.row(0), len(grid.values)
    cells = [[cell.lower() for cell in below[index]] for index in grid.values]
    kinds = {cell for column in cells for cell in column}
    if table.widths is not None:
        return width > _NARROW and _is_triangle(table, grid)
    if width < 2 or (width <= _NARROW and grid.header and named_weight(first)):
        return False
    if len(table) - grid.header == width > 2:
        square = np.array([marks(table.body(grid.header).columns[x]) for x in grid.values[:5]])
        if width > _NARROW or ((square == square.T).all() and not square.diagonal().any()):
            return True
    blank = np.array(cells) == ""
    listing = blank.any() and (blank[:-1] <= blank[1:]).all()  # each row's gaps come at its end
    if (not grid.header and width < _NARROW) or (listing and kinds - {""} - YES - {"1"}):
        return False
    if kinds <= YES | NO | {"0", "1", "0.0", "1.0"}:
        return grid.labels is not None or width >= _NARROW
    # An end is rarely 0 or empty, and a matrix is often so in every column.
    emptiness = [np.mean([cell in {"0", "0.0", *NO} for cell in column]) for column in cells]
    if width > 2 and np.median(emptiness) >= 0.25 and (grid.labels == 0 or min(emptiness[:2]) > 0):
        return True
    if worded and grid.header and (not first[0] or width > _NARROW):
        return True
    paired = name_one_kind(*(first[index] for index in grid.values[:2]))
    if width >= _WIDE or (worded and not (grid.header and paired)):
        raise ChoiceNeeded(
            f"This table of numbers, with {len(table):,} rows and {len(first):,} columns, could be "
            "a matrix or a list of edges.",
            {"it is a matrix": {"layout": "matrix"}, "each row is one edge": {"layout": "edges"}},
        )
    return False


def _is_triangle(table: Table, grid: Grid) -> bool:
    return table.widths is not None and bool((np.diff(table.widths[grid.header :]) == 1).all())


def from_matrix(table: Table, grid: Grid, choices: ReadingChoices, limits: Limits) -> Graph:
    """The graph of a table in the layout "matrix"."""
    if table.widths is not None and not _is_triangle(table, grid):
        raise InputError(table.unevenness())
    if not grid.values or len(table) == grid.header:
        raise InputError("The table has no columns of marks or numbers, so it is not a matrix.")
    titles, table = table.names(grid.header), table.body(grid.header)
    limits.check("nodes", max(len(table), len(grid.values)))
    places, weights, count = [], [], 0
    for index in grid.values:
        values = checked_amounts(table, index, "weight")
        places.append(np.flatnonzero(values))
        weights.append(values[places[-1]])
        limits.check("edges", (count := count + len(places[-1])) // 2)
    starts = np.cumsum([0, *map(len, places)])
    arrays = np.concatenate(weights), np.concatenate(places), starts
    matrix = csr_array(arrays, shape=(len(places), len(table))).T.tocsr()

    rows, columns = ([str(x + 1) for x in range(size)] for size in matrix.shape)
    if grid.header:
        columns = [cell_name(titles[index], table.format) for index in grid.values]
    if grid.labels is not None:
        rows = [cell_name(cell, table.format) for cell in table.columns[grid.labels].to_pylist()]
        if "" in rows:
            raise InputError(f"{table.place(rows.index(''))} of the table has no name.")
    unused = [x for i, x in enumerate(titles) if i != grid.labels and i not in {*grid.values}]
    if _is_total(matrix, columns[-1]):
        unused, columns, matrix = [*unused, columns[-1]], columns[:-1], matrix[:, :-1]
    notes = [*table.notes, "The table is read as a matrix."]
    if _is_total(matrix.T.tocsr(), rows[-1]):
        notes.append(f"The last row, {rows[-1]!r}, is left out.")
        rows, matrix = rows[:-1], matrix[:-1]
    notes += [f"Columns not used: {', '.join(map(repr, unused))[:200]}."] * bool(unused)
    if len(rows) == len(columns) and not choices.two_mode:
        rows, columns = (
            rows if grid.labels is not None else columns,
            columns if grid.header else rows,
        )
    elif choices.two_mode is None:
        _check_whole(matrix, rows, columns)
    matrix = matrix if choices.weighted else matrix.astype(bool)
    two_mode = choices.two_mode
    if (
        two_mode is None
        and len(rows) != len(columns)
        and not (grid.header and grid.labels is not None)
    ):
        two_mode = True
    graph = from_table(matrix, rows, columns, None, choices.directed, two_mode, choices.mutual)
    return replace(graph, notes=(*notes, *graph.notes))


def _is_total(matrix: csr_array, label: str) -> bool:
    """Whether the last column is named as a total, or is the sum of many others."""
    last, rest = matrix[:, [-1]].toarray().ravel(), matrix[:, :-1]
    if matrix.shape[1] < 3 or (last < rest.max(axis=1).toarray()).any():
        return False
    summed = np.allclose(last, rest.sum(axis=1)) and np.count_nonzero(np.diff(rest.indptr) > 1) > 1
    return bool(
        TOTAL.fullmatch(label)
        or (summed and not is_number(label) and (label == "All" or min(matrix.shape) > _NARROW))
    )


def _check_whole(matrix: csr_array, rows: list[str], columns: list[str]) -> None:
    """Raise if the table starts as a square of one mode, and then has more rows or columns."""
    n = min(matrix.shape)
    square = matrix[:n, :n]
    same = [loose_name(x) for x in rows[:n]] == [loose_name(x) for x in columns[:n]]
    symmetric = square.nnz > 0 and not (square != square.T).nnz and not square.diagonal().any()
    if same and (symmetric or (len(rows) == n and not is_number(rows[0]))):
        more, names = ("columns", columns) if len(rows) == n else ("rows", rows)
        raise ChoiceNeeded(
            f"This looks like an adjacency table, but it has more {more}, from {names[n]!r} on. "
            f"It may be cut short. If those {more} are not nodes, remove them.",
            {
                "they are nodes like the others": {"two_mode": False},
                "its rows and columns are two kinds of node": {"two_mode": True},
            },
        )
