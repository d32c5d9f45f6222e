"""What a node attribute holds: quantities, categories, or names."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import isfinite
from numbers import Real
from typing import Any

import numpy as np

from geonmf._support.arrays import Floats, Indices
from geonmf.errors import InputError
from geonmf.graph.graph import Graph

FEW_VALUES = 10
MAX_CODES = 100


@dataclass(frozen=True, eq=False)
class Categories:
    """An attribute as each node's position in `values`, or −1 where it is missing."""

    values: list[str]
    codes: Indices


def attribute(graph: Graph, column: str) -> Sequence[Any]:
    """A node attribute's values. If there is no such one, the error lists those that there are."""
    if column not in graph.attributes:
        known = ", ".join(map(repr, graph.attributes))[:200] or "none"
        raise InputError(f"There is no node column {column!r:.60}. The nodes have: {known}.")
    return graph.attributes[column]


def as_text(value: Any) -> str:
    """A value as it is shown: 7.0 is "7", and a missing one is empty."""
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else str(value) if isfinite(value) else ""
    return "" if value is None else str(value)


def categories(values: Sequence[Any]) -> Categories:
    """Each distinct value as a category, as it is first spelled: `red` is the same as `Red`."""
    spellings: list[str] = []
    positions, codes = {"": -1}, []
    for text in map(as_text, values):
        if (key := text.casefold()) not in positions:
            positions[key] = len(spellings)
            spellings.append(text)
        codes.append(positions[key])
    return Categories(spellings, np.array(codes, dtype=int))


def quantities(values: Sequence[Any]) -> Floats | None:
    """The values as numbers, with NaN where one is missing; or None if they are not quantities.

    Whole numbers that repeat are taken for codes of categories, such as departments, if there are
    at most ten of them, or at most a hundred that count up from 0 or 1 with few gaps.
    """
    kinds = set(map(type, values)) - {type(None)}
    if bool in kinds or not all(issubclass(kind, Real) for kind in kinds):
        return None
    numbers = np.array(values, dtype=float)
    numbers[np.isinf(numbers)] = np.nan
    known = numbers[~np.isnan(numbers)]
    distinct = np.unique(known)
    if len(distinct) < 2:
        return None
    counts_up = distinct[0] in (0, 1) and distinct[-1] <= min(MAX_CODES, 1.1 * len(distinct))
    whole = not (distinct % 1).any() and 2 * len(distinct) <= len(known)
    return None if whole and (counts_up or len(distinct) <= FEW_VALUES) else numbers


def are_shared(column: Categories, graph: Graph) -> bool:
    """Whether nodes share these values, as they do countries and don't names."""
    nodes = np.count_nonzero(column.codes >= 0) / (2 if graph.directed else 1)
    return bool(2 * len(column.values) <= nodes)


def label_column(graph: Graph) -> str | None:
    """The first attribute that could give display names: text that differs from node to node."""
    for name, values in graph.attributes.items():
        is_text = set(map(type, values)) <= {str, type(None)}
        if is_text and not are_shared(categories(values), graph):
            return name
    return None


def names_within_side(graph: Graph, column: str | None) -> list[str]:
    """`display_names` for a list of one side's nodes, where none need say which side it is on."""
    return display_names(replace(graph, nodes=graph.given_names, directed=False), column)


def display_names(graph: Graph, column: str | None) -> list[str]:
    """Each node's value in `column`, or its id where there is none."""
    ids = list(map(str, graph.nodes))
    if column is None:
        return ids
    names = list(map(as_text, graph.attributes[column]))
    if graph.directed and graph.sides is not None:  # a node's two rows must be told apart
        sides = (graph.side_names[side] for side in graph.sides.tolist())
        names = [name and f"{side} {name}" for name, side in zip(names, sides, strict=True)]
    return [name or node for name, node in zip(names, ids, strict=True)]
