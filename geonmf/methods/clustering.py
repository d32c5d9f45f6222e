"""Clustering the rows of an embedding."""

from collections.abc import Callable

import numpy as np
from scipy.cluster.vq import kmeans, vq
from scipy.spatial.distance import cdist

from geonmf._support.arrays import Floats, Indices
from geonmf.methods.simplex import squared_norms

ROWS_PER_CENTRE = 200  # enough to place a centre
TOLERANCE = 1e-4  # of the largest entry: a smaller change in the mean distance ends the iteration


def nearest(rows: Floats, centres: Floats) -> Indices:
    """For each row, the position of the nearest centre."""
    return vq(rows, centres, check_finite=False)[0]


def evenly_spaced(rows: Floats, count: int) -> Floats:
    """Enough of the rows to place `count` centres."""
    return rows[:: 1 + len(rows) // (ROWS_PER_CENTRE * count)]


def k_means(rows: Floats, start: Floats) -> tuple[Floats, float]:
    """The centres that Lloyd's algorithm reaches from `start`, and the rows' mean distance to them.

    A centre that loses all of its rows is dropped.
    """
    if start.size == 1:  # SciPy would read it as a number of centres
        return rows.mean(axis=0, keepdims=True), float(abs(rows - rows.mean()).mean())
    return kmeans(rows, start, thresh=TOLERANCE * abs(rows).max(), check_finite=False)


def spread_start(rows: Floats, count: int, random: np.random.Generator) -> Floats:
    """A start by greedy k-means++, of `count` rows or as many as differ.

    Each is the best of a few that are drawn in proportion to their squared distance from those
    before. SciPy's draws one only, and with many communities it then misses some.
    """
    chosen = [int(random.integers(len(rows)))]
    gaps = squared_norms(rows - rows[chosen[0]])
    while len(chosen) < count and gaps.any():
        drawn = random.choice(len(rows), 2 + int(np.log(count)), p=gaps / gaps.sum())
        trials = np.minimum(gaps, cdist(rows[drawn], rows, "sqeuclidean"))
        best = trials.sum(axis=1).argmin()
        chosen.append(int(drawn[best]))
        gaps = trials[best]
    return rows[chosen]


def best_centres(
    rows: Floats,
    count: int,
    starts: int,
    random: np.random.Generator,
    cluster: Callable[[Floats, Floats], tuple[Floats, float]] = k_means,
) -> Floats:
    """Up to `count` centres: of several runs of `cluster` on a sample of the rows, the closest."""
    sample = rows[random.permutation(len(rows))[: ROWS_PER_CENTRE * count]]
    runs = [cluster(sample, spread_start(sample, count, random)) for _ in range(starts)]
    return min(runs, key=lambda run: run[1])[0]
