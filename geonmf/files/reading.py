"""`read_graph`: the one way from a file to a Graph, for the page, the command and the library.

It has three steps, which a page can take one by one so that a change of mind parses nothing again:
`parse_file`, `columns_of` and `build_graph`.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import islice
from typing import Any, TypeAlias

from geonmf.errors import InputError
from geonmf.files import rows
from geonmf.files.adjacency_tables import find_grid, from_matrix
from geonmf.files.choices import Column, ReadingChoices
from geonmf.files.columns import Columns, choose_columns
from geonmf.files.documents import Document, choose_weight, from_document, read_document
from geonmf.files.edge_lists import from_edge_list
from geonmf.files.formats import Source, load
from geonmf.files.isolation import parse_apart
from geonmf.files.limits import LIBRARY_LIMITS, Limits
from geonmf.files.names import MISSING, cell_name
from geonmf.files.tables import Table, read_table
from geonmf.graph.ambiguity import ChoiceNeeded
from geonmf.graph.column_names import named_ends
from geonmf.graph.components import keep_largest_component
from geonmf.graph.graph import Graph

SHOWN_ROWS = 6

Parsed: TypeAlias = Table | Document


def read_graph(
    source: Source,
    *,
    name: str | None = None,
    columns: tuple[Column, Column] | None = None,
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
    """Read a graph from a file. Its format, and each choice left as None, come from its content.

    Parameters
    ----------
    source : path, bytes or binary file
        An edge list, adjacency list or matrix, as text or xlsx; or GML, GraphML, GEXF, Pajek,
        UCINET DL, node-link JSON, Matrix Market, MATLAB or npz. It may be gzipped.
    name : str, optional
        Stands in for the file's name.
    columns : pair of str or int, optional
        A list's source and target, by name or by position from 0.
    weight : str or int, optional
        The column or edge attribute that holds weights.
    header : bool, optional
        Whether the first row names the columns.
    weighted : bool
        If False, every edge has weight 1.
    layout : {"edges", "neighbors", "matrix"}, optional
        Whether a table's row is one edge, a node and all its neighbors, or a row of a matrix.
    two_mode : bool, optional
        Whether edges join two kinds of node, such as users and films.
    directed : bool
        Keep direction, as the two-mode graph of senders against receivers.
    mutual : {"max", "sum"}
        The weight of a pair that is listed in both directions, when direction is dropped.
    largest_component : bool
        Leave out the other components.
    part : str, optional
        A workbook's sheet, or one of a file's matrices.
    encoding : str
        Of text that has no byte-order mark.
    limits : Limits
        The largest file that is read.

    Returns
    -------
    Graph
        Its nodes' names are text, and its `notes` say all that was done to the input.

    Raises
    ------
    InputError
        If the file is not read. Where it can be read in two ways, the message names both.

    Examples
    --------
    >>> from geonmf import read_graph
    >>> read_graph(b"when,who,whom\\n9:00,Ana,Bo\\n9:05,Bo,Cy\\n9:30,Cy,Ana", header=True).nodes
    ['Ana', 'Bo', 'Cy']
    >>> read_graph(b",park,pool,gym\\nAna,x,,x\\nBo,,x,x").sides.tolist()
    [0, 0, 1, 1, 1]
    """
    choices = ReadingChoices(
        weighted, two_mode, directed, mutual, columns, weight, header, layout, largest_component
    )
    parsed = parse_file(source, name=name, part=part, encoding=encoding, limits=limits)
    return read_parsed(parsed, choices, limits)[1]


def parse_file(
    source: Source,
    *,
    name: str | None = None,
    part: str | None = None,
    encoding: str = "utf-8",
    limits: Limits = LIBRARY_LIMITS,
    is_header: rows.IsHeader = lambda cells: named_ends(cells, plain=True) is not None,
) -> Parsed:
    """The file's content, whose `format` names its kind. `is_header` finds a table among titles."""
    kind, data = load(source, name, encoding, limits)
    if kind == "text":
        return read_table(data, limits, is_header)
    found, arrays = parse_apart(kind, data, part, limits)
    if kind != "xlsx":
        return read_document(found, arrays, limits)
    tables = {
        sheet: read_table(text.encode(), limits, is_header, "xlsx")
        for sheet, text in found["sheets"].items()
        if text.strip(', \r\n"')
    }
    if not tables:
        raise InputError("The workbook is empty.")
    sheets = [sheet for sheet, table in tables.items() if is_header(table.row(0))][:1]
    sheets = sheets or [sheet for sheet, table in tables.items() if len(table.columns) > 1]
    if len(sheets) > 1:
        readings = {f"it is the sheet {sheet!r}": {"part": sheet} for sheet in sheets}
        raise ChoiceNeeded("The workbook has several tables.", readings)
    table = tables[sheet := (sheets or list(tables))[0]]
    notes = [f"The sheet {sheet!r} is read, of {len(tables)}."] * (len(tables) > 1)
    return replace(table, notes=(*notes, *table.notes), parts=tuple(found["parts"]), part=sheet)


def columns_of(parsed: Parsed, **choices: Any) -> Columns:
    """The names to choose among, and the choices: those of `read_graph`, or else worked out."""
    chosen = ReadingChoices(**choices)
    if isinstance(parsed, Document):
        return choose_weight(parsed, chosen)
    with showing_rows(parsed):
        required = chosen.layout == "matrix"
        listed = not required and (chosen.layout or chosen.columns)
        if not listed and (grid := find_grid(parsed, chosen.header, required)):
            weight = "value" if chosen.weighted else None
            return Columns(("value",), weight=weight, header=grid.header, layout="matrix")
        return choose_columns(parsed, chosen)


def build_graph(
    parsed: Parsed, columns: Columns, *, limits: Limits = LIBRARY_LIMITS, **choices: Any
) -> Graph:
    """The graph. Of the choices of `read_graph`, this takes those that `columns` does not hold."""
    chosen = replace(ReadingChoices(**choices), weighted=columns.weight is not None)
    with showing_rows(parsed):
        if isinstance(parsed, Document):
            graph = from_document(parsed, columns, chosen)
        elif columns.layout == "matrix" and (grid := find_grid(parsed, columns.header, True)):
            graph = from_matrix(parsed, grid, chosen, limits)
        else:
            graph = from_edge_list(parsed, columns, chosen, limits)
    if not graph.nodes:
        raise InputError("The file's graph has no nodes.")
    return keep_largest_component(graph) if chosen.largest_component else graph


def read_parsed(
    parsed: Parsed, choices: ReadingChoices, limits: Limits = LIBRARY_LIMITS
) -> tuple[Columns, Graph]:
    """`columns_of` and `build_graph`, by one record of choices."""
    columns = columns_of(parsed, **vars(choices))
    return columns, build_graph(parsed, limits=limits, **vars(choices) | {"columns": columns})


@contextmanager
def showing_rows(parsed: Parsed) -> Iterator[None]:
    """Give a table's first rows to a refusal that asks about it."""
    try:
        yield
    except ChoiceNeeded as refusal:
        if isinstance(parsed, Table):
            refusal.rows = [parsed.row(row) for row in range(min(SHOWN_ROWS, len(parsed)))]
        raise


def first_rows(
    source: Source, choices: ReadingChoices, limits: Limits = LIBRARY_LIMITS
) -> list[list[str]]:
    """The start of a file, to show beside any refusal. It is empty if nothing can be shown."""
    with suppress(InputError):
        try:
            kind, data = load(source, None, choices.encoding, limits)
        except ChoiceNeeded:  # about the encoding; Latin-1 shows any bytes
            kind, data = load(source, None, "latin-1", limits)
        if kind == "xlsx":
            sheets = parse_apart(kind, data, choices.part, limits)[0]["sheets"]
            data = max(sheets.values(), key=len, default="").encode()
        elif kind != "text":
            return []
        with suppress(InputError):
            head = rows.head_rows(data, rows.find_separator(data))
            return [cells for _, cells in islice(head, SHOWN_ROWS)]
        return [[line.strip()[:200]] for line in islice(rows.text_lines(data), SHOWN_ROWS)]
    return []


def parse_table(source: Source, **options: Any) -> Table:
    """As `parse_file`, for a file that must be a table."""
    table = parse_file(source, **options)
    if not isinstance(table, Table):
        raise InputError(f"This is a {table.format} file, not a table.")
    return table


def read_columns(source: Source, **options: Any) -> dict[str, list[str]]:
    """A table whose first row names its columns, as text. The options are those of `parse_file`."""
    table = parse_table(source, **options)
    if table.widths is not None and table.widths.max() > table.widths[0]:
        raise InputError(table.unevenness())
    if _has_second_header(table):
        raise InputError(f"{table.place(1)} seems to be a second row of headings: keep only one.")
    return {
        name: [cell_name(cell, table.format) for cell in column[1:].to_pylist()]
        for name, column in zip(table.names(header=True), table.columns, strict=True)
    }


def _has_second_header(table: Table) -> bool:
    """Whether the first two rows have gaps, as spanning headings and units do, and no numbers."""
    if len(table) < 4 or (all(table.row(0)[1:]) and table.row(1)[0]):
        return False
    over_numbers = [
        cell
        for cell, column in zip(table.row(1), table.columns, strict=True)
        if all(map(rows.is_number, column[2 : rows.HEAD_ROWS].to_pylist()))
    ]
    return bool(set(over_numbers) - MISSING) and not any(map(rows.is_number, over_numbers))
