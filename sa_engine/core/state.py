"""Where a run stands. With the walker's memory, this is all that it needs to resume."""

from enum import StrEnum
from types import SimpleNamespace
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

STATE_FIELDS = np.dtype(
    [
        ("step", np.int64),  # steps taken so far
        ("epoch", np.int64),
        ("stop", np.int64),
        ("energy", np.float64),
        ("best_energy", np.float64),
        ("previous_energy", np.float64),
        ("reach", np.float64),  # this epoch's step width over the proposal's own
        ("adaptation", np.float64),  # the part of the reach that is learned
        # Totals over every step so far, whatever is recorded.
        ("accepted", np.int64),
        ("uphill", np.int64),
        ("uphill_accepted", np.int64),
        ("outside", np.int64),
        ("undefined", np.int64),
        # As the epoch began.
        ("step_before", np.int64),
        ("accepted_before", np.int64),
        ("best_before", np.float64),
        ("stale_epochs", np.int64),
        # The recorder's place, and the energy's extremes since its last row.
        ("mark", np.int64),
        ("row", np.int64),
        ("lowest", np.float64),
        ("highest", np.float64),
    ]
)

_RECORD = np.dtype((np.record, STATE_FIELDS))
State = Any  # a NumPy record in compiled code, a plain object in Python; both have those fields


def new_state(compiled: bool) -> State:
    record = np.zeros(1, _RECORD)[0]
    if compiled:
        return record
    return SimpleNamespace(**dict(zip(STATE_FIELDS.names or (), record.item(), strict=True)))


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
