"""Addresses from which a viewer can download every step of their run."""

import secrets
import threading

import cachetools
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response, StreamingResponse

from sa_engine.runs.chain import Setup
from sa_ui.server.assets import UNCOMPRESSED
from sa_view.cache import size_of
from sa_view.exports.steps import step_blocks

_offers: cachetools.TTLCache = cachetools.TTLCache(
    64 * 2**20, ttl=1800, getsizeof=lambda run: min(20_000 + size_of(run), 2**25)
)
_guard = threading.Lock()


def offer_steps(setup: Setup, seed: int) -> str:
    """An address, relative to the app's, that only this viewer knows."""
    token = secrets.token_urlsafe(16)
    with _guard:
        _offers[token] = (setup, seed)
    return f"anneal-steps/{token}/steps.csv"


def serve_steps(request: Request) -> Response:
    with _guard:
        run = _offers.get(request.path_params["token"])
    if run is None:
        return PlainTextResponse("This download has expired. Open Export again.", 404)
    headers = {"Content-Disposition": 'attachment; filename="steps.csv"', **UNCOMPRESSED}
    return StreamingResponse(step_blocks(*run), headers=headers, media_type="text/csv")
