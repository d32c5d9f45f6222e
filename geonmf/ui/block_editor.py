"""A table in which B and the communities' sizes are seen and edited, cell by cell."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from geonmf.errors import InputError
from geonmf.model.shapes import EQUAL, SHAPES
from geonmf.model.twin import NO_TWIN
from geonmf.settings import CONTROLS, Settings
from geonmf.ui.controls import bound
from geonmf.ui.limits import MAX_APP_COMMUNITIES
from geonmf.ui.text import warn

SIZE = "Size"
WIDTHS = 26, 58, 46  # of the index, the size and a cell: K = 3 fits in the column of controls


def block_editor(settings: Settings, on_change: Callable[[dict[str, Any]], None]) -> None:
    """A menu of B's classic shapes, above the table. `on_change` gets the controls that change."""
    if settings.k > MAX_APP_COMMUNITIES:
        st.caption(f"The table shows up to {MAX_APP_COMMUNITIES} communities.")
        return
    table, plain = table_of(settings), Settings(k=settings.k, block=settings.block)
    named = settings.block in SHAPES and np.array_equal(settings.block_matrix, plain.block_matrix)

    def use_shape(name: str) -> None:
        on_change(changes_for(settings, table) | {"block": name, "beta_min": 1, "cross": 0})

    def use_edits() -> None:
        edited = table.copy()
        for row, column, value in _new_edits(table):
            edited.loc[row, column] = value
            if column != SIZE:
                edited.loc[column, row] = value
        try:
            changes = changes_for(settings, edited)
        except InputError as error:
            st.session_state["block_problem"] = str(error)
        else:
            on_change(changes)

    st.selectbox(
        CONTROLS["block"].label,
        list(SHAPES),
        index=None,
        required=True,
        format_func=lambda name: SHAPES[name].label,
        placeholder="Your own B",
        label_visibility="collapsed",
        **bound("shape", settings.block if named else None, use_shape),
    )
    st.caption(SHAPES[settings.block].summary if named else "Choose a shape to start again.")
    # Streamlit lays a table's edits over any new data, until its key changes. A new key loses the
    # keyboard's focus, so take one only when an edit no longer holds.
    if any(_new_edits(table)):
        st.session_state["block_tables"] = st.session_state.get("block_tables", 0) + 1
    number = partial(st.column_config.NumberColumn, required=True, min_value=0, format="%.3g")
    columns = {name: number(width=WIDTHS[2], max_value=1) for name in table}
    columns[SIZE] = number(width=WIDTHS[1])
    columns["_index"] = st.column_config.Column(width=WIDTHS[0], disabled=True)
    st.data_editor(
        table,
        key=_table_key(),
        on_change=use_edits,
        column_config=columns,
        height="content",
        alt="Each community's relative size, and its row of B",
    )
    if problem := st.session_state.pop("block_problem", None):
        warn(problem)
    st.caption(
        "Pure nodes of two communities are joined with chance ρ times their cell. "
        + ("Teams do not use B." if settings.teams_per_node else "Type in a cell to change it.")
    )


def table_of(settings: Settings) -> pd.DataFrame:
    """A row for each community: its relative size, then its row of B."""
    names = [str(number) for number in range(1, settings.k + 1)]
    sizes = settings.relative_sizes * (settings.k if settings.sizes == EQUAL else 1)
    table = pd.DataFrame(np.column_stack([sizes, settings.block_matrix]), names, [SIZE, *names])
    return table.map(lambda value: float(f"{value:.4g}"))


def changes_for(settings: Settings, table: pd.DataFrame) -> dict[str, Any]:
    """The controls to set so that the settings give this table, or an InputError.

    The sliders that acted on an edited part are reset, since the table includes their effect. A
    twin becomes a plain B and sizes.
    """
    edited, twin = table != table_of(settings), settings.twin != NO_TWIN
    changes: dict[str, Any] = {}
    if twin or edited[SIZE].any():
        changes |= {"sizes": EQUAL if (table[SIZE] == 1).all() else table[SIZE], "imbalance": 1}
    if twin or edited.drop(columns=SIZE).any(axis=None):
        changes |= {"block": table.drop(columns=SIZE), "beta_min": 1, "cross": 0, "twin": NO_TWIN}
    return {name: CONTROLS[name].checked(name, value) for name, value in changes.items()}


def _table_key() -> str:
    return f"block_table_{st.session_state.get('block_tables', 0)}"


def _new_edits(table: pd.DataFrame) -> Iterator[tuple[str, str, float]]:
    """(row, column, value) for each cell that the browser holds and the table does not."""
    for position, cells in st.session_state.get(_table_key(), {}).get("edited_rows", {}).items():
        row = str(int(position) + 1)
        for column, value in cells.items():
            if table.get(column, {}).get(row) != value:
                yield row, column, value
