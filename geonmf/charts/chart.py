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
_AXIS = {
    "gridcolor": GRID,
    "linecolor": RULE,
    "zeroline": False,
    "automargin": True,
    "ticks": "",
    "title": {"font": {"size": 14}},
}
# The page's text colour becomes the ink: the colour of text, and of any trace that names none.
TEMPLATE = {
    "font": {"size": 14},
    "colorway": ["#31333f"],
    "paper_bgcolor": "rgba(0,0,0,0)",
    "plot_bgcolor": "rgba(0,0,0,0)",
    "margin": {"l": 8, "r": 8, "t": 8, "b": 8},
    "hovermode": "closest",
    "hoverlabel": {"align": "left"},
    "dragmode": False,
    "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
    "xaxis": _AXIS,
    "yaxis": _AXIS,
}


@dataclass(frozen=True, eq=False, repr=False)
class Chart:
    """Traces and layout in Plotly's schema, and a sentence that says what they show.

    A trace with `meta={"ids": [...]}` can be clicked: it has an id for each point or, on a
    heatmap, for each column or (as a list of rows) each cell.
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

        return Figure(self.data, self._themed())

    def _themed(self) -> dict[str, Any]:
        return {"template": {"layout": TEMPLATE}, **self.layout}


def plain(text: object) -> str:
    """Text that Plotly shows as it is: as neither markup nor a `%{...}` placeholder."""
    return html.escape(str(text), quote=False).replace("%", "&#37;")


def note(text: str, **place: Any) -> dict[str, Any]:
    """A small remark, at the foot of a chart unless placed elsewhere."""
    at_foot = {"xref": "paper", "yref": "paper", "x": 0.5, "y": 0, "yanchor": "top"}
    return {"text": text, "showarrow": False, "font": {"size": 12}, **at_foot, **place}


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
