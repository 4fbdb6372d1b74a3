"""Runs made a few at a time and cut down to what a comparison needs, so memory stays small."""

from collections.abc import Sequence
from dataclasses import fields, replace
from typing import NamedTuple

import numpy as np

from sa_engine.experiments.dual_annealing import DualAnnealing
from sa_engine.experiments.success import Success
from sa_engine.methods.schedule import Schedule
from sa_engine.runs.blocks import cost_of_each, split_runs
from sa_engine.runs.chain import NO_STEPS, Setup
from sa_engine.runs.many import Batch, Runs, batch_bytes

OFTEN = 0.25  # the share of runs ending hot that is worth a warning
RUN_BYTES = 200  # what is kept of a run apart from its states, held twice while parts are joined
EPOCH_COST, EPOCH_BYTES = 3, 60  # to lay out one epoch
_RUN_COST = 100  # a run's bookkeeping, in steps
_PART_COST, _PART_BYTES = 2**19, 2**23  # parts share out evenly, yet hide Python's overhead
_PARTS_AT_ONCE = 4  # how many are priced as being under way together
_LATE_LOOKS = 7


def late_steps(total: float) -> np.ndarray:
    """Steps spread over the last tenth of a run."""
    return np.unique(np.ceil(np.linspace(0.9, 1, _LATE_LOOKS) * total)).astype(np.int64)


def largest_climb(energies: np.ndarray) -> np.ndarray:
    """How far the energy ever rose above an earlier value, along the last axis."""
    return (energies - np.minimum.accumulate(energies, axis=-1)).max(axis=-1, initial=0)


def still_hot(setup: Setup, climb: np.ndarray | float, height: np.ndarray | float) -> np.ndarray:
    """Which annealing runs had not frozen when they ended. It is a rule of thumb.

    A walker that is trapped lies still, well above the minimum. One that is hot still climbs, late
    in the run, by a good part of its `height` above the minimum.
    """
    return (climb > np.maximum(height, 0) / 5) & isinstance(setup.schedule, Schedule)


class Trials(NamedTuple):
    """Independent runs of one setup."""

    setup: Setup
    runs: Runs  # `x` and `best_x` may hold only the first runs
    scores: np.ndarray  # for `Success.passed` to judge
    climbs: np.ndarray  # the largest in the last tenth of each run
    curves: np.ndarray  # the best energy of the first runs, with a column for each step asked for

    def judged(self, success: Success, minimum: float) -> tuple[np.ndarray, np.ndarray]:
        """Which runs succeeded, and which failed while they were still hot."""
        passed = success.passed(self.scores, minimum)
        return passed, ~passed & still_hot(self.setup, self.climbs, self.runs.energy - minimum)


def run_trials(
    setup: Setup,
    seeds: np.ndarray,
    success: Success,
    halt: np.ndarray,
    *,
    states: int = 0,
    curves: int = 0,
    curve_steps: np.ndarray = NO_STEPS,
) -> Trials:
    """One run for each seed.

    The first `states` runs keep their last and best states, and the first `curves` runs keep their
    best energy at each of `curve_steps`.
    """
    late = late_steps(setup.schedule.total_steps)
    steps = np.union1d(curve_steps, late)
    if isinstance(setup.schedule, DualAnnealing):
        runs = setup.schedule.run(setup.problem, setup.start, seeds, steps, halt)
    else:
        batch = Batch(setup, seeds, steps, False, halt)
        batch.work(range(len(seeds)))
        runs = batch.result()
    assert runs.snapshots is not None
    return Trials(
        setup,
        replace(runs, x=runs.x[:states].copy(), best_x=runs.best_x[:states].copy(), snapshots=None),
        success.scores(setup.problem, runs),
        largest_climb(runs.snapshots.energy[:, np.isin(steps, late)]),
        runs.snapshots.best_energy[:curves, np.isin(steps, curve_steps)],
    )


def joined(parts: Sequence[Trials]) -> Trials:
    """The parts of one setup's trials, in order, as one."""
    setups, runs, *arrays = zip(*parts, strict=True)
    columns = {
        field.name: np.concatenate([getattr(part, field.name) for part in runs])
        for field in fields(Runs)
        if field.name != "snapshots"
    }
    return Trials(setups[0], replace(runs[0], **columns), *map(np.concatenate, arrays))


def run_cost(setup: Setup, runs: int = 1) -> float:
    """The work in each of that many runs, with drawing its start and copying out its ends."""
    if isinstance(setup.schedule, DualAnnealing):
        return setup.schedule.cost(setup.problem)
    rungs, _ = setup.schedule.ladder()
    # Each of tempering's turns begins by loading a replica, which costs as much as a start.
    starts = 1 + (len(setup.schedule.all_epochs.ends) if rungs else 0)
    start_cost = setup.problem.step_cost(None) + setup.problem.freedom() / 3
    return cost_of_each(setup, runs) + _RUN_COST + starts * start_cost


def parts_of(setup: Setup, runs: int, snapshots: int = 0, workers: int = 1) -> list[range]:
    """The runs, split into parts that are each quick and small, for that many threads to share."""
    if isinstance(setup.schedule, DualAnnealing):
        return [range(runs)]  # its loop is Python, so threads would only fight over the interpreter
    run_bytes = batch_bytes(setup.problem, 1, snapshots + _LATE_LOOKS, points=False)
    smallest = _PART_COST / run_cost(setup, runs)
    return split_runs(setup, runs, smallest, workers, at_most=_PART_BYTES / run_bytes)


def working_bytes(setup: Setup) -> float:
    """The memory of the parts that are under way."""
    epoch_bytes = EPOCH_BYTES * len(setup.schedule.all_epochs.ends)
    return (
        setup.problem.table_bytes + epoch_bytes + _PARTS_AT_ONCE * (_PART_BYTES + epoch_bytes / 4)
    )
