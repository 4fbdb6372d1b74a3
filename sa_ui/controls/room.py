"""The Room dialog: opening a room, its QR code, challenges, nicknames and results."""

import math
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from sa_engine.core.errors import InputError
from sa_ui.controls.sharing import joining_link, link_to, show_qr_code, warn_if_only_local
from sa_ui.controls.voting import LOOK_EVERY, change_room
from sa_ui.controls.widgets import press, pressed
from sa_ui.state import leading
from sa_ui.text import as_text
from sa_view.rooms.challenge import CHALLENGES, Challenge, new_challenge
from sa_view.rooms.limits import DAYS_KEPT
from sa_view.rooms.room import Room
from sa_view.words import counted

_LABEL = "Room"


def room_button(place: DeltaGenerator) -> Callable[[], None] | None:
    """Returns the dialog, if it was asked for."""
    return _room_dialog if pressed(_LABEL, place, icon=":material/groups:") else None


def _change_and_stay(label: str, change: Callable[[], object], place: Any, **options: Any) -> None:
    """The page behind is drawn again, and the dialog is opened again over it."""

    def changed() -> None:
        press(_LABEL)
        change()

    change_room(label, changed, place, **options)


@st.dialog("Your room", width="medium")
def _room_dialog() -> None:
    lecturer = leading.lecturer()
    try:
        rooms = lecturer.rooms()
    except InputError as error:
        st.error(as_text(str(error)))
        return
    if complaint := leading.current().complaint:
        st.error(as_text(complaint))
    room = next((room for room in rooms if not room.closed), None)
    if room is None:
        st.markdown(
            "Students join on their phones, with no account. They vote on the question that is on "
            "your screen, and can compete in a challenge."
        )
        st.caption(
            "Only this browser can lead the room. The server keeps its nicknames and answers for "
            f"{DAYS_KEPT} days, unless you delete them sooner."
        )
        warn_if_only_local(st.context.url or "")
        _change_and_stay("Open a room", lecturer.open_room, st, type="primary")
        _results(rooms)
        return
    # Each change of tab draws the dialog again, so that the list of nicknames is up to date.
    names = ["Join", "Challenge", "Students", "Results"]
    tabs = st.tabs(names, key="room-tab", on_change="rerun")
    with tabs[0]:
        _invitation(room)
    with tabs[1]:
        _challenges(room)
    with tabs[2]:
        _students(room)
    with tabs[3]:
        _results(rooms)


def _invitation(room: Room) -> None:
    link = joining_link(room.code)
    with st.container(key="invitation", gap="xsmall"):
        warn_if_only_local(link)
        show_qr_code(link)
        st.code(link, language=None, wrap_lines=True)
        _joined(room)


@st.fragment(run_every=LOOK_EVERY)
def _joined(room: Room) -> None:
    st.markdown(f"**{len(room.students())}** joined room **{room.code}**", text_alignment="center")


def _challenges(room: Room) -> None:
    st.markdown(
        "Each student tunes a cooling schedule on their phone, and submits it. The server scores "
        "it on hidden seeds."
    )
    asked = [question.content for question in room.questions()]
    begun = {content.title: content for content in asked if isinstance(content, Challenge)}

    def start(title: str) -> None:
        leading.current().race_seed = 0
        leading.lecturer().ask(room.code, begun.get(title) or new_challenge(title))

    for title, (goal, _) in CHALLENGES.items():
        card = st.container(border=True, gap="xsmall")
        card.markdown(f"**{title}.** {goal}")
        verb = "Return to" if title in begun else "Start"
        change_room(f"{verb} the {title} challenge", partial(start, title), card)


def _students(room: Room) -> None:
    names = {student.id: student.nickname for student in room.students()}
    row = st.container(horizontal=True, vertical_alignment="bottom")
    chosen = row.selectbox("Nickname", names, None, names.__getitem__, key="nickname",
                           placeholder=f"{len(names)} have joined")  # fmt: skip
    remove = partial(leading.lecturer().remove, room.code, chosen or 0)
    _change_and_stay("Remove", remove, row, disabled=chosen is None)
    st.caption(
        "Removing a nickname also removes its votes and entries, and nobody can take it again. "
        "That student can join under another."
    )


def _results(rooms: list[Room]) -> None:
    lecturer = leading.lecturer()
    for room in rooms:
        days = math.ceil((room.expires - time.time()) / (24 * 3600))
        card = st.container(border=True, gap="xsmall")
        card.markdown(
            f"**Room {room.code}** is {'closed' if room.closed else 'open'}. It will be deleted "
            f"within {counted(days, 'day')}."
        )
        row = card.container(horizontal=True, gap="xsmall")
        results = link_to(f"anneal-rooms/{room.code}.csv")
        row.link_button("Download the results", results, icon=":material/download:")
        if room.closed:
            sure = row.popover("Delete", key=f"deleting-{room.code}")
            delete = partial(lecturer.delete, room.code)
            _change_and_stay("Delete its results for good", delete, sure, key=f"delete-{room.code}")
        else:
            sure = row.popover("Close the room")
            sure.caption("Nobody can join or vote after this, and it cannot be opened again.")
            _change_and_stay("Close it now", partial(lecturer.close, room.code), sure)
