"""Scoring a challenge, saying who won, and a room's results as a table."""

from collections.abc import Iterator, Sequence

import numpy as np

from sa_engine.tables.writing import as_csv
from sa_view.rooms.challenge import Challenge, Tuning
from sa_view.rooms.database import transaction
from sa_view.rooms.polls import Poll
from sa_view.rooms.room import Entry, Question, Room
from sa_view.settings.comparing import LETTERS
from sa_view.tasks import PricedTask, Report

_SCORED_AT_ONCE = 20  # tunings in one job, so that other viewers' jobs get a turn
_COLUMNS = (
    *("nickname", "title", "type", "question", "answer", "right", *Tuning._fields),
    *("runs", "success", "success_low", "success_high"),
)


def scoring(room: Room) -> PricedTask | None:
    """A task that scores some more of the room's entries, or None if all are scored."""
    for question in room.questions():
        unscored = {entry.tuning: None for entry in question.entries() if entry.rate is None}
        if unscored and isinstance(question.content, Challenge):
            tunings = list(unscored)[:_SCORED_AT_ONCE]
            return _scoring(room.code, question.id, question.content, tunings)
    return None


def _scoring(code: str, question: int, challenge: Challenge, tunings: list[Tuning]) -> PricedTask:
    experiments = {t: challenge.experiment(t, challenge.runs, challenge.seed) for t in tunings}

    def run(halt: np.ndarray, report: Report) -> None:
        for done, (tuning, experiment) in enumerate(experiments.items(), start=1):
            rate = experiment.run(halt=halt).standings[""].rate
            with transaction() as database:  # by tuning, since a student may have changed theirs
                database.execute(
                    "UPDATE entries SET successes = ? "
                    "WHERE question = ? AND (t0, decay, growth) = (?, ?, ?)",
                    (rate.successes, question, *tuning),
                )
                database.execute("UPDATE rooms SET revision = revision + 1 WHERE code = ?", (code,))
            report(done / len(experiments))

    return PricedTask(sum(experiment.cost for experiment in experiments.values()), run)


def places(entries: Sequence[Entry]) -> list[int]:
    """Each one's place, given the best first. Equal scores share a place."""
    first_with: dict[object, int] = {}
    return [first_with.setdefault(entry.rate, place) for place, entry in enumerate(entries, 1)]


def leaders(entries: Sequence[Entry]) -> list[Entry]:
    """Those to race, given the best first. The same schedule twice would run the same race."""
    first_with: dict[Tuning, Entry] = {}
    for entry in entries:
        first_with.setdefault(entry.tuning, entry)
    return list(first_with.values())[: len(LETTERS)]


def verdict(entries: Sequence[Entry]) -> str:
    """Who won, and whether luck could explain it. `entries` are scored, with the best first.

    Only the first two are compared. That test stays fair however many take part.
    """
    if not entries:
        return "Nobody entered."
    leader, *others = entries
    assert leader.rate is not None
    if not leader.rate.successes:
        return "No run of any schedule succeeded."
    if not others:
        return f"{leader.nickname} has the only entry."
    second = others[0]
    assert second.rate is not None
    if leader.rate == second.rate:
        return f"{places(entries).count(1)} entries share first place."
    if leader.rate.clearly_above(second.rate):
        return f"{leader.nickname} wins, by more than luck can explain."
    return f"Too close to call: luck could have swapped {leader.nickname} and {second.nickname}."


def _answers(question: Question) -> Iterator[tuple[int, dict[str, object]]]:
    """Each student's id, with their cells."""
    content = question.content
    if isinstance(content, Poll):
        for student, choice in question.votes().items():
            right = int(choice in content.right) if content.right else ""
            yield student, {"answer": content.options[choice], "right": right}
    for entry in question.entries():
        cells: dict[str, object] = entry.tuning._asdict()
        if rate := entry.rate:
            low, high = (round(end, 4) for end in rate.interval)
            cells |= {"runs": rate.runs, "success": rate.value}
            cells |= {"success_low": low, "success_high": high}
        yield entry.student, cells


def results_csv(room: Room) -> str:
    """A row for each answer, and one with only a nickname for a student who gave none."""
    students = room.students()
    rows: dict[int, list[dict[str, object]]] = {}
    for question in room.questions():
        content = question.content
        about = {"title": content.title, "type": content.label.lower(), "question": content.text}
        for student, cells in _answers(question):
            rows.setdefault(student, []).append({**about, **cells})
    table = [
        [student.nickname, *(cells.get(column, "") for column in _COLUMNS[1:])]
        for student in students
        for cells in rows.get(student.id, [{}])
    ]
    return as_csv([_COLUMNS, *table])
