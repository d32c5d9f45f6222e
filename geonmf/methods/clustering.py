"""Clustering the rows of an embedding."""

from scipy.cluster.vq import kmeans, vq

from geonmf._support.arrays import Floats, Indices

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
