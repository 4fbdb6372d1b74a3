"""What is in a room. lecturer.py and student.py have the rules for changing it."""

import hashlib
import json
import time
from typing import NamedTuple

from sa_engine.experiments.success import Rate
from sa_view.rooms.challenge import Challenge, Tuning
from sa_view.rooms.database import query
from sa_view.rooms.polls import Poll

KINDS: dict[str, type[Poll] | type[Challenge]] = {"poll": Poll, "challenge": Challenge}


def hashed(browser: str) -> str:
    """A browser is known by a secret in its cookie. Reading the file does not give that away."""
    return hashlib.sha256(browser.encode()).hexdigest()


class Student(NamedTuple):
    id: int
    nickname: str
    removed: bool = False


class Entry(NamedTuple):
    student: int
    nickname: str
    tuning: Tuning
    rate: Rate | None  # until it is scored


class Question(NamedTuple):
    id: int
    content: Poll | Challenge
    revealed: bool

    def votes(self) -> dict[int, int]:
        """Each student's choice, by their id."""
        return dict(query("SELECT student, choice FROM votes WHERE question = ?", self.id))

    def entries(self) -> list[Entry]:
        """A challenge's entries: the best first, and last those that are not yet scored."""
        if not isinstance(self.content, Challenge):
            return []
        rows = query(
            "SELECT student, nickname, t0, decay, growth, successes FROM entries "
            "JOIN students ON id = student WHERE question = ? ORDER BY successes DESC, student",
            self.id,
        )
        runs = self.content.runs
        return [
            Entry(student, nickname, Tuning(*tuning), None if won is None else Rate(won, runs))
            for student, nickname, *tuning, won in rows
        ]


def _content(kind: str, stored: str) -> Poll | Challenge:
    fields = json.loads(stored)
    fields |= {name: tuple(value) for name, value in fields.items() if isinstance(value, list)}
    return KINDS[kind](**fields)


def _questions(condition: str, *values: object) -> list[Question]:
    sql = f"SELECT id, kind, content, revealed FROM questions WHERE {condition} ORDER BY id"
    return [
        Question(id, _content(kind, content), bool(revealed))
        for id, kind, content, revealed in query(sql, *values)
    ]


class Room(NamedTuple):
    """As it was when it was looked up."""

    code: str
    expires: float
    closed: bool
    question_id: int | None  # the one that students are on
    revision: int

    def questions(self) -> list[Question]:
        """In the order in which they were first asked."""
        return _questions("room = ?", self.code)

    def question(self, id: int | None) -> Question | None:
        return next(iter(_questions("room = ? AND id = ?", self.code, id)), None)

    def current_question(self) -> Question | None:
        return self.question(self.question_id)

    def students(self) -> list[Student]:
        """In the order of joining."""
        sql = "SELECT id, nickname FROM students WHERE room = ? AND NOT removed ORDER BY id"
        return [Student(*row) for row in query(sql, self.code)]

    def student(self, browser: str) -> Student | None:
        """Who this browser last joined as."""
        sql = "SELECT max(id), nickname, removed FROM students WHERE room = ? AND browser = ?"
        rows = query(f"{sql} GROUP BY browser", self.code, hashed(browser))
        return Student(*rows[0]) if rows else None


def rooms_where(condition: str, *values: object) -> list[Room]:
    """The rooms that meet an SQL `condition` and have not expired, the newest first."""
    columns = "code, expires, closed, question, revision"
    sql = f"SELECT {columns} FROM rooms WHERE {condition} AND expires > ? ORDER BY expires DESC"
    return [Room(*row) for row in query(sql, *values, time.time())]


def find_room(code: str) -> Room | None:
    """`code` may be as someone typed it: in small letters, or with spaces."""
    return next(iter(rooms_where("code = ?", "".join(code.split()).upper())), None)
