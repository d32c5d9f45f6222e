"""The worker processes that all visitors share, and the Bayes floor that they compute."""

import math
import threading
from concurrent.futures import wait
from functools import cache

from geonmf._support.threads import core_count
from geonmf.settings import Settings
from geonmf.study.runs import floor_at
from geonmf.study.workers import Workers
from geonmf.ui.runs import graph_settings
from geonmf.ui.shell import stop_if_superseded

MAX_APP_WORKERS = 4  # each may hold the largest graph that the app allows


@cache
def shared_workers() -> Workers:
    """For all visitors together, and at the lowest priority, so that sliders come first."""
    return Workers(min(core_count(), MAX_APP_WORKERS), low_priority=True)


def close_workers() -> None:
    """For the server's end: a signal leaves loky no chance to tidy up by itself."""
    shared_workers().close()
    shared_workers.cache_clear()
    for thread in threading.enumerate():
        if thread.name == "QueueFeederThread":  # until it ends, loky reports its locks as leaked
            thread.join(timeout=1)


def floor_for(settings: Settings) -> float:
    """The Bayes floor, or NaN if its worker dies. Here it would hold up everyone's sliders."""
    future = shared_workers().submit(floor_at, graph_settings(settings), rank=-1)
    try:
        while not wait([future], timeout=0.2).done:
            stop_if_superseded()
    finally:
        future.cancel()
    return math.nan if future.exception() else future.result()
