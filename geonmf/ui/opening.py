"""Open settings in the Playground from a callback, so that Back returns to the page as it was.

`st.switch_page` first writes the new query over the address of the page that is being left.
"""

import json
from time import time_ns
from urllib.parse import urlencode

import streamlit as st

from geonmf.settings import Settings
from geonmf.ui import address
from geonmf.ui.components import glue

_follow = st.components.v2.component("geonmf_follow", js=glue("follow.js"), isolate_styles=False)


def open_in_playground(settings: Settings) -> None:
    """Takes effect at the next `follow`."""
    address.note_opening(settings)
    link = {"turn": str(time_ns()), "address": f"./?{urlencode(settings.to_query())}"}
    st.session_state["opening"] = json.dumps(link).encode()


def follow() -> None:
    """Call this in every run of the page, or of the fragment, that may open something."""
    if "opening" in st.session_state:
        _follow(key="follow", data=st.session_state["opening"])
