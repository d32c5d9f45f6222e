"""The player on the page "The model": step, play and finish."""

import time
from dataclasses import replace
from typing import Any

import streamlit as st

from geonmf.settings import DEFAULTS
from geonmf.teaching.lesson import changed
from geonmf.teaching.story import FINISHED, MOMENT, MOMENTS, SECONDS_PER_MOMENT, story
from geonmf.ui.components import Slider, sliders
from geonmf.ui.shell import PAUSE_SECONDS, afterwards, stop_if_superseded
from geonmf.ui.teaching.exhibits import (
    knob_value,
    seed_in_link,
    show_charts,
    show_readings,
    to_link,
)

LAST = len(MOMENTS) - 1
# While it plays, the position is kept here. In the URL, each one would join the browser's history.
PLAYING = "story playing at"


def player() -> None:
    """The buttons, the readings and the pictures at the visitor's moment of the story."""
    playing, seed = PLAYING in st.session_state, seed_in_link()
    position = st.session_state[PLAYING] if playing else int(knob_value(MOMENT))
    exhibit = story(position, seed)

    with st.container(horizontal=True, vertical_alignment="center"):
        step = {MOMENT.name: min(position + 1, LAST)}
        st.button("Step", type="primary", disabled=position == LAST, on_click=_stop, args=(step,))
        if playing:
            st.button("Pause", key="play", width=70, on_click=_stop, args=({},))
        else:
            st.button("Play", key="play", width=70, on_click=_play, args=(position % LAST,))
        st.button("Finish", disabled=position >= FINISHED, on_click=_play, args=(FINISHED,))
        again = {MOMENT.name: None, "seed": changed(DEFAULTS, {"seed": seed}).next_seed}
        st.button("New draw", on_click=_stop, args=(again,))
        with st.container(width=240):
            row = Slider(MOMENT.name, MOMENT.label, position, MOMENT.stops, MOMENT.help)
            sliders("story_slider", [row], _stop)
        show_readings(exhibit)
    with st.container(gap="xsmall"):
        # Above the charts, where a phone shows it with the buttons.
        st.container(key="narration").markdown(exhibit.remark)
        show_charts("story", replace(exhibit, remark=""), 270)
    if playing:
        afterwards(_advance)


def _play(position: int) -> None:
    st.session_state[PLAYING] = position


def _stop(changes: dict[str, Any]) -> None:
    reached = {MOMENT.name: st.session_state.pop(PLAYING)} if PLAYING in st.session_state else {}
    to_link(reached | changes)


def _advance() -> None:
    time.sleep(max(0, SECONDS_PER_MOMENT - PAUSE_SECONDS))
    stop_if_superseded()
    st.session_state[PLAYING] += 1
    if st.session_state[PLAYING] == LAST:
        _stop({})
    st.rerun()
