"""The pictures of a graph being made: nodes as pies, and the coin that decides a pair."""

import numpy as np

from geonmf._support.arrays import Floats, Indices
from geonmf.charts.chart import RULE, Chart, Trace, note, swatch
from geonmf.charts.nodes import CIRCLE, curve
from geonmf.charts.palette import HIGHLIGHT, colour
from geonmf.charts.plots import axis, matrix_chart, plot
from geonmf.charts.projection import as_vectors, polygon, scatter, segments

PIE_RADIUS = 0.15


def pie_network(
    memberships: Floats, edges: Indices, roles: dict[int, int], description: str
) -> Chart:
    """Nodes on a circle, each a pie of its shares, joined by the (m, 2) `edges`.

    `roles` has the two nodes whose turn it is, each with the community that it speaks for.
    """
    centres = polygon(len(memberships))
    directions = centres[edges[:, 1]] - centres[edges[:, 0]]
    inset = PIE_RADIUS * directions / np.linalg.norm(directions, axis=1, keepdims=True)
    line = {"color": RULE, "width": 2}
    traces = [segments(centres[edges[:, 0]] + inset, centres[edges[:, 1]] - inset, line=line)]
    if roles:
        joined = sorted(roles) in edges.tolist()
        style = {"width": 4} if joined else {"width": 2, "dash": "dot"}
        traces.append(curve(centres[list(roles)], color=HIGHLIGHT, **style))
    traces += [_slices(centres, memberships, a) for a in range(memberships.shape[1])]
    traces += [
        curve(centres[node] + 1.35 * PIE_RADIUS * CIRCLE, color=colour(role), width=6)
        for node, role in roles.items()
    ]
    numbers = [str(node + 1) for node in range(len(centres))]
    traces.append(scatter(1.3 * centres, mode="text", text=numbers, hoverinfo="skip"))
    hidden = {"visible": False, "range": [-1.42, 1.42]}
    layout = {"xaxis": hidden, "yaxis": hidden | {"scaleanchor": "x"}, "showlegend": False}
    return Chart(as_vectors(traces), layout, description)


def _slices(centres: Floats, memberships: Floats, community: int) -> Trace:
    before, shares = memberships[:, :community].sum(axis=1), memberships[:, community]
    angles = 2 * np.pi * np.linspace(before, before + shares, 40, axis=1)
    arcs = centres[:, None] + PIE_RADIUS * np.stack([np.sin(angles), np.cos(angles)], axis=2)
    outlines = np.hstack([centres[:, None], arcs, np.full((len(centres), 1, 2), np.nan)])
    return curve(outlines.reshape(-1, 2), width=0) | {
        "fill": "toself",
        "fillcolor": colour(community),
    }


def coin_chart(rates: Floats, cell: tuple[int, int] | None, heads: bool | None) -> Chart:
    """ρB with this (row, column) lit, and under it the coin, once it has fallen."""
    chart = matrix_chart(rates, (0, 1), "The chance of heads for each pair of roles.", "role")
    coin = {None: " ", True: "● Heads: an edge", False: "○ Tails: no edge"}[heads]
    lit = [
        {"type": "rect", "line": {"color": HIGHLIGHT, "width": 5}}
        | {"x0": column + 0.5, "x1": column + 1.5, "y0": row + 0.5, "y1": row + 1.5}
        for row, column in ([cell] if cell else [])
    ]
    ticks = {
        "tickvals": np.arange(len(rates)) + 1,
        "ticktext": [f"{a + 1}{swatch(colour(a))}" for a in range(len(rates))],
    }
    layout = {
        "xaxis": chart.layout["xaxis"]
        | ticks
        | {"side": "top", "range": [0.45, len(rates) + 0.55]},
        "yaxis": chart.layout["yaxis"] | ticks,
        "shapes": lit,
        "margin": {"b": 60},
        "annotations": [
            note(
                f"<b>{coin}</b>", yref="y domain", yshift=-14, font={"size": 22, "color": HIGHLIGHT}
            )
        ],
    }
    return Chart(chart.data, layout, chart.description)


def share_chart(chances: Floats, shares: Floats, description: str) -> Chart:
    """For each pair so far, the share of graphs in which it has an edge, against its P."""
    dots = scatter(
        np.column_stack([chances, shares]),
        name="A pair",
        marker={"size": 9, "opacity": 0.7},
        hovertemplate="P = %{x:.2f}, and an edge in %{y:.0%}<extra></extra>",
    )
    diagonal = curve(np.array([[0.0, 0], [1, 1]]), "Share = P", color=RULE, dash="dash", width=2)
    return plot(
        as_vectors([diagonal, dots]),
        axis("the pair's chance P", 0, 1),
        axis("share of graphs with its edge", -0.05, 1.05),
        description,
    )
