"""Showing a link to a room full of people."""

import ipaddress
from urllib.parse import urljoin, urlsplit

import segno
import streamlit as st

_LONGEST_QR = 2900  # characters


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


def link_to(path: str) -> str:
    """The full address of one of the app's routes, from the lessons page."""
    return urljoin((st.context.url or "").rstrip("/"), path)


def joining_link(code: str) -> str:
    """The students' link to a room. It holds nothing but the code."""
    return link_to(f"join/{code}")
