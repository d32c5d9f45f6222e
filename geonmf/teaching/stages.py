"""The stages of GeoNMF on one graph, by the estimator's own functions, each made on demand."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from geonmf._support.arrays import Floats, Indices
from geonmf._support.lazy import lazy_property
from geonmf.charts.nodes import Nodes
from geonmf.charts.view import no_rows, sampled_rows
from geonmf.errors import FitError
from geonmf.evaluate.scores import score
from geonmf.graph.noise_free import Network
from geonmf.methods.geonmf import (
    Corners,
    Embedding,
    embed_graph,
    find_corners,
    recover,
    search_slack,
)
from geonmf.methods.geonmf_split import cover_corners, embed_halves, join, solve_half
from geonmf.methods.matching import matched_places, widened
from geonmf.methods.simplex import nearest_rotation
from geonmf.model.mmsb import Sample
from geonmf.run import Run, run
from geonmf.settings import Settings

WHOLE, SPLIT = "geonmf", "geonmf-split"


@dataclass(frozen=True, eq=False)
class Stages:
    """GeoNMF on one graph, a stage at a time. A stage that cannot be reached raises FitError.

    Attributes
    ----------
    settings : Settings
        With the method `WHOLE` or `SPLIT`.
    sample : Sample
        The graph of those settings.
    slack : float, optional
        The student's ε₀. By default GeoNMF chooses it.
    picked : array of int
        The nodes to mark in charts.
    cache : dict
        Keeps the slow stages. Records with the same settings can share one.
    """

    settings: Settings
    sample: Sample
    slack: float | None = None
    picked: Indices = field(default_factory=no_rows)
    cache: dict[Any, Any] = field(default_factory=dict)

    @property
    def split(self) -> bool:
        """Whether this is the split-sample form."""
        return self.settings.method == SPLIT

    @property
    def k(self) -> int:
        """How many communities are looked for."""
        return self.settings.fitted_k or self.settings.k

    @lazy_property
    def network(self) -> Network:
        """What GeoNMF is given: A, or P."""
        return self.sample.noise_free() if self.settings.noise_free else self.sample.as_graph()

    @property
    def embeddings(self) -> tuple[Embedding, ...]:
        """The embedding of the whole graph, or of each half."""
        if "embeddings" not in self.cache:
            given = (self.network, self.k, np.random.default_rng(self.settings.seed))
            self.cache["embeddings"] = (
                embed_halves(*given) if self.split else (embed_graph(*given),)
            )
        if not all(part.embedding.any() for part in self.cache["embeddings"]):
            raise FitError("Every row of one half's embedding is zero.")
        return self.cache["embeddings"]

    def corners(self, part: int = 0) -> Corners:
        """The candidates and pure nodes of one embedding. There may be fewer than K."""
        if self.slack is None:
            return self.own_corners(part)
        return self._corners_at(self.embeddings[part], self.slack)

    def own_corners(self, part: int = 0) -> Corners:
        """The corners at the ε₀ that GeoNMF chooses."""
        if part not in self.cache:
            self.cache[part] = search_slack(self.embeddings[part], self._corners_at)
        return self.cache[part]

    def _corners_at(self, part: Embedding, slack: float) -> Corners:
        return (cover_corners if self.split else find_corners)(part, slack)

    @lazy_property
    def paper_run(self) -> Run:
        """Θ̂ from these stages, in the truth's order, with the paper's estimates of ρ and B."""
        parts = [(part, self.corners(place)) for place, part in enumerate(self.embeddings)]
        if any(corners.condition == np.inf for _, corners in parts):
            raise FitError(
                f"At ε₀ = {self.slack:g} the candidates do not give {self.k} different corners, so "
                "there is no basis to change to."
            )
        if self.split:
            fit = join(self.network, *(solve_half(*part) for part in parts))
        else:
            fit = recover(*parts[0])
        order, ids = matched_places(fit.memberships, self.sample.memberships)
        fit = fit.reordered(order)
        return Run(self.settings, self.sample, fit, score(fit, self.sample), "", 0.0, ids)

    @property
    def own_run(self) -> Run:
        """The Playground's run, in which GeoNMF chooses ε₀. It may have no fit."""
        if "run" not in self.cache:
            self.cache["run"] = run(self.settings, self.sample)
        return self.cache["run"]

    @property
    def run(self) -> Run:
        """The result to judge: the Playground's, unless the student has set ε₀."""
        if self.slack is not None:
            return self.paper_run
        if self.own_run.fit is None:
            raise FitError(self.own_run.failure)
        return self.own_run

    @lazy_property
    def truth(self) -> Floats:
        """Θ, with an empty column for each spare community that is looked for."""
        return widened(self.sample.memberships, self.k)

    def aligned(self, part: Embedding) -> Floats:
        """The embedding, turned so that axis a points at community a. Only pictures need this."""
        return part.embedding @ nearest_rotation(part.embedding.T @ self.truth[part.rows])

    def nodes(self, rows: Indices | None = None, also: Indices | None = None) -> Nodes:
        """The nodes at `rows` (all, by default). Every card draws the same sample of them."""
        n = len(self.truth)
        rows = np.arange(n) if rows is None else rows
        kept = [sampled_rows(n), self.picked[:1000], no_rows() if also is None else also]
        drawn = np.flatnonzero(np.isin(rows, np.concatenate(kept)))
        return Nodes(rows, self.truth[rows], drawn, np.flatnonzero(np.isin(rows, self.picked)))
