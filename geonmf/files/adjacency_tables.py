"""A table of marks or numbers is a matrix: of nodes against themselves, or of two modes."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from geonmf.errors import InputError
from geonmf.files.choices import ReadingChoices
from geonmf.files.evidence import named_weight
from geonmf.files.limits import Limits
from geonmf.files.names import MISSING, cell_name, loose_name
from geonmf.files.rows import HEAD_ROWS, is_number
from geonmf.files.tables import NO, YES, Table, checked_amounts, marks
from geonmf.graph.ambiguity import ChoiceNeeded
from geonmf.graph.column_names import name_one_kind, named_ends
from geonmf.graph.edges import tally, unused_note
from geonmf.graph.graph import Graph
from geonmf.graph.modes import from_table, without_totals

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


def _has_words(cells: list[str]) -> bool:
    return not all(map(_is_value, cells))


def _could_be_labels(cells: list[str]) -> bool:
    """Whether the cells hardly repeat. A label that does is refused later, by name."""
    return len(set(cells)) > max(1, 0.7 * len(cells))


def find_grid(table: Table, header: bool | None, required: bool = False) -> Grid | None:
    """The matrix in a table, or None if the table is a list. With `required`, it is no list."""
    first, height = table.row(0), len(table)
    below = [column[1:HEAD_ROWS].to_pylist() for column in table.columns]
    filled = [list(filter(None, cells)) for cells in below]
    valued = [i for i, cells in enumerate(filled) if 2 * sum(map(_is_value, cells)) >= len(cells)]
    if not required and first in (["", "0", "1"], ["", "0", "1", "2"]) and height > len(first):
        ids = {*below[1], *below[2]}  # under the header that pandas makes up
        if all(map(str.isdecimal, ids)) and ids - {"0", "1"}:
            raise _matrix_or_edges(table)
    if header is not False and (grid := _labelled_alike(table, below, valued)):
        return grid
    listed = table.heading or (len(first) <= 2 * _WIDE and named_ends(first))
    if not required and (listed or height < 2 or 3 * len(valued) < 2 * max(len(first) - 1, 2)):
        return None

    grid = _likeliest_grid(table, header, below, valued)
    sound_labels = grid.labels != 0 or _could_be_labels(below[0])
    return grid if required or (sound_labels and _looks_like_matrix(table, grid, below)) else None


def _likeliest_grid(
    table: Table, header: bool | None, below: list[list[str]], valued: list[int]
) -> Grid:
    """Where the labels and the values would be, if the table were a matrix."""
    first, distinct = table.row(0), _could_be_labels(below[0])
    above_square = len(table) == len(first) + 1 and first[0] != ""
    if header is None:  # the columns may be numbered, or be years
        rising = np.diff([int(cell) if cell.isdecimal() else np.nan for cell in first[1:]]) > 0
        cornered = distinct and (not first[0] or (len(rising) > 1 and not _is_value(first[0])))
        header = _has_words(first[1:]) or (distinct and not first[0])
        header |= bool(rising.all()) and (cornered or (above_square and first[0] in ("0", "1")))
    if _has_words(below[0]) or (header and distinct and not above_square):
        return Grid(header, 0, [index for index in valued if index > 0])
    last = len(first) - 1
    labelled_last = header and last not in valued and _could_be_labels(below[last])
    return Grid(header, last if labelled_last else None, valued)


def _labelled_alike(table: Table, below: list[list[str]], valued: list[int]) -> Grid | None:
    """The plainest sign of a matrix: a column at either end has the same names as the header."""
    first, last, best = table.row(0), len(below) - 1, (1, -1)
    for index in {0, 1, 2, last} & {*range(last + 1)}:
        if _could_be_labels(below[index]) and not is_number(first[index]):
            names = set(map(loose_name, table.columns[index][1 : 2 * len(first)].to_pylist()))
            shared = [i for i, cell in enumerate(first) if i != index and loose_name(cell) in names]
            best = max(best, (len(shared), -index)) if shared and shared[0] in valued else best
    count, labels = best[0], -best[1]
    if 2 * count <= max(2, min(len(table) - 1, len(valued))):
        return None
    return Grid(True, labels, [i for i in valued if i > labels or i < labels == last])


def _looks_like_matrix(table: Table, grid: Grid, below: list[list[str]]) -> bool:
    """By the table's shape, then by its cells, then by its labels; or else ask."""
    first, width, worded = table.row(0), len(grid.values), _has_words(below[0])
    if table.widths is not None:
        return width > _NARROW and _is_triangle(table, grid)
    if width < 2 or (width <= _NARROW and grid.header and named_weight(first)):
        return False
    if _is_square(table, grid):
        return True
    cells = [[cell.lower() for cell in below[index]] for index in grid.values]
    if (verdict := _has_cells_of_matrix(cells, grid)) is not None:
        return verdict
    if worded and grid.header and (not first[0] or width > _NARROW):
        return True
    paired = name_one_kind(*(first[index] for index in grid.values[:2]))
    if width >= _WIDE or (worded and not (grid.header and paired)):
        raise _matrix_or_edges(table)
    return False


def _is_square(table: Table, grid: Grid) -> bool:
    """A small square could be a few edges, so it must be symmetric with a zero diagonal."""
    if not len(table) - grid.header == len(grid.values) > 2:
        return False
    if len(grid.values) > _NARROW:
        return True
    square = np.array([marks(table.body(grid.header).columns[x]) for x in grid.values])
    return bool((square == square.T).all() and not square.diagonal().any())


def _has_cells_of_matrix(columns: list[list[str]], grid: Grid) -> bool | None:
    """Marks, or many zeros in every column. None if the cells don't tell."""
    kinds, width = {cell for column in columns for cell in column}, len(columns)
    blank = np.array(columns) == ""
    # Many rows of a list of neighbors have gaps, and all come at the row's end.
    listing = blank.any(axis=0).mean() > 0.2 and (blank[:-1] <= blank[1:]).all()
    if (not grid.header and width < _NARROW) or (listing and kinds - {""} - YES - {"1"}):
        return False
    if kinds <= YES | NO | {"0", "1", "0.0", "1.0"}:
        return grid.labels is not None or width >= _NARROW
    emptiness = [np.mean([cell in {"0", "0.0", *NO} for cell in column]) for column in columns]
    no_ends = grid.labels is not None or min(emptiness[:2]) > 0  # an end is rarely 0 or empty
    return True if width > 2 and np.median(emptiness) >= 0.25 and no_ends else None


def _matrix_or_edges(table: Table) -> ChoiceNeeded:
    return ChoiceNeeded(
        f"This table of numbers, with {len(table):,} rows and {len(table.columns):,} columns, "
        "could be a matrix or a list of edges.",
        {"it is a matrix": {"layout": "matrix"}, "each row is one edge": {"layout": "edges"}},
    )


def _is_triangle(table: Table, grid: Grid) -> bool:
    return table.widths is not None and bool((np.diff(table.widths[grid.header :]) == 1).all())


def from_matrix(table: Table, grid: Grid, choices: ReadingChoices, limits: Limits) -> Graph:
    """The graph of a table in the layout "matrix"."""
    if table.widths is not None and not _is_triangle(table, grid):
        raise InputError(table.unevenness())
    if not grid.values or len(table) == grid.header:
        raise InputError("The table has no columns of marks or numbers, so it is not a matrix.")
    titles, first, table = table.names(grid.header), table.row(0), table.body(grid.header)
    if grid.header and grid.labels is not None and _names_the_index(table, grid):
        table = table.body(True)
    limits.check("nodes", max(len(table), len(grid.values)))
    matrix = _entries(table, grid, limits)
    rows, columns = ([str(x + 1) for x in range(size)] for size in matrix.shape)
    if grid.header:
        columns = [cell_name(first[index] or titles[index], table.format) for index in grid.values]
    if grid.labels is not None:
        rows = [cell_name(cell, table.format) for cell in table.columns[grid.labels].to_pylist()]
        if "" in rows:
            raise InputError(f"{table.place(rows.index(''))} of the table has no name.")

    notes = [*table.notes, "The table is read as a matrix."]
    unused = [titles[x] for x in sorted({*range(len(titles))} - {grid.labels, *grid.values})]
    matrix, rows, columns, totals = without_totals(matrix, rows, columns)
    notes += totals + _outsized_column(matrix, columns)
    gaps = (pc.is_in(table.columns[x], pa.array(MISSING - {""})) for x in grid.values)
    notes += tally("Cells such as NA taken as no edge", sum(pc.sum(x).as_py() for x in gaps))
    notes += unused_note("Columns", unused)

    two_mode = choices.two_mode
    if len(rows) == len(columns) and not two_mode:
        rows = columns if grid.labels is None else rows
        columns = columns if grid.header else rows
    elif two_mode is None:
        _check_whole(matrix, rows, columns)
        two_mode = True if grid.labels is None or not grid.header else None
    choices = replace(choices, two_mode=two_mode)
    return from_table(matrix, rows, columns, None, choices).with_earlier_notes(notes)


def _names_the_index(body: Table, grid: Grid) -> bool:
    """Whether only the first row has no values, which is where pandas may put the index's name."""
    lengths = (pc.binary_length(body.columns[index]).to_numpy() for index in grid.values)
    return len(body) > 1 and all(not each[0] and each[1:].all() for each in lengths)


def _entries(table: Table, grid: Grid, limits: Limits) -> csr_array:
    """The matrix, made a column at a time so that its zeros are never all held."""
    rows, weights, starts = [], [], [0]
    for index in grid.values:
        values = checked_amounts(table, index, "weight")
        rows.append(np.flatnonzero(values))
        weights.append(values[rows[-1]])
        starts.append(starts[-1] + len(rows[-1]))
        limits.check("edges", starts[-1] // 2)
    arrays = np.concatenate(weights), np.concatenate(rows), starts
    return csr_array(arrays, shape=(len(grid.values), len(table))).T.tocsr()


def _outsized_column(matrix: csr_array, columns: list[str]) -> list[str]:
    """A warning of a column, such as ages or ids, whose every cell is larger than all others."""
    if min(matrix.shape) < _NARROW:
        return []
    tops = matrix.max(axis=0).toarray()
    second, largest = np.argsort(tops)[-2:]
    if matrix[:, [largest]].min() <= tops[second]:
        return []
    return [f"The column {columns[largest]!r} dwarfs the others. If it is no node, remove it."]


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
