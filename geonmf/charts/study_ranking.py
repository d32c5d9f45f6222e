"""What matters most: how far a measure moves when each parameter is lowered or raised."""

import numpy as np
import pandas as pd

from geonmf.charts.chart import RULE, Chart, Trace, plain
from geonmf.charts.palette import colour
from geonmf.charts.study_parts import failure_marks, ids, number, readings
from geonmf.settings import Settings
from geonmf.study.design import AXES
from geonmf.study.summary import effects, measure_of

OFFSET = 0.2  # of a parameter's two bars from its row


def ranking_chart(table: pd.DataFrame, centre: Settings, measure: str = "error") -> Chart:
    """Bars from the value at `centre` to that of each step, for a table of one method."""
    points = effects(table, centre, measure)
    here, steps = points[points.parameter == ""], points[points.parameter != ""]
    names, level = list(steps.parameter.unique()), float(np.nan_to_num(here.value.mean()))
    raised = steps.to > steps.start
    steps = steps.assign(
        y=[names.index(name) for name in steps.parameter] + np.where(raised, OFFSET, -OFFSET),
        step=[f"{number(a)} → {number(b)}" for a, b in zip(steps.start, steps.to, strict=True)],
    )
    traces = [
        *_bars(steps[~raised], level, "Halved", colour(5)),
        *_bars(steps[raised], level, "Doubled", colour(1)),
        {
            "type": "scatter",
            "mode": "markers",
            "name": "Now",
            "x": here.value.to_numpy(),
            "y": [-0.75] * len(here),
            "error_x": _whiskers(here),
            "marker": {"size": 11, "symbol": "diamond"},
            "hovertext": readings(here),
            "hoverinfo": "text",
            "meta": {"ids": ids(here)},
        },
    ]
    placed = pd.concat([here.assign(y=-0.75), steps])
    if len(failing := placed[placed.failed > 0]):
        across = [level] * len(failing)
        traces.append(failure_marks(failing, across, failing.y, textposition="middle left"))

    label = measure_of(measure).label
    low, high = np.nanmin([level, *points.low]), np.nanmax([level, *points.high])
    room = 0.22 * (high - low) or 0.1  # for the labels
    line = {"type": "line", "x0": level, "x1": level, "yref": "paper", "y0": 0, "y1": 1}
    layout = {
        "xaxis": {"title": {"text": plain(label)}, "range": [low - room / 4, high + room]},
        "yaxis": {
            "tickvals": list(range(len(names))),
            "ticktext": [_two_lines(AXES[name].label) for name in names],
            "range": [len(names) - 0.4, -1.1],
            "tickfont": {"size": 13},
            "showgrid": False,
        },
        "shapes": [line | {"line": {"color": RULE, "width": 1.5}, "layer": "below"}],
        "barmode": "overlay",
    }
    ranked = "; ".join(AXES[name].label for name in names)
    return Chart(
        traces, layout, f"{label} with each parameter halved or doubled. In order: {ranked}."
    )


def _bars(steps: pd.DataFrame, level: float, name: str, fill: str) -> list[Trace]:
    shown = steps.dropna(subset="value")
    places = (f"{AXES[x].label}: {y}" for x, y in zip(shown.parameter, shown.step, strict=True))
    shared = {
        "y": shown.y.tolist(),
        "hovertext": list(map("<br>".join, zip(places, readings(shown), strict=True))),
        "hoverinfo": "text",
        "legendgroup": name,
        "meta": {"ids": ids(shown)},
    }
    bars = {
        "type": "bar",
        "orientation": "h",
        "name": name,
        "base": level,
        "x": (shown.value - level).tolist(),
        "width": 1.8 * OFFSET,
        "error_x": _whiskers(shown),
        "marker": {"color": fill},
    }
    labels = {
        "type": "scatter",
        "mode": "text",
        "x": np.maximum(shown.high, level).tolist(),
        "text": [f"  {step}" for step in shown.step],
        "textposition": "middle right",
        "textfont": {"size": 13},
        "cliponaxis": False,
        "showlegend": False,
    }
    return [shared | bars, shared | labels]


def _whiskers(points: pd.DataFrame) -> dict[str, object]:
    return {
        "array": (points.high - points.value).to_numpy(),
        "arrayminus": (points.value - points.low).to_numpy(),
        "color": RULE,
        "width": 3,
    }


def _two_lines(label: str) -> str:
    """Long names would leave a phone no room for the bars."""
    head, _, last = label.rpartition(" ")
    return f"{head}<br>{last}" if len(label) > 16 else label
