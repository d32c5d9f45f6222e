"""One graph's way through GeoNMF, by the estimator's own stages, each made when it is needed."""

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
from geonmf.methods.matching import slots_against, widened
from geonmf.methods.simplex import nearest_rotation
from geonmf.model.mmsb import Sample
from geonmf.run import Run
from geonmf.settings import Settings

WHOLE, SPLIT = "geonmf", "geonmf-split"


@dataclass(frozen=True, eq=False)
class Stages:
    """A stage that cannot be reached raises FitError.

    `cache` keeps the slow stages, and can be shared by records with the same settings.
    """

    settings: Settings
    sample: Sample
    slack: float | None = None  # ε₀; None leaves the choice to GeoNMF
    picked: Indices = field(default_factory=no_rows)
    cache: dict[Any, Any] = field(default_factory=dict)

    @property
    def split(self) -> bool:
        return self.settings.method == SPLIT

    @property
    def k(self) -> int:
        """How many communities are looked for."""
        return self.settings.fitted_k or self.settings.k

    @lazy_property
    def network(self) -> Network:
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
        if self.slack is None:
            return self.own_corners(part)
        return (cover_corners if self.split else find_corners)(self.embeddings[part], self.slack)

    def own_corners(self, part: int = 0) -> Corners:
        """The corners at the ε₀ that GeoNMF chooses."""
        if part not in self.cache:
            self.cache[part] = search_slack(
                self.embeddings[part], cover_corners if self.split else find_corners
            )
        return self.cache[part]

    @lazy_property
    def run(self) -> Run:
        """The estimate, with its communities in the truth's order, and its scores."""
        stages = [(part, self.corners(place)) for place, part in enumerate(self.embeddings)]
        if any(corners.condition == np.inf for _, corners in stages):
            raise FitError(
                f"At ε₀ = {self.slack:g} the candidates do not give {self.k} different corners, so "
                "there is no basis to change to."
            )
        if self.split:
            fit = join(self.network, *(solve_half(*stage) for stage in stages))
        else:
            fit = recover(*stages[0])
        order, slots = slots_against(fit.memberships, self.sample.memberships)
        fit = fit.reordered(order)
        return Run(self.settings, self.sample, fit, score(fit, self.sample), "", 0.0, slots)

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
