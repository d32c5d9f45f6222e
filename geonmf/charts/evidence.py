"""The evidence for a choice of K."""

from geonmf.charts.chart import GRID, Chart
from geonmf.charts.palette import HIGHLIGHT, UNKNOWN, colour
from geonmf.evaluate.choose_k import Choice


def choice_chart(choice: Choice, k: int) -> Chart:
    """The leading eigenvalues over the noise, with the K in use marked. A click gives a K."""
    ranks, strengths = choice.candidates.tolist(), choice.strengths
    colours = [
        HIGHLIGHT if rank == k else colour(0) if strength > choice.threshold else UNKNOWN
        for rank, strength in zip(ranks, strengths, strict=True)
    ]
    sizes = [12 if rank == k else 7 for rank in ranks]
    trace = {
        "type": "scatter",
        "mode": "markers",
        "x": ranks,
        "y": strengths,
        "marker": {"color": colours, "size": sizes, "opacity": 1, "line": {"width": 0}},
        "meta": {"ids": ranks},
        "hovertemplate": "eigenvalue %{x}: %{y:.2f}<extra></extra>",
    }
    small = {"font": {"size": 12}, "standoff": 4}
    noise = {
        "type": "rect",
        "xref": "paper",
        "x0": 0,
        "x1": 1,
        "y0": 0,
        "y1": choice.threshold,
        "fillcolor": GRID,
        "line": {"width": 0},
        "label": {"text": "noise", "textposition": "bottom left", "font": {"size": 12}},
    }
    layout = {
        "font": {"size": 12},
        "xaxis": {"title": {"text": "K", **small}, "showgrid": False, "tickformat": "d"},
        "yaxis": {"title": {"text": "K-th eigenvalue", **small}, "rangemode": "tozero"},
        "shapes": [noise],
    }
    return Chart([trace], layout, choice.reason)
