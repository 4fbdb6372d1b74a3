"""If one of these fails with a new Streamlit, revisit sa_ui/server/streamlit_internals.py."""

import re
import socket

import pytest
from streamlit import net_util
from streamlit.web.server.server_util import is_url_from_allowed_origins
from streamlit.web.server.starlette.starlette_gzip_middleware import _should_bypass_gzip

from sa_ui.server.streamlit_internals import SCRIPTS_FOLDER, prevent_address_lookups

UNKNOWN_ORIGIN = "http://unknown.invalid"


def test_an_unknown_origin_is_refused_without_looking_up_our_address(monkeypatch):
    lookups = []
    monkeypatch.setattr(socket, "socket", lambda *_, **__: pytest.fail("a socket was opened"))
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: pytest.fail("a name was looked up"))
    for name in ("get_external_ip", "get_internal_ip"):
        monkeypatch.setattr(net_util, name, lambda name=name: lookups.append(name))
    assert not is_url_from_allowed_origins(UNKNOWN_ORIGIN)
    assert len(lookups) == 2, "Streamlit no longer makes these lookups, so the patch can go"
    prevent_address_lookups()
    assert not is_url_from_allowed_origins(UNKNOWN_ORIGIN)
    assert len(lookups) == 2


def test_streamlits_scripts_are_where_we_look_and_it_still_sends_them_uncompressed():
    page = (SCRIPTS_FOLDER.parent / "index.html").read_text(encoding="utf-8")
    scripts = re.findall(r'"\./static/((?:js|css)/[^"]+)"', page)
    assert scripts and all((SCRIPTS_FOLDER / script).is_file() for script in scripts)
    assert _should_bypass_gzip(f"/static/{scripts[0]}"), "Streamlit compresses them now"
