"""What the server answers besides pages."""

import asyncio
from collections.abc import Callable
from importlib import import_module

from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from sa_ui.server.assets import QuickerFirstVisit, serve_asset
from sa_ui.server.cookie import remember_browser
from sa_ui.server.startup import connect_when_ready, engine_ready


def _on_first_use(module: str, function: str) -> Callable[[Request], Response]:
    """An endpoint that needs the engine, which takes longer to import than the server to start."""
    return lambda request: getattr(import_module(f"sa_ui.server.{module}"), function)(request)


async def _serve_room(request: Request) -> Response:
    while not engine_ready.is_set():  # after a restart, a whole class asks at once
        await asyncio.sleep(0.05)
    return await import_module("sa_ui.server.joining").serve_room(request)


MIDDLEWARE = [
    Middleware(QuickerFirstVisit),
    Middleware(connect_when_ready),
    Middleware(remember_browser),
]
ROUTES = [
    Route("/{prefix:path}anneal-rooms/{code}.csv", _on_first_use("room_results", "serve_results")),
    Route("/{prefix:path}join", _serve_room),
    Route("/{prefix:path}join/", _serve_room),
    Route("/{prefix:path}join/{code}", _serve_room, methods=["GET", "POST"]),
    Route("/{prefix:path}anneal-assets/{version}/{name}", serve_asset),
    Route("/{prefix:path}anneal-scenes/{page}/{slider}", _on_first_use("dragging", "serve_scene")),
    Route(
        "/{prefix:path}anneal-steps/{token}/steps.csv", _on_first_use("downloads", "serve_steps")
    ),
]
