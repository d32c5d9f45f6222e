"""A study on the page: its job, its chart as it fills in, and what can be taken away."""

from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from geonmf.charts.chart import Chart
from geonmf.charts.study_curves import curve_chart
from geonmf.charts.study_phases import phase_chart
from geonmf.charts.study_ranking import ranking_chart
from geonmf.evaluate.floor import NO_FLOOR_WITH_TEAMS
from geonmf.methods import METHODS
from geonmf.report.study import study_report
from geonmf.study.cost import in_words
from geonmf.study.design import Study, settings_of
from geonmf.study.estimators import FLOOR
from geonmf.study.job import Job
from geonmf.study.recipe import as_command, as_python
from geonmf.study.summary import MEASURES, THEORY, method_label
from geonmf.study.sweep import failures
from geonmf.study.table import to_csv, to_table
from geonmf.ui.components import chart
from geonmf.ui.downloads import download
from geonmf.ui.opening import follow, open_in_playground
from geonmf.ui.study.plan import Plan
from geonmf.ui.text import escaped, warn
from geonmf.ui.workers import shared_workers

FIRST_POINTS_SECONDS = 0.2


def job_for(study: Study) -> Job:
    """The visitor's job. Another study stops it, and takes over its results."""
    if "study job" not in st.session_state or st.session_state["study job"].study != study:
        _new_job(study)
    job: Job = st.session_state["study job"]
    return job


def stop_job() -> None:
    """For a run of the page that shows no study."""
    if job := st.session_state.get("study job"):
        _new_job(job.study)  # which waits to be asked for


def _new_job(study: Study) -> None:
    if earlier := st.session_state.get("study job"):
        earlier.stop()
    st.session_state["study job"] = Job(study, shared_workers(), earlier)


def view_chart(plan: Plan, table: pd.DataFrame) -> Chart:
    """The chart that the page shows."""
    make, *arguments = _chart_call(plan)
    return make(table, *arguments)


def view_script(plan: Plan, study: Study) -> str:
    """The Python that makes the same runs and the same chart."""
    return as_python(study, plan.measure, *_chart_call(plan))


def _chart_call(plan: Plan) -> tuple[Any, ...]:
    """A chart's function, and its arguments after the table."""
    if plan.view == "ranking":
        return ranking_chart, plan.base, plan.measure
    if plan.view == "curve":
        return curve_chart, *plan.ranges, plan.measure, plan.log
    return phase_chart, *plan.ranges, plan.methods[0], plan.measure, plan.versus, plan.log


def view_caption(plan: Plan, finished: bool) -> str:
    """How to read that chart."""
    draws = f"{plan.draws} draws" if finished else f"the draws made so far, up to {plan.draws}"
    median = f"the median of {draws}" if plan.draws > 1 else "one draw"
    if plan.view == "ranking":
        return (
            f"A bar runs from the starting point to {median} after one change; its whisker spans "
            "the lowest draw to the highest. Steps stop at the limits of the model and of the app, "
            "and a parameter at 0 takes one small step up."
        )
    if plan.view == "phase":
        words = f"A cell is {median}, and is faded until its first run is in."
        if plan.versus in METHODS:
            words += f" Both get the same graphs; in blue, {method_label(plan.methods[0])} wins."
        return f"{words} Past the threshold, the weakest community is lost in the noise."
    words = f"A point is {median}; the band spans the lowest draw to the highest."
    if plan.log and MEASURES[plan.measure].is_loss:
        words += " Slopes leave out the points where a community is lost in the noise."
    if plan.log and plan.measure == "error" and plan.ranges.keys() & THEORY:
        words += " Theory gives a slope but no level."
    if plan.measure == "error" and plan.teams[1]:
        words += f" {NO_FLOOR_WITH_TEAMS}"
    return words


def study_panel(plan: Plan, job: Job) -> None:
    """The chart and its progress. The job goes on for as long as the refreshes do."""
    refresh = job.refresh_seconds
    job.keep_going(refresh, FIRST_POINTS_SECONDS)
    working = not (job.finished or job.stopped)

    @st.fragment(run_every=refresh if working else None)
    def live() -> None:
        job.keep_going(refresh)
        if working and (job.finished or not 0.4 < job.refresh_seconds / refresh < 2.5):
            st.rerun()  # only a whole run can end the refreshing, or change its pace
        table = to_table(job.study, job.results)
        with st.container(border=True, gap="xsmall"):
            chart("study", view_chart(plan, table), 450, lambda rows: _pick(plan, table, rows))
            st.caption(
                escaped(view_caption(plan, job.finished))
                + " **Click to open that run in the Playground.**"
            )
        if words := failures(table):
            warn(f"{words} They are marked ✕, and the medians are of the other draws.")
        follow()
        with status:
            _progress(job, int(table.failed.sum()))

    bar = st.container(horizontal=True, vertical_alignment="center", height=44, border=False)
    status = bar.container()
    status.empty()
    with bar:
        _job_button(job, working)
    live()


def _progress(job: Job, failed: int) -> None:
    words = f"{job.done:,} of {job.study.size:,} runs"
    if job.finished:
        words = f"Done: {job.done:,} runs"
    elif job.stopped:
        words = f"Stopped at {words}"
    elif job.seconds_left is not None:
        words += f" · about {in_words(job.seconds_left)} left"
    st.progress(job.done / job.study.size, words + f" · {failed:,} failed" * (failed > 0))


def _job_button(job: Job, working: bool) -> None:
    if working:
        st.button("Stop", on_click=job.stop, key="study_button")
    elif not job.finished:
        st.button("Continue", on_click=_new_job, args=(job.study,), key="study_button")
    elif any(job.results[key].unfinished for key in job.study.runs()):
        st.button("Try again", on_click=_new_job, args=(job.study,), key="study_button")


def _pick(plan: Plan, table: pd.DataFrame, rows: list[Any]) -> None:
    if rows and isinstance(rows[0], int) and 0 <= rows[0] < len(table):
        row = table.iloc[rows[0]].to_dict()
        settings = settings_of(row | {"method": plan.methods[0]} if row["method"] == FLOOR else row)
        rival = plan.versus if plan.versus in METHODS and plan.versus != settings.method else None
        open_in_playground(replace(settings, rival=rival))


def recipe_panel(plan: Plan, study: Study) -> None:
    """The command and the Python that run the study outside the app."""
    st.code(as_command(study), language="bash", wrap_lines=True)
    st.code(view_script(plan, study), wrap_lines=True)


def download_buttons(plan: Plan, job: Job) -> None:
    """The table, the script and the report, each of the runs made by the time of the click."""
    study = job.study

    def report() -> bytes:
        results = dict(job.results)  # more may arrive meanwhile
        table, made = to_table(study, results), sum(key in results for key in study.runs())
        caption = view_caption(plan, made == study.size)
        return study_report(study, made, view_chart(plan, table), caption, failures(table))

    with st.popover("Download"):
        download("The table (CSV)", "study.csv", lambda: to_csv(study, job.results).encode())
        download("The Python that repeats it", "study.py", view_script(plan, study).encode)
        download("Report (HTML)", "geonmf-study.html", report)
        st.caption("The chart has its own SVG and PNG buttons, at its top right.")


def table_panel(plan: Plan, job: Job) -> None:
    """The runs as text, which is also the way to open one by keyboard."""
    expander = st.expander("Every run, as a table", key="study_runs", on_change="rerun")
    if not expander.open:
        return
    table = to_table(job.study, job.results)

    def picked() -> None:
        _pick(plan, table, st.session_state["study_table"].selection.rows)

    expander.caption("Select a row to open it in the Playground.")
    expander.dataframe(
        table[[*job.study.varied, *table.loc[:, "seed":"failure"]]],
        hide_index=True,
        key="study_table",
        on_select=picked,
        selection_mode="single-row",
    )
