"""Can I trust this? Held-out edges, and simulated twins of the fit."""

from statistics import mean

import streamlit as st

from geonmf.errors import FitError, InputError
from geonmf.evaluate.held_out import Prediction, predict_held_out
from geonmf.run.twins import TWINS, Twins, described, twin_settings
from geonmf.ui.limits import MAX_APP_COMMUNITIES, is_large
from geonmf.ui.memory import remembered
from geonmf.ui.network.fitting import Shown
from geonmf.ui.progress import Progress
from geonmf.ui.shell import afterwards
from geonmf.ui.text import error_text, escaped, warn


def prediction_panel(shown: Shown) -> None:
    """Whether the communities predict hidden edges better than degrees alone do."""
    result, fit, analysis = shown.result, shown.result.fit, shown.work.analysis
    st.markdown("**Does it predict edges that it has not seen?**")
    progress, place = Progress(), st.empty()
    st.caption(
        "Edges are hidden a tenth at a time, and the rest are fitted. Each score is the chance "
        "that a hidden edge is ranked above a pair with no edge: 0.5 is luck, 1 is perfect."
    )

    def predict() -> None:
        if result.prediction is None:
            place.caption("Hiding edges and fitting the rest…")
            with progress.step("Fitting", 0.3, analysis.is_large(fit.k)):
                try:
                    seed = shown.work.seed
                    result.prediction = predict_held_out(analysis.graph, fit.k, fit.method, seed)
                except (FitError, InputError) as error:
                    result.prediction = FitError(str(error))
        with place.container():
            _show_prediction(result.prediction)

    afterwards(predict)


def twins_panel(shown: Shown) -> None:
    """The error on graphs drawn from the fitted model."""
    result = shown.result
    st.markdown("**How wrong would it be if the model were true?**")
    try:
        twin = remembered("twin", result, lambda: twin_settings(result.fit, shown.project.graph))
    except InputError as error:
        st.caption(escaped(f"Not measured. {error}"))
        return
    progress, place = Progress(), st.empty()
    st.caption(described(twin))
    if twin.k <= MAX_APP_COMMUNITIES:
        st.page_link(
            "pages/playground.py",
            label="Open a twin in the Playground",
            icon="➡️",
            query_params=twin.to_query(),
            help="Its link holds the fitted model's sizes and B, and no node or edge of yours.",
        )

    def simulate() -> None:
        while True:
            with place.container():
                _show_twins(twins := result.twins)
            if (done := len(twins.guesses)) == TWINS:
                return
            with progress.step(f"Twin {done + 1} of {TWINS}", done / TWINS, is_large(twin)):
                result.twins = twins.with_another(twin)

    afterwards(simulate)


def _show_prediction(prediction: Prediction | FitError) -> None:
    if isinstance(prediction, FitError):
        warn(prediction)
        return
    row = st.container(horizontal=True, gap="large")
    row.metric("With communities", f"{prediction.communities:.3f}", width="content")
    row.metric("Degrees only", f"{prediction.degrees:.3f}", width="content")
    (st.success if prediction.structure else st.warning)(prediction.verdict)


def _show_twins(twins: Twins) -> None:
    if twins.errors:
        row = st.container(horizontal=True, gap="large")
        row.metric("Error to expect", error_text(mean(twins.errors)), width="content")
        row.metric("Guessing", error_text(mean(twins.guesses)), width="content")
        st.markdown(twins.span)
    for warning in twins.warnings:
        warn(warning)
