import streamlit as st

from geonmf.ui import address
from geonmf.ui.controls import controls_and_body, on_phones
from geonmf.ui.network import communities, groups, reading, results, source, trust
from geonmf.ui.progress import Progress
from geonmf.ui.text import warn

address.arrive("network")

side, body = controls_and_body()
with body:
    read_place = st.container(border=True)
    progress = Progress()
with side:
    loaded = source.source_controls(progress)
with read_place:
    reading.reading_panel(loaded)

choice = communities.suggestion(loaded, progress)
with side:
    k = communities.k_slider(loaded, choice)
    with (more := on_phones("last", "model")):
        communities.evidence_panel(choice, k)
        method = communities.method_picker()
        known = groups.group_controls(loaded)

with body:
    with st.container():
        view = communities.fitted_view(loaded, k, method, progress)
        doubts = communities.doubts(view, choice) if view else []
        if doubts:
            warn(" ".join(doubts))
        if view and known:
            groups.score_panel(view, known)
            view = groups.tinted(view, known)
    if view:
        view = results.with_picks(loaded, view)
        titles = ["Picture", "Members", "Can I trust this?", "Download"]
        picture, members, trusted, files = st.tabs(titles, key="network_tab", on_change="rerun")
        if picture.open:
            with picture:
                results.search_panel(loaded, view)
                results.picture_panels(loaded, view)
        if members.open:
            with members:
                results.member_panels(loaded, view)
        if trusted.open:
            with trusted:
                trust.trust_panels(loaded, view.fit)
        if files.open:
            with files:
                results.download_panel(loaded, view, [*doubts, choice.summary])
        with more:
            communities.name_controls(loaded, view)
