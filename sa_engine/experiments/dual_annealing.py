"""SciPy's dual_annealing, without its local search, as an outside yardstick."""

import math
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from sa_engine.core.errors import InputError
from sa_engine.core.state import MAX_STEPS
from sa_engine.core.walker import Problem
from sa_engine.landscapes.landscape import Landscape
from sa_engine.methods.rivals import Greedy
from sa_engine.runs.chain import Setup
from sa_engine.runs.many import Batch

_EVALUATION_COST = 1000  # SciPy's loop is Python


@dataclass(frozen=True)
class DualAnnealing(Greedy):
    """Only for `compare`. It is slow, so it gets at most `runs` runs."""

    runs: int = 20

    def ladder(self) -> tuple[tuple[float, ...], float]:
        raise InputError("DualAnnealing is SciPy's own loop, so it only works in compare().")

    def cost(self, problem: Problem, runs: int) -> float:
        if not isinstance(problem, Landscape):
            raise InputError("SciPy's dual_annealing needs a formula or a built-in landscape.")
        return min(runs, self.runs) * self.steps * (_EVALUATION_COST + problem.step_cost(None))


class _Spent(Exception):
    pass


class DualAnnealingBatch(Batch):
    """Fills in the same results as a batch of our own runs."""

    def __init__(self, setup: Setup, seeds: np.ndarray, *options: Any) -> None:
        rival = setup.schedule
        assert isinstance(rival, DualAnnealing)
        stand_in = Setup(setup.problem, Greedy(rival.steps), setup.proposal, setup.start)
        super().__init__(stand_in, seeds[: rival.runs], *options)

    def tasks(self, at_least: int = 1) -> list[range]:
        return [range(len(self.seeds))]  # one thread: more would only fight over the GIL

    def work(self, runs: range) -> int:
        for run in runs:
            self._run_scipy(run)
        return len(runs)

    def _run_scipy(self, run: int) -> None:
        from scipy.optimize import dual_annealing

        f, budget = self.setup.problem, int(self.plan.ends[-1])
        assert isinstance(f, Landscape)
        bests: list[float] = []

        def energy(x: np.ndarray) -> float:
            if len(bests) > budget or self.halt[0]:
                raise _Spent
            value = f(x)
            value = value if math.isfinite(value) else 1e300  # SciPy has no notion of a wall
            if not bests or value < bests[-1]:
                self.best_x[run] = x
            bests.append(min(value, bests[-1]) if bests else value)
            return value

        with suppress(_Spent), np.errstate(all="ignore"):
            seed, start = int(self.seeds[run]) % 2**32, self.setup.start
            dual_annealing(energy, f.bounds, maxiter=10**9, maxfun=2 * budget + 2, seed=seed,
                           no_local_search=True, x0=start)  # fmt: skip
        if self.halt[0]:
            return
        marks = self.recorder.marks[:-1]
        self.recorder.best_energy.reshape(-1, len(marks))[run] = np.array(bests)[marks]
        # SciPy reports only its best point, so that stands for its last one too.
        self.x[run] = self.best_x[run]
        state = self.states[run]
        state["step"], state["stop"] = budget, MAX_STEPS
        state["energy"] = state["best_energy"] = bests[-1]
