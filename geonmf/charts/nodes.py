"""Nodes as dots that keep their colour, wherever a stage of the method puts them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from geonmf._support.arrays import Floats, Indices
from geonmf.charts.chart import RULE, Chart, Trace, note
from geonmf.charts.palette import HIGHLIGHT, blend, colour
from geonmf.charts.projection import (
    corner_positions,
    outline,
    polygon,
    project,
    scatter,
    simplex_layout,
)
from geonmf.charts.view import no_rows, sampling_remark

_TURN = np.linspace(0, 2 * np.pi, 121)
CIRCLE = np.column_stack([np.cos(_TURN), np.sin(_TURN)])
LEGEND = {"font": {"size": 13}}


@dataclass(frozen=True, eq=False)
class Nodes:
    """The nodes of a chart: their `ids`, and the `mixtures` that colour them.

    `drawn` and `picked` are positions in `ids`, as are the rows of any points to draw.
    """

    ids: Indices
    mixtures: Floats
    drawn: Indices
    picked: Indices = field(default_factory=no_rows)

    @classmethod
    def of(cls, mixtures: Floats) -> Self:
        """A node for each row, all of them drawn."""
        return cls(np.arange(len(mixtures)), mixtures, np.arange(len(mixtures)))

    @property
    def k(self) -> int:
        """The number of communities."""
        return int(self.mixtures.shape[1])

    def dots(self, points: Floats, among: Indices | None = None, **marker: Any) -> Trace:
        """The drawn nodes, or those of them that are `among` these."""
        rows = self.drawn if among is None else np.intersect1d(self.drawn, among)
        cells = "  ".join(f"%{{customdata[{a + 1}]:.2f}}" for a in range(self.k))
        size = 8 if len(self.drawn) < 400 else 6
        return scatter(
            points[rows],
            marker={"color": blend(self.mixtures[rows]), "size": size, "opacity": 0.85, **marker},
            showlegend=False,
            meta={"ids": self.ids[rows].tolist()},
            customdata=np.column_stack([self.ids[rows], self.mixtures[rows]]),
            hovertemplate=f"<b>node %{{customdata[0]}}</b><br>{cells}<extra></extra>",
        )

    def rings(self, points: Floats) -> list[Trace]:
        """Rings around the picked nodes, if there are any."""
        rows = np.intersect1d(self.picked, self.drawn)
        return [ringed(points[rows], "Picked")] if len(rows) else []


def ringed(points: Floats, name: str, size: int = 14) -> Trace:
    """A ring around each point, under this name in the legend."""
    ring = {"symbol": "circle-open", "size": size, "color": HIGHLIGHT, "line": {"width": 2}}
    return scatter(points, name=name, marker=ring, hoverinfo="skip", showlegend=True)


def stars(points: Floats) -> Trace:
    """The nodes that a method chose as pure."""
    star = {
        "symbol": "star",
        "size": 20,
        "color": HIGHLIGHT,
        "line": {"color": "white", "width": 1},
    }
    return scatter(points, name="Chosen as pure", marker=star, hoverinfo="skip", showlegend=True)


def curve(points: Floats, name: str = "", **line: Any) -> Trace:
    """A line through the points. With a name, it is in the legend."""
    return scatter(
        points, mode="lines", name=name, showlegend=bool(name), line=line, hoverinfo="skip"
    )


def flat_corners(k: int) -> Floats:
    """As `corner_positions`, with a square in place of the tetrahedron."""
    return polygon(k) if k == 4 else corner_positions(k)


def on_simplex(memberships: Floats) -> Floats:
    """The point in the plane for each row of memberships."""
    return project(memberships, flat_corners(memberships.shape[1]))


def axis_tips(k: int) -> Floats:
    """Where each axis of a K-dimensional space ends, seen from the side that shows all of them."""
    return CIRCLE[[45, 15]] if k == 2 else flat_corners(k)


def simplex_plot(
    nodes: Nodes,
    points: Floats,
    description: str,
    more: Sequence[Trace] = (),
    in_view: Floats | None = None,
    labels: Sequence[str] = (),
) -> Chart:
    """Points over the outline of the simplex, with `more` traces on top.

    The axes leave out a few far points, unless they are told which to keep `in_view`. The
    corners are numbered, unless they have `labels`.
    """
    corners = flat_corners(nodes.k)
    remark = {2: "Height only spreads the points out.", 3: ""}.get(nodes.k, _lossy(nodes.k))
    shown = points[nodes.drawn] if in_view is None else in_view
    layout = _layout(nodes, corners, shown, remark, labels)
    traces = [nodes.dots(points), outline(corners), *more, *nodes.rings(points)]
    return Chart(traces, layout, description)


def length_plot(nodes: Nodes, rows: Floats, radius: float, beyond: Indices | None = None) -> Chart:
    """Each row at its exact length from the centre, towards its main communities.

    The circle has this `radius`. If the rows `beyond` it are given, the others fade.
    """
    tips = axis_tips(nodes.k)
    directions, lengths = rows @ tips, np.linalg.norm(rows, axis=1)
    points = (
        directions * (lengths / np.maximum(np.linalg.norm(directions, axis=1), 1e-300))[:, None]
    )
    if beyond is None:
        dots = [nodes.dots(points, size=5)]
        circle = curve(radius * CIRCLE, color=RULE, width=2)
    else:
        dots = [nodes.dots(points, opacity=0.15), nodes.dots(points, beyond, opacity=1, size=7)]
        circle = curve(radius * CIRCLE, "The cut: (1 − ε₀) × the longest", width=1.5)
    centre = scatter(
        np.zeros((1, 2)), marker={"symbol": "cross-thin-open", "size": 10, "color": RULE}
    )
    centre |= {"showlegend": False, "hoverinfo": "skip"}
    layout = _layout(nodes, tips * 1.04, np.vstack([1.05 * CIRCLE, points[nodes.drawn]]))
    return Chart(
        [*dots, circle, centre, *nodes.rings(points)],
        layout,
        "Each node at the length of its embedded row from the centre, against a circle.",
    )


def cluster_plot(
    nodes: Nodes,
    points: Floats,
    groups: Sequence[Indices],
    chosen: Indices,
    balls: tuple[Floats, float] | None = None,
) -> Chart:
    """The groups of candidates, each in an outline, with any `balls` (centres, radius)."""
    members = np.concatenate(groups)
    traces = [nodes.dots(points, opacity=0.1), nodes.dots(points, members, opacity=1)]
    traces.append(curve(_apart([_around(points[group]) for group in groups]), "Groups", width=1.5))
    if balls:
        discs = _apart([centre + balls[1] * CIRCLE for centre in balls[0]])
        traces.append(curve(discs, "Radius τ", color=HIGHLIGHT, width=1.5))
    traces += [stars(points[chosen]), *nodes.rings(points)]
    tips = axis_tips(nodes.k) * (1.25 if balls else 1.1)
    layout = _layout(nodes, tips, points[nodes.drawn], _lossy(nodes.k) * (nodes.k > 3))
    return Chart(
        traces, layout, f"The candidates form {len(groups)} groups, and each gives a star."
    )


def _layout(
    nodes: Nodes, corners: Floats, points: Floats, remark: str = "", labels: Sequence[str] = ()
) -> dict[str, Any]:
    labels = labels or [str(a + 1) for a in range(nodes.k)]
    colours = [colour(a) for a in range(nodes.k)]
    if nodes.k == 2 and corners[:, 1].any():
        # Two corners would be laid out as a segment, so a plane gets an unnamed third.
        layout = simplex_layout(
            np.vstack([corners, [0, 0.3]]), [*labels, ""], [*colours, ""], points
        )
        layout["annotations"].pop()
    else:
        layout = simplex_layout(corners, labels, colours, points)
    said = list(filter(None, [remark, sampling_remark(len(nodes.drawn), len(nodes.ids))]))
    layout["annotations"].append(note("<br>".join(said) or " "))
    return {**layout, "legend": LEGEND, "margin": {"b": 8 + 17 * len(said)}}


def _lossy(k: int) -> str:
    return f"{k} corners seen flat: different mixtures can land on one spot."


def _around(points: Floats) -> Floats:
    """A closed, rounded outline: in each direction, a little past the farthest point."""
    return points[(points @ CIRCLE.T).argmax(axis=0)] + 0.04 * CIRCLE


def _apart(loops: Sequence[Floats]) -> Floats:
    """One line that breaks between the loops."""
    return np.vstack([np.vstack([loop, [np.nan, np.nan]]) for loop in loops])
