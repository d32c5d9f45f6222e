import streamlit as st

from geonmf.teaching.catalogue import lessons
from geonmf.ui import address
from geonmf.ui.controls import controls_and_body, on_phones
from geonmf.ui.teaching.lessons import (
    experiment,
    heading,
    lesson_list,
    predict,
    result,
    trial_in_link,
)

address.arrive("lessons")

side, body = controls_and_body()
with side:
    on_phones("never", "title").subheader("Lessons", anchor=False)
    name = lesson_list()
    on_phones("last", "advice").caption(
        "New to GeoNMF? Begin with Step by step. The Glossary explains every symbol."
    )

lesson = lessons()[name]
with body:
    with st.container():
        trial = trial_in_link(name, lesson)
        heading(lesson, trial)
    prediction = predict(name, lesson)
    with st.container(border=True):
        experiment(name, lesson, trial)
    result(name, lesson, prediction)
