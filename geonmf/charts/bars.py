"""Memberships as sorted, stacked bars, one for each node."""

import numpy as np

from geonmf.charts.chart import Chart, Trace, plain
from geonmf.charts.heatmaps import node_axis, picked_ticks
from geonmf.charts.palette import MAX_LEGEND, colour
from geonmf.charts.view import View, sampling_remark

MAX_BARS = 240
MAX_NAMED = 40
LEAST_SHARE = 0.002  # less is under a pixel high, and would only slow the drawing


def membership_bars(view: View) -> Chart:
    """A bar for each node, or for each of a sample, in the order of their main communities."""
    rows = view.order[np.isin(view.order, view.drawn(MAX_BARS))]
    names = [plain(view.fit.nodes[row]) for row in rows.tolist()]
    traces: list[Trace] = []
    for community in view.community_ids:
        places = np.flatnonzero(view.estimate[rows, community] >= LEAST_SHARE)
        trace = {
            "type": "bar",
            "name": view.label(community),
            "x": places,
            "y": view.estimate[rows[places], community],
            "width": 1,
            "marker": {"color": colour(community), "line": {"width": 0}},
            "hovertext": [names[place] for place in places],
            "hovertemplate": "<b>%{hovertext}</b><br>%{fullData.name}: %{y:.2f}<extra></extra>",
            "meta": {"ids": rows[places].tolist()},
        }
        traces.append(trace)
    remark = sampling_remark(len(rows), len(view.order))
    axis = node_axis(f"nodes, by main community<br><sub>{remark}</sub>", len(rows))
    if len(rows) <= MAX_NAMED:
        axis |= {"showticklabels": True, "tickvals": np.arange(len(rows)), "ticktext": names}
    layout = {
        "barmode": "stack",
        "bargap": 0,
        "xaxis": {**axis, "automargin": True, "tickfont": {"size": 11}},
        "yaxis": {"title": {"text": "membership"}, "range": [0, 1], "fixedrange": True},
        "showlegend": view.fit.k <= MAX_LEGEND,
        "legend": {"traceorder": "normal"},
        "shapes": picked_ticks(np.flatnonzero(np.isin(rows, view.picked))),
    }
    return Chart(traces, layout, f"The memberships of {len(rows):,} nodes, each as a stacked bar.")
