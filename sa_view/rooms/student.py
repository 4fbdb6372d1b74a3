"""What anyone with a room's link can do: join it, vote, and enter a challenge."""

import sqlite3
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager

from sa_engine.core.errors import InputError
from sa_view.rooms import limits
from sa_view.rooms.challenge import Challenge, Tuning
from sa_view.rooms.database import query, transaction
from sa_view.rooms.polls import Poll
from sa_view.rooms.room import Room, Student, find_room, hashed

# Some scripts and emoji need these. Other invisible characters can reverse or hide text.
_JOINERS = "\N{ZERO WIDTH JOINER}\N{ZERO WIDTH NON-JOINER}"
_INVISIBLE = ("Cc", "Cf", "Cs")  # Unicode's categories


def clean_nickname(typed: str) -> str:
    """On one line, and without invisible characters."""
    kept = (
        letter
        for letter in unicodedata.normalize("NFC", typed)
        if letter.isspace() or letter in _JOINERS or unicodedata.category(letter) not in _INVISIBLE
    )
    nickname = " ".join("".join(kept).split())
    if not any(unicodedata.category(letter)[0] in "LNPS" for letter in nickname):
        raise InputError("Type a nickname.")
    if len(nickname) > limits.LONGEST_NICKNAME:
        raise InputError(f"A nickname can have at most {limits.LONGEST_NICKNAME} characters.")
    return nickname


def _folded(nickname: str) -> str:
    visible = nickname.translate(dict.fromkeys(map(ord, _JOINERS)))
    return unicodedata.normalize("NFKC", visible).casefold()


@contextmanager
def _open_room(code: str) -> Iterator[tuple[sqlite3.Connection, Room]]:
    """The room cannot be closed, nor a question revealed, between a check and its change."""
    if find_room(code):  # or the transaction would make the file
        with transaction() as database:
            if (room := find_room(code)) and not room.closed:
                yield database, room
                return
    raise InputError("This room is closed.")


def _member(room: Room, browser: str) -> Student:
    student = room.student(browser)
    if student is None or student.removed:
        raise InputError("Join the room first.")
    return student


def join(code: str, browser: str, typed: str) -> None:
    """Give this browser the nickname that was `typed`. One that has joined keeps its own."""
    if not browser:
        raise InputError("A room counts one vote for each browser by a cookie. Allow cookies.")
    nickname = clean_nickname(typed)
    with _open_room(code) as (database, room):
        if (known := room.student(browser)) and not known.removed:
            return
        if len(room.students()) >= limits.MOST_STUDENTS:
            raise InputError(f"This room is full. It holds {limits.MOST_STUDENTS} students.")
        folded = _folded(nickname)
        if query("SELECT 1 FROM students WHERE room = ? AND folded = ?", room.code, folded):
            raise InputError("That nickname is taken. Choose another.")
        database.execute(
            "INSERT INTO students (room, browser, nickname, folded) VALUES (?, ?, ?, ?)",
            (room.code, hashed(browser), nickname, folded),
        )


def vote(code: str, browser: str, question_id: int, choice: int) -> None:
    """Cast this browser's vote, or change it. `choice` counts the options from 0."""
    with _open_room(code) as (database, room):
        student, question = _member(room, browser), room.current_question()
        if question is None or question.id != question_id:
            raise InputError("The lecturer had moved on, so that vote was not counted.")
        if question.revealed:
            raise InputError("Voting had ended, so that vote was not counted.")
        poll = question.content
        if not isinstance(poll, Poll) or choice not in range(len(poll.options)):
            raise InputError("That is not one of the answers.")
        database.execute("REPLACE INTO votes VALUES (?, ?, ?)", (question.id, student.id, choice))


def enter(code: str, browser: str, question_id: int, tuning: Tuning) -> None:
    """Submit this browser's schedule, in place of any that it submitted before.

    A challenge takes entries until it is revealed, so a student who is still typing can finish.
    """
    with _open_room(code) as (database, room):
        student, question = _member(room, browser), room.question(question_id)
        if question is None or question.revealed or not isinstance(question.content, Challenge):
            raise InputError("The challenge had ended, so that schedule was not entered.")
        values = (question_id, student.id, *tuning)
        database.execute("REPLACE INTO entries VALUES (?, ?, ?, ?, ?, NULL)", values)
