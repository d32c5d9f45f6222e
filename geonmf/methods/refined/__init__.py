"""The refined estimator, as a sequence of stages. docs/refined.md derives them.

1. `embedding` and `simplex_start`: a start from the geometry.
2. `posterior`: each node moves to its posterior mean under the MMSB.
3. `checks`: does that model explain the graph?
4. `clustering_starts`: if not, other starts, which assume less.
5. `combination`: their average, smoothed as far as they disagree.

`as_fit` turns the memberships of any stage into a Fit.
"""

from dataclasses import replace
from functools import cache, partial
from typing import TypeAlias

import numpy as np

from geonmf._support.arrays import Floats
from geonmf.errors import FitError, InputError, real_number
from geonmf.graph.graph import Graph
from geonmf.graph.noise_free import Network, NoiseFree
from geonmf.methods import bethe_hessian
from geonmf.methods.fit_record import Fit
from geonmf.methods.refined import checks
from geonmf.methods.refined.as_fit import as_fit
from geonmf.methods.refined.clustering_starts import k_means_start, leiden_start, rotation_start
from geonmf.methods.refined.combination import combine
from geonmf.methods.refined.embedding import embed_nodes
from geonmf.methods.refined.exact import exact_fit
from geonmf.methods.refined.posterior import update_posterior
from geonmf.methods.refined.simplex_start import simplex_start
from geonmf.methods.refined.two_modes import separate_sides
from geonmf.methods.spectral import eigenpairs
from geonmf.methods.weights import normalize_weights
from geonmf.model.dirichlet import dirichlet_by_moments

MAX_REFINED_COMMUNITIES = 100  # a posterior update costs K³ a node
HUB_DISPERSION = 1.5  # past this, nodes get degree factors; under the MMSB it is 1
EIGENVECTORS = 32  # for the clustering starts
FEW_COMMUNITIES = 23  # with more, the simplex is too slow to try on the chance that it fits
UNSTABLE = 0.5  # if two runs of Leiden agree on fewer of the nodes, the rotation leads instead
STARTS = ("simplex", "clustering")

Eigenpairs: TypeAlias = tuple[Floats, Floats]


def estimate(
    network: Network,
    k: int,
    random: np.random.Generator,
    *,
    start: str | None = None,
    regularization: float | None = None,
    degree_correction: bool | None = None,
    smoothing: float | None = None,
) -> Fit:
    """Fit the MMSB by geometry and likelihood, or by clustering if the graph refutes that model.

    Parameters
    ----------
    network : Graph or NoiseFree
    k : int
    random : numpy.random.Generator
    start : {"simplex", "clustering"}, optional
        By default the check of fit decides.
    regularization : float, optional
        δ of `embed_nodes`, for the simplex start.
    degree_correction : bool, optional
        Whether the simplex start gives nodes degree factors. By default it does if degrees vary
        more than memberships and chance explain.
    smoothing : float, optional
        c of `combine`, for the clustering starts.

    Returns
    -------
    Fit

    Examples
    --------
    >>> import geonmf
    >>> sample = geonmf.simulate(600, k=3, rho=0.5)
    >>> fits = [geonmf.fit(sample, 3, start=start) for start in STARTS]
    >>> simplex, clustering = (geonmf.score(fit, sample).error for fit in fits)
    >>> simplex < 0.1 < clustering
    True
    """
    if start not in (None, *STARTS):
        raise InputError(f"start must be one of {', '.join(STARTS)}, not {repr(start)[:60]}.")
    if regularization is not None:
        real_number("regularization", regularization, 0, above=True)
    if smoothing is not None:
        real_number("smoothing", smoothing, 0, 0.99)
    if isinstance(network, NoiseFree):
        return exact_fit(network, k, random)
    if k > MAX_REFINED_COMMUNITIES:
        raise FitError(
            f"k={k} is too large for refined, which fits up to {MAX_REFINED_COMMUNITIES} "
            "communities. The method geonmf fits more."
        )
    graph = normalize_weights(network)
    # Each is worked out at most once, and only if a check or the result needs it.
    simplex = cache(partial(fit_from_simplex, graph, k, random, regularization, degree_correction))
    spectrum = cache(partial(leading_spectrum, graph, k, random))
    few = k <= FEW_COMMUNITIES

    def simplex_will_do() -> bool:
        independent = checks.may_be_independent(graph, k, random)
        explained = independent and few and simplex()[1]
        if explained and not checks.misses_structure(graph, simplex()[0], random):
            return True
        return (independent or few) and checks.ends_in_cliff(graph, *spectrum(), k)

    if k == 1:
        placed = (graph.degrees > 0)[:, None] * 1.0
        fit = as_fit(graph, placed, 0 * placed)
    elif start == "simplex" or (
        start is None and simplex_will_do() and not checks.has_collapsed(graph, simplex()[0])
    ):
        fit = simplex()[0]
    else:
        fit = fit_from_clusterings(graph, k, random, spectrum() if few else None, smoothing)
    return _in_given_weights(fit, network, graph)


def fit_from_simplex(
    graph: Graph,
    k: int,
    random: np.random.Generator,
    regularization: float | None = None,
    degree_correction: bool | None = None,
) -> tuple[Fit, bool]:
    """Stages 1 and 2: the posterior under the MMSB, and whether it explains the triangles."""
    embedding = embed_nodes(graph, k, random, regularization)
    if degree_correction is None:
        degree_correction = embedding.dispersion > HUB_DISPERSION or graph.sides is not None
    parameters, start = simplex_start(graph, embedding, degree_correction)
    posterior = update_posterior(graph, parameters, start)
    repetition = checks.design_effect(graph, parameters, posterior, random)
    if repetition > 1:  # the edges count for less, which is to say that the prior counts for more
        tempered = replace(parameters, alpha=parameters.alpha * repetition)
        posterior = update_posterior(graph, tempered, replace(posterior, converged=False))
    if graph.sides is not None:
        rates, posterior = separate_sides(graph, parameters, posterior)
        parameters = replace(parameters, rates=rates)
    memberships = posterior.memberships * embedding.reached[:, None]
    clear = checks.count_clear(graph, embedding, degree_correction)

    # A node's neighbours echo its own noise, as in an eigenvector. And where an eigenvector is
    # unreliable so is α̂, so the variance of a vague prior (α₀ = 1) is added in proportion.
    variances = posterior.variances * (repetition * embedding.inflation[1:].mean())
    if doubt := 1 - embedding.reliability[1:].mean():
        variances += doubt * memberships * (1 - memberships) / 2
    keeps_rates = clear == k or not degree_correction  # else a corner of noise can get any rate
    fit = as_fit(
        graph,
        memberships,
        variances,
        parameters=parameters if keeps_rates else None,
        degree_factors=posterior.degree_factors if degree_correction else None,
        eigenpairs=(embedding.values, embedding.points.T),
    )
    notes = {
        "Each node was given a degree factor of its own.": degree_correction,
        "Edges come in cliques, which repeat evidence, so intervals are wider.": repetition > 1,
        "The memberships were still moving when the updates ended.": not posterior.converged,
    }
    fit = _with_notes(fit, [note for note in notes if notes[note]], doubtful=clear < k)
    return fit, repetition == 1


def leading_spectrum(graph: Graph, k: int, random: np.random.Generator) -> Eigenpairs:
    """The largest eigenpairs of the regularised graph: enough to show a cliff after the K-th."""
    count, scale = max(EIGENVECTORS, k + bethe_hessian.SLOPE + 1), bethe_hessian.bethe_scale(graph)
    return eigenpairs(graph, count, random, scale=scale, tolerance=checks.ROUGH_TOLERANCE)


def fit_from_clusterings(
    graph: Graph,
    k: int,
    random: np.random.Generator,
    spectrum: Eigenpairs | None,
    smoothing: float | None = None,
) -> Fit:
    """Stages 4 and 5. With no `spectrum`, Leiden gives the only start."""
    starts = [leiden_start(graph, k, random)]
    if spectrum:
        starts += [k_means_start(graph, *spectrum, k, random), rotation_start(graph, *spectrum, k)]
    if np.vdot(starts[0], starts[0]) < UNSTABLE * starts[0].sum():
        starts.reverse()
    memberships, disagreement = combine(graph, starts, smoothing)
    # As if a node had √degree independent edges, beside a Dirichlet prior.
    alpha = dirichlet_by_moments(memberships[memberships.any(axis=1)])
    counts = np.sqrt(graph.degrees)[:, None] + alpha.sum()
    means = memberships + (alpha - alpha.sum() * memberships) / counts
    variances = means * (1 - means) / (counts + 1) + disagreement
    accounted = bethe_hessian.eigenpairs_within(graph, memberships)
    fit = as_fit(graph, memberships, variances, eigenpairs=accounted)
    note = (
        f"No model of {k} communities with independent edges explains this graph, so several "
        "clusterings were averaged, and smoothed along the edges as far as they disagree."
    )
    clear = checks.count_accounted(graph, *accounted)
    if spectrum:
        clear = min(clear, checks.count_positive(graph, *spectrum))
    return _with_notes(fit, [note], doubtful=clear < k)


def _with_notes(fit: Fit, notes: list[str], doubtful: bool) -> Fit:
    doubt = f"Not all of these {fit.k} communities stand above the noise, so some may be chance."
    return replace(fit, corners_found=not doubtful, notes=(*notes, *[doubt] * doubtful))


def _in_given_weights(fit: Fit, given: Graph, normalized: Graph) -> Fit:
    if normalized is given:
        return fit
    weights = given.adjacency.data
    note = "Edge weights were used, with very uneven ones evened out."
    unit = weights.mean() / normalized.adjacency.data.mean()
    notes = (note,) * bool(weights.min() < weights.max()) + fit.notes
    return replace(fit, rho=float(fit.rho * unit), notes=notes)
