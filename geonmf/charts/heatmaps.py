"""Matrices as heatmaps: Θ beside Θ̂, B beside B̂, and the sorted adjacency matrix."""

import math
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from geonmf._support.arrays import Floats, Indices
from geonmf.charts.chart import Chart, Trace, note
from geonmf.charts.palette import BEHIND_TEXT, DIVERGING, HIGHLIGHT, SEQUENTIAL, colour
from geonmf.charts.view import View, sampling_remark
from geonmf.graph.noise_free import Network, NoiseFree

MAX_CELLS = 150  # along a side of the adjacency matrix
COLOUR_BAR = {"thickness": 10, "outlinewidth": 0, "tickfont": {"size": 12}, "xpad": 4}


def membership_heatmaps(view: View) -> Chart:
    """Θ, Θ̂ and their difference, with nodes in one order and values on one scale."""
    rows = view.order[np.isin(view.order, view.drawn())]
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
        "hovertemplate": "%{z:.2f}<extra></extra>",
    }
    remark = sampling_remark(len(rows), len(view.order))
    layout = {
        "xaxis": node_axis(f"nodes, by true community<br><sub>{remark}</sub>", len(rows)),
        "yaxis": {
            **community_axis(view, [*range(view.width)] * len(panels)),
            "tickvals": [start + a for start in starts for a in range(view.width)],
            "tickfont": {"size": 13 if view.width <= 8 else 10},
            "range": [starts[-1] + view.width - 0.5, gap - 0.5],
            "title": {"text": "community", "font": {"size": 12}, "standoff": 2},
        },
        "margin": {"t": 24, "l": 48, "b": 44, "r": 50},
        "annotations": [
            _title(title, x=0, xanchor="left", yref="y", y=start - 0.5)
            for title, start in zip(panels, starts, strict=True)
        ],
        "shapes": picked_ticks(np.flatnonzero(np.isin(rows, view.picked))),
    }
    return Chart([trace], layout, "Heatmaps of true and estimated memberships and their difference")


def block_heatmaps(view: View, true_block: Floats | None = None) -> Chart:
    """B̂, beside B if that is known."""
    panels = {"Estimated B̂": (view.fit.block, list(view.community_ids))}
    if true_block is not None:
        panels = {"True B": (true_block, list(range(len(true_block)))), **panels}
    layout: dict[str, Any] = {
        "coloraxis": {"colorscale": BEHIND_TEXT, "cmin": 0, "cmax": 1, "colorbar": COLOUR_BAR},
        "margin": {"t": 26},
        "annotations": [],
    }
    traces = []
    for place, (title, (block, community_ids)) in enumerate(panels.items()):
        suffix = ("", "2")[place]
        domain = [0, 1] if len(panels) == 1 else [0.55 * place, 0.55 * place + 0.45]
        axis = {**community_axis(view, community_ids), "constrain": "domain", "automargin": True}
        layout[f"xaxis{suffix}"] = {
            **axis,
            "domain": domain,
            "anchor": f"y{suffix}",
            "title": {"text": "community"},
        }
        layout[f"yaxis{suffix}"] = {
            **axis,
            "anchor": f"x{suffix}",
            "scaleanchor": f"x{suffix}",
            "autorange": "reversed",
        }
        layout["annotations"].append(
            _title(title, xref=f"x{suffix} domain", yref=f"y{suffix} domain", y=1)
        )
        traces.append(
            {
                "type": "heatmap",
                "z": block,
                "xaxis": f"x{suffix}",
                "yaxis": f"y{suffix}",
                "coloraxis": "coloraxis",
                "xgap": 2,
                "ygap": 2,
                "texttemplate": "%{z:.2f}" if len(block) <= 6 else "",
                "hovertemplate": f"{title}: %{{z:.3f}}<extra></extra>",
            }
        )
    return Chart(traces, layout, "How strongly each pair of communities links")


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
    return Chart([trace], layout, f"The adjacency matrix: {title}")


def community_axis(view: View, community_ids: Any) -> dict[str, Any]:
    return {
        "tickvals": list(range(len(community_ids))),
        "ticktext": [
            f"{view.label(a, 10)}<span style='color:{colour(a)}'>■</span>" for a in community_ids
        ],
        "tickfont": {"size": 13 if len(community_ids) <= 8 else 10},
        "showgrid": False,
        "fixedrange": True,
        "automargin": False,
    }


def picked_ticks(columns: Indices) -> list[dict[str, Any]]:
    """A line down each picked column; or, for many, a tick at its foot."""
    if not len(columns):
        return []
    top = 1 if len(columns) <= 10 else 0.03
    path = "".join(f"M{column},0L{column},{top}" for column in columns.tolist())
    return [{"type": "path", "path": path, "yref": "paper", "line": {"color": HIGHLIGHT}}]


def node_axis(title: str, count: int) -> dict[str, Any]:
    return {
        "title": {"text": title, "standoff": 6},
        "range": [-0.5, count - 0.5],
        "showticklabels": False,
        "showgrid": False,
        "fixedrange": True,
        "automargin": False,
    }


def _title(text: str, **place: Any) -> dict[str, Any]:
    return note(f"<b>{text}</b>", yanchor="bottom", font={"size": 14}, **place)
