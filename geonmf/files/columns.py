"""A list's header, layout, ends and weight: as the user chose them, or else from the evidence."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from geonmf.errors import InputError
from geonmf.files import evidence
from geonmf.files.choices import Column, ReadingChoices
from geonmf.files.headers import has_header
from geonmf.files.rows import HEAD_ROWS, is_number, rows
from geonmf.files.tables import Table
from geonmf.graph.ambiguity import ChoiceNeeded
from geonmf.graph.edges import unused_note

_SCANNED_ROWS = 2000


@dataclass(frozen=True)
class Columns:
    """How a file is read: the user's choices, and what was worked out for the rest.

    `source`, `target` and `weight` are among `names`. `layout` is one of `LAYOUTS` for a table.
    Only the layouts "edges" and "neighbors" have ends; a node's neighbors start at `target`.
    If the user gave the layout, no row is asked about.
    """

    names: tuple[str, ...] = ()
    source: str | None = None
    target: str | None = None
    weight: str | None = None
    header: bool = False
    notes: tuple[str, ...] = ()
    layout: str | None = None
    layout_given: bool = False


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
    first, header = table.row(0), choices.header
    _check_shape(table, choices)
    if header is None:
        asked = [x for x in (*(choices.columns or ()), choices.weight) if not is_number(str(x))]
        header = any(name in first for name in asked) or has_header(table)
    if header and len(table) == 1:
        raise InputError("The file has a header but no edges.")
    names, titles = table.names(header), first if header else table.heading or [""] * len(first)
    titles = ["" if is_number(x) else x for x in titles]  # pandas numbers unnamed columns
    columns = list(map(evidence.ColumnValues, names, titles, table.body(header).columns))
    weight = None if choices.weight is None else names[position(names, choices.weight)]
    if not (choices.columns or choices.layout) and (table.widths is not None or not all(titles)):
        check_spaces(table, ["columns", "layout"])
    layout, source, target = _layout_and_ends(table, columns, header, choices, weight)
    ends = names[source], names[target]
    pair = (table.columns[end][header:_SCANNED_ROWS].to_pylist() for end in (source, target))
    if not choices.columns and (cell := evidence.cell_of_names(*pair)):
        problem = f"The cell {cell[:60]!r} seems to list several nodes: give each its own cell."
        raise ChoiceNeeded(problem, {"each cell is one name": {"columns": ends}})

    notes = [] if header else ["There is no header, so the first row is an edge."]
    if table.heading and not header:
        notes = ["The columns take their names from the comment above them."]
    if layout == "neighbors":
        notes.append(f"Each row lists a node, and from {ends[1]!r} on its neighbors.")
        return Columns(tuple(names), *ends, None, header, tuple(notes), layout)
    if weight in ends:
        raise InputError(f"The column {weight!r} can't be both a node and the weight.")
    others = [name for name in names if name not in ends]
    if weight is None and any(titles):
        weight = evidence.named_weight(others)
        if weight and columns[names.index(weight)].distinct == {"-"}:  # BioGRID's empty Score
            weight = None
    elif weight is None:
        weight, remarks = _weight_by_place(table.body(header), columns, source, target)
        notes += remarks
    weight = weight if choices.weighted else None
    weights = f"weights from {weight!r}" if weight else "no weights"
    notes.append(f"Edges join {ends[0]!r} and {ends[1]!r}, with {weights}.")
    notes += unused_note("Columns", [name for name in others if name != weight])
    return Columns(tuple(names), *ends, weight, header, tuple(notes), layout, bool(choices.layout))


def _weight_by_place(
    body: Table, columns: list[evidence.ColumnValues], source: int, target: int
) -> tuple[str | None, list[str]]:
    """With no titles, the column after the ends, unless it holds text or times; and notes."""
    after = max(source, target) + 1
    # If a number follows each end, it is no weight.
    if after == len(columns) or any(x.numeric for x in columns[source + 1 : target]):
        return None, []
    name = columns[after].name
    if evidence.holds_times(columns[after], (columns[source], columns[target])):
        return None, [f"The values in {name!r} look like times, not weights."]
    cells = body.columns[after][:HEAD_ROWS].to_pylist()
    return name if any(map(is_number, cells)) else None, []


def _check_shape(table: Table, choices: ReadingChoices) -> None:
    """Raise if the ends of an edge are not two cells of one row."""
    first, last = table.row(0), table.row(len(table) - 1)
    if len(first) < 2:
        advice = "Separate them with commas, tabs, semicolons or spaces."
        if all(set(row[0]) & set(",;\t") for row in (first, last)):
            advice = "Each row was saved as one cell: in a spreadsheet, use Text to Columns."
        raise InputError(
            f"An edge list needs two columns of names, but {table.place(0).lower()} has only "
            f"{first[0][:60]!r}. {advice}"
        )
    if last[0][:1] in ("(", "[") and last[0][-1] not in ")]" and last[-1][-1:] in (")", "]"):
        raise InputError("Take the brackets off the edges, and give each a line such as a,b.")
    flat = len(table) in (2, 3) and table.widths is None and choices.layout != "neighbors"
    if flat and not choices.columns and len(first) > 6 and all(first[1:]):
        repeats = len(set(first)) < len(first)  # which neither a header nor a list of neighbors has
        if repeats and len(set(first) & set(table.row(1))) > 1:
            problem = "Each column seems to be an edge. If so, transpose the table."
            raise ChoiceNeeded(problem, options=["columns"])


def check_spaces(table: Table, options: Sequence[str]) -> None:
    """Raise if the table was split at spaces that are inside names. `options` overrule that."""
    if table.separator != " " or len(table.columns) < 3:
        return
    head = rows(table.data, " ", table.first_line)
    if name := evidence.name_with_space([cells[:50] for _, cells in islice(head, _SCANNED_ROWS)]):
        raise ChoiceNeeded(
            f"Spaces separate the columns, but also seem to be inside names, such as {name[:60]!r}."
            " If so, put commas or tabs between the names, or quotation marks around them.",
            options=options,
        )


def _layout_and_ends(
    table: Table,
    columns: list[evidence.ColumnValues],
    header: bool,
    choices: ReadingChoices,
    weight: str | None,
) -> tuple[str, int, int]:
    names, widths = [column.name for column in columns], table.widths
    if choices.columns:
        source, target = (position(names, column) for column in choices.columns)
    elif choices.layout == "neighbors":
        source, target = 0, 1
    elif not (choices.layout or weight) and (
        start := evidence.first_neighbor(columns, widths is not None)
    ):
        return "neighbors", 0, start
    else:
        rest = [column for column in columns if column.name != weight or len(columns) == 2]
        source, target = map(columns.index, evidence.find_ends(rest))
    if source == target:
        raise InputError(f"The source and the target are both {names[source]!r}.")
    if widths is not None and not choices.layout:
        # Under a header, a row may leave out the cells that come after its ends.
        short = header and widths[0] == widths.max() and widths.min() > max(source, target)
        if not short:
            raise evidence.edges_or_neighbors(table.unevenness())
    return choices.layout or "edges", source, target
