"""Graphs made of cliques, as a paper joins all of its authors."""

import numpy as np
from scipy.sparse import csr_array

from geonmf._support.arrays import Floats, Indices
from geonmf.model.sampler import in_proportion, undirected


def team_rates(totals: Floats, teams: float, size: int) -> Floats:
    """The diagonal R for which i and j share about s_i s_j θ_i R θ_jᵀ teams, on average.

    `totals` holds each community's Σ_i s_i θ_ia.
    """
    pairs = teams * size * (size - 1) / totals.sum()
    return np.diag(np.divide(pairs, totals, out=np.zeros_like(totals), where=totals > 1e-100))


def draw_teams(
    weights: Floats, teams: int, size: int, random: np.random.RandomState
) -> tuple[csr_array, Indices]:
    """Draw teams, and join the members of each.

    A team picks a community a in proportion to Σ_i s_i θ_ia, then draws `size` members in
    proportion to s_i θ_ia. A node that is drawn twice for one team counts once.

    Parameters
    ----------
    weights : (n, K) array
        s_i θ_ia.

    Returns
    -------
    adjacency : (n, n) sparse array
    counts : (n, K) array
        How many teams of each community each node is in.
    """
    n, k = weights.shape
    totals = np.cumsum(weights.sum(axis=0))
    per_community = np.bincount(in_proportion(totals, np.full(teams, k), random), minlength=k)
    drawn = [
        in_proportion(np.cumsum(column), np.full(count * size, n), random)
        for column, count in zip(weights.T, per_community, strict=True)
    ]
    members = np.sort(np.concatenate(drawn).reshape(teams, size), axis=1)
    first_time = np.diff(members, axis=1, prepend=-1) > 0
    cells = members.astype(np.int64) * k + np.repeat(np.arange(k), per_community)[:, None]
    counts = np.bincount(cells[first_time], minlength=n * k).reshape(n, k)
    rows, columns = (members.take(places, axis=1).ravel() for places in np.triu_indices(size, 1))
    return undirected(rows, columns, n), counts
