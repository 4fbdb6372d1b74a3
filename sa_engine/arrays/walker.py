"""The one compiled walker for every problem whose state is an array."""

import math
from typing import NamedTuple

import numpy as np

from sa_engine.arrays.moves import (
    Moves,
    apply,
    energy,
    propose,
    reset_helpers,
    start,
    update_helpers,
)
from sa_engine.core.compiled import copy_into, inline_methods
from sa_engine.core.randomness import FOR_START, FOR_STEPS, seed_stream, uniform
from sa_engine.core.walker import ANYWHERE, MAX_START_ATTEMPTS, UNDEFINED, WALKER_METHODS

STATUS_FIELDS = np.dtype(
    [
        ("energy", np.float64),
        ("proposed_energy", np.float64),
        ("redrawn", np.bool_),  # the proposal is not a move, but the whole state in `drawn`
        ("taken", np.bool_),
        # Copying a long state is slow, so the best is only copied when the walker leaves it.
        ("at_best", np.bool_),
    ],
    align=True,
)
NO_MOVE = -1  # fills the move of a step that drew a whole new state


@inline_methods(*WALKER_METHODS, "leave_best")
class ArrayWalker(NamedTuple):
    moves: Moves
    x: np.ndarray
    best_x: np.ndarray
    drawn: np.ndarray
    move: np.ndarray
    status: np.ndarray  # one record
    stream: np.ndarray
    given_start: np.ndarray  # empty to draw one
    has_neighbours: bool

    def restart(self, seed: int) -> float:
        seed_stream(self.stream, seed, FOR_START)
        first_energy = UNDEFINED
        for _ in range(1 if len(self.given_start) else MAX_START_ATTEMPTS):
            start(self.moves, self.x, self.stream)
            copy_into(self.x, self.given_start)
            first_energy = float(energy(self.moves, self.x))
            if math.isfinite(first_energy):
                break
        reset_helpers(self.moves, self.x)
        seed_stream(self.stream, seed, FOR_STEPS)
        self.keep_best()
        self.status[0]["energy"] = first_energy
        return first_energy

    def propose(self, reach: float) -> float:
        status = self.status[0]
        redrawn = reach == ANYWHERE or not self.has_neighbours
        if redrawn:
            for place in range(len(self.move)):
                self.move[place] = NO_MOVE
            start(self.moves, self.drawn, self.stream)
            proposed = float(energy(self.moves, self.drawn))
        else:
            proposed = status["energy"] + propose(self.moves, self.x, self.move, self.stream)
        status["proposed_energy"], status["redrawn"], status["taken"] = proposed, redrawn, False
        return proposed

    def draw_threshold(self) -> float:
        return uniform(self.stream)

    def log_hastings(self, reach: float) -> float:
        return 0.0

    def accept(self) -> None:
        status = self.status[0]
        # One test, and nearly always false, so the processor predicts it.
        if status["at_best"] & (status["proposed_energy"] >= status["energy"]):
            self.leave_best()
        if status["redrawn"]:
            copy_into(self.x, self.drawn)
            reset_helpers(self.moves, self.x)
        else:
            update_helpers(self.moves, self.x, self.move)
            apply(self.moves, self.x, self.move)
        status["energy"], status["taken"] = status["proposed_energy"], True

    def keep_best(self) -> None:
        self.status[0]["at_best"] = True

    def leave_best(self) -> None:
        if self.status[0]["at_best"]:
            copy_into(self.best_x, self.x)
            self.status[0]["at_best"] = False

    def write_proposed(self, rows: np.ndarray, row: int) -> None:
        status = self.status[0]
        copy_into(rows[row], self.drawn if status["redrawn"] else self.x)
        if not (status["redrawn"] or status["taken"]):
            apply(self.moves, rows[row], self.move)

    def write_current(self, rows: np.ndarray, row: int) -> None:
        copy_into(rows[row], self.x)

    def write_best(self, rows: np.ndarray, row: int) -> None:
        copy_into(rows[row], self.x if self.status[0]["at_best"] else self.best_x)

    def load(self, slots: np.ndarray, slot: int) -> None:
        self.leave_best()
        copy_into(self.x, slots[slot])
        reset_helpers(self.moves, self.x)
        self.status[0]["energy"] = energy(self.moves, self.x)

    def new_rows(self, count: int) -> np.ndarray:
        return np.empty((count, len(self.x)), self.x.dtype)

    def new_slots(self, count: int) -> np.ndarray:
        return self.new_rows(count)

    def memory(self) -> tuple[np.ndarray, ...]:
        helpers = [getattr(self.moves, name) for name in helper_names(self.moves)]
        return self.x, self.best_x, self.status, self.stream, *helpers


def helper_names(moves: Moves) -> tuple[str, ...]:
    """The fields that change with the state. A class of moves lists them as `helpers`."""
    return getattr(moves, "helpers", ())
