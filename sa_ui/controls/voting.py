"""A room's vote on the projector: how many have voted, and the bars once they are revealed."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from sa_ui.controls.sharing import joining_link
from sa_ui.controls.widgets import button
from sa_ui.state import leading
from sa_ui.text import as_text
from sa_view.rooms.database import StorageError
from sa_view.rooms.pages import bars_html
from sa_view.rooms.polls import Poll
from sa_view.rooms.room import Question, Room, find_room

LOOK_EVERY = 1.0  # seconds; the votes may be reaching another replica


def change_room(label: str, change: Callable[[], object], place: Any, **options: Any) -> None:
    """A button that changes a room."""
    button(label, partial(leading.current().attempt, change), place, **options)


def reveal_button(room: Room, question: Question, label: str, place: DeltaGenerator) -> None:
    """One button both ways, so that the keyboard's focus stays on it."""
    reveal = partial(leading.lecturer().reveal, room.code, question.id, not question.revealed)
    label, icon = ("Hide and reopen", "undo") if question.revealed else (label, "bar_chart")
    change_room(label, reveal, place, key="reveal", icon=f":material/{icon}:")


def refreshed(room: Room) -> Room:
    """The room as it is now. If it has been closed or lost, the whole page is drawn again."""
    now = None
    with suppress(StorageError):
        now = find_room(room.code)
    if now is None or now.closed:
        st.rerun()
    return now


@st.fragment(run_every=LOOK_EVERY)
def show_vote(room: Room, poll: Poll, beside_a_run: bool = False) -> None:
    """The options and their votes. `beside_a_run`, only the count is shown until the reveal."""
    room, box = refreshed(room), st.container(key="vote", gap="xsmall")
    question = room.current_question()
    if complaint := leading.current().complaint:
        box.error(as_text(complaint))
    if question is None or question.content != poll:
        box.markdown("The room is on another question.")
        change_room("Bring it here", partial(leading.lecturer().ask, room.code, poll), box)
        return
    if question.revealed or not beside_a_run:
        box.html(bars_html(question))
    row = box.container(horizontal=True, vertical_alignment="center", key="tally")
    row.markdown(f"**{len(question.votes())} of {len(room.students())}** voted")
    reveal_button(room, question, "Reveal the votes", row)
    if question.revealed and poll.right:
        box.markdown(as_text(poll.reasons[poll.right[0]]))
    elif not question.revealed and not beside_a_run:
        show_address(room, box)


def show_address(room: Room, place: DeltaGenerator) -> None:
    """For latecomers."""
    address = joining_link(room.code).partition("://")[2]
    place.container(key="join-at").markdown(f"Join at **{as_text(address)}**")
