"""A table becomes a graph, as a list of edges or as an adjacency matrix."""

import re
from dataclasses import replace

import numpy as np

from geonmf.errors import InputError
from geonmf.files.columns import Columns, named_ends
from geonmf.files.limits import Limits
from geonmf.files.names import lookalike_notes, numbered, tidy_name, unguarded
from geonmf.files.rows import HEAD_ROWS, is_number
from geonmf.files.tables import Table, checked_amounts, numbers
from geonmf.graph.edges import Edges
from geonmf.graph.graph import Graph
from geonmf.graph.modes import from_list

_NARROW = 4  # up to this many columns, a square of numbers may well be a few edges
_WIDE = 10  # from this many, columns that are all numbers are not an edge list


def from_edge_list(
    table: Table,
    columns: Columns,
    limits: Limits,
    directed: bool,
    two_mode: bool | None,
    mutual: str,
) -> Graph:
    notes = [*table.notes, *columns.notes]
    if columns.header:
        table = table.without_first_row()
    if not len(table):
        raise InputError("The file has a header but no edges.")
    ends = [table.columns[columns.names.index(str(x))] for x in (columns.source, columns.target)]
    (sources, targets), names = numbered(ends, csv=table.format == "text")
    limits.check("nodes", len(names))
    if columns.header and not is_number(str(columns.source)):
        u, v = (names.index(name).as_py() for name in (columns.source, columns.target))
        if min(u, v) >= 0 and (again := (sources == u) & (targets == v)).any():
            raise InputError(f"{table.place(int(again.argmax()))} repeats the header.")
    notes += lookalike_notes(names)
    nodes = names.to_pylist()

    whole = (sources >= 0) & (targets >= 0)
    weights = None
    if columns.weight is not None:
        weights = checked_amounts(table, columns.names.index(columns.weight), "weight", whole)
    if not whole.all():
        nameless = (sources < 0) & (targets < 0)
        broken = nameless if weights is None else nameless | (~whole & ~np.isnan(weights))
        if broken.any():
            row = int(broken.argmax())
            raise InputError(f"{table.place(row)} lacks a node's name: {str(table.row(row))[:80]}.")
        notes.append(
            f"Rows that name one node, and so add no edge: {np.count_nonzero(~whole):,} (the "
            f"first is {table.place(int(whole.argmin())).lower()})."
        )
        sources, targets = sources[whole], targets[whole]
        weights = None if weights is None else weights[whole]
    if re.match(rb"%\s*bip\s", table.data[:20]):
        notes.append("KONECT numbers the two sides of this graph apart, so names say which side.")
        used, places = np.unique([sources, targets + len(nodes)], return_inverse=True)
        sources, targets = np.reshape(places, (2, -1))
        nodes = [f"{('left', 'right')[x // len(nodes)]} {nodes[x % len(nodes)]}" for x in used]
    graph = from_list(
        Edges(sources, targets, weights, nodes),
        (str(columns.source), str(columns.target)) if columns.header else None,
        directed,
        two_mode,
        mutual,
    )
    return replace(graph, notes=(*notes, *graph.notes))


def matrix_layout(table: Table) -> tuple[bool, bool] | None:
    """For an adjacency table, whether it has a row and a column of names. Otherwise None."""
    first, width, height = table.row(0), len(table.columns), len(table)
    if width < 2 or height < 2 or table.heading or named_ends(first):
        return None
    second = table.row(1)
    if width == height > 2 and not is_number(first[0]) and len(set(first[1:])) == width - 1:
        labels = {cell.strip() for cell in table.columns[0][1:].to_pylist()}
        if labels == set(first[1:]) and any(map(is_number, second[1:] + table.row(2)[1:])):
            return True, True
    if not all(is_number(cell) or not cell for cell in second[1:]):
        return None
    if is_number(second[0]) and first[0] and height - width in (0, 1):
        named = height > width
        counted = first in ([str(x + start) for x in range(width)] for start in (0, 1))
        worded = not any(map(is_number, first))
        if (worded or counted) if named else is_number(first[0]):
            if width > _NARROW:
                return named, False
            square = np.array([numbers(column[named:]) for column in table.columns])
            if width > 2 and (square == square.T).all() and not square.diagonal().any():
                return named, False
    labels = {cell.strip() for cell in table.columns[0][1:HEAD_ROWS].to_pylist()}
    labelled = not is_number(first[1]) and len(labels & set(first[1:])) > 1
    cornered = not first[0] and not is_number(second[0])
    squat = width > max(height, _NARROW) and is_number(first[1])
    if labelled or cornered or squat or width >= _WIDE:
        raise InputError(
            f"This looks like an adjacency table, but its {height:,} rows and {width:,} columns "
            "don't name the same nodes. It may be cut short. If it is an edge list, choose its "
            "source and target columns."
        )
    return None


def from_matrix(
    table: Table,
    layout: tuple[bool, bool],
    weighted: bool,
    limits: Limits,
    directed: bool,
    mutual: str,
) -> Graph:
    named_columns, named_rows = layout

    def name(cell: str) -> str:
        return tidy_name(unguarded(cell.strip()) if table.format == "text" else cell)

    nodes = [str(number) for number in range(1, len(table.columns) + 1)]
    if named_columns:
        nodes, table = list(map(name, table.row(0)[named_rows:])), table.without_first_row()
        if len(set(nodes)) < len(nodes):
            raise InputError("Two columns of the adjacency table have the same name.")
    limits.check("nodes", len(nodes))
    rows = np.arange(len(nodes))
    if named_rows:
        position = {node: row for row, node in enumerate(nodes)}
        rows = np.array([position[name(cell)] for cell in table.columns[0].to_pylist()])
    sources, weights, blanks, entries = [], [], 0, 0
    for index in range(named_rows, len(table.columns)):
        values = numbers(table.columns[index])
        if not 0 <= values.min() <= values.max() < np.inf:
            filled = np.array([bool(cell.strip()) for cell in table.columns[index].to_pylist()])
            diagonal = np.isnan(values) & (rows == index - named_rows)  # often NA or a dash
            values = np.nan_to_num(checked_amounts(table, index, "weight", filled & ~diagonal))
            blanks += int(np.count_nonzero(~filled))
        sources.append(rows[values > 0])
        weights.append(values[values > 0])
        entries += len(sources[-1])
        limits.check("edges", entries // 2)
    targets = np.repeat(np.arange(len(nodes)), list(map(len, sources)))
    kept = np.concatenate(weights) if weighted else None
    graph = Edges(np.concatenate(sources), targets, kept, nodes).one_mode(directed, mutual)
    notes = [*table.notes, "The table is read as an adjacency matrix."]
    notes += [f"Empty cells taken as no edge: {blanks:,}."] * bool(blanks)
    return replace(graph, notes=(*notes, *graph.notes))
