"""A menu of the situations that the lessons study."""

import streamlit as st

from geonmf.teaching.catalogue import presets
from geonmf.ui import address
from geonmf.ui.controls import bound


def preset_picker() -> None:
    """Replaces the visitor's settings with a preset, and names the preset that they are on."""
    known, settings = presets(), address.settings()
    current = next((name for name, preset in known.items() if preset == settings), None)

    def use(name: str | None) -> None:
        if name:
            address.use_settings(known[name])

    st.selectbox(
        "Preset",
        list(known),
        index=None,
        required=True,
        placeholder="Try a preset",
        label_visibility="collapsed",
        **bound("preset", current, use),
    )
