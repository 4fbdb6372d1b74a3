"""What counts as a successful run, and how sure a rate is."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sa_engine.core.errors import InputError, require_number
from sa_engine.core.percent import percent
from sa_engine.core.problem import Problem
from sa_engine.landscapes.landscape import Landscape
from sa_engine.runs.many import Runs

_Z_95 = 1.959964


@dataclass(frozen=True)
class Success:
    """A run succeeds when its best (or last) point is `within` this much of the minimum.

    `measure` is "energy", "percent" of the minimum's energy, or "distance" along every axis.
    """

    within: float = 0.01
    measure: str = "energy"
    point: str = "best"

    def __post_init__(self) -> None:
        require_number("within", self.within, at_least=0)
        if self.measure not in ("energy", "percent", "distance"):
            raise InputError(f"measure must be energy, percent or distance, not {self.measure!r}.")
        if self.point not in ("best", "last"):
            raise InputError(f"point must be best or last, not {self.point!r}.")

    def require_measurable(self, problem: Problem) -> None:
        if self.measure == "distance" and not getattr(problem, "minima", ()):
            raise InputError(
                "Distance needs the place of a known minimum. Measure success by energy instead."
            )

    def scores(self, problem: Problem, runs: Runs) -> np.ndarray:
        """A number per run, lower being better, for `passed` to judge."""
        x, energy = (
            (runs.best_x, runs.best_energy) if self.point == "best" else (runs.x, runs.energy)
        )
        if self.measure != "distance":
            return energy
        assert isinstance(problem, Landscape)
        return np.min([np.abs(x - minimum).max(axis=1) for minimum in problem.minima], axis=0)

    def passed(self, scores: np.ndarray, minimum: float) -> np.ndarray:
        if self.measure == "distance":
            return scores <= self.within
        margin = self.within * (abs(minimum) / 100 if self.measure == "percent" else 1)
        return scores <= minimum + margin + 1e-12 * abs(minimum)

    def describe(self, minimum: float, source: str) -> str:
        """The rule as a sentence. `source` says where the minimum came from."""
        goal = f"the energy {minimum:.6g} ({source})"
        if self.measure == "distance":
            goal = "the global minimum on every axis"
        unit = "%" if self.measure == "percent" else ""
        near = f"is within {self.within:g}{unit} of" if self.within else "reaches"
        which = "best point ever seen" if self.point == "best" else "last point"
        return f"A run succeeds when its {which} {near} {goal}."


class Rate(NamedTuple):
    successes: int
    runs: int

    @classmethod
    def of(cls, passed: np.ndarray) -> "Rate":
        return cls(int(passed.sum()), len(passed))

    @property
    def value(self) -> float:
        return self.successes / self.runs

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval, which stays honest at 0% and 100%."""
        shrink = _Z_95**2 / self.runs
        centre = self.value + shrink / 2
        half = math.sqrt(shrink * (self.value * (1 - self.value) + shrink / 4))
        low, high = (centre - half) / (1 + shrink), (centre + half) / (1 + shrink)
        # At 0% and 100% that end is exact, but for rounding.
        return low if self.successes else 0.0, high if self.successes < self.runs else 1.0

    def clearly_above(self, other: "Rate") -> bool:
        """Whether Newcombe's 95% interval for the difference lies above zero."""
        noise = math.hypot(self.value - self.interval[0], other.interval[1] - other.value)
        return self.value - other.value > noise

    def __str__(self) -> str:
        low, high = self.interval
        return f"{percent(self.value)} (95% interval {percent(low)} to {percent(high)})"
