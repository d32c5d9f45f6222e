"""A check of any fit, which never sees the truth: do its K communities stand clear of the noise?"""

from dataclasses import replace

import numpy as np

from geonmf._support.arrays import Floats
from geonmf.graph.graph import Graph
from geonmf.graph.noise_free import Network, NoiseFree
from geonmf.methods.fit_record import Fit


def checked_against_noise(network: Network, fit: Fit, rates: Floats) -> Fit:
    """The fit, marked as doubtful and with a note unless it is `clear_of_noise`.

    `rates` are the `least_squares_rates` of its memberships. A noise-free P, a two-mode graph and
    a single community are not checked.
    """
    if isinstance(network, NoiseFree) or network.sides is not None or fit.k == 1:
        return fit
    if not fit.corners_found or clear_of_noise(network, fit.memberships, rates):
        return fit
    note = (
        f"These {fit.k} communities are not all clear of the noise: at least one may be chance, or "
        "a copy of others. Try a smaller K or another method."
    )
    return replace(fit, corners_found=False, notes=(*fit.notes, note))


def clear_of_noise(graph: Graph, memberships: Floats, rates: Floats) -> bool:
    """Whether the memberships explain K eigenvalues that noise alone could not give.

    Take M = D^(−1/2) A D^(−1/2), so that hubs and strong communities count for no more than the
    rest. Within the span of D^(1/2) Θ̂ it has K eigenvalues μ, the roots of Θ̂ᵀAΘ̂ x = μ Θ̂ᵀDΘ̂ x.
    What they leave, nσ² = ‖M‖² − Σμ², is taken for noise, whose eigenvalues reach ±2σ (Wigner's
    semicircle). A community that was missed, repeated or made of noise leaves a μ inside that.

    Parameters
    ----------
    graph : Graph
    memberships : (n, K) array
        Θ̂.
    rates : (K, K) array
        Their `least_squares_rates`, from which Θ̂ᵀAΘ̂ follows with no pass over the edges.

    Returns
    -------
    bool
        Whether every |μ| is above 2σ.

    Examples
    --------
    >>> import numpy as np, geonmf
    >>> from geonmf.methods.rates import least_squares_rates
    >>> sample = geonmf.simulate(n=300)
    >>> graph, truth = sample.as_graph(), sample.memberships
    >>> [clear_of_noise(graph, rows, least_squares_rates(graph, rows))
    ...  for rows in (truth, np.roll(truth, 1, axis=0))]
    [True, False]
    """
    adjacency, degrees, gram = graph.adjacency, graph.degrees, memberships.T @ memberships
    volumes, axes = np.linalg.eigh(memberships.T * degrees @ memberships)
    basis = gram @ axes / np.sqrt(np.maximum(volumes, 1e-9 * volumes[-1]))
    values = np.linalg.eigvalsh(basis.T @ rates @ basis).clip(-1, 1)  # as M's own are
    allowed = np.count_nonzero(degrees) * (np.abs(values).min() / 2) ** 2 + values @ values

    # ‖M‖² is at most Σ_i max(A) / d_i, which settles a clear case without squaring A.
    heaviest = adjacency.data.max()
    inverse = heaviest / np.where(degrees > 0, degrees, np.inf)
    return bool(
        inverse.sum() < allowed or inverse @ (adjacency / heaviest).power(2) @ inverse < allowed
    )
