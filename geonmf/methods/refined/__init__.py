"""Geometry for the start, then the likelihood. docs/refined.md gives the method on a page.

`cloud` embeds the nodes, `corners` and `blur` fit a simplex to them, `posterior` and `newton` move
each node to its posterior mean, and `clustered` takes over if triangles refute the model.
"""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from geonmf._support.arrays import Floats, Indices
from geonmf.errors import FitError
from geonmf.graph.graph import Graph
from geonmf.graph.noise_free import Network, NoiseFree
from geonmf.methods.fit_record import Fit
from geonmf.methods.refined.cloud import Cloud, clearest_cloud
from geonmf.methods.refined.clustered import PADDINGS, consensus, triangle_excess
from geonmf.methods.refined.corners import dirichlet_by_moments, fit_simplex, outermost
from geonmf.methods.refined.posterior import Beliefs, Model, settle
from geonmf.methods.refined.weights import as_evidence
from geonmf.methods.simplex import in_basis, onto_simplex, split_rates, successive_projection
from geonmf.methods.spectral import leading_eigenpairs

MAX_REFINED_COMMUNITIES = 100  # a sweep costs K³ a node
HUBS = 1.5  # the cloud's dispersion, which is 1 under the MMSB, past which nodes get degree factors


def estimate(network: Network, k: int, random: np.random.Generator) -> Fit:
    if isinstance(network, NoiseFree):
        return _from_geometry(network, k, random)
    if k > MAX_REFINED_COMMUNITIES:
        raise FitError(
            f"k={k} is too large for refined, which fits up to {MAX_REFINED_COMMUNITIES} "
            "communities. The method geonmf fits more."
        )
    evidence = as_evidence(network)
    graph, degrees, unit = evidence.graph, evidence.graph.degrees, evidence.unit
    cloud = clearest_cloud(graph, k, random)
    embedding, reached, notes = cloud.embedding, cloud.embedding.reached, list(evidence.notes)

    if k == 1:
        model, beliefs = _one_community(graph)
    else:
        model, beliefs = fit_simplex(cloud, degrees, cloud.dispersion > HUBS)
        beliefs = _widened(settle(graph, model, beliefs), cloud)
        found = _sweep_notes(cloud, beliefs)
        if excess := triangle_excess(graph, model, beliefs, random):
            with suppress(FitError):  # with too few positive eigenvalues, the first fit stands
                agreed = consensus(graph, k, random)
                model, beliefs, reached = agreed.model, agreed.beliefs, agreed.reached
                found = [_consensus_note(excess, agreed.steps)]
        notes += found
    doubtful = np.count_nonzero(cloud.trust < 1)
    if doubtful:
        notes.append(
            f"Of the {k} leading eigenvalues, {doubtful} cannot be told from noise, so some of "
            "these communities may be chance. Try a smaller K."
        )

    memberships, deviations = beliefs.memberships, np.sqrt(beliefs.variances)
    if not reached.all():
        memberships[~reached] = average = memberships[reached].mean(axis=0)
        deviations[~reached] = np.sqrt(average * (1 - average) / (model.alpha.sum() + 1))
    pure_nodes, candidates = _purest(memberships, degrees * reached)
    block, rho = split_rates(model.rates)
    return Fit(
        memberships=memberships,
        coordinates=memberships,
        block=block,
        rho=rho * unit,
        pure_nodes=pure_nodes,
        candidates=candidates,
        embedding=(embedding.points * np.sqrt(np.abs(embedding.values) * unit)[:, None]).T,
        eigenvalues=embedding.values,
        unplaced=~reached,
        corners_found=not doubtful,
        alpha=model.alpha,
        deviations=deviations,
        notes=tuple(notes),
    )


def _from_geometry(network: NoiseFree, k: int, random: np.random.Generator) -> Fit:
    """Without noise the rows fill a simplex, whose corners successive projection finds."""
    values, vectors = leading_eigenpairs(network, k, random, by_magnitude=True)
    pure_nodes = successive_projection(vectors, k)
    corners = vectors[pure_nodes]
    memberships, coordinates, unplaced = onto_simplex(
        in_basis(vectors, corners), network.degrees > 0
    )
    block, rho = split_rates(corners * values @ corners.T)
    return Fit(
        memberships=memberships,
        coordinates=coordinates,
        block=block,
        rho=rho,
        pure_nodes=pure_nodes,
        candidates=np.sort(pure_nodes),
        embedding=vectors * np.sqrt(np.abs(values)),
        eigenvalues=values,
        unplaced=unplaced,
        alpha=dirichlet_by_moments(memberships),
        deviations=np.zeros_like(memberships),
    )


def _purest(memberships: Floats, degrees: Floats) -> tuple[Indices, Indices]:
    """A node for each community, and the runners-up. Among equals, the best linked wins."""
    bonus = np.where(degrees > 0, 1e-9 * degrees / degrees.max(), -1)
    purities = np.add(memberships.T, bonus, order="C")
    runners_up, pure_nodes = outermost(purities).ravel(), np.zeros(len(purities), int)
    for a, row in enumerate(purities):
        pure_nodes[a] = row.argmax()
        purities[:, pure_nodes[a]] = -2
    return pure_nodes, np.flatnonzero(np.bincount(np.append(runners_up, pure_nodes)))


def _one_community(graph: Graph) -> tuple[Model, Beliefs]:
    n = len(graph.nodes)
    rates = np.full((1, 1), graph.degrees.mean() / (n - 1))
    return Model(rates, np.ones(1), np.inf), Beliefs(np.ones((n, 1)), np.ones(n), np.zeros((n, 1)))


def _widened(beliefs: Beliefs, cloud: Cloud) -> Beliefs:
    """A node's neighbours echo its own noise, as in an eigenvector. And where an eigenvector is not
    trusted neither is α̂, so the variance of a vague Dirichlet (α₀ = 1) is added in proportion."""
    variances = beliefs.variances * cloud.growth[1:].mean()
    if doubt := 1 - cloud.trust[1:].mean():
        variances += doubt * beliefs.memberships * (1 - beliefs.memberships) / 2
    return replace(beliefs, variances=variances)


def _sweep_notes(cloud: Cloud, beliefs: Beliefs) -> list[str]:
    notes = []
    if cloud.lightly_padded:
        notes.append("Nodes of low degree were given more weight, to bring out a weak community.")
    if cloud.dispersion > HUBS:
        notes.append(
            f"Degrees vary {cloud.dispersion:,.1f} times as much as memberships and chance "
            "explain, so each node was given a degree factor of its own."
        )
    if not beliefs.settled:
        notes.append(f"The memberships were still moving after {beliefs.sweeps} sweeps.")
    return notes


def _consensus_note(excess: float, steps: int) -> str:
    return (
        f"The graph has {excess:,.2f} times the triangles that the model predicts: its edges "
        f"come in cliques, or K is too small. So {len(PADDINGS)} fits with degree factors were "
        f"averaged, and then smoothed over {steps} steps of a random walk. Intervals are only a "
        "rough guide here."
    )
