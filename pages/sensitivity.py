import streamlit as st

from geonmf import InputError
from geonmf.ui import address
from geonmf.ui.controls import controls_and_body, on_phones
from geonmf.ui.study.controls import held_controls, option_controls, range_controls, view_control
from geonmf.ui.study.panels import (
    download_buttons,
    job_for,
    recipe_panel,
    stop_job,
    study_panel,
    table_panel,
)
from geonmf.ui.study.plan import read_plan, refusal, study_of, unused_axes
from geonmf.ui.text import warn

address.arrive("sensitivity", shows_settings=True)

plan = read_plan(address.page_values(), address.settings())

side, body = controls_and_body()
with side:
    on_phones("first", "title").subheader("Sensitivity", anchor=False)
    range_controls(plan)
    with on_phones("last", "held"):
        held_controls(plan)

with body:
    with on_phones("first", "view"):
        view_control(plan)
    with on_phones("last", "options"):
        downloads = option_controls(plan).container(width="content")
    for problem in (*address.problems(), *plan.problems):
        warn(f"In the link: {problem}")
    if words := unused_axes(plan):
        warn(words)
    try:
        study = study_of(plan)
    except InputError as error:
        stop_job()
        warn(error)
    else:
        if reason := refusal(study):
            stop_job()
            warn(f"{reason} To run it outside the app:")
            recipe_panel(plan, study)
        else:
            job = job_for(study)
            study_panel(plan, job)
            with downloads:
                download_buttons(plan, job)
            table_panel(plan, job)
            with st.expander("Run this study from a shell or from Python"):
                recipe_panel(plan, study)
