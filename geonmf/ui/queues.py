"""Large jobs wait in a queue, so that many visitors can share one server."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

from geonmf.ui.shell import stop_if_superseded

_QUEUES = {name: Lock() for name in ("fits", "uploads", "downloads")}


@contextmanager
def queued(large: bool = True, queue: str = "fits") -> Iterator[None]:
    """Large jobs of a kind run one at a time, which leaves the others a core and some memory."""
    if not large:
        yield
        return
    while not _QUEUES[queue].acquire(timeout=0.1):
        stop_if_superseded()
    try:
        yield
    finally:
        _QUEUES[queue].release()
