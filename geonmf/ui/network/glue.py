"""The page's own styles, and the two things that only the browser can do for it."""

import json
from importlib.resources import files

import streamlit as st

from geonmf.ui.network.session import Session

_glue = st.components.v2.component(
    "geonmf_network",
    js=(files(__package__) / "glue.js").read_text(encoding="utf-8"),
    css=(files(__package__) / "glue.css").read_text(encoding="utf-8"),
    isolate_styles=False,
)


def mount(session: Session) -> None:
    """Ask before a tab with unsaved names closes, and scroll up to a new refusal."""
    data = {
        "unsaved": session.has_unsaved_names,
        "refusal": session.refusal and id(session.refusal),
    }
    _glue(key="network_glue", data=json.dumps(data).encode())
