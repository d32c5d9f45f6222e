"""`read_graph`: the one way from a file to a Graph, for the page, the command and the library.

It has three steps, which a page can take one by one so that a change of mind parses nothing again:
`parse_file`, `columns_of` and `build_graph`.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeAlias

from geonmf.errors import InputError
from geonmf.files.choices import ReadingChoices
from geonmf.files.columns import Column, Columns, choose_columns, column_names, named_ends
from geonmf.files.documents import (
    Document,
    choose_weight,
    from_document,
    graph_document,
    matrix_document,
)
from geonmf.files.edge_lists import from_edge_list, from_matrix, matrix_layout
from geonmf.files.formats import HEAD_BYTES, Source, load
from geonmf.files.isolation import parse_apart
from geonmf.files.limits import LIBRARY_LIMITS, Limits
from geonmf.files.names import tidy_name, unguarded
from geonmf.files.tables import Table, read_table
from geonmf.graph.components import keep_largest_component
from geonmf.graph.graph import Graph

Parsed: TypeAlias = Table | Document


def read_graph(
    source: Source,
    *,
    name: str | None = None,
    columns: Sequence[Column] | None = None,
    weight: Column | None = None,
    header: bool | None = None,
    weighted: bool = True,
    layout: str | None = None,
    two_mode: bool | None = None,
    directed: bool = False,
    mutual: str = "max",
    largest_component: bool = False,
    part: str | None = None,
    encoding: str = "utf-8",
    limits: Limits = LIBRARY_LIMITS,
) -> Graph:
    """Read a path, bytes or a binary file. The graph's `notes` say all that was done to it.

    `columns` are an edge list's source and target, and `weight` its column or an edge attribute,
    each by name or by position from 0. `header` says whether the first row holds column names.
    `part` is a workbook's sheet, or one of a file's matrices. What is left None is worked out from
    the content. `name` stands in for the file's name. Node names are always text.
    """
    parsed = parse_file(source, name=name, part=part, encoding=encoding, limits=limits)
    choices = ReadingChoices(
        columns, weight, header, weighted, layout, two_mode, directed, mutual, largest_component
    )  # type: ignore[arg-type]
    return read_parsed(parsed, choices, limits)[1]


def parse_file(
    source: Source,
    *,
    name: str | None = None,
    part: str | None = None,
    encoding: str = "utf-8",
    limits: Limits = LIBRARY_LIMITS,
    is_header: Callable[[list[str]], bool] = lambda cells: named_ends(cells) is not None,
) -> Parsed:
    """The file's content, whose `format` names its kind. `is_header` finds a table among titles."""
    kind, data = load(source, name, encoding, limits)
    if kind == "text":
        return read_table(data, limits, is_header)
    if kind == "Pajek" and (
        count := re.search(rb"(?im)^[ \t]*\*vertices\s+(\d{1,99})", data[:HEAD_BYTES])
    ):
        limits.check("nodes", int(count[1]))
    found, arrays = parse_apart(kind, data, part, limits)
    if kind == "xlsx":
        return _best_sheet(found["sheets"], limits, is_header)
    return matrix_document(kind, found, arrays) if arrays else graph_document(found, limits)


def _best_sheet(
    sheets: dict[str, str], limits: Limits, is_header: Callable[[list[str]], bool]
) -> Table:
    """The first sheet with a known header, or else the only one with more than one column."""
    tables = {
        name: read_table(text.encode(), limits, is_header, "xlsx")
        for name, text in sheets.items()
        if text.strip(', \r\n"')
    }
    if not tables:
        raise InputError("The workbook is empty.")
    names = [name for name, table in tables.items() if is_header(table.row(0))][:1]
    names = names or [name for name, table in tables.items() if len(table.columns) > 1]
    if len(names) > 1:
        raise InputError(f"The workbook has several tables; choose a part: {', '.join(names)}.")
    name = (names or list(tables))[0]
    notes = [f"The sheet {name!r} is read, of {len(tables)}."] * (len(tables) > 1)
    return replace(tables[name], notes=(*notes, *tables[name].notes))


def columns_of(
    parsed: Parsed,
    *,
    columns: Sequence[Column] | None = None,
    weight: Column | None = None,
    header: bool | None = None,
    weighted: bool = True,
) -> Columns:
    """The names to choose among, and the choices: the caller's, or else worked out.

    Only an edge list has a `source` and a `target`. Elsewhere the names are those of edge values.
    """
    if isinstance(parsed, Document):
        return choose_weight(parsed, weight, weighted)
    if columns is None and matrix_layout(parsed):
        return Columns(("value",), weight="value" if weighted else None)
    return choose_columns(parsed, columns, weight, header, weighted)


def build_graph(
    parsed: Parsed,
    columns: Columns,
    *,
    two_mode: bool | None = None,
    directed: bool = False,
    mutual: str = "max",
    largest_component: bool = False,
    limits: Limits = LIBRARY_LIMITS,
) -> Graph:
    if isinstance(parsed, Document):
        graph = from_document(parsed, columns, directed, two_mode, mutual)
    elif columns.source is None and (layout := matrix_layout(parsed)):
        graph = from_matrix(parsed, layout, columns.weight is not None, limits, directed, mutual)
    else:
        graph = from_edge_list(parsed, columns, limits, directed, two_mode, mutual)
    if not graph.nodes:
        raise InputError("The file's graph has no nodes.")
    return keep_largest_component(graph) if largest_component else graph


def read_parsed(
    parsed: Parsed, choices: ReadingChoices, limits: Limits = LIBRARY_LIMITS
) -> tuple[Columns, Graph]:
    """The last two steps, by a record of choices."""
    c = choices
    columns = columns_of(
        parsed, columns=c.columns, weight=c.weight, header=c.header, weighted=c.weighted
    )
    return columns, build_graph(
        parsed,
        columns,
        directed=c.directed,
        two_mode=c.two_mode,
        mutual=c.mutual,
        largest_component=c.largest_component,
        limits=limits,
    )


def first_rows(
    source: Source, choices: ReadingChoices, limits: Limits = LIBRARY_LIMITS
) -> list[list[str]]:
    """The first rows of a table, to show beside a refusal. This never raises an InputError."""
    try:
        table = parse_file(source, part=choices.part, encoding=choices.encoding, limits=limits)
    except InputError:
        return []
    return [table.row(row) for row in range(min(6, len(table)))] if isinstance(table, Table) else []


def read_columns(
    source: Source,
    *,
    name: str | None = None,
    part: str | None = None,
    encoding: str = "utf-8",
    limits: Limits = LIBRARY_LIMITS,
) -> dict[str, list[str]]:
    """Any table whose first row names its columns."""
    table = parse_file(source, name=name, part=part, encoding=encoding, limits=limits)
    if not isinstance(table, Table):
        raise InputError(f"This is a {table.format} file, not a table.")
    return {
        name: [tidy_name(unguarded(x)) for x in column[1:].to_pylist()]
        for name, column in zip(column_names(table, True), table.columns, strict=True)
    }
