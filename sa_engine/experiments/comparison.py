"""Several methods on one problem, over many seeds."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from textwrap import fill
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from sa_engine.core.errors import InputError, require_count
from sa_engine.core.percent import percent
from sa_engine.core.pickling import SOURCE, PickledWithoutSource
from sa_engine.core.randomness import checked_seed, seeds_from
from sa_engine.custom.problems import ProblemLike, as_problem
from sa_engine.experiments.dual_annealing import DualAnnealing
from sa_engine.experiments.experiment import LIBRARY_MEMORY_LIMIT, Experiment, Task
from sa_engine.experiments.minimum import Minimum
from sa_engine.experiments.success import Rate, Success
from sa_engine.experiments.trials import (
    OFTEN,
    RUN_BYTES,
    Trials,
    joined,
    parts_of,
    run_cost,
    run_trials,
    working_bytes,
)
from sa_engine.experiments.verdict import NOTHING_SUCCEEDED, Findings
from sa_engine.methods.timetable import Timetable
from sa_engine.runs.chain import Setup
from sa_engine.runs.many import CORES, MAX_RUNS, Runs
from sa_engine.runs.single import STEP_LIMIT, set_up

_CURVE_POINTS = 48
_CURVE_RUNS = 2000  # plenty for a median and quartiles

Method = Timetable | tuple[Timetable, Any]  # a schedule or rival, alone or with its proposal


class Standing(NamedTuple):
    """How one method did."""

    runs: Runs
    passed: np.ndarray  # by run
    ended_hot: np.ndarray  # by run: it failed, and had not frozen when it ended
    curve_steps: np.ndarray
    curves: np.ndarray  # the best energy at each of those steps, with a row a run up to 2,000

    def __repr__(self) -> str:
        return f"<{len(self.runs):,} runs, which succeed in {self.rate}>"

    @property
    def rate(self) -> Rate:
        return Rate.of(self.passed)


@dataclass(frozen=True, repr=False)
class Comparison(PickledWithoutSource):
    standings: dict[str, Standing]
    definition: str  # of success, in words
    minimum: float
    success: Success
    setups: dict[str, Setup] | None = field(default=None, metadata=SOURCE)

    def __repr__(self) -> str:
        width = max(len(str(name)) for name in self.standings)
        lines = [
            f"  {name!s:{width}}  {standing.rate} of {len(standing.runs):,} runs"
            for name, standing in self.standings.items()
        ]
        return "\n".join([fill(self.verdict(), 88), *lines, fill(self.definition, 88)])

    def table(self) -> list[dict[str, Any]]:
        """A row per method; `pandas.DataFrame` takes it as it is."""
        rows = []
        for name, standing in self.standings.items():
            runs, (low, high) = standing.runs, standing.rate.interval
            quartiles = np.quantile(runs.best_energy, [0.25, 0.5, 0.75], method="nearest").tolist()
            rows.append(
                {
                    "method": name,
                    "runs": len(runs),
                    "success": standing.rate.value,
                    "success_low": low,
                    "success_high": high,
                    "best_q25": quartiles[0],
                    "best_median": quartiles[1],
                    "best_q75": quartiles[2],
                    "steps": float(runs.steps.mean()),
                    "evaluations": float(runs.evaluations.mean()),
                    "ended_hot": float(standing.ended_hot.mean()),
                }
            )
        return rows

    def verdict(self) -> str:
        """Who leads, whether chance could explain it, and whose runs ended hot."""
        return str(self.findings())

    def findings(self, short: Callable[[str], str] = str) -> Findings:
        """The verdict in parts. `short` abbreviates the names after the leader's."""
        rates = {name: standing.rate for name, standing in self.standings.items()}
        leader = max(rates, key=lambda name: rates[name].value)
        heat = self._heat_warning(short)
        if not rates[leader].successes:
            return Findings("No run of any method succeeded.", NOTHING_SUCCEEDED, heat)
        others = [name for name in rates if name != leader]
        beaten = [name for name in others if rates[leader].clearly_above(rates[name])]
        level = [name for name in others if name not in beaten]

        def listed(names: list[str]) -> str:
            return _and([f"{short(name)} ({percent(rates[name].value)})" for name in names])

        detail = [f"Its lead over {listed(beaten)} is larger than the noise."] if beaten else []
        if level:
            detail.append(f"The difference from {listed(level)} is within the noise.")
        headline = f"{leader} succeeds in {percent(rates[leader].value)} of runs."
        return Findings(headline, " ".join(detail), heat)

    def _heat_warning(self, short: Callable[[str], str]) -> str:
        hot = [
            f"{percent(share)} of the runs of {short(name)}"
            for name, standing in self.standings.items()
            if (share := standing.ended_hot.mean()) >= OFTEN
        ]
        return f"{_and(hot)} failed while still hot. Cool them further." if hot else ""


def _and(items: list[str]) -> str:
    *first, last = items
    return f"{', '.join(first)} and {last}" if first else last


class ComparisonExperiment(Experiment[Comparison]):
    """`compare`, as tasks. Only the first `states` runs of a method keep their states."""

    to_lower = "the runs of each method, or their budget of steps"

    def __init__(
        self,
        setups: Mapping[str, Setup],
        runs: int,
        success: Success,
        seed: int | None,
        minimum: float | None = None,
        states: int = MAX_RUNS,
    ) -> None:
        if not setups:
            raise InputError("Give at least one method to compare.")
        problem = next(iter(setups.values())).problem
        success.require_measurable(problem)
        self.setups, self.success, self.states = setups, success, states
        self.runs = require_count("runs", runs, at_most=MAX_RUNS)
        self.seed = checked_seed(seed)
        self.minimum = Minimum(problem, minimum)
        self.cost = self.minimum.cost
        self.cost += sum(self._runs_of(s) * run_cost(s, self.runs) for s in setups.values())
        kept = self.runs * RUN_BYTES + min(self.runs, _CURVE_RUNS) * _CURVE_POINTS * 16
        kept += min(self.runs, states) * 4 * problem.state_bytes
        self.memory = len(setups) * kept + max(map(working_bytes, setups.values()))

    def _runs_of(self, setup: Setup) -> int:
        method = setup.schedule
        return min(self.runs, method.runs) if isinstance(method, DualAnnealing) else self.runs

    def stages(self, halt: np.ndarray) -> Iterator[Sequence[Task]]:
        # Each method has its own seeds, so their rates are independent, as the verdict assumes.
        seeds = seeds_from(self.seed, self.runs * len(self.setups)).reshape(self.runs, -1).T.copy()
        self._parts: dict[str, dict[int, Trials]] = {name: {} for name in self.setups}
        tasks: list[Task] = [partial(self.minimum.search, halt)]
        workers = math.ceil(CORES / len(self.setups))  # for each method
        for (name, setup), own_seeds in zip(self.setups.items(), seeds, strict=True):
            parts = parts_of(setup, self._runs_of(setup), _CURVE_POINTS, workers)
            tasks += [partial(self._run_part, name, own_seeds, part, halt) for part in parts]
        yield tasks

    def _run_part(self, name: str, seeds: np.ndarray, part: range, halt: np.ndarray) -> None:
        if not halt[0]:
            self._parts[name][part.start] = run_trials(
                self.setups[name],
                seeds[part.start : part.stop],
                self.success,
                halt,
                states=max(0, self.states - part.start),
                curves=max(0, _CURVE_RUNS - part.start),
                curve_steps=_curve_steps(self.setups[name]),
            )

    def outcome(self) -> Comparison:
        results = {
            name: joined([parts[first] for first in sorted(parts)])
            for name, parts in self._parts.items()
        }
        lowest = min(float(trials.runs.best_energy.min()) for trials in results.values())
        minimum, source = self.minimum.given(lowest)
        standings = {
            name: Standing(
                trials.runs,
                *trials.judged(self.success, minimum),
                _curve_steps(trials.setup),
                trials.curves,
            )
            for name, trials in results.items()
        }
        definition = self.success.describe(minimum, source)
        return Comparison(standings, definition, minimum, self.success, dict(self.setups))


def _curve_steps(setup: Setup) -> np.ndarray:
    marks = np.geomspace(1, setup.schedule.total_steps, _CURVE_POINTS)
    return np.unique(np.rint(marks)).astype(np.int64)


def compare(
    problem: ProblemLike,
    methods: Mapping[str, Method],
    *,
    runs: int = 200,
    success: Success = Success(),  # noqa: B008 (it is frozen)
    minimum: float | None = None,
    start: Any = None,
    seed: int | None = None,
    bounds: ArrayLike | None = None,
    workers: int | None = None,
) -> Comparison:
    """Run each method many times, and say how often it succeeds.

    Args:
        problem: What to minimise: any problem, or a Python function with `bounds`.
        methods: For each name, a schedule or rival, or a pair of that and a proposal.
        runs: How many runs each method makes.
        success: What counts as reaching the minimum.
        minimum: The lowest energy, if you know it and the problem does not.
        start: The first state of every run. By default each run draws its own.
        seed: The same seed gives the same result, with any number of workers.
        bounds: A (low, high) pair for each axis of a Python function.
        workers: How many threads to use. By default there is one for each core.
    """
    problem, setups = as_problem(problem, bounds, start), {}
    for name, method in methods.items():
        schedule, proposal = method if isinstance(method, tuple) else (method, None)
        setups[name] = set_up(problem, schedule, proposal, start, None)
    experiment = ComparisonExperiment(setups, runs, success, seed, minimum)
    experiment.require_affordable(STEP_LIMIT, LIBRARY_MEMORY_LIMIT)
    return experiment.run(1 if problem.runs_python else workers)
