"""The simplex: each node at its estimated coordinates, unclipped."""

from typing import Any

import numpy as np

from geonmf._support.arrays import Floats, Indices
from geonmf.charts.chart import RULE, Chart, Trace, note, plain
from geonmf.charts.palette import HIGHLIGHT, UNKNOWN, blend, colour
from geonmf.charts.projection import (
    as_vectors,
    box_extremes,
    corner_positions,
    outline,
    project,
    scatter,
    simplex_layout,
)
from geonmf.charts.view import View, sampling_remark

MAX_REGIONS = 5  # picked nodes whose uncertainty is drawn
LEVEL = 0.9
FEW_NODES = 400


def simplex_chart(view: View, pair: tuple[int, int] | None = None) -> Chart:
    """All communities, or a triangle of the fitted communities in `pair` against the rest."""
    fit = view.fit
    labels = [view.label(community, 16) for community in view.community_ids]
    colours = [colour(community) for community in view.community_ids]
    corners = anchors = corner_positions(fit.k)
    remark = {1: "", 2: "Height only spreads the points out.", 3: "", 4: "Drag to turn."}.get(
        fit.k, "A lossy view: different mixtures can land on one spot."
    )
    if pair:
        corners, remark = corner_positions(3), ""
        anchors = np.tile(corners[0], (fit.k, 1))
        anchors[list(pair)] = corners[1:]
        labels = ["the rest", *(labels[a] for a in pair)]
        colours = [UNKNOWN, *(colours[a] for a in pair)]

    points, rows = project(fit.coordinates, anchors), view.drawn()
    traces = [*node_traces(view, rows, points), outline(corners)]
    traces += _uncertainty(view, anchors, points) + marks(view, rows, points)
    traces += [
        scatter(
            np.full((1, points.shape[1]), np.nan),
            name=plain(name),
            marker={"color": colour(community), "size": 10},
        )
        for community, name in view.legend.items()
    ]
    if len(rows) <= FEW_NODES:  # WebGL pays only for many points
        traces = as_vectors(traces)
    layout = simplex_layout(corners, labels, colours, points[rows])
    remark = " ".join(filter(None, [remark, sampling_remark(len(rows), len(points))]))
    layout["annotations"].append(note(remark.replace(". ", ".<br>") or " "))
    layout["margin"] = {"t": 34, "b": 22 + 14 * remark.count(". ")}
    layout["legend"] = {"itemsizing": "constant", "font": {"size": 13}}
    return Chart(traces, layout, f"{len(rows):,} nodes on the simplex of {fit.k} communities")


def node_traces(view: View, rows: Indices, points: Floats) -> list[Trace]:
    """The nodes as dots in their mixtures' colours, with the method's candidates as diamonds."""
    flat = points.shape[1] == 2
    size = (9 if len(rows) <= FEW_NODES else 6) * (1 if flat else 0.6)
    faded = 0.25 if len(view.picked) > MAX_REGIONS else 0.85
    is_candidate = np.isin(rows, view.fit.candidates)
    diamond = {"symbol": "diamond", "line": {"color": RULE, "width": 1 if flat else 0}}
    return [
        scatter(
            points[part],
            name=name,
            showlegend=bool(shape),
            marker={"color": blend(view.mixtures[part]), "size": size, "opacity": faded, **shape},
            **view.hover(part),
        )
        for part, name, shape in (
            (rows[~is_candidate], "Nodes", {}),
            (rows[is_candidate], "Candidates", diamond),
        )
    ]


def marks(view: View, rows: Indices, points: Floats) -> list[Trace]:
    """The truly pure, the chosen and the picked nodes, each with a shape of its own."""
    flat = points.shape[1] == 2
    picked = np.intersect1d(view.picked, rows)
    ring = {"color": HIGHLIGHT, "width": 1.5}
    kinds: list[tuple[str, Indices, dict[str, Any]]] = [
        (
            "Picked",
            picked,
            {"size": 9, "color": blend(view.mixtures[picked]), "line": ring, "opacity": 1},
        ),
        (
            "Truly pure",
            np.intersect1d(view.planted, rows),
            {"symbol": "square-open", "size": 14, "line": {"width": 2.5}},
        ),
        (
            "Chosen as pure",
            view.fit.pure_nodes,
            {"symbol": "star" if flat else "cross", "size": 19 if flat else 32, "color": HIGHLIGHT},
        ),
    ]
    return [
        scatter(
            points[part],
            name=name,
            marker={**marker, "size": marker["size"] * (1 if flat else 0.7)},
            **view.hover(part),
        )
        for name, part, marker in kinds
        if len(part)
    ]


def _uncertainty(view: View, anchors: Floats, points: Floats) -> list[Trace]:
    """Around each picked node, the memberships that its intervals allow."""
    if not (view.fit.has_intervals and 0 < len(view.picked) <= MAX_REGIONS):
        return []
    traces: list[Trace] = []
    bounds = view.fit.intervals(LEVEL, rows=view.picked)
    for row, low, high in zip(view.picked, *bounds, strict=True):
        region = box_extremes(low, high, anchors)
        region[:, 1] += points[row, 1] if len(anchors) <= 2 else 0
        style = {"name": f"{LEVEL:.0%} intervals", "showlegend": not traces, "hoverinfo": "skip"}
        if region.shape[1] == 3:
            solid = {"type": "mesh3d", "alphahull": 0, "color": HIGHLIGHT, "opacity": 0.3}
            traces.append({**dict(zip("xyz", region.T, strict=True)), **solid, **style})
        else:
            closed = np.vstack([region, region[:1]])
            traces.append(
                scatter(closed, mode="lines", line={"color": HIGHLIGHT, "width": 3}, **style)
            )
    return traces
