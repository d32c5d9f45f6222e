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
from streamlit.runtime import Runtime
from streamlit.runtime.state import SessionState

import geonmf
from geonmf.ui.server import packed_script

TIDY_SECONDS = 10
_COMPILE = (
    "import os; hasattr(os, 'nice') and os.nice(19); "
    "import geonmf; geonmf.fit(geonmf.simulate(300), 3)"
)

page_drawn = Event()


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    # Numba compiles in another process, since here it would hold the GIL for seconds.
    package, compiler = Path(geonmf.__file__).parent, None
    if not any(package.glob("methods/refined/__pycache__/*.nbi")):  # Numba's cache
        compiler = subprocess.Popen([sys.executable, "-c", _COMPILE], cwd=package.parent)

    def load() -> None:
        if (compiler is None or compiler.wait() == 0) and page_drawn.wait():
            geonmf.fit(geonmf.simulate(300), 3)

    for work in (packed_script, load):
        Thread(target=work, daemon=True).start()
    tidying = asyncio.create_task(_keep_tidy())
    yield
    tidying.cancel()
    if compiler:
        compiler.kill()


async def _keep_tidy() -> None:
    """Left alone, Streamlit keeps an expired session, uploads and all, until others come and go."""
    known: dict[str, Any] = {}
    while True:
        await asyncio.sleep(TIDY_SECONDS)
        runtime: Any = Runtime.instance()
        manager = runtime._session_mgr
        runtime.media_file_mgr.remove_orphaned_files()
        manager._session_storage._cache.expire()
        present = {info.session.id: info.session for info in manager.list_sessions()}
        for id in (left := known.keys() - present.keys()):
            _forget(known[id])
        known = present
        if left:
            if not manager.num_active_sessions():
                st.cache_resource.clear()
            _give_memory_back()


def _forget(session: Any) -> None:
    session.shutdown()
    session._session_state = SessionState()  # `clear` would keep the widgets' callbacks


def _give_memory_back() -> None:
    gc.collect()
    # glibc keeps freed memory for itself unless it is asked.
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
