"""The widgets that choose a study. Each writes its choice into the page's URL."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from geonmf.methods import METHODS
from geonmf.settings import CONTROLS, written
from geonmf.study.design import AXES
from geonmf.study.ranges import SLIDING
from geonmf.study.summary import MEASURES, method_label
from geonmf.ui import address
from geonmf.ui.components import Slider, sliders
from geonmf.ui.controls import bound, setting_slider, setting_sliders, setting_widget
from geonmf.ui.study.plan import DETAILS, DRAWS, VIEWS, Plan


def view_control(plan: Plan) -> None:
    """The choice among the three views."""
    st.segmented_control(
        "View",
        list(VIEWS),
        format_func=VIEWS.__getitem__,
        required=True,
        label_visibility="collapsed",
        **_in_url("view", plan.view),
    )


def range_controls(plan: Plan) -> None:
    """For each axis, its parameter and its two ends."""
    for side, label, name in zip("xy", ("Vary", "And vary"), plan.ranges, strict=False):
        st.selectbox(
            label,
            list(SLIDING),
            format_func=lambda each: SLIDING[each].label,
            help=SLIDING[name].help,
            **bound(f"study_{side}", name, _axis_setter(side, list(plan.ranges))),
        )
        control, rows = SLIDING[name], []
        for end, value in zip(("from", "to"), plan.ranges[name], strict=True):
            words = f"{control.label}: the study runs {end} this value."
            rows.append(Slider(f"{name}_{end}", end.capitalize(), value, control.stops, words))
        sliders(f"study_{side}_range", rows, _write)


def held_controls(plan: Plan) -> None:
    """The Playground's settings, but for those that the study varies."""
    settings = address.settings()

    def change(changes: dict[str, Any]) -> None:
        if "teams_per_node" in changes:  # the default axes depend on it, and should not jump
            _write(dict(zip("xy", plan.ranges, strict=False)))
        address.change_settings(changes)

    held = [name for name in (*AXES, "seed") if name not in plan.ranges]
    main = [name for name in held if CONTROLS[name].main]
    st.markdown("**Held fixed**" if plan.ranges else "**The starting point**")
    # Captions such as the mean degree would hold at only one point of a range.
    rows = [setting_slider(name, settings) for name in main]
    if plan.ranges:
        unused = "not used with teams" if plan.teams[0] else ""
        rows = [replace(row, caption=unused if row.name == "rho" else "") for row in rows]
    sliders("held_sliders", rows, change)
    more = st.expander("More controls", key="more_controls", on_change="rerun")
    if not more.open:
        return
    with more:
        for name in held:
            if name not in SLIDING:
                setting_widget(name, settings, change)
        folded = [name for name in held if name in SLIDING and name not in main]
        setting_sliders("more_held_sliders", settings, folded, change)


def option_controls(plan: Plan) -> DeltaGenerator:
    """What is fitted, what is measured, and how thoroughly. Returns their row."""
    row = st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall")
    if plan.view == "curve":
        chosen = bound("study_methods", list(plan.methods), _set_methods)
        row.multiselect("Methods", list(METHODS), format_func=method_label, width=290, **chosen)
    else:
        others = plan.methods[1:]
        first = bound("study_method", plan.methods[0], lambda new: _set_methods([new, *others]))
        row.selectbox("Method", list(METHODS), format_func=method_label, width=165, **first)
    if plan.view == "phase":
        row.selectbox(
            "Divided by",
            ["none", *plan.divisors],
            format_func=lambda name: "nothing" if name == "none" else method_label(name),
            help="Shows the ratio of the two on the same graphs, for an error or a time.",
            width=165,
            **_in_url("versus", plan.versus or "none"),
        )
    row.selectbox(
        "Measure",
        list(MEASURES),
        format_func=lambda name: MEASURES[name].label,
        width=210,
        **_in_url("measure", plan.measure),
    )
    row.selectbox("Draws", DRAWS, width=90, **_in_url("draws", plan.draws))
    if plan.ranges:
        row.selectbox("Detail", list(DETAILS), width=120, **_in_url("detail", plan.detail))
    if plan.ranges and not plan.versus:
        label = "Log axes" if plan.view == "curve" else "Log colours"
        row.toggle(label, **_in_url("log", plan.log))
    return row


def _in_url(name: str, value: Any) -> dict[str, Any]:
    return bound(f"study_{name}", value, lambda new: _write({name: new}))


def _write(changes: dict[str, Any]) -> None:
    address.change_page_values({name: written(value) for name, value in changes.items()})


def _set_methods(methods: list[str]) -> None:
    address.change_page_values({"methods": ",".join(dict.fromkeys(methods)) or None})


def _axis_setter(side: str, names: list[str]) -> Callable[[str], None]:
    """Choosing the other axis's parameter swaps the two."""

    def choose(new: str) -> None:
        axes = dict(zip("xy", names, strict=False))
        if side == "x" and "y" not in axes:
            axes["y"] = address.page_values().get("y", "")
        _write({other: axes[side] for other in axes if axes[other] == new} | {side: new})

    return choose
