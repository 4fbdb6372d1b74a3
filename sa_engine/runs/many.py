"""Many independent runs, on all cores."""

import sys
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from joblib import cpu_count
from numpy.typing import ArrayLike
from tqdm.auto import tqdm

from sa_engine.core.block import new_chains
from sa_engine.core.errors import InputError, require_count
from sa_engine.core.halt import checked_halt
from sa_engine.core.problem import Problem
from sa_engine.core.randomness import checked_seed, seeds_from
from sa_engine.core.state import (
    INTERRUPTED,
    RUNNING,
    STATE_FIELDS,
    STOP_REASONS,
    count_evaluations,
    new_state,
)
from sa_engine.custom.problems import ProblemLike
from sa_engine.methods.timetable import Timetable
from sa_engine.runs.blocks import block_speedup, cost_of_each, run_block, split_runs, thinning_of
from sa_engine.runs.chain import NEVER, NO_STEPS, Chain, Setup
from sa_engine.runs.loop import run_batch
from sa_engine.runs.recorder import new_recorder
from sa_engine.runs.single import STEP_LIMIT, set_up, too_many_steps

MAX_RUNS = 10_000_000
MAX_RESULT_BYTES = 2**32
_ROW_BYTES = 64  # the numbers in a row of results, apart from its states
_TASK_COST = 2**19  # in steps: small enough to share out evenly, large enough to hide Python

CORES = cpu_count()  # unlike the standard library's count, it honours a container's quota


class Snapshots(NamedTuple):
    """Every run at chosen steps, as arrays of (run, snapshot). A stopped run stays where it was."""

    step: np.ndarray
    x: np.ndarray | None
    energy: np.ndarray
    best_energy: np.ndarray

    def __repr__(self) -> str:
        return f"<Snapshots of {len(self.energy):,} runs at {len(self.step):,} steps>"


@dataclass(frozen=True, eq=False, repr=False)
class Runs:
    """A row per run. Row i is the end of `run(..., seed=seeds[i])`, bit for bit."""

    seeds: np.ndarray
    x: np.ndarray
    energy: np.ndarray
    best_x: np.ndarray
    best_energy: np.ndarray
    steps: np.ndarray
    accepted: np.ndarray
    evaluations: np.ndarray  # calls of the energy: the start, and each proposal inside the box
    stop_reason: np.ndarray
    snapshots: Snapshots | None

    def __len__(self) -> int:
        return len(self.seeds)

    def __repr__(self) -> str:
        low, median, high = np.quantile(self.best_energy, [0, 0.5, 1], method="nearest")
        return (
            f"<{len(self):,} runs: median best energy {median:.6g}, from {low:.6g} to {high:.6g}>"
        )


def batch_bytes(problem: Problem, runs: int, snapshots: int = 0, points: bool = True) -> int:
    """The memory that the results of a `Batch` take.

    Args:
        problem: What the runs minimise.
        runs: How many runs there are.
        snapshots: At how many steps every run is written down.
        points: Whether a snapshot holds the state as well as its energy.
    """
    state_bytes = problem.state_bytes
    ending = STATE_FIELDS.itemsize + _ROW_BYTES + 2 * state_bytes
    return runs * (ending + snapshots * (_ROW_BYTES + (state_bytes if points else 0)))


class Batch:
    """The runs of one setup. Any thread may `work` on any range of them."""

    def __init__(
        self,
        setup: Setup,
        seeds: np.ndarray,
        snapshot_steps: np.ndarray = NO_STEPS,
        snapshot_points: bool = True,
        halt: np.ndarray | None = None,
    ) -> None:
        self.setup, self.seeds = setup, seeds
        self.halt = checked_halt(halt)
        self.plan = setup.plan(setup.schedule.all_epochs, self.halt)
        walker, _ = setup.new_walker()
        runs = len(seeds)
        size = batch_bytes(setup.problem, runs, len(snapshot_steps), snapshot_points)
        if size > MAX_RESULT_BYTES:
            raise InputError("The results would take over 4 GB. Lower runs, or the snapshots.")
        self.recorder = new_recorder(
            walker, snapshot_steps, runs=runs, points=("x",) if snapshot_points else ()
        )
        self.states = np.zeros(runs, STATE_FIELDS)
        self.x, self.best_x = walker.new_rows(runs), walker.new_rows(runs)
        self._ends = (self.states, self.x, self.best_x)

    def tasks(self, workers: int = CORES) -> list[range]:
        """The runs, in ranges for that many threads to share."""
        runs = len(self.seeds)
        return split_runs(self.setup, runs, _TASK_COST / cost_of_each(self.setup, runs), workers)

    def progress(self) -> float:
        """How many runs are done. One that is under way in a block counts for its share."""
        shares = self.states["step"] / self.plan.ends[-1]
        return float(np.where(self.states["stop"] == RUNNING, shares, 1).sum())

    def work(self, runs: range) -> None:
        if self.setup.problem.runs_python:
            left = list(runs)
        else:
            if block_speedup(self.setup, len(runs)) > 1:
                self._work_in_blocks(runs)
            else:
                self._work_in_turn(runs, until=NEVER)
            undefined = ~np.isfinite(self.states["energy"][runs.start : runs.stop])
            left = (runs.start + np.flatnonzero(undefined)).tolist()  # Chain seeks a start harder
        for run in left:
            self._finish(run, self._new_chain(run))

    def _work_in_turn(self, runs: range, until: int) -> None:
        walker, steering = self.setup.new_walker()
        arguments = (walker, self.recorder, steering, self.plan, new_state(compiled=True))
        run_batch(*arguments, self.seeds, runs.start, runs.stop, until, self._ends)

    def _work_in_blocks(self, runs: range) -> None:
        self._work_in_turn(runs, until=0)  # to find their starts
        block = self.setup.problem.block(self.setup.proposal, len(runs))
        chains, thinning = new_chains(block.width), thinning_of(self.setup, block.width)
        arguments = (block, chains, self.recorder, self.plan, self.seeds)
        for first in runs[:: block.width]:
            last = min(first + block.width, runs.stop)
            left = run_block(*arguments, first, last, self._ends, thinning)
            for column, run in enumerate(chains.run[:left]):
                chain = self._new_chain(run)
                chain.state, chain.plan = new_state(True, self.states[run].item()), self.plan
                block.hand_over(column, chain.walker)
                self._finish(run, chain)

    def _new_chain(self, run: int) -> Chain:
        return Chain(self.setup, int(self.seeds[run]), self.halt)

    def _finish(self, run: int, chain: Chain) -> None:
        chain.recorder, steps = self.recorder, self.recorder.marks[:-1]
        chain.state.mark = int(np.searchsorted(steps, chain.state.step, side="right"))
        chain.state.row = run * len(steps) + chain.state.mark
        try:
            if not self.halt[0]:
                chain.advance()
        except KeyboardInterrupt:
            self.halt[0] = True
        if chain.running:
            chain.state.stop = INTERRUPTED
        self.states[run] = chain.state.item()
        chain.walker.write_current(self.x, run)
        chain.walker.write_best(self.best_x, run)

    def result(self) -> Runs:
        states = self.states
        return Runs(
            seeds=self.seeds,
            x=self.x,
            energy=states["energy"].copy(),
            best_x=self.best_x,
            best_energy=states["best_energy"].copy(),
            steps=states["step"].copy(),
            accepted=states["accepted"].copy(),
            evaluations=count_evaluations(states["step"], states["outside"]),
            stop_reason=np.array(STOP_REASONS, object)[states["stop"]],
            snapshots=self._snapshots() if len(self.recorder.marks) > 1 else None,
        )

    def _snapshots(self) -> Snapshots:
        steps = self.recorder.marks[:-1]
        run, snapshot = np.nonzero(steps > self.states["step"][:, None])

        def by_run(recorded: np.ndarray, last: np.ndarray) -> np.ndarray:
            table = recorded.reshape(len(self.seeds), len(steps), *recorded.shape[1:])
            table[run, snapshot] = last[run]
            return table

        return Snapshots(
            steps,
            by_run(self.recorder.x, self.x) if len(self.recorder.x) else None,
            by_run(self.recorder.energy, self.states["energy"]),
            by_run(self.recorder.best_energy, self.states["best_energy"]),
        )


def _snapshot_steps(snapshots: bool | ArrayLike, schedule: Timetable) -> np.ndarray:
    if isinstance(snapshots, bool):
        return schedule.all_epochs.ends.astype(np.int64) if snapshots else NO_STEPS
    steps = np.asarray(snapshots)
    if (
        steps.ndim != 1
        or steps.dtype.kind not in "iuf"
        or not (np.diff(steps // 1, prepend=0) > 0).all()
    ):
        raise InputError("snapshots must be steps in rising order, counted from 1.")
    return np.minimum(steps, 2 * STEP_LIMIT).astype(np.int64)


@contextmanager
def _progress_bar(batch: Batch) -> Iterator[None]:
    """A thread of its own moves the bar, since the runs of a block all end at once."""
    bar, finished = tqdm(total=len(batch.seeds), unit="run"), threading.Event()

    def follow() -> None:
        while not finished.wait(0.1):
            bar.update(int(batch.progress()) - bar.n)
        bar.update(int(batch.progress()) - bar.n)

    with bar, ThreadPoolExecutor(1) as follower:
        follower.submit(follow)
        try:
            yield
        finally:
            finished.set()


def run_many(
    problem: ProblemLike,
    schedule: Timetable | None = None,
    *,
    proposal: Any = None,
    runs: int = 100,
    start: Any = None,
    seed: int | None = None,
    bounds: ArrayLike | None = None,
    workers: int | None = None,
    snapshots: bool | ArrayLike = False,
    progress: bool = False,
) -> Runs:
    """Run independent chains. The result does not depend on the number of workers.

    Ctrl-C stops the runs where they are and returns them.

    Args:
        problem: What to minimise: a `Problem`, or a Python function with `bounds`.
        schedule: A `Schedule` or a rival method. The default is `Schedule()`.
        proposal: How a neighbour is picked. The default is the problem's own.
        runs: How many runs to make.
        start: The first state of every run. By default each draws its own.
        seed: The seed from which the runs' own seeds are drawn.
        bounds: The box, if `problem` is a Python function.
        workers: How many threads to use. The default is one for each core.
        snapshots: The steps at which to keep every run, or True for the end of each epoch.
        progress: Whether to show a progress bar.
    """
    setup = set_up(problem, schedule, proposal, start, bounds)
    runs = require_count("runs", runs, at_most=MAX_RUNS)
    workers = CORES if workers is None else require_count("workers", workers)
    if setup.schedule.total_steps * runs > STEP_LIMIT:
        raise too_many_steps(setup.schedule.total_steps * runs, STEP_LIMIT, "lower runs")
    steps = _snapshot_steps(snapshots, setup.schedule)

    batch = Batch(setup, seeds_from(checked_seed(seed), runs), steps)
    threaded = not setup.problem.runs_python
    tasks = batch.tasks(workers if threaded else runs)
    bar = _progress_bar(batch) if progress else nullcontext()
    with bar, ThreadPoolExecutor(min(workers, 256)) as pool:
        try:
            list((pool.map if threaded else map)(batch.work, tasks))
        except KeyboardInterrupt:
            batch.halt[0] = True
    if batch.halt[0]:
        for task in tasks:
            if not batch.states["stop"][task.stop - 1]:
                batch.work(task)  # halted, so each run only takes its start
        print("Interrupted; each run keeps its best so far.", file=sys.stderr)
    return batch.result()
