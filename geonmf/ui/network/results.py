"""A fit to the visitor's graph: as pictures, as members by name, and as files."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from geonmf._support.arrays import Indices
from geonmf.charts.bars import membership_bars
from geonmf.charts.heatmaps import block_heatmaps
from geonmf.charts.network import network_chart
from geonmf.charts.palette import colour
from geonmf.charts.view import View
from geonmf.evaluate.members import bridges, bridging, find_nodes, purest
from geonmf.files.exports import MAIN_COLUMN, export_fit
from geonmf.report.network import network_report
from geonmf.ui.components import Card, chart_row
from geonmf.ui.controls import bound
from geonmf.ui.downloads import download
from geonmf.ui.network.communities import column_names
from geonmf.ui.network.loaded import Loaded
from geonmf.ui.panels import LINKS, pair_picker, simplex_card
from geonmf.ui.picking import Picking
from geonmf.ui.text import JOINER, escaped

PICKING = Picking("network")
LISTED = 8
MAX_FOUND = 200


def with_picks(loaded: Loaded, view: View) -> View:
    mark = loaded.state.setdefault("mark", object())
    if st.session_state.get("picked in") is not mark:  # another graph's rows mean nothing here
        st.session_state["picked in"] = mark
        PICKING.pick([])
    return replace(view, picked=PICKING.rows(len(loaded.graph.nodes)))


def search_panel(loaded: Loaded, view: View) -> None:
    """A search by name, and the picked nodes' memberships with their intervals."""

    def search(text: str) -> None:
        text = text.replace(JOINER, "").strip()
        found = find_nodes(view.fit, text, MAX_FOUND).tolist() if text else []
        loaded.state["search"] = text, sorted(found)
        PICKING.pick(found)

    text, found = loaded.state.get("search", ("", []))
    text = text if found == view.picked.tolist() else ""  # the box names what is picked
    box, status = st.columns([2, 3], vertical_alignment="center")
    box.text_input(
        "Find a node",
        placeholder="Find a node by name",
        label_visibility="collapsed",
        **bound("search", text, search),
    )
    with status:
        if text and not found:
            st.caption(f"No node's name contains “{escaped(text)}”.")
        else:
            PICKING.show_status(len(loaded.graph.nodes))
    with st.container():
        if len(rows := view.picked[:MAX_FOUND]):
            st.dataframe(_with_intervals(view, rows), height="auto" if len(rows) < 5 else 180)


def _with_intervals(view: View, rows: Indices) -> pd.DataFrame:
    fit, suffix = view.fit, ""
    cells = np.char.mod("%.2f", fit.memberships[rows])
    if fit.has_intervals:
        low, high = (np.char.mod("%.2f", end) for end in fit.intervals(0.9, rows))
        cells, suffix = cells + " (" + low + " to " + high + ")", " (90% interval)"
    return pd.DataFrame(cells, _names(view, rows), [name + suffix for name in column_names(view)])


def _names(view: View, rows: Indices) -> pd.Index:
    return pd.Index([str(view.fit.nodes[row]) for row in rows.tolist()], name="node")


def picture_panels(loaded: Loaded, view: View) -> None:
    cards = [
        simplex_card("own-simplex", view, "each node at its estimated memberships"),
        Card("own-network", partial(network_chart, view, loaded.graph.adjacency), "The network"),
    ]
    pair_picker("own", view)
    chart_row(cards, 480, PICKING.pick)
    cards = [
        Card(
            "own-bars",
            partial(membership_bars, view),
            "Memberships",
            "a bar for each node",
            width=1.5,
        ),
        Card("own-block", partial(block_heatmaps, view), LINKS),
    ]
    chart_row(cards, 380, PICKING.pick)
    for note in view.fit.notes[len(loaded.graph.notes) :]:
        st.caption(escaped(note))


def member_panels(loaded: Loaded, view: View) -> None:
    fit, degrees, names = view.fit, loaded.graph.degrees, column_names(view)
    left, right = st.columns([3, 2], border=True)
    left.markdown("**Each community's purest members**")
    lines = [
        f":color[■]{{foreground='{colour(slot)}'}} **{escaped(name)}**: "
        + (", ".join(map(escaped, _names(view, rows))) or "no node has it as its main community")
        for slot, name, rows in zip(view.slots, names, purest(fit, degrees, LISTED), strict=True)
    ]
    left.markdown("\n\n".join(lines))
    right.markdown("**The nodes that bridge most** · many edges, spread over communities")
    lines = []
    for row in bridges(fit, degrees, LISTED):
        shares = fit.memberships[row]
        parts = (f"{shares[a]:.0%} {escaped(names[a])}" for a in np.argsort(-shares)[:2])
        lines.append(f"1. **{escaped(fit.nodes[row])}**: {', '.join(parts)}")
    right.markdown("\n".join(lines) or "Every node lies in one community alone.")

    table = pd.DataFrame(fit.memberships, _names(view, np.arange(len(degrees))), names).round(3)
    main = np.where(fit.unplaced, fit.k, fit.memberships.argmax(axis=1))
    table.insert(0, MAIN_COLUMN, np.array([*names, "no evidence"])[main])
    table.insert(
        1, "total weight" if (loaded.graph.adjacency.data != 1).any() else "degree", degrees
    )
    table.insert(2, "bridging", bridging(fit, degrees).round(2))
    st.markdown("**Every node** · click a heading to sort")
    st.dataframe(table)


def download_panel(loaded: Loaded, view: View, remarks: list[str]) -> None:
    graph, names = loaded.graph, column_names(view)
    left, middle, right = st.columns(3, border=True)
    with left:
        st.markdown("**To show someone**")
        st.caption("One file with the charts, the settings and the citation. It opens offline.")
        report = partial(network_report, loaded.title, graph, replace(view, picked=view.picked[:0]))
        download("Report (HTML)", "geonmf-report.html", partial(report, remarks), loaded.is_large)
    for column, title, caption, formats in (
        (
            middle,
            "Memberships",
            "A row for each node; Refined adds 90% intervals.",
            ("CSV", "xlsx"),
        ),
        (right, "The graph", "With the memberships on its nodes, for Gephi.", ("GraphML", "GEXF")),
    ):
        with column:
            st.markdown(f"**{title}**")
            st.caption(caption)
            for label in formats:
                make = partial(export_fit, label.lower(), graph, view.fit, names)
                download(
                    f"{title} ({label})", f"memberships.{label.lower()}", make, loaded.is_large
                )
    st.caption("Each chart has its own SVG and PNG buttons, at its top right.")
