"""Where a simplex's corners go on the page, and the layout that names them."""

from collections.abc import Sequence
from itertools import combinations, pairwise
from typing import Any

import numpy as np

from geonmf._support.arrays import Floats
from geonmf.charts.chart import RULE, Trace

TETRAHEDRON = np.array([[0, 0, 3], [-1.414, -2.449, -1], [2.828, 0, -1], [-1.414, 2.449, -1]]) / 3
BAND = 0.6  # how far above and below a segment its points are spread


def corner_positions(k: int) -> Floats:
    """A segment, a triangle, a tetrahedron (in three dimensions) or a regular polygon."""
    if k == 4:
        return TETRAHEDRON
    if k <= 2:
        return np.array([[-1.0, 0], [1, 0]])[:k] * (k - 1)
    return polygon(k)


def polygon(k: int) -> Floats:
    """k points around the unit circle, anticlockwise from the top."""
    angles = np.pi / 2 + 2 * np.pi * np.arange(k) / k
    return np.column_stack([np.cos(angles), np.sin(angles)])


def project(coordinates: Floats, corners: Floats) -> Floats:
    """Points for rows of simplex coordinates. On a segment, each gets a fixed random height."""
    points = coordinates @ corners
    if len(corners) <= 2:
        points[:, 1] = np.random.default_rng(0).uniform(-BAND, BAND, len(points))
    return points


def scatter(points: Floats, **style: Any) -> Trace:
    """A trace of markers (or as `style` has it) at points in two or three dimensions."""
    kind = "scatter3d" if points.shape[1] == 3 else "scattergl"
    return {"type": kind, "mode": "markers", **dict(zip("xyz", points.T, strict=False)), **style}


def as_vectors(traces: list[Trace]) -> list[Trace]:
    """The same traces, drawn as SVG where they are flat."""
    return [{**x, "type": "scatter"} if x["type"] == "scattergl" else x for x in traces]


def segments(starts: Floats, ends: Floats, **style: Any) -> Trace:
    """One trace of separate straight lines."""
    points = np.stack([starts, ends, np.full(starts.shape, np.nan)], axis=1)
    quiet = {"mode": "lines", "hoverinfo": "skip", "showlegend": False}
    return scatter(points.reshape(-1, starts.shape[1]), **{**quiet, **style})


def outline(corners: Floats) -> Trace:
    k, style = len(corners), {"line": {"color": RULE, "width": 2 if corners.shape[1] == 2 else 5}}
    if k <= 2:  # the segment, and a bar at each end
        bar = np.array([0, BAND + 0.04])
        starts, ends = [corners[:1], corners - bar], [corners[-1:], corners + bar]
        return segments(np.vstack(starts), np.vstack(ends), **style)
    sides = combinations(range(k), 2) if k <= 4 else pairwise([*range(k), 0])
    first, second = np.array(list(sides)).T
    return segments(corners[first], corners[second], **style)


def simplex_layout(
    corners: Floats, labels: Sequence[str], colours: Sequence[str], points: Floats
) -> dict[str, Any]:
    """A layout that names the corners. It holds still unless many points fall outside it."""
    if len(corners) <= 2:
        places = corners + np.array([0, BAND + 0.13])
    else:
        beyond = np.quantile(points @ corners.T, 0.998, axis=0).clip(1, 1.4)
        places = corners * (np.ceil(beyond * 10 - 0.01) / 10 + 0.13)[:, None]
    tags = [
        {
            **dict(zip("xyz", place, strict=False)),
            "text": f"<span style='color:{colour}'>■</span> <b>{label}</b>",
            "showarrow": False,
            # A long name at the side starts from its corner and runs inwards.
            "xanchor": ("right", "center", "left")[1 + (len(label) > 5) * _side(place[0])],
            "font": {"size": 17, "shadow": "auto"},
        }
        for place, label, colour in zip(places.tolist(), labels, colours, strict=True)
    ]
    spill = np.quantile(points, [0.002, 0.998], axis=0).clip(-3, 3)
    room = np.vstack([corners * 1.33, places * 1.08])
    low = np.minimum(room.min(axis=0), np.floor(spill[0] * 5) / 5).clip(max=-0.7)
    high = np.maximum(room.max(axis=0), np.ceil(spill[1] * 5) / 5).clip(min=0.7)
    axes = {
        f"{name}axis": {"visible": False, "range": [start, stop]}
        for name, start, stop in zip("xyz", low.tolist(), high.tolist(), strict=False)
    }
    if corners.shape[1] == 3:
        scene = {
            "aspectmode": "manual",
            "aspectratio": dict(zip("xyz", ((high - low) / 2).tolist(), strict=True)),
            "camera": {"eye": {"x": -0.45, "y": -1.3, "z": 0.8}, "center": {"x": -0.1, "z": -0.2}},
            "dragmode": "turntable",
        }
        return {"scene": {**axes, **scene, "annotations": tags}, "annotations": []}
    axes["yaxis"]["scaleanchor"] = "x"
    return {**axes, "annotations": tags, "dragmode": "lasso"}


def _side(x: float) -> int:
    return (x < -0.5) - (x > 0.5)


def box_extremes(low: Floats, high: Floats, corners: Floats) -> Floats:
    """The outline of the memberships between `low` and `high`: the farthest in each direction."""
    turn = np.linspace(0, 2 * np.pi, 48, endpoint=False) + 0.01
    directions = np.column_stack([np.cos(turn), np.sin(turn), np.sin(7 * turn)])
    order = np.argsort(-directions[:, : corners.shape[1]] @ corners.T, axis=1)
    room = (high - low)[order]
    added = np.clip(1 - low.sum() - (room.cumsum(axis=1) - room), 0, room)
    return (low + np.take_along_axis(added, np.argsort(order, axis=1), axis=1)) @ corners


at, frame = scatter, simplex_layout  # the old names
