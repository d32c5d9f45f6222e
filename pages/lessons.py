import streamlit as st

from geonmf.teaching.catalogue import lessons
from geonmf.ui import address
from geonmf.ui.teaching.lessons import (
    experiment,
    heading,
    lesson_in_link,
    predict,
    result,
    trial_in_link,
)

address.arrive("lessons")

with st.container():
    name = lesson_in_link()
    lesson = lessons()[name]
    trial = trial_in_link(name, lesson)
    heading(name, lesson, trial)

words, picture = st.columns([3, 5], border=True)
question, answer = words.tabs(["Predict and experiment", "See the result"], key=f"tabs-{name}")
with question:
    prediction = predict(name, lesson)
with answer:
    result(lesson, prediction)
with picture, st.container(gap="xsmall"):
    experiment(name, lesson, trial)
