"""Clustering the rows of an embedding."""

from collections.abc import Callable

import numpy as np
from scipy.cluster.vq import kmeans, vq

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
    """A start by k-means++: each row is drawn in proportion to its squared distance from those
    drawn so far. There are fewer than `count` if the rows run out."""
    chosen = [random.integers(len(rows))]
    gaps = squared_norms(rows - rows[chosen[0]])
    while len(chosen) < count and gaps.any():
        chosen.append(random.choice(len(rows), p=gaps / gaps.sum()))
        gaps = np.minimum(gaps, squared_norms(rows - rows[chosen[-1]]))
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
