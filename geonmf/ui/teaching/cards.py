"""The cards of the Step by step page."""

from dataclasses import replace
from typing import Any

import streamlit as st

from geonmf.charts.view import View, view_of
from geonmf.errors import FitError, InputError
from geonmf.methods import METHODS
from geonmf.run.diagnosis import diagnose
from geonmf.settings import Control, Settings
from geonmf.teaching.advice import WayBack, slack_effect, way_back
from geonmf.teaching.exhibit import slider
from geonmf.teaching.stages import SPLIT, WHOLE, Stages
from geonmf.teaching.steps import SLACK, STEPS
from geonmf.ui import address
from geonmf.ui.components import Slider, sliders
from geonmf.ui.controls import bound, setting_slider
from geonmf.ui.limits import is_large
from geonmf.ui.memory import remembered
from geonmf.ui.panels import PICKING, verdict_panel
from geonmf.ui.queues import queued
from geonmf.ui.runs import run_for, sample_for
from geonmf.ui.teaching.exhibits import (
    knob_value,
    knob_widget,
    show_charts,
    show_readings,
    to_link,
)
from geonmf.ui.text import error_text, escaped, warn

NUMBER = slider("step", "Step", "", tuple(range(1, len(STEPS) + 1)), 1)
FIRST_SPOILED_BY_NOISE = 4
FIRST_WITH_ESTIMATE = 7
FIRST_WITH_SLACK = next(i for i, step in enumerate(STEPS, 1) if step.moves == SLACK.name)
CHART_HEIGHTS = {1: 490, 2: 490, 3: 330}  # by how many stand side by side


def step_bar() -> int:
    """Back, the steps by name, and Next. Returns the step's number, from 1."""
    number = int(knob_value(NUMBER))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("← Back", disabled=number == 1, on_click=to_link, args=({"step": number - 1},))
        st.button(
            "Next →",
            type="primary",
            disabled=number == len(STEPS),
            on_click=to_link,
            args=({"step": number + 1},),
        )
        st.segmented_control(
            "Step",
            NUMBER.stops,
            format_func=lambda each: f"{each} {STEPS[int(each) - 1].name}",
            required=True,
            label_visibility="collapsed",
            **bound("step", number, lambda new: to_link({"step": new})),
        )
    return number


def step_card(number: int) -> tuple[bool, list[View]]:
    """One card for the visitor's graph.

    Returns whether its picture could be drawn, and the estimate if the card shows one.
    """
    settings = _followed(address.settings())
    step = STEPS[number - 1].for_graph(settings)
    slack = knob_value(SLACK)
    value = knob_value(step.moves) if isinstance(step.moves, Control) else None
    moved_slack = slack is not None and number >= FIRST_WITH_SLACK
    words, picture = st.columns([1, 2], border=True)

    stages = exhibit = None
    with picture:
        back = way_back(settings) if number >= FIRST_SPOILED_BY_NOISE else None
        _offer(back)
        try:
            stages = _stages(settings, slack)
            with queued(is_large(settings)):
                exhibit = step.exhibit(stages, value)
        except InputError as error:
            warn(error)
        except FitError as error:
            warn(_why(error, settings))
        else:
            last = number == len(STEPS)
            with st.container():
                if last:
                    verdict_panel(stages.run, reason=slack_effect(stages))
            height = CHART_HEIGHTS[len(exhibit.charts)] - 70 * last - 70 * bool(back)
            show_charts("step", exhibit, height, PICKING.pick)

    with words:
        st.subheader(f"{number}. {step.title}", anchor=False)
        st.markdown(step.text)
        st.latex(step.formula)
        if isinstance(step.moves, Control):
            knob_widget("step_slider", step.moves, value or 0)
        elif step.moves != SLACK.name:
            row = setting_slider(step.moves, settings)
            # With no teams, the card would swap this slider for another in mid-drag.
            stops = [stop for stop in row.stops if stop]
            sliders("step_slider", [replace(row, stops=stops)], address.change_settings)
        elif stages:
            _slack_slider(stages)
        st.markdown(f"**Try it.** {step.hint}")
        if exhibit:
            show_readings(exhibit)
        if moved_slack:
            label = f"You set ε₀ = {slack:g}. Let GeoNMF choose it"
            st.button(label, on_click=to_link, args=({SLACK.name: None},))
    if stages and exhibit and number >= FIRST_WITH_ESTIMATE:
        return True, [view_of(stages.paper_run if number == FIRST_WITH_ESTIMATE else stages.run)]
    return exhibit is not None, []


def split_switch() -> None:
    """The switch between GeoNMF's two forms, and the error of each on this graph."""
    settings = address.settings()
    st.toggle(
        "Split-sample form, as in the proofs",
        **bound(
            "split",
            settings.method == SPLIT,
            lambda on: address.change_settings({"method": SPLIT if on else WHOLE}),
        ),
    )
    if settings.method == SPLIT:
        try:
            runs = [run_for(replace(settings, method=method)) for method in (SPLIT, WHOLE)]
        except InputError:
            return  # the card says why
        split, whole = (error_text(run.scores.error) if run.scores else "no answer" for run in runs)
        st.markdown(f"GeoNMF's own error is **{split}** with the split, and **{whole}** without.")
    elif settings.method != WHOLE:
        st.caption(
            f"The Playground uses {METHODS[settings.method].label}. These cards show GeoNMF."
        )


def _offer(back: WayBack | None) -> None:
    if back is None:
        st.empty()  # in place of the last run's notice
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.warning(escaped(back.notice))
        st.button(back.label, on_click=address.change_settings, args=(back.changes,))


def _followed(settings: Settings) -> Settings:
    return replace(settings, rival=None, method=SPLIT if settings.method == SPLIT else WHOLE)


def _stages(settings: Settings, slack: float | None) -> Stages:
    cache: dict[Any, Any] = remembered("stages", settings, dict)
    return Stages(settings, sample_for(settings), slack, PICKING.rows(settings.n), cache)


def _why(error: FitError, settings: Settings) -> str:
    """The Playground's reason, unless it has a fit, in which case the visitor's ε₀ is to blame."""
    run = run_for(settings)
    return diagnose(run) if run.fit is None else f"{error} Raise ε₀, or let GeoNMF choose it."


def _slack_slider(stages: Stages) -> None:
    try:
        own = round(stages.own_corners().slack, 3)
    except FitError:
        own = None
    row = Slider(
        SLACK.name,
        SLACK.label,
        own if stages.slack is None else stages.slack,
        [*SLACK.stops, own],
        SLACK.help,
        "GeoNMF finds none that works." if own is None else f"GeoNMF chooses {own:g} by itself.",
        "none",
    )

    def moved(values: dict[str, Any]) -> None:
        to_link({name: None if value == own else value for name, value in values.items()})

    sliders("step_slider", [row], moved)
