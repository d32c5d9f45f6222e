"""Known groups, which colour the plots and give the fit a score."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st

from geonmf._support.words import counted
from geonmf.charts.palette import COLOURS
from geonmf.charts.view import View
from geonmf.errors import InputError
from geonmf.evaluate.agreement import agreement
from geonmf.files.groups import Groups, group_attributes, groups_from_attribute, read_groups
from geonmf.files.limits import APP_LIMITS
from geonmf.methods.matching import slots_against
from geonmf.ui.controls import bound
from geonmf.ui.network.loaded import Loaded
from geonmf.ui.text import escaped, figure, warn

NONE, FILE = "none", "file"  # the other choices are attributes, behind a =


def group_controls(loaded: Loaded) -> Groups | None:
    state, kept = loaded.state, loaded.kept
    if "attributes" not in state:
        state["attributes"] = group_attributes(loaded.graph)
    labels = {NONE: "None", FILE: "From a second file…"} | {f"={x}": x for x in state["attributes"]}
    chosen = kept["grouping"] if kept.get("grouping") in labels else NONE
    st.selectbox(
        "Known groups",
        list(labels),
        format_func=labels.__getitem__,
        help="They colour the nodes and score the fit. The method never sees them.",
        **bound("groups", chosen, lambda new: kept.update(grouping=new)),
    )
    if chosen == FILE:
        limit = APP_LIMITS.file_bytes // 1_000_000
        offered = st.file_uploader("A table of node, group", max_upload_size=limit)
        for file in filter(None, [offered, kept.get("groups file")]):  # or else the last good one
            read = partial(read_groups, file.getvalue(), loaded.graph.nodes, name=file.name)
            if groups := _groups(loaded, file.file_id, file.name, read):
                kept["groups file"] = file
                st.caption(f"In use: {escaped(file.name)}")
                return groups
    elif chosen != NONE:
        read = partial(groups_from_attribute, loaded.graph, labels[chosen])
        return _groups(loaded, chosen, labels[chosen], read)
    return None


def _groups(loaded: Loaded, key: str, title: str, read: Callable[..., Groups]) -> Groups | None:
    if loaded.state.get("groups", (None,))[0] != key:
        try:
            loaded.state["groups"] = key, read(limits=APP_LIMITS)
        except InputError as error:
            warn(f"The groups in {title} were not read. {error}")
            return None
    return loaded.state["groups"][1]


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
    row.caption(escaped(" ".join([f"{counted(len(groups.names), 'group')}.", *groups.notes])))
