"""The graph and the fit of a visitor's settings, each made once."""

from dataclasses import replace

import streamlit as st

from geonmf.model.mmsb import Sample
from geonmf.run import Run, run
from geonmf.settings import DEFAULTS, Settings
from geonmf.ui.limits import check_size, is_large
from geonmf.ui.memory import remembered
from geonmf.ui.queues import queued


def graph_settings(settings: Settings) -> Settings:
    """The settings without those that leave the graph as it is."""
    return replace(settings, method=DEFAULTS.method, rival=None, fitted_k=None, noise_free=False)


def sample_for(settings: Settings, name: str = "main") -> Sample:
    """The graph of these settings. Raises InputError past the app's limits."""
    check_size(settings)
    graph = graph_settings(settings)
    if is_large(settings):
        return _large_sample(graph)
    return remembered(f"{name} sample", graph, graph.draw)


def run_for(settings: Settings, name: str = "main") -> Run:
    """The run of these settings. For each `name`, a visitor keeps a graph and its fits."""
    settings, sample = replace(settings, rival=None), sample_for(settings, name)
    if is_large(settings):
        return _large_run(settings, sample)
    runs: dict[Settings, Run] = remembered(f"{name} runs", graph_settings(settings), dict)
    if settings not in runs:
        runs[settings] = run(settings, sample)
    return runs[settings]


# Large graphs are kept for all visitors together, so that their memory has a bound.
@st.cache_resource(max_entries=2, ttl=300, show_spinner=False)
def _large_sample(settings: Settings) -> Sample:
    with queued():
        return settings.draw()


# Four fits: one page can show two methods, each at a wrong K and at the true one.
@st.cache_resource(max_entries=4, ttl=300, show_spinner=False)
def _large_run(settings: Settings, _sample: Sample) -> Run:
    with queued():
        return run(settings, _sample)
