"""A simulated graph's leading eigenvalues, beside those of its P and the range of its noise."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, diags_array
from scipy.sparse.linalg import LinearOperator, eigsh

from geonmf._support.arrays import Floats
from geonmf._support.blas import serial_blas
from geonmf.methods.spectral import eigenpairs
from geonmf.model.mmsb import Sample
from geonmf.settings import Settings

BEYOND_K = 4  # eigenvalues to show after the K-th
MARGIN = 0.015  # of the band's width, at each end: an eigenvalue lost in noise stays at the edge
MAX_DENSE_NODES = 100


@dataclass(frozen=True, eq=False)
class Spectrum:
    """The eigenvalues that decide how many communities a graph shows.

    Attributes
    ----------
    observed : array
        The largest eigenvalues of A, falling, and then any that lie below the band. Those of P if
        there is no noise.
    signal : array
        The nonzero eigenvalues of P, falling.
    band : (low, high)
        The range that the eigenvalues of the noise fill. (0, 0) if there is no noise.
    k : int
        The true number of communities.
    """

    observed: Floats
    signal: Floats
    band: tuple[float, float]
    k: int

    @property
    def clear(self) -> int:
        """How many eigenvalues lie above the band. Only those are of use to GeoNMF."""
        return int(np.count_nonzero(self.observed > self.band[1]))

    @property
    def below(self) -> int:
        """How many eigenvalues lie below the band."""
        return int(np.count_nonzero(self.observed < self.band[0]))

    @property
    def summary(self) -> str:
        """What the counts mean, in a sentence or two."""
        where = "above zero" if self.band == (0, 0) else "above the band"
        if self.clear > self.k:
            return (
                f"More than {self.k} eigenvalues stand {where}. A pair has at most one edge, "
                "however high its rate, and that limit adds some which belong to no community."
            )
        if self.clear == self.k:
            return f"An eigenvalue stands {where} for each of the {self.k} communities."
        sentences = [f"Eigenvalues {where}: {self.clear} of the {self.k} that GeoNMF needs."]
        if self.below:
            sentences.append(f"Negative ones, which it drops: {self.below}.")
        if (lost := len(self.signal) - self.clear - self.below) > 0:
            sentences.append(f"Lost in the noise: {lost}.")
        if len(self.signal) < self.k:
            sentences.append(f"Even P has only {len(self.signal)}, whatever the density.")
        return " ".join(sentences)


def spectrum(settings: Settings, sample: Sample) -> Spectrum:
    """The spectrum of `sample`, which was drawn with `settings`, or is a part of such a graph."""
    count = min(settings.k + BEYOND_K, len(sample.memberships))
    random = np.random.default_rng(settings.seed)
    with serial_blas:
        signal, basis = eigenpairs(sample.noise_free(), count, random)
        if settings.noise_free:
            observed = -np.sort(-np.pad(signal, (0, count - len(signal))))
            return Spectrum(observed, signal, (0, 0), settings.k)
        band = noise_band(_uncapped(sample), basis, random)
        observed = eigenpairs(sample.as_graph(), count, random)[0]
        if signal[-1] < 0:
            largest = eigenpairs(sample.as_graph(), count, random, by_magnitude=True)[0]
            negative = np.sort(largest[largest < band[0]])[::-1]
            observed = np.append(observed[observed >= band[0]], negative)
    return Spectrum(observed, signal, band, settings.k)


def noise_band(
    adjacency: csr_array, basis: Floats, random: np.random.Generator
) -> tuple[float, float]:
    """The least and greatest eigenvalue of the noise, each moved out by a small margin.

    The noise is the matrix less its projection on `basis`, the n × K eigenvectors of P. By Weyl's
    inequality, at most K of the matrix's eigenvalues lie outside its range. The range is measured
    because the formula ±2σ fails for sparse graphs, hubs and teams.
    """
    n, core = len(basis), basis.T @ (adjacency @ basis)

    def noise(columns: Floats) -> Floats:
        return adjacency @ columns - basis @ (core @ (basis.T @ columns))

    if not adjacency.nnz:
        values = np.zeros(1)
    elif n <= MAX_DENSE_NODES:
        values = np.linalg.eigvalsh(noise(np.eye(n)))
    else:
        operator = LinearOperator((n, n), noise, dtype=float)
        values = eigsh(operator, 2, which="BE", ncv=30, tol=0.02, rng=random)[0]
    margin = MARGIN * max(np.ptp(values), 1)
    return float(values.min() - margin), float(values.max() + margin)


def _uncapped(sample: Sample) -> csr_array:
    """A, weighted so that its mean is P, even on the diagonal and where P is above 1."""
    if sample.degree_factors is None and sample.team_counts is None:
        return sample.adjacency
    expected, weighted = sample.noise_free(), sample.adjacency.copy()
    rows, columns = weighted.nonzero()
    pairs = zip(expected.values, expected.vectors.T, strict=True)
    rates = np.maximum(sum(value * vector[rows] * vector[columns] for value, vector in pairs), 1e-9)
    chances = np.minimum(rates, 1) if sample.team_counts is None else -np.expm1(-rates)
    weighted.data = rates / chances
    return weighted + diags_array(expected.vectors**2 @ expected.values)
