"""Gets `refined` ready in the background, so that no visitor waits for Numba to compile it."""

import subprocess
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from threading import Event, Thread

import geonmf

page_drawn = Event()
_COMPILE = "import os; hasattr(os, 'nice') and os.nice(19); import geonmf.ui.warming as w; w.fit()"


def fit() -> None:
    geonmf.fit(geonmf.simulate(300), 3)


@asynccontextmanager
async def warming(_: object) -> AsyncIterator[None]:
    """The server's lifespan. Another process compiles, since that would hold this one's GIL."""
    folder = Path(geonmf.__file__).parents[1]
    compiler = subprocess.Popen([sys.executable, "-c", _COMPILE], cwd=folder)

    def load() -> None:
        if compiler.wait() == 0 and page_drawn.wait():
            fit()

    Thread(target=load, daemon=True).start()
    yield
    compiler.kill()
