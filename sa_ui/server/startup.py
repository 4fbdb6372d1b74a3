"""Starting the server: it listens at once, and loads the engine in the background."""

import asyncio
import gc
import threading
import time
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import streamlit as st
from starlette.types import ASGIApp, Receive, Scope, Send

from sa_ui.server.assets import FILES, compressed
from sa_ui.server.streamlit_internals import prevent_address_lookups, read_theme_once

engine_ready = threading.Event()
_compiling = threading.Event()


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    prevent_address_lookups()
    read_theme_once()
    _announce()
    threading.Thread(target=_warm_up, daemon=True).start()
    threading.Thread(target=compressed, args=(FILES["plotly.min.js"],), daemon=True).start()
    threading.Thread(target=_expire_rooms, daemon=True).start()
    yield


def connect_when_ready(app: ASGIApp) -> ASGIApp:
    """After a restart a page's controls wake on connecting, and must not before we can answer."""

    async def waiting(scope: Scope, receive: Receive, send: Send) -> None:
        while scope["type"] == "websocket" and not (engine_ready.is_set() or _compiling.is_set()):
            await asyncio.sleep(0.01)
        await app(scope, receive, send)

    return waiting


def _warm_up() -> None:
    """Load the compiled engine, or compile it on the first start, before anyone asks."""
    try:
        from sa_engine.core.cache import CACHE_FOLDER
        from sa_ui.server.compiling import compile_ahead
        from sa_view.scenes.catalogue import packed_view_for
        from sa_view.settings.values import Settings

        if not any(CACHE_FOLDER.rglob("*.nbc")):
            _compiling.set()
            print("First start: compiling the engine. Later starts skip this.", flush=True)
        packed_view_for("playground", Settings())
        gc.freeze()  # or every full collection would walk through all of Numba's objects
        # A rerun leaves cycles, which are quickest to free while they are in the processor's cache.
        gc.set_threshold(3000, 30, 20)
    finally:
        engine_ready.set()
    compile_ahead()


def _expire_rooms() -> None:
    """Delete rooms when their time is up, even if nobody visits."""
    engine_ready.wait()
    from sa_view.rooms.database import StorageError, erase_expired

    while True:
        with suppress(StorageError):  # whoever opens a room is told
            erase_expired()
        time.sleep(60)


def _announce() -> None:
    """Print the address and open it. Streamlit opens no browser for an app with routes."""
    address, port = st.get_option("server.address"), st.get_option("server.port")
    everywhere = address in (None, "0.0.0.0", "::")
    path = st.get_option("server.baseUrlPath").strip("/")
    url = f"http://{'localhost' if everywhere else address}:{port}/{path}"
    others = f", and on port {port} of this machine's network address" if everywhere else ""
    print(f"Anneal Lab is at {url}{others}", flush=True)
    if not st.get_option("server.headless"):
        threading.Timer(0.2, webbrowser.open, [url]).start()
