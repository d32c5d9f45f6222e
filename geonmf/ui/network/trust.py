"""Can I trust this? Held-out edges, and simulated twins of the fit."""

from dataclasses import replace
from statistics import mean

import streamlit as st

from geonmf.errors import FitError
from geonmf.evaluate.held_out import Prediction, predict_held_out
from geonmf.evaluate.scores import guessing_error
from geonmf.evaluate.twins import twin_settings
from geonmf.result import Fit
from geonmf.run import run
from geonmf.ui.compute import is_large
from geonmf.ui.network.loaded import Loaded
from geonmf.ui.progress import Progress
from geonmf.ui.shell import afterwards
from geonmf.ui.text import figure, warn
from geonmf.words import counted

TWINS = 5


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
    found = loaded.state.setdefault(f"trust {fit.k} {fit.method}", {"twins": []})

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
        twins = found["twins"]
        while True:
            with twin_place.container():
                _show_twins(twins)
            if (seed := len(twins)) == TWINS:
                return
            with twin_progress.step(f"Twin {seed + 1} of {TWINS}", seed / TWINS, is_large(twin)):
                result = run(replace(twin, seed=seed))
                error = result.scores and result.scores.error
                twins[seed:] = [(error, guessing_error(result.sample.memberships))]

    afterwards(predict)
    afterwards(simulate)


def _show_prediction(prediction: Prediction | FitError) -> None:
    if isinstance(prediction, FitError):
        warn(prediction)
        return
    row = st.container(horizontal=True, gap="large")
    row.metric("With communities", f"{prediction.communities:.3f}", width="content")
    row.metric("Degrees only", f"{prediction.degrees:.3f}", width="content")
    gain = (
        f"{prediction.communities - prediction.degrees:+.3f} ± {prediction.standard_error:.3f} "
        f"on {prediction.edges:,} hidden edges"
    )
    if prediction.structure:
        st.success(f"Yes: the communities predict better than degrees alone ({gain}).")
    else:
        st.warning(
            f"No sign of structure: these communities predict no better than degrees alone "
            f"({gain}). They may be noise, or the graph may be too small to tell."
        )


def _show_twins(twins: list[tuple[float | None, float]]) -> None:
    errors = [error for error, _ in twins if error is not None]
    if errors:
        row = st.container(horizontal=True, gap="large")
        row.metric("Error to expect", figure(mean(errors)), width="content")
        row.metric("Guessing", figure(mean(guess for _, guess in twins)), width="content")
        span = f"From {figure(min(errors))} to {figure(max(errors))}"
        st.markdown(f"{span} in {counted(len(errors), 'twin')}.")
        if mean(errors) > 0.8 * mean(guess for _, guess in twins):
            warn("That is hardly better than guessing: don't rely on any one node's shares.")
    if failed := len(twins) - len(errors):
        warn(f"The method failed on {failed} of {counted(len(twins), 'twin')}.")
