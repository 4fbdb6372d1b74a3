"""A nurse roster: cover every day, and keep the nurses happy."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from sa_engine.arrays.problem import ArrayProblem
from sa_engine.core.errors import InputError, require_count, require_number
from sa_engine.core.problem import Probe, TemperatureScale
from sa_engine.core.randomness import checked_seed, seeds_from
from sa_engine.rosters.moves import Shifts, count_breaches

MAX_NURSES, MAX_WEEKS, MAX_WEIGHT = 200, 26, 1e6


class Nurse(NamedTuple):
    name: str
    days_a_week: int  # that they would like to work
    days_off: tuple[int, ...] = ()  # that they have asked for, counted from 1


class RosterWeights(NamedTuple):
    """The energy of breaking each rule once."""

    uncovered: float = 5.0  # a shift with nobody on it
    preference: float = 2.0  # a day more or fewer in a week than a nurse would like
    in_a_row: float = 3.0  # a day too many in a row
    request: float = 4.0  # a day worked that was asked off


@dataclass(frozen=True, eq=False, repr=False)
class Roster(ArrayProblem):
    """Call it on a state for the weighted sum of the rules that it breaks.

    A state is flat, nurse by nurse and then day by day, with 1 for at work. `table` reshapes it.
    """

    nurses: tuple[Nurse, ...]
    needed: tuple[int, ...]  # nurses on each day, from a Monday
    most_in_a_row: int
    weights: RosterWeights

    dtype = np.int8

    def __post_init__(self) -> None:
        require_count("The number of nurses", len(self.nurses), at_most=MAX_NURSES)
        require_count("The number of weeks", len(self.needed) / 7, at_most=MAX_WEEKS)
        require_count("most_in_a_row", self.most_in_a_row, at_most=7 * MAX_WEEKS)
        for count in self.needed:
            require_count("The nurses needed on a day", count, at_least=0, at_most=MAX_NURSES)
        for rule, weight in self.weights._asdict().items():
            require_number(f"The weight {rule}", weight, at_least=0, at_most=MAX_WEIGHT)
        for name, days_a_week, days_off in self.nurses:
            require_count(f"Days a week for {name}", days_a_week, at_least=0, at_most=7)
            for day in days_off:
                require_count(f"A day off for {name}", day, at_most=self.days)

    def __repr__(self) -> str:
        return f"<Roster of {len(self.nurses)} nurses for {self.days} days>"

    @property
    def days(self) -> int:
        return len(self.needed)

    @property
    def size(self) -> int:
        return len(self.nurses) * self.days

    @cached_property
    def requested_off(self) -> np.ndarray:
        """A row per nurse and a column per day."""
        requests = np.zeros((len(self.nurses), self.days), np.int8)
        for row, nurse in zip(requests, self.nurses, strict=True):
            row[np.array(nurse.days_off, np.int64) - 1] = 1
        return requests

    def table(self, state: ArrayLike) -> np.ndarray:
        """The state with a row per nurse and a column per day."""
        return self.checked_state(state, "A state").reshape(-1, self.days)

    def breaches(self, states: ArrayLike) -> np.ndarray:
        """How often a state breaks each rule, in the order of the weights. A row for each state."""
        states = np.asarray(states)
        if states.shape[-1:] != (self.size,) or not np.isin(states, (0, 1)).all():
            raise InputError(f"A state must be a flat list of {self.size:,} zeros and ones.")
        rows = states.reshape(-1, self.size).astype(self.dtype)
        counts = np.empty((len(rows), len(self.weights)), np.int64)
        count_breaches(self.moves(None), rows, counts)
        return counts.reshape(*states.shape[:-1], -1)

    def moves(self, proposal: None) -> Shifts:
        # As whole multiples of one power of two, the weights add up exactly and nothing drifts.
        highest = max(sum(self.weights), 1e-290) * (self.size + sum(self.needed))
        grain = 2.0 ** (math.frexp(highest)[1] - 52)
        return Shifts(
            needed=np.array(self.needed, np.int64),
            preferred=np.array([nurse.days_a_week for nurse in self.nurses], np.int64),
            requested_off=self.requested_off.ravel(),
            most_in_a_row=int(self.most_in_a_row),
            weights=np.rint(np.array(self.weights, np.float64) / grain) * grain,
        )

    def checked_state(self, state: ArrayLike, name: str) -> np.ndarray:
        works = super().checked_state(state, name)
        if not np.isin(works, (0, 1)).all():
            raise InputError(f"{name} must hold only 1, for at work, and 0, for off.")
        return works

    def temperature_scale(self, probe: Probe) -> TemperatureScale:
        weights = [weight for weight in self.weights if weight > 0] or [1.0]
        hot, cold = max(weights) / 2, min(weights) / 12
        return TemperatureScale(hot, cold / hot, steps=min(1000 * self.size, 20_000_000))

    def step_cost(self, proposal: None) -> float:
        return 2 + len(self.nurses) / 15


def made_up_nurses(count: int, weeks: int, seed: int) -> tuple[Nurse, ...]:
    """Each would like three to five days a week, and asks for about one day off in each week.

    More nurses or more weeks leave the first ones as they were.
    """
    draws = seeds_from(checked_seed(seed), count * (1 + MAX_WEEKS)).reshape(count, -1).tolist()
    weekdays = (0, 1, 2, 3, 4, 4, 5, 5, 5, 6, 6, 6)  # most ask for the end of the week
    return tuple(
        Nurse(
            f"Nurse {number}",
            3 + first % 3,
            tuple(1 + 7 * week + weekdays[rest[week] % len(weekdays)] for week in range(weeks)),
        )
        for number, (first, *rest) in enumerate(draws, start=1)
    )


def roster(
    nurses: int | Sequence[Nurse] = 10,
    weeks: int = 4,
    seed: int = 1,
    *,
    needed: int | Sequence[int] | None = None,
    most_in_a_row: int = 3,
    weights: RosterWeights = RosterWeights(),  # noqa: B008 (it is a tuple)
) -> Roster:
    """A roster to be filled in.

    Args:
        nurses: how many to make up, or your own.
        weeks: its length, from a Monday.
        seed: picks the made-up nurses' wishes.
        needed: the nurses needed on every day, on each day of a week, or on each day of the
            roster. By default, the days that the nurses would like to work are spread evenly.
        most_in_a_row: the most days that anyone should work without a break.
        weights: the energy of breaking each rule.
    """
    weeks = require_count("weeks", weeks, at_most=MAX_WEEKS)
    if not isinstance(nurses, Sequence):
        nurses = made_up_nurses(require_count("nurses", nurses, at_most=MAX_NURSES), weeks, seed)
    try:
        staff, weights = tuple(Nurse(*nurse) for nurse in nurses), RosterWeights(*weights)
        supply = sum(nurse.days_a_week for nurse in staff)
    except TypeError:
        raise InputError(
            "Give each nurse as Nurse(name, days_a_week, days_off), and weights as RosterWeights."
        ) from None
    by_day = [(supply + 6 - day) // 7 for day in range(7)] if needed is None else np.ravel(needed)
    if len(by_day) not in (1, 7, 7 * weeks):
        raise InputError(f"needed must be one number, 7, or {7 * weeks}, not {len(by_day)}.")
    return Roster(staff, tuple(np.resize(by_day, 7 * weeks).tolist()), most_in_a_row, weights)
