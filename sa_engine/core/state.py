"""Where a run stands. With the walker's memory, this is all that it needs to resume."""

from dataclasses import dataclass
from enum import StrEnum
from operator import attrgetter
from typing import Any, TypeVar

import numpy as np

from sa_engine.core.compiled import inline

Count = TypeVar("Count", int, np.ndarray)


class StopReason(StrEnum):
    """Which rule ended a run. None of them means that it found the minimum."""

    RUNNING = "running"
    EPOCHS = "epochs"
    MAX_STEPS = "max_steps"
    MIN_TEMPERATURE = "min_temperature"
    PATIENCE = "patience"
    TARGET = "target"
    INTERRUPTED = "interrupted"

    @property
    def explanation(self) -> str:
        return {
            self.RUNNING: "it has not stopped",
            self.EPOCHS: "the last epoch ended",
            self.MAX_STEPS: "the step budget ran out",
            self.MIN_TEMPERATURE: "the next temperature was below the lowest allowed",
            self.PATIENCE: "the best had stopped improving",
            self.TARGET: "the target was reached",
            self.INTERRUPTED: "it was interrupted",
        }[self]


# Compiled code holds a reason as its place in this list.
STOP_REASONS = list(StopReason)
RUNNING, EPOCHS, MAX_STEPS, MIN_TEMPERATURE, PATIENCE, TARGET, INTERRUPTED = range(7)


@dataclass(slots=True)
class State:
    """A run's counters. Compiled code gets a NumPy record with the same fields."""

    step: int  # steps taken so far
    epoch: int
    stop: int
    energy: float
    best_energy: float
    previous_energy: float
    reach: float  # this epoch's step width over the proposal's own
    adaptation: float  # the part of the reach that is learned
    # Totals over every step so far, whatever is recorded.
    accepted: int
    uphill: int
    uphill_accepted: int
    outside: int
    undefined: int
    # As the epoch began.
    step_before: int
    accepted_before: int
    best_before: float
    stale_epochs: int
    # The recorder's place, and the energy's extremes since its last row.
    mark: int
    row: int
    lowest: float
    highest: float

    def item(self) -> tuple[Any, ...]:
        """The values in order, as a NumPy record gives them."""
        return _values_of(self)


_values_of = attrgetter(*State.__annotations__)
STATE_FIELDS = np.dtype(list(State.__annotations__.items()))
_RECORD = np.dtype((np.record, STATE_FIELDS))
_ZEROS = tuple(np.zeros((), STATE_FIELDS).item())


def new_state(compiled: bool, values: tuple[Any, ...] = _ZEROS) -> State:
    return np.array([values], _RECORD)[0] if compiled else State(*values)


@inline
def count_evaluations(steps: Count, outside: Count) -> Count:
    """Calls of the energy: one for the start, and one for each proposal inside the box."""
    return 1 + steps - outside


@inline
def begin_run(state: State, energy: float) -> None:
    state.step = state.epoch = state.mark = state.stale_epochs = 0
    state.accepted = state.uphill = state.uphill_accepted = state.outside = state.undefined = 0
    state.step_before = state.accepted_before = 0
    state.energy = state.best_energy = state.best_before = state.previous_energy = energy
    state.lowest = state.highest = energy
    state.reach = state.adaptation = 1.0
    state.stop = RUNNING
