"""The compiled walker for a point in a box."""

import math
from typing import Any, NamedTuple, Protocol

import numpy as np

from sa_engine.core.compiled import call_python, copy_into, inline_methods
from sa_engine.core.randomness import FOR_START, FOR_STEPS, new_stream, seed_stream, uniform
from sa_engine.core.walker import ANYWHERE, MAX_START_ATTEMPTS, OUTSIDE, UNDEFINED, WALKER_METHODS
from sa_engine.formulas.evaluator import adopt_trial, evaluate_trial
from sa_engine.landscapes.box import BoxProblem
from sa_engine.landscapes.proposals import WIDTH, pick_anywhere, pick_neighbour


class Energy(Protocol):
    """A formula's `Program`, or a NamedTuple with its own `evaluate_trial` and `adopt_trial`."""

    @property
    def initial_registers(self) -> np.ndarray: ...


@inline_methods(*WALKER_METHODS, "trial_energy")
class PointWalker(NamedTuple):
    program: Any  # an `Energy`
    registers: np.ndarray
    x: np.ndarray  # x and trial are views of the registers
    trial: np.ndarray
    best_x: np.ndarray
    move: np.ndarray  # the one axis that the proposal changes, or len(x) for all of them
    stream: np.ndarray
    start: np.ndarray  # empty to draw one
    axes: np.ndarray
    shape: int
    one_at_a_time: bool
    drift: float
    hastings: bool
    python_energy: int  # the id() of a user's function to call instead of the program, or 0

    def restart(self, seed: int) -> float:
        seed_stream(self.stream, seed, FOR_START)
        energy = UNDEFINED
        for _ in range(1 if len(self.start) else MAX_START_ATTEMPTS):
            pick_anywhere(self.trial, self.move, self.axes, self.stream)
            copy_into(self.trial, self.start)
            energy = self.trial_energy()
            if math.isfinite(energy):
                break
        self.accept()
        self.keep_best()
        seed_stream(self.stream, seed, FOR_STEPS)
        return energy

    def propose(self, reach: float) -> float:
        inside = pick_neighbour(
            self.x,
            self.trial,
            self.move,
            self.axes,
            self.stream,
            self.shape,
            self.one_at_a_time,
            self.drift,
            reach,
        )
        return self.trial_energy() if inside else OUTSIDE

    def trial_energy(self) -> float:
        if self.python_energy:
            return call_python(self.python_energy)
        energy = evaluate_trial(self.program, self.registers, self.move[0])
        return energy if math.isfinite(energy) else UNDEFINED

    def draw_threshold(self) -> float:
        return uniform(self.stream)

    def log_hastings(self, reach: float) -> float:
        total = 0.0
        if self.hastings and reach != ANYWHERE:
            for axis in range(len(self.x)):
                jump = (self.trial[axis] - self.x[axis]) / (self.axes[axis, WIDTH] * reach)
                total -= 2 * self.drift * jump
        return total

    def accept(self) -> None:
        if self.move[0] < len(self.x):
            self.x[self.move[0]] = self.trial[self.move[0]]
        else:
            copy_into(self.x, self.trial)
        adopt_trial(self.program, self.registers, self.move[0])

    def keep_best(self) -> None:
        copy_into(self.best_x, self.x)

    def write_proposed(self, rows: np.ndarray, row: int) -> None:
        copy_into(rows[row], self.trial)

    def write_current(self, rows: np.ndarray, row: int) -> None:
        # The registers begin with x. A slot is wider, and so keeps the formula's working too.
        copy_into(rows[row], self.registers[: rows.shape[1]])

    def write_best(self, rows: np.ndarray, row: int) -> None:
        copy_into(rows[row], self.best_x)

    def new_rows(self, count: int) -> np.ndarray:
        return np.empty((count, len(self.x)))

    def new_slots(self, count: int) -> np.ndarray:
        return np.empty((count, len(self.registers) // 2))

    def load(self, slots: np.ndarray, slot: int) -> None:
        copy_into(self.registers, slots[slot])
        copy_into(self.trial, self.x)

    def memory(self) -> tuple[np.ndarray, ...]:
        return self.registers, self.best_x, self.move, self.stream


def new_point_walker(
    problem: BoxProblem, program: Energy, proposal: Any, start: Any
) -> PointWalker:
    axes = problem.axes_for(proposal)
    registers = program.initial_registers.copy()
    x, trial = registers.reshape(2, -1)[:, : problem.dim]
    drift, hastings = proposal.lean()
    return PointWalker(
        program=program,
        registers=registers,
        x=x,
        trial=trial,
        best_x=np.empty(problem.dim),
        move=np.zeros(1, np.uint64),
        stream=new_stream(),
        start=problem.checked_start(start),
        axes=axes,
        shape=proposal.shape,
        one_at_a_time=bool(proposal.one_at_a_time),
        drift=drift,
        hastings=hastings,
        python_energy=0,
    )
