"""A Plotly figure as plain data. Building `graph_objects` would take longer than the fit."""

import base64
import html
import json
from dataclasses import dataclass
from importlib.resources import files
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

Trace: TypeAlias = dict[str, Any]

PLOTLY_SCRIPT = files("plotly") / "package_data" / "plotly.min.js"
DRAW_SCRIPT = files(__package__) / "draw.js"

GRID = "rgba(128,128,128,0.18)"
RULE = "rgba(128,128,128,0.65)"
# White on this is readable on any page. Plotly would use the colour of the point under the pointer.
TAG = {"bgcolor": "#1f2733", "bordercolor": "#ffffff", "font": {"color": "#ffffff"}}
_AXIS = {
    "gridcolor": GRID,
    "linecolor": RULE,
    "zeroline": False,
    "automargin": True,
    "ticks": "",
    "title": {"font": {"size": 14}},
}
# The page's text colour replaces the colour of text here, and of any trace that names none.
TEMPLATE = {
    "font": {"size": 14},
    "colorway": ["#31333f"],
    "paper_bgcolor": "rgba(0,0,0,0)",
    "plot_bgcolor": "rgba(0,0,0,0)",
    "margin": {"l": 8, "r": 8, "t": 8, "b": 8},
    "hovermode": "closest",
    "hoverlabel": {"align": "left", **TAG},
    "dragmode": False,
    "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
    "xaxis": _AXIS,
    "yaxis": _AXIS,
}


@dataclass(frozen=True, eq=False, repr=False)
class Chart:
    """Traces and layout in Plotly's schema, and a sentence that says what they show.

    Attributes
    ----------
    data : list of dict
        A trace with `meta={"ids": [...]}` can be clicked: it has an id for each point or, on a
        heatmap, for each column or (as a list of rows) each cell. Scatter traces and annotations
        may have a depth `z`. The chart is then drawn flat, and turns when it is dragged.
    layout : dict
    description : str
        What a screen reader says in place of the picture.
    """

    data: list[Trace]
    layout: dict[str, Any]
    description: str

    def to_json(self) -> str:
        """What `draw` in draw.js takes."""
        chart = {"data": self.data, "layout": self._themed(), "description": self.description}
        return json.dumps(chart, default=_encoded, separators=(",", ":"), allow_nan=False)

    def figure(self) -> "Figure":
        """An ordinary Plotly figure, to show, change or save."""
        from plotly.graph_objects import Figure

        if any(trace["type"].startswith("scatter") and "z" in trace for trace in self.data):
            return Figure(*_as_scene(self.data, self._themed()))
        return Figure(self.data, self._themed())

    def _themed(self) -> dict[str, Any]:
        return {"template": {"layout": TEMPLATE}, **self.layout}


def plain(text: object) -> str:
    """Text that Plotly shows as it is: as neither markup nor a `%{...}` placeholder."""
    return html.escape(str(text), quote=False).replace("%", "&#37;")


def swatch(colour: str) -> str:
    """A small square of this colour, to put in a chart's text."""
    return f"<span style='color:{colour}'>■</span>"


def note(text: str, **place: Any) -> dict[str, Any]:
    """A small remark, at the foot of a chart unless placed elsewhere."""
    at_foot = {"xref": "paper", "yref": "paper", "x": 0.5, "y": 0, "yanchor": "top"}
    return {"text": text, "showarrow": False, "font": {"size": 12}, **at_foot, **place}


def _as_scene(data: list[Trace], layout: dict[str, Any]) -> tuple[list[Trace], dict[str, Any]]:
    """A chart with depth as Plotly's own 3-D scene, which turns where draw.js is absent."""
    traces = []
    for trace in data:
        marker = {**trace.get("marker", {})}
        marker["size"] = 0.6 * marker.get("size", 6)
        marker["symbol"] = marker.get("symbol", "circle").replace("star", "cross")
        traces.append({**trace, "type": "scatter3d", "marker": marker})
    scene = {
        **{f"{name}axis": layout["xaxis"] for name in "xyz"},
        "aspectmode": "cube",
        "camera": {"eye": {"x": 0, "y": 0, "z": 1.3}, "up": {"x": 0, "y": 1, "z": 0}},
        "dragmode": "orbit",
        "annotations": [each for each in layout["annotations"] if "z" in each],
    }
    notes = [each for each in layout["annotations"] if "z" not in each]
    return traces, {**layout, "scene": scene, "annotations": notes}


def _encoded(value: Any) -> Any:
    """Numeric arrays travel as Plotly's typed arrays, which the browser reads without parsing."""
    if not isinstance(value, np.ndarray) or value.dtype.kind not in "biuf" or not value.size:
        return value.tolist()
    kind = "f4" if value.dtype.kind == "f" else "i4"
    return {
        "dtype": kind,
        "bdata": base64.b64encode(np.ascontiguousarray(value, f"<{kind}").data).decode(),
        "shape": ",".join(map(str, value.shape)),
    }
