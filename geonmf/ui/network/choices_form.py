"""A form with a menu for each of a reader's keywords."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from typing import Any

import streamlit as st

from geonmf._support.words import shortened
from geonmf.files.choices import ReadingChoices
from geonmf.files.columns import Columns
from geonmf.ui.network.analysis import InputData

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


def choices_form(
    name: str,
    data: InputData,
    controls: Sequence[str],
    columns: Columns,
    on_submit: Callable[[InputData], None],
    parts: Sequence[str] = (),
    sides: Sequence[str] = (),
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

    menus = MENUS | {
        "part": ("Sheet or matrix", {None: WORKED_OUT} | {x: x for x in parts}),
        "side": ("The side that it is about", {None: WORKED_OUT} | {x: x for x in sides}),
    }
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
