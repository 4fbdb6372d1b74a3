"""The player's files and Plotly, served by the app itself: compressed once, cached for ever."""

import gzip
import hashlib
import re
from functools import cache
from pathlib import Path

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sa_ui.server.streamlit_internals import SCRIPTS_FOLDER, element_scripts
from sa_view.player.files import PLAYER_FILES, PLOTLY_FILE, PLOTLY_VERSION, scripts_and_styles

_OWN_FILES = PLAYER_FILES | scripts_and_styles(Path(__file__).parents[1] / "static")
FILES = _OWN_FILES | {"plotly.min.js": PLOTLY_FILE}
_CONTENT = b"".join(path.read_bytes() for path in _OWN_FILES.values()) + PLOTLY_VERSION.encode()
ASSET_FOLDER = f"anneal-assets/{hashlib.sha256(_CONTENT).hexdigest()[:12]}"
# For data that the server would take longer to compress than to make.
UNCOMPRESSED = {"Content-Encoding": "identity"}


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


_STREAMLIT_FILE = re.compile(r"/static/((?:js|css)/[\w-][\w.-]*\.(?:js|css))$")
_STUDENTS_PAGE = re.compile(r"/join(/[^/]*)?$")  # it needs none of these files


@cache
def _preloads() -> bytes:
    """They go in the page, after Streamlit's main script: in a header they would hold that up."""
    scripts = [f"{ASSET_FOLDER}/{name}" for name in _OWN_FILES if name.endswith(".js")]
    scripts += [f"static/js/{name}" for name in element_scripts()]
    tags = [f'<link rel="preload" as="style" href="./{ASSET_FOLDER}/player.css">']
    tags += [f'<link rel="modulepreload" crossorigin href="./{script}">' for script in scripts]
    return "".join(tags).encode()


class QuickerFirstVisit:
    """Compresses Streamlit's own scripts too, and has the rest fetched while it starts."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or _STUDENTS_PAGE.search(scope["path"]):
            return await self.app(scope, receive, send)
        match = _STREAMLIT_FILE.search(scope["path"])
        if match and (path := SCRIPTS_FOLDER / match[1]).is_file():
            response = await run_in_threadpool(file_response, Request(scope), path)
            return await response(scope, receive, send)

        if "text/html" not in Headers(scope=scope).get("accept", ""):
            return await self.app(scope, receive, send)

        is_page = False

        async def with_preloads(message: Message) -> None:
            nonlocal is_page
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if is_page := headers.get("content-type", "").startswith("text/html"):
                    del headers["content-length"]
            elif is_page:
                message["body"] = message["body"].replace(b"</head>", _preloads() + b"</head>")
            await send(message)

        del MutableHeaders(scope=scope)["accept-encoding"]  # so that the page can be read here
        return await self.app(scope, receive, with_preloads)
