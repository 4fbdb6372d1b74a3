"""One run: step by step with `anneal`, or as arrays with `run`."""

import sys
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from tqdm.auto import tqdm

from sa_engine.core.errors import InputError, require_count
from sa_engine.core.randomness import checked_seed
from sa_engine.core.state import INTERRUPTED
from sa_engine.custom.problems import ProblemLike, as_problem
from sa_engine.methods.schedule import Schedule
from sa_engine.methods.timetable import Timetable, count_text
from sa_engine.runs.chain import Chain, Setup
from sa_engine.runs.recorder import POINT_FIELDS, Recorder
from sa_engine.runs.trace import ReplayedRows, Step, Trace

MAX_ROWS = 100_000_000
STEP_LIMIT = 10**13  # days of work; more is a slip
_MAX_POINT_BYTES = 2**30
_BLOCK_BYTES = 2**17


def set_up(
    problem: ProblemLike, schedule: Timetable | None, proposal: Any, start: Any, bounds: Any
) -> Setup:
    problem = as_problem(problem, bounds, start)
    schedule = Schedule() if schedule is None else schedule
    if not isinstance(schedule, Timetable):
        raise InputError(f"schedule must be one such as Schedule(t0=10), not {schedule!r}.")
    proposal = schedule.default_proposal(problem) if proposal is None else proposal
    return Setup(problem, schedule, proposal, start)


def too_many_steps(count: float, limit: int, otherwise: str) -> InputError:
    return InputError(
        f"That is {count_text(count)} steps, and the limit is {count_text(limit)}. "
        f"Lower epochs, growth or length, set max_steps, or {otherwise}."
    )


def anneal(
    problem: ProblemLike,
    schedule: Timetable | None = None,
    *,
    proposal: Any = None,
    start: Any = None,
    seed: int | None = None,
    bounds: ArrayLike | None = None,
) -> Iterator[Step]:
    """Yield each step. It is lazy and its memory is constant, so the schedule can be endless.

    Args:
        problem: What to minimise: a `Problem`, or a Python function with `bounds`.
        schedule: A `Schedule` or a rival method. The default is `Schedule()`.
        proposal: How a neighbour is picked. The default is the problem's own.
        start: The first state. By default the run draws one.
        seed: A whole number that makes the run repeatable.
        bounds: The box, if `problem` is a Python function.
    """
    return _steps(Chain(set_up(problem, schedule, proposal, start, bounds), checked_seed(seed)))


def _steps(chain: Chain) -> Iterator[Step]:
    # A user's own function may be slow, so it is never called ahead of the consumer.
    fitting = max(1, min(2048, _BLOCK_BYTES // chain.walker.new_rows(1).nbytes))
    block = 1 if chain.setup.problem.runs_python else fitting
    recorder = chain.record(range(1, block + 1))
    columns = [getattr(recorder, name) for name in Step._fields]
    while chain.running:
        chain.advance(chain.state.step + block)
        plain = [column.tolist() if column.ndim == 1 else column.copy() for column in columns]
        yield from map(Step._make, islice(zip(*plain, strict=True), chain.state.row))
        recorder.marks[:-1] += block  # the same rows serve the next block
        chain.state.mark = chain.state.row = 0


def run(
    problem: ProblemLike,
    schedule: Timetable | None = None,
    *,
    proposal: Any = None,
    start: Any = None,
    seed: int | None = None,
    bounds: ArrayLike | None = None,
    every: int = 1,
    progress: bool = False,
) -> Trace:
    """Run to the end and return the steps as arrays: all of them, or one in `every`.

    A rule can stop it between two of those; `trace.result` always holds the very end.
    Ctrl-C stops the run and returns what it has, with the stop reason "interrupted".

    Args:
        problem: What to minimise: a `Problem`, or a Python function with `bounds`.
        schedule: A `Schedule` or a rival method. The default is `Schedule()`.
        proposal: How a neighbour is picked. The default is the problem's own.
        start: The first state. By default the run draws one.
        seed: A whole number that makes the run repeatable.
        bounds: The box, if `problem` is a Python function.
        every: Record one step in this many.
        progress: Whether to show a progress bar.
    """
    setup = set_up(problem, schedule, proposal, start, bounds)
    total, every = setup.schedule.total_steps, require_count("every", every)
    limit = min(MAX_ROWS * every, STEP_LIMIT)
    if total > limit:
        raise too_many_steps(total, limit, "stream the run with anneal()")
    seed = checked_seed(seed)
    chain = Chain(setup, seed)
    # Counting back from the end keeps the last planned step among those recorded.
    wanted = range((int(total) - 1) % every + 1, int(total) + 1, every)
    point_bytes = len(POINT_FIELDS) * len(wanted) * chain.walker.new_rows(1).nbytes
    keeps_all = setup.problem.may_be_slow
    too_dear = point_bytes > _MAX_POINT_BYTES or setup.problem.runs_python  # it would copy them
    replayed = POINT_FIELDS if too_dear and not keeps_all else ()
    recorder = chain.record(wanted, points=() if replayed else POINT_FIELDS, states=keeps_all)
    _finish(chain, int(total), progress)

    rows = chain.state.row
    steps = recorder.marks[:rows]
    columns = {name: getattr(recorder, name)[:rows] for name in Step._fields}
    for name in replayed:
        columns[name] = ReplayedRows(steps, partial(_replay, setup, seed, recorder, name))
    return Trace(
        step=steps,
        **columns,
        seed=seed,
        start=chain.start,
        start_energy=chain.start_energy,
        result=chain.result(),
        setup=setup,
        rows=recorder if keeps_all else None,
    )


def _finish(chain: Chain, total: int, progress: bool) -> None:
    # Python sees Ctrl-C, and the bar moves, only between blocks. A user's code sees it at once.
    slow_bar = progress and chain.setup.problem.runs_python
    block = max(1, min(total // 100, 2000)) if slow_bar else 2**19
    bar = tqdm(total=total, unit="step", unit_scale=True) if progress else None
    try:
        while chain.running:
            chain.advance(chain.state.step + block)
            if bar is not None:
                bar.set_postfix(best=chain.state.best_energy, refresh=False)
                bar.update(int(chain.state.step) - bar.n)
    except KeyboardInterrupt:
        chain.state.stop = INTERRUPTED
        print(f"Interrupted after {chain.state.step:,} steps; the best is kept.", file=sys.stderr)
    finally:
        if bar is not None:
            bar.close()


def _replay(setup: Setup, seed: int, first: Recorder, name: str, steps: np.ndarray) -> np.ndarray:
    chain, rows = Chain(setup, seed), np.searchsorted(first.marks[:-1], steps)
    recorder = chain.record(steps, points=(name,))
    chain.advance(steps.max(initial=0))
    if not np.array_equal(recorder.energy, first.energy[rows]):
        raise InputError(
            "These states come from running the steps again, and the run did not repeat. Draw "
            "every random number from rng. trace.result still has the best and last states."
        )
    return getattr(recorder, name)
