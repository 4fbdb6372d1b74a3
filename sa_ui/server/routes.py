"""What the server does besides running pages."""

import asyncio
import functools
import gc
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module
from typing import Any

from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send
from streamlit import config, net_util

from sa_ui.server.assets import FILES, QuickerFirstVisit, compressed, serve_asset

engine_ready = threading.Event()
_compiling = threading.Event()


def _connect_when_ready(app: ASGIApp) -> ASGIApp:
    """After a restart a page's controls wake on connecting, and must not before we can answer."""

    async def waiting(scope: Scope, receive: Receive, send: Send) -> None:
        while scope["type"] == "websocket" and not (engine_ready.is_set() or _compiling.is_set()):
            await asyncio.sleep(0.01)
        await app(scope, receive, send)

    return waiting


# These import their modules when first used, so that the server is up before the engine.
async def _serve_scene(request: Request) -> Response:
    return await import_module("sa_ui.server.dragging").serve_scene(request)


def _serve_steps(request: Request) -> Response:
    return import_module("sa_ui.server.downloads").serve_steps(request)


MIDDLEWARE = [Middleware(QuickerFirstVisit), Middleware(_connect_when_ready)]
ROUTES = [
    Route("/{prefix:path}anneal-assets/{version}/{name}", serve_asset),
    Route("/{prefix:path}anneal-scenes/{page}/{slider}", _serve_scene),
    Route("/{prefix:path}anneal-steps/{token}/steps.csv", _serve_steps),
]


def _warm_up() -> None:
    """Load the compiled engine, or compile it on the first start, before anyone asks."""
    try:
        import sa_engine as sa
        from sa_engine.core.compiled import CACHE_FOLDER
        from sa_view.scenes.catalogue import packed_view_for
        from sa_view.settings.values import Settings

        if not any(CACHE_FOLDER.rglob("*.nbc")):
            _compiling.set()
            print("First start: compiling the engine. Later starts skip this.", flush=True)
        packed_view_for("playground", Settings().tuned())
        gc.freeze()  # or every full collection would walk through all of Numba's objects
        gc.set_threshold(20_000)
    finally:
        engine_ready.set()
    for problem in (sa.landscape("sphere"), sa.make_cities()):
        sa.run_many(problem, sa.Greedy(1), runs=1, workers=1)


def _greet() -> None:
    """Print the address and open it. Streamlit opens no browser for an app with routes."""
    address, port = config.get_option("server.address"), config.get_option("server.port")
    everywhere = address in (None, "0.0.0.0", "::")
    path = config.get_option("server.baseUrlPath").strip("/")
    url = f"http://{'localhost' if everywhere else address}:{port}/{path}"
    others = f", and on port {port} of this machine's network address" * everywhere
    print(f"Anneal Lab is at {url}{others}", flush=True)
    if not config.get_option("server.headless"):
        threading.Timer(0.2, webbrowser.open, [url]).start()


@asynccontextmanager
async def lifespan(app: Any) -> AsyncIterator[None]:
    # Faced with an unknown origin, Streamlit asks an outside host for this machine's address.
    vars(net_util).update(get_external_ip=lambda: None, get_internal_ip=lambda: None)
    # Streamlit would search all its options for the theme a dozen times on each move of a slider.
    vars(config).update(get_options_for_section=functools.cache(config.get_options_for_section))
    _greet()
    threading.Thread(target=_warm_up, daemon=True).start()
    threading.Thread(target=compressed, args=(FILES["plotly.min.js"],), daemon=True).start()
    yield
    import_module("sa_ui.server.assistant").assistant.stop()
