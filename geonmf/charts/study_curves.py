"""A study of one parameter: a curve for each method."""

from typing import Any

import numpy as np
import pandas as pd

from geonmf.charts.chart import RULE, Chart, Trace, plain
from geonmf.charts.study_parts import failure_marks, ids, method_colours, number, readings
from geonmf.settings import decades
from geonmf.study.design import AXES
from geonmf.study.estimators import FLOOR
from geonmf.study.summary import (
    THEORY,
    clear_of_noise,
    fitted_slope,
    measure_of,
    median_draws,
    method_label,
)


def curve_chart(table: pd.DataFrame, x: str, measure: str = "error", log: bool = True) -> Chart:
    """A curve for each method: the median draw, in a band from the lowest draw to the highest.

    Parameters
    ----------
    table : DataFrame
        From `sweep`, or some of its rows. All rows of a method with one value of `x` are pooled.
    x : str
        The parameter on the horizontal axis.
    measure : str
        The column on the vertical axis. The error also gets the floor, guessing and theory's slope.
    log : bool
        Whether to use logarithmic axes where the values allow them.

    Returns
    -------
    Chart
        Its `figure()` is a Plotly figure.

    Examples
    --------
    >>> import geonmf
    >>> from geonmf.charts.study_curves import curve_chart
    >>> table = geonmf.sweep({"rho": [0.3, 1]}, n=200, repeats=1)
    >>> curve_chart(table, "rho").figure().layout.yaxis.title.text
    'Recovery error of Θ'
    """
    if measure != "error":
        table = table[table.method != FLOOR]
    log_x = log and bool(table[x].min() > 0)
    log_y = log and measure_of(measure).is_loss and not (table[measure] <= 0).any()
    summary = median_draws(table, ["method", x], measure)
    curves = {method: summary[summary.method == method] for method in table.method.unique()}

    colours, bands, lines = method_colours(curves), [], []
    marks: list[Trace] = []
    for method, points in curves.items():
        slope = fitted_slope(points, x) if log_x and log_y else None
        shown = points[points.finished > 0]
        bands.append(_band(shown.dropna(subset="value"), x, method, colours[method]))
        lines.append(_line(shown, x, method, colours[method], slope))
        if len(failing := points[points.failed > 0]):
            heights = [len(marks)] * len(failing)
            mark = failure_marks(failing, failing[x].tolist(), heights, yaxis="y2")
            mark["marker"]["color"] = colours[method]
            marks.append(mark | {"showlegend": not marks, "textposition": "middle right"})
    if measure == "error":
        lines.append(_guessing(table, x))
        if log_x and log_y and x in THEORY:
            lines += _theory(clear_of_noise(next(iter(curves.values())), x), x)

    label = measure_of(measure).label
    top = 1 - 0.055 * len(marks)  # failures get a strip above the curves, a line for each method
    layout = {
        "xaxis": _x_axis(sorted(set(table[x])), x, log_x),
        "yaxis": {"title": {"text": plain(label)}, "rangemode": "tozero", "domain": [0, top]}
        | (_log_axis(summary.low.min(), summary.high.max()) if log_y else {"type": "linear"}),
        "yaxis2": {
            "domain": [min(top, 0.99), 1],
            "range": [len(marks) - 0.4, -0.6],
            "visible": False,
        },
        "showlegend": True,
        "legend": {"traceorder": "normal"},
        "margin": {"r": 20},
    }
    return Chart([*bands, *lines, *marks], layout, _description(summary, x, label))


def _description(summary: pd.DataFrame, x: str, label: str) -> str:
    sentences = [f"{label} against {AXES[x].label}."]
    for method, points in summary.dropna(subset="value").groupby("method"):
        ends = (
            f"{end.value:.3g} at {number(end[x])}" for _, end in points.iloc[[0, -1]].iterrows()
        )
        sentences.append(f"{method_label(method)} goes from {' to '.join(ends)}.")
    return " ".join(sentences)


def _band(points: pd.DataFrame, x: str, method: str, colour: str) -> Trace:
    return {
        "type": "scatter",
        "mode": "none",
        "x": [*points[x], *points[x][::-1]],
        "y": [*points.low, *points.high[::-1]],
        "fill": "toself",
        "fillcolor": colour,
        "opacity": 0.2,
        "hoverinfo": "skip",
        "legendgroup": method,
        "showlegend": False,
    }


def _line(points: pd.DataFrame, x: str, method: str, colour: str, slope: float | None) -> Trace:
    name = plain(method_label(method))
    places = (f"{name}, {AXES[x].label} = {number(value)}" for value in points[x])
    return {
        "type": "scatter",
        "mode": "lines+markers",
        "name": name if slope is None else f"{name}, slope {slope:.2f}".replace(" -", " −"),
        "x": points[x].tolist(),
        "y": points.value.to_numpy(),
        "line": {"color": colour, "width": 2.5},
        "marker": {"size": 7, "symbol": "diamond"} if method == FLOOR else {"size": 10},
        "hovertext": list(map("<br>".join, zip(places, readings(points), strict=True))),
        "hoverinfo": "text",
        "legendgroup": method,
        "meta": {"ids": ids(points)},
    }


def _guessing(table: pd.DataFrame, x: str) -> Trace:
    levels = table.groupby(x).guessing.median().dropna()
    return _guide("Guessing", levels.index.tolist(), levels.tolist(), dash="dash", color=RULE)


def _theory(points: pd.DataFrame, x: str) -> list[Trace]:
    """Theory gives no level, so its line is laid through the middle of the first method's."""
    if len(points) < 2:
        return []
    slope, name = THEORY[x]
    across, up = np.log(points[x].to_numpy(float)), np.log(points.value.to_numpy())
    reach = max(np.ptp(up), 1) / 2 / abs(slope)  # a steep line would stretch the axis
    steps = np.clip(across[[0, -1]] - across.mean(), -reach, reach)
    ends = np.exp(across.mean() + steps).tolist(), np.exp(up.mean() + slope * steps).tolist()
    return [_guide(f"{name}, slope {slope:g}".replace("-", "−"), *ends, dash="dot")]


def _guide(name: str, x: list[float], y: list[float], **line: str) -> Trace:
    return {
        "type": "scatter",
        "mode": "lines",
        "name": name,
        "x": x,
        "y": y,
        "line": {"width": 2, **line},
        "hoverinfo": "skip",
    }


def _x_axis(values: list[float], x: str, log: bool) -> dict[str, Any]:
    """Over the whole study, so that it holds still while the points come in."""
    low, high = np.log10([values[0], values[-1]]) if log else (values[0], values[-1])
    margin = 0.03 * (high - low) or 0.5
    axis = _log_axis(values[0], values[-1]) if log else {"type": "linear"}
    if AXES[x].kind == "whole" and not AXES[x].logarithmic:
        axis |= {"tickvals": values, "ticktext": list(map(number, values))}
    return axis | {"title": {"text": AXES[x].label}, "range": [low - margin, high + margin]}


def _log_axis(low: float, high: float) -> dict[str, Any]:
    """Plotly labels the ticks between powers of ten with one digit, so that 0.02 reads as 2."""
    if not 1e-5 < low <= high < 1e6 or high > 1e4 * low:
        return {"type": "log", "exponentformat": "power", "minorloglabels": "none"}
    steps = (1, 2, 5) if high > 8 * low else (1, 1.5, 2, 3, 4, 5, 6, 8) if high > 2 * low else ()
    ticks = decades(low / 3, high * 30, steps) if steps else None
    return {"type": "log", "tickvals": ticks, "tickformat": ",~g"}
