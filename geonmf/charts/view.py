"""A fit as the charts see it: with names, colours, the truth if known, and the picked nodes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from geonmf._support.arrays import Floats, Indices
from geonmf._support.lazy import lazy_property
from geonmf._support.words import shortened
from geonmf.charts.chart import Trace, plain
from geonmf.methods.fit_record import Fit
from geonmf.methods.matching import slots_against, widened
from geonmf.model.mmsb import Sample
from geonmf.run import Run

MAX_DRAWN_NODES = 2500  # drawn in one chart; more would only be slower


def no_rows() -> Indices:
    return np.zeros(0, dtype=int)


@dataclass(frozen=True, eq=False)
class View:
    """A community's id fixes its colour and name, and is its column in `truth` and `colour_by`."""

    fit: Fit
    community_ids: Sequence[int] = ()  # of each fitted community; by default 0, 1, 2, …
    names: Sequence[str] = ()  # by id; by default "1", "2", "3", …
    truth: Floats | None = None
    colour_by: Floats | None = (
        None  # what colours the nodes; by default the truth, else the estimate
    )
    legend: Mapping[int, str] = field(default_factory=dict)  # names `colour_by`'s columns
    planted: Indices = field(default_factory=no_rows)
    picked: Indices = field(default_factory=no_rows)

    tint: Floats | None = None  # the old name of `colour_by`

    @property
    def slots(self) -> Sequence[int]:  # the old name
        return self.community_ids

    def __post_init__(self) -> None:
        if self.tint is not None:
            object.__setattr__(self, "colour_by", self.tint)
        object.__setattr__(
            self, "community_ids", list(self.community_ids) or list(range(self.fit.k))
        )

    @lazy_property
    def width(self) -> int:
        return max(max(self.community_ids) + 1, 0 if self.truth is None else self.truth.shape[1])

    def name(self, community: int) -> str:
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
        return self.reference if self.colour_by is None else self.colour_by

    @lazy_property
    def order(self) -> Indices:
        return node_order(self.reference)

    def drawn(self, most: int = MAX_DRAWN_NODES) -> Indices:
        """Rising rows: all, or a fixed random sample with the pure and picked nodes added."""
        special = [self.fit.pure_nodes, self.planted[: most // 10], self.picked[: most // 2]]
        return np.unique(np.concatenate([sampled_rows(len(self.fit.memberships), most), *special]))

    def hover(self, rows: Indices) -> Trace:
        """What makes points for these rows clickable, and shows their memberships."""
        template, columns = "<b>%{text}</b>", [self.fit.memberships[rows]]
        if self.truth is None:
            for a, label in enumerate(self.labels):
                template += f"<br>{label}: %{{customdata[{a}]:.2f}}"
        else:
            columns = [self.reference[rows], self.estimate[rows]]
            for start, title in ((0, "true"), (self.width, "estimated")):
                cells = (f"%{{customdata[{start + a}]:.2f}}" for a in range(self.width))
                template += f"<br>{'  '.join(cells)}  {title}"
        ids, nodes = rows.tolist(), self.fit.nodes
        numbered = isinstance(nodes, range)
        return {
            "meta": {"ids": ids},
            "text": [f"node {row}" if numbered else plain(nodes[row]) for row in ids],
            "customdata": np.hstack(columns),
            "hovertemplate": template + "<extra></extra>",
        }


def view_of(run: Run, picked: Indices | None = None) -> View:
    """The view of a simulated run that has a fit."""
    assert run.fit is not None, run.failure
    rows = no_rows() if picked is None else picked[picked < run.settings.n]
    return _with_truth(run.fit, run.slots, run.sample, rows)


def view_against(fit: Fit, sample: Sample) -> View:
    """The view of a fit whose communities are not yet in the truth's order."""
    order, community_ids = slots_against(fit.memberships, sample.memberships)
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
    return f"A sample of {shown:,} of the {n:,} nodes is drawn." if shown < n else ""
