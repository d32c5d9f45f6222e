"""Known groups, from a second file or a node attribute, to colour plots and to score a fit."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from geonmf._support.arrays import Floats, Indices, Mask
from geonmf.errors import InputError
from geonmf.evaluate.attributes import attribute
from geonmf.files.choices import Column
from geonmf.files.columns import check_spaces, position
from geonmf.files.evidence import named_weight
from geonmf.files.exports import MAIN_COLUMN
from geonmf.files.formats import Source
from geonmf.files.limits import LIBRARY_LIMITS, Limits
from geonmf.files.matching import Nodes, check_numbering, matched_rows, side_of
from geonmf.files.names import cell_name, loose_name, node_rows, numbered, tidy_name
from geonmf.files.reading import parse_table, showing_rows
from geonmf.files.rows import is_number
from geonmf.files.tables import GAPS, Table, checked_amounts, holds, marks, numbers
from geonmf.graph.ambiguity import ChoiceNeeded
from geonmf.graph.column_names import TOTAL, words
from geonmf.graph.edges import tally
from geonmf.graph.graph import Graph
from geonmf.model.mmsb import MAX_COMMUNITIES

_NODE_WORDS = {"node", "vertex", "id", "name", "label"}
_GROUP_WORDS = {"group", "community", "class", "cluster", "category", "type", "faction"}


@dataclass(frozen=True, eq=False)
class Groups:
    """The groups that nodes are known to belong to.

    Attributes
    ----------
    names : tuple of G str
    memberships : ndarray of shape (n, G)
        Each node's shares, in the graph's order. They sum to 1, or to 0 if it has no known group.
    known : ndarray of n bool
    notes : tuple of str
        All that was done to the input.
    """

    names: tuple[str, ...]
    memberships: Floats
    known: Mask
    notes: tuple[str, ...] = ()


def groups_from_attribute(graph: Graph, name: str, limits: Limits = LIBRARY_LIMITS) -> Groups:
    """Each value of a node attribute as a group.

    Parameters
    ----------
    graph : Graph
    name : str
        One of `graph.attributes`.
    limits : Limits

    Returns
    -------
    Groups
        In alphabetical order, or in rising order if they are numbers.

    Examples
    --------
    >>> import geonmf, networkx
    >>> groups_from_attribute(geonmf.as_graph(networkx.karate_club_graph()), "club").names
    ('Mr. Hi', 'Officer')
    """
    labels = ["" if x is None else tidy_name(x) for x in attribute(graph, name)]
    names = sorted(set(labels), key=lambda x: (int(x) if x.isdecimal() else np.inf, x))
    nodes = np.arange(len(labels))
    return _groups(nodes, nodes, node_rows(names, labels), 1, names, [], limits)


def read_groups(
    source: Source,
    nodes: Nodes,
    *,
    column: Column | Sequence[Column] | None = None,
    side: str | None = None,
    limits: Limits = LIBRARY_LIMITS,
    **options: Any,
) -> Groups:
    """Read a file of the groups that nodes are known to belong to.

    A row may hold a node and its groups; a node, a group and a weight; a node and its share of
    each group; or all the nodes of one group, as a column may. `NA` and `-` are no group, and
    `Red` and `red` are one.

    Parameters
    ----------
    source : path, bytes or binary file
    nodes : Graph, or sequence of n names
        Give the Graph if it has two modes or direction.
    column : str or int, or a list of them, optional
        The column of groups, or the columns of shares, where the values leave doubt.
    side : str, optional
        As for `join_nodes`.
    limits : Limits
    **options
        `name`, `part` and `encoding`, as for `read_graph`.

    Returns
    -------
    Groups

    Examples
    --------
    >>> groups = read_groups(b"Ana,red\\nBo,red\\nBo,blue\\nCy,NA", ["Ana", "Bo", "Cy"])
    >>> groups.names, groups.memberships.tolist()
    (('red', 'blue'), [[1.0, 0.0], [0.5, 0.5], [0.0, 0.0]])
    """
    table = parse_table(source, limits=limits, is_header=_is_header, **options)
    if len(table.columns) < 2:
        raise InputError("Groups must be a table with a column of nodes and one of groups.")
    notes, first = list(table.notes), table.row(0)
    candidates = [_Names(cells, table, nodes) for cells in table.columns[:3]]
    if column is None and not _is_header(first) and len(first) > 2:
        labelled = not candidates[0].found
        rows, cells = table.cells_from(int(labelled))
        members = _Names(cells, table, nodes)
        # A table of nodes has a row for each, and a list of groups has far fewer, or repeats them.
        repeats = table.widths is not None and len(set(candidates[0].codes)) < len(table)
        if members.known.mean() > 0.8 and (members.found >= 2 * len(table) or repeats):
            labels = (
                table.columns[0].to_pylist() if labelled else map(str, range(1, len(table) + 1))
            )
            notes.append("Each row lists the nodes of one group.")
            places = members.on_side("", side)
            return _groups(places, members.codes, rows, 1, list(labels), notes, limits)

    if column is None and all(x.found > 1 and not x.known[0] for x in candidates):
        _, cells = table.body(True).cells_from(0)
        members = _Names(cells, table, nodes)
        if members.found > 0.9 * len(cells):  # every cell is another node
            sizes = [pc.sum(pc.not_equal(x[1:], "")).as_py() for x in table.columns]
            if sum(sizes) == len(cells) and not _is_header(first):
                notes.append("Each column lists the nodes of one group.")
                groups, places = np.repeat(np.arange(len(first)), sizes), members.on_side("", side)
                return _groups(places, members.codes, groups, 1, first, notes, limits)

    # Rows may be numbered as the nodes are, so a column that is named for nodes counts double.
    named = [_is_header([x, x]) and x.lower() != "label" for x in first]
    keys = dict(enumerate(candidates))
    if not any(named[:3]) and True in named:
        keys[named.index(True)] = _Names(table.columns[named.index(True)], table, nodes)
    key = max(keys, key=lambda i: keys[i].found * (1 + named[i]))
    names = keys[key]
    if names.found < min(2, len(table)) and (matched_rows(first, nodes) >= 0).sum() > 3:
        raise InputError("The groups file has a column for each node: transpose it.")
    if not names.found:
        example = next(iter(nodes.nodes if isinstance(nodes, Graph) else nodes), "")
        raise InputError(
            f"No node of the groups file, such as {table.row(len(table) - 1)[key][:60]!r}, is in "
            f"the graph, whose nodes are like {str(example)[:60]!r}."
        )
    recurs = first[not key] in table.columns[not key][1:].to_pylist()  # a node that the graph lacks
    header = _is_header(first) or not (names.known[0] or is_number(first[key]) or recurs)
    with showing_rows(table):
        if column is None and (table.widths is not None or not header):
            check_spaces(table, ["column"])
        rows, groups, amounts, labels = _memberships(table, header, key, column, notes)
        places = names.on_side(first[key] * header, side, header)
    check_numbering(table.columns[key][header:].to_pylist(), nodes, "groups file")
    strangers = np.count_nonzero(~names.known[header:])
    notes += tally("Rows of the groups file whose node is not in the graph", strangers)
    return _groups(places, names.codes[header:][rows], groups, amounts, labels, notes, limits)


class _Names:
    """Cells matched to nodes: `codes` for the cells and `places` for the nodes number the names."""

    def __init__(self, cells: pa.ChunkedArray, table: Table, nodes: Nodes) -> None:
        (self.codes,), listed = numbered([cells], table.format)
        self.nodes, self.places = nodes, matched_rows(listed.to_pylist(), nodes)
        matched = np.setdiff1d(self.places, [-1])
        self.known, self.found = np.isin(self.codes, matched), len(matched)

    def on_side(self, heading: str, side: str | None, header: bool = False) -> Indices:
        count = len(np.setdiff1d(self.codes[header:], [-1]))
        if (chosen := side_of(self.nodes, self.places, count, heading, side)) is None:
            return self.places
        return np.where(getattr(self.nodes, "sides", None) == chosen, self.places, -1)


def _is_header(cells: list[str]) -> bool:
    named = [cell for cell in cells[:3] if _NODE_WORDS.issuperset(words(cell) or [""])]
    return len(cells) > 1 and bool(named) and not any(map(is_number, cells[:1]))


def _memberships(
    table: Table, header: bool, key: int, column: Column | Sequence[Column] | None, notes: list[str]
) -> tuple[Indices, Indices, Floats | int, list[str]]:
    """The row, group and amount of each membership in a table of nodes, and the groups' names."""
    names, table = table.names(header), table.body(header)
    if not len(table):
        raise InputError("The groups file has a header but no rows.")
    if column is None and table.widths is not None and not header:
        chosen, (owners, cells) = [], table.cells_from(key + 1)
    else:
        if table.widths is not None and table.widths.max() > table.widths[0]:
            raise InputError(table.unevenness())
        asked = [column] if isinstance(column, str | int) else column or ()
        chosen = [position(names, x) for x in asked] or _group_columns(table, names, key)
        notes.append(f"Groups are from {', '.join(repr(names[index]) for index in chosen)[:200]}.")
        if len(chosen) > 1 or (names[0] == "node" and MAIN_COLUMN in names and not asked):
            shares = np.array([checked_amounts(table, index, "share") for index in chosen])
            groups, owners = np.nonzero(shares)
            labels = [cell_name(names[index], table.format) for index in chosen]
            return owners, groups, shares[groups, owners], labels
        owners, cells = np.arange(len(table)), table.columns[chosen[0]]
        if not asked:
            _check_no_shares(cells, names[chosen[0]])

    owners, cells = _one_group_each(owners, cells)
    (groups,), listed = numbered([cells], table.format)
    weight = _weight_column(table, names, header, key, chosen) if chosen else None
    amounts: Floats | int = 1
    if weight is not None:
        notes.append(f"Shares are from {weight!r}.")
        wanted = np.isin(np.arange(len(table)), owners[groups >= 0])
        amounts = checked_amounts(table, names.index(weight), "weight", wanted)[owners]
    return owners, groups, amounts, listed.to_pylist()


def _check_no_shares(cells: pa.ChunkedArray, name: str) -> None:
    """Ask before cells such as 0.6 or "red 60%" are taken for the names of groups."""
    shares = cells.filter(pc.match_substring_regex(cells, r"\d\pZ?%|(^|[ :=(])0\.\d*[1-9]"))
    if 4 * len(shares) > len(cells):
        raise ChoiceNeeded(
            f"{name!r} seems to hold shares, such as {shares[0].as_py()[:60]!r}. Give each group a "
            "column of shares, or write rows of a node, a group and a share.",
            {"its cells are names of groups": {"column": name}},
        )


def _one_group_each(owners: Indices, cells: pa.ChunkedArray) -> tuple[Indices, pa.ChunkedArray]:
    """Split the cells that list several groups. `owners` has each cell's row."""
    if not holds(cells, r"^[^\[]|[^\]]$"):  # each is a list, as pandas writes it
        return _split(owners, pc.utf8_trim(cells, "[]'"), r"'?, *'?")
    distinct = set(pc.unique(cells).to_pylist())
    # The parts must be numbers, as LFR writes them, or also stand alone. Names often hold commas
    # and spaces, so there every part must.
    for separator, enough in ((r"\s*[;,|]\s*", all), (r"\s*[;|]\s*", any), (r"\s+", all)):
        lists = [parts for cell in distinct if len(parts := re.split(separator, cell)) > 1]
        if lists and enough(x.isdecimal() or x in distinct for parts in lists for x in parts):
            return _split(owners, cells, separator)
    return owners, cells


def _split(
    owners: Indices, cells: pa.ChunkedArray, pattern: str
) -> tuple[Indices, pa.ChunkedArray]:
    lists = pc.split_pattern_regex(cells, pattern)
    return np.repeat(owners, pc.list_value_length(lists)), pc.list_flatten(lists)


def _weight_column(
    table: Table, names: list[str], header: bool, key: int, chosen: list[int]
) -> str | None:
    """In rows of a node and a group, the column that says how much the node belongs to it."""
    rest = {names[x]: table.columns[x] for x in range(len(names)) if x not in (key, *chosen)}
    if not header:
        third = chosen == [1] and len(names) == 3 and is_number(table.row(0)[2])
        return names[2] if third else None
    if weight := named_weight(list(rest)):
        return weight
    # Under any other name, it is known by adding up to a whole for each node.
    (nodes,), _ = numbered([table.columns[key]], table.format)
    for name, cells in rest.items():
        if _are_wholes(np.bincount(nodes + 1, marks(cells))) and (marks(cells) > 0).mean() > 0.5:
            return name if len(set(nodes)) < len(nodes) else None
    return None


def _are_wholes(sums: Floats, wholes: Sequence[int] = (1, 100)) -> bool:
    """Whether the sums that are not 0 are all about 1, or all about 100."""
    return bool(sums.any()) and any(np.allclose(sums[sums != 0], x, rtol=0.03) for x in wholes)


def _group_columns(table: Table, names: list[str], key: int) -> list[int]:
    """The one column of groups, or the columns that each hold a group's shares."""
    others = [index for index in range(len(names)) if index != key]
    if names[0] == "node" and MAIN_COLUMN in names:  # our own table
        own = others[: names.index(MAIN_COLUMN) - 1]
        return [index for index in own if not re.search(r" (low|high) [\d.]+%$", names[index])]
    others = [
        x for x in others if not (named_weight([names[x]]) or TOTAL.fullmatch(names[x]))
    ] or others
    values = {index: marks(table.columns[index]) for index in others}
    for index, column in values.items():  # a typing error among numbers is refused later, by line
        if np.isnan(column).sum() < np.isfinite(numbers(table.columns[index])).sum() / 4:
            values[index] = np.nan_to_num(column)
    counts = {index: pc.count_distinct(table.columns[index]).as_py() for index in others}
    named = [index for index in others if _GROUP_WORDS.intersection(words(names[index]))]
    shares = [index for index in others if ((values[index] >= 0) & (values[index] <= 1)).all()]
    numeric = [index for index in others if not np.isnan(values[index]).any()]
    for columns, total in ((shares, 1), (numeric, 100)):
        if len(columns) > 1 and _are_wholes(np.sum([values[x] for x in columns], axis=0), [total]):
            return columns
    if len(named) == 1:
        return named
    if len(shares) > 1 and shares == others[-len(shares) :] and len(others) - len(shares) < 2:
        return shares
    repeated = pc.count_distinct(table.columns[key]).as_py() < len(table)
    if repeated and others[1:] == numeric[-1:] != []:
        return others[:1]  # a node has a row for each of its groups, and then comes a weight
    fitting = [x for x in others if counts[x] < len(table) and not (values[x] % 1 > 0).any()]
    if len(fitting := fitting or others) == 1:  # groups repeat, and are not fractions
        return fitting
    asked: dict[str, Any] = {f"the groups are in {names[x]!r}": names[x] for x in fitting[:8]}
    if len(numeric) > 1:
        asked["each column of numbers holds a group's shares"] = [names[x] for x in numeric]
    readings = {reading: {"column": column} for reading, column in asked.items()}
    raise ChoiceNeeded("Several columns could hold the groups.", readings)


def _groups(
    places: Indices,
    members: Indices,
    groups: Indices,
    amounts: Floats | int,
    labels: Sequence[str],
    notes: list[str],
    limits: Limits,
) -> Groups:
    """Groups from memberships. A node has those whose entry in `members` is its own in `places`."""
    spellings: dict[str, str] = {}
    gaps = GAPS - {"-"} if "+" in labels else GAPS
    for label in labels:
        if label not in gaps and spellings.setdefault(loose_name(label), label) != label:
            notes.append(f"{label[:60]!r} is taken as {spellings[loose_name(label)][:60]!r}.")
    order = {key: index for index, key in enumerate(spellings)}
    groups = np.array([*(-1 if x in gaps else order[loose_name(x)] for x in labels), -1])[groups]
    kept = (groups >= 0) & (members >= 0) & np.isin(members, places)
    used, groups = np.unique(groups[kept], return_inverse=True)
    most = min(MAX_COMMUNITIES, limits.unpacked_bytes // (8 * max(len(places), 1)))
    if not 1 <= len(used) <= most:
        raise InputError(
            f"There are {len(used):,} groups; {len(places):,} nodes can have from 1 to {most:,}."
        )
    listed, rows = np.unique(places, return_inverse=True)
    shares = np.zeros((len(listed), len(used)))
    cells = listed.searchsorted(members[kept]), groups
    np.add.at(shares, cells, np.broadcast_to(amounts, kept.shape)[kept])
    totals = shares.sum(axis=1, keepdims=True)[rows]
    known = totals[:, 0] > 0
    if not known.any() or not np.isfinite(totals).all():
        raise InputError("The groups' weights must add up to a finite number above 0.")
    notes += tally("Nodes with no known group", np.count_nonzero(~known))
    names = tuple(np.array(list(spellings.values()), object)[used])
    return Groups(names, shares[rows] / np.where(totals > 0, totals, 1), known, tuple(notes))
