"""The walker of a `Custom` problem whose `neighbour` changes a copy of the state."""

import math
import random
from collections.abc import Callable
from typing import Any, Protocol

import numpy as np

from sa_engine.core.errors import InputError
from sa_engine.core.randomness import FOR_START, FOR_STEPS
from sa_engine.core.walker import ANYWHERE, MAX_START_ATTEMPTS
from sa_engine.custom.energy import energy_of

CURRENT, BEST, ENERGY = range(3)


class StateFunctions(Protocol):
    """What a walker of Python states reads from its problem."""

    @property
    def energy(self) -> Callable[[Any], float]: ...

    @property
    def copy(self) -> Callable[[Any], Any]: ...

    @property
    def start(self) -> Any: ...


class StateWalker:
    """What both walkers of Python states share. Keeping a state is keeping a reference to it."""

    def __init__(self, problem: StateFunctions, start: Any) -> None:
        self.problem, self.start = problem, start
        self.rng = random.Random(0)
        self.draw_threshold = self.rng.random
        self.held = np.empty(3, object)  # an array, so that a checkpoint can restore it in place
        self.move = np.empty(0, np.int64)

    def restart(self, seed: int) -> float:
        self.rng.seed(4 * seed + FOR_START)
        drawn = callable(self.start)
        for _ in range(MAX_START_ATTEMPTS if drawn else 1):
            state = self.problem.copy(self.start(self.rng) if drawn else self.start)
            energy = energy_of(self.problem.energy, state)
            if math.isfinite(energy):
                break
        self.held[CURRENT] = self.held[BEST] = state
        self.rng.seed(4 * seed + FOR_STEPS)
        return energy

    def drawn_state(self) -> Any:
        if not callable(self.problem.start):
            raise InputError("Restarts need a start that is a function of rng, to draw new states.")
        return self.problem.copy(self.problem.start(self.rng))

    def log_hastings(self, reach: float) -> float:
        return 0.0

    def write_current(self, rows: np.ndarray, row: int) -> None:
        rows[row] = self.held[CURRENT]

    def write_best(self, rows: np.ndarray, row: int) -> None:
        rows[row] = self.held[BEST]

    def new_rows(self, count: int) -> np.ndarray:
        return np.empty(count, object)

    def new_slots(self, count: int) -> np.ndarray:
        return self.new_rows(count)

    def load(self, slots: np.ndarray, slot: int) -> None:
        self.held[CURRENT] = slots[slot]

    def memory(self) -> tuple[np.ndarray, random.Random]:
        return self.held, self.rng

    def finish(self) -> None:
        """Called once, when the run has ended."""


class CopyingWalker(StateWalker):
    """States are never changed once they are made."""

    def __init__(
        self, problem: StateFunctions, start: Any, neighbour: Callable[[Any, random.Random], Any]
    ) -> None:
        super().__init__(problem, start)
        self.neighbour = neighbour

    def propose(self, reach: float) -> float:
        if reach == ANYWHERE:
            self.trial = self.drawn_state()
        else:
            own_copy = self.problem.copy(self.held[CURRENT])
            returned = self.neighbour(own_copy, self.rng)
            self.trial = own_copy if returned is None else returned
        return energy_of(self.problem.energy, self.trial)

    def accept(self) -> None:
        self.held[CURRENT] = self.trial

    def keep_best(self) -> None:
        self.held[BEST] = self.held[CURRENT]

    def write_proposed(self, rows: np.ndarray, row: int) -> None:
        rows[row] = self.trial
