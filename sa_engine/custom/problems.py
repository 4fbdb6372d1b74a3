"""Users' own problems: any Python function in a box, or any state with its own moves."""

import copy
import inspect
import random
import weakref
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sa_engine.core.errors import InputError, require_number
from sa_engine.core.problem import Problem
from sa_engine.core.walker import Walker
from sa_engine.custom.copying import CopyingWalker
from sa_engine.custom.energy import energy_of
from sa_engine.custom.in_place import InPlaceWalker, Moves, check_first_moves
from sa_engine.formulas.expression import Constant
from sa_engine.formulas.program import compile_program
from sa_engine.landscapes.box import Bounds, BoxProblem, axes_in, checked_bounds
from sa_engine.landscapes.walker import new_point_walker

_GUESSED_SIZE = 1000
_DRAW_FROM_RNG = " Draw from rng, a random.Random, so that a seed repeats the run."


@dataclass(frozen=True, eq=False, repr=False)
class Custom(Problem):
    """Any Python state. Give it `neighbour`, or for speed `propose` and `apply`.

    Each move must be as likely as its reverse.

    Args:
        energy: A function of the state. NaN or infinity rejects the state.
        neighbour: `neighbour(state, rng)` gets its own copy of the state and a `random.Random`.
            It changes the copy, or returns a new state.
        start: A state, or a function of `rng` that draws one.
        copy: Copies a state. `list.copy` is far quicker than the default for a flat list.
        propose: `propose(state, rng)` leaves the state alone, and returns a move and the change
            in energy that it would make. An infinite change forbids the move.
        apply: `apply(state, move)` makes an accepted move on the state, which may be a copy, and
            changes nothing else. It may return a new state instead.
        minimum: The lowest energy, if you know it.
        grid: For `sa_view.show`, turns a state into rows of values, to draw as coloured cells.
        points: The same, but into (x, y) pairs, to draw as dots.
        path: The same as `points`, with each joined to the next.
    """

    energy: Callable[[Any], float]
    neighbour: Callable[[Any, random.Random], Any] | None = None
    start: Any = None
    copy: Callable[[Any], Any] = copy.deepcopy
    _: KW_ONLY
    propose: Callable[[Any, random.Random], tuple[Any, float]] | None = None
    apply: Callable[[Any, Any], Any] | None = None
    minimum: float | None = None
    grid: Callable[[Any], ArrayLike] | None = None
    points: Callable[[Any], ArrayLike] | None = None
    path: Callable[[Any], ArrayLike] | None = None
    _checked: set[Moves] = field(default_factory=set, init=False)  # once serves for many runs

    compiled = False
    runs_python = True

    def __post_init__(self) -> None:
        if not callable(self.energy):
            raise InputError("energy must be a function of the state.")
        if (self.neighbour is None) == (self.propose is None and self.apply is None):
            raise InputError("Give either neighbour, or both propose and apply.")
        if self.neighbour is None:
            _require_function("propose", self.propose, "state", "rng", advice=_DRAW_FROM_RNG)
            _require_function("apply", self.apply, "state", "move")
        else:
            _require_function("neighbour", self.neighbour, "state", "rng", advice=_DRAW_FROM_RNG)
        if self.minimum is not None:
            require_number("minimum", self.minimum)
        pictures = [each for each in (self.grid, self.points, self.path) if each is not None]
        if len(pictures) > 1 or not all(map(callable, pictures)):
            raise InputError("Give only one of grid, points and path, as a function of the state.")

    def __call__(self, state: Any) -> float:
        return energy_of(self.energy, state)

    def __repr__(self) -> str:
        moves = "moves on a copy" if self.neighbour else "moves that report their change"
        return f"<Custom problem: {name_of(self.energy)}, with {moves}>"

    @property
    def may_be_slow(self) -> bool:
        return self.neighbour is not None

    def freedom(self) -> int:
        return self._size

    @cached_property
    def _size(self) -> int:
        """Of a state or its picture, whichever is larger."""
        if self.start is None:
            return _GUESSED_SIZE
        state = self.start(random.Random(0)) if callable(self.start) else self.start
        draw = self.grid or self.points or self.path
        return max(1, _count_values(state), _count_values(draw(self.copy(state))) if draw else 0)

    @property
    def state_bytes(self) -> int:
        return 8  # a reference; the state itself is the user's

    def walker(self, proposal: None, start: Any) -> Walker:
        if proposal is not None:
            raise InputError("Leave proposal out: this problem has its own moves.")
        start = self.start if start is None else start
        if start is None:
            raise InputError("Give a start: a state, or a function of rng that draws one.")
        if self.neighbour is not None:
            return CopyingWalker(self, start, self.neighbour)
        assert self.propose is not None and self.apply is not None
        moves = Moves(self.propose, self.apply)
        walker = InPlaceWalker(self, start, moves)
        if moves not in self._checked:
            check_first_moves(walker)
            self._checked.add(moves)
        return walker


def _count_values(state: Any, depth: int = 3) -> int:
    parts = getattr(state, "__dict__", state)
    parts = list(parts.values()) if isinstance(parts, Mapping) else parts
    if depth and isinstance(parts, list | tuple | set):
        return sum(_count_values(part, depth - 1) for part in parts)
    return state.size if isinstance(state, np.ndarray) else 1


def _require_function(name: str, function: Any, *arguments: str, advice: str = "") -> None:
    try:
        inspect.signature(function).bind(*arguments)
    except TypeError:
        raise InputError(
            f"{name} must be a function of ({', '.join(arguments)}).{advice}"
        ) from None


def name_of(function: Callable[..., Any]) -> str:
    """What to call a user's function in a title."""
    name = getattr(function, "__name__", "")
    return name if name.isidentifier() else "your function"


@dataclass(frozen=True, eq=False, repr=False)
class Function(BoxProblem):
    """A Python function of a NumPy array, in a box."""

    function: Callable[[np.ndarray], float]
    bounds: Bounds

    runs_python = True

    def __call__(self, x: Any) -> float:
        return energy_of(self.function, self.point(x, "The point"))

    def __repr__(self) -> str:
        return f"<Python function in a {self.dim}-D box: {name_of(self.function)}>"

    def walker(self, proposal: Any, start: Any) -> Walker:
        """The walker of a formula, so it takes the same path, asking Python for each energy."""
        walker = new_point_walker(self, compile_program(Constant(0.0), self.dim), proposal, start)
        function, trial = self.function, walker.trial

        def trial_energy() -> float:
            return energy_of(function, trial.copy())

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
