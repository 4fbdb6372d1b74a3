"""A filled-in roster as a file."""

from numpy.typing import ArrayLike

from sa_engine.rosters.roster import Roster
from sa_engine.tables.writing import as_csv

WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")


def roster_as_csv(roster: Roster, state: ArrayLike) -> str:
    """A row per nurse and a column per day, with 1 for at work, then each day's totals."""
    works = roster.table(state)
    days = [f"{WEEKDAYS[day % 7]} {day + 1}" for day in range(roster.days)]
    rows = ([nurse.name, *row] for nurse, row in zip(roster.nurses, works.tolist(), strict=True))
    totals = (["At work", *works.sum(axis=0).tolist()], ["Needed", *roster.needed])
    return as_csv([["Nurse", *days], *rows, *totals])
