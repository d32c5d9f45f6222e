"""A drawing of the network, or of a sample of it."""

from itertools import chain, islice, zip_longest

import numpy as np
from scipy.sparse import csr_array, triu
from scipy.sparse.csgraph import breadth_first_order

from geonmf._support.arrays import Floats, Indices
from geonmf._support.words import shortened
from geonmf.charts.chart import Chart, Trace, note, plain
from geonmf.charts.projection import as_vectors, at, polygon, segments
from geonmf.charts.simplex import marks, node_traces
from geonmf.charts.view import View, sampled_rows, sampling_remark

WHOLE_NODES = 300  # a graph up to this size is drawn whole
SAMPLE_NODES = 120
LEAST_DEGREE = 3  # within a random sample, for it to look like a network
MAX_DRAWN_EDGES = 2500
MAX_NAMES = 16
MAX_LABEL_LETTERS = 20


def network_chart(view: View, adjacency: csr_array) -> Chart:
    n = adjacency.shape[0]
    rows = view.drawn(WHOLE_NODES if n <= WHOLE_NODES else SAMPLE_NODES)
    remark = sampling_remark(len(rows), n)
    if len(rows) < n and adjacency.nnz / n * len(rows) / n < LEAST_DEGREE:
        rows = _surroundings(view, adjacency)
        remark = f"A sample: {len(rows):,} of the {n:,} nodes, those nearest the purest.<br>"
        remark += "The whole is more mixed."
    among = adjacency[rows][:, rows]
    points = np.zeros((n, 2))
    points[rows] = _positions(among, view.estimate[rows])
    ends = np.array(triu(among).nonzero())
    shown = ends[:, sampled_rows(ends.shape[1], MAX_DRAWN_EDGES)]
    line = {"color": f"rgba(128,128,128,{0.45 if shown.shape[1] < 400 else 0.25})", "width": 0.8}
    traces = [segments(*points[rows[shown]], line=line), *node_traces(view, rows, points)]
    traces += marks(view, rows, points)
    if not isinstance(view.fit.nodes, range):
        traces.append(_names(view, rows[np.argsort(-np.diff(among.indptr), kind="stable")], points))
    if shown.size < ends.size:
        remark += f" {shown.shape[1]:,} of {ends.shape[1]:,} edges are drawn."
    layout = {
        "xaxis": {"visible": False},
        "yaxis": {"visible": False},
        "showlegend": False,
        "dragmode": "lasso",
        "margin": {"b": 38},
        "annotations": [note(remark or " ")],
    }
    return Chart(as_vectors(traces), layout, f"A drawing of {len(rows):,} nodes of the network")


def _names(view: View, by_degree: Indices, points: Floats) -> Trace:
    """Labels for the picked, the pure and the best connected nodes, where there is room."""
    letter, line = np.ptp(points[by_degree], axis=0) * [0.02, 0.055]  # about, in a small chart
    labels: dict[int, str] = {}
    for row in [*view.picked[:MAX_NAMES], *view.fit.pure_nodes, *by_degree]:
        text = shortened(view.fit.nodes[row], MAX_LABEL_LETTERS)
        across, up = np.abs(points[list(labels)] - points[row]).T
        widths = np.array([len(text) + len(other) + 4 for other in labels.values()]) * letter / 2
        if ((across > widths) | (up > line)).all():
            labels[row] = text
        if len(labels) == MAX_NAMES:
            break
    places = points[list(labels)]
    bounds = points[by_degree, 0].min() + letter * np.array([10, 40])
    sides = np.array(["right", "center", "left"])[np.digitize(places[:, 0], bounds)]
    return at(
        places,
        mode="markers+text",
        marker={"size": 14, "opacity": 0},  # lifts the text clear of a star
        text=list(map(plain, labels.values())),
        textposition=[f"top {side}" for side in sides],  # inwards, so that none is cut off
        textfont={"size": 12, "shadow": "auto"},
        hoverinfo="skip",
    )


def _surroundings(view: View, adjacency: csr_array) -> Indices:
    """The nodes nearest to the pure and the picked ones."""
    starts = [*view.fit.pure_nodes, *view.picked[:3]]
    walks = [
        breadth_first_order(adjacency, start, return_predecessors=False)[:SAMPLE_NODES].tolist()
        for start in starts
    ]
    in_turn = dict.fromkeys(row for row in chain(*zip_longest(*walks)) if row is not None)
    return np.union1d(list(islice(in_turn, SAMPLE_NODES)), view.picked[: SAMPLE_NODES // 2])


def _positions(adjacency: csr_array, memberships: Floats) -> Floats:
    """A spring layout that starts from the memberships, so that it changes little with them."""
    import networkx as nx

    n, k = memberships.shape
    start = memberships @ polygon(k)
    start += np.random.default_rng(0).normal(0, 0.1, start.shape)
    graph = nx.empty_graph(n)
    graph.add_edges_from(np.transpose(triu(adjacency).nonzero()).tolist())
    placed = nx.spring_layout(
        graph, k=2.5 / n**0.5, pos=dict(enumerate(start)), iterations=20, seed=0
    )
    return np.array([placed[node] for node in range(n)])
