"""What the model predicts before any graph is drawn (Lemmas C.5 to C.7).

The lemmas have no hubs or teams. With those, the prediction is for a graph with the same
communities and the same mean degree, whose edges are independent.
"""

import numpy as np

from geonmf._support.arrays import Floats
from geonmf.settings import Settings


def signal_eigenvalues(settings: Settings) -> Floats:
    """The K eigenvalues to expect of P, largest in size first: those of nρ B E[θᵀθ]."""
    shares, total = settings.shares, settings.alpha * settings.k
    moments = (np.diag(shares) + total * np.outer(shares, shares)) / (total + 1)
    # A team joins the members of one community, and a larger community has more teams.
    block = np.diag(1 / shares) if settings.teams_per_node else settings.block_matrix
    scale = settings.n * settings.rho
    if settings.hubs or settings.teams_per_node:
        scale = settings.mean_degree / (shares @ block @ shares)
    values = np.linalg.eigvals(block @ moments).real * scale
    return values[np.argsort(-np.abs(values))]


def noise_level(settings: Settings) -> float:
    """σ, the root of a row's total variance Σ_j P_ij(1 − P_ij). Noise fills −2σ to 2σ."""
    values = signal_eigenvalues(settings)
    chance = (values @ values) / max(settings.n * settings.mean_degree, 1e-300)  # of an edge's pair
    return float(np.sqrt(values[0] * max(1 - chance, 1 / settings.n)))


def signal_to_noise(settings: Settings) -> float:
    """|λ_K| / σ. Above 1 the K-th eigenvalue of A leaves the bulk, to about λ_K + σ²/λ_K."""
    return float(abs(signal_eigenvalues(settings)[-1]) / max(noise_level(settings), 1e-300))
