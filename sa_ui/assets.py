"""The player's files and Plotly, served by the app itself: compressed once, cached for ever."""

import gzip
import hashlib
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response

_PLOTLY = distribution("plotly")
PLAYER_FILES = {
    path.name: path
    for path in sorted((Path(__file__).parent / "player" / "static").iterdir())
    if path.suffix in (".js", ".css")
}
FILES = PLAYER_FILES | {
    "plotly.min.js": Path(str(_PLOTLY.locate_file("plotly/package_data/plotly.min.js")))
}
_CONTENT = b"".join(path.read_bytes() for path in PLAYER_FILES.values()) + _PLOTLY.version.encode()
ASSET_FOLDER = f"anneal-assets/{hashlib.sha256(_CONTENT).hexdigest()[:12]}"


@cache
def compressed(path: Path) -> bytes:
    return gzip.compress(path.read_bytes(), 6)


def file_response(request: Request, path: Path) -> Response:
    media_type = "text/css" if path.suffix == ".css" else "text/javascript"
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
    if "gzip" not in request.headers.get("accept-encoding", ""):
        return Response(path.read_bytes(), headers=headers, media_type=media_type)
    headers["Content-Encoding"] = "gzip"
    return Response(compressed(path), headers=headers, media_type=media_type)


def serve_asset(request: Request) -> Response:
    path = FILES.get(request.path_params["name"])
    return file_response(request, path) if path else Response(status_code=404)
