"""An observed graph A, with the names of its nodes."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array

from geonmf._support.arrays import Floats, Indices
from geonmf._support.lazy import lazy_property
from geonmf._support.words import counted


@dataclass(frozen=True, eq=False, repr=False)
class Graph:
    """An undirected graph. Make one with `as_graph` or `read_graph`, which keep these promises:

    `adjacency` is symmetric float64 CSR with positive entries, sorted, and with no self-loops.
    `nodes` names its rows, `notes` says what was done to the input, and each of `attributes`
    holds one value a node (None where it is missing). In a two-mode graph, `sides` is 0 for each
    of the table's rows, which come first, and 1 for each of its columns; every edge joins the two.
    """

    adjacency: csr_array
    nodes: Sequence[Hashable]
    notes: tuple[str, ...] = ()
    attributes: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    sides: Indices | None = None

    @lazy_property
    def degrees(self) -> Floats:
        """Row sums of A: with weights, each node's total weight."""
        return self.adjacency @ np.ones(len(self.nodes))

    @property
    def edge_count(self) -> int:
        return int(self.adjacency.nnz) // 2

    def multiply(self, columns: Floats) -> Floats:
        return self.adjacency @ columns

    def restricted(self, rows: Indices) -> Self:
        """The graph among the nodes at `rows`, which are in rising order."""
        return replace(
            self,
            adjacency=self.adjacency[rows][:, rows],
            nodes=[self.nodes[row] for row in rows.tolist()],
            sides=None if self.sides is None else self.sides[rows],
            attributes={
                name: [values[row] for row in rows.tolist()]
                for name, values in self.attributes.items()
            },
        )

    @property
    def size_in_words(self) -> str:
        return f"{counted(len(self.nodes), 'node')}, {counted(self.edge_count, 'edge')}"

    def __repr__(self) -> str:
        return f"Graph({self.size_in_words})"
