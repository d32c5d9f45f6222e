"""Controls, readings and charts, as the story, the steps and the lessons show them."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from geonmf.errors import InputError
from geonmf.settings import CONTROLS, Control, written
from geonmf.teaching.exhibit import Exhibit
from geonmf.ui import address
from geonmf.ui.components import Slider, chart, sliders
from geonmf.ui.controls import bound
from geonmf.ui.text import escaped, warn

ROW_PLACES = 4


def from_link(name: str, parse: Callable[[str], Any], default: Any) -> Any:
    """One of the page's URL parameters. A bad one is reported, and takes its default."""
    text = address.page_values().get(name)
    try:
        return default if text is None else parse(text)
    except InputError as error:
        warn(f"In the link: {error} Using the default.")
        return default


def knob_value(knob: Control) -> Any:
    """The value that the page's URL gives this control."""
    return from_link(knob.name, lambda text: knob.parsed(knob.name, text), knob.default)


def seed_in_link() -> int:
    """The seed of a page that has no other settings in its URL."""
    return int(knob_value(CONTROLS["seed"]))


def to_link(changes: dict[str, Any]) -> None:
    """Keep values in the page's URL. For a widget's callback."""
    address.change_page_values({n: None if v is None else written(v) for n, v in changes.items()})


def knob_widget(key: str, knob: Control, value: float) -> None:
    """A slider, or a row of buttons, whose value is kept in the URL."""
    if knob.options:
        st.segmented_control(
            knob.label,
            knob.stops,
            format_func=lambda stop: knob.options[int(stop)],
            required=True,
            **bound(key, value, lambda new: to_link({knob.name: new})),
        )
    else:
        sliders(key, [Slider(knob.name, knob.label, value, knob.stops, knob.help)], to_link)


def show_readings(exhibit: Exhibit) -> None:
    """The numbers, in a row."""
    row = row_of(len(exhibit.readings), lambda: st.container(horizontal=True, gap="medium"))
    for reading in exhibit.readings.values():
        row.metric(reading.label, str(reading), width="content")


def show_charts(
    key: str, exhibit: Exhibit, height: int, on_pick: Callable[[list[Any]], None] | None = None
) -> None:
    """The charts side by side, with the remark under them."""
    columns = row_of(len(exhibit.charts), lambda: st.columns(len(exhibit.charts)))
    for place, (title, shown) in enumerate(exhibit.charts.items()):
        with columns[place].container(key=f"watched_{key}" if place == exhibit.watched else None):
            name, dot, rest = title.partition(" · ")
            st.markdown(f"**{name}**{dot}{rest}")
            chart(f"{key}-{place + 1}", shown, height, on_pick)
    if exhibit.remark:
        st.markdown(escaped(exhibit.remark))
    else:
        st.empty()  # in place of the last run's


def row_of(count: int, make: Callable[[], Any]) -> Any:
    """A row for `count` elements, in a place that only rows of that length use.

    Streamlit removes the last run's spare elements only when a run ends, and slow work delays that.
    """
    own = min(count, ROW_PLACES)
    places = [make() if place == own else st.empty() for place in range(1, ROW_PLACES + 1)]
    return places[own - 1]
