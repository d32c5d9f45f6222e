"""Known groups, which colour the plots and give the fit a score."""

from dataclasses import replace

import numpy as np
import streamlit as st

from geonmf.charts.palette import COLOURS
from geonmf.charts.view import View
from geonmf.errors import InputError
from geonmf.evaluate.agreement import agreement
from geonmf.files.groups import Groups, group_attributes, groups_from_attribute, read_groups
from geonmf.files.limits import APP_LIMITS
from geonmf.matching import slots_against
from geonmf.ui.controls import bound
from geonmf.ui.network.source import Loaded
from geonmf.ui.text import escaped, figure, warn

NONE, FILE = -2, -1  # the other choices are attributes, by position


def group_controls(loaded: Loaded) -> Groups | None:
    state, graph = loaded.state, loaded.graph
    if "attributes" not in state:
        state["attributes"] = group_attributes(graph)
    labels = {NONE: "None", **dict(enumerate(state["attributes"])), FILE: "From a second file…"}
    chosen = st.selectbox(
        "Known groups",
        list(labels),
        format_func=labels.__getitem__,
        help="They colour the nodes and score the fit. The method never sees them.",
        **bound("groups", state.get("grouping", NONE), lambda new: state.update(grouping=new)),
    )
    file = None
    if chosen == FILE:
        file = st.file_uploader(
            "A table of node, group", max_upload_size=APP_LIMITS.file_bytes // 1_000_000
        )
    kept_key, groups = state.get("groups", (None, None))
    key = file.file_id if file else chosen
    if chosen == NONE or (chosen == FILE and file is None):
        return groups if chosen == FILE and isinstance(kept_key, str) else None
    try:
        if key != kept_key:
            groups = (
                read_groups(file.getvalue(), graph.nodes, name=file.name, limits=APP_LIMITS)
                if file
                else groups_from_attribute(graph, labels[chosen], APP_LIMITS)
            )
            state["groups"] = key, groups
    except InputError as error:
        warn(f"The groups were not read. {error}")
    return groups


def tinted(view: View, groups: Groups) -> View:
    """Nodes in their groups' colours. A group takes the colour of the community most like it."""
    order, slots = slots_against(groups.memberships, view.estimate)
    tint = np.zeros((len(groups.known), max(slots) + 1))
    tint[:, slots] = groups.memberships[:, order]
    legend = {slot: groups.names[group] for slot, group in zip(slots, order, strict=True)}
    return replace(view, tint=tint, legend=legend if len(legend) <= len(COLOURS) else {})


def score_panel(view: View, groups: Groups) -> None:
    scores = agreement(view.fit.memberships, groups.memberships, groups.known)
    row = st.container(horizontal=True, gap="large", border=True)
    for label, value, meaning in (
        ("In the right group", f"{scores.same_main:.0%}", "By each node's main community."),
        ("Error against the groups", figure(scores.error), "‖Θ̂ − Θ‖ / ‖Θ‖, where 0 is perfect."),
        ("Guessing", figure(scores.guessing), "The error of giving every node the average."),
        ("Rank correlation", f"{scores.rank_correlation:.2f}", "Spearman's, over the groups."),
    ):
        row.metric(label, value, help=meaning, width="content")
    row.caption(escaped(" ".join([f"{len(groups.names)} groups.", *groups.notes])))
