"""A table about the nodes, joined to a graph by id. Its columns become node attributes."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from geonmf._support.arrays import Indices
from geonmf._support.words import counted
from geonmf.errors import InputError
from geonmf.evaluate.attributes import as_text, attribute, categories, quantities
from geonmf.files.groups import Groups, groups_from_attribute
from geonmf.files.limits import LIBRARY_LIMITS, Limits
from geonmf.files.matching import check_numbering, matched_rows, side_of
from geonmf.files.names import MISSING, node_rows, tidy_name
from geonmf.files.reading import read_columns
from geonmf.files.rows import is_number
from geonmf.files.tables import GAPS
from geonmf.graph.ambiguity import ChoiceNeeded
from geonmf.graph.conversion import as_graph
from geonmf.graph.graph import Graph, plain_values

BINS = 5  # that a quantity is cut into, as groups
MAX_GROUPS = 50

# A number as a person means one: 007 and a long id are text.
_NUMBER = re.compile(r"[+-]?(?=\.?\d)(0|[1-9]\d{0,14})?(\.\d*)?([eE][+-]?\d{1,2})?", re.ASCII)
_DECIMAL_COMMA = re.compile(r"[+-]?\d{1,15}(,\d+)?", re.ASCII)
_AMOUNT = re.compile(r"[$€£]?[+-]?\d[\d.,]* ?[%€]?", re.ASCII)
_FAILED_FORMULA = re.compile(r"#[A-Z/0]+[!?]")  # such as #DIV/0!
_PERCENT = "% \xa0"
_INDEX = "(index)"
_ID_HEADING = re.compile(r"id|(node|vertex)([ _.]?id)?", re.IGNORECASE)
_NO_HEADING = re.compile(r"\(index\)|(column |Unnamed: )\d+|")


def join_nodes(
    graph: Any,
    table: Any,
    *,
    key: str | None = None,
    side: str | None = None,
    **reading: Any,
) -> Graph:
    """Add a table's columns to a graph's node attributes.

    Parameters
    ----------
    graph : Graph, or anything that `as_graph` takes
    table : path, bytes, binary file, DataFrame, or mapping of column names to sequences
        A row for each node, in any order, under a row of headings.
    key : str, optional
        The column of node ids. By default it is the one that names the most nodes, and a pandas
        index counts as a column.
    side : str, optional
        One of `graph.side_names`, if the sides of a two-mode graph share ids and neither the
        key's heading nor the ids show which side the table is about.
    **reading
        For a file: `name`, `part`, `encoding` and `limits`, as for `read_graph`.

    Returns
    -------
    Graph
        With the same nodes and edges, so that a fit of `graph` is a fit of it too. Its last note
        says how many rows and nodes found no match.

    Examples
    --------
    >>> import geonmf, networkx
    >>> table = {"id": ["b", "a", "z"], "age": [31, 45, 27]}
    >>> graph = geonmf.join_nodes(networkx.path_graph("abc"), table)
    >>> graph.attributes
    {'age': [45, 31, None]}
    >>> graph.notes[-1]
    "The node table is joined by 'id'. Rows that match no node: 1 of 3. Nodes with no row: 1."
    """
    graph, columns = as_graph(graph), _columns(table, reading)
    reading.get("limits", LIBRARY_LIMITS).check("cells", len(graph.nodes) * len(columns))
    if key is not None and key not in columns:
        raise InputError(f"The node table has no column {key!r}, only {str(list(columns))[:200]}.")
    key = _key(columns, graph) if key is None else key
    ids, meant = columns[key], np.ones(len(graph.nodes), dtype=bool)
    if not ((rows := matched_rows(ids, graph)) >= 0).any():
        raise InputError(f"The node table has none of the ids, such as {graph.nodes[0]!r:.60}.")
    if (node_rows([key], graph.given_names) > rows).any():
        raise InputError(f"The node table starts with the node {key!r}: add a row of headings.")
    check_numbering(ids, graph, "node table")
    note = f"The node table is joined by {key!r}"
    if graph.directed:  # each node is counted once
        meant = np.asarray(graph.sides) == 0
    elif (chosen := side_of(graph, rows, len(ids), key, side)) is not None:
        meant, note = graph.sides == chosen, f"{note}, to the {graph.side_names[chosen]} side"
        rows = np.where(meant, rows, -1)

    attributes, remarks = dict(graph.attributes), []
    for name, cells in columns.items():
        if name not in (key, _INDEX):
            values = _typed(cells)
            remarks += _why_text(name, values)
            _add(attributes, name, [None if row < 0 else values[row] for row in rows.tolist()])
    note += f". {_unmatched(ids, rows[meant])}"
    return replace(graph, attributes=attributes, notes=(*graph.notes, *remarks, note))


def groups_of_column(graph: Graph, column: str, limits: Limits = LIBRARY_LIMITS) -> Groups:
    """Any attribute as known groups: a quantity by its quintiles, else its 50 commonest values."""
    values, notes = attribute(graph, column), []
    if (numbers := quantities(values)) is not None:
        known_rows = ~np.isnan(numbers)
        cuts = np.quantile(numbers[known_rows], np.arange(1, BINS) / BINS, method="lower")
        bins = np.unique(np.searchsorted(cuts, numbers[known_rows]), return_inverse=True)[1]
        codes = np.full(len(numbers), -1)
        codes[known_rows] = bins
        spans = (numbers[codes == code] for code in range(bins.max() + 1))
        names = [f"{span.min():.6g} to {span.max():.6g}" for span in spans]
    else:
        found = categories(values)
        counts = np.bincount(found.codes[found.codes >= 0], minlength=len(found.values))
        kept = np.argsort(-counts, kind="stable")[:MAX_GROUPS]
        names, ranks = [found.values[code] for code in kept], np.full(len(counts) + 1, -1)
        ranks[kept] = np.arange(len(kept))
        codes = ranks[found.codes]
        if len(kept) < len(counts):
            notes.append(f"The {len(kept)} commonest of {len(counts):,} values are the groups.")
    numbered = {column: [None if code < 0 else code for code in codes.tolist()]}
    groups = groups_from_attribute(replace(graph, attributes=numbered), column, limits)
    notes = [f"Groups are from {column!r}.", *notes, *groups.notes]
    return replace(groups, names=tuple(names[int(x)] for x in groups.names), notes=tuple(notes))


def _columns(table: Any, reading: Mapping[str, Any]) -> dict[str, list[Any]]:
    if hasattr(table, "notna"):  # pandas
        table = table.to_frame() if table.ndim == 1 else table
        cells = table.astype(object).where(table.notna(), None)
        columns = {str(name): values.tolist() for name, values in cells.items()}
        return {str(table.index.name or _INDEX): list(table.index)} | columns
    if hasattr(table, "to_dict"):  # polars
        table = table.to_dict(as_series=False)
    if not isinstance(table, Mapping):
        return read_columns(table, **reading)
    arrays = {str(name): np.asarray(cells, dtype=object) for name, cells in table.items()}
    if len({x.shape[:1] for x in arrays.values()}) != 1 or not all(x.ndim for x in arrays.values()):
        raise InputError("The node table needs columns under their names, all of one length.")
    return {name: cells.tolist() for name, cells in arrays.items()}


def _key(columns: Mapping[str, Sequence[Any]], graph: Graph) -> str:
    """The column that names the most nodes. Numbers in any column can name some by chance."""

    def weight(name: str) -> float:  # a column without a heading may only count the rows
        return 2 if _ID_HEADING.fullmatch(name) else 0.4 if _NO_HEADING.fullmatch(name) else 1

    key, best, named = "", -1.0, {}
    for name in sorted(columns, key=weight, reverse=True):
        if weight(name) * min(len(columns[name]), len(graph.nodes)) > best:  # or it can't win
            named[name] = len(np.setdiff1d(matched_rows(columns[name], graph), [-1]))
            key, best = max((key, best), (name, weight(name) * named[name]), key=lambda x: x[1])
    few = 0 < 2 * named[key] < min(len(columns[key]), len(graph.nodes))
    expected = weight(key) > 1 or key == next((x for x in columns if weight(x) == 1), None)
    if few and (not expected or 2 * len(categories(columns[key]).values) <= len(columns[key])):
        raise ChoiceNeeded(
            "No column of the node table clearly holds the nodes' ids.",
            {f"they are in {key!r}": {"key": key}},
        )
    return key


def _typed(cells: list[Any]) -> list[Any]:
    """A column as numbers if all its cells are, with None for what is missing."""
    if set(map(type, cells)) != {str}:
        return [cell if as_text(cell) else None for cell in plain_values(cells)]
    amounts = {cell for cell in set(cells) - GAPS if not _FAILED_FORMULA.fullmatch(cell)}
    if number := _number_reader(amounts):
        return [number(cell) if cell in amounts else None for cell in cells]
    given = set(cells) - MISSING  # among words, a dash may be a value
    if all(len(cell) == 2 and cell.isupper() for cell in given):
        given.add("NA")  # Namibia, or North America
    return [cell if cell in given else None for cell in cells]


def _number_reader(cells: set[str]) -> Callable[[str], float] | None:
    """The function that reads all of these cells as numbers, if there is one."""
    if cells and all(cell.endswith("%") for cell in cells):
        if (number := _number_reader({cell.rstrip(_PERCENT) for cell in cells})) is None:
            return None
        return lambda cell: number(cell.rstrip(_PERCENT)) / 100
    decimals = {len(cell.partition(",")[2]) for cell in cells}
    if all(map(_DECIMAL_COMMA.fullmatch, cells)) and decimals - {0, 3}:  # 1,234 may be thousands
        return lambda cell: float(cell.replace(",", "."))
    if all(map(_NUMBER.fullmatch, cells)):
        return int if all(cell.lstrip("+-").isdigit() for cell in cells) else float
    return None


def _why_text(name: str, values: list[Any]) -> list[str]:
    """A note for a column that is text, though most of its cells look like amounts."""
    texts = [x for x in values if isinstance(x, str)]
    odd = [x for x in texts if not is_number(x) or re.search(r",\d{3}$", x)]
    if not odd or 2 * sum(map(bool, map(_AMOUNT.fullmatch, texts))) <= len(texts):
        return []
    return [f"The column {name!r} is kept as text, since {odd[0][:40]!r} is no plain number."]


def _add(attributes: dict[str, Any], name: str, values: list[Any]) -> None:
    """Fill the gaps of an attribute of this name, or take another name if they disagree."""
    while name in attributes:
        pairs = list(zip(attributes[name], values, strict=True))
        if all(old is None or new is None or old == new for old, new in pairs):
            values = [old if new is None else new for old, new in pairs]
            break
        name += " (table)"
    attributes[name] = values


def _unmatched(ids: Sequence[Any], rows: Indices) -> str:
    used = {tidy_name(ids[row]) for row in rows[rows >= 0].tolist()}
    matched = sum(tidy_name(x) in used for x in ids)
    words = f"All {counted(len(ids), 'row')} match."
    if matched < len(ids):
        words = f"Rows that match no node: {len(ids) - matched:,} of {len(ids):,}."
    if repeats := matched - len(used):
        words += f" Rows left out because an earlier one has their id: {repeats:,}."
    if missing := np.count_nonzero(rows < 0):
        words += f" Nodes with no row: {missing:,}."
    return words
