"""Counts every step, and writes down the chosen ones."""

import math
from typing import NamedTuple

import numpy as np

from sa_engine.core.compiled import as_row, copy_into, inline_methods, unsigned
from sa_engine.core.state import STATE_FIELDS, State
from sa_engine.core.walker import OUTSIDE, Walker, write_spread
from sa_engine.metropolis import Decision, alpha_of


@inline_methods("note")
class Recorder(NamedTuple):
    marks: np.ndarray  # the steps to write down, counted from 1, then a 0 that no step matches
    epoch: np.ndarray
    temperature: np.ndarray
    proposed_energy: np.ndarray
    alpha: np.ndarray
    threshold: np.ndarray
    accepted: np.ndarray
    energy: np.ndarray
    best_energy: np.ndarray
    # The rest are empty when they are not wanted.
    proposed: np.ndarray
    x: np.ndarray
    best_x: np.ndarray
    states: np.ndarray  # the run's counters
    move: np.ndarray  # the walker's description of each proposal; kept along with `states`
    spread: np.ndarray  # of learned steps; kept along with `states`

    def note(self, walker: Walker, state: State, temperature: float, decision: Decision) -> None:
        proposed_energy, exponent, threshold, accepted = decision
        state.step += 1
        state.accepted += accepted
        if math.isfinite(proposed_energy):
            uphill = proposed_energy > state.previous_energy
            state.uphill += uphill
            state.uphill_accepted += uphill & accepted
        elif proposed_energy == OUTSIDE:
            state.outside += 1
        else:
            state.undefined += 1
        if len(self.states):
            state.lowest = min(state.lowest, state.energy)
            state.highest = max(state.highest, state.energy)

        if state.step == self.marks[state.mark]:
            row = unsigned(state.row)
            self.epoch[row] = state.epoch
            self.temperature[row] = temperature
            self.proposed_energy[row] = proposed_energy
            self.alpha[row] = alpha_of(exponent)
            self.threshold[row] = threshold
            self.accepted[row] = accepted
            self.energy[row] = state.energy
            self.best_energy[row] = state.best_energy
            if len(self.proposed):
                walker.write_proposed(self.proposed, row)
            if len(self.x):
                walker.write_current(self.x, row)
            if len(self.best_x):
                walker.write_best(self.best_x, row)
            if len(self.states):
                self.states[row] = as_row(state)
                copy_into(self.move[row], walker.move)
                write_spread(walker, self.spread, row)
                state.lowest, state.highest = math.inf, -math.inf
            state.mark += 1
            state.row += 1
        state.previous_energy = state.energy


POINT_FIELDS = ("proposed", "x", "best_x")


def new_recorder(
    walker: Walker,
    steps: np.ndarray | range,
    *,
    runs: int = 1,
    points: tuple[str, ...] = POINT_FIELDS,
    states: bool = False,
) -> Recorder:
    """A recorder for these steps, in rising order, of each of `runs` runs."""
    rows = len(steps) * runs
    if isinstance(steps, range):  # made in one pass, since it can be as long as the run
        marks = np.arange(steps.start, steps.stop + steps.step, steps.step)
    else:
        marks = np.append(steps, 0)
    marks[-1] = 0
    return Recorder(
        marks=marks,
        epoch=np.empty(rows, np.int64),
        temperature=np.empty(rows),
        proposed_energy=np.empty(rows),
        alpha=np.empty(rows),
        threshold=np.empty(rows),
        accepted=np.empty(rows, np.bool_),
        energy=np.empty(rows),
        best_energy=np.empty(rows),
        states=np.empty(rows if states else 0, STATE_FIELDS),
        move=np.empty((rows if states else 0, len(walker.move)), np.int64),
        spread=np.zeros((rows if states else 0, 3)),
        **{name: walker.new_rows(rows if name in points else 0) for name in POINT_FIELDS},
    )
