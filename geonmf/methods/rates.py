"""The rates ρB at which communities link, given the memberships."""

import numpy as np

from geonmf._support.arrays import Floats
from geonmf.graph.noise_free import Network, NoiseFree
from geonmf.methods.simplex import split_rates


def least_squares_rates(
    network: Network, memberships: Floats, degree_factors: Floats | None = None
) -> Floats:
    """The ρB that brings P_ij = s_i s_j θ_i ρB θ_jᵀ nearest to A, in squared error.

    With Y = diag(s) Θ, that is (YᵀY)⁻¹ YᵀAY (YᵀY)⁻¹.

    Parameters
    ----------
    network : Graph or NoiseFree
    memberships : (n, K) array
        Θ. A row of zeros leaves its node out.
    degree_factors : (n,) array, optional
        s, which is 1 by default.

    Returns
    -------
    (K, K) array
        Entries can be negative. For a two-mode graph, entry (a, b) is the rate from community a
        of side 0 to community b of side 1. `block_and_rho` makes B̂ and ρ̂ of it.

    Examples
    --------
    >>> import geonmf
    >>> sample = geonmf.simulate(n=100, k=2, rho=0.4, block=[[1, 0.25], [0.25, 0.5]])
    >>> least_squares_rates(sample.noise_free(), sample.memberships).round(6).tolist()
    [[0.4, 0.1], [0.1, 0.2]]
    """
    rows = memberships if degree_factors is None else memberships * degree_factors[:, None]
    product = network.multiply(rows)
    if not isinstance(network, NoiseFree) and network.sides is not None:
        first, second = rows[network.sides == 0], rows[network.sides == 1]
        return _inverse_gram(first) @ first.T @ product[network.sides == 0] @ _inverse_gram(second)
    inverse = _inverse_gram(rows)
    rates = inverse @ (rows.T @ product) @ inverse
    if isinstance(network, NoiseFree):
        return rates
    # A's diagonal is not observed. As zeros it lowers the rates by about K/n, so fill it from P.
    diagonal = np.einsum("ij,ij->i", rows @ rates, rows)
    return rates + inverse @ (rows.T * diagonal @ rows) @ inverse


def block_and_rho(rates: Floats, sizes: Floats, total: float) -> tuple[Floats, float]:
    """B̂ and ρ̂ from an estimate of ρB, for communities of these sizes (Σ_i s_i θ_i).

    Negative rates are raised to zero, which would add edges, so ρ̂ is the scale at which the fit
    predicts the `total` of the degrees. Least squares with no negative rate has that scale.
    """
    block, _ = split_rates(rates)
    return block, float(total / (sizes @ block @ sizes))


def _inverse_gram(rows: Floats) -> Floats:
    return np.linalg.pinv(rows.T @ rows, hermitian=True)
