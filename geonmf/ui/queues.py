"""Large jobs wait their turn, so that many visitors can share one server."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

from geonmf.ui.shell import give_way

_QUEUES = {name: Lock() for name in ("fits", "uploads", "downloads")}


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
