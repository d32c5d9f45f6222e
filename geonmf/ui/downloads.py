"""Download buttons, whose files are made only when they are clicked."""

from collections.abc import Callable, Iterable
from functools import partial

import streamlit as st

from geonmf.charts.view import view_of
from geonmf.methods import METHODS
from geonmf.run import Run
from geonmf.settings import Settings
from geonmf.ui import address
from geonmf.ui.limits import is_large
from geonmf.ui.queues import queued
from geonmf.ui.runs import sample_for
from geonmf.ui.text import escaped


def download(label: str, name: str, make: Callable[[], bytes], large: bool = False) -> None:
    """A button that saves `make()` under this file name. Large files are made one at a time."""

    def made() -> bytes:
        with queued(large, "downloads"):
            return make()

    st.download_button(label, made, name, on_click="ignore", width="stretch")


def simulation_downloads(settings: Settings, runs: Iterable[Run]) -> None:
    """A menu of the report, the graph, its truth and each run's estimate.

    `runs` is only read while the menu is open.
    """
    menu = st.expander("Download", key="downloads", on_change="rerun")
    if not menu.open:
        return
    # These bring in Arrow, which the first chart should not wait for.
    from geonmf.files.exports import export_sample, memberships_csv, truth_csv
    from geonmf.report.simulation import simulation_report

    offer, sample = partial(download, large=is_large(settings)), sample_for(settings)
    report = partial(simulation_report, settings, address.page_values().get("pair", ""))
    with menu:
        offer("Report (HTML)", "geonmf-report.html", report)
        offer("The graph (CSV)", "edges.csv", partial(export_sample, "csv", sample))
        offer("True memberships (CSV)", "truth.csv", partial(truth_csv, sample))
        for method, run in {run.settings.method: run for run in runs}.items():
            if run.fit:
                names = [f"community {a + 1}" for a in view_of(run).community_ids]
                offer(
                    f"The estimate by {escaped(METHODS[method].label)} (CSV)",
                    f"memberships-{method}.csv" if settings.rival else "memberships.csv",
                    partial(memberships_csv, run.fit, names),
                )
        st.caption(
            "The report opens offline, and has a slider for ρ. Each chart has its own SVG and PNG "
            "buttons, at its top right."
        )
