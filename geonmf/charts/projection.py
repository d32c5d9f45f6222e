"""Where a simplex's corners go on the page, and the layout that names them."""

import math
from collections.abc import Sequence
from itertools import combinations, pairwise
from typing import Any

import numpy as np

from geonmf._support.arrays import Floats
from geonmf.charts.chart import RULE, Trace, swatch

# Seen from a little above, with no corner behind another. z is the depth, towards the viewer.
TETRAHEDRON = np.array(
    [[0, 0.906, 0.423], [-0.886, -0.166, -0.433], [0.164, -0.694, 0.701], [0.722, -0.046, -0.69]]
)
SHORT_LABEL = 5  # letters
# With more corners than these, for short names and for long ones, names are set along the radius.
MAX_LEVEL_LABELS, MAX_LONG_LABELS = 12, 4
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
    """A trace of markers (or as `style` has it) at points, which may have a depth."""
    places = dict(zip("xyz", points.T, strict=False))
    return {"type": "scattergl", "mode": "markers", **places, **style}


def as_vectors(traces: list[Trace]) -> list[Trace]:
    """The same traces, drawn as SVG."""
    return [{**x, "type": "scatter"} if x["type"] == "scattergl" else x for x in traces]


def segments(starts: Floats, ends: Floats, **style: Any) -> Trace:
    """One trace of separate straight lines."""
    points = np.stack([starts, ends, np.full(starts.shape, np.nan)], axis=1)
    quiet = {"mode": "lines", "hoverinfo": "skip", "showlegend": False}
    return scatter(points.reshape(-1, starts.shape[1]), **{**quiet, **style})


def outline(corners: Floats) -> Trace:
    """The edges of the simplex, or the sides of its polygon."""
    k, style = len(corners), {"line": {"color": RULE, "width": 2}}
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
    longest = max(map(len, labels))
    radial = len(corners) > (MAX_LEVEL_LABELS if longest <= SHORT_LABEL else MAX_LONG_LABELS)
    if len(corners) <= 2:
        places = corners + np.array([0, BAND + 0.13])
    elif radial:
        places = corners * 1.06
    else:
        beyond = np.quantile(points @ corners.T, 0.998, axis=0).clip(1, 1.4)
        places = corners * (np.ceil(beyond * 10 - 0.01) / 10 + 0.13)[:, None]
    names = [
        {**dict(zip("xyz", place, strict=False)), "showarrow": False}
        | (_radial_label if radial else _level_label)(place, label, colour)
        for place, label, colour in zip(places.tolist(), labels, colours, strict=True)
    ]
    spill = np.quantile(points, [0.002, 0.998], axis=0).clip(-3, 3)
    reach = 1.2 + 0.065 * longest if radial else 1.33
    room = np.vstack([corners * reach, places * 1.08])
    low = np.minimum(room.min(axis=0), np.floor(spill[0] * 5) / 5).clip(max=-0.7)
    high = np.maximum(room.max(axis=0), np.ceil(spill[1] * 5) / 5).clip(min=0.7)
    turns = corners.shape[1] == 3
    if turns:  # room for the names at every angle
        high = np.full(2, np.linalg.norm(places, axis=1).max() + 0.07)
        low = -high
    x, y = ({"visible": False, "range": [float(low[a]), float(high[a])]} for a in range(2))
    layout = {"xaxis": x, "yaxis": {**y, "scaleanchor": "x"}, "annotations": names}
    return {**layout, "dragmode": False if turns else "lasso"}


def _level_label(place: list[float], label: str, colour: str) -> dict[str, Any]:
    """A long name at the side starts from its corner and runs inwards."""
    side = (place[0] < -0.5) - (place[0] > 0.5) if len(label) > SHORT_LABEL else 0
    return {
        "text": f"{swatch(colour)} <b>{label}</b>",
        "xanchor": ("right", "center", "left")[1 + side],
        "yshift": -9 if side and place[1] < 0 else 0,  # clear of a triangle's base
        "font": {"size": 17, "shadow": "auto"},
    }


def _radial_label(place: list[float], label: str, colour: str) -> dict[str, Any]:
    """A name that runs outwards from its corner, and is never upside down."""
    x, y = place
    angle = -math.degrees(math.atan2(y, x) if x >= 0 else math.atan2(-y, -x))
    half_line = 0.03  # the anchor is a corner of the turned text's box, and not its middle
    return {
        "x": x - math.copysign(half_line * y, x),
        "y": y - math.copysign(half_line * x, y),
        "text": f"{swatch(colour)} {label}" if x >= 0 else f"{label} {swatch(colour)}",
        "textangle": angle,
        "xanchor": "left" if x >= 0 else "right",
        "yanchor": "bottom" if y >= 0 else "top",
        "borderpad": 0,
        "font": {"size": 12},
    }


def box_extremes(low: Floats, high: Floats, corners: Floats) -> Floats:
    """The outline of the memberships between `low` and `high`, seen with these flat `corners`.

    Each row is the membership that lies farthest in one direction.
    """
    angles = np.linspace(0, 2 * np.pi, 49) + 0.01
    order = np.argsort(-np.column_stack([np.cos(angles), np.sin(angles)]) @ corners.T, axis=1)
    room = (high - low)[order]
    added = np.clip(1 - low.sum() - (room.cumsum(axis=1) - room), 0, room)
    return low + np.take_along_axis(added, np.argsort(order, axis=1), axis=1)
