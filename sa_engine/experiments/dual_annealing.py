"""SciPy's dual_annealing, as a rival from outside this package."""

import math
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from sa_engine.core.errors import InputError, require_count
from sa_engine.core.problem import Problem
from sa_engine.core.state import StopReason
from sa_engine.landscapes.box import BoxProblem
from sa_engine.methods.rivals import Greedy
from sa_engine.runs.many import Runs, Snapshots

_EVALUATION_COST = 1000  # SciPy's loop is Python
_WALL = 1e300  # SciPy has no notion of a point where f is undefined


class _Stopped(Exception):
    """Ends SciPy's loop, which has no exact cap on evaluations."""


@dataclass(frozen=True)
class DualAnnealing(Greedy):
    """SciPy's own annealer. It works only in `compare`.

    Args:
        steps: Evaluations after the start, those of the local search included.
        runs: The most runs that it makes, since it is slow.
        local_search: Whether to polish good points with L-BFGS-B, as SciPy does by default.
        target: Stop as soon as the best energy is this low.
    """

    runs: int = 20
    local_search: bool = False

    def __post_init__(self) -> None:
        self._keep("runs", require_count("runs", self.runs))
        if self.patience is not None:
            raise InputError("DualAnnealing has no epochs, so it cannot have patience.")
        super().__post_init__()

    def ladder(self) -> tuple[tuple[float, ...], float]:
        raise InputError("DualAnnealing is SciPy's own loop, so it only works in compare().")

    def cost(self, problem: Problem) -> float:
        """The work in one run."""
        if not isinstance(problem, BoxProblem):
            raise InputError("SciPy's dual_annealing needs a function of points in a box.")
        return self.total_steps * (_EVALUATION_COST + problem.step_cost(None))

    def run(
        self, problem: Problem, start: Any, seeds: np.ndarray, marks: np.ndarray, halt: np.ndarray
    ) -> Runs:
        """A run for each seed, with snapshots at the steps in `marks`."""
        assert isinstance(problem, BoxProblem)
        x0 = None if start is None else problem.checked_start(start)
        points, histories = zip(*(self._once(problem, x0, s, halt) for s in seeds), strict=True)
        steps = np.array([len(history) - 1 for history in histories])
        best = np.array([history[-1] for history in histories])
        curves = np.array([history[np.minimum(marks, len(history) - 1)] for history in histories])
        reasons = [
            StopReason.TARGET if self._on_target(energy) else StopReason.MAX_STEPS
            for energy in best
        ]
        # SciPy reports only its best point, so that stands for its last one too.
        return Runs(
            seeds=seeds,
            x=np.array(points),
            energy=best,
            best_x=np.array(points),
            best_energy=best,
            steps=steps,
            accepted=np.zeros_like(steps),
            evaluations=steps + 1,
            stop_reason=np.array(reasons, object),
            snapshots=Snapshots(marks, None, curves, curves),
        )

    def _on_target(self, energy: float) -> bool:
        return self.target is not None and energy <= self.target

    def _once(
        self, f: BoxProblem, start: np.ndarray | None, seed: int, halt: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The best point, and the best energy after each evaluation."""
        from scipy.optimize import dual_annealing

        budget, best_x = int(self.total_steps), np.zeros(f.dim)
        bests: list[float] = []

        def energy(x: np.ndarray) -> float:
            value = f(x)
            value = value if math.isfinite(value) else _WALL
            if not bests or value < bests[-1]:
                best_x[:] = x
            bests.append(min(value, bests[-1]) if bests else value)
            if len(bests) > budget or self._on_target(value) or halt[0]:
                raise _Stopped
            return value

        with suppress(_Stopped), np.errstate(all="ignore"):
            dual_annealing(
                energy,
                f.bounds,
                maxiter=10**9,
                maxfun=2 * budget + 2,
                x0=start,
                seed=int(seed) % 2**32,
                no_local_search=not self.local_search,
            )
        return best_x, np.array(bests)
