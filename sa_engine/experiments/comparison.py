"""Several methods on one problem, over many seeds."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from sa_engine.core.errors import InputError, require_count
from sa_engine.core.randomness import checked_seed, seeds_from
from sa_engine.custom.problems import as_problem
from sa_engine.experiments.dual_annealing import DualAnnealing, DualAnnealingBatch
from sa_engine.experiments.experiment import Experiment, Task
from sa_engine.experiments.success import (
    SEARCH_STEPS,
    Rate,
    Success,
    known_minimum,
    search_minimum,
)
from sa_engine.runs.many import MAX_RUNS, Batch, Runs
from sa_engine.runs.single import STEP_LIMIT, set_up

_CURVE_POINTS = 48
RUN_COST = 1000  # a run's bookkeeping and memory, in steps


class Standing(NamedTuple):
    runs: Runs
    passed: np.ndarray

    @property
    def rate(self) -> Rate:
        return Rate.of(self.passed)


@dataclass(frozen=True)
class Comparison:
    standings: dict[str, Standing]
    definition: str  # of success, in words
    minimum: float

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
                }
            )
        return rows

    def verdict(self) -> str:
        rates = {name: standing.rate for name, standing in self.standings.items()}
        leader = max(rates, key=lambda name: rates[name].value)
        if not rates[leader].successes:
            return "No run of any method succeeded. Compare their best energies, or ask for less."
        others = [name for name in rates if name != leader]
        beaten = [name for name in others if rates[leader].clearly_above(rates[name])]
        level = [name for name in others if name not in beaten]

        def listed(names: list[str]) -> str:
            return " and ".join(f"{name} ({rates[name].value:.0%})" for name in names)

        words = f"{leader} succeeds in {rates[leader].value:.0%} of runs."
        if beaten:
            words += f" Its lead over {listed(beaten)} is larger than the noise."
        if level:
            words += f" The difference from {listed(level)} is within the noise."
        return words


class ComparisonExperiment(Experiment[Comparison]):
    to_lower = "the runs, or the steps of each (epochs, L or growth)"

    def __init__(
        self,
        problem: Any,
        methods: Mapping[str, Any],
        runs: int,
        success: Success,
        seed: int | None,
        start: Any = None,
    ) -> None:
        if not methods:
            raise InputError("Give at least one method to compare.")
        self.problem, self.success = as_problem(problem), success
        success.require_measurable(self.problem)
        self.runs = require_count("runs", runs, at_most=MAX_RUNS)
        self.seed = checked_seed(seed)
        self.setups = {}
        self.cost = SEARCH_STEPS * self.problem.step_cost(None)
        for name, method in methods.items():
            schedule, proposal = method if isinstance(method, tuple) else (method, None)
            setup = self.setups[name] = set_up(self.problem, schedule, proposal, start, None)
            if isinstance(schedule, DualAnnealing):
                self.cost += schedule.cost(self.problem, self.runs)
            else:
                self.cost += self.runs * (setup.cost + RUN_COST)

    def stages(self, halt: np.ndarray) -> Iterator[Sequence[Task]]:
        # Each method has its own seeds, so their rates are independent, as the verdict assumes.
        seeds = seeds_from(self.seed, self.runs * len(self.setups)).reshape(self.runs, -1).T.copy()
        self.batches: dict[str, Batch] = {}
        for (name, setup), own_seeds in zip(self.setups.items(), seeds, strict=True):
            marks = np.geomspace(1, setup.schedule.total_steps, _CURVE_POINTS)
            kind = DualAnnealingBatch if isinstance(setup.schedule, DualAnnealing) else Batch
            steps = np.unique(np.rint(marks)).astype(np.int64)
            self.batches[name] = kind(setup, own_seeds, steps, False, halt)
        yield [
            self._search,
            *(
                partial(batch.work, runs)
                for batch in self.batches.values()
                for runs in batch.tasks()
            ),
        ]

    def _search(self) -> None:
        self.minimum = search_minimum(self.problem)

    def outcome(self) -> Comparison:
        results = {name: batch.result() for name, batch in self.batches.items()}
        known = known_minimum(self.problem) is not None
        found = min(float(runs.best_energy.min()) for runs in results.values())
        minimum = self.minimum if known else min(self.minimum, found)
        standings = {
            name: Standing(
                runs, self.success.passed(self.success.scores(self.problem, runs), minimum)
            )
            for name, runs in results.items()
        }
        return Comparison(standings, self.success.describe(minimum, known), minimum)


def compare(
    problem: Any,
    methods: Mapping[str, Any],
    *,
    runs: int = 200,
    success: Success = Success(),  # noqa: B008 (it is frozen)
    start: Any = None,
    seed: int | None = None,
    workers: int | None = None,
) -> Comparison:
    """`methods` maps a name to a schedule or rival, or to a pair of that and a proposal."""
    experiment = ComparisonExperiment(problem, methods, runs, success, seed, start)
    experiment.require_affordable(STEP_LIMIT)
    return experiment.run(1 if experiment.problem.runs_python else workers)
