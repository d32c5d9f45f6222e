"""What every method returns."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike

from geonmf._support.arrays import Floats, Indices, Mask
from geonmf.errors import InputError, real_number
from geonmf.methods.intervals import beta_intervals

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Fit:
    """A fitted model, P_ij = s_i s_j ρ θ_i B θ_jᵀ. `geonmf.fit` returns one.

    Attributes
    ----------
    memberships : (n, K) array
        Θ̂. Each row is nonnegative and sums to 1.
    nodes : sequence
        The names of the rows, in the input's order.
    block : (K, K) array
        B̂, with largest entry 1.
    rho : float
        ρ̂, in the units of the edge weights.
    alpha : (K,) array or None
        α̂, from the methods that estimate it.
    degree_factors : (n,) array or None
        ŝ, or None if the fit gives every node 1.
    deviations : (n, K) array or None
        The posterior standard deviations of Θ̂, from the methods that give `intervals`.
    coordinates : (n, K) array
        Θ̂ before clipping at zero, so a row may lie outside the simplex.
    pure_nodes : (K,) array of int
        The row that stands for each community.
    candidates : array of int
        The rows from which those were chosen.
    embedding : (n, K) array
        X, the nodes as points.
    eigenvalues : (K,) array
        Those that go with the embedding.
    unplaced : (n,) array of bool
        The nodes with no evidence, which are given the average membership.
    sides : (n,) array of int or None
        In a two-mode graph, 0 for the table's rows and 1 for its columns.
    mean_weight : float
        Of the graph's edges.
    corners_found : bool
        False if the communities should not be trusted. `notes` then says why.
    notes : tuple of str
        What was done to the input, what the method adapted, and its doubts.
    method : str
    options : mapping
        The keywords that the method was given, and `weight` if that was None.

    Examples
    --------
    >>> import geonmf, networkx as nx
    >>> fit = geonmf.fit(nx.karate_club_graph(), k=2)
    >>> fit.memberships.shape
    (34, 2)
    """

    memberships: Floats
    coordinates: Floats
    block: Floats
    rho: float
    pure_nodes: Indices
    candidates: Indices
    embedding: Floats
    eigenvalues: Floats
    unplaced: Mask
    corners_found: bool = True
    alpha: Floats | None = None
    deviations: Floats | None = None
    degree_factors: Floats | None = None
    sides: Indices | None = None
    mean_weight: float = 1.0
    notes: tuple[str, ...] = ()
    method: str = ""
    options: Mapping[str, Any] = field(default_factory=dict)
    nodes: Sequence[Hashable] = ()

    @property
    def k(self) -> int:
        """K, the number of communities."""
        return int(self.memberships.shape[1])

    @property
    def has_intervals(self) -> bool:
        """Whether the method gives `intervals`."""
        return self.deviations is not None

    def intervals(self, level: float = 0.9, rows: ArrayLike | None = None) -> tuple[Floats, Floats]:
        """For each node and community, a range that holds θ_ia with the given chance.

        The ends are the central quantiles of the Beta distribution with the posterior's mean and
        deviation, widened if need be to hold the estimate.

        Parameters
        ----------
        level : float
            The chance, above 0 and at most 1.
        rows : int or array of int, optional
            Only these nodes.

        Returns
        -------
        low, high : arrays
            With the shape of `memberships`, or of `memberships[rows]`.

        Examples
        --------
        >>> import geonmf
        >>> fit = geonmf.fit(geonmf.simulate(300), k=3)
        >>> low, high = fit.intervals(0.9, rows=7)
        >>> bool((low <= fit.memberships[7]).all() and (fit.memberships[7] <= high).all())
        True
        """
        level = real_number("level", level, 0, 1, above=True)
        if self.deviations is None:
            raise InputError(f"The method {self.method!r} gives no intervals; 'refined' does.")
        picked = slice(None) if rows is None else self._checked_rows(rows)
        return beta_intervals(self.memberships[picked], self.deviations[picked], level)

    def edge_probability(self, i: ArrayLike, j: ArrayLike) -> Floats:
        """The fitted chance of an edge, min(1, ŝ_i ŝ_j ρ̂ θ̂_i B̂ θ̂_jᵀ), for predicting links.

        With weights, ρ̂ is first divided by their mean. Within one side of a two-mode graph the
        chance is 0.

        Parameters
        ----------
        i, j : int or arrays of int
            Rows, which are broadcast against each other. `fit.nodes.index(name)` finds a name's.

        Returns
        -------
        float or array

        Examples
        --------
        >>> import geonmf, networkx as nx
        >>> fit = geonmf.fit(nx.karate_club_graph(), k=2)
        >>> ally, opponent = fit.edge_probability(1, [3, 29])
        >>> bool(ally > opponent)
        True
        """
        i, j = self._checked_rows(i), self._checked_rows(j)
        rates = self.rho / self.mean_weight * self.block
        chances = np.vecdot(self.memberships[i] @ rates, self.memberships[j])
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
        """The same fit, with community `order[a]` as its a-th.

        Examples
        --------
        >>> import geonmf
        >>> sample = geonmf.simulate(300)
        >>> fit = geonmf.fit(sample, k=3)
        >>> fit = fit.reordered(geonmf.match_columns(fit.memberships, sample.memberships))
        >>> fit.memberships[:3].argmax(axis=1).tolist()
        [0, 1, 2]
        """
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
        """The memberships as a table: a row for each node, a column for each community.

        Examples
        --------
        >>> import geonmf
        >>> list(geonmf.fit(geonmf.simulate(300, k=2), k=2).to_frame().columns)
        ['community 1', 'community 2']
        """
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
