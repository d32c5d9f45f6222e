"""What are the communities? Their leaders, profiles and names, and the pictures of a fit."""

from collections.abc import Hashable, Sequence
from functools import partial
from itertools import compress

import numpy as np
import streamlit as st

from geonmf._support.arrays import Indices
from geonmf._support.words import counted, shortened
from geonmf.charts.bars import membership_bars
from geonmf.charts.flows import flows_chart
from geonmf.charts.heatmaps import block_heatmaps
from geonmf.charts.network import network_chart
from geonmf.charts.palette import colour
from geonmf.evaluate.attributes import names_within_side
from geonmf.evaluate.members import leaders, main_communities
from geonmf.evaluate.profiles import Profile, profiles
from geonmf.files.project import Project
from geonmf.ui.components import Card, chart_row
from geonmf.ui.memory import remembered
from geonmf.ui.network.fitting import PICKING, Shown
from geonmf.ui.network.workspace import MAX_NAME_LETTERS
from geonmf.ui.panels import chosen_simplex, pair_picker
from geonmf.ui.shell import send_now
from geonmf.ui.text import escaped

LEADERS = 8
TRAITS = 3
LABEL_LETTERS = 45
LIST_LETTERS = 140  # about two lines
PICTURE_HEIGHT = 540
MAX_UNSCROLLED = 4  # communities in the list


def network_panel(shown: Shown) -> None:
    """The drawing of the network, in which nodes can be picked."""
    drawing = network_chart(shown.view, shown.project.graph.adjacency)
    card = Card("own-network", drawing, "The network", "click a node for its story")
    chart_row([card], PICTURE_HEIGHT, PICKING.pick)
    send_now()


def community_list(shown: Shown) -> None:
    """Each community, largest first, with its leaders, its profile, and a box for its name."""
    project, k = shown.project, shown.project.fit.k
    key = shown.result, project.graph, project.label
    described, texts = remembered("profiles", key, lambda: _described(project))
    # The boxes follow the fit, so that what was typed for one community never lands on another.
    # They are not `bound`, which would overwrite one that is typed in while the page runs.
    version = id(shown.result.labelling), st.session_state.setdefault("suggestions used", 0)
    boxes = [f"name {version} {a}" for a in range(k)]

    def rename(community: int) -> None:
        shown.work.rename(shown.result, community, st.session_state[boxes[community]])

    def take_suggestions() -> None:
        st.session_state["suggestions used"] += 1
        for a, name in enumerate(shown.work.project(shown.result).names):
            if not name:
                shown.work.rename(shown.result, a, described[a].suggested_name)

    with st.container(horizontal=True, vertical_alignment="center"):
        hint = "names not saved yet" if shown.work.has_unsaved_names else "type to name"
        st.markdown(f"**{counted(k, 'community', 'communities')}** · {hint}", width="stretch")
        st.button("Use the suggestions", on_click=take_suggestions, disabled=all(project.names))
    with st.container(
        height=PICTURE_HEIGHT if k > MAX_UNSCROLLED else "content",
        border=False,
        key="community_list",
    ):
        for a, profile in enumerate(described):
            with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
                st.markdown(f"{swatch(project, a)} **{a + 1}**", width=44)
                st.text_input(
                    f"Name of community {a + 1}",
                    project.names[a],
                    key=boxes[a],
                    max_chars=MAX_NAME_LETTERS,
                    placeholder=profile.suggested_name,
                    autocomplete="off",
                    label_visibility="collapsed",
                    on_change=partial(rename, a),
                )
                st.caption(f"{profile.size:.0%}", width=36, text_alignment="right")
            st.markdown(texts[a])


def swatch(project: Project, community: int) -> str:
    """A square in the community's colour, as Markdown."""
    return f":color[■]{{foreground='{colour(project.colours[community])}'}}"


def listed(labels: Sequence[Hashable], rows: Indices) -> str:
    """As many of these nodes' names as fit in two lines, as Markdown."""
    names = [shortened(labels[row], LABEL_LETTERS) for row in rows.tolist()]
    room = np.cumsum([len(name) + 3 for name in names]) <= LIST_LETTERS
    return " · ".join(map(escaped, compress(names, room)))


def _described(project: Project) -> tuple[list[Profile], list[str]]:
    """Each community's profile, and that with its leaders as Markdown."""
    fit, graph = project.fit, project.graph
    described = profiles(fit, graph, project.labels)
    members = np.bincount(main_communities(fit) + 1, minlength=fit.k + 1)[1:].tolist()
    labels = names_within_side(graph, project.label)
    lines: list[list[str]] = [[] for _ in described]
    for side in (None,) if graph.sides is None else (0, 1):
        title = "" if side is None else f"*{escaped(graph.side_names[side])}:* "
        for a, rows in enumerate(leaders(fit, graph.degrees, LEADERS, side=side)):
            lines[a] += [title + listed(labels, rows)] * bool(len(rows))
    for a, profile in enumerate(described):
        facts = [counted(members[a], "member"), *profile.traits[:TRAITS]]
        lines[a].append(f":gray[{'; '.join(map(escaped, facts))}]")
    return described, ["  \n".join(text) for text in lines]


def mixture_panels(shown: Shown) -> None:
    """The simplex and the membership bars, and the method's notes."""
    view = shown.view
    simplex, bars = partial(chosen_simplex, view), partial(membership_bars, view)
    cards = [
        Card("own-simplex", simplex, "The simplex", "each node at its estimated memberships"),
        Card("own-bars", bars, "Memberships", "a bar for each node"),
    ]
    chart_row(cards, 480, PICKING.pick)
    pair_picker("own", view)
    for note in view.fit.notes:
        if note not in shown.project.graph.notes:
            st.caption(escaped(note))


def link_panels(shown: Shown) -> None:
    """The observed flows beside B̂, which is easily taken for them."""
    view, graph = shown.view, shown.project.graph
    cards = [
        Card(
            "own-flows",
            flows_chart(view, graph),
            "Observed flows",
            "where the edges are",
            "Edges counted by the main communities of their two ends. Read traffic here.",
        ),
        Card(
            "own-block",
            block_heatmaps(view),
            "Fitted rates B̂",
            "between pure nodes",
            "The model's chance of an edge between two pure nodes, over the largest. It can be 0 "
            "under heavy traffic, which the model puts down to nodes that belong to both.",
        ),
    ]
    chart_row(cards, 480 if view.fit.k <= 12 else 640)
