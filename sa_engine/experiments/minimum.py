"""The minimum that runs are judged against: known, or else the best that anything found."""

import numpy as np

from sa_engine.core.errors import require_number
from sa_engine.core.problem import Problem
from sa_engine.core.randomness import seeds_from
from sa_engine.runs.chain import Setup
from sa_engine.runs.many import Batch
from sa_engine.runs.suggest import suggest_schedule

_SEARCH_RUNS = 8
_SEARCH_STEPS = 800_000  # in all; a tenth of that for a Python function
_DEAREST_SEARCH = 5e8  # in simple steps, so that a long formula leaves room for the runs


class Minimum:
    """With no known value it makes a search of its own, since the methods may all be poor."""

    def __init__(self, problem: Problem, known: float | None = None) -> None:
        self.problem = problem
        self.known = problem.minimum if known is None else require_number("minimum", known)
        self.energy = self.known  # None until the search has ended
        step_cost = problem.step_cost(problem.default_proposal())
        steps = _SEARCH_STEPS // 10 if problem.runs_python else _SEARCH_STEPS
        self._steps = int(min(steps, _DEAREST_SEARCH / step_cost))
        self.cost = self._steps * step_cost if self.known is None else 0.0

    def search(self, halt: np.ndarray) -> None:
        if self.energy is not None or halt[0]:
            return
        schedule = suggest_schedule(self.problem, self._steps // _SEARCH_RUNS)
        setup = Setup(self.problem, schedule, self.problem.default_proposal())
        batch = Batch(setup, seeds_from(0, _SEARCH_RUNS), halt=halt)
        batch.work(range(_SEARCH_RUNS))
        self.energy = float(batch.result().best_energy.min())

    def given(self, lowest: float) -> tuple[float, str]:
        """The energy to judge by, given the `lowest` that any run reached, and its source."""
        assert self.energy is not None
        if self.known is None:
            return min(self.energy, lowest), "the best value known, found by search"
        # A published minimum is rounded, usually to five or six digits.
        if lowest < self.known - 1e-4 * max(abs(self.known), 1e-4):
            return self.known, f"given as the minimum, though a run reached {lowest:.6g}"
        return self.known, "the known minimum"
