"""Present, Room, Share and Export."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from urllib.parse import quote, urlencode

import streamlit as st

from sa_ui.controls.export import export_dialog
from sa_ui.controls.room import room_button
from sa_ui.controls.sharing import is_too_long, link_to, page_path, show_qr_code, warn_if_only_local
from sa_ui.controls.widgets import action, pressed
from sa_ui.frame import page_file
from sa_ui.state import course, session
from sa_view.lessons.loaded import fits_in_link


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
    room_dialog = room_button(row) if state.address().path == course.PAGE else None
    sharing = pressed("Share", row, icon=":material/qr_code:")
    exporting = can_export and not presenting and pressed("Export", row, icon=":material/download:")
    return _share_dialog if sharing else export_dialog if exporting else room_dialog


@contextmanager
def without_a_run() -> Iterator[None]:
    """For a page that has no stage: the buttons, then the page, then any dialog."""
    dialog = None if st.context.is_embedded else buttons(can_export=False)
    yield
    session.current().echoes.ask_for_receipt()
    if dialog is not None:
        dialog()


def _link_with(parameters: dict[str, str]) -> str:
    query = urlencode(parameters, quote_via=quote, safe=",")
    return f"{link_to(page_path())}?{query}".removesuffix("?")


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
    link, embedded = _link_with(parameters), _link_with(parameters | {"embed": "true"})
    if is_too_long(embedded):
        st.warning(
            f"These settings make a link of {len(link):,} characters, which is too long for the "
            "server to open or reload. Shorten the formula, or use **Export** to share the run."
        )
        return
    warn_if_only_local(link)
    if is_lesson:
        _about_lesson_link(course.current())
    else:
        _about_settings_link(state.settings.uses_file)
    st.code(link, language=None)
    show_qr_code(link)
    st.caption("To put it in a course page:")
    frame = f'<iframe src="{embedded}" width="100%" height="640" title="Anneal Lab"></iframe>'
    st.code(frame, language=None)
