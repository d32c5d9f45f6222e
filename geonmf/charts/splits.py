"""The fits at several K in one picture: a row for each, with ribbons where members go."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from geonmf._support.arrays import Floats
from geonmf._support.words import shortened
from geonmf.charts.chart import RULE, Chart, Trace, note, plain
from geonmf.charts.palette import HIGHLIGHT, UNKNOWN, colour
from geonmf.charts.view import View
from geonmf.evaluate.choose_k import Choice
from geonmf.evaluate.members import main_communities
from geonmf.evaluate.splits import STABLE, Level, shared_members

THICKNESS = 0.4  # of a row of communities, where rows are 1 apart
SPACE = 0.12  # of a row's length, between its communities
ROW_LETTERS = 55  # about, in a chart of half the page
LEAST_LETTERS = 10
LEAST_RIBBON = 0.15  # of the members of the community that it leads to


def splits_chart(levels: Sequence[Level], choice: Choice | None, view: View) -> Chart:
    """Each community as a bar as long as it is large, in the colours that its members have now.

    Unstable ones are hatched. Beside each row is the evidence for its K. A click gives a K.
    """
    colours = [_colours(level, view) for level in levels]
    sizes = [np.bincount(x.main[x.main >= 0], minlength=x.k) for x in levels]
    shared = [shared_members(x.main, y.main, (x.k, y.k)) for x, y in pairwise(levels)]
    scale = (1 - SPACE) / len(view.fit.nodes)
    starts: list[Floats] = []
    for row, size in enumerate(sizes):
        order = np.arange(len(size))
        if row:  # under the community that most of its members come from, so that few ribbons cross
            centres, sources = starts[-1] + scale * sizes[row - 1] / 2, shared[row - 1]
            order = np.lexsort((centres @ sources / size.clip(1), centres[sources.argmax(axis=0)]))
        lengths = scale * size[order] + SPACE / max(len(size) - 1, 1)
        starts.append((lengths.cumsum() - lengths)[np.argsort(order)])

    traces = [
        _bars(level, row, starts[row], scale * sizes[row], colours[row], view)
        for row, level in enumerate(levels)
    ]
    ribbons = defaultdict(list)  # a trace for each colour, as Plotly is slow with many shapes
    for row, counts in enumerate(shared):
        for b, outline in _ribbons(scale * counts, row, starts[row], starts[row + 1]):
            ribbons[colours[row + 1][b]].append(outline)
    traces += [_filled(outlines, fill) for fill, outlines in ribbons.items()]
    traces.append(_evidence(levels, view.fit.k))
    ticks = [
        (f"<b>▸ K = {x.k}</b>" if x.k == view.fit.k else f"K = {x.k}")
        + ("<br><sup>suggested</sup>" if choice and x.k == choice.k else "")
        for x in levels
    ]
    found = sorted(x.evidence for x in levels if x.evidence is not None)
    bare = {"showgrid": False, "showticklabels": False, "fixedrange": True}
    layout: dict[str, Any] = {
        "barmode": "overlay",
        "showlegend": False,
        "uniformtext": {"mode": "hide", "minsize": 9},
        "margin": {"t": 24, "b": 46},
        "xaxis": {**bare, "domain": [0, 0.8], "range": [-0.005, 1.005]},
        "yaxis": {
            "tickvals": list(range(len(levels))),
            "ticktext": ticks,
            "range": [max(len(levels), 1) - 0.6, -0.4],
            "showgrid": False,
            "fixedrange": True,
        },
        "xaxis2": {
            **bare,
            "domain": [0.83, 1],
            "showticklabels": True,
            "tickvals": found[:1] + found[-1:],
            "tickformat": ".2f",
            "tickfont": {"size": 11},
            "tickangle": 0,
        },
        "annotations": [
            note("Hatched: unstable if some edges are left out.", yshift=-22, x=1, xanchor="right"),
            note("predicts better →", x=1, xanchor="right", y=1, yanchor="bottom"),
        ],
    }
    return Chart(traces, layout, _description(levels))


def _colours(level: Level, view: View) -> list[str]:
    """The colour of the community in `view` that has most of each one's members."""
    counts = shared_members(level.main, main_communities(view.fit), (level.k, view.fit.k))
    return [colour(view.community_ids[a]) for a in counts.argmax(axis=1)]


def _bars(
    level: Level, row: int, starts: Floats, lengths: Floats, colours: list[str], view: View
) -> Trace:
    names = [[shortened(view.fit.nodes[x], 24) for x in rows.tolist()] for rows in level.leaders]
    details = [
        f"<b>K = {level.k}</b>, community {a + 1}: {length / (1 - SPACE):.0%} of the nodes<br>"
        + plain(", ".join(names[a]))
        for a, length in enumerate(lengths)
    ]
    hatching = [""] * level.k
    if (stability := level.stability) is not None:
        details = [f"{x}<br>stability {y:.2f}" for x, y in zip(details, stability, strict=True)]
        hatching = ["/" if value < STABLE else "" for value in stability]
    return {
        "type": "bar",
        "orientation": "h",
        "y": [row] * level.k,
        "base": starts.tolist(),
        "x": lengths,
        "width": THICKNESS,
        "marker": {
            "color": colours,
            "line": {"color": colours, "width": 1},
            "pattern": {"shape": hatching, "size": 8, "fillmode": "overlay", "fgcolor": "white"},
        },
        "text": [_first_name(*pair) for pair in zip(names, lengths, strict=True)],
        "textposition": "inside",
        "insidetextanchor": "middle",
        "textangle": 0,
        "textfont": {"size": 11, "color": "white", "shadow": "0 0 3px black, 0 0 2px black"},
        "hovertext": details,
        "hovertemplate": "%{hovertext}<extra></extra>",
        "meta": {"ids": [level.k] * level.k},
    }


def _first_name(names: list[str], length: float) -> str:
    """Cut to about a bar of this length. Plotly hides it if it still does not fit."""
    room = max(LEAST_LETTERS, int(length * ROW_LETTERS))
    return plain(shortened(names[0], room)) if names else ""


def _ribbons(
    widths: Floats, row: int, above: Floats, below: Floats
) -> Iterator[tuple[int, Floats]]:
    """Outlines from one row's communities to the next's, as wide as the members they share."""
    down, across = np.argsort(above), np.argsort(below)
    tops = above[:, None] + (widths[:, across].cumsum(axis=1)[:, np.argsort(across)] - widths)
    feet = below + (widths[down].cumsum(axis=0)[np.argsort(down)] - widths)
    steps = np.linspace(0, 1, 9)
    ys, eased = row + THICKNESS / 2 + (1 - THICKNESS) * steps, steps**2 * (3 - 2 * steps)
    for a, b in np.argwhere(widths > LEAST_RIBBON * widths.sum(axis=0)):
        left = np.column_stack([tops[a, b] + (feet[a, b] - tops[a, b]) * eased, ys])
        yield b, np.vstack([left, left[::-1] + np.array([widths[a, b], 0]), [np.nan, np.nan]])


def _filled(outlines: list[Floats], fill: str) -> Trace:
    x, y = np.vstack(outlines).T
    style = {"mode": "none", "fill": "toself", "fillcolor": fill, "opacity": 0.3}
    return {"type": "scatter", "x": x, "y": y, "hoverinfo": "skip", **style}


def _evidence(levels: Sequence[Level], k: int) -> Trace:
    ks = [level.k for level in levels]
    return {
        "type": "scatter",
        "mode": "lines+markers",
        "xaxis": "x2",
        "x": [level.evidence for level in levels],
        "y": list(range(len(ks))),
        "line": {"color": RULE, "width": 1},
        "marker": {"size": 10, "color": [HIGHLIGHT if x == k else UNKNOWN for x in ks]},
        "customdata": ks,
        "hovertemplate": "K = %{customdata}: AUC %{x:.3f} on the edges left out<extra></extra>",
        "meta": {"ids": ks},
    }


def _description(levels: Sequence[Level]) -> str:
    stable = [
        f"{np.count_nonzero(stability >= STABLE)} of {level.k}"
        for level in levels
        if (stability := level.stability) is not None
    ]
    return f"How communities split as K rises. Stable ones: {', '.join(stable) or 'not yet known'}."
