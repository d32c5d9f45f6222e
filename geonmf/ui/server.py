"""What the web server does otherwise than Streamlit would: it stays off disk and offline."""

from starlette.formparsers import MultiPartParser
from starlette.requests import Request
from starlette.responses import FileResponse
from starlette.routing import Route
from streamlit import net_util

from geonmf.charts.chart import PLOTLY_SCRIPT
from geonmf.ui.components import PLOTLY_URL

# Starlette moves an upload past 1 MB to a temporary file. With no size set, it never does.
MultiPartParser.spool_max_size = 0
# Streamlit asks an outside service for this computer's address when another site's page connects.
net_util.get_external_ip = lambda: None  # type: ignore[assignment]


def _plotly_script(_: Request) -> FileResponse:
    headers = {"Cache-Control": "public, max-age=31536000, immutable"}
    return FileResponse(str(PLOTLY_SCRIPT), headers=headers, media_type="text/javascript")


# The page asks by a relative address, which works under any base path.
ROUTES = [Route("/{base:path}" + PLOTLY_URL, _plotly_script)]
