"""The simplex: each node at its estimated coordinates, unclipped."""

from itertools import combinations
from typing import Any

import numpy as np

from geonmf._support.arrays import Floats, Indices
from geonmf.charts.chart import RULE, TAG, Chart, Trace, note, plain
from geonmf.charts.palette import HIGHLIGHT, UNKNOWN, blend, colour
from geonmf.charts.projection import (
    MAX_LEVEL_LABELS,
    MAX_LONG_LABELS,
    as_vectors,
    box_extremes,
    corner_positions,
    outline,
    project,
    scatter,
    simplex_layout,
)
from geonmf.charts.view import View, sampling_remark

FEW_PICKED = 5  # up to this many picked nodes are ringed and named, and show their intervals
FEW_NODES = 400
LEVEL = 0.9
NEARLY_PURE = 0.8


def community_pairs(k: int) -> dict[str, tuple[int, int]]:
    """The pairs that can be shown against the rest, by their codes in a link, such as "2-5"."""
    return {f"{a + 1}-{b + 1}": (a, b) for a, b in combinations(range(k if k > 4 else 0), 2)}


def simplex_chart(view: View, pair: tuple[int, int] | None = None) -> Chart:
    """All communities, or a triangle of the fitted communities in `pair` against the rest."""
    fit = view.fit
    letters = 16 if pair or fit.k <= MAX_LONG_LABELS else 13
    labels = [view.label(community, letters) for community in view.community_ids]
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
    traces = [outline(corners), *node_traces(view, rows, points)]
    traces += _uncertainty(view, anchors, points) + marks(view, rows, points)
    traces += legend_traces(view, points.shape[1])
    if len(rows) <= FEW_NODES:  # WebGL pays only for many points
        traces = as_vectors(traces)
    layout = simplex_layout(corners, labels, colours, points[rows])
    remark = " ".join(filter(None, [remark, sampling_remark(len(rows), len(points))]))
    layout["annotations"] += _name_tags(view, points)
    layout["annotations"] += [note(remark.replace(". ", ".<br>"))] if remark else []
    layout["margin"] = {"t": 34, "b": 22 + 14 * remark.count(". ")}
    layout["legend"] = {"itemsizing": "constant", "font": {"size": 13}}
    nearly_pure = (fit.memberships.max(axis=1) >= NEARLY_PURE).mean()
    description = (
        f"{len(rows):,} nodes on the simplex of {fit.k} communities, each at its estimated "
        f"memberships. {nearly_pure:.0%} of all nodes are near a corner, with at least "
        f"{NEARLY_PURE:.0%} in one community, and the others lie between."
    )
    return Chart(traces, layout, description)


def node_traces(view: View, rows: Indices, points: Floats) -> list[Trace]:
    """The nodes as dots in their mixtures' colours.

    The method's candidates are diamonds or, in a two-mode graph, the second side is squares.
    """
    size = 9 if len(rows) <= FEW_NODES else 6
    opacity = 0.85 if not len(view.picked) else 0.5 if len(view.picked) <= FEW_PICKED else 0.25
    shape: dict[str, Any]
    if view.fit.sides is None:
        names, second = ("Nodes", "Candidates"), np.isin(rows, view.fit.candidates)
        shape = {"symbol": "diamond", "line": {"color": RULE, "width": 1}}
    else:
        names, second, shape = view.side_names, view.fit.sides[rows] == 1, {"symbol": "square"}
    return [
        scatter(
            points[part],
            name=plain(name),
            showlegend=name != "Nodes",
            marker={"color": blend(view.mixtures[part]), "size": size, "opacity": opacity, **style},
            **view.hover(part),
        )
        for name, part, style in zip(names, (rows[~second], rows[second]), ({}, shape), strict=True)
    ]


def legend_traces(view: View, dimensions: int) -> list[Trace]:
    """An entry in the legend for each known group that colours the nodes."""
    nowhere = np.full((1, dimensions), np.nan)
    return [
        scatter(nowhere, name=plain(name), marker={"color": colour(group), "size": 10})
        for group, name in view.legend.items()
    ]


def marks(view: View, rows: Indices, points: Floats) -> list[Trace]:
    """The truly pure, the chosen and the picked nodes, each with a shape of its own."""
    picked, scale = np.intersect1d(view.picked, rows), 1 if view.fit.k <= MAX_LEVEL_LABELS else 0.6
    dot = {"color": blend(view.mixtures[picked]), "line": {"color": HIGHLIGHT, "width": 1.5}}
    square = {"symbol": "square-open", "size": 19 * scale, "line": {"width": 2}}
    star = {"symbol": "star", "size": 19 * scale, "color": HIGHLIGHT}
    kinds: list[tuple[str, Indices, dict[str, Any]]] = [
        ("Picked", picked, {**dot, "size": 13 if len(picked) <= FEW_PICKED else 9, "opacity": 1}),
        ("Truly pure", np.intersect1d(view.planted, rows), square),
        ("Chosen as pure", view.fit.pure_nodes, star),
    ]
    traces = [
        scatter(points[part], name=name, marker=marker, **view.hover(part))
        for name, part, marker in kinds
        if len(part)
    ]
    if 0 < len(picked) <= FEW_PICKED:
        ring = {"symbol": "circle-open", "size": 30, "line": {"width": 3}}
        traces.append(scatter(points[picked], marker=ring, hoverinfo="skip", showlegend=False))
    return traces


def _name_tags(view: View, points: Floats) -> list[dict[str, Any]]:
    rows = view.picked[: FEW_PICKED * (len(view.picked) <= FEW_PICKED)]
    return [
        {**dict(zip("xyz", place, strict=False)), "text": name, "ay": -42, "standoff": 15, **TAG}
        for place, name in zip(points[rows].tolist(), view.node_labels(rows), strict=True)
    ]


def _uncertainty(view: View, anchors: Floats, points: Floats) -> list[Trace]:
    """Around each picked node, the memberships that its intervals allow.

    In the tetrahedron that region is solid, and has an outline seen along each axis.
    """
    if not (view.fit.has_intervals and 0 < len(view.picked) <= FEW_PICKED):
        return []
    traces: list[Trace] = []
    style = {"name": f"{LEVEL:.0%} intervals", "mode": "lines", "hoverinfo": "skip"}
    line = {"color": HIGHLIGHT, "width": 3}
    bounds = view.fit.intervals(LEVEL, rows=view.picked)
    for row, low, high in zip(view.picked, *bounds, strict=True):
        for plane in combinations(range(anchors.shape[1]), 2):
            region = box_extremes(low, high, anchors[:, plane]) @ anchors
            region[:, 1] += points[row, 1] if len(anchors) <= 2 else 0
            traces.append(scatter(region, line=line, showlegend=not traces, **style))
    return traces
