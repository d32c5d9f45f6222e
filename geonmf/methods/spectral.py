"""Leading eigenpairs of a network."""

import numpy as np

from geonmf._support.arrays import Floats
from geonmf.errors import FitError
from geonmf.graph.noise_free import Network, NoiseFree
from geonmf.methods.lanczos import lanczos

DENSE_NODES = 250  # up to here a full decomposition is as quick, and misses no repeated eigenvalue


def leading_eigenpairs(
    network: Network,
    k: int,
    random: np.random.Generator,
    *,
    by_magnitude: bool = False,
    scale: Floats | None = None,
) -> tuple[Floats, Floats]:
    """The k largest eigenvalues (E) of A, or of diag(scale) A diag(scale), and their vectors (V).

    Raises FitError if the matrix has fewer than k that are positive (by magnitude: nonzero).
    """
    values, vectors = eigenpairs(network, k, random, by_magnitude=by_magnitude, scale=scale)
    strengths = np.abs(values) if by_magnitude else values
    rounding = 1e-11 if isinstance(network, NoiseFree) else 1e-5
    usable = np.count_nonzero(strengths > rounding * strengths.max(initial=0))
    if usable < k:
        raise FitError(
            f"Cannot find {k} corners: that takes {k} {'nonzero' if by_magnitude else 'positive'} "
            f"eigenvalues, and the matrix has {usable}."
        )
    return values, vectors


def eigenpairs(
    network: Network,
    count: int,
    random: np.random.Generator,
    *,
    by_magnitude: bool = False,
    scale: Floats | None = None,
    tolerance: float | None = None,
) -> tuple[Floats, Floats]:
    """Up to `count` eigenpairs, largest first, whatever their signs.

    Parameters
    ----------
    network : Graph or NoiseFree
    count : int
    random : numpy.random.Generator
        Starts ARPACK.
    by_magnitude : bool
        Whether the largest are those farthest from zero.
    scale : (n,) array, optional
        If given, the matrix is diag(scale) A diag(scale) in place of A.
    tolerance : float, optional
        ARPACK's, for a rough look, which is always checked for a missed eigenvalue. By default it
        is 10⁻², and 10⁻³ if the last eigenvalue is near the noise.

    Returns
    -------
    values : (count,) array
    vectors : (n, count) array
    """
    n = len(network.nodes)
    factors = np.ones(n) if scale is None else scale
    if isinstance(network, NoiseFree):
        scaled = NoiseFree.from_factors(factors[:, None] * network.vectors, np.diag(network.values))
        values, vectors = scaled.values, scaled.vectors
    elif n <= max(DENSE_NODES, 4 * count):
        values, vectors = np.linalg.eigh(network.adjacency.toarray() * np.outer(factors, factors))
    elif network.edge_count:
        values, vectors = lanczos(network.adjacency, count, random, by_magnitude, scale, tolerance)
    else:
        values, vectors = np.zeros(0), np.zeros((n, 0))
    order = np.argsort(-np.abs(values) if by_magnitude else -values, kind="stable")[:count]
    return values[order], vectors[:, order]
