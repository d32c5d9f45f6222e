"""A fit as the charts see it: with names, colours, the truth if known, and the picked nodes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from geonmf._support.arrays import Floats, Indices
from geonmf._support.lazy import lazy_property
from geonmf._support.words import shortened
from geonmf.charts.chart import Trace, plain
from geonmf.methods.fit_record import Fit
from geonmf.methods.matching import matched_places, widened
from geonmf.model.mmsb import Sample
from geonmf.run import Run

MAX_DRAWN_NODES = 2500  # drawn in one chart; more would only be slower
MAX_LISTED = 6  # communities in a hover label; with more, it lists a node's largest shares


def no_rows() -> Indices:
    """An empty array of rows."""
    return np.zeros(0, dtype=int)


@dataclass(frozen=True, eq=False)
class View:
    """A fit, with all else that its charts show.

    Attributes
    ----------
    fit : Fit
    community_ids : sequence of int
        The id of each fitted community; by default 0, 1, 2, … An id fixes a community's colour and
        name, and is its column in `truth` and `colour_by`.
    names : sequence of str
        By id; by default "1", "2", "3", …
    truth : (n, K) array, optional
        The true memberships.
    colour_by : (n, any) array, optional
        The mixtures that colour the nodes; by default the truth, or else the estimate.
    legend : mapping
        A name for each column of `colour_by` that the legend should list.
    planted, picked : arrays of rows
        The nodes that are truly pure, and those that the visitor has picked.
    side_names : pair of str
        What the two sides of a two-mode graph are called.
    """

    fit: Fit
    community_ids: Sequence[int] = ()
    names: Sequence[str] = ()
    truth: Floats | None = None
    colour_by: Floats | None = None
    legend: Mapping[int, str] = field(default_factory=dict)
    planted: Indices = field(default_factory=no_rows)
    picked: Indices = field(default_factory=no_rows)
    side_names: tuple[str, str] = ("Rows", "Columns")

    def __post_init__(self) -> None:
        object.__setattr__(
            self, "community_ids", list(self.community_ids) or list(range(self.fit.k))
        )

    @lazy_property
    def width(self) -> int:
        """How many ids there are, among the fitted and the true communities."""
        return max(max(self.community_ids) + 1, 0 if self.truth is None else self.truth.shape[1])

    def name(self, community: int) -> str:
        """The name of the community with this id."""
        return self.names[community] if community < len(self.names) else str(community + 1)

    def label(self, community: int, most: int = 40) -> str:
        """The name in at most this many letters, safe to put in a chart."""
        return plain(shortened(self.name(community), most))

    @property
    def labels(self) -> list[str]:
        """Of the fitted communities."""
        return [self.label(community) for community in self.community_ids]

    @lazy_property
    def estimate(self) -> Floats:
        """Θ̂ with each community in the column of its id."""
        placed = np.zeros((len(self.fit.memberships), self.width))
        placed[:, self.community_ids] = self.fit.memberships
        return placed

    @lazy_property
    def reference(self) -> Floats:
        """The truth if it is known, else the estimate, in the same columns."""
        return self.estimate if self.truth is None else widened(self.truth, self.width)

    @property
    def mixtures(self) -> Floats:
        """What colours the nodes."""
        return self.reference if self.colour_by is None else self.colour_by

    @lazy_property
    def order(self) -> Indices:
        """The nodes by their main community, in the order of the truth or else of the fit."""
        return node_order(self.fit.memberships if self.truth is None else self.truth)

    def drawn(self, most: int = MAX_DRAWN_NODES) -> Indices:
        """Rising rows: all, or a fixed random sample with the pure and picked nodes added."""
        special = [self.fit.pure_nodes, self.planted[: most // 10], self.picked[: most // 2]]
        return np.unique(np.concatenate([sampled_rows(len(self.fit.memberships), most), *special]))

    def node_labels(self, rows: Indices) -> list[str]:
        """The names of these nodes, safe to put in a chart."""
        nodes = self.fit.nodes
        if isinstance(nodes, range):
            return [f"node {row}" for row in rows.tolist()]
        return [plain(nodes[row]) for row in rows.tolist()]

    def hover(self, rows: Indices) -> Trace:
        """What makes points for these rows clickable, and shows their memberships."""
        template, values = "<b>%{text}</b>", {}
        if self.truth is not None:
            values["customdata"] = np.hstack([self.reference[rows], self.estimate[rows]])
            for start, title in ((0, "true"), (self.width, "estimated")):
                cells = (f"%{{customdata[{start + a}]:.2f}}" for a in range(self.width))
                template += f"<br>{'  '.join(cells)}  {title}"
        elif self.fit.k <= MAX_LISTED:
            values["customdata"] = self.fit.memberships[rows]
            for a, label in enumerate(self.labels):
                template += f"<br>{label}: %{{customdata[{a}]:.2f}}"
        else:
            values["hovertext"] = self._largest_shares(rows)
            template += "%{hovertext}"
        named = {"meta": {"ids": rows.tolist()}, "text": self.node_labels(rows)}
        return {**named, **values, "hovertemplate": template + "<extra></extra>"}

    def _largest_shares(self, rows: Indices) -> Any:
        memberships, labels = self.fit.memberships[rows], self.labels
        largest = np.argsort(-memberships, axis=1)[:, :4]
        shares = np.take_along_axis(memberships, largest, axis=1)
        return [
            "".join(f"<br>{labels[a]}: {x:.2f}" for a, x in zip(*node, strict=True) if x >= 0.005)
            for node in zip(largest.tolist(), shares.tolist(), strict=True)
        ]


def view_of(run: Run, picked: Indices | None = None) -> View:
    """The view of a simulated run that has a fit."""
    assert run.fit is not None, run.failure
    rows = no_rows() if picked is None else picked[picked < run.settings.n]
    return _with_truth(run.fit, run.community_ids, run.sample, rows)


def view_against(fit: Fit, sample: Sample) -> View:
    """The view of a fit whose communities are not yet in the truth's order."""
    order, community_ids = matched_places(fit.memberships, sample.memberships)
    return _with_truth(fit.reordered(order), community_ids, sample, no_rows())


def _with_truth(fit: Fit, community_ids: Sequence[int], sample: Sample, picked: Indices) -> View:
    planted = np.arange(sample.pure * len(sample.block))
    return View(fit, community_ids, truth=sample.memberships, planted=planted, picked=picked)


def node_order(memberships: Floats) -> Indices:
    """Rows by their main community, and purest first within it."""
    return np.argsort(2 * memberships.argmax(axis=1) - memberships.max(axis=1), kind="stable")


def sampled_rows(n: int, most: int = MAX_DRAWN_NODES) -> Indices:
    """All n rows, or the same random `most` of them every time, in rising order."""
    if n <= most:
        return np.arange(n)
    return np.sort(np.random.default_rng(0).choice(n, most, replace=False))


def sampling_remark(shown: int, n: int) -> str:
    """A sentence for a chart that leaves nodes out, or else nothing."""
    return f"A sample of {shown:,} of the {n:,} nodes is drawn." if shown < n else ""
