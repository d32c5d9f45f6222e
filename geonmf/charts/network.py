"""A drawing of the network, or of the part of it that matters most."""

from itertools import chain, zip_longest

import numpy as np
from scipy.sparse import csr_array, triu

from geonmf._support.arrays import Floats, Indices
from geonmf._support.words import shortened
from geonmf.charts.chart import Chart, Trace, note, plain
from geonmf.charts.palette import HIGHLIGHT, blend
from geonmf.charts.projection import as_vectors, polygon, scatter, segments
from geonmf.charts.simplex import legend_traces, marks, node_traces
from geonmf.charts.view import View, sampled_rows, sampling_remark
from geonmf.evaluate.members import bridges, leaders, main_communities, relevance
from geonmf.methods.fit_record import Fit

WHOLE_NODES = 300  # a graph up to this size is drawn whole
SAMPLE_NODES = 120
LEAST_DEGREE = 3  # within a random sample, for it to look like a network
ROUNDS = 4  # in which the drawn part grows from the leaders
BRIDGES = 6
MAX_FOLLOWED = 3  # picked nodes whose neighbours are drawn
NEIGHBOURS = 15  # of each of those
EDGES_KEPT = 4  # of each node in the drawn part
MAX_DRAWN_EDGES = 2500
MAX_NAMES = 24
MAX_LABEL_LETTERS = 20
# Plotly's names, in the order tried, with the label's offset in half widths and in lines.
LABEL_POSITIONS = {
    "top center": (0, 0.6),
    "bottom center": (0, -0.6),
    "middle right": (1, 0),
    "middle left": (-1, 0),
}


def network_chart(view: View, adjacency: csr_array) -> Chart:
    """A small graph whole; of a large one, the leaders, bridges and picked nodes in their setting.

    A simulated graph has no nodes that matter more, so a random sample of it is drawn if that holds
    enough edges.
    """
    n, simulated = adjacency.shape[0], view.truth is not None
    degrees, points = adjacency @ np.ones(n), np.zeros((n, 2))
    steps = 20 if simulated else 50  # of the layout, which must keep up with a slider
    if n <= WHOLE_NODES or (simulated and adjacency.nnz * SAMPLE_NODES >= LEAST_DEGREE * n * n):
        rows = view.drawn(WHOLE_NODES if n <= WHOLE_NODES else SAMPLE_NODES)
        ends = np.array(triu(adjacency[rows][:, rows]).nonzero())
        shown = ends[:, sampled_rows(ends.shape[1], MAX_DRAWN_EDGES)]
        points[rows] = _positions(ends, view.fit.memberships[rows], steps)
        remark = sampling_remark(len(rows), n)
        if shown.size < ends.size:
            remark += f" {shown.shape[1]:,} of {ends.shape[1]:,} edges are drawn."
    else:
        rows = _chosen_rows(view, adjacency, degrees)
        shown = _strongest_edges(adjacency[rows][:, rows])
        points[rows] = _grouped_positions(shown, view.fit.memberships[rows], steps)
        remark = f"{len(rows):,} leading nodes of {n:,}, and their strongest edges.<br>"
        remark += "The whole is more mixed than it looks here."

    line = {"color": f"rgba(128,128,128,{0.45 if shown.shape[1] < 400 else 0.25})", "width": 0.8}
    traces = [segments(*points[rows[shown]], line=line)]
    if 0 < len(view.picked) <= MAX_FOLLOWED:
        first, second = adjacency[view.picked][:, rows].nonzero()
        line = {"color": HIGHLIGHT, "width": 0.8}
        traces.append(segments(points[view.picked[first]], points[rows[second]], line=line))
    if simulated:
        traces += node_traces(view, rows, points) + marks(view, rows, points)
    else:
        traces += [_nodes(view, rows, points, degrees), _names(view, rows, points, degrees)]
    traces = [{**trace, "showlegend": False} for trace in traces] + legend_traces(view, 2)
    layout = {
        "xaxis": {"visible": False},
        "yaxis": {"visible": False},
        "showlegend": bool(view.legend),
        "legend": {"title": {"text": "Known groups", "side": "top"}, "font": {"size": 12}},
        "dragmode": "lasso",
        "margin": {"b": 38},
        "annotations": [note(remark or " ")],
    }
    words = f"A drawing of {len(rows):,} of the network's {n:,} nodes, coloured by their shares."
    return Chart(as_vectors(traces), layout, words)


def _chosen_rows(view: View, adjacency: csr_array, degrees: Floats) -> Indices:
    """Start from the leaders, and add the most relevant nodes that are joined to those so far."""
    fit = view.fit
    first = [_leading_rows(fit, degrees, 1), bridges(fit, degrees, BRIDGES)]
    first.append(view.picked[: SAMPLE_NODES // 2])
    if view.truth is not None:
        first.append(fit.pure_nodes)
    scores = relevance(fit, degrees)
    for row in view.picked if len(view.picked) <= MAX_FOLLOWED else ():
        edges = adjacency[[row]]
        first.append(edges.indices[np.argsort(-edges.data * scores[edges.indices])[:NEIGHBOURS]])
    rows = np.unique(np.concatenate(first))

    # Each community, and each side of it, adds equally many nodes.
    parts = 2 * main_communities(fit) + (0 if fit.sides is None else fit.sides)
    each = max(1, round(SAMPLE_NODES / ROUNDS / fit.k / (1 if fit.sides is None else 2)))
    for _ in range(ROUNDS):
        links = np.bincount(adjacency[rows].indices, minlength=len(degrees))
        links[rows] = 0
        near = np.flatnonzero(links)
        near = near[np.argsort(-scores[near] * np.sqrt(links[near]), kind="stable")]
        added = [near[parts[near] == part][:each] for part in range(2 * fit.k)]
        rows = np.union1d(rows, np.concatenate(added))
        if len(rows) >= 2 * SAMPLE_NODES:
            break
    return rows


def _leading_rows(fit: Fit, degrees: Floats, count: int) -> Indices:
    """Every community's first leader, on each side, then every second one, and so on."""
    sides = [None] if fit.sides is None else [1, 0]
    ranked = [rows for side in sides for rows in leaders(fit, degrees, count, side=side)]
    return np.array([row for row in chain(*zip_longest(*ranked)) if row is not None], dtype=int)


def _strongest_edges(adjacency: csr_array) -> Indices:
    """2 × m ends: each node's edges of most weight, for the degree of the other end."""
    strengths = adjacency.toarray()
    strengths /= np.sqrt(strengths.sum(axis=0).clip(1e-300))
    kept = np.zeros(strengths.shape, dtype=bool)
    np.put_along_axis(kept, np.argsort(-strengths, kind="stable")[:, :EDGES_KEPT], True, axis=1)
    return np.array(np.triu((kept | kept.T) & (strengths > 0)).nonzero())


def _positions(ends: Indices, memberships: Floats, steps: int) -> Floats:
    """A spring layout that starts from the memberships, so that it changes little with them."""
    import networkx as nx

    n, k = memberships.shape
    start = memberships @ polygon(k)
    start += np.random.default_rng(0).normal(0, 0.1, start.shape)
    graph = nx.empty_graph(n)
    graph.add_edges_from(ends.T.tolist())
    placed = nx.spring_layout(
        graph, k=2.5 / n**0.5, pos=dict(enumerate(start)), iterations=steps, seed=0
    )
    return np.array([placed[node] for node in range(n)])


def _grouped_positions(ends: Indices, memberships: Floats, steps: int) -> Floats:
    """Leaders are mostly joined to other leaders, so unseen springs keep a community together."""
    main = memberships.argmax(axis=1)
    pairs = np.argwhere(np.triu(main[:, None] == main, 1))
    springs = pairs[sampled_rows(len(pairs), 2 * len(main))]
    places = _positions(np.hstack([ends, springs.T]), memberships, steps)
    ranks = places.argsort(axis=0).argsort(axis=0) / len(places)
    return ranks + 0.2 * places  # mostly by rank, or one far group would squeeze all the others


def _nodes(view: View, rows: Indices, points: Floats, degrees: Floats) -> Trace:
    """Dots that grow with the degree. Those of a second side are squares."""
    picked, sides = np.isin(rows, view.picked), view.fit.sides
    squares = view.mixtures[rows] ** 2  # or a hub's many small shares would turn it grey
    marker = {
        "color": blend(squares / squares.sum(axis=1, keepdims=True).clip(1e-12)),
        "size": 6 + 12 * np.sqrt(degrees[rows] / degrees.max()),
        "opacity": 0.9,
        "line": {"color": HIGHLIGHT, "width": 2.5 * picked},
    }
    if sides is not None:
        marker["symbol"] = [("circle", "square")[side] for side in sides[rows].tolist()]
    return scatter(points[rows], name="Nodes", marker=marker, **view.hover(rows))


def _names(view: View, rows: Indices, points: Floats, degrees: Floats) -> Trace:
    """Labels where there is room: for the picked nodes, the leaders and the bridges first."""
    fit = view.fit
    leading = _leading_rows(fit, degrees, 5)
    ranked = np.concatenate(
        [
            view.picked[:MAX_NAMES],
            leading[: fit.k],
            bridges(fit, degrees, BRIDGES),
            leading,
            rows[np.argsort(-degrees[rows], kind="stable")],
        ]
    )
    letter, line = np.ptp(points[rows], axis=0) * [0.015, 0.045]  # about, in a small chart
    left, right = points[rows, 0].min(), points[rows, 0].max()
    labels: list[tuple[float, float, str, str]] = []
    boxes = np.zeros((0, 3))  # each label's centre and half its width
    for row in dict.fromkeys(ranked[np.isin(ranked, rows)].tolist()):
        text = shortened(fit.nodes[row], MAX_LABEL_LETTERS)
        half = (len(text) + 1) * letter / 2
        x, y = np.clip(points[row, 0], left + half / 2, right - half / 2), points[row, 1]
        for position, (across, up) in LABEL_POSITIONS.items():
            box = x + across * (half + letter), y + up * line, half
            apart = abs(boxes[:, :2] - box[:2])
            clear = (apart[:, 0] >= boxes[:, 2] + half) | (apart[:, 1] >= line)
            if clear.all() and (not across or left <= box[0] - half <= right - 2 * half):
                labels.append((x, y, plain(text), position))
                boxes = np.vstack([boxes, box])
                break
        if len(labels) == MAX_NAMES:
            break
    xs, ys, texts, positions = zip(*labels, strict=True)
    return scatter(
        np.column_stack([xs, ys]),
        mode="markers+text",
        marker={"size": 8, "opacity": 0},  # lifts the text clear of the dot
        text=list(texts),
        textposition=list(positions),
        textfont={"size": 12, "shadow": "auto"},
        cliponaxis=False,
        hoverinfo="skip",
    )
