"""Every use of Streamlit's and Starlette's internals, where their defaults do not suit a class.

Assigning to a name that a library no longer reads would do nothing, and uploads would then be kept.
So importing this module, which the server does as it starts, fails unless each is still in use.
"""

from collections.abc import Callable, Iterable
from time import monotonic
from typing import Any

from starlette.formparsers import MultiPartParser
from streamlit import net_util
from streamlit.runtime import Runtime, media_file_manager
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.media_file_manager import MediaFileManager
from streamlit.runtime.media_file_storage import MediaFileKind
from streamlit.runtime.memory_session_storage import MemorySessionStorage
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.state import SessionState
from streamlit.runtime.websocket_session_manager import WebsocketSessionManager
from streamlit.web.server import server_util

DOWNLOAD_SECONDS = 30  # for a browser to ask for a file that has been made for it

# Each name that is used or replaced below, with a function of the library's that must mention it.
RELIED_ON: list[tuple[str, Callable[..., Any]]] = [
    ("spool_max_size", MultiPartParser.on_headers_finished),
    ("get_external_ip", server_util.is_url_from_allowed_origins),
    ("MediaFileMetadata", MediaFileManager.execute_deferred),
    ("is_marked_for_delete", MediaFileManager.remove_orphaned_files),
    ("media_file_mgr", AppSession.shutdown),
    ("_session_state", AppSession.__init__),
    ("_session_mgr", Runtime.__init__),
    ("list_sessions", Runtime._loop_coroutine),
    ("num_active_sessions", Runtime._on_session_disconnected),
    ("_session_storage", WebsocketSessionManager.__init__),
    ("_cache", MemorySessionStorage.__init__),
]


def check(relied_on: Iterable[tuple[str, Callable[..., Any]]]) -> None:
    """Raise ImportError unless each function's code mentions its name."""
    for name, function in relied_on:
        if name not in function.__code__.co_names:
            raise ImportError(
                f"{function.__module__}.{function.__qualname__} no longer uses {name}, on which "
                "GeoNMF relies. Install the versions in requirements.txt."
            )


class _TimedDownload(media_file_manager.MediaFileMetadata):
    """Streamlit drops a download after two runs by anybody, which in a class is before a browser
    can ask for it, and on a quiet server is never."""

    def __init__(self, kind: MediaFileKind = MediaFileKind.MEDIA) -> None:
        super().__init__(kind)
        self._made = monotonic()

    @property
    def is_marked_for_delete(self) -> bool:
        return monotonic() - self._made > DOWNLOAD_SECONDS


check(RELIED_ON)
media_file_manager.MediaFileMetadata = _TimedDownload  # type: ignore[misc]
# Starlette moves an upload past 1 MB to a temporary file. With no size set, it never does.
MultiPartParser.spool_max_size = 0
# Streamlit asks an outside service for this computer's address when another site's page connects.
net_util.get_external_ip = lambda: None  # type: ignore[assignment]


def in_script_run() -> bool:
    """Whether this thread is running a page."""
    return get_script_run_ctx(suppress_warning=True) is not None


def unexpired_sessions() -> set[AppSession]:
    """Drop the downloads and sessions whose time is up, and return the other sessions."""
    runtime: Any = Runtime.instance()
    runtime.media_file_mgr.remove_orphaned_files()
    runtime._session_mgr._session_storage._cache.expire()
    return {info.session for info in runtime._session_mgr.list_sessions()}


def anyone_connected() -> bool:
    """Whether any browser has the app open."""
    return Runtime.instance()._session_mgr.num_active_sessions() > 0


def forget(session: AppSession) -> None:
    """End a session, and drop all that it holds."""
    session.shutdown()
    session._session_state = SessionState()  # `clear` would keep the widgets' callbacks
