"""The small browser components: charts that redraw in place, live sliders, and two signals.

`st.plotly_chart` remounts on every change, which blinks and resets the camera, and `st.slider`
reports only on release.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from importlib.resources import files
from time import monotonic_ns
from typing import Any, TypeAlias

import streamlit as st

from geonmf.charts.chart import DRAW_SCRIPT, Chart

OnPick: TypeAlias = Callable[[list[Any]], None]

PLOTLY_URL = f"plotly-{version('plotly')}.min.js"


def glue(name: str) -> str:
    return (files(__package__) / "glue" / name).read_text(encoding="utf-8")


_FETCH_PLOTLY = f"const PLOTLY_URL = {json.dumps(PLOTLY_URL)};\n{glue('plotly.js')}"
_fetch = st.components.v2.component(
    "geonmf_fetch", js=_FETCH_PLOTLY + "export default () => {};", isolate_styles=False
)
_chart = st.components.v2.component(
    "geonmf_chart",
    html='<div class="charts"><template><figure><figcaption><b></b><span></span></figcaption>'
    '<div></div><menu><button value="svg" aria-label="Save the chart as SVG">SVG</button> '
    '<button value="png" aria-label="Save the chart as PNG">PNG</button></menu><small></small>'
    "</figure></template></div>",
    js=_FETCH_PLOTLY + DRAW_SCRIPT.read_text(encoding="utf-8") + glue("chart.js"),
    isolate_styles=False,
)
_sliders = st.components.v2.component(
    "geonmf_sliders",
    html='<div class="sliders"><template><label><span></span><output aria-hidden="true"></output>'
    '<input type="range" min="0" step="1"><small></small></label></template></div>',
    js=glue("sliders.js"),
    isolate_styles=False,
)
_ran = st.components.v2.component("geonmf_ran", js=glue("page.js"), isolate_styles=False)


@dataclass(frozen=True)
class Card:
    """A chart and its words. With a title it gets a border."""

    name: str
    make: Chart | Callable[[], Chart]  # as a function, it is only made while on screen
    title: str = ""
    subtitle: str = ""
    caption: str = ""
    width: float = 1  # against the others in its row


def chart(
    key: str, make: Chart | Callable[[], Chart], height: int = 400, on_pick: OnPick | None = None
) -> None:
    chart_row([Card(key, make)], height, on_pick)


def chart_row(cards: Sequence[Card], height: int = 400, on_pick: OnPick | None = None) -> None:
    """Show charts side by side. They travel in one message, and so are drawn in one frame.

    `on_pick` gets the ids of the points clicked or lassoed, or none after a double click.
    """
    key = cards[0].name
    lazy = any(callable(card.make) for card in cards)
    at_once = not all(callable(card.make) for card in cards)  # until the browser says otherwise
    visible = st.session_state.get(key, {}).get("visible", at_once)

    def as_json(make: Chart | Callable[[], Chart]) -> bytes:
        shown = make if isinstance(make, Chart) else make() if visible else None
        return shown.to_json().encode() if shown else b""

    def picked() -> None:
        if on_pick:
            on_pick(st.session_state[key]["picked"])

    header = _packed(
        lazy=lazy,
        visible=visible,
        height=height,
        cards=[{**vars(card), "make": None} for card in cards],
    )
    lines = b"\n".join([header, *(as_json(card.make) for card in cards)])
    _chart(key=key, data=lines, on_visible_change=lambda: None, on_picked_change=picked)


@dataclass(frozen=True)
class Slider:
    name: str
    label: str
    value: float | None
    stops: Sequence[float | None]  # the value joins them if it is not one
    help: str
    caption: str = ""
    unset: str = ""  # how None reads

    def _as_data(self) -> dict[str, Any]:
        stops = sorted({*self.stops, self.value}, key=lambda stop: (stop is not None, stop))
        texts = [self.unset if stop is None else f"{stop:,.6g}" for stop in stops]
        return {**vars(self), "stops": stops, "texts": texts, "position": stops.index(self.value)}


def sliders(key: str, rows: Sequence[Slider], on_move: Callable[[dict[str, Any]], None]) -> None:
    """Show sliders. `on_move` gets the new values by name, before the page runs again."""

    def moved() -> None:
        values = st.session_state[key]["moved"]["values"]
        on_move({row.name: values[row.name] for row in rows if row.name in values})

    turn = (st.session_state.get(key, {}).get("moved") or {}).get("turn", 0)
    data = _packed(turn=turn, sliders=[row._as_data() for row in rows])
    _sliders(key=key, data=data, on_moved_change=moved)


def fetch_plotly() -> None:
    """Let the browser load Plotly while the server works out the first chart."""
    _fetch(key="fetch", data=b"")


def signal_ran() -> None:
    """Tell the sliders that this run's charts have all been sent."""
    _ran(key="ran", data=_packed(time=monotonic_ns()))


def _packed(**data: Any) -> bytes:
    """As bytes, which Streamlit sends without loading pandas to look for tables in them."""
    return json.dumps(data).encode()
