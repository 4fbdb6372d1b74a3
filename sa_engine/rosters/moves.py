"""The rules of a roster, and the moves that change one.

A state has an entry for each nurse and day, nurse by nurse: 1 at work and 0 off.
"""

from typing import NamedTuple

import numpy as np

from sa_engine.core.compiled import inline, kernel
from sa_engine.core.randomness import below

UNCOVERED, PREFERENCE, IN_A_ROW, REQUEST = range(4)
NO_CELL = -1


class Shifts(NamedTuple):
    """A move flips one cell, or two on the same day, or two in the same week of one nurse."""

    needed: np.ndarray  # nurses, by day
    preferred: np.ndarray  # days a week, by nurse
    requested_off: np.ndarray  # by cell
    most_in_a_row: int
    weights: np.ndarray  # by rule

    def start(self, works: np.ndarray, rng: np.ndarray) -> None:
        for cell in range(len(works)):
            works[cell] = below(rng, 2)

    def energy(self, works: np.ndarray) -> float:
        total = 0.0
        for rule in range(len(self.weights)):
            total += self.weights[rule] * _breaches(self, works, rule)
        return total

    def propose(self, works: np.ndarray, move: np.ndarray, rng: np.ndarray) -> float:
        days, nurses = len(self.needed), len(self.preferred)
        first, second, sort = below(rng, len(works)), NO_CELL, below(rng, 3)
        if sort == 1 and nurses > 1:
            second = (first + days * (1 + below(rng, nurses - 1))) % len(works)
        elif sort == 2:
            second = first - first % 7 + (first + 1 + below(rng, 6)) % 7
        move[0], move[1] = first, second
        change = _change_on_flipping(self, works, first)
        if second != NO_CELL:
            works[first] ^= 1
            change += _change_on_flipping(self, works, second)
            works[first] ^= 1
        return change

    def apply(self, works: np.ndarray, move: np.ndarray) -> None:
        for cell in move:
            if cell != NO_CELL:
                works[cell] ^= 1


@inline
def _uncovered(shifts: Shifts, works: np.ndarray, day: int) -> int:
    missing = shifts.needed[day]
    for cell in range(day, len(works), len(shifts.needed)):
        missing -= works[cell]
    return max(missing, 0)


@inline
def _days_from_preferred(shifts: Shifts, works: np.ndarray, monday: int) -> int:
    extra = -shifts.preferred[monday // len(shifts.needed)]
    for cell in range(monday, monday + 7):
        extra += works[cell]
    return abs(extra)


@inline
def _days_too_many(shifts: Shifts, works: np.ndarray, first: int, end: int) -> int:
    streak = too_many = 0
    for cell in range(first, end):
        streak = streak + 1 if works[cell] else 0
        too_many += streak > shifts.most_in_a_row
    return too_many


@inline
def _cost_around(shifts: Shifts, works: np.ndarray, cell: int) -> float:
    """The part of the energy that this cell can change."""
    days, weights, reach = len(shifts.needed), shifts.weights, shifts.most_in_a_row
    day = cell % days
    first, end = cell - min(day, reach), cell + min(days - day, reach + 1)
    return (
        weights[UNCOVERED] * _uncovered(shifts, works, day)
        + weights[PREFERENCE] * _days_from_preferred(shifts, works, cell - cell % 7)
        + weights[IN_A_ROW] * _days_too_many(shifts, works, first, end)
        + weights[REQUEST] * (works[cell] & shifts.requested_off[cell])
    )


@inline
def _change_on_flipping(shifts: Shifts, works: np.ndarray, cell: int) -> float:
    before = _cost_around(shifts, works, cell)
    works[cell] ^= 1
    after = _cost_around(shifts, works, cell)
    works[cell] ^= 1
    return after - before


@inline
def _breaches(shifts: Shifts, works: np.ndarray, rule: int) -> int:
    days, total = len(shifts.needed), 0
    if rule == UNCOVERED:
        for day in range(days):
            total += _uncovered(shifts, works, day)
    elif rule == PREFERENCE:
        for monday in range(0, len(works), 7):
            total += _days_from_preferred(shifts, works, monday)
    elif rule == IN_A_ROW:
        for first in range(0, len(works), days):
            total += _days_too_many(shifts, works, first, first + days)
    else:
        for cell in range(len(works)):
            total += works[cell] & shifts.requested_off[cell]
    return total


@kernel
def count_breaches(shifts: Shifts, states: np.ndarray, counts: np.ndarray) -> None:
    """Fill in how often each state, a row, breaks each rule."""
    for row in range(len(states)):
        for rule in range(len(shifts.weights)):
            counts[row, rule] = _breaches(shifts, states[row], rule)
