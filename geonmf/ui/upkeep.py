"""The server's background work: getting `refined` ready, and forgetting visitors who have left."""

import asyncio
import ctypes
import gc
import subprocess
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from threading import Event, Thread
from typing import Any

import streamlit as st

import geonmf
from geonmf.ui import internals
from geonmf.ui.server import packed_script

TIDY_SECONDS = 10
_COMPILE = (
    "import os; hasattr(os, 'nice') and os.nice(19); "
    "import geonmf; geonmf.fit(geonmf.simulate(300), 3)"
)

page_drawn = Event()


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    """Run the background work for as long as the server does."""
    # Numba compiles in another process, since here it would hold the GIL for seconds. It runs at
    # every start, because only Numba can tell whether its cache is still good.
    folder = Path(geonmf.__file__).parents[1]
    compiler = subprocess.Popen([sys.executable, "-c", _COMPILE], cwd=folder)

    def load() -> None:
        if compiler.wait() == 0 and page_drawn.wait():
            geonmf.fit(geonmf.simulate(300), 3)

    for work in (packed_script, load):
        Thread(target=work, daemon=True).start()
    forgetting = asyncio.create_task(_forget_visitors())
    yield
    forgetting.cancel()
    compiler.kill()
    from geonmf.ui.workers import close_workers  # this loads SciPy, which the start need not do

    close_workers()


async def _forget_visitors() -> None:
    """Left alone, Streamlit keeps an expired session, uploads and all, until others come and go."""
    sessions: set[Any] = set()
    while True:
        await asyncio.sleep(TIDY_SECONDS)
        expired = sessions - (sessions := internals.unexpired_sessions())
        if expired:
            while expired:
                internals.forget(expired.pop())
            if not internals.anyone_connected():
                st.cache_resource.clear()
            _give_memory_back()


def _give_memory_back() -> None:
    gc.collect()
    # glibc keeps freed memory for itself unless it is asked.
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
