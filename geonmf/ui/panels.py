"""Panels that show a run, shared by the pages."""

from dataclasses import replace
from itertools import combinations

import streamlit as st

from geonmf.charts.heatmaps import adjacency_heatmap, block_heatmaps, membership_heatmaps
from geonmf.charts.network import network_chart
from geonmf.charts.simplex import simplex_chart
from geonmf.charts.spectrum import spectrum_chart
from geonmf.charts.view import View, node_order, view_of
from geonmf.errors import FitError
from geonmf.evaluate.diagnosis import diagnose
from geonmf.evaluate.floor import bayes_floor
from geonmf.evaluate.scores import guessing_error
from geonmf.evaluate.spectrum import spectrum
from geonmf.graph import as_graph
from geonmf.run import Run
from geonmf.ui import address
from geonmf.ui.components import chart
from geonmf.ui.compute import graph_settings, in_turn, is_large, known, remembered
from geonmf.ui.controls import bound
from geonmf.ui.picking import Picking
from geonmf.ui.shell import afterwards
from geonmf.ui.text import escaped, figure, warn

PICKING = Picking("simulation")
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
        figure(error),
        help="‖Θ̂ − Θ‖ / ‖Θ‖, with the communities in their best order. 0 is perfect.",
        width="content",
    )
    row.metric(
        "Guessing",
        figure(guessing_error(run.sample.memberships)),
        help="The error of giving every node the average membership.",
        width="content",
    )
    floor_place, graph = row.empty(), graph_settings(settings)
    words = row.container(width="stretch", gap=None, key=f"why_{name}")
    words.markdown(escaped(diagnose(run)))
    split_place = words.empty()

    def show_floor(floor: float | None) -> None:
        value = "…" if floor is None else figure(floor)
        floor_place.metric("Bayes floor", value, help=FLOOR_HELP, width=100)
        split_place.caption("Finding the floor…" if floor is None else _split(error, floor))

    def find_floor() -> float:
        with in_turn(is_large(settings)):
            return bayes_floor(run.sample)

    floor = 0.0 if settings.noise_free else known("floor", graph)
    show_floor(floor)
    if floor is None:
        afterwards(lambda: show_floor(remembered("floor", graph, find_floor)))


def _split(error: float, floor: float) -> str:
    error, floor = round(error, 3), round(floor, 3)  # so that the parts shown add up
    if floor >= error:
        return "All of the error is the data's: no method does better on average."
    return f"Of the error, {figure(floor)} is the data's and {figure(error - floor)} the method's."


def simplex_panel(key: str, view: View, picking: Picking, height: int) -> None:
    """The simplex. Above K = 4 it offers a triangle for any two communities against the rest."""
    pairs = {f"{a + 1}-{b + 1}": (a, b) for a, b in combinations(range(view.fit.k), 2)}
    pairs = pairs if view.fit.k > 4 else {}
    chosen = address.page_values().get("pair", "")
    chart(key, simplex_chart(view, pairs.get(chosen)), height - 50 * bool(pairs), picking.pick)
    if pairs:
        names = [view.name(slot) for slot in view.slots]
        labels = {"": "All communities, on a polygon"} | {
            code: f"{names[a]} and {names[b]} against the rest" for code, (a, b) in pairs.items()
        }
        st.selectbox(
            "View",
            list(labels),
            format_func=labels.__getitem__,
            label_visibility="collapsed",
            **bound(
                f"{key}_pair",
                chosen if chosen in pairs else "",
                lambda code: address.change_page_values({"pair": code or None}),
            ),
        )


def run_view(run: Run) -> View:
    return view_of(run, PICKING.rows(run.settings.n))


def recovery_panels(run: Run, name: str = "main", side_by_side: bool = True) -> None:
    """The verdict, the simplex and the heatmaps of one run."""
    with st.container(border=True):
        verdict_panel(run, name)
    if run.fit is None:
        return
    view = run_view(run)
    if side_by_side:
        left, right = st.columns([6, 5], border=True, gap="small")
    else:
        left, right = st.container(border=True), st.container(border=True)
    with left:
        st.markdown("**The simplex** · placed by the estimate, coloured by the truth")
        simplex_panel(f"{name}-simplex", view, PICKING, 590 if side_by_side else 440)
    with right:
        st.markdown("**Memberships** · a column for each node")
        chart(f"{name}-memberships", membership_heatmaps(view), 590, PICKING.pick)


def detail_panels(run: Run) -> None:
    """The graph itself, B, the spectrum and a drawing. Each is made only while on screen."""
    settings, sample = run.settings, run.sample
    picked = PICKING.rows(settings.n)
    top, bottom = st.columns(2, border=True), st.columns(2, border=True)
    with top[0]:
        st.markdown(f"**{'P' if settings.noise_free else 'The adjacency matrix'}** · sorted")
        chart(
            "adjacency",
            lambda: adjacency_heatmap(
                sample.noise_free() if settings.noise_free else as_graph(sample),
                node_order(sample.memberships),
                picked,
                "nodes, by true community",
            ),
        )
    with top[1]:
        st.markdown("**The spectrum** · K eigenvalues should stand clear of the noise")
        key = replace(graph_settings(settings), noise_free=settings.noise_free)
        try:
            chart(
                "spectrum",
                lambda: spectrum_chart(remembered("spectrum", key, lambda: spectrum(key, sample))),
            )
        except FitError as error:
            warn(error)
    if run.fit is None or run.scores is None:
        return
    with bottom[0]:
        st.markdown("**Links between communities**")
        chart("block", lambda: block_heatmaps(run_view(run), sample.block), 360)
        st.caption(
            f"Error of B̂: {figure(run.scores.block_error)}. ρ̂ = {run.fit.rho:.3g} against "
            f"ρ = {sample.rho:.3g}, an error of {run.scores.rho_error:.1%}."
        )
    with bottom[1]:
        st.markdown("**The network**")
        chart("network", lambda: network_chart(run_view(run), sample.adjacency), 400, PICKING.pick)
    for note in run.fit.notes:
        st.caption(escaped(note))
