"""What was read, why a file was refused, and the controls that read it another way."""

from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from geonmf._support.words import counted
from geonmf.files.columns import Columns
from geonmf.graph.ambiguity import ChoiceNeeded
from geonmf.graph.examples import EXAMPLES
from geonmf.graph.graph import Graph
from geonmf.ui.network.analysis import Analysis, InputData
from geonmf.ui.network.choices_form import MAX_LISTED_COLUMNS, MENUS, choices_form
from geonmf.ui.network.session import Purpose, Session
from geonmf.ui.text import escaped, warn

GRAPH_CONTROLS = ["source", "target", "weight", *MENUS, "part"]
CONTROLS_BY_PURPOSE: dict[Purpose, list[str]] = {
    "open": GRAPH_CONTROLS,
    "read again": GRAPH_CONTROLS,
    "node table": ["key", "encoding", "part"],
    "groups": ["column", "encoding", "part"],
}


def reading_panel(session: Session) -> None:
    """What was read and what was done to it, with the means to read it another way."""
    work = session.shown
    graph, columns = work.analysis.graph, work.analysis.columns
    remarks = [EXAMPLES[work.example].credit] if work.example else []
    if work.example and columns.weight:
        remarks.append("Edges have weights.")
    words, button = st.columns([4, 1], vertical_alignment="center")
    components = counted(work.analysis.components, "component")
    words.markdown(f"**{escaped(work.data.title)}** · {_size(graph)}, {components}")
    words.caption(escaped(" ".join([*remarks, *graph.notes]) or "Read as it is."))

    def read_again(data: InputData) -> None:
        st.session_state["how_read"] = False
        session.ask("read again", data)

    menu = button.popover("How it is read", width="stretch", key="how_read", on_change="rerun")
    if menu.open and work.opened:
        menu.caption("A project holds the graph as it was read. To change that, upload its file.")
    elif menu.open:
        controls = ["weight", "largest_component"] if work.example else _controls_for(work.analysis)
        with menu:
            choices_form("read", work.data, controls, columns, read_again, work.analysis.parts)


def _controls_for(analysis: Analysis) -> list[str]:
    """Those that mean something for this kind of file."""
    unused = set() if len(analysis.parts) > 1 else {"part"}
    if analysis.columns.source is None:
        unused |= {"source", "target"}
    if analysis.columns.layout is None:
        unused |= {"header", "layout"}
    return [control for control in GRAPH_CONTROLS if control not in unused]


def _size(graph: Graph) -> str:
    if graph.sides is None:
        return graph.size_in_words
    counts = np.bincount(graph.sides, minlength=2).tolist()
    edges = counted(graph.edge_count, "edge")
    if graph.directed:
        return f"{counted(counts[0], 'node')} as senders and as receivers, {edges}"
    sides = " and ".join(f"{n:,} “{x}”" for n, x in zip(counts, graph.side_names, strict=True))
    return escaped(f"two-mode: {sides} nodes, {edges}")


def refusal_panel(session: Session) -> None:
    """Why a file was not read, its first rows, and the choices that may settle it."""
    if session.notice:
        warn(session.notice)
    if (refusal := session.refusal) is None:
        return
    data, error = refusal.request.data, refusal.error
    ask = partial(session.ask, refusal.request.purpose)
    readings = error.readings if isinstance(error, ChoiceNeeded) else {}
    problem = error.problem if isinstance(error, ChoiceNeeded) else error
    outcome = "not read that way" if refusal.request.purpose == "read again" else "not read"
    with st.container(border=True):
        warn(f"{data.title} was {outcome}. {problem}")
        rows = [row[:MAX_LISTED_COLUMNS] for row in refusal.rows]
        if rows:
            table = pd.DataFrame(rows).rename(columns=lambda place: f"column {place + 1}")
            st.dataframe(table, hide_index=True, row_height=26, placeholder="")
        with st.container(horizontal=True):
            for place, (words, choices) in enumerate(readings.items()):
                st.button(
                    escaped(words[:1].upper() + words[1:]),
                    key=f"reading_{place}",
                    on_click=partial(ask, data.read_with({**data.choices, **choices})),
                    type="primary",
                )
            st.button("Dismiss", on_click=session.dismiss)
        if isinstance(data.content, bytes):
            asked = not readings and (isinstance(error, ChoiceNeeded) or bool(rows))
            names = [cell.strip() for cell in rows[0]] if rows else []
            with st.expander("Read it another way", expanded=asked):
                controls = CONTROLS_BY_PURPOSE[refusal.request.purpose]
                choices_form("refused", data, controls, Columns(tuple(names)), ask)
