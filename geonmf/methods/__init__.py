"""`fit`, which runs a method on a graph."""

import warnings
from collections.abc import Hashable
from dataclasses import replace
from typing import Any

import numpy as np

from geonmf._support.blas import serial_blas
from geonmf.errors import FitError, FitWarning, whole_number
from geonmf.graph.conversion import as_network
from geonmf.graph.graph import Graph
from geonmf.methods.fit_record import Fit
from geonmf.methods.noise_check import checked_against_noise
from geonmf.methods.rates import least_squares_rates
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
    *,
    weight: Hashable | None = "weight",
    directed: bool = False,
    two_mode: bool | None = None,
    **options: Any,
) -> Fit:
    """Estimate each node's shares in `k` communities, and how the communities link.

    The model joins nodes i and j with probability ρ θ_i B θ_jᵀ. The same input and seed give the
    same result, on any number of cores.

    Parameters
    ----------
    graph
        Anything that `as_graph` takes: a Graph, a sample, a networkx or igraph graph, a matrix or
        a table of edges. A matrix with a diagonal and a rank of at most `k` is a noise-free P.
    k : int
        The number of communities. `choose_k` suggests one.
    method : str or function
        A name from this table, or any function ``f(adjacency, k)`` that takes a SciPy CSR array
        and returns an n × K array, whose rows are clipped at zero and scaled to sum to 1.

        ============  ==================================  ==========================================
        name          what it is                          options
        ============  ==================================  ==========================================
        refined       geometry, then the likelihood       start, regularization, degree_correction,
                                                          smoothing
        geonmf        GeoNMF, as its authors run it       slack
        geonmf-split  GeoNMF, as its paper proves it      slack
        spacl         pruning and successive projection   neighbours, long_quantile, pruned_share
        mixed-score   ratios of eigenvectors              centres, starts, threshold
        symnmf        symmetric nonnegative factors       max_iterations, tolerance
        occam         unit rows and K-medians             regularization, starts
        variational   the MMSB by variational EM          alpha, assortative, degree_correction,
                                                          max_iterations, tolerance
        ============  ==================================  ==========================================
    seed : int or numpy.random.Generator
    weight, directed, two_mode
        How to read `graph`, as in `as_graph`. Only "refined" fits directed and two-mode graphs.
    **options
        The method's own choices. ``help("geonmf.methods.spacl")`` and its like explain them.

    Returns
    -------
    Fit
        Its rows are in the input's order, and its communities come largest first.

    Raises
    ------
    InputError
        For a bad argument.
    FitError
        If the method has no answer, or if a function raises or returns a bad array.

    Warns
    -----
    FitWarning
        If the communities are doubtful. `corners_found` is then false, and `notes` says why.

    References
    ----------
    Mao, Sarkar and Chakrabarti, "On Mixed Memberships and Symmetric Nonnegative Matrix
    Factorizations", ICML 2017.

    Examples
    --------
    >>> import geonmf, networkx as nx
    >>> club = geonmf.fit(nx.karate_club_graph(), 2, "geonmf")
    >>> club.memberships.shape
    (34, 2)
    >>> instructor, officer = club.memberships[[0, 33]].argmax(axis=1).tolist()
    >>> instructor != officer
    True
    """
    result = run_method(
        graph, k, method, seed, weight=weight, directed=directed, two_mode=two_mode, **options
    )
    if not result.corners_found:
        warnings.warn(f"This fit is doubtful. {' '.join(result.notes)}", FitWarning, stacklevel=2)
    return result


def run_method(
    graph: Any,
    k: int,
    method: MethodLike = "refined",
    seed: int | np.random.Generator = 0,
    *,
    weight: Hashable | None = "weight",
    directed: bool = False,
    two_mode: bool | None = None,
    **options: Any,
) -> Fit:
    """`fit` with no warning, for callers that show `corners_found` and `notes` themselves."""
    name, record = named_method(method)
    estimate = record.estimator(options)
    if not isinstance(seed, np.random.Generator):
        seed = np.random.default_rng(whole_number("seed", seed, 0))
    k = whole_number("k", k, 1, MAX_COMMUNITIES)
    with serial_blas:
        network = as_network(graph, k, weight, directed, two_mode)
        sides, linked = getattr(network, "sides", None), np.count_nonzero(network.degrees)
        if sides is not None and not record.two_mode:
            able = ", ".join(key for key, other in METHODS.items() if other.two_mode)
            raise FitError(f"{record.label} cannot fit a two-mode or directed graph; {able} can.")
        if not linked:
            raise FitError("The graph has no edges, so there is nothing to fit.")
        if k > linked:
            raise FitError(f"k={k} is too large: only {linked:,} nodes of the graph have an edge.")
        result = estimate(network, k, seed)
        if not record.checks_itself:
            rates = least_squares_rates(network, result.memberships)
            result = checked_against_noise(network, result, rates)

    notes = [*network.notes, *result.notes]
    if unplaced := np.count_nonzero(result.unplaced):
        notes.append(
            f"Nodes given the average membership, as no community reaches them: {unplaced:,}."
        )
    once = tuple(dict.fromkeys(notes))  # a user's function may have called `fit` itself
    options |= {"weight": None} if weight is None else {}
    result = replace(result, method=name, options=options, notes=once)
    result = replace(result, nodes=network.nodes, sides=sides)
    if isinstance(network, Graph):
        result = replace(result, mean_weight=float(network.adjacency.data.mean()))
    return result.reordered(np.argsort(-result.memberships.sum(axis=0), kind="stable"))
