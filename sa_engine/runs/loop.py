"""Epochs of Metropolis steps. Numba compiles this; users' own states run it as it stands."""

import math
from typing import NamedTuple

import numpy as np

from sa_engine.core.compiled import inline, kernel
from sa_engine.core.state import INTERRUPTED, PATIENCE, RUNNING, TARGET, State, begin_run
from sa_engine.core.steering import Steering
from sa_engine.core.walker import Walker
from sa_engine.metropolis import metropolis_step
from sa_engine.runs.recorder import Recorder


class Plan(NamedTuple):
    """A block of consecutive epochs, and the rules that can end the run."""

    first_epoch: int
    temperatures: np.ndarray
    ends: np.ndarray  # the number of steps taken when each epoch ends
    reaches: np.ndarray
    ending: int  # why the run stops after this block; RUNNING if more blocks follow
    target: float
    patience: int  # 0 for no such rule
    adapt_until: int  # the width adapts after epochs that end by this step
    wanted_acceptance: float
    halt: np.ndarray  # another thread sets halt[0] to stop the run
    steps_between_checks: int


def run_epochs(
    walker: Walker, recorder: Recorder, steering: Steering, plan: Plan, state: State, until: int
) -> None:
    """Step until the run stops, the plan's block ends, or `until` steps have been taken."""
    while state.stop == RUNNING and state.step < min(until, plan.ends[-1]):
        index = state.epoch - plan.first_epoch
        planned = float(plan.temperatures[index])
        state.reach = float(plan.reaches[index]) * state.adaptation
        steps_left = min(plan.ends[index], until) - state.step
        for _ in range(min(steps_left, plan.steps_between_checks)):
            temperature = steering.steer(walker, state, planned)
            decision = metropolis_step(walker, state, temperature)
            recorder.note(walker, state, temperature, decision)
            if state.best_energy <= plan.target:
                state.stop = TARGET
                return
        if state.step == plan.ends[index]:
            finish_epoch(plan, state)
            if state.stop == RUNNING:
                steering.end_epoch(walker, state)
        if plan.halt[0] and state.stop == RUNNING:
            state.stop = INTERRUPTED


@inline
def finish_epoch(plan: Plan, state: State) -> None:
    if state.step <= plan.adapt_until:
        rate = (state.accepted - state.accepted_before) / (state.step - state.step_before)
        wider = math.exp(1.5 * (rate - plan.wanted_acceptance))
        state.adaptation = min(max(state.adaptation * wider, 1e-12), 1e12)
    state.stale_epochs = 0 if state.best_energy < state.best_before else state.stale_epochs + 1
    state.step_before = state.step
    state.accepted_before = state.accepted
    state.best_before = state.best_energy
    state.epoch += 1
    if 0 < plan.patience <= state.stale_epochs:
        state.stop = PATIENCE
    elif state.step == plan.ends[-1]:
        state.stop = plan.ending


def start_run(walker: Walker, steering: Steering, state: State, seed: int) -> None:
    begin_run(state, walker.restart(seed))
    steering.begin(walker, state)


compiled_run_epochs = kernel(run_epochs)
compiled_start_run = kernel(start_run)


@kernel
def run_batch(
    walker: Walker,
    recorder: Recorder,
    steering: Steering,
    plan: Plan,
    state: State,
    seeds: np.ndarray,
    first_run: int,
    last_run: int,
    until: int,
    ends: tuple[np.ndarray, np.ndarray, np.ndarray],
) -> None:
    """Runs of up to `until` steps, one after another, with no return to Python between them."""
    states, x, best_x = ends
    for run in range(first_run, last_run):
        compiled_start_run(walker, steering, state, seeds[run])
        state.row = run * (len(recorder.marks) - 1)
        if plan.halt[0] or not math.isfinite(state.energy):
            state.stop = INTERRUPTED
        compiled_run_epochs(walker, recorder, steering, plan, state, until)
        states[run] = state
        walker.write_current(x, run)
        walker.write_best(best_x, run)
