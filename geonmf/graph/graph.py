"""An observed graph A, with the names of its nodes."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array

from geonmf._support.arrays import Floats, Indices
from geonmf._support.lazy import lazy_property
from geonmf._support.sparse_product import shared_product
from geonmf._support.words import counted


@dataclass(frozen=True, eq=False, repr=False)
class Graph:
    """An undirected graph with named nodes. Make one with `as_graph` or `read_graph`.

    Attributes
    ----------
    adjacency : scipy.sparse.csr_array of shape (n, n)
        A: symmetric and float64, with positive entries, sorted indices and no self-loops.
    nodes : sequence of length n
        The name of each row. No two are alike.
    notes : tuple of str
        All that was done to the input.
    attributes : dict of str to sequence of length n
        A value for each node, or None where it is missing.
    sides : ndarray of shape (n,), or None
        In a two-mode graph, 0 for each of the table's rows, which come first, and 1 for each of
        its columns. Every edge joins the two sides. None in a graph of one mode.
    side_names : pair of str
        What a node of each side is called, such as ("user", "item").
    directed : bool
        Whether the sides are the same nodes, as senders and as receivers. Node i then has the
        rows i and i + n/2.
    given_names : sequence of length n
        Each row's name in the input. Where the sides share names, `nodes` has the side's name in
        front: "user 18" and "item 18" were both given as "18".

    Examples
    --------
    >>> import networkx as nx
    >>> from geonmf import as_graph
    >>> graph = as_graph(nx.path_graph("abc"))
    >>> graph, graph.nodes, graph.degrees.tolist()
    (Graph(3 nodes, 2 edges), ['a', 'b', 'c'], [1.0, 2.0, 1.0])
    """

    adjacency: csr_array
    nodes: Sequence[Hashable]
    notes: tuple[str, ...] = ()
    attributes: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    sides: Indices | None = None
    side_names: tuple[str, str] = ("row", "column")
    directed: bool = False
    given_names: Sequence[Hashable] = ()

    def __post_init__(self) -> None:
        if self.sides is None or len(self.given_names) != len(self.nodes):
            object.__setattr__(self, "given_names", self.nodes)

    @lazy_property
    def degrees(self) -> Floats:
        """Row sums of A: with weights, each node's total weight."""
        return self.adjacency @ np.ones(len(self.nodes))

    @property
    def edge_count(self) -> int:
        """How many pairs of nodes are joined."""
        return int(self.adjacency.nnz) // 2

    def multiply(self, columns: Floats) -> Floats:
        """A times a vector of length n, or a matrix with n rows."""
        with shared_product(self.adjacency) as multiply:
            return multiply(columns)

    def restricted(self, rows: Indices) -> Self:
        """The graph among the nodes at `rows`, which are in rising order."""
        return replace(
            self,
            adjacency=self.adjacency[rows][:, rows],
            nodes=[self.nodes[row] for row in rows.tolist()],
            given_names=[self.given_names[row] for row in rows.tolist()],
            sides=None if self.sides is None else self.sides[rows],
            attributes={
                name: [values[row] for row in rows.tolist()]
                for name, values in self.attributes.items()
            },
        )

    def with_earlier_notes(self, notes: Sequence[str]) -> Self:
        """The graph with notes of what was done before it was made."""
        return replace(self, notes=(*notes, *self.notes))

    @property
    def size_in_words(self) -> str:
        """Such as "34 nodes, 78 edges". The two rows of a directed graph's node count as one."""
        nodes = counted(len(self.nodes) // (1 + self.directed), "node")
        return f"{nodes}, {counted(self.edge_count, 'edge')}"

    def __repr__(self) -> str:
        return f"Graph({self.size_in_words})"


def plain_values(values: Iterable[Any]) -> list[Any]:
    """A node attribute with Python's own numbers for NumPy's, and None for pandas's gaps."""

    def plain(value: Any) -> Any:
        if isinstance(value, np.number | np.bool_ | np.str_):
            return value.item()
        return None if type(value).__name__ in ("NAType", "NaTType") else value

    return list(map(plain, values))
