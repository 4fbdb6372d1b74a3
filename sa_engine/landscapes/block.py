"""Many points in a box, which move as `PointWalker` moves one."""

import math
from typing import NamedTuple

import numpy as np

from sa_engine.core.block import BLOCK_METHODS
from sa_engine.core.compiled import aligned_zeros, inline, inline_methods
from sa_engine.core.randomness import FOR_STEPS, below, normal_from_each, seed_stream, uniform
from sa_engine.core.walker import ANYWHERE, OUTSIDE, UNDEFINED, Walker
from sa_engine.formulas.columns import STRIDE, column_count, evaluate_columns, new_columns
from sa_engine.formulas.evaluator import Program
from sa_engine.formulas.program import LOOP_COST, column_cost
from sa_engine.landscapes.proposals import (
    GAUSSIAN,
    UNIFORM,
    Cauchy,
    FixedStep,
    Gaussian,
    Proposal,
    Uniform,
    draw_coordinate,
    draw_jump,
    shaped_jump,
    shifted,
)
from sa_engine.landscapes.walker import PointWalker

# The proposals that a block can make, with the cost of a jump. Others move one chain at a time.
_JUMP_COSTS = {Uniform: 0.01, FixedStep: 0.02, Gaussian: 0.04, Cauchy: 0.25}


@inline_methods(*BLOCK_METHODS, "pick_neighbours", "draw_jumps")
class PointBlock(NamedTuple):
    program: Program
    trial: np.ndarray  # the formula's table, whose first rows are the proposed coordinates
    x: np.ndarray  # a row per coordinate
    best_x: np.ndarray
    streams: np.ndarray
    picked_axis: np.ndarray
    jumps: np.ndarray
    inside: np.ndarray
    axes: np.ndarray
    shape: int
    one_at_a_time: bool

    @property
    def width(self) -> int:
        return len(self.streams)

    def enter(self, column: int, start: np.ndarray, seed: int) -> None:
        seed_stream(self.streams[column], seed, FOR_STEPS)
        for axis in range(len(self.x)):
            self.x[axis, column] = self.best_x[axis, column] = start[axis]

    def propose_all(self, reaches: np.ndarray, energies: np.ndarray, count: int) -> None:
        for column in range(count):
            self.inside[column] = True
        if reaches[0] == ANYWHERE:  # which the epoch decides, and so holds for all or none
            for axis in range(len(self.x)):
                for column in range(count):
                    self.trial[axis, column] = draw_coordinate(
                        self.streams[column], self.axes, axis
                    )
        else:
            self.pick_neighbours(reaches, count)
        evaluate_columns(self.program, self.trial, len(self.x), energies[:count])
        for column in range(count):
            energy = energies[column] if math.isfinite(energies[column]) else UNDEFINED
            energies[column] = energy if self.inside[column] else OUTSIDE

    def pick_neighbours(self, reaches: np.ndarray, count: int) -> None:
        if self.one_at_a_time:
            for column in range(count):
                self.picked_axis[column] = below(self.streams[column], len(self.x))
        for axis in range(len(self.x)):
            if axis == 0 or not self.one_at_a_time:
                self.draw_jumps(count)
            for column in range(count):
                here, widths = self.x[axis, column], reaches[column] * self.jumps[column]
                there, inside = shifted(here, self.axes, axis, widths)
                stays = self.one_at_a_time & (self.picked_axis[column] != axis)
                self.trial[axis, column] = here if stays else there
                self.inside[column] &= stays | inside

    def draw_jumps(self, count: int) -> None:
        """`draw_jump` for each chain, with the parts that can run on vectors taken first."""
        if self.shape == GAUSSIAN:
            normal_from_each(self.streams, self.jumps, count)
            return
        for column in range(count):
            self.jumps[column] = draw_jump(self.streams[column], UNIFORM)
        if self.shape != UNIFORM:
            for column in range(count):
                self.jumps[column] = shaped_jump(self.jumps[column], self.shape)

    def draw_thresholds(self, thresholds: np.ndarray, count: int) -> None:
        for column in range(count):
            thresholds[column] = uniform(self.streams[column])

    def accept_where(self, chosen: np.ndarray, count: int) -> None:
        _copy_where(chosen, self.x, self.trial, count)

    def keep_best_where(self, chosen: np.ndarray, count: int) -> None:
        _copy_where(chosen, self.best_x, self.x, count)

    def move_column(self, source: int, target: int) -> None:
        self.streams[target, 0] = self.streams[source, 0]
        for axis in range(len(self.x)):
            self.x[axis, target] = self.x[axis, source]
            self.best_x[axis, target] = self.best_x[axis, source]

    def write_column(self, column: int, rows: np.ndarray, row: int) -> None:
        for axis in range(len(self.x)):
            rows[row, axis] = self.x[axis, column]

    def write_best_column(self, column: int, rows: np.ndarray, row: int) -> None:
        for axis in range(len(self.x)):
            rows[row, axis] = self.best_x[axis, column]

    def hand_over(self, column: int, walker: Walker) -> None:
        assert isinstance(walker, PointWalker)
        registers = new_columns(self.program, 1)  # a walker keeps the formula's working at x
        registers[: len(self.x), 0] = self.x[:, column]
        evaluate_columns(self.program, registers, len(self.x), np.empty(1))
        walker.registers[:] = np.tile(registers[:, 0], 2)
        walker.best_x[:], walker.stream[:] = self.best_x[:, column], self.streams[column]


@inline
def _copy_where(chosen: np.ndarray, target: np.ndarray, source: np.ndarray, count: int) -> None:
    for axis in range(len(target)):
        for column in range(count):
            old, new = target[axis, column], source[axis, column]
            target[axis, column] = new if chosen[column] else old


def point_block_speedup(program: Program, proposal: Proposal, step_cost: float, runs: int) -> float:
    """How many times as fast that many runs go in blocks, if a step alone costs `step_cost`.

    A block works out the whole formula at each step. Alone, a move along one of many axes is
    quicker, since it works out only the part that has changed.
    """
    if type(proposal) not in _JUMP_COSTS:
        return 1.0
    dim, width = len(program.spans) - 1, min(runs, column_count(program))
    jumps = (1 if proposal.one_at_a_time else dim) * _JUMP_COSTS[type(proposal)]
    moving = 0.08 + dim / 125 + (20 + 2 * dim) * LOOP_COST / width
    alone = step_cost + jumps + (0.15 if proposal.one_at_a_time else 0)  # as measured
    return alone / (moving + jumps + column_cost(program, width))


def new_point_block(
    program: Program, axes: np.ndarray, proposal: Proposal, runs: int
) -> PointBlock:
    trial = new_columns(program, math.ceil(runs / STRIDE) * STRIDE)
    dim, width = len(axes), trial.shape[1]
    return PointBlock(
        program=program,
        trial=trial,
        x=aligned_zeros(dim, width),
        best_x=aligned_zeros(dim, width),
        streams=aligned_zeros(width, 1).view(np.uint64),
        picked_axis=aligned_zeros(1, width)[0].view(np.int64),
        jumps=aligned_zeros(1, width)[0],
        inside=np.zeros(width, np.bool_),
        axes=axes,
        shape=proposal.shape,
        one_at_a_time=bool(proposal.one_at_a_time),
    )
