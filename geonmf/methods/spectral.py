"""Leading eigenpairs of a network, to the accuracy that its noise deserves."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import ArpackError, LinearOperator, eigsh

from geonmf.arrays import Floats
from geonmf.errors import FitError
from geonmf.networks import Network, NoiseFree
from geonmf.threads import shared_product

DENSE_NODES = 250  # up to here a full decomposition is as quick, and misses no repeated eigenvalue
# (tolerance, spare Lanczos vectors). The first is far below the eigenvectors' sampling noise, but
# it can return the edge of the noise in place of one of several nearly equal eigenvalues. So a
# result that is not clear of the noise is solved again.
PASSES = ((1e-2, 9), (1e-3, 24))
CLEAR_OF_NOISE = 1.08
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
    n, unit = adjacency.shape[0], adjacency.data.max()
    weights = np.empty(adjacency.nnz, np.float32)
    np.multiply(adjacency.data, 1 / unit, out=weights, casting="same_kind")
    matrix = csr_array((weights, adjacency.indices, adjacency.indptr), shape=adjacency.shape)
    factors = np.ones(n, np.float32)
    if scale is not None:
        factors, unit = (scale / scale.max()).astype(np.float32), unit * scale.max() ** 2

    with shared_product(matrix) as multiply:
        operator = LinearOperator((n, n), lambda x: factors * multiply(factors * x), dtype="f4")
        for tolerance, spare in PASSES:
            try:
                values, vectors = eigsh(
                    operator,
                    count,
                    which="LM" if by_magnitude else "LA",
                    ncv=min(n, 2 * count + spare),
                    tol=tolerance,
                    maxiter=MAX_RESTARTS,
                    rng=random,
                )
            except ArpackError as error:
                raise FitError(
                    f"The eigensolver did not converge on {count} eigenvalues, which happens when "
                    "the last of them is not set apart from the rest."
                ) from error
            if np.abs(values).min() > CLEAR_OF_NOISE * _noise_edge(matrix, factors):
                break
    return values.astype(float) * unit, vectors.astype(float)


def _noise_edge(matrix: csr_array, factors: Floats) -> float:
    """About where noise alone would put the largest eigenvalue: 2√(a typical row's Σ_j M_ij²)."""
    squares = np.square(factors, dtype=float)
    rows = np.diff(matrix.indptr) * squares
    entry = float(matrix.data @ matrix.data) / matrix.nnz
    return float(2 * np.sqrt(entry * (rows @ rows) / matrix.nnz))
