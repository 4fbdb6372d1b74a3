"""Present, Share and Export."""

import ipaddress
from collections.abc import Callable
from urllib.parse import quote, urlencode, urlsplit

import segno
import streamlit as st

from sa_ui.controls.export import export_dialog
from sa_ui.controls.widgets import action, pressed
from sa_ui.frame import page_file
from sa_ui.state import course, session
from sa_view.lessons.loaded import fits_in_link

_LONGEST_QR = 2900  # characters


def buttons(can_export: bool = True) -> Callable[[], None] | None:
    """Returns the dialog that was asked for. Open it last, so that it has the newest picture.

    `can_export` says whether the page shows a run.
    """
    state = session.current()
    row = st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="toolbar")
    presenting = state.presenting
    if state.address().path == "playground" and not presenting:
        row.page_link(
            page_file("lessons"), label="New here? Try a lesson", icon=":material/school:"
        )
    label, icon = ("Leave", "close") if presenting else ("Present", "cast")
    action(
        label, lambda: {"present": not presenting}, row, icon=f":material/{icon}:", key="projector"
    )
    sharing = pressed("Share", row, icon=":material/qr_code:")
    exporting = can_export and not presenting and pressed("Export", row, icon=":material/download:")
    return _share_dialog if sharing else export_dialog if exporting else None


def is_only_local(url: str) -> bool:
    host = urlsplit(url).hostname or "localhost"
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return address.is_loopback or address.is_unspecified


def _query(parameters: dict[str, str]) -> str:
    return f"?{urlencode(parameters, quote_via=quote, safe=',')}" if parameters else ""


def _about_settings_link(uses_file: bool) -> None:
    if uses_file:
        st.info("The link does not carry your file. Send that along with it.")
    st.caption("The link holds every setting. “Copy link” in the player adds the step on screen.")


def _about_lesson_link(viewed: course.Course) -> None:
    if viewed.place is None:
        words = "The link opens this list of lessons."
        if viewed.loaded:
            words += " Those that you loaded are in it only until the server restarts."
    else:
        words = "The link opens the lesson at its start, without your guess or your answer."
        lesson = viewed.loaded.get(viewed.place.lesson)
        if lesson is not None and fits_in_link(lesson):
            words += " It holds the whole lesson, so it still works after the server restarts."
        elif lesson is not None:
            st.info(
                "This lesson is too long for a link, so the server keeps it in memory. After a "
                "restart, load the same file again and this link will work again. For a lasting "
                "link, start the app with `anneal-lab --lessons FOLDER`."
            )
    st.caption(words)


@st.dialog("Share this page", width="medium")
def _share_dialog() -> None:
    state = session.current()
    is_lesson = state.link.path == course.PAGE
    if is_lesson:
        parameters = course.current().start_parameters()
    else:
        parameters = st.query_params.to_dict() | {"present": "0"}
    address = st.context.url or ""
    slash = "/" if state.link.path == "playground" and not address.endswith("/") else ""
    link = f"{address}{slash}{_query(parameters)}"
    if is_only_local(link):
        st.warning(
            "This address only works on this machine. To serve the room, start the app with "
            "`anneal-lab --host 0.0.0.0`, open it at this machine's network address, such as "
            "`http://192.168.1.20:8501`, and share that.",
            icon=":material/wifi_off:",
        )
    if is_lesson:
        _about_lesson_link(course.current())
    else:
        _about_settings_link(state.settings.uses_file)
    st.code(link, language=None)
    if len(link) <= _LONGEST_QR:
        code = segno.make(link, error="l", boost_error=False)
        st.container(horizontal_alignment="center").html(
            f'<img src="{code.png_data_uri(scale=8)}" alt="QR code of the link" class="al-qr">'
        )
    else:
        st.info("This link is too long for a QR code.")
    st.caption("To put it in a course page:")
    embedded = f"{address}{slash}{_query(parameters | {'embed': 'true'})}"
    frame = f'<iframe src="{embedded}" width="100%" height="640" title="Anneal Lab"></iframe>'
    st.code(frame, language=None)
