"""The web server's own route, which serves Plotly from this computer."""

import gzip
from functools import cache

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from geonmf.charts.chart import PLOTLY_SCRIPT
from geonmf.ui.components import PLOTLY_URL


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
