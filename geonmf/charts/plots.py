"""Small general plots for teaching: a matrix, memberships as bars, and curves on labelled axes."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from geonmf._support.arrays import Floats, Indices
from geonmf.charts.chart import RULE, Chart, Trace
from geonmf.charts.nodes import LEGEND
from geonmf.charts.palette import HIGHLIGHT, SEQUENTIAL, colour
from geonmf.charts.projection import segments


def network_plot(places: Floats, edges: Indices, nodes: list[Trace], description: str) -> Chart:
    """A small network: a line for each of the (m, 2) `edges`, under the traces of its nodes."""
    lines = segments(*places[edges.T], line={"color": RULE, "width": 1})
    return plot([lines, *nodes], {"visible": False}, {"visible": False}, description)


def matrix_chart(
    values: Floats, span: Sequence[float] | Floats, description: str, side: str = "nodes"
) -> Chart:
    """A square matrix, shaded over this `span` of values. A small one shows its numbers."""
    small = len(values) <= 5
    trace = {
        "type": "heatmap",
        "z": values,
        "x0": 1,
        "y0": 1,
        "zmin": span[0],
        "zmax": span[1] * (1.7 if small else 1),  # pale enough for the numbers to be read
        "colorscale": SEQUENTIAL,
        "showscale": False,
        "xgap": 2 * small,
        "ygap": 2 * small,
        "texttemplate": "%{z:.2f}" * small,
        "hovertemplate": "%{z:.3g}<extra></extra>",
    }
    axis = {
        "title": {"text": side, "standoff": 4},
        "showticklabels": small,
        "ticks": "",
        "dtick": 1,
        "showgrid": False,
        "constrain": "domain",
    }
    layout = {"xaxis": axis, "yaxis": {**axis, "scaleanchor": "x", "autorange": "reversed"}}
    return Chart([trace], layout, description)


def membership_strips(memberships: Floats) -> Chart:
    """A thin row for each node, in a square that lines up with a `matrix_chart` of the nodes."""
    traces = [
        {
            "type": "bar",
            "orientation": "h",
            "x": shares,
            "marker": {"color": colour(a), "line": {"width": 0}},
            "hovertemplate": f"community {a + 1}: %{{x:.2f}}<extra></extra>",
        }
        for a, shares in enumerate(memberships.T)
    ]
    bare = {"showticklabels": False, "ticks": "", "showgrid": False, "constrain": "domain"}
    nodes = {"range": [len(memberships) - 0.5, -0.5], "scaleratio": 1 / len(memberships)}
    layout = {
        "barmode": "stack",
        "bargap": 0,
        "showlegend": False,
        "xaxis": {**bare, "title": {"text": "shares", "standoff": 4}, "range": [0, 1]},
        "yaxis": {**bare, **nodes, "title": {"text": "nodes", "standoff": 4}, "scaleanchor": "x"},
    }
    return Chart(traces, layout, "Each node's memberships as a bar of colours.")


def series(name: str, x: Sequence[Any], y: Sequence[float | None], colour_id: int | None) -> Trace:
    """Measured points in this colour; or with None, a dashed line to compare them with."""
    trace: Trace = {"type": "scatter", "name": name, "x": list(x), "y": list(y), "showlegend": True}
    if colour_id is None:
        return {**trace, "mode": "lines", "line": {"color": RULE, "dash": "dash", "width": 2.5}}
    return {
        **trace,
        "mode": "lines+markers",
        "line": {"color": colour(colour_id), "width": 2.5},
        "marker": {"size": 8},
        "hovertemplate": f"{name}: %{{y:.3f}}<extra></extra>",
    }


def axis(title: str, low: float, high: float, log_ticks: Sequence[float] = ()) -> dict[str, Any]:
    """An axis that holds still. Given `log_ticks`, it is logarithmic."""
    titled = {"title": {"text": title, "standoff": 6}}
    if not log_ticks:
        return {**titled, "range": [low, high]}
    ticks = {"tickvals": list(log_ticks), "ticktext": [f"{tick:,g}" for tick in log_ticks]}
    return {**titled, **ticks, "type": "log", "range": np.log10([low, high]).tolist()}


def plot(
    traces: list[Trace],
    x: dict[str, Any],
    y: dict[str, Any],
    description: str,
    here: float | None = None,
) -> Chart:
    """Traces on two axes, with an upright line at the x that a slider is on."""
    upright = {"type": "line", "yref": "paper", "y0": 0, "y1": 1, "line": {"color": HIGHLIGHT}}
    shapes = [] if here is None else [{**upright, "x0": here, "x1": here}]
    layout = {"xaxis": x, "yaxis": y, "shapes": shapes, "legend": LEGEND}
    return Chart(traces, layout, description)
