"""The error to expect if a fitted model were true, measured on graphs simulated from it."""

from dataclasses import dataclass, replace
from statistics import mean
from typing import Any, Self

import numpy as np
from scipy.optimize import brentq
from scipy.sparse import csr_array

from geonmf._support.arrays import Floats
from geonmf._support.words import counted
from geonmf.errors import InputError
from geonmf.evaluate.scores import guessing_error
from geonmf.graph.graph import Graph
from geonmf.methods import METHODS
from geonmf.methods.fit_record import Fit
from geonmf.model.dirichlet import dirichlet_by_moments
from geonmf.model.mmsb import MAX_HUBS, MAX_TEAM_SIZE
from geonmf.model.sampler import pair_products
from geonmf.model.twin import twin_text
from geonmf.run import run
from geonmf.settings import CONTROLS, Settings

TWINS = 5
MAX_TWIN_COMMUNITIES = 100  # B is written into a link
MAX_TWIN_NODES = 20_000  # the error depends on a node's edges, hardly on how many nodes there are
MAX_TWIN_EDGES = 1_000_000
PATHS = 30_000  # of two edges, sampled to count triangles
MIN_TRIANGLE_RATIO = 1.3  # observed over expected; with no teams, a blurred fit can give 1.2
MIN_ASSORTATIVITY = 0.2  # teams form within communities, so they cannot imitate a B with less
MIN_HUBS = 0.15  # less can come from the fit's own error


@dataclass(frozen=True)
class Twins:
    """What the twins drawn so far have shown."""

    errors: tuple[float, ...] = ()  # of the fits that did not fail
    guesses: tuple[float, ...] = ()  # the error of guessing, for each twin

    def with_another(self, settings: Settings) -> Self:
        """This record, after one more graph is drawn from `settings` and fitted."""
        result = run(replace(settings, seed=len(self.guesses)))
        errors = (*self.errors, result.scores.error) if result.scores else self.errors
        guess = guessing_error(result.sample.memberships)
        return replace(self, errors=errors, guesses=(*self.guesses, guess))

    @property
    def span(self) -> str:
        """The range of the errors, as a sentence."""
        low, high = min(self.errors), max(self.errors)
        return f"From {low:.3f} to {high:.3f} in {counted(len(self.errors), 'twin')}."

    @property
    def warnings(self) -> list[str]:
        """Sentences on an error close to guessing, and on fits that failed."""
        found = []
        if self.errors and mean(self.errors) > 0.8 * mean(self.guesses):
            found.append(
                "That is hardly better than guessing. The communities can be real even so, but "
                "don't rely on any one node's shares."
            )
        if failed := len(self.guesses) - len(self.errors):
            found.append(f"The method failed on {failed} of {counted(len(self.guesses), 'twin')}.")
        return found


def twin_settings(fit: Fit, graph: Graph) -> Settings:
    """A simulation like this graph: a twin.

    It has the fit's K, sizes, overlap and B, and the graph's mean degree. It has hubs if the
    degrees vary more than the fit explains, and teams if there are more triangles than it explains.
    Weights and unplaced nodes are left out.

    Raises
    ------
    InputError
        If no twin can be made, with the reason in words for the user.
    """
    if graph.sides is not None:
        raise InputError("Twins are not drawn for two-mode or directed graphs.")
    if not 2 <= fit.k <= MAX_TWIN_COMMUNITIES:
        raise InputError(f"Twins need 2 to {MAX_TWIN_COMMUNITIES} communities, not {fit.k}.")
    if fit.method not in METHODS:
        raise InputError("Twins are fitted only by registered methods.")

    placed, block = ~fit.unplaced, fit.block.clip(0, 1)
    degrees = np.diff(graph.adjacency.indptr)
    totals = fit.memberships.T @ (placed if fit.degree_factors is None else fit.degree_factors)
    # Each node's degree over what its row alone predicts: ŝ, with no shrinkage and no weights.
    predicted = fit.memberships @ block @ totals
    predicted = np.maximum(predicted, predicted.mean() / 20)  # B̂ can have a row of zeros
    predicted *= np.mean((degrees / predicted)[placed])
    factors = degrees / predicted

    alpha = dirichlet_by_moments(fit.memberships[placed]) if fit.alpha is None else fit.alpha
    shares = np.maximum(fit.memberships[placed].mean(axis=0), 1e-6)
    total, assortativity = float(alpha.sum()), _assortativity(shares, block)
    size = 2
    if assortativity > MIN_ASSORTATIVITY:
        size = _team_size(graph.adjacency, fit.memberships * factors[:, None], block)
    if size > 2:
        # Teams have no links between communities, so more overlap must weaken the signal as much:
        # the eigenvalues after the first are in proportion to assortativity / (α₀ + 1).
        total, block = (total + 1) / assortativity - 1, np.eye(fit.k)

    # E s² = exp(hubs²). Chance adds (size − 1) d to d², since edges come a team at a time.
    second_moment = np.mean((degrees * (degrees - (size - 1.0)) / predicted**2)[placed])
    hubs = min(float(np.sqrt(np.log(max(second_moment, 1)))), MAX_HUBS)
    degree = float(degrees[placed].mean())
    max_nodes = min(MAX_TWIN_NODES, 2 * MAX_TWIN_EDGES / degree)
    settings = Settings(
        k=fit.k,
        n=max(fit.k, int(min(placed.sum(), max_nodes))),
        rho=1,
        alpha=_rounded(np.clip(total / fit.k, 1e-3, 1e3)),
        method=fit.method,
        twin=twin_text(shares, block.round(5)),
        hubs=round(hubs, 2) if hubs > MIN_HUBS else 0,
    )
    if size > 2:
        return _with_degree(replace(settings, team_size=size), "teams_per_node", degree)
    if (shortfall := degree / settings.mean_degree) > 1:  # even at ρ = 1, so it takes more nodes
        settings = replace(settings, n=max(settings.n, int(min(settings.n * shortfall, max_nodes))))
    return _with_degree(settings, "rho", degree)


def described(twin: Settings) -> str:
    """What a twin has of the graph, as a sentence or two for the user."""
    features = ["mean degree"] + ["hubs"] * bool(twin.hubs)
    features += [f"cliques (as teams of {twin.team_size})"] * bool(twin.teams_per_node)
    listed = " and ".join(filter(None, [", ".join(features[:-1]), features[-1]]))
    return (
        f"Twins are graphs of {twin.n:,} nodes drawn from the fitted model, with this graph's "
        f"{listed}, and fitted the same way. They have no weights, and their communities are "
        "real, so take their error as a guide and not as a guarantee."
    )


def _assortativity(shares: Floats, block: Floats) -> float:
    """Newman's coefficient for the roles at an edge's two ends: 1 if B is diagonal."""
    mixing = block * np.outer(shares, shares) / (shares @ block @ shares)
    by_chance = np.sum(mixing.sum(axis=0) ** 2)
    return float((mixing.trace() - by_chance) / max(1 - by_chance, 1e-12))


def _team_size(adjacency: csr_array, weights: Floats, block: Floats) -> int:
    """Two more than the triangles on an edge that P ∝ weights · B · weightsᵀ does not explain."""
    random, starts = np.random.default_rng(0), adjacency.indptr
    degrees, totals = np.diff(starts), weights.sum(axis=0)
    # Paths i – middle – j: an edge, then another from its end with fewer, which varies less.
    entries = random.integers(adjacency.nnz, size=PATHS)
    one, other = np.searchsorted(starts, entries, "right") - 1, adjacency.indices[entries]
    middle, i = np.where(degrees[one] < degrees[other], [one, other], [other, one])
    j = adjacency.indices[starts[middle] + random.integers(degrees[middle])]
    paths = degrees[middle] * (i != j)  # how many each stands for
    rates = block * adjacency.nnz / (totals @ block @ totals)
    chances = pair_products(weights @ rates, weights, i, j)
    observed, size = np.mean(paths * (adjacency[i, j] > 0)), 2
    for _ in range(2):
        # The teams that join i and j to the middle use size − 1 edges of each. Only the rest can
        # close the path by chance.
        rest = np.maximum(1 - (size - 1) / degrees[[i, j]], 0).prod(axis=0)
        expected = np.mean(paths * np.minimum(rest * chances, 1))
        if observed > MIN_TRIANGLE_RATIO * expected:
            size = min(2 + round(observed - expected), MAX_TEAM_SIZE)
    return size


def _with_degree(settings: Settings, name: str, degree: float) -> Settings:
    """The settings with this control set to give this mean degree, or as near as it can."""

    def at(value: Any) -> Settings:
        return replace(settings, **{name: value})

    high = CONTROLS[name].high
    if at(high).mean_degree <= degree:
        return at(high)
    return at(_rounded(brentq(lambda x: at(x).mean_degree - degree, 1e-12, high, rtol=1e-4)))


def _rounded(value: float) -> float:
    return float(f"{value:.3g}")
