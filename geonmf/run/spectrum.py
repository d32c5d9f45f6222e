"""A simulated graph's leading eigenvalues, beside those of its P and the reach of its noise."""

from dataclasses import dataclass

import numpy as np

from geonmf._support.arrays import Floats
from geonmf._support.blas import serial_blas
from geonmf.graph.conversion import as_graph
from geonmf.methods.spectral import eigenpairs
from geonmf.model.mmsb import Sample
from geonmf.run.theory import noise_level
from geonmf.settings import Settings

BEYOND_K = 4


@dataclass(frozen=True, eq=False)
class Spectrum:
    observed: Floats  # of A, or of P when noise-free; largest in size first
    signal: Floats  # the nonzero ones of P
    noise_edge: float  # 2σ: the bulk of A's eigenvalues lies within ± this


def spectrum(settings: Settings, sample: Sample) -> Spectrum:
    count, random = min(settings.k + BEYOND_K, settings.n), np.random.default_rng(settings.seed)
    with serial_blas:
        signal = eigenpairs(sample.noise_free(), count, random, by_magnitude=True)[0]
        if settings.noise_free:
            return Spectrum(np.pad(signal, (0, count - len(signal))), signal, 0.0)
        observed = eigenpairs(as_graph(sample), count, random, by_magnitude=True)[0]
    return Spectrum(observed, signal, 2 * noise_level(settings))
