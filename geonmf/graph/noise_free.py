"""The noise-free matrix P, which a method can be given in place of a graph."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Self, TypeAlias

import numpy as np

from geonmf._support.arrays import Floats, Indices
from geonmf._support.lazy import lazy_property
from geonmf.graph.graph import Graph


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
        """P times a vector of length n, or a matrix with n rows."""
        return (self.vectors * self.values) @ (self.vectors.T @ columns)

    def restricted(self, rows: Indices) -> Self:
        """The matrix among the nodes at `rows`."""
        part = self.from_factors(self.vectors[rows], np.diag(self.values))
        return replace(part, nodes=[self.nodes[row] for row in rows.tolist()])

    def __repr__(self) -> str:
        return f"NoiseFree({len(self.nodes):,} nodes, rank {len(self.values)})"


Network: TypeAlias = Graph | NoiseFree
