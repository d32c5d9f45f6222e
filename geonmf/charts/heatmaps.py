"""Matrices as heatmaps: Θ beside Θ̂, B beside B̂, and the sorted adjacency matrix."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from geonmf._support.arrays import Floats, Indices
from geonmf.charts.chart import Chart, Trace, note, plain, swatch
from geonmf.charts.palette import BEHIND_TEXT, DIVERGING, HIGHLIGHT, SEQUENTIAL, colour
from geonmf.charts.view import View, sampling_remark
from geonmf.graph.noise_free import Network, NoiseFree

MAX_COLUMNS = 700  # of the memberships: more than a chart has pixels for
MAX_LINES = 10  # picked nodes that each get a line
MAX_CELLS = 150  # along a side of the adjacency matrix
MAX_WRITTEN = 8  # communities for which numbers fit in the cells; for two matrices, three quarters
MAX_TICKS = 25  # names along an axis; more would overlap
# Without written entries, a square-root scale keeps weak links visible beside the strongest.
ROOT_SCALE = [[(step / 10) ** 2, f"rgba(0,114,178,{step / 10})"] for step in range(11)]
# A trace that writes its places like this gets the long names of `_aliased_axis` in hover labels.
LONG_NAMES = {"xhoverformat": ".1f", "yhoverformat": ".1f"}
COLOUR_BAR = {"thickness": 10, "outlinewidth": 0, "tickfont": {"size": 12}, "xpad": 4}


def membership_heatmaps(view: View) -> Chart:
    """Θ, Θ̂ and their difference, with nodes in one order and values on one scale."""
    evenly = np.arange(len(view.order)) % math.ceil(len(view.order) / MAX_COLUMNS) == 0
    rows = view.order[evenly | np.isin(view.order, view.picked[:MAX_LINES])]
    true, estimated = view.reference[rows].T, view.estimate[rows].T
    panels = {"True Θ": true, "Estimated Θ̂": estimated, "Difference Θ̂ − Θ": estimated - true}
    # One heatmap with blank rows for the titles: Plotly draws it much faster than three.
    gap = math.ceil(view.width / 4)
    starts = [gap + place * (gap + view.width) for place in range(len(panels))]
    blank = np.full((gap, len(rows)), np.nan)
    trace = {
        "type": "heatmap",
        "z": np.vstack([part for values in panels.values() for part in (blank, values)]),
        "zmin": -1,
        "zmax": 1,
        "colorscale": DIVERGING,
        "colorbar": COLOUR_BAR,
        "meta": {"ids": rows.tolist()},
        "hoverongaps": False,
        **LONG_NAMES,
        "hovertemplate": "<b>%{x}</b><br>%{y}: %{z:.2f}<extra></extra>",
    }
    remark = sampling_remark(len(rows), len(view.order))
    step = math.ceil(len(panels) * view.width / (1.5 * MAX_TICKS))
    ticks = [start + a for start in starts for a in range(0, view.width, step)]
    places = {
        start + a: (a, f"{title}, {_called(view, a)}")
        for title, start in zip(panels, starts, strict=True)
        for a in range(view.width)
    }
    layout = {
        "xaxis": {
            **node_axis(f"nodes, by true community<br><sub>{remark}</sub>", len(rows)),
            "labelalias": {f"{x}.0": name for x, name in enumerate(view.node_labels(rows))},
        },
        "yaxis": {
            **_aliased_axis(view, places, ticks),
            "tickfont": {"size": 13 if view.width <= 8 else 10},
            "range": [starts[-1] + view.width - 0.5, gap - 0.5],
            "title": {"text": "community", "font": {"size": 12}, "standoff": 2},
            "automargin": False,
        },
        "margin": {"t": 24, "l": 48, "b": 44, "r": 50},
        "annotations": [
            _title(title, x=0, xanchor="left", yref="y", y=start - 0.5)
            for title, start in zip(panels, starts, strict=True)
        ],
        "shapes": picked_ticks(np.flatnonzero(np.isin(rows, view.picked))),
    }
    description = (
        f"Heatmaps of the true and the estimated memberships of {len(rows):,} nodes, and of their "
        f"difference, which is {np.abs(estimated - true).mean():.3f} on average."
    )
    return Chart([trace], layout, description)


def block_heatmaps(view: View, true_block: Floats | None = None) -> Chart:
    """B̂, beside B if that is known."""
    panels = {"Estimated B̂": (view.fit.block, view.community_ids)}
    if true_block is not None:
        panels = {"True B": (true_block, range(len(true_block))), **panels}
    room = MAX_WRITTEN if true_block is None else 0.75 * MAX_WRITTEN
    written = max(len(block) for block, _ in panels.values()) <= room
    scale = BEHIND_TEXT if written else ROOT_SCALE
    layout: dict[str, Any] = {
        "coloraxis": {"colorscale": scale, "cmin": 0, "cmax": 1, "colorbar": COLOUR_BAR},
        "margin": {"t": 26},
        "annotations": [],
    }
    down, across = "", "community"
    if view.fit.sides is not None:
        down, across = (f"{plain(side)}, by community" for side in view.side_names)
    traces = []
    for place, (title, (block, ids)) in enumerate(panels.items()):
        x, y = (name + ("", "2")[place] for name in "xy")
        domain = [0, 1] if len(panels) == 1 else [0.55 * place, 0.55 * place + 0.45]
        axis = {**community_axis(view, ids, MAX_TICKS // len(panels)), "constrain": "domain"}
        foot = {"title": {"text": across}, "tickangle": name_angle(view)}
        layout[f"xaxis{x[1:]}"] = {**axis, **foot, "domain": domain, "anchor": y}
        layout[f"yaxis{y[1:]}"] = {
            **axis,
            "anchor": x,
            "scaleanchor": x,
            "autorange": "reversed",
            "title": {"text": down},
        }
        layout["annotations"].append(_title(title, xref=f"{x} domain", yref=f"{y} domain", y=1))
        traces.append(
            {
                "type": "heatmap",
                "z": block,
                "xaxis": x,
                "yaxis": y,
                "coloraxis": "coloraxis",
                "xgap": 2 * written,
                "ygap": 2 * written,
                "texttemplate": "%{z:.2f}" * written,
                **LONG_NAMES,
                "hovertemplate": f"%{{y}} with %{{x}}<br>{title}: %{{z:.3f}}<extra></extra>",
            }
        )
    block, k = view.fit.block, view.fit.k
    between = (block.sum() - block.trace()) / max(k * (k - 1), 1)
    description = (
        f"How strongly each pair of the {k} communities links. The estimate averages "
        f"{block.trace() / k:.2f} inside a community, and {between:.2f} between two."
    )
    return Chart(traces, layout, description)


def adjacency_heatmap(
    network: Network,
    order: Indices,
    picked: Indices | None = None,
    title: str = "nodes, by community",
) -> Chart:
    """A (or P) with its nodes in `order`. In a large graph, a cell averages over several."""
    n = len(order)
    cells = min(n, MAX_CELLS)
    cell_of = np.empty(n, dtype=np.int32)
    cell_of[order] = np.arange(n) * cells // n
    pooling = csr_array((1 / np.bincount(cell_of)[cell_of], (cell_of, np.arange(n))), (cells, n))
    if isinstance(network, NoiseFree):
        pooled = pooling @ network.vectors
        density = (pooled * network.values) @ pooled.T
    else:
        density = (pooling @ network.adjacency @ pooling.T).toarray()
    trace: Trace = {
        "type": "heatmap",
        "z": density,
        "zmin": 0,
        "zmax": float(np.quantile(density, 0.995) or density.max() or 1),
        "colorscale": SEQUENTIAL,
        "colorbar": {**COLOUR_BAR, "title": {"text": "edges per pair", "side": "right"}},
        "hovertemplate": "%{z:.3g} edges per pair<extra></extra>",
    }
    remark = f"<br><sub>Each cell averages about {n / cells:.3g} nodes a side.</sub>" * (cells < n)
    layout = {
        "xaxis": {**node_axis(title + remark, cells), "constrain": "domain", "automargin": True},
        "yaxis": {
            **node_axis("nodes, in the same order", cells),
            "range": [cells - 0.5, -0.5],
            "scaleanchor": "x",
            "constrain": "domain",
            "automargin": True,
        },
        "shapes": [] if picked is None else picked_ticks(np.unique(cell_of[picked])),
    }
    description = (
        f"The adjacency matrix of {n:,} {title}. Its cells range from {density.min():.2g} to "
        f"{density.max():.2g} edges per pair, and communities show as blocks."
    )
    return Chart([trace], layout, description)


def picked_ticks(columns: Indices) -> list[dict[str, Any]]:
    """A line down each picked column; or, for many, a tick at its foot."""
    if not len(columns):
        return []
    top = 1 if len(columns) <= MAX_LINES else 0.03
    path = "".join(f"M{column},0L{column},{top}" for column in columns.tolist())
    return [{"type": "path", "path": path, "yref": "paper", "line": {"color": HIGHLIGHT}}]


def node_axis(title: str, count: int) -> dict[str, Any]:
    """An axis with a place for each of `count` nodes, and no names."""
    return {
        "title": {"text": title, "standoff": 6},
        "range": [-0.5, count - 0.5],
        "showticklabels": False,
        "showgrid": False,
        "fixedrange": True,
        "automargin": False,
    }


def community_axis(view: View, ids: Sequence[int], most_ticks: int = MAX_TICKS) -> dict[str, Any]:
    """An axis with a place for each of these communities, of which hover labels name all."""
    places = {place: (a, _called(view, a)) for place, a in enumerate(ids)}
    ticks = list(range(0, len(ids), math.ceil(len(ids) / most_ticks)))
    return {**_aliased_axis(view, places, ticks), "tickfont": {"size": 13 if len(ids) <= 8 else 10}}


def name_angle(view: View) -> int:
    """Names under a heatmap slant up to their columns, so that each swatch touches its own."""
    return -40 if any(len(label) > 2 for label in view.labels) else 0


def _aliased_axis(
    view: View, places: Mapping[int, tuple[int, str]], ticks: list[int]
) -> dict[str, Any]:
    """Each of the `places` has a community and a long name. Its tick, if any, has the short one."""
    aliases = {}
    for place, (community, long_name) in places.items():
        aliases[f"{place}"] = view.label(community, 14) + swatch(colour(community))
        aliases[f"{place}.0"] = long_name
    still = {"showgrid": False, "fixedrange": True}
    return {"tickvals": ticks, "tickformat": "d", "labelalias": aliases, **still}


def _called(view: View, community: int) -> str:
    label = view.label(community)
    return f"community {label}" if label.isdigit() else label


def _title(text: str, **place: Any) -> dict[str, Any]:
    return note(f"<b>{text}</b>", yanchor="bottom", font={"size": 14}, **place)
