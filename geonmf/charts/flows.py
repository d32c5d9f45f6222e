"""The observed edges between communities, to stand beside B̂."""

import numpy as np

from geonmf.charts.chart import Chart, note, plain
from geonmf.charts.heatmaps import MAX_WRITTEN, community_axis, name_angle
from geonmf.charts.palette import BEHIND_TEXT
from geonmf.charts.view import View
from geonmf.evaluate.flows import observed_flows
from geonmf.graph.graph import Graph


def flows_chart(view: View, graph: Graph) -> Chart:
    """A heatmap of `observed_flows`, laid out as that of B̂ is."""
    flows = observed_flows(view.fit, graph)
    unit = "edge weight" if (graph.adjacency.data != 1).any() else "edges"
    digits = ",.0f" if flows.max() >= 100 or not (flows % 1).any() else ".2g"
    labels = view.labels
    trace = {
        "type": "heatmap",
        "z": np.sqrt(flows),  # or the diagonal would leave every other cell blank
        "zmin": 0,
        "text": [[f"{flow:{digits}}" for flow in row] for row in flows.tolist()],
        "customdata": [[f"{a} – {b}" for b in labels] for a in labels],
        "colorscale": BEHIND_TEXT,
        "showscale": False,
        "xgap": 2 if len(flows) <= 20 else 0,
        "ygap": 2 if len(flows) <= 20 else 0,
        "texttemplate": "%{text}" if len(flows) <= MAX_WRITTEN else "",
        "hovertemplate": f"%{{customdata}}<br>{unit}: %{{text}}<extra></extra>",
    }
    axis = {**community_axis(view, view.community_ids), "constrain": "domain", "automargin": True}
    down, across = ("", "main community") if graph.sides is None else map(plain, graph.side_names)
    place = {"xref": "x domain", "yref": "y domain", "y": 1, "yanchor": "bottom"}
    layout = {
        "xaxis": {**axis, "title": {"text": across}, "tickangle": name_angle(view)},
        "yaxis": {**axis, "title": {"text": down}, "scaleanchor": "x", "autorange": "reversed"},
        "margin": {"t": 26},
        "annotations": [note(f"<b>Observed {unit}</b>", font={"size": 14}, **place)],
    }
    inside = np.trace(flows) / ((flows if graph.sides is not None else np.triu(flows)).sum() or 1)
    words = f"The {unit} observed between each two communities; {inside:.0%} lies within one."
    return Chart([trace], layout, words)
