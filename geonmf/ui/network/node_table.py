"""The controls for what is known of the nodes: a table, display names, and known groups."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from geonmf._support.words import counted, shortened
from geonmf.evaluate.agreement import agreement
from geonmf.files.columns import Columns
from geonmf.files.limits import APP_LIMITS
from geonmf.files.project import Project
from geonmf.files.reading import parse_file, read_columns
from geonmf.graph.graph import Graph
from geonmf.ui.controls import bound
from geonmf.ui.memory import remembered
from geonmf.ui.network.analysis import InputData
from geonmf.ui.network.choices_form import choices_form
from geonmf.ui.network.inputs import uploader
from geonmf.ui.network.session import Purpose, Session
from geonmf.ui.text import error_text, escaped

TABLE_HELP = (
    "A column of node ids, and any others. They can give display names, describe each community, "
    "and colour or score the fit. The method never sees them."
)
GROUPS_HELP = "Rows of node, group or node, group, weight; or a community on each line."


def node_table_controls(session: Session) -> None:
    """Uploads of a node table and of known groups, and what their columns are used for."""
    work = session.shown

    def ask(purpose: Purpose, file: InputData) -> None:
        st.session_state["node_table"] = False  # to make room for what the file brings
        session.ask(purpose, file)

    menu = st.expander("Add a node table", key="node_table", on_change="rerun")
    if menu.open:
        with menu:
            uploader("node table", "A table of nodes", TABLE_HELP, ask)
            if work.node_table:
                _joining_form(work.node_table, work.graph, partial(ask, "node table"))
                st.button("Remove the node table", on_click=work.use_node_table, args=(None,))
            uploader("groups", "Or a file of known groups", GROUPS_HELP, ask)
    with st.container():
        title = [f"{work.node_table.title}:"] if work.node_table else []
        if notes := [*title, *work.table_notes]:
            st.caption(escaped(" ".join(notes)))

    # A menu holds its options as text, so a mark keeps a column apart from the other choices.
    columns = {f"={name}": name for name in work.graph.attributes}
    if columns:
        options: dict[str, str | None] = {"ids": None, **columns}
        st.selectbox(
            "Display names",
            list(options),
            format_func=lambda code: options[code] or "The nodes' ids",
            **bound(
                "label",
                f"={work.label}" if work.label in columns.values() else "ids",
                lambda code: setattr(work, "label", options[code]),
            ),
        )
    if columns or work.groups_file:
        files = {"file": work.groups_file} if work.groups_file else {}
        colours: dict[str, str | InputData | None] = {"none": None, **files, **columns}
        chosen = next((code for code, by in colours.items() if by == work.colour_by), "none")
        st.selectbox(
            "Colour and score by",
            list(colours),
            format_func=partial(_colour_label, colours),
            help="Known groups colour the nodes and score the fit. The method never sees them.",
            **bound("groups", chosen, lambda code: work.colour(colours[code])),
        )


def _joining_form(table: InputData, graph: Graph, join: Callable[[InputData], None]) -> None:
    """The choices that join the same table another way."""
    headings, sheets = remembered("node table's layout", table, lambda: _headings_and_sheets(table))
    two_mode = graph.sides is not None and not graph.directed
    controls = ["key", *["side"] * two_mode, "part" if sheets else "encoding"]
    choices_form("join", table, controls, Columns(headings), join, sheets, graph.side_names)


def _headings_and_sheets(table: InputData) -> tuple[tuple[str, ...], tuple[str, ...]]:
    assert isinstance(table.content, bytes)
    reading = {name: x for name, x in table.choices.items() if name in ("part", "encoding")}
    reading |= {"name": table.title, "limits": APP_LIMITS}
    return tuple(read_columns(table.content, **reading)), parse_file(table.content, **reading).parts


def _colour_label(colours: dict[str, str | InputData | None], code: str) -> str:
    by = colours[code]
    words = by.title if isinstance(by, InputData) else by
    return "Nothing: the fit's colours" if words is None else shortened(words, 60)


def score_panel(project: Project) -> None:
    """How the fit agrees with the known groups, if there are any."""
    if (groups := project.groups) is None:
        return
    scores = agreement(project.fit.memberships, groups.memberships, groups.known)
    card = st.container(border=True, gap=None)
    row = card.container(horizontal=True, gap="medium")
    for label, value, meaning in (
        ("In the right group", f"{scores.same_main:.0%}", "By each node's main community."),
        ("Error against the groups", error_text(scores.error), "‖Θ̂ − Θ‖ / ‖Θ‖; 0 is perfect."),
        ("Guessing", error_text(scores.guessing), "The error of giving every node the average."),
        ("Rank correlation", f"{scores.rank_correlation:.2f}", "Spearman's, over the groups."),
    ):
        row.metric(label, value, help=meaning, width="content")
    card.caption(escaped(" ".join([f"{counted(len(groups.names), 'group')}.", *groups.notes])))
