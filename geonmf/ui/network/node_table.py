"""The controls for what is known of the nodes: a table, display names, and known groups."""

from functools import partial

import streamlit as st

from geonmf._support.words import counted, shortened
from geonmf.evaluate.agreement import agreement
from geonmf.files.project import Project
from geonmf.ui.controls import bound
from geonmf.ui.network.analysis import InputData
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
            uploader("groups", "Or a file of known groups", GROUPS_HELP, ask)
            if work.node_table:
                st.button("Remove the node table", on_click=work.use_node_table, args=(None,))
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


def _colour_label(colours: dict[str, str | InputData | None], code: str) -> str:
    by = colours[code]
    words = by.title if isinstance(by, InputData) else by
    return "Nothing: the fit's colours" if words is None else shortened(words, 60)


def score_panel(project: Project) -> None:
    """How the fit agrees with the known groups, if there are any."""
    if (groups := project.groups) is None:
        return
    scores = agreement(project.fit.memberships, groups.memberships, groups.known)
    row = st.container(horizontal=True, gap="large", border=True, vertical_alignment="center")
    for label, value, meaning in (
        ("In the right group", f"{scores.same_main:.0%}", "By each node's main community."),
        ("Error against the groups", error_text(scores.error), "‖Θ̂ − Θ‖ / ‖Θ‖; 0 is perfect."),
        ("Guessing", error_text(scores.guessing), "The error of giving every node the average."),
        ("Rank correlation", f"{scores.rank_correlation:.2f}", "Spearman's, over the groups."),
    ):
        row.metric(label, value, help=meaning, width="content")
    row.caption(escaped(" ".join([f"{counted(len(groups.names), 'group')}.", *groups.notes])))
