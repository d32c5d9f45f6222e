"""The three parts of a lesson on the page: predict, experiment, result."""

from collections.abc import Sequence
from time import monotonic
from typing import Any

import streamlit as st

from geonmf.errors import InputError
from geonmf.settings import CONTROLS, Settings
from geonmf.teaching.catalogue import lessons
from geonmf.teaching.lesson import Lesson, Trial
from geonmf.ui import address
from geonmf.ui.controls import bound, on_phones
from geonmf.ui.memory import remembered
from geonmf.ui.shell import afterwards, stop_if_superseded
from geonmf.ui.teaching.exhibits import (
    from_link,
    knob_value,
    knob_widget,
    show_charts,
    show_readings,
    to_link,
)

BATCH_SECONDS = 0.4  # of measuring, between two drawings of a chart that is filling in


def open_lesson(name: str) -> None:
    """For a widget's callback. The knobs of the lesson before leave the URL."""
    to_link({**dict.fromkeys(address.page_values()), "lesson": name})


def lesson_list() -> str:
    """The lessons to choose from. Returns the name of the one that is open."""
    known = lessons()

    def checked(name: str) -> str:
        if name not in known:
            raise InputError(f"There is no lesson called {name[:60]!r}.")
        return name

    name = from_link("lesson", checked, next(iter(known)))
    shared: dict[str, Any] = {
        "format_func": lambda each: known[each].question,
        "label_visibility": "collapsed",
    }
    radio, menu = (shared | bound(key, name, open_lesson) for key in ("lesson", "lesson_menu"))
    on_phones("never", "list").radio("Lesson", list(known), **radio)
    on_phones("only", "list").selectbox("Choose a lesson", list(known), **menu)
    return name


def predict(name: str, lesson: Lesson) -> str | None:
    """Asks for a prediction, which is kept for the visit."""
    predictions = st.session_state.setdefault("predictions", {})
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**1. Predict.** {lesson.prediction}", width="content")
        st.pills(
            lesson.prediction,
            lesson.choices,
            wrap=True,
            label_visibility="collapsed",
            **bound(
                f"guess_{name}", predictions.get(name), lambda x: predictions.update({name: x})
            ),
        )
    return predictions.get(name)


def trial_in_link(name: str, lesson: Lesson) -> Trial:
    values = {knob.name: knob_value(knob) for knob in lesson.knobs}
    seed = from_link("seed", lambda text: CONTROLS["seed"].parsed("seed", text), 0)
    return lesson.trial(values, seed, remembered("lesson series", (name, seed), dict))


def heading(lesson: Lesson, trial: Trial) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(lesson.question, anchor=False)
        if lesson.simulated:
            st.button("New draw", on_click=to_link, args=({"seed": trial.settings.next_seed},))
        st.page_link(
            "pages/playground.py",
            label=f"Open {'this graph' if lesson.simulated else 'a simulated one like it'} in the "
            "Playground →",
            query_params=trial.settings.to_query(),
        )
    st.markdown(lesson.setup)


def experiment(name: str, lesson: Lesson, trial: Trial) -> None:
    """The knobs and what they show. A series is measured in batches, with a redraw after each."""
    state = (name, trial.settings, *trial.values.values(), len(trial.measured))
    exhibit = remembered("lesson", state, lambda: lesson.exhibit(trial))

    st.markdown(f"**2. Experiment.** {lesson.task}")
    buttons = any(knob.options for knob in lesson.knobs)
    knobs, readings = st.columns([4, 3], gap="medium", vertical_alignment="center")
    with knobs, st.container(horizontal=True, gap="medium"):
        for knob in lesson.knobs:
            with st.container(width="content" if knob.options else 160 if buttons else "stretch"):
                knob_widget(f"{name}-{knob.name}", knob, trial.values[knob.name])
    with readings:
        show_readings(exhibit)
    with st.container():
        show_charts("lesson", exhibit, 350)

    plan = lesson.plan(trial)
    if waiting := [settings for settings in plan if settings not in trial.measured]:
        done = len(plan) - len(waiting)
        st.progress(done / len(plan), f"Measured {done} of {len(plan)} graphs")
        afterwards(lambda: _measure_some(name, waiting, trial.measured))


def result(name: str, lesson: Lesson, prediction: str | None) -> None:
    """Folded away until the student asks for it."""
    with st.expander(f"**3. See the result** · {lesson.source}", key=f"result-{name}"):
        if prediction == lesson.answer:
            st.success(f"You predicted “{prediction}”, and that is right.")
        else:
            predicted = f"You predicted “{prediction}”. " if prediction else ""
            st.info(f"{predicted}The answer is “{lesson.answer}”.")
        why, checks = st.columns(2, gap="large")
        why.markdown(lesson.result)
        if lesson.formula:
            why.latex(lesson.formula)
        why.markdown(f"**Assumptions.** {lesson.assumes}")
        checks.markdown("**Check it above**")
        checks.markdown("\n".join(f"- {claim.text}" for claim in lesson.claims))


def _measure_some(name: str, waiting: Sequence[Settings], done: dict[Settings, Any]) -> None:
    deadline = monotonic() + BATCH_SECONDS
    for settings in waiting:
        done[settings] = _measured(name, settings)
        stop_if_superseded()
        if monotonic() > deadline:
            break
    st.rerun()


# A class opens the same lesson together, so each graph is measured once for all of them.
@st.cache_resource(max_entries=2000, show_spinner=False)
def _measured(name: str, settings: Settings) -> Any:
    return lessons()[name].measure(settings)
