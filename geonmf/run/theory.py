"""What the model predicts before any graph is drawn.

Lemmas C.5 to C.7 give the plain model's signal and noise. Hubs and teams are our extension, which
the tests hold to measured spectra.
"""

import numpy as np
from scipy.special import ndtr, ndtri

from geonmf._support.arrays import Floats
from geonmf.settings import Settings

NORMAL_QUANTILES = ndtri((np.arange(100) + 0.5) / 100)


def signal_eigenvalues(settings: Settings) -> Floats:
    """The K eigenvalues to expect of P, largest in size first: those of nρ E[s²] B E[θᵀθ]."""
    shares, total = settings.shares, settings.alpha * settings.k
    moments = (np.diag(shares) + total * np.outer(shares, shares)) / (total + 1)
    values = np.linalg.eigvals(_rates(settings) @ moments).real * _mean_square_factor(settings)
    return settings.n * values[np.argsort(-np.abs(values))]


def noise_level(settings: Settings) -> float:
    """σ, the root of a row's total variance Σ_j P_ij(1 − P_ij). Noise fills about −2σ to 2σ.

    With hubs or teams, the row is that of a node at the end of an edge. Such a node has a larger
    degree factor than the average, and one team more.
    """
    n, square = settings.n, _mean_square_factor(settings)
    if settings.teams_per_node:
        return float(np.sqrt((settings.teams_per_node * square + 1) * (settings.team_size - 1)))
    values = signal_eigenvalues(settings)
    mean_rate = settings.shares @ _rates(settings) @ settings.shares
    edge_rate = np.sum((values / (n * square)) ** 2) / max(mean_rate, 1e-300)
    # The mean of 1 − P_ij over the edges, at whose ends log(s_i s_j) is normal.
    products = np.exp(settings.hubs**2 + np.sqrt(2) * settings.hubs * NORMAL_QUANTILES)
    absent = np.maximum(1 - edge_rate * products, 1 / n).mean()
    return float(np.sqrt(values[0] * absent))


def signal_to_noise(settings: Settings) -> float:
    """|λ_K| / σ. Above 1 the K-th eigenvalue of A leaves the bulk, to about λ_K + σ²/λ_K."""
    return float(abs(signal_eigenvalues(settings)[-1]) / max(noise_level(settings), 1e-300))


def _rates(settings: Settings) -> Floats:
    """ρB, or the rates that teams imply."""
    if not settings.teams_per_node:
        return settings.rho * settings.block_matrix
    degree = settings.teams_per_node * (settings.team_size - 1)
    return np.diag(degree / (settings.n * settings.shares))


def _mean_square_factor(settings: Settings) -> float:
    """E[s²] among n nodes: exp(hubs²), less the far tail that n draws seldom reach."""
    hubs = settings.hubs
    return float(np.exp(hubs**2) * ndtr(ndtri(1 - 0.5 / settings.n) - 2 * hubs)) if hubs else 1.0
