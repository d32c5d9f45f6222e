"""Leading eigenpairs of a network, to the accuracy that its noise deserves."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import ArpackError, LinearOperator, eigsh

from geonmf.arrays import Floats
from geonmf.errors import FitError
from geonmf.networks import Network, NoiseFree

DENSE_NODES = 250  # up to here a full decomposition is as quick, and misses no repeated eigenvalue
TOLERANCE = 1e-2  # far below the sampling noise of a graph's eigenvectors
MAX_RESTARTS = 300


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
    floor = 1e-11 if isinstance(network, NoiseFree) else 1e-5
    usable = np.count_nonzero(strengths > floor * strengths.max(initial=0))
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
) -> tuple[Floats, Floats]:
    """Up to `count` eigenpairs, largest first, whatever their signs."""
    n = len(network.nodes)
    factors = np.ones(n) if scale is None else scale
    if isinstance(network, NoiseFree):
        scaled = NoiseFree.from_factors(factors[:, None] * network.vectors, np.diag(network.values))
        values, vectors = scaled.values, scaled.vectors
    elif n <= max(DENSE_NODES, 4 * count):
        values, vectors = np.linalg.eigh(network.adjacency.toarray() * np.outer(factors, factors))
    elif network.edge_count:
        values, vectors = _lanczos(network.adjacency, count, random, by_magnitude, scale)
    else:
        values, vectors = np.zeros(0), np.zeros((n, 0))
    order = np.argsort(-np.abs(values) if by_magnitude else -values, kind="stable")[:count]
    return values[order], vectors[:, order]


def _lanczos(
    adjacency: csr_array,
    count: int,
    random: np.random.Generator,
    by_magnitude: bool,
    scale: Floats | None,
) -> tuple[Floats, Floats]:
    """ARPACK in single precision, on a matrix scaled so that no weight overflows it."""
    unit = adjacency.data.max()
    weights = np.empty(adjacency.nnz, np.float32)
    np.multiply(adjacency.data, 1 / unit, out=weights, casting="same_kind")
    matrix = csr_array((weights, adjacency.indices, adjacency.indptr), shape=adjacency.shape)
    multiply = matrix.dot
    if scale is not None:
        factors = (scale / scale.max()).astype(np.float32)
        unit = unit * scale.max() ** 2

        def multiply(vector: Floats) -> Floats:
            return factors * (matrix @ (factors * vector))

    try:
        values, vectors = eigsh(
            LinearOperator(matrix.shape, multiply, dtype=np.float32),
            count,
            which="LM" if by_magnitude else "LA",
            v0=random.standard_normal(matrix.shape[0], dtype=np.float32),
            tol=TOLERANCE,
            maxiter=MAX_RESTARTS,
            rng=random,
        )
    except ArpackError as error:
        raise FitError(
            f"The eigensolver did not converge on {count} eigenvalues, which happens when the "
            "last of them is not set apart from the rest."
        ) from error
    return values.astype(float) * unit, vectors.astype(float)
