"""What only a room's lecturer can do. The lecturer is the browser that opened the room."""

import json
import secrets
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from sa_engine.core.errors import InputError
from sa_view.rooms import limits
from sa_view.rooms.challenge import Challenge
from sa_view.rooms.database import erase, erase_expired, query, transaction
from sa_view.rooms.polls import Poll
from sa_view.rooms.room import KINDS, Room, hashed, rooms_where

_CODE_LETTERS = "BCDFGHJKMNPQRSTVWXZ"  # with no vowels, a code spells nothing
_CODE_LENGTH = 6


class Lecturer(NamedTuple):
    browser: str  # the secret in its cookie

    def rooms(self) -> list[Room]:
        """The newest first."""
        return rooms_where("lecturer = ?", hashed(self.browser))

    def current_room(self) -> Room | None:
        """A lecturer has at most one open."""
        return next((room for room in self.rooms() if not room.closed), None)

    def open_room(self) -> Room:
        """A new room, unless one is open already."""
        if not self.browser:
            raise InputError("A room knows its lecturer by a cookie. Allow cookies, and reload.")
        erase_expired()
        with transaction() as database:
            if room := self.current_room():
                return room
            taken = {code for (code,) in query("SELECT code FROM rooms")}
            if len(taken) >= limits.MOST_ROOMS:
                raise InputError(
                    f"This server already holds {limits.MOST_ROOMS} rooms, which is its limit. "
                    "Delete one of yours, or wait for one to expire."
                )
            while (code := _random_code()) in taken:
                pass
            database.execute(
                "INSERT INTO rooms (code, lecturer, expires) VALUES (?, ?, ?)",
                (code, hashed(self.browser), time.time() + limits.DAYS_KEPT * 24 * 3600),
            )
            return self.own_room(code)

    def ask(self, code: str, content: Poll | Challenge | None) -> None:
        """Put the room on a question, or on none. One that was asked before keeps its votes."""
        with self._changing(code) as database:
            id = None if content is None else _question_id(database, code, content)
            database.execute("UPDATE rooms SET question = ? WHERE code = ?", (id, code))

    def reveal(self, code: str, question: int, revealed: bool = True) -> None:
        """Show a question's results, which ends its voting. Hiding them opens it again."""
        with self._changing(code) as database:
            sql = "UPDATE questions SET revealed = ? WHERE room = ? AND id = ?"
            database.execute(sql, (revealed, code, question))

    def remove(self, code: str, student: int) -> None:
        """Remove a nickname, with its votes and entries. Nobody can take it again."""
        with self._changing(code) as database:
            sql = "UPDATE students SET removed = 1 WHERE room = ? AND id = ?"
            if database.execute(sql, (code, student)).rowcount:
                database.execute("DELETE FROM votes WHERE student = ?", (student,))
                database.execute("DELETE FROM entries WHERE student = ?", (student,))

    def close(self, code: str) -> None:
        """Nobody can join or vote any more. The results stay until the room expires."""
        with self._changing(code) as database:
            database.execute("UPDATE rooms SET closed = 1 WHERE code = ?", (code,))

    def delete(self, code: str) -> None:
        erase(self.own_room(code).code)

    def own_room(self, code: str) -> Room:
        for room in self.rooms():
            if room.code == code:
                return room
        raise InputError(f"This browser did not open room {code}, or the room has expired.")

    @contextmanager
    def _changing(self, code: str) -> Iterator[sqlite3.Connection]:
        self.own_room(code)
        with transaction() as database:
            yield database
            database.execute("UPDATE rooms SET revision = revision + 1 WHERE code = ?", (code,))


def _random_code() -> str:
    return "".join(secrets.choice(_CODE_LETTERS) for _ in range(_CODE_LENGTH))


def _question_id(database: sqlite3.Connection, code: str, content: Poll | Challenge) -> int:
    text = json.dumps(content._asdict(), ensure_ascii=False)
    asked = dict(query("SELECT content, id FROM questions WHERE room = ?", code))
    if text in asked:
        return asked[text]
    if len(text) > limits.LONGEST_QUESTION:
        raise InputError(
            f"A room takes questions of up to {limits.LONGEST_QUESTION:,} characters, with their "
            "answers. Shorten this one."
        )
    if len(asked) >= limits.MOST_QUESTIONS:
        raise InputError(
            f"A room holds at most {limits.MOST_QUESTIONS} questions. Close it, and open another."
        )
    kind = next(kind for kind, fields in KINDS.items() if isinstance(content, fields))
    sql = "INSERT INTO questions (room, kind, content) VALUES (?, ?, ?) RETURNING id"
    return database.execute(sql, (code, kind, text)).fetchall()[0][0]
