"""What was read, why a file was refused, and the controls that read it another way."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from geonmf._support.words import counted, shortened
from geonmf.files.choices import ReadingChoices
from geonmf.files.columns import Columns
from geonmf.graph.ambiguity import ChoiceNeeded
from geonmf.graph.examples import EXAMPLES
from geonmf.graph.graph import Graph
from geonmf.ui.network.analysis import Analysis, InputData
from geonmf.ui.network.session import Purpose, Session
from geonmf.ui.text import escaped, warn

WORKED_OUT = "Worked out"
NO_WEIGHT = -1  # in place of a column's position
MAX_LISTED_COLUMNS = 50
DEFAULT_CHOICES = asdict(ReadingChoices())

# Each keyword of the readers: its label, and the values that it can have, in words.
MENUS: dict[str, tuple[str, dict[Any, str]]] = {
    "directed": ("Direction", {False: "Ignored", True: "Senders against receivers"}),
    "mutual": ("A pair listed both ways", {"max": "The larger weight", "sum": "The sum"}),
    "two_mode": ("Kinds of node", {None: WORKED_OUT, False: "One", True: "Two (two-mode)"}),
    "largest_component": ("Components", {False: "All", True: "Only the largest"}),
    "header": ("The first row", {None: WORKED_OUT, True: "Names the columns", False: "Is data"}),
    "layout": (
        "The table is",
        {
            None: WORKED_OUT,
            "edges": "An edge on each row",
            "matrix": "A matrix",
            "neighbors": "Each node, then its neighbours",
        },
    ),
    "encoding": ("Encoding", {"utf-8": "UTF-8", "cp1252": "Windows-1252", "utf-16": "UTF-16"}),
}
COLUMN_LABELS = {
    "source": "Source",
    "target": "Target",
    "weight": "Weight",
    "key": "The nodes' ids",
    "column": "The groups",
}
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
            _choices_form("read", work.data, controls, columns, read_again, work.analysis.parts)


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
                _choices_form("refused", data, controls, Columns(tuple(names)), ask)


def _choices_form(
    name: str,
    data: InputData,
    controls: Sequence[str],
    columns: Columns,
    on_submit: Callable[[InputData], None],
    parts: Sequence[str] = (),
) -> None:
    """A control for each choice, showing the file's own. Nothing happens until it is sent."""
    present = _as_controls(data.choices)
    # The keys follow the file, so that no other file's choices are left in the widgets.
    keys = {control: f"{name} {control} {id(data)}" for control in controls}

    def submitted() -> None:
        chosen = {control: st.session_state[key] for control, key in keys.items()}
        for end in {"source", "target"} & chosen.keys():
            if chosen[end] is None and (chosen["source"], chosen["target"]) != (None, None):
                found = getattr(columns, end)  # the other end was changed, and this one stays
                chosen[end] = columns.names.index(found) if found else int(end == "target")
        on_submit(data.read_with(_as_choices(present | chosen)))

    menus = MENUS | {"part": ("Sheet or matrix", {None: WORKED_OUT} | {x: x for x in parts})}
    with st.form(name, border=False):
        row = st.container(horizontal=True)
        for control, key in keys.items():
            value = present.get(control)
            label, options = menus.get(control) or _column_menu(control, columns, value)
            options = {**options, value: options.get(value, str(value))}
            row.selectbox(
                label,
                list(options),
                list(options).index(value),
                options.__getitem__,
                key,
                placeholder=options[value] if value is None else WORKED_OUT,
                accept_new_options=control in ("encoding", "part"),
                width=200,
            )
        st.form_submit_button("Read it this way", on_click=submitted, type="primary")


def _column_menu(control: str, columns: Columns, value: Any) -> tuple[str, dict[Any, str]]:
    """A graph's columns are chosen by position, since its header may change with them."""
    found = getattr(columns, control, None) if value is None else None
    options: dict[Any, str] = {None: f"{WORKED_OUT}: {found}" if found else WORKED_OUT}
    if control == "weight":
        options[NO_WEIGHT] = "None: all edges alike"
    for place, name in enumerate(columns.names[:MAX_LISTED_COLUMNS]):
        options[name if control == "key" else place] = f"{place + 1}: {shortened(name, 40)}"
    return COLUMN_LABELS[control], options


def _as_controls(choices: Mapping[str, Any]) -> dict[str, Any]:
    values = DEFAULT_CHOICES | dict(choices)
    values["source"], values["target"] = values.pop("columns") or (None, None)
    return values if values.pop("weighted") else values | {"weight": NO_WEIGHT}


def _as_choices(controls: Mapping[str, Any]) -> dict[str, Any]:
    """The keywords that differ from the readers' defaults."""
    choices = dict(controls)
    if (ends := (choices.pop("source"), choices.pop("target"))) != (None, None):
        choices["columns"] = ends
    if choices["weight"] == NO_WEIGHT:
        choices |= {"weight": None, "weighted": False}
    return {name: value for name, value in choices.items() if value != DEFAULT_CHOICES.get(name)}
