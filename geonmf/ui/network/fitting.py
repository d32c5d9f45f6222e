"""The choice of K and method, the fit, and the doubts about it."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import streamlit as st

from geonmf.charts.gallery import project_view
from geonmf.charts.view import View
from geonmf.errors import FitError, InputError
from geonmf.files.project import Project
from geonmf.methods import METHODS
from geonmf.methods.fit_record import Fit
from geonmf.ui.components import Slider, sliders
from geonmf.ui.controls import bound
from geonmf.ui.memory import remembered
from geonmf.ui.network.analysis import Analysis, FitResult
from geonmf.ui.network.workspace import Workspace
from geonmf.ui.picking import Picking
from geonmf.ui.progress import Progress
from geonmf.ui.text import escaped, warn

PICKING = Picking("network")
MANY_UNPLACED = 0.02


@dataclass(frozen=True, eq=False)
class Shown:
    """The fit on show, in the forms that the tabs need."""

    work: Workspace
    result: FitResult
    project: Project
    view: View


def suggest_k(analysis: Analysis, progress: Progress) -> None:
    """Find the suggested K with its evidence, if that has not been done and can be."""
    if analysis.choice is None:
        with progress.step("Choosing K", 0.35, analysis.is_large(10)), suppress(FitError):
            analysis.choose_k()


def k_slider(work: Workspace, progress: Progress) -> None:
    """K, which starts at the suggested one."""
    analysis = work.analysis
    if not work.opened:  # a project opens with no work done
        suggest_k(analysis, progress)
    caption = {None: "", 1: "no communities show"}.get(analysis.suggested_k)
    if caption is None:
        caption = f"suggested: {analysis.suggested_k}"
    if analysis.choice and analysis.choice.runners_up:
        caption += f"; next best: {', '.join(map(str, analysis.choice.runners_up))}"
    stops, meaning = range(2, analysis.max_k + 1), "How many communities to look for."
    row = Slider("k", "K · communities", work.k, stops, meaning, caption)
    sliders("network_k", [row], lambda moved: setattr(work, "chosen_k", moved.get("k", work.k)))


def method_picker(work: Workspace) -> None:
    """The methods that can fit this graph."""
    st.selectbox(
        "Method",
        work.methods,
        format_func=_label,
        help="A two-mode graph is offered only the methods that can fit one.",
        **bound("network_method", work.method, partial(setattr, work, "chosen_method")),
    )


def fitted(work: Workspace, progress: Progress) -> Shown | None:
    """The fit, under any doubts about it. If the method fails, says why and returns None."""
    slow = not work.is_fitted and work.analysis.is_large(work.k)
    try:
        with progress.step(f"Fitting {work.k} communities", 0.6, slow):
            result = work.result()
    except (FitError, InputError) as error:
        warn(f"{error} {'Lower K, or try' if work.k > 2 else 'Try'} another method.")
        return None
    if found := doubts(work, result.fit):
        words = escaped(" ".join([*found, *_advice(work, result.fit)]))
        (st.info if _is_finer(work, result.fit) else st.warning)(words)

    project = work.project(result)
    key = result, project.graph, project.names, project.label, project.groups
    project, view = remembered("network view", key, lambda: (project, project_view(project)))
    # Another graph's rows mean nothing here.
    remembered("network picks", work.analysis, lambda: PICKING.pick([]))
    return Shown(work, result, project, replace(view, picked=PICKING.rows(len(result.fit.nodes))))


def doubts(work: Workspace, fit: Fit) -> list[str]:
    """What anyone who reads this fit should know first."""
    found = []
    if work.analysis.suggested_k == 1:
        found.append(
            f"This graph shows no community structure. A fit with K = {fit.k} still draws a "
            "convincing picture, but it is likely to be a picture of noise."
        )
    elif not fit.corners_found and _is_finer(work, fit):
        found.append(
            f"K = {fit.k} is finer than the suggested {work.analysis.suggested_k}, and some of "
            "these communities may be chance."
        )
    elif not fit.corners_found:
        found.append(
            f"{_label(fit.method)} could not set all {fit.k} communities clearly apart, so some "
            "of them may be chance."
        )
    if fit.unplaced.mean() > MANY_UNPLACED:
        found.append(
            "Nodes that no community reaches get the average membership: "
            f"{fit.unplaced.sum():,} of {len(fit.nodes):,}."
        )
    return found


def _advice(work: Workspace, fit: Fit) -> list[str]:
    """What the page offers against those doubts."""
    advice = []
    if not fit.corners_found and work.analysis.suggested_k != 1:
        advice.append("“Choose K” shows which are stable.")
    readable = not work.opened and not work.data.choices.get("largest_component")
    if fit.unplaced.mean() > MANY_UNPLACED and readable:
        advice.append("“How it is read” can keep the largest component alone.")
    return advice


def _is_finer(work: Workspace, fit: Fit) -> bool:
    """Whether the graph has communities, and the fit looks for more than were suggested."""
    return 1 < (work.analysis.suggested_k or 1) < fit.k


def _label(method: str) -> str:
    return METHODS[method].label if method in METHODS else method
