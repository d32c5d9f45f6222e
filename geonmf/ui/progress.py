"""A progress bar that appears only for work that is worth one."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from geonmf.ui.queues import queued
from geonmf.ui.text import escaped


class Progress:
    """It keeps its place in the page, so that the charts after it stay mounted."""

    def __init__(self) -> None:
        self._place = st.empty()

    @contextmanager
    def step(self, words: str, done: float, large: bool, queue: str = "fits") -> Iterator[None]:
        """Large work shows `words` on a bar that is `done` (0 to 1) full, and waits its turn."""
        if large:
            self._place.progress(done, f"{escaped(words)}…")
        try:
            with queued(large, queue):
                yield
        finally:
            if large:
                self._place.empty()
