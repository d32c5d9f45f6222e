"""In a table with a row for each node, the columns that hold its groups or its shares of them."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from geonmf._support.arrays import Floats, Indices
from geonmf.errors import InputError
from geonmf.files.choices import Column
from geonmf.files.columns import position
from geonmf.files.evidence import named_weight
from geonmf.files.exports import MAIN_COLUMN
from geonmf.files.names import cell_name, loose_name, numbered
from geonmf.files.rows import is_number
from geonmf.files.tables import GAPS, Table, checked_amounts, holds, marks, numbers
from geonmf.graph.ambiguity import ChoiceNeeded
from geonmf.graph.column_names import TOTAL, words

_GROUP_WORDS = {"group", "community", "class", "cluster", "category", "type", "faction"}


def listed_memberships(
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
    groups, labels = merged_spellings(groups, listed.to_pylist(), notes)
    return owners, groups, amounts, labels


def merged_spellings(
    groups: Indices, labels: Sequence[str], notes: list[str]
) -> tuple[Indices, list[str]]:
    """Positions in `labels`, and those labels, once `red` is `Red` and `NA` is -1.

    This is for groups that are typed in cells. A column's heading is a group as it stands.
    """
    spellings: dict[str, str] = {}
    gaps = GAPS - {"-"} if "+" in labels else GAPS
    for label in labels:
        if label not in gaps and spellings.setdefault(loose_name(label), label) != label:
            notes.append(f"{label[:60]!r} is taken as {spellings[loose_name(label)][:60]!r}.")
    order = {key: index for index, key in enumerate(spellings)}
    merged = np.array([*(-1 if x in gaps else order[loose_name(x)] for x in labels), -1])
    return merged[groups], list(spellings.values())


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
    values = {index: _amounts(table.columns[index]) for index in others}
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
    fitting = [x for x in others if _could_be_groups(table.columns[x], values[x])] or others
    if len(fitting) == 1:
        return fitting
    asked: dict[str, Any] = {f"the groups are in {names[x]!r}": names[x] for x in fitting[:8]}
    if len(numeric) > 1:
        asked["each column of numbers holds a group's shares"] = [names[x] for x in numeric]
    readings = {reading: {"column": column} for reading, column in asked.items()}
    raise ChoiceNeeded("Several columns could hold the groups.", readings)


def _amounts(cells: pa.ChunkedArray) -> Floats:
    """The cells as numbers or NaN. A rare typing error counts as 0, and is refused later."""
    values = marks(cells)
    rare = np.isnan(values).sum() < np.isfinite(numbers(cells)).sum() / 4
    return np.nan_to_num(values) if rare else values


def _could_be_groups(cells: pa.ChunkedArray, values: Floats) -> bool:
    """Groups repeat, and are not fractions."""
    return pc.count_distinct(cells).as_py() < len(cells) and not (values % 1 > 0).any()
