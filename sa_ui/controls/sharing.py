"""Showing a link to a room full of people."""

import ipaddress
from urllib.parse import urlsplit

import segno
import streamlit as st

from sa_ui.state import session
from sa_view.settings.links import PATHS

_LONGEST_QR = 2900  # characters
_LONGEST_ADDRESS = 65_535  # of the part after the host; uvicorn's parser refuses a longer one


def is_too_long(link: str) -> bool:
    parts = urlsplit(link)
    return len(f"{parts.path}?{parts.query}") > _LONGEST_ADDRESS


def is_only_local(url: str) -> bool:
    host = urlsplit(url).hostname or "localhost"
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return address.is_loopback or address.is_unspecified


def warn_if_only_local(link: str) -> None:
    if is_only_local(link):
        st.warning(
            "This address only works on this machine. To serve the room, start the app with "
            "`anneal-lab --host 0.0.0.0`, open it at this machine's network address, such as "
            "`http://192.168.1.20:8501`, and share that.",
            icon=":material/wifi_off:",
        )


def show_qr_code(link: str) -> None:
    if len(link) > _LONGEST_QR:
        st.info("This link is too long for a QR code.")
        return
    code = segno.make(link, error="l", boost_error=False)
    st.container(horizontal_alignment="center").html(
        f'<img src="{code.png_data_uri(scale=8)}" alt="QR code of the link" class="al-qr">'
    )


def page_path() -> str:
    """The open page's, from the app's own address."""
    page = session.current().link.path
    return PATHS.get(page, page)


def link_to(path: str) -> str:
    """The full address of one of the app's pages or routes, under any prefix."""
    root = (st.context.url or "").rstrip("/").removesuffix(f"/{page_path()}")
    return f"{root}/{path}"


def joining_link(code: str) -> str:
    """The students' link to a room. It holds nothing but the code."""
    return link_to(f"join/{code}")
