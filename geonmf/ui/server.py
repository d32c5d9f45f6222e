"""What the web server does otherwise than Streamlit would."""

import gzip
from functools import cache
from time import monotonic

from starlette.formparsers import MultiPartParser
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from streamlit import net_util
from streamlit.runtime import media_file_manager
from streamlit.runtime.media_file_storage import MediaFileKind

from geonmf.charts.chart import PLOTLY_SCRIPT
from geonmf.ui.components import PLOTLY_URL

DOWNLOAD_SECONDS = 30  # for a browser to ask for a file that has been made for it

# Starlette moves an upload past 1 MB to a temporary file. With no size set, it never does.
MultiPartParser.spool_max_size = 0
# Streamlit asks an outside service for this computer's address when another site's page connects.
net_util.get_external_ip = lambda: None  # type: ignore[assignment]


class _KeptAWhile(media_file_manager.MediaFileMetadata):
    """Streamlit drops a download after two runs by anybody, which in a class is before a browser
    can ask for it, and on a quiet server is never."""

    def __init__(self, kind: MediaFileKind = MediaFileKind.MEDIA) -> None:
        super().__init__(kind)
        self._made = monotonic()

    @property
    def is_marked_for_delete(self) -> bool:
        return monotonic() - self._made > DOWNLOAD_SECONDS


media_file_manager.MediaFileMetadata = _KeptAWhile  # type: ignore[misc]


@cache
def packed_script() -> bytes:
    """Once for all visitors: Streamlit would compress it for each, and stall the rest meanwhile."""
    return gzip.compress(PLOTLY_SCRIPT.read_bytes(), compresslevel=1)


def _plotly_script(request: Request) -> Response:
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
    if "gzip" not in request.headers.get("Accept-Encoding", ""):
        return Response(PLOTLY_SCRIPT.read_bytes(), 200, headers, "text/javascript")
    return Response(packed_script(), 200, headers | {"Content-Encoding": "gzip"}, "text/javascript")


# The page asks by a relative address, which works under any base path.
ROUTES = [Route("/{base:path}" + PLOTLY_URL, _plotly_script)]
