"""Users' own problems: any Python function in a box, or any state with its own neighbours."""

import copy
import inspect
import math
import random
import weakref
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from sa_engine.core.errors import InputError
from sa_engine.core.problem import Problem
from sa_engine.core.randomness import FOR_START, FOR_STEPS
from sa_engine.core.walker import ANYWHERE, MAX_START_ATTEMPTS, UNDEFINED, Walker
from sa_engine.formulas.expression import Constant
from sa_engine.formulas.program import compile_program
from sa_engine.landscapes.box import Bounds, BoxProblem, axes_in, checked_bounds
from sa_engine.landscapes.walker import new_point_walker

_CURRENT, _BEST = range(2)


def _energy_of(function: Callable[[Any], Any], state: Any) -> float:
    value = function(state)
    try:
        energy = float(value)
    except TypeError:
        if np.size(value) != 1 or np.asarray(value).dtype.kind not in "fiu":
            raise InputError(f"The energy must be one real number, not {value!r}.") from None
        energy = float(np.ravel(value)[0])
    return energy if math.isfinite(energy) else UNDEFINED


@dataclass(frozen=True, eq=False)
class Custom(Problem):
    """Any state. `neighbour(state, rng)` gets its own copy and a `random.Random`.

    It returns the neighbour, or changes the copy and returns nothing. Its moves should be
    symmetric. `start` is a state, or a function of `rng` that draws one.
    """

    energy: Callable[[Any], float]
    neighbour: Callable[[Any, random.Random], Any]
    start: Any = None
    copy: Callable[[Any], Any] = copy.deepcopy  # list.copy is far quicker for a flat list

    compiled = False
    runs_python = True

    def __post_init__(self) -> None:
        if not callable(self.energy):
            raise InputError("energy must be a function of the state.")
        try:
            inspect.signature(self.neighbour).bind("state", "rng")
        except TypeError:
            raise InputError(
                "neighbour must be a function of (state, rng). Draw from rng, a random.Random, "
                "so that a seed repeats the run."
            ) from None

    def __call__(self, state: Any) -> float:
        return _energy_of(self.energy, state)

    @property
    def state_bytes(self) -> int:
        return 8  # a reference; the state itself is the user's

    def walker(self, proposal: Any, start: Any) -> Walker:
        if proposal is not None:
            raise InputError("Leave proposal out: this problem's neighbour function is its own.")
        if start is None and self.start is None:
            raise InputError("Give a start: a state, or a function of rng that draws one.")
        return _StateWalker(self, self.start if start is None else start)


class _StateWalker:
    """States are never changed once made, so keeping one is keeping a reference."""

    def __init__(self, problem: Custom, start: Any) -> None:
        self.problem, self.start = problem, start
        self.rng = random.Random(0)
        self.held = np.empty(2, object)  # an array, so that a checkpoint can restore it in place
        self.move = np.empty(0, np.int64)

    def restart(self, seed: int) -> float:
        self.rng.seed(4 * seed + FOR_START)
        drawn = callable(self.start)
        for _ in range(MAX_START_ATTEMPTS if drawn else 1):
            self.held[_CURRENT] = self.problem.copy(self.start(self.rng) if drawn else self.start)
            energy = _energy_of(self.problem.energy, self.held[_CURRENT])
            if math.isfinite(energy):
                break
        self.keep_best()
        self.rng.seed(4 * seed + FOR_STEPS)
        return energy

    def propose(self, reach: float) -> float:
        if reach != ANYWHERE:
            own_copy = self.problem.copy(self.held[_CURRENT])
            returned = self.problem.neighbour(own_copy, self.rng)
            self.trial = own_copy if returned is None else returned
        elif callable(self.problem.start):
            self.trial = self.problem.copy(self.problem.start(self.rng))
        else:
            raise InputError("Restarts need a start that is a function of rng, to draw new states.")
        return _energy_of(self.problem.energy, self.trial)

    def draw_threshold(self) -> float:
        return self.rng.random()

    def new_rows(self, count: int) -> np.ndarray:
        return np.empty(count, object)

    def log_hastings(self, reach: float) -> float:
        return 0.0

    def accept(self) -> None:
        self.held[_CURRENT] = self.trial

    def keep_best(self) -> None:
        self.held[_BEST] = self.held[_CURRENT]

    def write_proposed(self, rows: np.ndarray, row: int) -> None:
        rows[row] = self.trial

    def write_current(self, rows: np.ndarray, row: int) -> None:
        rows[row] = self.held[_CURRENT]

    def write_best(self, rows: np.ndarray, row: int) -> None:
        rows[row] = self.held[_BEST]

    def new_slots(self, count: int) -> np.ndarray:
        return self.new_rows(count)

    def load(self, slots: np.ndarray, slot: int) -> None:
        self.held[_CURRENT] = slots[slot]

    def memory(self) -> tuple[np.ndarray, random.Random]:
        return self.held, self.rng


@dataclass(frozen=True, eq=False)
class Function(BoxProblem):
    """A Python function of a NumPy array, in a box."""

    function: Callable[[np.ndarray], float]
    bounds: Bounds

    runs_python = True

    def __call__(self, x: Any) -> float:
        return _energy_of(self.function, self.point(x, "The point"))

    def walker(self, proposal: Any, start: Any) -> Walker:
        """The walker of a formula, so it takes the same path, asking Python for each energy."""
        walker = new_point_walker(self, compile_program(Constant(0.0), self.dim), proposal, start)
        function, trial = self.function, walker.trial

        def trial_energy() -> float:
            return _energy_of(function, trial.copy())

        # Compiled code holds only its address, so tie its life to one of the walker's arrays.
        weakref.finalize(walker.move, id, trial_energy)
        return walker._replace(python_energy=id(trial_energy))


ProblemLike = Problem | Callable[[np.ndarray], float]


def as_problem(problem: ProblemLike, bounds: Any = None, start: Any = None) -> Problem:
    """The problem itself, or a Python function in its box. One pair of bounds follows `start`."""
    if isinstance(problem, Problem):
        if bounds is not None:
            raise InputError("bounds goes with a Python function. This problem has its own.")
        return problem
    if not callable(problem):
        raise InputError(
            f"Cannot anneal {problem!r}. Give a landscape, formula(...), cities, "
            "Custom(...), or a function with bounds."
        )
    bounds = getattr(problem, "bounds", None) if bounds is None else bounds
    if bounds is None:
        raise InputError("A function needs bounds, such as bounds=[(-5, 5), (-5, 5)].")
    dim = axes_in(bounds) or (getattr(problem, "dim", 1) if start is None else np.size(start))
    return Function(problem, checked_bounds(bounds, dim))
