"""A sparse matrix's leading eigenpairs by ARPACK, to the accuracy that a graph's noise deserves.

Single precision and a loose tolerance lose nothing against sampling noise. What they risk is a
missed eigenvalue among several equal ones, so a result that could hide one is checked.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import ArpackError, LinearOperator, eigsh

from geonmf._support.arrays import Floats
from geonmf._support.sparse_product import shared_product
from geonmf.errors import FitError

MAX_RESTARTS = 300
CLEAR_OF_NOISE = 1.08  # times the noise's edge
ALWAYS_CHECKED = 150_000  # entries, up to which the check costs about a millisecond


@dataclass(frozen=True)
class Solver:
    """An eigenproblem, given by its product x ↦ Mx."""

    multiply: Callable[[Floats], Floats]
    size: int
    by_magnitude: bool
    random: np.random.Generator

    def solve(self, count: int, tolerance: float, spare: int) -> tuple[Floats, Floats]:
        """`count` eigenpairs, from a Krylov space of 2 × count + `spare` dimensions."""
        try:
            return eigsh(
                LinearOperator((self.size, self.size), self.multiply, dtype=np.float32),
                count,
                which="LM" if self.by_magnitude else "LA",
                ncv=min(self.size, 2 * count + spare),
                tol=tolerance,
                maxiter=MAX_RESTARTS,
                rng=self.random,
            )
        except ArpackError as error:
            raise FitError(
                f"The eigensolver did not converge on {count} eigenvalues, which happens when the "
                "last of them is not set apart from the rest."
            ) from error

    def without(self, values: Floats, vectors: Floats) -> "Solver":
        """The same problem, with these eigenvalues made zero."""
        return replace(
            self, multiply=lambda x: self.multiply(x) - vectors @ (values * (x @ vectors))
        )

    def strength(self, values: Floats) -> Floats:
        """What the eigenvalues are ranked by."""
        return np.abs(values) if self.by_magnitude else values


def lanczos(
    adjacency: csr_array,
    count: int,
    random: np.random.Generator,
    by_magnitude: bool,
    scale: Floats | None,
    tolerance: float | None,
) -> tuple[Floats, Floats]:
    """Eigenpairs of A, or of diag(scale) A diag(scale), in no particular order.

    The parameters are those of `spectral.eigenpairs`.
    """
    n, unit = adjacency.shape[0], adjacency.data.max()  # so that no weight overflows
    weights = np.empty(adjacency.nnz, np.float32)
    np.multiply(adjacency.data, 1 / unit, out=weights, casting="same_kind")
    matrix = csr_array((weights, adjacency.indices, adjacency.indptr), shape=adjacency.shape)
    factors = np.ones(n, np.float32)
    if scale is not None:
        factors, unit = (scale / scale.max()).astype(np.float32), unit * scale.max() ** 2

    with shared_product(matrix) as multiply:
        solver = Solver(lambda x: factors * multiply(factors * x), n, by_magnitude, random)
        values, vectors = solver.solve(count, tolerance or 1e-2, spare=12 if tolerance else 9)
        if not tolerance and np.abs(values).min() < CLEAR_OF_NOISE * _noise_edge(matrix, factors):
            values, vectors = solver.solve(count, tolerance=1e-3, spare=24)
        repeated = (np.diff(np.sort(values)) < 1e-4 * np.abs(values).max()).any()
        if repeated or tolerance or matrix.nnz <= ALWAYS_CHECKED:
            _swap_in_missed(solver, values, vectors, tolerance or 1e-3)
    return values.astype(float) * unit, vectors.astype(float)


def _swap_in_missed(solver: Solver, values: Floats, vectors: Floats, tolerance: float) -> None:
    """One run of Lanczos can miss copies of an eigenvalue: look for them in what is left."""
    for _ in values:
        weakest, rest = solver.strength(values).argmin(), solver.without(values, vectors)
        threshold = max(solver.strength(values)[weakest], 0) * (1 + 3 * tolerance)
        threshold += 0.01 * np.abs(values).max()
        if solver.strength(rest.solve(1, tolerance=0.5, spare=8)[0])[0] <= threshold:
            return
        value, vector = rest.solve(1, tolerance, spare=18)
        values[weakest], vectors[:, weakest] = value[0], vector[:, 0]


def _noise_edge(matrix: csr_array, factors: Floats) -> float:
    """About where noise alone would put the largest eigenvalue: 2√(a typical row's Σ_j M_ij²)."""
    squares = np.square(factors, dtype=float)
    rows = np.diff(matrix.indptr) * squares
    entry = float(matrix.data @ matrix.data) / matrix.nnz
    return float(2 * np.sqrt(entry * (rows @ rows) / matrix.nnz))
