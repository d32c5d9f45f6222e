"""What a method is given: an observed graph A, or the noise-free matrix P."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeAlias

import numpy as np
from scipy.sparse import csr_array

from geonmf.arrays import Floats, Indices
from geonmf.lazy import lazy_property
from geonmf.words import counted


@dataclass(frozen=True, eq=False, repr=False)
class Graph:
    """An undirected graph. Make one with `as_graph` or `read_graph`, which keep these promises:

    `adjacency` is symmetric float64 CSR with positive entries, sorted, and with no self-loops.
    `nodes` names its rows, `notes` says what was done to the input, and each of `attributes`
    holds one value a node (None where it is missing).
    """

    adjacency: csr_array
    nodes: Sequence[Hashable]
    notes: tuple[str, ...] = ()
    attributes: Mapping[str, Sequence[Any]] = field(default_factory=dict)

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


@dataclass(frozen=True, eq=False, repr=False)
class NoiseFree:
    """A matrix of low rank, diagonal included, held as V diag(E) Vᵀ in memory of n × rank."""

    vectors: Floats
    values: Floats
    nodes: Sequence[Hashable]
    notes: tuple[str, ...] = ()

    @classmethod
    def from_factors(cls, factor: Floats, core: Floats) -> Self:
        """The matrix factor · core · factorᵀ. Only its nonzero eigenpairs are kept."""
        basis, triangle = np.linalg.qr(factor)
        values, rotation = np.linalg.eigh(triangle @ core @ triangle.T)
        kept = np.abs(values) > 1e-12 * np.abs(values).max(initial=0)
        return cls(basis @ rotation[:, kept], values[kept], range(len(factor)))

    @lazy_property
    def degrees(self) -> Floats:
        """Row sums of P, with rounding error about zero made zero."""
        sums = self.multiply(np.ones(len(self.nodes)))
        return np.where(sums > 1e-13 * sums.max(initial=0), sums, 0)

    def multiply(self, columns: Floats) -> Floats:
        return (self.vectors * self.values) @ (self.vectors.T @ columns)

    def restricted(self, rows: Indices) -> Self:
        part = self.from_factors(self.vectors[rows], np.diag(self.values))
        return replace(part, nodes=[self.nodes[row] for row in rows.tolist()])

    def __repr__(self) -> str:
        return f"NoiseFree({len(self.nodes):,} nodes, rank {len(self.values)})"


Network: TypeAlias = Graph | NoiseFree
