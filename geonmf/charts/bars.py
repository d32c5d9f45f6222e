"""Memberships as sorted, stacked bars, one for each node."""

import numpy as np

from geonmf.charts.chart import Chart, Trace, plain
from geonmf.charts.heatmaps import node_axis, picked_ticks
from geonmf.charts.palette import colour
from geonmf.charts.view import View, sampling_remark

MAX_BARS = 240
MAX_NAMED = 40


def membership_bars(view: View) -> Chart:
    rows = view.order[np.isin(view.order, view.drawn(MAX_BARS))]
    names = [plain(view.fit.nodes[row]) for row in rows.tolist()]
    traces: list[Trace] = [
        {
            "type": "bar",
            "name": view.label(slot),
            "y": view.estimate[rows, slot],
            "marker": {"color": colour(slot), "line": {"width": 0}},
            "hovertext": names,
            "hovertemplate": "<b>%{hovertext}</b><br>%{fullData.name}: %{y:.2f}<extra></extra>",
            "meta": {"ids": rows.tolist()},
        }
        for slot in view.community_ids
    ]
    remark = sampling_remark(len(rows), len(view.order))
    axis = node_axis(f"nodes, by main community<br><sub>{remark}</sub>", len(rows))
    if len(rows) <= MAX_NAMED:
        axis |= {"showticklabels": True, "tickvals": np.arange(len(rows)), "ticktext": names}
    layout = {
        "barmode": "stack",
        "bargap": 0,
        "xaxis": {**axis, "automargin": True, "tickfont": {"size": 11}},
        "yaxis": {"title": {"text": "membership"}, "range": [0, 1], "fixedrange": True},
        "legend": {"traceorder": "normal"},
        "shapes": picked_ticks(np.flatnonzero(np.isin(rows, view.picked))),
    }
    return Chart(traces, layout, "Each node's memberships as a stacked bar")
