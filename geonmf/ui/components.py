"""The small browser components: charts that redraw in place, live sliders, and two signals.

`st.plotly_chart` remounts on every change, which blinks and resets the camera, and `st.slider`
reports only on release.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from importlib.resources import files
from time import monotonic_ns
from typing import Any, TypeAlias
from urllib.parse import urlencode
from uuid import uuid4

import streamlit as st

from geonmf.charts.chart import DRAW_SCRIPT, Chart

OnPick: TypeAlias = Callable[[list[Any]], None]

PLOTLY_URL = f"plotly-{version('plotly')}.min.js"


def glue(name: str) -> str:
    """The text of a script or style sheet in ui/glue."""
    return (files(__package__) / "glue" / name).read_text(encoding="utf-8")


_FETCH_PLOTLY = f"const PLOTLY_URL = {json.dumps(PLOTLY_URL)};\n{glue('plotly.js')}"
_connection = st.components.v2.component(
    "geonmf_connection", js=_FETCH_PLOTLY + glue("connection.js"), isolate_styles=False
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
    """Show one chart, as `chart_row` does."""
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
    """One row of `sliders`."""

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
        move = st.session_state[key]["moved"]
        st.session_state[f"{key} turn"], values = move["turn"], move["values"]
        on_move({row.name: values[row.name] for row in rows if row.name in values})

    turn = st.session_state.get(f"{key} turn", 0)  # of the last move that has taken effect
    data = _packed(turn=turn, sliders=[row._as_data() for row in rows])
    _sliders(key=key, data=data, on_moved_change=moved)


def connect(pages: Sequence[str]) -> bool:
    """Let the browser load Plotly, and run the page again whenever it reconnects.

    `pages` are their paths in the URL. Returns whether the browser has come back to a server that
    no longer knows its visit.
    """
    data = _packed(visit=_visit(), pages=pages)
    earlier = _connection(key="connection", data=data, on_reconnected_change=lambda: None)
    return earlier.get("reconnected") not in (None, _visit())


def signal_ran(query: Mapping[str, str]) -> None:
    """Put this query in the URL, and tell the sliders that this run's charts have all been sent."""
    _ran(key="ran", data=_packed(time=monotonic_ns(), visit=_visit(), query=urlencode(query)))


def _visit() -> str:
    return st.session_state.setdefault("visit", uuid4().hex)


def _packed(**data: Any) -> bytes:
    """As bytes, which Streamlit sends without loading pandas to look for tables in them."""
    return json.dumps(data).encode()
