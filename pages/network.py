import streamlit as st

from geonmf.ui import address
from geonmf.ui.controls import controls_and_body, on_phones
from geonmf.ui.network import (
    communities,
    fitting,
    glue,
    inputs,
    node_table,
    nodes,
    reading,
    saving,
    splits,
    trust,
)
from geonmf.ui.progress import Progress

TABS = ["Communities", "Nodes", "Links", "Choose K", "Can I trust this?", "Save and send"]

address.arrive("network")

side, body = controls_and_body()
with body:
    top, progress = st.container(key="top"), Progress()
session = inputs.current_session(progress)
with top:
    with st.container():
        reading.refusal_panel(session)
    with st.container(border=True):
        reading.reading_panel(session)
    glue.mount(session)

with side:
    inputs.input_controls(session)
    fitting.k_slider(session.shown, progress)
    with on_phones("last", "model"):
        fitting.method_picker(session.shown)
        node_table.node_table_controls(session)

with body, st.container():
    shown = fitting.fitted(session.shown, progress)
if shown:
    overview, members, links, choosing, trusted, files = body.tabs(
        TABS, key="network_tab", on_change="rerun"
    )
    if overview.open:
        with overview:
            with st.container():
                node_table.score_panel(shown.project)
            left, right = st.columns(2, gap="medium")
            with left:
                communities.network_panel(shown)
            with right:
                nodes.story_panel(shown)
                communities.community_list(shown)
            communities.mixture_panels(shown)
    if members.open:
        with members:
            left, right = st.columns([2, 3], gap="medium")
            with left:
                nodes.search_box(shown)
                nodes.story_panel(shown)
                nodes.bridge_panel(shown)
            with right:
                nodes.table_panel(shown)
    if links.open:
        with links:
            communities.link_panels(shown)
    if choosing.open:
        with choosing:
            splits.splits_panel(shown)
    if trusted.open:
        left, right = trusted.columns(2, border=True)
        with left:
            trust.prediction_panel(shown)
        with right:
            trust.twins_panel(shown)
    if files.open:
        with files:
            saving.saving_panels(shown)
