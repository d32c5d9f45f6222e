"""A list of edges, or of each node's neighbors, becomes a graph."""

import re
from dataclasses import replace

import numpy as np

from geonmf.errors import InputError
from geonmf.files.choices import ReadingChoices
from geonmf.files.columns import Columns
from geonmf.files.limits import Limits
from geonmf.files.names import lookalike_notes, numbered
from geonmf.files.rows import is_number
from geonmf.files.strays import Strays
from geonmf.files.tables import Table, checked_amounts
from geonmf.graph.edges import Edges
from geonmf.graph.graph import Graph
from geonmf.graph.modes import from_list


def from_edge_list(
    table: Table, columns: Columns, choices: ReadingChoices, limits: Limits
) -> Graph:
    """The graph of a table in the layout "edges" or "neighbors"."""
    notes, ends = [*table.notes, *columns.notes], (str(columns.source), str(columns.target))
    first, second = map(columns.names.index, ends)
    header = ends if (columns.header or table.heading) and not any(map(is_number, ends)) else None
    table = table.body(columns.header)
    places, cells = np.arange(len(table)), [table.columns[first], table.columns[second]]
    if columns.layout == "neighbors":
        places, cells[1] = table.cells_from(second)
        limits.check("edges", len(places))
    (sources, targets), names = numbered(cells, table.format)
    limits.check("nodes", len(names))
    sources = sources[places] if columns.layout == "neighbors" else sources
    if header:
        u, v = (names.index(name).as_py() for name in header)
        if min(u, v) >= 0 and (again := (sources == u) & (targets == v)).any():
            raise InputError(f"{table.place(places[again.argmax()])} repeats the header.")
    notes += lookalike_notes(names)
    if columns.layout == "edges":
        strays = Strays(table, sources, targets, names)
        if not columns.layout_given:
            strays.check()
        notes += strays.notes()

    whole = (sources >= 0) & (targets >= 0)
    weights, lone_targets = None, targets[(sources < 0) & (targets >= 0)]
    if columns.weight is not None:
        weights = checked_amounts(table, columns.names.index(columns.weight), "weight", whole)
    if not whole.all():
        nameless = (sources < 0) & (targets < 0)
        broken = nameless if weights is None else nameless | (~whole & ~np.isnan(weights))
        if broken.any():
            row = int(places[broken.argmax()])
            raise InputError(f"{table.place(row)} lacks a node's name: {str(table.row(row))[:80]}.")
        notes.append(
            f"Rows that name one node, and so add no edge: {np.count_nonzero(~whole):,} (the "
            f"first is {table.place(int(places[whole.argmin()])).lower()})."
        )
        sources, targets = sources[whole], targets[whole]
        weights = None if weights is None else weights[whole]
    if choices.two_mode is None and (konect := re.match(rb"%\s*(bip|a?sym)\s", table.data[:20])):
        choices = replace(choices, two_mode=konect[1] == b"bip")
    edges = Edges(sources, targets, weights, names.to_pylist())
    return from_list(edges, header, choices, lone_targets).with_earlier_notes(notes)
