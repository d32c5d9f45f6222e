"""Panels that show a run, shared by the pages."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from math import isfinite

import streamlit as st

from geonmf.charts.chart import Chart
from geonmf.charts.heatmaps import adjacency_heatmap, block_heatmaps, membership_heatmaps
from geonmf.charts.network import network_chart
from geonmf.charts.simplex import community_pairs, simplex_chart
from geonmf.charts.spectrum import spectrum_chart
from geonmf.charts.view import View, node_order, view_of
from geonmf.errors import FitError
from geonmf.evaluate.floor import NO_FLOOR_WITH_TEAMS
from geonmf.evaluate.scores import guessing_error
from geonmf.methods import METHODS
from geonmf.methods.matching import widened
from geonmf.run import Run
from geonmf.run.diagnosis import diagnose, lacks_pure_nodes
from geonmf.run.spectrum import spectrum
from geonmf.settings import Settings
from geonmf.ui import address
from geonmf.ui.components import Card, chart_row
from geonmf.ui.controls import bound
from geonmf.ui.memory import known, remembered
from geonmf.ui.picking import Picking
from geonmf.ui.runs import graph_settings, run_for
from geonmf.ui.shell import afterwards, send_now
from geonmf.ui.text import error_text, escaped, warn
from geonmf.ui.workers import floor_for

PICKING = Picking("simulation")
FLOOR_HELP = (
    "The error of the best possible estimate of each node, given everything else about the model. "
    "No method beats it on average."
)


def verdict_panel(run: Run, name: str = "main", reason: str = "") -> None:
    """The recovery error between the floor and guessing, and why it is what it is.

    A `reason` replaces the diagnosis, where the page knows of a cause that the run does not.
    """
    if run.scores is None:
        warn(reason or diagnose(run))
        return
    error, settings = run.scores.error, run.settings
    row = st.container(horizontal=True, gap="medium")
    row.metric(
        "Recovery error",
        error_text(error),
        help="‖Θ̂ − Θ‖ / ‖Θ‖, with the communities in their best order. 0 is perfect.",
        width="content",
    )
    row.metric(
        "Guessing",
        error_text(guessing_error(run.sample.memberships)),
        help="The error of giving every node the average membership.",
        width="content",
    )
    floor_place, graph = row.empty(), graph_settings(settings)
    words = row.container(width="stretch", gap=None, key=f"why_{name}")
    words.markdown(escaped(reason or diagnose(run)))
    parts_place = words.empty()

    def show_floor(value: str, remark: str) -> None:
        floor_place.metric("Bayes floor", value, help=FLOOR_HELP, width=100)
        parts_place.caption(remark)

    def show_found(floor: float) -> None:
        if isfinite(floor):
            show_floor(error_text(floor), "" if reason else _whose_error(run, error, floor))
        else:
            show_floor("none", "The floor could not be found: the server may be short of memory.")

    if settings.noise_free:
        show_found(0)
    elif settings.teams_per_node:
        show_floor("none", NO_FLOOR_WITH_TEAMS)
    elif (floor := known("floor", graph)) is not None:
        show_found(floor)
    else:
        show_floor("…", "Finding the floor…")
        afterwards(lambda: show_found(remembered("floor", graph, lambda: floor_for(graph))))


def _whose_error(run: Run, error: float, floor: float) -> str:
    """The error in parts: the floor, what the method adds at the true K, and a wrong K's."""
    settings = run.settings
    given = "The method is given P, with no noise. " * settings.noise_free
    if lacks_pure_nodes(run.sample):
        return f"{given}The floor is told where the corners are, which no method can see here."
    at_true_k = error
    if settings.fitted_k not in (None, settings.k):
        scores = run_for(replace(settings, fitted_k=None)).scores
        if scores is None or scores.error >= error:
            return f"{given}Here the method does no better with the true K."
        at_true_k = scores.error
    # Rounded first, so that the parts shown add up.
    floor, at_true_k, error = (round(x, 3) for x in (min(floor, at_true_k), at_true_k, error))
    if floor == error:
        return f"{given}All of the error is the data's: no method does better on average."
    data, method = f"{floor:.3f} is the data's", f"{at_true_k - floor:.3f} the method's"
    if at_true_k == error:
        return f"{given}Of the error, {data} and {method}."
    return f"{given}Of the error, {data}, {method} and {error - at_true_k:.3f} the wrong K's."


def chosen_simplex(view: View) -> Chart:
    """The simplex, or the triangle of the pair in the URL."""
    pair = community_pairs(view.fit.k).get(address.page_values().get("pair", ""))
    return simplex_chart(view, pair)


def pair_picker(name: str, view: View) -> None:
    """Above K = 4, offers the simplex as a triangle of any two communities against the rest."""
    if not (pairs := community_pairs(view.fit.k)):
        return
    names = [view.name(community) for community in view.community_ids]
    chosen = address.page_values().get("pair", "")
    labels = {"": "The simplex: all communities, on a polygon"} | {
        code: f"The simplex: {names[a]} and {names[b]} against the rest"
        for code, (a, b) in pairs.items()
    }
    st.selectbox(
        "View of the simplex",
        list(labels),
        format_func=labels.__getitem__,
        label_visibility="collapsed",
        width=400,
        **bound(
            f"{name}_pair",
            chosen if chosen in pairs else "",
            lambda code: address.change_page_values({"pair": code or None}),
        ),
    )


def run_view(run: Run) -> View:
    """The run as its charts show it, with the visitor's picked nodes."""
    return view_of(run, PICKING.rows(run.settings.n))


def node_panel(n: int, views: Iterable[View]) -> None:
    """A box that picks a node by its number, and that node's true and estimated rows as text.

    `views` are of one graph. They are only read when one node is picked.
    """
    picked = PICKING.rows(n).tolist()
    node = picked[0] if len(picked) == 1 else None
    st.number_input(
        "Pick a node by its number",
        0,
        n - 1,
        value=None,
        placeholder="Pick a node by number",
        label_visibility="collapsed",
        width=300,
        **bound("node", node, lambda row: PICKING.pick([row])),
    )
    if node is not None and (shown := list(views)):
        st.container(key="node_table").markdown(_node_table(node, shown))
    if picked:
        PICKING.show_status(n)


def _node_table(node: int, views: Sequence[View]) -> str:
    widest = max(views, key=lambda view: view.width)
    columns = [widest.reference, *(widened(view.estimate, widest.width) for view in views)]
    methods = (escaped(METHODS[view.fit.method].label) for view in views)
    lines = [["Community", "True", *(methods if len(views) > 1 else ["Estimated"])]]
    lines.append(["---"] * len(lines[0]))
    lines += [
        [widest.name(a), *(f"{column[node, a]:.2f}" for column in columns)]
        for a in range(widest.width)
    ]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def recovery_panels(settings: Settings, name: str = "main") -> None:
    """The verdict, the simplex and the heatmaps of these settings.

    The charts are sent before the verdict above them, so that it does not hold them up.
    """
    panel = st.container()
    verdict = panel.container(border=True)
    run = run_for(settings)
    if run.fit:
        view = run_view(run)
        simplex, heatmaps = chosen_simplex(view), membership_heatmaps(view)
        placed = "placed by the estimate, coloured by the truth"
        cards = [
            Card(f"{name}-simplex", simplex, "The simplex", placed, width=1.2),
            Card(f"{name}-memberships", heatmaps, "Memberships", "a column for each node"),
        ]
        with panel:
            chart_row(cards, 600 if view.fit.k <= 4 else 560, PICKING.pick)
            if name == "rival" or not settings.rival:  # a rival's fit is pause enough
                send_now()
            pair_picker(name, view)
    with verdict:
        verdict_panel(run, name)


def graph_panels(run: Run) -> None:
    """The graph's matrix and its spectrum. Each is made only while on screen."""
    settings, sample = run.settings, run.sample
    key = replace(graph_settings(settings), noise_free=settings.noise_free)

    def matrix() -> Chart:
        network = sample.noise_free() if settings.noise_free else sample.as_graph()
        order, picked = node_order(sample.memberships), PICKING.rows(settings.n)
        return adjacency_heatmap(network, order, picked, "nodes, by true community")

    def eigenvalues() -> Chart:
        return spectrum_chart(remembered("spectrum", key, lambda: spectrum(key, sample)))

    title = "The edge probabilities P" if settings.noise_free else "The adjacency matrix"
    cards = [
        Card("adjacency", matrix, title, "sorted"),
        Card("spectrum", eigenvalues, "The spectrum", "K eigenvalues should clear the noise"),
    ]
    try:
        chart_row(cards)
    except FitError as error:
        warn(error)


def estimate_panels(run: Run, name: str = "main") -> None:
    """B̂, ρ̂ and a drawing of the network, each under the name of its method."""
    if run.fit is None or run.scores is None:
        return
    sample, by = run.sample, f"by {METHODS[run.settings.method].label}"
    errors = (
        f"Error of B̂: {error_text(run.scores.block_error)}. ρ̂ = {run.fit.rho:.3g} against "
        f"ρ = {sample.rho:.3g}, an error of {run.scores.rho_error:.1%}."
    )

    def block() -> Chart:
        return block_heatmaps(run_view(run), sample.block)

    def network() -> Chart:
        return network_chart(run_view(run), sample.adjacency)

    cards = [
        Card(f"{name}-block", block, "Links between communities", f"estimated {by}", errors),
        Card(f"{name}-network", network, "The network", f"laid out from the estimate {by}"),
    ]
    chart_row(cards, on_pick=PICKING.pick)
    if run.fit.notes:
        st.caption(escaped(" ".join(run.fit.notes)))
