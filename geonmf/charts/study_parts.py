"""What the charts of a study share. Their ids are rows of the tidy table, each of one run."""

from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd

from geonmf._support.words import counted
from geonmf.charts.chart import Trace
from geonmf.charts.palette import HIGHLIGHT, UNKNOWN, colour
from geonmf.methods import METHODS
from geonmf.study.estimators import FLOOR


def method_colours(methods: Iterable[str]) -> dict[str, str]:
    """Each of our methods always has the same colour, and a user's own take the next ones."""
    order = dict.fromkeys([*METHODS, *(name for name in methods if name != FLOOR)])
    return {name: colour(position) for position, name in enumerate(order)} | {FLOOR: UNKNOWN}


def number(value: float) -> str:
    """A parameter's value, as a slider shows it."""
    return f"{value:,.6g}"


def ids(points: pd.DataFrame) -> list[int | None]:
    """For each of `median_draws`, the row that a click opens, if it has one."""
    return [row if row >= 0 else None for row in points.row.tolist()]


def readings(points: pd.DataFrame) -> list[str]:
    """For each of `median_draws`: its value, the spread of its draws, and how many failed."""
    texts = []
    columns = (points[name].tolist() for name in ("value", "low", "high", "finished", "failed"))
    for value, low, high, finished, failed in zip(*columns, strict=True):
        fitted = finished - failed
        lines = [f"<b>{value:.3f}</b>" if abs(value) >= 0.01 else f"<b>{value:.2g}</b>"] * (
            fitted > 0
        )
        lines += [f"median of {fitted} draws, {low:.3g} to {high:.3g}"] * (fitted > 1)
        lines += [f"{failed} of {counted(finished, 'draw')} failed"] * (failed > 0)
        texts.append("<br>".join(lines))
    return texts


def failure_marks(points: pd.DataFrame, x: Sequence[Any], y: Sequence[Any], **more: Any) -> Trace:
    """A cross, with its count, for each of `median_draws` that has failed draws."""
    counts = zip(points.failed, points.finished, strict=True)
    return {
        "type": "scatter",
        "mode": "markers+text",
        "name": "Failed fits",
        "x": list(x),
        "y": list(y),
        "text": [f"{failed}/{finished}" for failed, finished in counts],
        "textposition": "bottom center",
        "textfont": {"size": 11},
        "marker": {"symbol": "x", "size": 11, "color": HIGHLIGHT},
        "cliponaxis": False,
        "hovertext": readings(points),
        "hoverinfo": "text",
        "meta": {"ids": ids(points)},
        **more,
    }
