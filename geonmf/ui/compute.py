"""Results kept between runs, and the limits that let many visitors share one server."""

import math
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import wait
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from threading import Lock
from typing import Any, TypeVar

import streamlit as st

from geonmf.errors import InputError
from geonmf.model import Sample
from geonmf.run import Run, draw, run
from geonmf.settings import DEFAULTS, Settings
from geonmf.study.runs import floor_at
from geonmf.study.workers import Workers
from geonmf.threads import core_count
from geonmf.ui.shell import give_way

MAX_NODES = 100_000
MAX_EDGES = 5_000_000
MAX_COMMUNITIES = 24
LARGE_EDGES = 600_000
MAX_WORKERS = 4  # each may hold the largest graph that the app allows

Result = TypeVar("Result")
_QUEUES = {name: Lock() for name in ("fits", "uploads", "downloads")}


def remembered(name: str, key: Hashable, make: Callable[[], Result]) -> Result:
    """`make()`, kept for this visitor alone until `name` is asked for with another key."""
    kept = st.session_state.setdefault("remembered", {})
    entry = kept.get(name)
    if entry is None or entry[0] != key:
        kept[name] = entry = (key, make())
    return entry[1]


def known(name: str, key: Hashable) -> Any:
    """What `remembered` would return without working, or None."""
    kept_key, value = st.session_state.get("remembered", {}).get(name, (None, None))
    return value if kept_key == key else None


@contextmanager
def in_turn(large: bool = True, queue: str = "fits") -> Iterator[None]:
    """Large jobs of a kind run one at a time, which leaves the others a core and some memory."""
    if not large:
        yield
        return
    while not _QUEUES[queue].acquire(timeout=0.1):
        give_way()
    try:
        yield
    finally:
        _QUEUES[queue].release()


@cache
def shared_workers() -> Workers:
    """For all visitors together, and at the lowest priority, so that sliders come first."""
    return Workers(min(core_count(), MAX_WORKERS), niceness=19)


def floor_for(settings: Settings) -> float:
    """The Bayes floor, or NaN if its worker dies. Here it would hold up everyone's sliders."""
    future = shared_workers().submit(floor_at, graph_settings(settings), rank=-1)
    try:
        while not wait([future], timeout=0.2).done:
            give_way()
    finally:
        future.cancel()
    return math.nan if future.exception() else future.result()


def check_size(settings: Settings) -> None:
    """Raise InputError, before any work, for settings that the app will not draw."""
    k = max(settings.k, settings.fitted_k or 0)
    for asked, limit, what, advice in (
        (settings.n, MAX_NODES, "nodes", "Lower n"),
        (k, MAX_COMMUNITIES, "communities", "Lower K"),
        (settings.expected_edges, MAX_EDGES, "edges", "Lower n or ρ"),
    ):
        if asked > limit:
            raise InputError(
                f"These settings ask for {asked:,.0f} {what}, and the app's limit is {limit:,}. "
                f"{advice}, or use the Python library."
            )
    settings.check_enough_nodes()


def graph_settings(settings: Settings) -> Settings:
    """The settings without those that leave the graph as it is."""
    return replace(settings, method=DEFAULTS.method, rival=None, fitted_k=None, noise_free=False)


def is_large(settings: Settings) -> bool:
    return settings.expected_edges + 10 * settings.n > LARGE_EDGES


def sample_for(settings: Settings, name: str = "main") -> Sample:
    """The graph of these settings. Raises InputError past the app's limits."""
    check_size(settings)
    graph = graph_settings(settings)
    if is_large(settings):
        return _large_sample(graph)
    return remembered(f"{name} sample", graph, lambda: draw(graph))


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
    with in_turn():
        return draw(settings)


@st.cache_resource(max_entries=3, ttl=300, show_spinner=False)
def _large_run(settings: Settings, _sample: Sample) -> Run:
    with in_turn():
        return run(settings, _sample)
