"""Download buttons, whose files are made only when they are clicked."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from geonmf.run import Run
from geonmf.ui import address
from geonmf.ui.limits import is_large
from geonmf.ui.queues import queued


def download(label: str, name: str, make: Callable[[], bytes], large: bool = False) -> None:
    def made() -> bytes:
        with queued(large, "downloads"):
            return make()

    st.download_button(label, made, name, on_click="ignore", width="stretch")


def simulation_downloads(run: Run) -> None:
    menu = st.expander("Download", key="downloads", on_change="rerun")
    if not menu.open:
        return
    # These bring in Arrow, which the first chart should not wait for.
    from geonmf.files.exports import export_sample, memberships_csv, truth_csv
    from geonmf.report.simulation import simulation_report

    offer = partial(download, large=is_large(run.settings))
    with menu:
        offer("Report (HTML)", "geonmf-report.html", partial(simulation_report, address.settings()))
        offer("The graph (CSV)", "edges.csv", partial(export_sample, "csv", run.sample))
        offer("True memberships (CSV)", "truth.csv", partial(truth_csv, run.sample))
        if run.fit:
            offer("The estimate (CSV)", "memberships.csv", partial(memberships_csv, run.fit))
        st.caption(
            "The report opens offline, and has a slider for ρ. Each chart has its own SVG and PNG "
            "buttons, at its top right."
        )
