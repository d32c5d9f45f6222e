"""Edge records become a Graph of one mode or two, with notes of all that was done to them."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from scipy.sparse import block_array, csr_array

from geonmf._support.arrays import Floats, Indices
from geonmf._support.words import counted
from geonmf.errors import InputError
from geonmf.graph.graph import Graph
from geonmf.graph.pairs import as_floats, summed

SAME_WEIGHT = 1e-5  # a relative difference that is only rounding


@dataclass(frozen=True, eq=False, repr=False)
class Edges:
    """Edges as they were listed, with direction, repeats and self-loops.

    `sources` and `targets` are positions in `nodes`. Each of `attributes` has a value a node.
    """

    sources: Indices
    targets: Indices
    weights: Floats | None
    nodes: Sequence[Hashable]
    attributes: Mapping[str, Sequence[Any]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.weights is not None and (bad := first_bad_weight(self.weights)) is not None:
            ends = self.nodes[self.sources[bad]], self.nodes[self.targets[bad]]
            raise bad_weight(*ends, self.weights[bad])

    def without_order(self) -> Self:
        """The records with the lower end first, so that a pair listed both ways is a repeat."""
        low, high = np.minimum(self.sources, self.targets), np.maximum(self.sources, self.targets)
        return replace(self, sources=low, targets=high)

    def one_mode(self, directed: bool = False, mutual: str = "max") -> Graph:
        """The undirected graph, or with `directed` the graph of senders against receivers.

        A pair listed in both directions gets the larger of its weights, or with `mutual="sum"`
        their sum.
        """
        listed, notes = self._merged(keep_loops=False)
        if directed:
            everyone = np.arange(len(self.nodes))
            graph = self._from_table(listed, everyone, everyone, ("sender", "receiver"))
            notes.append("Direction is kept: each node has a row as sender and one as receiver.")
            return replace(graph, notes=tuple(notes), directed=True)
        if mutual == "sum":
            listed = as_floats(listed)
        both = _finite(listed + listed.T if mutual == "sum" else listed.maximum(listed.T))
        pairs = both.nnz // 2
        if both_ways := listed.nnz - pairs:
            if both_ways == pairs and np.allclose(listed.data, both.data, SAME_WEIGHT, atol=0):
                notes.append("Each edge is listed in both directions, and counts once.")
            else:
                notes.append(direction_note(pairs, both_ways, mutual))
        return Graph(as_floats(both), self.nodes, tuple(notes), self.attributes)

    def two_mode(self, first: Indices, second: Indices, side_names: tuple[str, str]) -> Graph:
        """The graph of the nodes at `first`, which hold every source, against those at `second`."""
        listed, notes = self._merged(keep_loops=True)
        graph = self._from_table(listed[first][:, second], first, second, side_names)
        one, other = map(counted, (len(first), len(second)), ("node",) * 2)
        notes.append(f"Two modes: {one} as {side_names[0]!r}, and {other} as {side_names[1]!r}.")
        return replace(graph, notes=tuple(notes))

    def _merged(self, keep_loops: bool) -> tuple[csr_array, list[str]]:
        sources, targets, weights = self.sources, self.targets, self.weights
        positive = np.ones(len(sources), bool) if weights is None else weights > 0
        looped = positive & (sources == targets) & (not keep_loops)
        loops, zeros = len(np.unique(sources[looped])), len(sources) - np.count_nonzero(positive)
        kept = positive & ~looped
        values = kept if weights is None else weights * kept
        listed = _finite(summed(sources, targets, values, (len(self.nodes),) * 2))
        listed.eliminate_zeros()
        merging = "counted once" if weights is None else "merged by adding their weights"
        return listed, [
            *tally(f"Repeated edges {merging}", len(positive) - zeros - loops - listed.nnz),
            *tally("Edges of weight 0 left out", zeros),
            *tally("Self-loops removed", loops),
        ]

    def _from_table(
        self, table: csr_array, first: Indices, second: Indices, side_names: tuple[str, str]
    ) -> Graph:
        rows, sides = [*first.tolist(), *second.tolist()], np.repeat([0, 1], table.shape)
        nodes = given = [self.nodes[row] for row in rows]
        if len(set(map(str, given))) < len(given):
            nodes = [f"{side_names[side]} {name}" for side, name in zip(sides, given, strict=True)]
        adjacency = as_floats(block_array([[None, table], [table.T.tocsr(), None]], format="csr"))
        adjacency.sort_indices()
        attributes = {key: [x[row] for row in rows] for key, x in self.attributes.items()}
        return Graph(adjacency, nodes, (), attributes, sides, side_names, given_names=given)


def tally(what: str, count: int | np.integer) -> list[str]:
    """A note that gives the count, or none if that is 0."""
    return [f"{what}: {count:,}."] if count else []


def unused_note(what: str, names: Sequence[Hashable]) -> list[str]:
    """A note that lists the names, or none if there are none."""
    return [f"{what} not used: {', '.join(map(repr, names))[:200]}."] if names else []


def direction_note(pairs: int, both_ways: int, mutual: str = "max") -> str:
    """What dropping direction did to a graph's pairs."""
    merging = "add their weights" if mutual == "sum" else "keep the larger weight"
    return f"Direction dropped. Pairs linked both ways {merging}: {both_ways:,} of {pairs:,}."


def first_bad_weight(values: Floats) -> int | None:
    """The position of the first value that is negative or not finite, if there is one."""
    if values.min(initial=0) >= 0 and values.max(initial=0) < np.inf:
        return None
    return int(np.argmin(np.isfinite(values) & (values >= 0)))


def bad_weight(source: Hashable, target: Hashable, weight: object) -> InputError:
    """The error that names an edge whose weight can't be used."""
    return InputError(
        f"The edge from {source!r} to {target!r} has weight {weight}; "
        "weights must be finite numbers, zero or above."
    )


def _finite(matrix: csr_array) -> csr_array:
    if matrix.data.max(initial=0) == np.inf:
        raise InputError("The weights of a repeated edge add up to more than a number can hold.")
    return matrix
