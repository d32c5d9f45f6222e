"""What every method returns."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import ArrayLike

from geonmf._support.arrays import Floats, Indices, Mask
from geonmf._support.threads import spread
from geonmf.errors import InputError, real_number

if TYPE_CHECKING:
    import pandas as pd

QUANTILE_COST = 100  # against an entry of a matrix product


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
    deviations: Floats | None = None  # n × K posterior standard deviations, likewise
    degree_factors: Floats | None = None  # ŝ; None where every node has 1
    sides: Indices | None = None  # of a two-mode graph's nodes
    notes: tuple[str, ...] = ()
    method: str = ""
    nodes: Sequence[Hashable] = ()

    @property
    def k(self) -> int:
        return int(self.memberships.shape[1])

    @property
    def has_intervals(self) -> bool:
        return self.deviations is not None

    def intervals(self, level: float = 0.9, rows: ArrayLike | None = None) -> tuple[Floats, Floats]:
        """(low, high): for each node and community, a range with this chance of holding θ_ia.

        Both have the shape of `memberships`, or of `memberships[rows]` if `rows` is given. They are
        the central quantiles of the Beta distribution with the posterior's mean and deviation,
        widened if need be to hold the estimate.
        """
        from scipy.special import betaincinv

        level = real_number("level", level, 0, 1, above=True)
        if self.deviations is None:
            raise InputError(f"The method {self.method!r} gives no intervals; 'refined' does.")
        picked = slice(None) if rows is None else self._checked_rows(rows)
        means, deviations = self.memberships[picked], self.deviations[picked]
        # A Beta distribution with its mean at 0 or 1 has no width, so such a mean moves inwards.
        centres = np.where(
            (means > 0) & (means < 1), means, np.abs(means - deviations.clip(0, 0.5))
        )
        certain = deviations < 1e-12
        counts = centres * (1 - centres) / np.where(certain, 1, deviations**2) - 1
        counts = np.maximum(counts, 0.01)
        quantile = partial(betaincinv, counts * centres, counts * (1 - centres))
        tails = (1 - level) / 2, (1 + level) / 2
        low, high = np.where(certain, means, spread(quantile, tails, QUANTILE_COST * means.size))
        return np.minimum(low, means), np.maximum(high, means)

    def edge_probability(self, i: ArrayLike, j: ArrayLike) -> Floats:
        """The chance of an edge between the nodes at rows i and j."""
        i, j = self._checked_rows(i), self._checked_rows(j)
        chances = self.rho * np.vecdot(self.memberships[i] @ self.block, self.memberships[j])
        if self.degree_factors is not None:
            chances = chances * self.degree_factors[i] * self.degree_factors[j]
        if self.sides is not None:
            chances = chances * (self.sides[i] != self.sides[j])
        return np.minimum(chances, 1)

    def _checked_rows(self, rows: ArrayLike) -> Indices:
        picked, n = np.asarray(rows), len(self.memberships)
        if picked.size and (picked.dtype.kind not in "iu" or picked.min() < 0 or picked.max() >= n):
            raise InputError(f"rows must be positions from 0 to {n - 1:,}, not {repr(rows)[:60]}.")
        return picked.astype(int)

    def reordered(self, order: Indices) -> Self:
        """The same fit, with community `order[a]` as its a-th."""
        return replace(
            self,
            memberships=self.memberships[:, order],
            coordinates=self.coordinates[:, order],
            block=self.block[np.ix_(order, order)],
            pure_nodes=self.pure_nodes[order],
            alpha=None if self.alpha is None else self.alpha[order],
            deviations=None if self.deviations is None else self.deviations[:, order],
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
