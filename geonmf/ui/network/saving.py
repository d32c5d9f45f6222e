"""Keeping the work and sending it: the project, the report and the exports."""

from functools import partial
from pathlib import PurePosixPath

import streamlit as st

from geonmf.files.exports import export_fit
from geonmf.files.project import SUFFIX
from geonmf.report.network import project_report
from geonmf.ui.downloads import download
from geonmf.ui.network.fitting import Shown, doubts
from geonmf.ui.network.workspace import Workspace

EXPORTS = (
    ("Memberships", "A row for each node; Refined adds 90% intervals.", ("CSV", "xlsx")),
    ("The graph", "With the memberships on its nodes, for Gephi.", ("GraphML", "GEXF")),
)


def saving_panels(shown: Shown) -> None:
    """Each file is made when its button is clicked."""
    work, project = shown.work, shown.project
    offer = partial(download, large=work.analysis.is_large())
    stem = PurePosixPath(project.title).name.split(".")[0] or "network"
    left, right = st.columns(2, border=True)
    with left:
        st.markdown("**To come back to**")
        st.caption(
            "The graph, the node table, this fit and all your names. Upload it here to go on where "
            "you left off. The server keeps nothing."
        )
        label, save = f"Save the project ({SUFFIX})", partial(work.save, shown.result)
        # A rerun on the click could replace the button before its file has been asked for.
        st.download_button(
            label, save, stem + SUFFIX, on_click="ignore", type="primary", width="stretch"
        )
        if work.has_unsaved_names:
            _rerun_once_saved(work)
    with right:
        st.markdown("**To show someone**")
        st.caption(
            "One file that opens offline, with the communities, the charts, the checks, a table of "
            "the nodes and the Python that repeats it."
        )
        offer("Report (HTML)", "geonmf-report.html", partial(_report, shown))
    for column, (title, caption, formats) in zip(st.columns(2, border=True), EXPORTS, strict=True):
        with column:
            st.markdown(f"**{title}**")
            st.caption(caption)
            for label in formats:
                ending, names = label.lower(), project.community_names
                make = partial(export_fit, ending, project.graph, project.fit, names)
                offer(f"{title} ({label})", f"memberships.{ending}", make)
    st.caption("Each chart has its own SVG and PNG buttons, at its top right.")


@st.fragment(run_every=1)
def _rerun_once_saved(work: Workspace) -> None:
    """The file is made outside any run, and the browser must then hear that it was."""
    if not work.has_unsaved_names:
        st.rerun()


def _report(shown: Shown) -> bytes:
    """With the checks that the page has already run; the report runs the others."""
    work, result = shown.work, shown.result
    splits = work.analysis.splits.get(result.fit.method)
    return project_report(
        shown.project,
        doubts(work, result.fit),
        prediction=result.prediction,
        twins=result.twins,
        levels=splits.levels if splits else (),
        choice=work.analysis.choice,
    )
