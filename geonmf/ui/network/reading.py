"""The card that says what was read, and the means to read it another way."""

from dataclasses import replace
from typing import Any

import streamlit as st

from geonmf._support.words import counted
from geonmf.graph.examples import EXAMPLES
from geonmf.ui.controls import bound
from geonmf.ui.network.loaded import Loaded
from geonmf.ui.network.source import read_again
from geonmf.ui.text import escaped


def reading_panel(loaded: Loaded) -> None:
    """What was read and what was done to it, with the means to read it another way."""
    graph = loaded.graph
    words, button = st.columns([4, 1], vertical_alignment="center")
    counts = f"{graph.size_in_words}, {counted(loaded.components, 'component')}"
    remarks = [EXAMPLES[loaded.example].credit] if loaded.example else []
    if loaded.example and loaded.columns.names and loaded.reading.weighted:
        remarks.append("Edges have weights.")
    words.markdown(f"**{escaped(loaded.title)}** · {counts}")
    words.caption(escaped(" ".join([*remarks, *graph.notes]) or "Read as it is."))
    with button.popover("How it is read", width="stretch"):
        _reading_controls(loaded)


def _reading_controls(loaded: Loaded) -> None:
    columns, reading = loaded.columns, loaded.reading

    def want(**changes: Any) -> None:
        read_again(replace(reading, **changes))

    if columns.source is not None and columns.target is not None:
        ends = columns.source, columns.target

        def choose_end(place: int, name: str) -> None:
            other = ends[place] if name == ends[1 - place] else ends[1 - place]
            want(columns=(other, name) if place else (name, other))

        st.toggle(
            "The first row names the columns",
            **bound(
                "header", columns.header, lambda on: want(header=on, columns=None, weight=None)
            ),
        )
        st.selectbox("Source", columns.names, **bound("from", ends[0], lambda x: choose_end(0, x)))
        st.selectbox("Target", columns.names, **bound("to", ends[1], lambda x: choose_end(1, x)))
    if others := [name for name in columns.names if name not in (columns.source, columns.target)]:
        st.selectbox(
            "Weight",
            ["", *others],
            format_func=lambda name: name or "None: every edge counts the same",
            **bound(
                "weight",
                columns.weight or "",
                lambda name: want(weight=name or None, weighted=bool(name)),
            ),
        )
    st.toggle(
        "Keep only the largest component",
        **bound("largest", reading.largest_component, lambda on: want(largest_component=on)),
    )
