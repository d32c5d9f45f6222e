"""Choosing K by eye: how the communities split as K rises, drawn as the fits arrive."""

from time import monotonic
from typing import Any

import streamlit as st

from geonmf.charts.splits import splits_chart
from geonmf.evaluate.splits import ks_around, split_levels, split_steps
from geonmf.methods import METHODS
from geonmf.ui.components import Card, chart_row
from geonmf.ui.network.analysis import Splits
from geonmf.ui.network.fitting import Shown, suggest_k
from geonmf.ui.progress import Progress
from geonmf.ui.queues import queued
from geonmf.ui.shell import afterwards, stop_if_superseded
from geonmf.ui.text import escaped

REDRAW_SECONDS = 1.0


def splits_panel(shown: Shown) -> None:
    """The fits at several K in one picture, with the evidence for each. A click picks a K."""
    work, analysis = shown.work, shown.work.analysis
    suggest_k(analysis, Progress())
    if work.method not in METHODS:
        st.caption("This server lacks the project's method. Choose another to see other K.")
        return
    splits = analysis.splits.get(work.method)
    k = min(max(2, work.k), analysis.max_k)  # a project may have any K
    if splits is None or k not in splits.ks:
        suggested = (analysis.choice.k, *analysis.choice.runners_up) if analysis.choice else ()
        ks = ks_around(k, analysis.max_k, *suggested)
        known = [x.fit for x in analysis.results.values() if x.fit.method == work.method]
        steps = split_levels(analysis.graph, ks, work.method, work.seed, known=known)
        splits = analysis.splits[work.method] = Splits(ks, steps)

    def pick(ids: list[Any]) -> None:
        if ids and isinstance(ids[0], int):
            work.chosen_k = ids[0]

    status = st.empty()
    if splits.finished:
        status.caption("Click a bar to use its K.")
    else:
        done = min(1, splits.done / split_steps(splits.ks))
        status.progress(done, "Fitting each K, then resampling… Click a bar to use its K.")
    with st.container():
        if splits.levels:
            picture = splits_chart(splits.levels, analysis.choice, shown.view)
            chart_row([Card("own-splits", picture, "How the communities split")], 520, pick)
    st.caption(
        "The dots show how well each K predicts the edges left out (0.5 is luck). Where they level "
        "off, a larger K adds little."
    )
    if analysis.choice:
        st.caption(escaped(analysis.choice.summary))

    def advance() -> None:
        redraw = monotonic() + REDRAW_SECONDS
        while not splits.finished and monotonic() < redraw:
            stop_if_superseded()
            with queued(analysis.is_large(max(splits.ks))):
                splits.advance()
        st.rerun()

    if not splits.finished:
        afterwards(advance)
