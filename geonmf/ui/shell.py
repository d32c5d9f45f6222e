"""What surrounds every page: its styles, its URL, and the work that waits until it is drawn."""

import time
from collections.abc import Callable
from typing import Any

import streamlit as st

from geonmf.ui import address
from geonmf.ui.components import glue, signal_ran
from geonmf.ui.internals import in_script_run
from geonmf.ui.upkeep import page_drawn

PAUSE_SECONDS = 0.25  # a drag sends its next value within this time
FORGOTTEN = (
    "The connection was lost, and the server has started again from this page's link. "
    "Anything that you uploaded must be loaded again."
)
_STYLE = f"<style>{glue('page.css')}</style>"


def show(page: Any, forgotten: bool) -> None:
    """Run a page that `st.navigation` chose. `forgotten`: whether the visit's state was lost."""
    waiting: list[Callable[[], object]] = []
    st.session_state["afterwards"] = waiting
    try:
        st.html(_STYLE)
        with st.container():
            page.run()
        if forgotten:  # the first run of a session cannot see which charts are on screen
            st.session_state["forgotten"] = True
            st.rerun()
        signal_ran(address.publish())
        if st.session_state.pop("forgotten", False):
            st.toast(FORGOTTEN, duration="long")
        page_drawn.set()
        if waiting:
            time.sleep(PAUSE_SECONDS)
        for work in waiting:
            stop_if_superseded()
            work()
    finally:
        waiting.clear()  # the work may hold a large graph, which the session must not keep


def afterwards(work: Callable[[], object]) -> None:
    """Do slow work once the page is drawn and the sliders rest. It should fill an `st.empty`."""
    st.session_state["afterwards"].append(work)


def send_now() -> None:
    """Wait while the server sends what is queued, and the browser starts to draw it undisturbed."""
    time.sleep(0.035)


def stop_if_superseded() -> None:
    """End this run here if a newer one has begun: Streamlit checks at each use of the state."""
    if in_script_run():  # a download is made outside any run
        st.session_state.get("afterwards")
