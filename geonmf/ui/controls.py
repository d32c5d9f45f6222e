"""Widgets for the rows of the table of controls."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from geonmf.methods import METHODS
from geonmf.model.twin import NO_TWIN
from geonmf.settings import CONTROLS, Settings
from geonmf.ui import address
from geonmf.ui.components import Slider, sliders
from geonmf.ui.text import warn

MAIN = [name for name, control in CONTROLS.items() if control.main]
_CAPTIONS: dict[str, Callable[[Settings], str]] = {
    "k": lambda _: "",
    "rho": lambda settings: (
        "not used with teams; " * bool(settings.teams_per_node)
        + f"mean degree {_rounded(settings.mean_degree, 3)}"
    ),
    "alpha": lambda settings: f"α₀ = Kα = {_rounded(settings.k * settings.alpha, 3)}",
    "n": lambda settings: f"edges: about {_rounded(settings.expected_edges, 2)}",
}


def controls_and_body() -> tuple[DeltaGenerator, DeltaGenerator]:
    """A narrow column that stays in view, and the rest of the page. On a phone they stack."""
    side, body = st.columns([1, 4], gap="medium")
    return side.container(key="controls"), body


def on_phones(place: Literal["first", "last"], name: str) -> DeltaGenerator:
    """A container that, on a phone, moves to this place in its column."""
    return st.container(key=f"phone_{place}_{name}")


def simulation_controls() -> None:
    """The main sliders, with the other controls folded away."""
    settings = address.settings()
    for problem in address.problems():
        warn(f"In the link: {problem}")
    setting_sliders("main_sliders", settings, MAIN, address.change_settings)
    setting_widget("twin", settings, address.change_settings)
    # Each widget costs time in every run of a drag, so a closed expander holds none.
    if (editor := st.expander("B and sizes", key="b_and_sizes", on_change="rerun")).open:
        with editor:
            setting_widget("block", settings, address.change_settings)
    if (more := st.expander("More controls", key="more_controls", on_change="rerun")).open:
        folded = [name for name in CONTROLS if name not in (*MAIN, "twin", "block")]
        with more:
            for name in folded:
                if not CONTROLS[name].stops:
                    setting_widget(name, settings, address.change_settings)
            with_stops = [name for name in folded if CONTROLS[name].stops]
            setting_sliders("more_sliders", settings, with_stops, address.change_settings)


def setting_sliders(
    key: str, settings: Settings, names: Iterable[str], on_move: Callable[[dict[str, Any]], None]
) -> None:
    """A slider for each named control. `on_move` gets the changed values, during the drag."""
    sliders(key, [setting_slider(name, settings) for name in names], on_move)


def setting_slider(name: str, settings: Settings) -> Slider:
    """One control's slider, with a caption that follows the settings."""
    control = CONTROLS[name]
    stops: Sequence[float | None] = [None, *control.stops] if control.unset else control.stops
    caption = _CAPTIONS[name](settings) if name in _CAPTIONS else control.help
    value = getattr(settings, name)
    return Slider(name, control.label, value, stops, control.help, caption, control.unset)


def setting_widget(
    name: str, settings: Settings, on_change: Callable[[dict[str, Any]], None]
) -> None:
    """The widget of a control that has no slider. `block` and `sizes` share the one of `block`."""
    control, value = CONTROLS[name], getattr(settings, name)
    shared = bound(name, value, lambda new: on_change({name: new}))
    shared["help"] = control.help
    if control.kind == "method":
        options: list[str | None] = [None, *METHODS] if control.unset else list(METHODS)
        labels = {None: control.unset} | {key: method.label for key, method in METHODS.items()}
        st.selectbox(
            control.label,
            options,
            format_func=labels.__getitem__,
            placeholder=control.unset,
            **shared,
        )
    elif control.kind == "twin":
        if value != NO_TWIN:
            st.button(
                "Leave the twin", on_click=on_change, args=({name: NO_TWIN},), help=control.help
            )
    elif control.kind == "block":
        from geonmf.ui.block_editor import block_editor  # it loads pandas, which is slow

        block_editor(settings, on_change)
    elif control.kind == "switch":
        st.toggle(control.label, **shared)
    elif control.kind == "whole":
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.number_input(control.label, int(control.low), int(control.high), **shared)
            if name == "seed":
                st.button("New draw", on_click=on_change, args=({name: settings.next_seed},))


def _rounded(value: float, digits: int) -> str:
    return f"{float(f'{value:.{digits}g}'):,.12g}"


def bound(name: str, value: Any, on_change: Callable[[Any], None]) -> dict[str, Any]:
    """Arguments that make a Streamlit widget show `value`, and report a change to `on_change`."""
    key = f"widget_{name}"
    # In every run: a widget in a closed container mounts late, and would send back its default.
    st.session_state[key] = value
    return {"key": key, "on_change": lambda: on_change(st.session_state[key])}
