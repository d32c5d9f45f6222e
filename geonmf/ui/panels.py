"""Panels that show a run, shared by the pages."""

from dataclasses import replace
from itertools import combinations
from math import isfinite

import streamlit as st

from geonmf.charts.chart import Chart
from geonmf.charts.heatmaps import adjacency_heatmap, block_heatmaps, membership_heatmaps
from geonmf.charts.network import network_chart
from geonmf.charts.simplex import simplex_chart
from geonmf.charts.spectrum import spectrum_chart
from geonmf.charts.view import View, node_order, view_of
from geonmf.errors import FitError
from geonmf.evaluate.scores import guessing_error
from geonmf.graph.conversion import as_graph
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
LINKS = "Links between communities"
FLOOR_HELP = (
    "The error of the best possible estimate of each node, given everything else about the model. "
    "No method beats it on average."
)


def verdict_panel(run: Run, name: str = "main") -> None:
    """The recovery error between the floor and guessing, and why it is what it is."""
    if run.scores is None:
        warn(diagnose(run))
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
    words.markdown(escaped(diagnose(run)))
    split_place = words.empty()

    def show_floor(floor: float | None) -> None:
        value = error_text(floor) if floor is not None and isfinite(floor) else "…"
        floor_place.metric("Bayes floor", value, help=FLOOR_HELP, width=100)
        split_place.caption("Finding the floor…" if floor is None else _split(run, error, floor))

    floor = 0.0 if settings.noise_free else known("floor", graph)
    show_floor(floor)
    if floor is None:
        afterwards(lambda: show_floor(remembered("floor", graph, lambda: floor_for(graph))))


def _split(run: Run, error: float, floor: float) -> str:
    if not isfinite(floor):
        return "The floor could not be found: the server may be short of memory."
    given = "The method is given P, with no noise. " * run.settings.noise_free
    if lacks_pure_nodes(run.sample):
        return f"{given}The floor is told where the corners are, which no method can see here."
    error, floor = round(error, 3), round(floor, 3)  # so that the parts shown add up
    if floor >= error:
        return f"{given}All of the error is the data's: no method does better on average."
    parts = f"{error_text(floor)} is the data's and {error_text(error - floor)} the method's"
    return f"{given}Of the error, {parts}."


def simplex_card(name: str, view: View, subtitle: str) -> Card:
    pair = _pairs(view).get(address.page_values().get("pair", ""))
    return Card(name, simplex_chart(view, pair), "The simplex", subtitle, width=1.2)


def pair_picker(name: str, view: View) -> None:
    """Above K = 4, offers the simplex as a triangle of any two communities against the rest."""
    if not (pairs := _pairs(view)):
        return
    names, chosen = (
        [view.name(community) for community in view.community_ids],
        address.page_values().get("pair", ""),
    )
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


def _pairs(view: View) -> dict[str, tuple[int, int]]:
    pairs = combinations(range(view.fit.k if view.fit.k > 4 else 0), 2)
    return {f"{a + 1}-{b + 1}": (a, b) for a, b in pairs}


def run_view(run: Run) -> View:
    return view_of(run, PICKING.rows(run.settings.n))


def recovery_panels(settings: Settings, name: str = "main") -> Run:
    """The verdict, the simplex and the heatmaps of these settings, and their run.

    The frames go out while the fit runs, and the charts next, so that nothing holds those up.
    """
    panel = st.container()
    verdict = panel.container(border=True)
    run = run_for(settings)
    if run.fit:
        view = run_view(run)
        cards = [
            simplex_card(f"{name}-simplex", view, "placed by the estimate, coloured by the truth"),
            Card(
                f"{name}-memberships",
                membership_heatmaps(view),
                "Memberships",
                "a column for each node",
            ),
        ]
        with panel:
            chart_row(cards, 600 if view.fit.k <= 4 else 560, PICKING.pick)
            send_now()
            pair_picker(name, view)
    with verdict:
        verdict_panel(run, name)
    return run


def detail_panels(run: Run) -> None:
    """The graph itself, the spectrum, B and a drawing. Each is made only while on screen."""
    settings, sample = run.settings, run.sample
    key = replace(graph_settings(settings), noise_free=settings.noise_free)

    def matrix() -> Chart:
        network = sample.noise_free() if settings.noise_free else as_graph(sample)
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
    if run.fit is None or run.scores is None:
        return
    errors = (
        f"Error of B̂: {error_text(run.scores.block_error)}. ρ̂ = {run.fit.rho:.3g} against "
        f"ρ = {sample.rho:.3g}, an error of {run.scores.rho_error:.1%}."
    )
    cards = [
        Card("block", lambda: block_heatmaps(run_view(run), sample.block), LINKS, caption=errors),
        Card("network", lambda: network_chart(run_view(run), sample.adjacency), "The network"),
    ]
    chart_row(cards, on_pick=PICKING.pick)
    if run.fit.notes:
        st.caption(escaped(" ".join(run.fit.notes)))
