"""What every method returns."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

import numpy as np

from geonmf.arrays import Floats, Indices, Mask

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Fit:
    """A fitted model. Rows follow `nodes`, which is the input's order."""

    memberships: Floats  # Θ̂: n × K, nonnegative, rows sum to 1
    coordinates: Floats  # the same before clipping at zero, so rows may leave the simplex
    block: Floats  # B̂, whose largest entry is 1
    rho: float
    pure_nodes: Indices  # the row that stands for each community
    candidates: Indices  # the rows from which those were chosen
    embedding: Floats  # X
    eigenvalues: Floats  # of the matrix that the embedding came from
    unplaced: Mask  # nodes with no evidence, which are given the average membership
    corners_found: bool = True  # False: `notes` says why the communities should not be trusted
    alpha: Floats | None = None  # α̂, from the methods that estimate it
    notes: tuple[str, ...] = ()
    method: str = ""
    nodes: Sequence[Hashable] = ()

    @property
    def k(self) -> int:
        return int(self.memberships.shape[1])

    def reordered(self, order: Indices) -> Self:
        """The same fit, with community `order[a]` as its a-th."""
        return replace(
            self,
            memberships=self.memberships[:, order],
            coordinates=self.coordinates[:, order],
            block=self.block[np.ix_(order, order)],
            pure_nodes=self.pure_nodes[order],
            alpha=None if self.alpha is None else self.alpha[order],
        )

    def to_frame(self) -> "pd.DataFrame":
        """The memberships as a table: a row for each node, a column for each community."""
        import pandas as pd

        index = pd.Index(self.nodes, name="node", tupleize_cols=False)
        columns = [f"community {a + 1}" for a in range(self.k)]
        return pd.DataFrame(self.memberships, index, columns)

    def __repr__(self) -> str:
        shares = ", ".join(f"{share:.0%}" for share in self.memberships.mean(axis=0))
        purest = ", ".join(repr(self.nodes[row]) for row in self.pure_nodes) if self.nodes else ""
        lines = [
            f"Fit by {self.method}: {len(self.memberships):,} nodes, K={self.k}, ρ̂={self.rho:.3g}",
            f"  community sizes: {shares}",
            f"  pure nodes: {purest}",
            *(f"  note: {note}" for note in self.notes),
        ]
        return "\n".join(lines)
