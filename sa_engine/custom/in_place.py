"""The walker of a `Custom` problem whose moves report their change in energy."""

import math
import random
import reprlib
from collections.abc import Callable
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from sa_engine.core.errors import InputError
from sa_engine.core.walker import ANYWHERE
from sa_engine.custom.copying import BEST, CURRENT, ENERGY, StateFunctions, StateWalker
from sa_engine.custom.energy import energy_of

_MOVES_TRIED_FIRST = 20
_FIRST_CHECK = 256  # of the running total, in accepted moves; each later one is four times as far
_TOLERANCE = 1e-6  # as a share of the energy, which allows for sums in single precision
_LONGEST_BACKLOG = 4096

_REDRAWN = object()  # stands for the move of a step that drew a whole new state


class Moves(NamedTuple):
    propose: Callable[[Any, random.Random], tuple[Any, float]]
    apply: Callable[[Any, Any], Any]

    def applied(self, state: Any, move: Any) -> Any:
        returned = self.apply(state, move)
        return state if returned is None else returned


class InPlaceWalker(StateWalker):
    """Changes its state in place, and copies it first only if it has been handed out.

    A new best is not copied either. The old best catches up, by the moves made since.
    """

    def __init__(self, problem: StateFunctions, start: Any, moves: Moves) -> None:
        super().__init__(problem, start)
        self.moves, self.propose_move = moves, moves.propose
        self.accepted, self.next_check = 0, _FIRST_CHECK
        self.highest = -math.inf
        self.owns_current = False
        # The moves from the best to the current state, or None if they cannot be used.
        self.backlog: list[Any] | None = None

    def restart(self, seed: int) -> float:
        self.owns_current, self.backlog = False, None
        self.held[ENERGY] = self.highest = super().restart(seed)
        return self.highest

    def propose(self, reach: float) -> float:
        held = self.held
        if reach == ANYWHERE:
            self.pending, self.drawn = _REDRAWN, self.drawn_state()
            self.proposed_energy = energy_of(self.problem.energy, self.drawn)
        else:
            self.pending, change = self.propose_move(held[CURRENT], self.rng)
            self.proposed_energy = held[ENERGY] + float(change)
        self.taken = False
        return self.proposed_energy

    def accept(self) -> None:
        held, move, backlog = self.held, self.pending, self.backlog
        if move is _REDRAWN:
            held[CURRENT], self.backlog = self.drawn, None
        else:
            state = held[CURRENT] if self.owns_current else self.problem.copy(held[CURRENT])
            held[CURRENT] = self.moves.applied(state, move)
            if backlog is not None:
                backlog.append(move)
                if len(backlog) > _LONGEST_BACKLOG:
                    self.backlog = None
        held[ENERGY] = self.proposed_energy
        self.owns_current = self.taken = True
        if self.proposed_energy > self.highest:
            self.highest = self.proposed_energy
        self.accepted += 1
        if self.accepted == self.next_check:
            self.next_check *= 4
            self._check_total()

    def keep_best(self) -> None:
        if self.backlog is None:
            self.held[BEST] = self.problem.copy(self.held[CURRENT])
        else:
            for move in self.backlog:
                self.held[BEST] = self.moves.applied(self.held[BEST], move)
        self.backlog = []

    def write_proposed(self, rows: np.ndarray, row: int) -> None:
        if self.taken or not math.isfinite(self.proposed_energy):  # it may not be applicable
            self.write_current(rows, row)
        elif self.pending is _REDRAWN:
            rows[row] = self.drawn
        else:
            rows[row] = self.moves.applied(self.problem.copy(self.held[CURRENT]), self.pending)

    def write_current(self, rows: np.ndarray, row: int) -> None:
        rows[row], self.owns_current = self.held[CURRENT], False

    def write_best(self, rows: np.ndarray, row: int) -> None:
        rows[row], self.backlog = self.held[BEST], None

    def load(self, slots: np.ndarray, slot: int) -> None:
        super().load(slots, slot)
        self.held[ENERGY] = energy_of(self.problem.energy, self.held[CURRENT])
        self.owns_current, self.backlog = False, None

    def memory(self) -> tuple[np.ndarray, random.Random]:
        self.owns_current, self.backlog = False, None
        return super().memory()

    def finish(self) -> None:
        self._check_total()

    def _check_total(self) -> None:
        reported, true = self.held[ENERGY], energy_of(self.problem.energy, self.held[CURRENT])
        if not _agree(reported, true, self.highest):
            raise InputError(
                f"After {self.accepted:,} accepted moves, the changes that propose reported add up "
                f"to an energy of {reported:.10g}, but energy gives {true:.10g}. Some moves report "
                "a wrong change, perhaps only rare ones, such as those at an edge."
            )


def _agree(reported: float, true: float, other: float) -> bool:
    """`other` is another energy that the sum passed through, and so was rounded to."""
    return abs(reported - true) <= _TOLERANCE * max(abs(true), abs(other))


def check_first_moves(walker: InPlaceWalker) -> None:
    """Make a few moves the slow way, and raise an error that names the first one to be wrong."""
    problem, moves = walker.problem, walker.moves
    before = walker.restart(0)
    state = walker.held[CURRENT]
    for attempt in range(_MOVES_TRIED_FIRST if math.isfinite(before) else 0):
        match proposal := moves.propose(state, walker.rng):
            case (move, Real() as reported):
                change, named = float(reported), reprlib.repr(move)
            case _:
                raise InputError(
                    "propose must return a pair: the move, then the change in energy that it "
                    f"would make. It returned {reprlib.repr(proposal)}."
                )
        if attempt < 5 and not _agree(before, energy_of(problem.energy, state), before):
            raise InputError(
                "propose changed the state. It should only describe a move, which apply then "
                "makes if it is accepted."
            )
        if not math.isfinite(change):
            continue
        state = moves.applied(problem.copy(state), move)
        after = energy_of(problem.energy, state)
        if not _agree(before + change, after, before):
            raise InputError(
                f"propose reported a change of {change:.10g} for the move {named}, but applying it "
                f"took the energy from {before:.10g} to {after:.10g}, a change of "
                f"{after - before:.10g}. The change is the new energy minus the old."
            )
        before = after
