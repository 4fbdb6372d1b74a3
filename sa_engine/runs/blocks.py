"""Whole runs, a block at a time.

One chain must wait for each result before it can take its next step. A block of chains takes a
step together, so each part of the step is a loop over chains that runs on vectors. The runs share
their epochs, and each leaves the block when one of its rules stops it.
"""

import math
from bisect import bisect_right
from functools import partial
from typing import NamedTuple

import numpy as np

from sa_engine.core.block import Block, Chains
from sa_engine.core.compiled import inline, kernel, unsigned
from sa_engine.core.state import INTERRUPTED, RUNNING, TARGET, State
from sa_engine.core.walker import OUTSIDE
from sa_engine.methods.tempering import Ladder
from sa_engine.metropolis import metropolis_round
from sa_engine.runs.chain import Setup
from sa_engine.runs.loop import Plan, finish_epoch
from sa_engine.runs.recorder import Recorder

Ends = tuple[np.ndarray, np.ndarray, np.ndarray]  # by run: its State, last point and best point

_FULL_SPEED = 48  # chains in a block; more add little
_HAND_OVER_COST = 2000  # in steps, for a chain to leave its block and go on alone


def block_speedup(setup: Setup, runs: int) -> float:
    """How many times as fast that many runs go together. 1 if they are better one at a time."""
    speedup = setup.problem.block_speedup(setup.proposal, runs)
    if speedup <= 1:
        return 1.0
    _, steering = setup.new_walker()
    only_cools = isinstance(steering, Ladder) and not len(steering.energies)
    return speedup if only_cools else 1.0


def cost_of_each(setup: Setup, runs: int) -> float:
    """The work in each of that many runs, in steps of one chain on a simple 2-D landscape."""
    return setup.cost / block_speedup(setup, min(runs, _FULL_SPEED))


def split_runs(
    setup: Setup, runs: int, smallest: float, workers: int, at_most: float = math.inf
) -> list[range]:
    """Equal parts for that many threads to share, each of `at_most` runs.

    Where there are enough runs, a part has at least `smallest`, and enough to fill a block.
    """
    if block_speedup(setup, min(math.ceil(runs / workers), _FULL_SPEED)) > 1:
        smallest = max(smallest, _FULL_SPEED)
    parts = workers * max(1, runs // (max(1, smallest) * workers))
    size = max(1, int(min(math.ceil(runs / parts), at_most)))
    return [range(first, min(first + size, runs)) for first in range(0, runs, size)]


class Thinning(NamedTuple):
    """A block that has had under `fewest` chains for this many rounds lets them go on alone."""

    fewest: int
    rounds: int


def thinning_of(setup: Setup, width: int) -> Thinning:
    """A few chains are quicker alone, but they may be about to stop, so the block waits a while."""
    speedup = partial(setup.problem.block_speedup, setup.proposal)
    fewest = 1 + bisect_right(range(1, width + 1), 1.0, key=speedup)
    return Thinning(fewest, math.ceil(_HAND_OVER_COST / setup.step_cost))


@kernel
def run_block(
    block: Block,
    chains: Chains,
    recorder: Recorder,
    plan: Plan,
    seeds: np.ndarray,
    first_run: int,
    last_run: int,
    ends: Ends,
    thinning: Thinning,
) -> int:
    """Take runs on from their starts, which `ends` holds, and say how many are left to go alone.

    It keeps the counts and records the fields that `Runs` reports, and no others.
    """
    states, x, _ = ends
    count = 0
    for run in range(first_run, last_run):
        if states[run].stop == RUNNING:
            block.enter(count, x[run], seeds[run])
            _read_state(chains, count, run, states[run], plan)
            count += 1
    step = epoch = mark = 0
    rounds_left = thinning.rounds
    while count and rounds_left:
        metropolis_round(block, chains, plan.temperatures[epoch], unsigned(count))
        step += 1
        rounds_left -= count < thinning.fewest
        at_target = False
        for column in range(unsigned(count)):
            chains.accepted[column] += chains.moves[column]
            chains.outside[column] += chains.proposed_energy[column] == OUTSIDE
            at_target |= chains.best_energy[column] <= plan.target
        if step == recorder.marks[mark]:
            _record(block, chains, recorder, mark, count)
            mark += 1
        if step == plan.ends[epoch] or at_target or plan.halt[0] or not rounds_left:
            count = _apply_rules(block, chains, plan, step, count, ends)
            epoch += step == plan.ends[epoch]
    return count


@inline
def _apply_rules(
    block: Block, chains: Chains, plan: Plan, step: int, count: int, ends: Ends
) -> int:
    """Let each run finish its epoch or stop, close up the columns, and say how many go on."""
    states, x, best_x = ends
    kept = 0
    for column in range(count):
        run = chains.run[column]
        state = states[run]
        _write_state(chains, column, step, state)
        if state.best_energy <= plan.target:
            state.stop = TARGET
        elif step == plan.ends[state.epoch]:
            finish_epoch(plan, state)
        if plan.halt[0] and state.stop == RUNNING:
            state.stop = INTERRUPTED
        if state.stop == RUNNING:
            if kept < column:
                block.move_column(column, kept)
            _read_state(chains, kept, run, state, plan)
            kept += 1
        else:
            block.write_column(column, x, run)
            block.write_best_column(column, best_x, run)
    return kept


@inline
def _read_state(chains: Chains, column: int, run: int, state: State, plan: Plan) -> None:
    column = unsigned(column)
    chains.run[column] = run
    chains.reach[column] = plan.reaches[state.epoch] * state.adaptation
    chains.energy[column], chains.best_energy[column] = state.energy, state.best_energy
    chains.accepted[column], chains.outside[column] = state.accepted, state.outside


@inline
def _write_state(chains: Chains, column: int, step: int, state: State) -> None:
    state.step = step
    state.energy, state.best_energy = chains.energy[column], chains.best_energy[column]
    state.accepted, state.outside = chains.accepted[column], chains.outside[column]


@inline
def _record(block: Block, chains: Chains, recorder: Recorder, mark: int, count: int) -> None:
    for column in range(count):
        row = unsigned(chains.run[column] * (len(recorder.marks) - 1) + mark)
        recorder.energy[row] = chains.energy[column]
        recorder.best_energy[row] = chains.best_energy[column]
        if len(recorder.x):
            block.write_column(column, recorder.x, row)
