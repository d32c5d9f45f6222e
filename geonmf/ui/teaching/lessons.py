"""The three parts of a lesson on the page: predict, experiment, result."""

from collections.abc import Sequence
from time import monotonic
from typing import Any

import streamlit as st

from geonmf.errors import InputError
from geonmf.settings import Settings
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
    row_of,
    seed_in_link,
    show_charts,
    show_readings,
    to_link,
)

BATCH_SECONDS = 0.4  # of measuring, between two drawings of a chart that is filling in


def open_lesson(name: str) -> None:
    """For a widget's callback. The knobs of the lesson before leave the URL."""
    to_link({**dict.fromkeys(address.page_values()), "lesson": name})


def lesson_in_link() -> str:
    """The name of the lesson that is open."""

    def checked(name: str) -> str:
        if name not in lessons():
            raise InputError(f"There is no lesson called {name[:60]!r}.")
        return name

    return from_link("lesson", checked, next(iter(lessons())))


def trial_in_link(name: str, lesson: Lesson) -> Trial:
    """The experiment as the URL has it, with what this visitor has measured of its series."""
    values, seed = {knob.name: knob_value(knob) for knob in lesson.knobs}, seed_in_link()
    return lesson.trial(values, seed, remembered("lesson series", (name, seed), dict))


def heading(name: str, lesson: Lesson, trial: Trial) -> None:
    """The question, the ways to other lessons, and the ways to other graphs."""
    names = list(lessons())
    place = names.index(name)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(lesson.question, anchor=False)
        st.page_link(
            "pages/playground.py",
            label=f"Open {lesson.opens} in the Playground",
            query_params=trial.settings.to_query(),
        )
        if lesson.simulated:
            st.button("New draw", on_click=to_link, args=({"seed": trial.settings.next_seed},))
        st.selectbox(
            "Lesson",
            names,
            format_func=lambda each: f"{names.index(each) + 1}. {lessons()[each].question}",
            label_visibility="collapsed",
            width=270,
            **bound("lesson", name, open_lesson),
        )
        following = names[(place + 1) % len(names)]
        st.button("Next →", type="primary", on_click=open_lesson, args=(following,))


def predict(name: str, lesson: Lesson) -> str | None:
    """The setup, the question and the task. Returns the prediction, which is kept for the visit."""
    predictions = st.session_state.setdefault("predictions", {})
    st.markdown(lesson.setup)
    st.markdown(f"**1. Predict.** {lesson.prediction}")
    st.pills(
        lesson.prediction,
        lesson.choices,
        wrap=True,
        label_visibility="collapsed",
        **bound(f"guess_{name}", predictions.get(name), lambda x: predictions.update({name: x})),
    )
    st.markdown(f"**2. Experiment.** {lesson.task}  \n**3. See the result** in the tab above.")
    return predictions.get(name)


def experiment(name: str, lesson: Lesson, trial: Trial) -> None:
    """The knobs and what they show. A series is measured in batches, with a redraw after each."""
    state = (name, trial.settings, *trial.values.values(), len(trial.measured))
    exhibit = remembered("lesson", state, lambda: lesson.exhibit(trial))

    with row_of(len(lesson.knobs), lambda: st.container(horizontal=True, gap="medium")):
        for knob in lesson.knobs:
            with st.container(width="content" if knob.options else "stretch"):
                knob_widget(f"{name}-{knob.name}", knob, trial.values[knob.name])
    row = on_phones("last", "readings").container(horizontal=True, vertical_alignment="center")
    with row:
        show_readings(exhibit)
    with st.container(gap="xsmall"):
        show_charts("lesson", exhibit, 310)

    plan = lesson.plan(trial)
    if waiting := [settings for settings in plan if settings not in trial.measured]:
        done = len(plan) - len(waiting)
        row.progress(done / len(plan), f"Measured {done} of {len(plan)}", width=130)
        afterwards(lambda: _measure_some(name, waiting, trial.measured))


def result(lesson: Lesson, prediction: str | None) -> None:
    """The answer, its reason, and the claims that the student can check."""
    with st.container(gap="xsmall"):
        (st.success if prediction == lesson.answer else st.info)(lesson.verdict(prediction))
        st.markdown(lesson.result)
        if lesson.formula:
            st.latex(lesson.formula)
        st.markdown("\n".join(f"- {claim.text}" for claim in lesson.claims))
        st.caption(f"**Assumes:** {lesson.assumes} **Source:** {lesson.source}.")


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
