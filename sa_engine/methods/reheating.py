"""Annealing in growing cycles, which takes its temperatures from the run itself.

The walker first descends from its start, at T = 0. Then, cycle after cycle, it

1. scouts: it tries random states, keeps the lowest, and descends from there;
2. goes back to the best state so far, is reheated, cools, and descends again.

The last step is taken from the best state, so that the run ends there.
A descent lasts for as long as it gains, so no timetable can be laid out beforehand.
"""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from sa_engine.core.compiled import inline_methods
from sa_engine.core.errors import InputError
from sa_engine.core.problem import Problem
from sa_engine.core.state import State, count_evaluations
from sa_engine.core.steering import STEERING_METHODS
from sa_engine.core.walker import ANYWHERE, Walker, is_narrowing, set_warm
from sa_engine.landscapes.box import BoxProblem
from sa_engine.landscapes.learned import Learned
from sa_engine.methods.rivals import Rival

# Lengths are in evaluations, and `freedom` is how many things can vary.
_FIRST_COOLING = 60  # times the freedom
_FIRST_SCOUTING = 120
_LEAST_SCOUTING = 10  # times the freedom
_GROWTH = 1.2  # of both, from one cycle to the next
_WINDOW = 10  # times (freedom + 2): how often a descent is judged
_HEAT = 0.1  # as a share of the temperature at which the walker would rise to the scouts' level
_COOLED_TO = 0.01

_SCOUTING, _COOLING, _DESCENDING = range(3)

_PROGRESS = np.dtype(
    [
        ("cycle", np.int64),
        ("phase", np.int64),
        ("began", np.float64),  # the evaluations made when this phase or window began
        ("length", np.float64),
        ("accepted", np.int64),  # the moves made when the scouting began
        ("hot", np.float64),  # the temperature of the last reheating
        ("scouted", np.int64),  # whether this descent follows scouting
        ("scouted_energy", np.float64),
        ("best", np.float64),  # the energy of the state in the slot
        ("to_beat", np.float64),  # the best before this half of the cycle
        ("window_energy", np.float64),
        ("windows", np.int64),
        ("largest_gain", np.float64),  # in one window of this descent, but for the first
        ("settled", np.float64),  # just under the lowest energy at which a descent came to rest
    ]
)


@dataclass(frozen=True)
class Reheating(Rival):
    """Restarts, reheats and descends in growing cycles. It has no temperatures to tune.

    Args:
        steps: The budget. It does not alter the cycles, so a longer run only adds more of them.
    """

    planned = False

    def __post_init__(self) -> None:
        if self.min_temperature is not None:
            raise InputError("Reheating ends each cycle at T = 0, so it has no lowest temperature.")
        super().__post_init__()

    def default_proposal(self, problem: Problem) -> Any:
        return Learned() if isinstance(problem, BoxProblem) else problem.default_proposal()

    def steering(self, walker: Walker, problem: Problem) -> "Cycles":
        progress = np.zeros(1, (np.record, _PROGRESS))
        return Cycles(progress, walker.new_slots(1), problem.freedom(), int(self.total_steps))


@inline_methods(
    *STEERING_METHODS, "enter", "go_to_best", "scout", "reheat", "descend", "has_stalled"
)
class Cycles(NamedTuple):
    progress: np.ndarray
    slots: np.ndarray  # one, for the best state
    freedom: int
    steps: int

    def begin(self, walker: Walker, state: State) -> None:
        now = self.progress[0]
        now.cycle = now.scouted = 0
        now.best = now.to_beat = now.settled = math.inf
        self.descend(walker, state)

    def steer(self, walker: Walker, state: State, temperature: float) -> float:
        now = self.progress[0]
        if state.energy < now.best:
            walker.write_current(self.slots, 0)
            now.best = state.energy
        if state.step + 1 == self.steps:
            self.go_to_best(walker, state)
            self.descend(walker, state)
        elif count_evaluations(state.step, state.outside) >= now.began + now.length:
            if now.phase != _DESCENDING:
                self.descend(walker, state)
            elif not self.has_stalled(walker, state):
                self.enter(state, _DESCENDING, now.length)
            elif now.scouted:
                self.reheat(walker, state)
            else:
                self.scout(state)

        state.reach = ANYWHERE if now.phase == _SCOUTING else state.adaptation
        if now.phase == _COOLING:
            done = (count_evaluations(state.step, state.outside) - now.began) / now.length
            return float(now.hot * _COOLED_TO**done)
        # Scouting takes its first state however high that is, and then only lower ones.
        return math.inf if now.phase == _SCOUTING and state.accepted == now.accepted else 0.0

    def enter(self, state: State, phase: int, length: float) -> None:
        now = self.progress[0]
        now.phase, now.length, now.window_energy = phase, length, state.energy
        now.began = count_evaluations(state.step, state.outside)

    def go_to_best(self, walker: Walker, state: State) -> None:
        walker.load(self.slots, 0)
        state.energy = state.previous_energy = float(self.progress[0].best)

    def scout(self, state: State) -> None:
        now = self.progress[0]
        now.scouted, now.accepted, now.to_beat = True, state.accepted, now.best
        length = _FIRST_SCOUTING * _GROWTH**now.cycle
        self.enter(state, _SCOUTING, max(length, _LEAST_SCOUTING * self.freedom))

    def reheat(self, walker: Walker, state: State) -> None:
        now = self.progress[0]
        self.go_to_best(walker, state)
        now.to_beat = now.best
        # In a well, each degree of freedom holds an energy of about T.
        now.hot = _HEAT * (float(now.scouted_energy) - state.energy) / self.freedom
        self.enter(state, _COOLING, _FIRST_COOLING * self.freedom * _GROWTH**now.cycle)
        now.scouted = False
        now.cycle += 1
        set_warm(walker, True)

    def descend(self, walker: Walker, state: State) -> None:
        now = self.progress[0]
        now.scouted_energy, now.windows, now.largest_gain = state.energy, 0, 0.0
        self.enter(state, _DESCENDING, _WINDOW * (self.freedom + 2))
        set_warm(walker, False)

    def has_stalled(self, walker: Walker, state: State) -> bool:
        """Whether the last window's gain is too small to go on for."""
        now = self.progress[0]
        gain = float(now.window_energy) - state.energy
        if now.windows:  # the first may have left a penalty behind, which is no measure
            now.largest_gain = max(now.largest_gain, gain)
        now.windows += 1
        if state.energy >= now.to_beat:  # only a new best is worth polishing
            hopeless = gain < (state.energy - float(now.best)) / 8
            return hopeless or gain <= 1e-4 * now.largest_gain
        if gain > max(1e-14 * abs(state.energy), 1e-25 * now.largest_gain) or is_narrowing(walker):
            return False
        now.settled = state.energy - 1e-9 * abs(state.energy) - 1e-9 * float(now.largest_gain)
        return True

    def end_epoch(self, walker: Walker, state: State) -> None:
        pass

    def memory(self) -> tuple[np.ndarray, ...]:
        return self.progress, self.slots
