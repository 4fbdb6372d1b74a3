"""The cookie by which a room tells browsers apart: its lecturer's, and each student's.

It holds a random secret. No address holds it and no script can read it, so it cannot leak through a
link, a QR code or a projector.
"""

import secrets
from collections.abc import Mapping

import streamlit as st
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sa_view.rooms.limits import DAYS_KEPT

COOKIE = "anneal_browser"
_BYTES = 24
_SECONDS = 2 * DAYS_KEPT * 24 * 3600  # from the last visit, so it outlasts any room


def browser_secret(cookies: Mapping[str, str]) -> str:
    """Empty if the browser has none."""
    secret = cookies.get(COOKIE, "")
    return secret if len(secret) == 2 * _BYTES and secret.isascii() and secret.isalnum() else ""


def remember_browser(app: ASGIApp) -> ASGIApp:
    """Sets the cookie with every page, because a Streamlit session can read one but not set it."""

    async def setting(scope: Scope, receive: Receive, send: Send) -> None:
        request = HTTPConnection(scope) if scope["type"] == "http" else None
        if request is None or not _asks_for_a_page(request):
            return await app(scope, receive, send)
        secret = browser_secret(request.cookies) or secrets.token_hex(_BYTES)
        path = st.get_option("server.baseUrlPath").strip("/")
        cookie = f"{COOKIE}={secret}; Max-Age={_SECONDS}; Path=/{path}; HttpOnly; SameSite=Lax"
        if request.headers.get("x-forwarded-proto", scope["scheme"]) == "https":
            cookie += "; Secure"

        async def with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", []), (b"set-cookie", cookie.encode())]
            await send(message)

        return await app(scope, receive, with_cookie)

    return setting


def _asks_for_a_page(request: HTTPConnection) -> bool:
    # Another site's form is posted without the cookie, and must not replace it with a new one.
    return request.scope["method"] == "GET" and "text/html" in request.headers.get("accept", "")
