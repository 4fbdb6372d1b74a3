"""The room that this browser leads, kept on the question that is on its screen."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import streamlit as st

from sa_engine.core.errors import InputError
from sa_ui.server import scheduler
from sa_ui.server.cookie import browser_secret
from sa_ui.server.jobs import Job
from sa_ui.state.course import Course
from sa_view.rooms.challenge import Challenge
from sa_view.rooms.database import StorageError
from sa_view.rooms.lecturer import Lecturer
from sa_view.rooms.polls import Poll, poll_at
from sa_view.rooms.results import scoring
from sa_view.rooms.room import Room


@dataclass
class Leading:
    """What one tab remembers. The room itself is in the database, so it outlives the tab."""

    asked: tuple[str, Poll | None] | None = None  # the room's code, and what it was last sent
    scoring: Job | None = None
    race_seed: int = 0  # of the race that is on show, or 0 for none
    complaint: str = ""

    def attempt(self, change: Callable[[], object]) -> None:
        """Make a change to a room, or keep the reason why it cannot be made."""
        try:
            change()
            self.complaint = ""
        except InputError as error:
            self.complaint = str(error)

    def keep_scoring(self, room: Room) -> None:
        """Score entries as they come in, so that the table is ready when it is revealed."""
        if (self.scoring is None or self.scoring.finished.is_set()) and (task := scoring(room)):
            with suppress(InputError):  # the queue is full, and this is asked again in a second
                self.scoring = scheduler.submit(None, lambda: task)


def current() -> Leading:
    return st.session_state.setdefault("leading", Leading())


def lecturer() -> Lecturer:
    return Lecturer(browser_secret(st.context.cookies))


def _poll_on_screen(course: Course) -> Poll | None:
    place = course.place
    return None if place is None else poll_at(course.lessons[place.lesson], place.stage)


def lead_room(course: Course) -> Room | None:
    """This browser's open room, moved on if this tab has moved. A challenge holds it still."""
    try:
        room = None if st.context.is_embedded else lecturer().current_room()
    except StorageError:  # the lessons work without it, and the Room dialog reports it
        return None
    if room is None or _is_on_a_challenge(room):
        return room
    leading, poll = current(), _poll_on_screen(course)
    if leading.asked != (room.code, poll):
        leading.asked = (room.code, poll)
        leading.attempt(partial(lecturer().ask, room.code, poll))
    return lecturer().current_room()


def _is_on_a_challenge(room: Room) -> bool:
    question = room.current_question()
    return question is not None and isinstance(question.content, Challenge)
