"""If one of these fails with a new Streamlit, revisit what it names in sa_ui/."""

import re
import socket
from pathlib import Path

import pytest
from streamlit import config, net_util
from streamlit.proto.NewSession_pb2 import NewSession
from streamlit.runtime import app_session
from streamlit.web.server.server_util import is_url_from_allowed_origins
from streamlit.web.server.starlette.starlette_gzip_middleware import _should_bypass_gzip

from sa_ui.server.streamlit_internals import (
    SCRIPTS_FOLDER,
    element_scripts,
    prevent_address_lookups,
    read_theme_once,
)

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


def test_the_theme_is_read_once_and_sent_as_streamlit_would_send_it(monkeypatch):
    def sent():
        theme = NewSession().custom_theme
        app_session._populate_theme_msg(theme)
        app_session._populate_theme_msg(theme.dark, "theme.dark")
        app_session._populate_theme_msg(theme.sidebar, "theme.sidebar")
        return theme

    reads, read = [], config.get_options_for_section
    monkeypatch.setattr(config, "get_options_for_section", lambda s: reads.append(s) or read(s))
    monkeypatch.setattr(app_session, "_populate_theme_msg", app_session._populate_theme_msg)
    theirs = sent()
    assert theirs.dark.primary_color and not theirs.HasField("sidebar")
    assert sent() == theirs and len(reads) == 6, "Streamlit keeps it now, so the patch can go"
    read_theme_once()
    assert sent() == sent() == theirs and len(reads) == 9


def test_streamlit_still_leaves_its_elements_scripts_until_they_are_needed():
    page = (SCRIPTS_FOLDER.parent / "index.html").read_text(encoding="utf-8")
    names = element_scripts()
    assert all((SCRIPTS_FOLDER / "js" / name).is_file() for name in names)
    late = {name.split(".")[0] for name in names if name not in page}
    assert late >= {"BidiComponent", "Slider", "TextInput", "serialization"}


def test_streamlits_scripts_are_where_we_look_and_it_still_sends_them_uncompressed():
    page = (SCRIPTS_FOLDER.parent / "index.html").read_text(encoding="utf-8")
    scripts = re.findall(r'"\./static/((?:js|css)/[^"]+)"', page)
    assert scripts and all((SCRIPTS_FOLDER / script).is_file() for script in scripts)
    assert _should_bypass_gzip(f"/static/{scripts[0]}"), "Streamlit compresses them now"


def test_every_name_that_our_styles_and_scripts_take_from_streamlits_page_is_still_there():
    ui = Path(__file__).parents[2] / "sa_ui"
    files = [*ui.glob("*.css"), ui / "static" / "streamlit-page.js"]
    ours = "".join(path.read_text(encoding="utf-8") for path in files)
    theirs = b"".join(path.read_bytes() for path in SCRIPTS_FOLDER.glob("js/*.js"))
    known = {name.decode() for name in re.findall(rb"st[A-Z]\w+|data-[a-z-]+|st-key-", theirs)}
    used = set(re.findall(r"\bst[A-Z]\w+|(?<=\[)data-[a-z-]+|st-key-", ours))
    assert len(used) > 20 and used - known == set()
