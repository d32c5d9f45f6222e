"""The error to expect if a fitted model were true, measured on graphs simulated from it."""

from dataclasses import dataclass, replace
from statistics import mean
from typing import Self

import numpy as np

from geonmf._support.words import counted
from geonmf.evaluate.scores import guessing_error
from geonmf.graph.graph import Graph
from geonmf.methods.fit_record import Fit
from geonmf.methods.simplex import squared_norms
from geonmf.model.twin import twin_text
from geonmf.run import run
from geonmf.settings import Settings

TWINS = 5
MAX_TWIN_NODES = 20_000  # the error depends on a node's edges, hardly on how many nodes there are
MAX_TWIN_EDGES = 1_000_000


@dataclass(frozen=True)
class Twins:
    """What the twins drawn so far have shown."""

    errors: tuple[float, ...] = ()  # of the fits that did not fail
    guesses: tuple[float, ...] = ()  # the error of guessing, for each twin

    def with_another(self, settings: Settings) -> Self:
        result = run(replace(settings, seed=len(self.guesses)))
        errors = (*self.errors, result.scores.error) if result.scores else self.errors
        guess = guessing_error(result.sample.memberships)
        return replace(self, errors=errors, guesses=(*self.guesses, guess))

    @property
    def span(self) -> str:
        low, high = min(self.errors), max(self.errors)
        return f"From {low:.3f} to {high:.3f} in {counted(len(self.errors), 'twin')}."

    @property
    def warnings(self) -> list[str]:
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
    """A simulation with the fit's K, sizes, overlap and B, and the graph's mean degree."""
    placed = fit.memberships[~fit.unplaced]
    shares = np.maximum(placed.mean(axis=0), 1e-6)
    if fit.alpha is None:  # E‖θ‖² = (1 + α₀‖m‖²) / (1 + α₀) under a Dirichlet with mean m
        length = squared_norms(placed).mean()
        total = (1 - length) / max(length - shares @ shares, 1e-9)
    else:
        total = fit.alpha.sum()
    degree = np.diff(graph.adjacency.indptr)[~fit.unplaced].mean()
    n = max(fit.k, min(len(placed), MAX_TWIN_NODES, int(2 * MAX_TWIN_EDGES / degree)))
    settings = Settings(
        k=fit.k,
        n=n,
        rho=1,
        alpha=float(f"{np.clip(total / fit.k, 1e-3, 1e3):.3g}"),
        method=fit.method,
        twin=twin_text(shares, fit.block),
    )
    return replace(settings, rho=float(f"{min(1, degree / settings.mean_degree):.3g}"))
