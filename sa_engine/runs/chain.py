"""One run that can be paused, copied and resumed."""

import copy
import math
import random
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from sa_engine.core.errors import InputError
from sa_engine.core.halt import checked_halt
from sa_engine.core.halt import new_halt as new_halt
from sa_engine.core.problem import Problem
from sa_engine.core.state import (
    RUNNING,
    STOP_REASONS,
    StopReason,
    count_evaluations,
    new_state,
)
from sa_engine.core.steering import Steering
from sa_engine.core.walker import ANYWHERE, Walker
from sa_engine.landscapes.learned import Learned
from sa_engine.landscapes.proposals import Proposal
from sa_engine.methods.tempering import Ladder
from sa_engine.methods.timetable import Epochs, Timetable
from sa_engine.runs.callbacks import run_python_epochs
from sa_engine.runs.loop import Plan, compiled_run_epochs, compiled_start_run, start_run
from sa_engine.runs.recorder import Recorder, new_recorder

NEVER = 2**62  # a step that no run reaches
_WORK_BETWEEN_CHECKS = 2**16  # of the halt flag: a few milliseconds
NO_STEPS = np.empty(0, np.int64)


@dataclass(frozen=True, eq=False)
class Setup:
    """Everything about a run but its seed."""

    problem: Problem
    schedule: Timetable
    proposal: Any
    start: Any = None

    @property
    def step_cost(self) -> float:
        own = self.proposal.cost(self.problem.freedom()) if self._learns else 0.0
        if self.schedule.planned:
            return own + self.problem.step_cost(self.proposal)
        return own + self.problem.redraw_cost()  # any of its steps may draw a new state

    @property
    def _learns(self) -> bool:
        return isinstance(self.proposal, Learned)

    @property
    def cost(self) -> float:
        """The work in one run, in steps on a simple 2-D landscape."""
        epochs = self.schedule.all_epochs
        if not math.isfinite(epochs.ends[-1]):
            return math.inf
        redrawn = np.diff(epochs.ends, prepend=0)[epochs.fresh_starts].sum()
        moving = (epochs.ends[-1] - redrawn) * self.step_cost
        return float(moving + redrawn * self.problem.redraw_cost())

    def new_walker(self) -> tuple[Walker, Steering]:
        walker = self.problem.walker(self.proposal, self.start)
        if self._learns:
            until = self.proposal.adapt_until
            if until is None:
                until = self.schedule.total_steps / 10 if self.schedule.holds_temperature else NEVER
            walker = self.proposal.learning_walker(walker, int(min(until, NEVER)))
        return walker, self.schedule.steering(walker, self.problem)

    def plan(self, epochs: Epochs, halt: np.ndarray) -> Plan:
        schedule, proposal = self.schedule, self.proposal
        reaches = np.ones(len(epochs.ends))
        adapt_until, wanted_acceptance = 0, 0.0
        if isinstance(proposal, Proposal):
            if proposal.scaling == "temperature" and 0 < schedule.first_temperature < math.inf:
                # A well's Boltzmann distribution narrows as sqrt(T).
                cooled = epochs.temperatures / schedule.first_temperature
                reaches = np.sqrt(np.clip(cooled, 1e-24, 1e24))
            if proposal.scaling == "adaptive":
                adapt_until = NEVER if proposal.adapt_until is None else int(proposal.adapt_until)
                single = proposal.one_at_a_time or self.problem.freedom() == 1
                wanted_acceptance = 0.44 if single else 0.3
        redraws = epochs.fresh_starts.any()
        dearest_step = self.problem.redraw_cost() if redraws else self.step_cost
        return Plan(
            first_epoch=epochs.first,
            temperatures=epochs.temperatures,
            ends=np.minimum(epochs.ends, NEVER).astype(np.int64),
            reaches=np.where(epochs.fresh_starts, ANYWHERE, reaches),
            ending=epochs.ending,
            target=-math.inf if schedule.target is None else float(schedule.target),
            patience=schedule.patience or 0,
            adapt_until=adapt_until,
            wanted_acceptance=wanted_acceptance,
            halt=halt,
            steps_between_checks=math.ceil(_WORK_BETWEEN_CHECKS / max(1, dearest_step)),
        )

    def require_defined_start(self, energy: float) -> None:
        if math.isfinite(energy):
            return
        if self.start is not None:
            raise InputError(
                f"The energy is undefined at the start, {self.start}. Choose another start."
            )
        raise InputError(
            "The energy is undefined or infinite at every start that was tried. "
            "Check the function and its bounds, or give a start."
        )


class Result(NamedTuple):
    """How a run ended. The last point and the best point are different results."""

    x: Any
    energy: float
    best_x: Any
    best_energy: float
    steps: int
    stop_reason: StopReason
    accepted: int
    outside: int  # proposals rejected for leaving the box
    undefined: int  # proposals rejected because the energy was not finite

    @property
    def evaluations(self) -> int:
        return count_evaluations(self.steps, self.outside)


class Replicas(NamedTuple):
    """Parallel tempering's replicas, by rung, hottest first. Other methods have none."""

    number: np.ndarray  # which replica is on each rung
    x: np.ndarray
    energy: np.ndarray
    swaps: int  # how many have been made so far


class Checkpoint(NamedTuple):
    state: tuple[Any, ...]
    memory: tuple[Any, ...]  # copies of the walker's memory and the method's
    plan: Plan

    @property
    def step(self) -> int:
        return self.state[0]


class Chain:
    """A run in progress. However it is cut into calls of `advance`, it takes the same steps."""

    def __init__(self, setup: Setup, seed: int, halt: np.ndarray | None = None) -> None:
        self.setup = setup
        compiled = setup.problem.compiled
        self._run_epochs = compiled_run_epochs if compiled else run_python_epochs
        self.state = new_state(compiled)
        self._begin(setup, seed)
        if setup.start is None and not math.isfinite(self.state.energy):
            fallback = setup.problem.fallback_start(seed)
            if fallback is not None:
                self._begin(replace(setup, start=fallback), seed)
        self.plan = setup.plan(setup.schedule.first_block, checked_halt(halt))
        self.recorder = new_recorder(self.walker, NO_STEPS)
        start = self.walker.new_rows(1)
        self.walker.write_current(start, 0)
        self.start, self.start_energy = start[0], float(self.state.energy)
        setup.require_defined_start(self.start_energy)

    def _begin(self, setup: Setup, seed: int) -> None:
        self.walker, self.steering = setup.new_walker()
        begin = compiled_start_run if setup.problem.compiled else start_run
        begin(self.walker, self.steering, self.state, seed)

    @property
    def running(self) -> bool:
        return self.state.stop == RUNNING

    def record(self, steps: np.ndarray | range, **options: Any) -> Recorder:
        """Write down these steps, which lie ahead, as `advance` reaches them."""
        self.recorder = new_recorder(self.walker, steps, **options)
        self.state.mark = self.state.row = 0
        return self.recorder

    def advance(self, until: int = NEVER) -> None:
        """Go on until that many steps have been taken in all, or the run stops."""
        while self.running and (step := self.state.step) < until:
            if step == self.plan.ends[-1]:
                epochs = self.setup.schedule.block(int(self.state.epoch), int(self.state.step))
                self.plan = self.setup.plan(epochs, self.plan.halt)
            self._run_epochs(
                self.walker, self.recorder, self.steering, self.plan, self.state, int(until)
            )

    def result(self) -> Result:
        state, points = self.state, self.walker.new_rows(2)
        self.walker.write_current(points, 0)
        self.walker.write_best(points, 1)
        return Result(
            x=points[0],
            energy=float(state.energy),
            best_x=points[1],
            best_energy=float(state.best_energy),
            steps=int(state.step),
            stop_reason=STOP_REASONS[state.stop],
            accepted=int(state.accepted),
            outside=int(state.outside),
            undefined=int(state.undefined),
        )

    def replicas(self) -> Replicas:
        """Where each of parallel tempering's replicas stood when its last turn ended."""
        ladder = self.steering
        assert isinstance(ladder, Ladder)
        order = ladder.replicas.copy()
        x = self.walker.new_rows(len(order))
        x[...] = ladder.slots[order][tuple(map(slice, x.shape))]
        return Replicas(order, x, ladder.energies[order], int(ladder.swaps.sum()))

    def _memory(self) -> tuple[np.ndarray | random.Random, ...]:
        return *self.walker.memory(), *self.steering.memory()

    def checkpoint(self) -> Checkpoint:
        return Checkpoint(self.state.item(), tuple(map(copy.copy, self._memory())), self.plan)

    def restore(self, checkpoint: Checkpoint) -> None:
        """Go back, or forward, to a checkpoint of any chain with the same setup."""
        self.state = new_state(self.setup.problem.compiled, checkpoint.state)
        for part, saved in zip(self._memory(), checkpoint.memory, strict=True):
            if isinstance(part, random.Random):
                part.setstate(saved.getstate())
            else:
                part[...] = saved
        self.plan = checkpoint.plan._replace(halt=self.plan.halt)
        self.record(NO_STEPS)
