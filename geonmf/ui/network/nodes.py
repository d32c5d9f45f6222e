"""Nodes one by one: a search, each picked node's story, the bridges, and a table of all."""

import numpy as np
import pandas as pd
import streamlit as st

from geonmf._support.words import counted
from geonmf.evaluate.members import bridges, close_seconds, story
from geonmf.evaluate.search import search_nodes
from geonmf.files.project import Project
from geonmf.ui.controls import bound
from geonmf.ui.memory import remembered
from geonmf.ui.network.communities import listed, swatch
from geonmf.ui.network.fitting import PICKING, Shown
from geonmf.ui.text import JOINER, escaped

BRIDGES = 8
MAX_STORIES = 2  # enough for both rows of a sender and receiver
MAX_FOUND = 200
TABLE_ROWS = 15
WIDEST_INTERVAL = 0.9  # that still says something about a share


def search_box(shown: Shown) -> None:
    """A search by id or display name, which picks the nodes that it finds."""
    project = shown.project

    def search(text: str) -> None:
        text = text.replace(JOINER, "").strip()
        graph = project.graph
        ids = graph.nodes if graph.sides is None else graph.given_names
        found = search_nodes(text, ids, project.labels, count=MAX_FOUND)
        rows = found.rows[: found.exact or None]
        remark = "" if found.exact else found.remark
        if text and not found.total:
            remark = f"No node's name contains “{text}”."
        st.session_state["node search"] = text, sorted(rows.tolist()), remark
        PICKING.pick(rows.tolist())

    text, rows, remark = st.session_state.get("node search", ("", [], ""))
    if rows != shown.view.picked.tolist():  # the box names what is picked
        text = remark = ""
    st.text_input(
        "Find a node",
        placeholder="Find a node by name",
        icon=":material/search:",
        label_visibility="collapsed",
        **bound("search", text, search),
    )
    with st.container():
        if remark:
            st.caption(escaped(remark))


def story_panel(shown: Shown) -> None:
    """The story of a picked node, and a button that clears the pick."""
    project, rows = shown.project, shown.view.picked
    if project.graph.directed:  # a node has a row as a sender and one as a receiver
        n = len(project.graph.nodes) // 2
        rows = np.add.outer(np.unique(rows % n), [0, n]).ravel()
    with st.container():
        for row in rows.tolist() if len(rows) <= MAX_STORIES else ():
            st.container(border=True).markdown(_story(project, row))
        if len(rows):
            PICKING.show_status(len(project.labels))


def _story(project: Project, row: int) -> str:
    """A node's shares with their intervals, and the neighbours that pull it each way."""
    fit, graph, names = project.fit, project.graph, project.community_names
    label, node = project.labels[row], str(graph.nodes[row])
    facts = [node] * (node != label) + [counted(graph.adjacency[[row]].nnz, "neighbour")]
    if graph.sides is not None and graph.side_names[graph.sides[row]] not in node:
        facts.insert(0, graph.side_names[graph.sides[row]])
    lines = [f"**{escaped(label)}** · {escaped(', '.join(facts))}"]
    if fit.unplaced[row]:
        return f"{lines[0]}\n\nNo community reaches it, so it has the average membership."
    if (second := close_seconds(fit)[row]) >= 0:
        main = names[fit.memberships[row].argmax()]
        lines.append(f"No clear main community: “{escaped(main)}” or “{escaped(names[second])}”.")
    for pull in story(fit, graph, row):
        line = f"{swatch(project, pull.community)} {escaped(names[pull.community])} "
        line += f"**{pull.share:.0%}**"
        if pull.low is not None and pull.high is not None:
            interval = f"90% interval {pull.low:.0%} to {pull.high:.0%}"
            line += f" ({'a rough guess' if pull.high - pull.low > WIDEST_INTERVAL else interval})"
        if len(pull.neighbours):
            neighbours = listed(project.labels, pull.neighbours)
            line += f"  \n:gray[{pull.edge_share:.0%} of its edges: {neighbours}]"
        lines.append(line)
    return "\n\n".join(lines)


def bridge_panel(shown: Shown) -> None:
    """The nodes with many edges that are spread over communities."""
    project = shown.project
    names, lines = project.community_names, []
    for row in bridges(project.fit, project.graph.degrees, BRIDGES):
        shares = project.fit.memberships[row]
        parts = (f"{shares[a]:.0%} {escaped(names[a])}" for a in np.argsort(-shares)[:2])
        lines.append(f"1. **{escaped(project.labels[row])}**: {', '.join(parts)}")
    with st.container(border=True):
        st.markdown("**The nodes that bridge most** · many edges, spread over communities")
        st.markdown("\n".join(lines) or "Every node lies in one community alone.")


def table_panel(shown: Shown) -> None:
    """Every node, or the many that are picked, with its shares and the node table's columns."""
    project, rows, title = shown.project, shown.view.picked, "The picked nodes"
    if len(rows) <= MAX_STORIES:
        rows, title = np.argsort(-project.graph.degrees, kind="stable"), "Every node"
    frame = remembered("node frame", project, lambda: _rounded(project))
    key = f"nodes {id(shown.work.analysis)} {hash(rows.tobytes())}"

    def picked() -> None:
        if cells := st.session_state[key]["selection"]["cells"]:
            PICKING.pick([int(rows[cells[0][0]])])

    st.markdown(f"**{title}** · click a heading to sort, or a row for its story")
    st.dataframe(
        frame.iloc[rows],
        height=35 * min(len(rows), TABLE_ROWS) + 38,
        key=key,
        on_select=picked,
        selection_mode="single-cell",
        placeholder="",
    )


def _rounded(project: Project) -> pd.DataFrame:
    return project.to_frame().round(dict.fromkeys(["bridging", *project.community_names], 3))
