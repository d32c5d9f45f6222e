"""`fit`, which runs a method on a graph."""

import warnings
from dataclasses import replace
from typing import Any

import numpy as np

from geonmf._support.blas import serial_blas
from geonmf.errors import FitError, FitWarning, whole_number
from geonmf.graph.conversion import as_network
from geonmf.methods.fit_record import Fit
from geonmf.methods.registry import (
    METHODS,
    Method,
    MethodLike,
    checked_method,
    named_method,
    register_method,
)
from geonmf.model.mmsb import MAX_COMMUNITIES

__all__ = [
    "METHODS",
    "Method",
    "MethodLike",
    "checked_method",
    "fit",
    "named_method",
    "register_method",
    "run_method",
]


def fit(
    graph: Any,
    k: int,
    method: MethodLike = "refined",
    seed: int | np.random.Generator = 0,
    **options: Any,
) -> Fit:
    """Estimate Θ, B and ρ for `k` communities. The same input and seed give the same result."""
    result = run_method(graph, k, method, seed, **options)
    if not result.corners_found:
        warnings.warn(f"This fit is doubtful. {' '.join(result.notes)}", FitWarning, stacklevel=2)
    return result


def run_method(
    graph: Any,
    k: int,
    method: MethodLike = "refined",
    seed: int | np.random.Generator = 0,
    **options: Any,
) -> Fit:
    """`fit` with no warning, for callers that show `corners_found` and `notes` themselves."""
    name, record = named_method(method)
    estimate = record.estimator(options)
    if not isinstance(seed, np.random.Generator):
        seed = np.random.default_rng(whole_number("seed", seed, 0))
    k = whole_number("k", k, 1, MAX_COMMUNITIES)
    with serial_blas:
        network = as_network(graph)
        sides, linked = getattr(network, "sides", None), np.count_nonzero(network.degrees)
        if sides is not None and not record.two_mode:
            able = ", ".join(key for key, other in METHODS.items() if other.two_mode)
            raise FitError(f"{record.label} cannot fit a two-mode or directed graph; {able} can.")
        if not linked:
            raise FitError("The graph has no edges, so there is nothing to fit.")
        if k > linked:
            raise FitError(f"k={k} is too large: only {linked:,} nodes of the graph have an edge.")
        result = estimate(network, k, seed)

    notes = [*network.notes, *result.notes]
    if unplaced := np.count_nonzero(result.unplaced):
        notes.append(
            f"Nodes given the average membership, as no community reaches them: {unplaced:,}."
        )
    once = tuple(dict.fromkeys(notes))  # a user's function may have called `fit` itself
    result = replace(result, method=name, nodes=network.nodes, sides=sides, notes=once)
    return result.reordered(np.argsort(-result.memberships.sum(axis=0), kind="stable"))
