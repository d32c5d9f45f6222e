"""The registry of methods, and `fit`, which runs one."""

from dataclasses import dataclass, replace
from importlib import import_module
from typing import Any

import numpy as np

from geonmf._support.blas import serial_blas
from geonmf.errors import FitError, InputError, whole_number
from geonmf.graph.conversion import as_network
from geonmf.methods.fit_record import Fit
from geonmf.model.mmsb import MAX_COMMUNITIES


@dataclass(frozen=True)
class Method:
    """A method's `module` has `estimate(network, k, random) -> Fit`, and loads at first use."""

    module: str
    label: str
    summary: str
    assumes: tuple[str, ...] = ()  # of the model, for `diagnose` to check


_NMF = ("assortative", "diagonal")
_GEONMF = (*_NMF, "balanced")
METHODS = {
    "geonmf": Method("geonmf", "GeoNMF", "the longest embedded rows are the corners", _GEONMF),
    "geonmf-split": Method("geonmf_split", "GeoNMF (split)", "the paper's Algorithm 1", _GEONMF),
    "refined": Method("refined", "Refined", "geometry for the start, then the likelihood"),
    "spacl": Method("spacl", "SPACL", "prune outlying rows, then successive projection"),
    "mixed-score": Method("mixed_score", "Mixed-SCORE", "eigenvector ratios, which cancel degrees"),
    "symnmf": Method("symnmf", "SymNMF", "minimise ‖A − WWᵀ‖ over nonnegative W", _NMF),
}


def checked_method(name: object) -> str:
    if not isinstance(name, str) or name not in METHODS:
        raise InputError(f"method must be one of {', '.join(METHODS)}, not {repr(name)[:60]}.")
    return name


def fit(graph: Any, k: int, method: str = "refined", seed: int = 0) -> Fit:
    """Estimate Θ, B and ρ for `k` communities. The same input and seed give the same result.

    `graph` is a Graph, a SciPy or NumPy matrix, a networkx graph, a sample, or a noise-free P.
    Raises InputError for a bad argument, and FitError when the method has no answer.
    """
    module = import_module(f"{__name__}.{METHODS[checked_method(method)].module}")
    random = np.random.default_rng(whole_number("seed", seed, 0))
    k = whole_number("k", k, 1, MAX_COMMUNITIES)
    with serial_blas:
        network = as_network(graph)
        linked = np.count_nonzero(network.degrees)
        if not linked:
            raise FitError("The graph has no edges, so there is nothing to fit.")
        if k > linked:
            raise FitError(f"k={k} is too large: only {linked:,} nodes of the graph have an edge.")
        result: Fit = module.estimate(network, k, random)

    notes = [*network.notes, *result.notes]
    if unplaced := np.count_nonzero(result.unplaced):
        notes.append(
            f"Nodes given the average membership, as no community reaches them: {unplaced:,}."
        )
    sides = getattr(network, "sides", None)
    return replace(result, method=method, nodes=network.nodes, sides=sides, notes=tuple(notes))
