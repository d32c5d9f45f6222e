"""Can I trust this? Held-out edges, and simulated twins of the fit."""

from statistics import mean

import streamlit as st

from geonmf.errors import FitError
from geonmf.evaluate.held_out import Prediction, predict_held_out
from geonmf.methods.fit_record import Fit
from geonmf.run.twins import TWINS, Twins, twin_settings
from geonmf.ui.limits import is_large
from geonmf.ui.network.loaded import Loaded
from geonmf.ui.progress import Progress
from geonmf.ui.shell import afterwards
from geonmf.ui.text import figure, warn


def trust_panels(loaded: Loaded, fit: Fit) -> None:
    left, right = st.columns(2, border=True)
    with left:
        st.markdown("**Does it predict edges that it has not seen?**")
        progress, prediction_place = Progress(), st.empty()
        st.caption(
            "Edges are hidden a tenth at a time, and the rest are fitted. Each score is the chance "
            "that a hidden edge is ranked above a pair with no edge: 0.5 is luck, 1 is perfect."
        )
    twin = twin_settings(fit, loaded.graph)
    with right:
        st.markdown("**How wrong would it be if the model were true?**")
        twin_progress, twin_place = Progress(), st.empty()
        st.caption(
            f"Twins are graphs of {twin.n:,} nodes drawn from the fitted model, with this graph's "
            "mean degree, and fitted the same way. They have no hubs and no weights, so take "
            "their error as a guide and not as a guarantee."
        )
        st.page_link(
            "pages/playground.py",
            label="Open a twin in the Playground",
            icon="➡️",
            query_params=twin.to_query(),
            help="Its link holds the fitted model's sizes and B, and no node or edge of yours.",
        )
    found = loaded.state.setdefault(f"trust {fit.k} {fit.method}", {"twins": Twins()})

    def predict() -> None:
        if "prediction" not in found:
            prediction_place.caption("Hiding edges and fitting the rest…")
            try:
                with progress.step("Fitting", 0.3, loaded.is_large):
                    found["prediction"] = predict_held_out(loaded.graph, fit.k, fit.method)
            except FitError as error:
                found["prediction"] = error
        with prediction_place.container():
            _show_prediction(found["prediction"])

    def simulate() -> None:
        while True:
            with twin_place.container():
                _show_twins(found["twins"])
            if (done := len(found["twins"].guesses)) == TWINS:
                return
            with twin_progress.step(f"Twin {done + 1} of {TWINS}", done / TWINS, is_large(twin)):
                found["twins"] = found["twins"].with_another(twin)

    afterwards(predict)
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
        row.metric("Error to expect", figure(mean(twins.errors)), width="content")
        row.metric("Guessing", figure(mean(twins.guesses)), width="content")
        st.markdown(twins.span)
    for warning in twins.warnings:
        warn(warning)
